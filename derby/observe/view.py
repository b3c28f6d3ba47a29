"""What the referee sees on the table now, for drawing and for the readiness check. Coordinates are the frame's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from derby.editions.edition import Track
from derby.language import N_
from derby.observe.observations import Advice, Sighting
from derby.observe.readiness import horse_advice, picture_advice
from derby.observe.spaces import space_under, spaces_near
from engine import HORSES, Card, Horse
from vision.board.geometry import Board
from vision.geometry import project
from vision.horses.watcher import PieceWatcher, Standing
from vision.reading import Array, Frame, Picture, Point

ADVICE_EVERY_S, PATIENT_ADVICE_S = 1.5, 20.0  # the second while hands are at work, which can pass for blur or glare
LEAST_CLAIM = 0.015  # squared confidence times colour odds, below which a piece is not marked as that horse


@dataclass(frozen=True)
class HorseSeen:
    foot_xy: Point
    space: int | None  # None off the track
    place: int | None  # its slot on the ranking table, 0 for first
    hidden: bool  # this is only where it was last seen


@dataclass(frozen=True, eq=False)
class TableView:
    time: float = 0.0
    frame_wh: tuple[int, int] = (0, 0)
    track: Track | None = None
    board_xy: Array | None = None  # (4, 2)
    spaces_xy: tuple[Array, ...] = ()
    horses: Mapping[Horse, HorseSeen] = field(default_factory=dict)
    pieces: Mapping[int, Point] = field(default_factory=dict)  # the foot of every piece, horse or not, by its serial
    card: Card | None = None  # the last card laid; None also if it could not be named
    card_xy: Array | None = None  # (4, 2)
    card_picture: Picture | None = None
    hand: bool = False
    advice: tuple[Advice, ...] = ()  # empty when all is ready


class Viewfinder:
    """Puts the view together. It shows what one glance suggests; the race is worked out from all the evidence."""

    def __init__(self) -> None:
        self._card: tuple[Card | None, Array, Picture] | None = None
        self._advice: tuple[float, list[Advice]] = (-math.inf, [])
        self._outlines: tuple[Board | None, tuple[Array, ...]] = (None, ())

    def card_landed(self, card: Card | None, corners_xy: Array, picture: Picture) -> None:
        self._card = card, corners_xy, picture

    def view(
        self,
        frame: Frame | None,
        to_camera: Array,
        board: Board | None,
        track: Track | None,
        pieces: PieceWatcher,
        named: Mapping[int, Sighting],
    ) -> TableView:
        if frame is None:
            return TableView(advice=(Advice("no_board", N_("Waiting for the first picture.")),))
        outdated = abs(frame.time - self._advice[0]) >= (PATIENT_ADVICE_S if pieces.busy and board else ADVICE_EVERY_S)
        if outdated or (board is None) != any(advice.code == "no_board" for advice in self._advice[1]):
            self._advice = (frame.time, picture_advice(frame.image, board, track))
        view = TableView(frame.time, frame.wh, hand=pieces.busy, advice=tuple(self._advice[1]))
        if board is None or track is None:
            return view
        if self._outlines[0] is not board:
            self._outlines = (board, tuple(board.to_frame(outline) for outline in track.spaces))
        horses, feet = {}, {}
        for each in pieces.standing:
            x, y = project(to_camera, board.to_frame(np.array(each.piece.foot_xy)))[0].tolist()
            feet[each.serial] = x, y
        for horse, standing in _one_of_each(pieces, named).items():
            depths, slot = spaces_near(track, standing.piece.foot_xy)
            horses[horse] = HorseSeen(
                feet[standing.serial], space_under(depths), slot, bool(pieces.hidden[standing.cell])
            )
        missing = [horse for horse in HORSES if horse not in horses or horses[horse].space is None]
        card, card_xy, card_picture = self._card or (None, None, None)
        return replace(
            view,
            track=track,
            board_xy=project(to_camera, board.corners_xy),
            spaces_xy=tuple(project(to_camera, outline) for outline in self._outlines[1]),
            horses=horses,
            pieces=feet,
            card=card,
            card_xy=None if card_xy is None else project(to_camera, card_xy),
            card_picture=card_picture,
            advice=(*view.advice, *horse_advice([] if pieces.busy else missing)),
        )


def _one_of_each(pieces: PieceWatcher, named: Mapping[int, Sighting]) -> dict[Horse, Standing]:
    """The best piece for each horse. One that shows goes before one that is only remembered."""
    claims = [
        (each.piece.confidence**2 * odds * (0.5 if pieces.hidden[each.cell] else 1), horse, each)
        for each in pieces.standing
        if each.serial in named
        for horse, odds in zip(HORSES, named[each.serial].colours, strict=True)
    ]
    chosen: dict[Horse, Standing] = {}
    for claim, horse, each in sorted(claims, key=lambda claim: -claim[0]):
        if claim > LEAST_CLAIM and horse not in chosen and all(each is not other for other in chosen.values()):
            chosen[horse] = each
    return {horse: chosen[horse] for horse in HORSES if horse in chosen}

"""Lays a table for a race: the room, the board, the piles, the players and their clutter. Lengths are millimetres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from derby.editions.edition import Edition, Track
from engine import HORSES, Card
from tools.simulator.artwork import PIXELS_PER_MM
from tools.simulator.artwork.cards import betting_card_back
from tools.simulator.artwork.ink import pick
from tools.simulator.artwork.tracks import random_theme
from tools.simulator.render import Camera, Figure, Flat, HandLook, PieceSet, Renderer, Room, random_clutter
from vision.reading import Array, Picture, Point

PIECES = ("pawn", "pawn", "peg", "tall peg", "horse", "knight", "meeple", "cube", "card horse")
PILE_REACH = 62  # from the middle of a pile to the corner of a card dropped carelessly on it
BETTING_CARD_MM = 44
# Cards go on shared piles beside the board, in front of each player, in a row, or on a corner of the board.
LAYINGS = ("piles", "own", "row", "board")
_EDGE_STEPS_MM = np.arange(0, 4000, 10)


@dataclass(frozen=True)
class Player:
    look: HandLook
    seat: float  # degrees clockwise from the table's x axis


@dataclass(frozen=True, eq=False)
class Table:
    edition: Edition  # as printed
    track: Track
    room: Room
    board: Flat
    pieces: PieceSet
    card_mm: float  # a race card's long side
    piles: tuple[Point, ...]
    players: tuple[Player, ...]
    props: tuple[Flat | Figure, ...]  # betting cards and clutter
    view: Array  # (n, 2): the points that the camera is aimed to take in
    laying: str = "piles"  # one of LAYINGS

    @cached_property
    def renderer(self) -> Renderer:
        return Renderer(self.room, self.view)

    @property
    def camera(self) -> Camera:
        return self.renderer.camera

    def in_picture(self, xy: ArrayLike, lift: float = 0, margin: float = 0) -> bool:
        """Whether the point shows, with `margin` millimetres round it."""
        frame_xy = self.camera.to_frame([*np.asarray(xy), lift])
        pad = margin and margin * self.camera.scale_at([*np.asarray(xy), lift])
        return bool(np.all((frame_xy >= pad) & (frame_xy + pad < self.room.frame_wh)))

    def edge(self, heading: float, beyond: float = 0) -> Point:
        """Where a line from the middle of the view leaves the picture, and then so much farther."""
        middle, way = self.view.mean(0), direction(heading)
        frame_xy = self.camera.to_frame(middle + way * _EDGE_STEPS_MM[:, None])
        inside = np.all((frame_xy >= 0) & (frame_xy < self.room.frame_wh), axis=1)
        return point(middle + way * (_EDGE_STEPS_MM[np.append(inside[:-1], False).argmin()] + beyond))

    def card(self, card: Card | Picture, xy: ArrayLike, angle: float, curl: float = 0, lift: float = 0) -> Flat:
        picture = self.edition.card_pictures[str(card.id)] if isinstance(card, Card) else card
        width = self.card_mm * picture.shape[1] / max(picture.shape[:2])
        return Flat(picture, point(xy), width, angle, curl=curl, lift=lift, rounding=3)


def point(xy: ArrayLike) -> Point:
    x, y = np.asarray(xy, float)[:2].tolist()
    return x, y


def direction(heading: float | Array) -> Array:
    return np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading))])


def lay_table(
    edition: Edition,
    seed: int,
    *,
    track: Track | None = None,
    board_mm: float | None = None,
    board_angle: float | None = None,
    fold: float | None = None,
    curl: float = 0,
    card_mm: float = 88,
    piles: int | None = None,
    pieces: PieceSet | str | None = None,
    betting_backs: Iterable[Picture] | None = None,
    laying: str = "piles",
    **room: Any,
) -> Table:
    """Whatever is not given is drawn from the seed. `pieces` may name a shape; further keywords fix fields of Room."""
    rng = np.random.default_rng([seed, 10])
    drawn_track, drawn_piles, shape = pick(rng, edition.tracks), pick(rng, (1, 1, 2, 3)), pick(rng, PIECES)
    drawn_angle = pick(rng, (0, 0, 180, 180, 90, 270, rng.uniform(0, 360))) + rng.normal(0, 4)
    drawn_fold = pick(rng, (0, 0, rng.uniform(0.5, 3)))
    track = track or drawn_track
    board = Flat(
        track.picture,
        (0, 0),
        board_mm or track.picture.shape[1] / PIXELS_PER_MM,
        drawn_angle if board_angle is None else board_angle,
        curl=curl,
        fold=drawn_fold if fold is None else fold,
    )
    if not isinstance(pieces, PieceSet):
        shape = pieces or shape
        size = rng.uniform(17, 22) if "horse" in shape else rng.uniform(12, 17)
        pieces = PieceSet.random(seed, shape=shape, size=size)
    reach = board.corners[:, :2].max(0)
    pile_x, count = reach[0] + PILE_REACH + rng.uniform(4, 25), piles or drawn_piles
    spots = tuple((pile_x + rng.uniform(0, 12), (index - (count - 1) / 2) * 112) for index in range(count))
    # People aim a camera so that the game fills its picture: the piles are to the left or the right of the board.
    room = {"turn": pick(rng, (0, 180)) + rng.normal(0, 7), "fill": rng.uniform(0.86, 0.96), **room}
    seats = rng.permutation([60, 90, 120, 240, 270, 300, 0, 180])[: rng.integers(2, 7)]
    players = tuple(
        Player(HandLook.random(seed * 8 + i), seat + rng.normal(0, 6)) for i, seat in enumerate(sorted(seats))
    )
    props = _props(rng, reach, pile_x, betting_backs)
    if laying != "piles":
        spots = _card_spots(laying, rng, board, track, players)
        props = tuple(prop for prop in props if min(math.dist(prop.xy, spot) for spot in spots) > 2 * PILE_REACH)
    around_piles = [np.add(spot, PILE_REACH * direction(heading)) for spot in spots for heading in range(0, 360, 45)]
    view = np.vstack([board.corners[:, :2], *around_piles, (-reach[0] - 35, 0)])
    return Table(edition, track, Room.random(seed, **room), board, pieces, card_mm, spots, players, props, view, laying)


def _card_spots(
    laying: str, rng: Generator, board: Flat, track: Track, players: tuple[Player, ...]
) -> tuple[Point, ...]:
    corners = board.corners[:, :2]
    reach = corners.max(0)
    if laying == "own":
        ways = [direction(player.seat) for player in players]
        return tuple(point(way / np.abs(way / (reach + PILE_REACH + 12)).max()) for way in ways)
    if laying == "row":
        side = -1 if corners[:2, 1].mean() < 0 else 1  # finishers may be stood along the board's foot
        xs = np.arange(-reach[0] + 30, reach[0], rng.uniform(48, 75))
        return tuple(point((x, side * (reach[1] + 52))) for x in xs)
    if laying == "board":
        printed = board.to_table(np.vstack([*track.spaces, *track.ranking]))[:, :2]
        spots = [corner * share for share in (0.85, 0.92, 1.0, 1.1, 1.2, 1.3) for corner in corners]
        return (point(next((xy for xy in spots if np.linalg.norm(printed - xy, axis=1).min() > 50), spots[-1])),)
    raise ValueError(f"no way of laying cards is called {laying!r}; there are {', '.join(LAYINGS)}")


def _props(rng: Generator, reach: Array, pile_x: float, backs: Iterable[Picture] | None) -> tuple[Flat | Figure, ...]:
    theme = random_theme(rng)
    pictures = list(backs or (betting_card_back(theme, horse) for horse in HORSES))
    props: list[Flat | Figure] = []
    for y in np.linspace(-0.85, 0.85, rng.integers(4, 9)) * reach[1]:
        xy = -reach[0] - rng.uniform(46, 62), y + rng.normal(0, 6)
        props.append(Flat(pick(rng, pictures), xy, BETTING_CARD_MM, rng.normal(90, 14), rounding=3))
    for _ in range(rng.integers(2, 8)):
        xy = rng.uniform(-reach[0], pile_x + 60), pick(rng, (-1, 1)) * (reach[1] + rng.uniform(22, 70))
        props.append(random_clutter(rng, xy))
    if rng.random() < 0.5:
        props.append(random_clutter(rng, (pile_x + rng.uniform(135, 170), rng.uniform(-150, 150)), "mug"))
    return tuple(props)


def free_spot(board: Flat, outline: Array, size: float, taken: list[Point], rng: Generator) -> Point:
    """Where a player stands a piece in an outline of the board's picture: inside its lines, clear of other pieces."""
    polygon = board.to_table(outline)[:, :2].astype(np.float32)
    spots = rng.uniform(polygon.min(0), polygon.max(0), (200, 2))
    depth = np.array([cv2.pointPolygonTest(polygon, point(spot), True) for spot in spots])
    spots = spots[depth >= min(0.45 * size, 0.7 * depth.max())]
    if not taken:
        return point(spots[0])
    clearance = np.linalg.norm(spots[:, None] - np.array(taken), axis=2).min(1)
    return point(spots[np.minimum(clearance, rng.uniform(1.15, 1.8) * size).argmax()])

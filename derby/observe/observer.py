"""Watches the table and reports what is there. It keeps no race and makes no ruling."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from derby.editions.edition import Edition, Track
from derby.editions.horses import remembered_horses
from derby.observe import readiness
from derby.observe.jumps import Jumps
from derby.observe.lineup import Lineup
from derby.observe.missed_cards import MissedCards
from derby.observe.observations import Advice, CardGone, Gap, Landing, Look, Observation, Sighting, Trouble
from derby.observe.spaces import board_size, space_cells, spaces_near
from derby.observe.view import TableView, Viewfinder
from engine import Horse
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.board.watcher import BoardWatcher
from vision.cards.deck import Deck
from vision.cards.plane import Plane
from vision.cards.still import find_cards
from vision.cards.watcher import CardWatcher
from vision.geometry import cut, project
from vision.horses.watcher import PieceWatcher, Standing
from vision.motion import Motion, Stillness
from vision.picture_quality import ColourWatcher
from vision.reading import Array, CardSeen, Frame, Picture, Piece
from vision.steadying import Steadier

# Frames closer than this are skipped: a hand takes longer to do anything.
FRAME_GAP_S = 0.12
LULL_S = 0.9  # once nothing at all has moved for this long, or with no board yet, half as many frames will do
# A horse can be moved in this time, so after a longer gap in the frames something may have been missed.
DROPOUT_S = 1.0
CATCH_UP_S = 2.0  # after a gap, cards that landed in it take up to this long to be reported
LOOK_EVERY_S = 1.0  # at least, while hands are at work
CHECK_BOARD_S = 4.0  # between checks that the board has not slipped, unless much of it looks different
MUCH_DIFFERENT = 0.25  # share of its cells
SWINGING_FRAMES = 24  # the camera is said to move too much if it could not be followed in half of so many
CARDS_WATCHED = 8  # the latest cards, of which it is reported when they are taken away


def deck_of(edition: Edition) -> Deck:
    """Two cards with the same values need not be told apart."""
    return Deck(
        edition.card_pictures, {card.id: (card.left, card.phantom, card.right) for card in edition.cards if card.id}
    )


def _rounded(values: Iterable[float], digits: int) -> tuple[float, ...]:
    return tuple(round(float(value), digits) for value in values)


def sighting(piece: Piece, track: Track, serial: int, hand: float = 0.0) -> Sighting:
    size, (depths, slot) = board_size(track), spaces_near(track, piece.foot_xy)
    return Sighting(
        serial,
        _rounded(np.divide(piece.foot_xy, size), 4),
        tuple(depths),
        _rounded(depths.values(), 4),
        round(piece.confidence, 3),
        _rounded(piece.colour_odds, 3),
        _rounded(piece.paint, 2),
        round(float(piece.width) / size, 4),
        slot,
        round(hand, 2),
    )


class Observer:
    """`since` is the second at which an earlier observer of the same race left off."""

    def __init__(self, edition: Edition, since: float | None = None) -> None:
        self._edition = edition
        self._steadier, self._stillness, self._colour = Steadier(), Stillness(), ColourWatcher()
        self._boards = BoardWatcher(BoardFinder({track.name: track.picture for track in edition.tracks}))
        self._deck = deck_of(edition)
        self._cards, self._missed = CardWatcher(self._deck), MissedCards()
        self._pieces = PieceWatcher(np.zeros((1, 1), bool))
        self._viewfinder, self._jumps, self._trouble = Viewfinder(), Jumps(), Trouble(0.0)
        self.lineup = Lineup(remembered_horses(edition))
        self.track: Track | None = None
        self.frame: Frame | None = None  # the latest, steadied
        self.motion: Motion | None = None  # in that frame
        self.card_pictures: dict[float, Picture] = {}  # of the cards that have just landed, by their `since`
        self._spaces = self._areas = self._disturbed = np.zeros(0, int)
        self._seen_until, self._restart = since, since is not None
        self._sinces: set[float] = set()
        self._lined_up: Board | None = None  # as it lay in the last frame
        self._framing: tuple[object, tuple[Advice, ...]] = (None, ())  # where it lay, and the advice on that
        self._gap: Gap | None = None
        self._look: Look | None = None
        self._checked_at, self._frame_gap_s = -math.inf, FRAME_GAP_S
        self._swings: deque[bool] = deque(maxlen=SWINGING_FRAMES)
        self._lying: deque[str] = deque(maxlen=CARDS_WATCHED)

    def set_edition(self, edition: Edition) -> None:
        """The same tracks with another deck: a card was taught."""
        self._edition, self._deck = edition, deck_of(edition)
        self._cards.set_deck(self._deck)

    def set_corners(self, corners_xy: Array) -> None:
        """A player has tapped the board's four corners in the camera's latest picture."""
        if self.frame is None:
            raise ValueError("there is no picture yet")
        self._boards.pin(self.frame.image, project(np.linalg.inv(self._steadier.to_camera), corners_xy))

    def name_piece(self, serial: int, horse: Horse) -> None:
        """A player has said which horse a piece is. Raises ValueError if it no longer stands there."""
        if serial not in self.lineup.pieces:
            raise ValueError("there is no such piece")
        self.lineup.say(self.lineup.pieces[serial], horse)

    def read_again(self) -> None:
        """A race that begins now has heard of no piece, so each is reported afresh as soon as it shows."""
        self._pieces.forget()

    @property
    def busy(self) -> bool:
        return self._pieces.busy

    @property
    def showing(self) -> list[Sighting]:
        look = self._look
        return [piece for serial, piece in self.lineup.pieces.items() if look and serial not in look.covered]

    def wants(self, time: float) -> bool:
        return self.frame is None or not 0 <= time - self.frame.time < self._frame_gap_s

    @property
    def board(self) -> Board | None:
        """Where it lies in the steadied frame."""
        return None if self._boards.lost else self._boards.board

    @property
    def to_camera(self) -> Array:
        """The homography from the steadied frame to the camera's own."""
        return self._steadier.to_camera

    def see(self, frame: Frame) -> list[Observation]:
        frame, small = self._steadier.steady(frame)
        self.frame, time = frame, frame.time
        self._swings.append(self._steadier.swinging)
        motion = self.motion = self._stillness.update(frame, small, self._steadier.slack_px)
        self._boards.see(frame, motion)
        idle = self._boards.board is None or motion.idle_s > LULL_S
        self._frame_gap_s = FRAME_GAP_S * (2 if idle else 1)
        coloured = self._colour.has_colour(motion.small)
        # With no colour, a horse or a card would be taken for another.
        news = self._watch(frame, motion, self.board) if self.board and coloured else []
        advice = self._advice(coloured)
        if [each.code for each in advice] != [each.code for each in self._trouble.advice]:
            self._trouble = Trouble(time, advice)
            news.append(self._trouble)
        return news

    def _advice(self, coloured: bool) -> tuple[Advice, ...]:
        """What keeps the referee from reading a board that it has found."""
        if self._boards.board is None:
            return ()
        moves = (readiness.CAMERA_MOVES,) * (sum(self._swings) > SWINGING_FRAMES / 2)
        if self.board and not coloured:
            return (*moves, readiness.NO_COLOUR)
        if self._framing[0] != (place := (self.board, self.track, self.to_camera.tobytes())):
            cut_off = readiness.cut_off(self.board, self.track, self.to_camera) if self.board and self.track else ()
            self._framing = place, cut_off
        return *moves, *self._framing[1]

    def _watch(self, frame: Frame, motion: Motion, board: Board) -> list[Observation]:
        time = frame.time
        if self._lined_up not in (None, board):
            self._steadier.take_as_fixed()
        self._lined_up = board
        if self.track is None or self.track.name != board.name:
            self.track = self._edition.track(board.name)
            self.lineup.set_track(self.track)
            self._spaces = space_cells(self.track, board)
            self._areas = np.bincount(self._spaces.ravel() + 1, minlength=self.track.finish + 2)[1:].clip(1)
            self._pieces, self._look = PieceWatcher(self._spaces >= 0), None
            self._disturbed = np.zeros(self._spaces.shape, bool)
        news: list[Observation] = []
        landed = self._cards.see(frame, motion, board)
        if self._seen_until is not None and (self._restart or time - self._seen_until > DROPOUT_S):
            self._gap = Gap(time, min(time, self._seen_until), self._restart)
            self._pieces.forget()
            news.append(self._gap)
            if self._restart:  # the watcher takes these for old, but one may have landed while nobody watched
                landed += [card for card in find_cards(frame.image, self._deck, board) if card.id]
        self._seen_until, self._restart = time, False
        if not landed and self._missed.search_due(time, self._pieces.busy):
            landed = self._cards.look_again(frame, motion, board, time - self._missed.landed_at)
        if any(card.id for card in landed):
            self._missed.card_landed(time)
        news += self._look_at_the_board(frame, motion, board, needed=bool(landed) or self.lineup.has_news)
        self.card_pictures, landed = {}, sorted(landed, key=lambda card: -card.age_s)
        return [*news, *(self._landing(frame, board, card) for card in landed), *self._cards_gone(time)]

    def finish(self) -> list[Observation]:
        """A last look, since the pictures may end before the table has come to rest."""
        if self.frame is None or self._look is None or self._seen_until is None:
            return []
        if self._seen_until < self.frame.time:
            return [Gap(self.frame.time, self._seen_until)] * (self.frame.time - self._seen_until > DROPOUT_S)
        if not self._pieces.busy:
            return []
        self._pieces.hurry()
        return list(self._report(self.frame, due=True, needed=True))

    def _look_at_the_board(self, frame: Frame, motion: Motion, board: Board, needed: bool) -> Iterator[Look | Gap]:
        due = self._pieces.see(motion, board)
        if due and (frame.time - self._checked_at > CHECK_BOARD_S or self._pieces.hidden.mean() > MUCH_DIFFERENT):
            due = self._boards.check(frame, motion)
            self._checked_at = frame.time if due else self._checked_at
        self._disturbed |= self._pieces.disturbed
        return self._report(frame, due, needed)

    def _report(self, frame: Frame, due: bool, needed: bool) -> Iterator[Look | Gap]:
        pieces, last, time, read = self._pieces, self._look, frame.time, []
        if due and self._boards.board:
            read = pieces.read(frame, self._boards.board)
            self._missed.pieces_read([each for each in read if self._spaces[each.cell] > 0])  # not those being set up
        if self._jumps.see(pieces, read, self._spaces, time) and last:
            self._gap = Gap(time, last.time, cut=True)
            yield self._gap
        if not due and (last is None or not (needed or pieces.busy != last.busy or time - last.time > LOOK_EVERY_S)):
            return
        others = [each for each in pieces.standing if all(each is not new for new in read)]
        look = Look(
            time,
            tuple(map(self._sighting, read)),
            tuple(sorted(each.serial for each in others if pieces.shows(each))),
            tuple(sorted(each.serial for each in others if not pieces.shows(each))),
            self._by_space(pieces.hidden),
            self._by_space(self._disturbed),
            pieces.busy,
        )
        if last is None or read or needed or _summary(look) != _summary(last):
            self._look, self._disturbed = look, np.zeros_like(self._disturbed)
            yield self.lineup.see(look)

    def _by_space(self, mask: Array) -> tuple[float, ...]:
        marked = np.bincount(self._spaces[mask] + 1, minlength=len(self._areas) + 1)[1:]
        return tuple((marked / self._areas).round(2).tolist())

    def _sighting(self, standing: Standing) -> Sighting:
        assert self.track is not None
        return sighting(standing.piece, self.track, standing.serial, standing.hand)

    def _landing(self, frame: Frame, board: Board, seen: CardSeen) -> Landing:
        gap, plane, middle_xy = self._gap, Plane.under(board), seen.corners_xy.mean(axis=0)
        since = gap.since if gap and frame.time - gap.time < CATCH_UP_S else frame.time - seen.age_s
        since = round(max(since, 0), 2)
        while since in self._sinces:  # it names the card from here on, so no two may share it
            since += 0.001
        self._sinces.add(since)
        ids = list(seen.likely) if seen.id is None else [seen.id, *seen.likely[1:]]
        picture = self.card_pictures[since] = cut(frame.around(seen.corners_xy, 4), seen.corners_xy)
        self._viewfinder.card_landed(self._edition.card(seen.id) if seen.id else None, seen.corners_xy, picture)
        if seen.id and seen.id not in self._lying:
            self._lying.append(seen.id)
        return Landing(
            frame.time,
            since,
            tuple(map(self._edition.card, ids)),
            _rounded(seen.leads or [0.0] + [1.0] * (len(ids) - 1), 2)[: len(ids)],
            round(seen.likeness, 2),
            seen.id is not None,
            _rounded(plane.from_frame(middle_xy) / max(plane.size(seen.corners_xy)), 2),
            readiness.whereabouts(middle_xy, frame.wh) if seen.glare else "",
        )

    def _cards_gone(self, time: float) -> Iterator[CardGone]:
        for card_id in [each for each in self._lying if self._cards.lying(each) is False]:
            self._lying.remove(card_id)
            yield CardGone(time, card_id)

    @property
    def view(self) -> TableView:
        """Built on demand, since a scan never asks for it."""
        view = self._viewfinder.view(
            self.frame, self.to_camera, self.board, self.track, self._pieces, self.lineup.pieces
        )
        return replace(view, advice=(*self._trouble.advice, *view.advice))


def _summary(look: Look) -> object:
    """What must differ for a look with no reading to be worth reporting."""
    showing = {*look.unchanged, *(sighting.serial for sighting in look.read)}
    return showing, look.covered, look.busy, [share > 0.25 for share in look.hidden]

"""Follows one horse that the owner hops along the course in front of the camera. It works on any print."""

import math
from dataclasses import dataclass
from itertools import pairwise
from queue import SimpleQueue
from statistics import median_low

import cv2
import numpy as np

from derby.teach.draft import Draft, Side
from derby.teach.track.marking import mark_side, shown_marks
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.board.watcher import BoardWatcher
from vision.horses.detector import read_horses
from vision.horses.overhead import CELL_PX, blank_view
from vision.motion import Stillness
from vision.reading import Array, Frame, Picture, Piece, Point
from vision.steadying import Steadier

FRAME_GAP_S = 0.2  # between readings: a stop is then seen three times
STOP_S = 0.35  # that a piece must stand, clear of hands, before it counts as put down
SURE = 0.5  # the confidence from which a piece is more likely there than not
HELD_WIDTHS = 0.7  # of its base: a hand this near a piece's foot may still be carrying it
SAME_SPOT_WIDTHS = 0.5  # a foot that shifts less has not moved
MISREAD_WIDTHS = 1.4  # how far a horse's head may seem to be from its foot
MISREAD_S = 2.5  # a short shift that lasts this long is a move after all: somebody is waiting for the beep
LIKE_PAINT = 0.25  # the distance in BGR, from 0 to 1, within which two readings may be of one horse
SAME_SPACE = 0.6  # of the usual step, or at first of a base: stops that are closer are on one space


@dataclass(frozen=True)
class Move:
    """From where the horse stood to where it was put down, in px of the side's picture."""

    start: Point
    end: Point
    width: float  # of its base


@dataclass(eq=False)
class _Standing:
    piece: Piece
    since: float


class Hop:
    """The first horse to move is the one that hops. `see` is for the camera's thread, and the rest for any."""

    def __init__(self, picture: Picture) -> None:
        self.moves: SimpleQueue[Move] = SimpleQueue()
        self.board_in_view = False
        self.horses_in_view = 0
        self._steadier, self._stillness = Steadier(), Stillness()
        self._boards = BoardWatcher(BoardFinder({"side": picture}))
        self._horses: list[_Standing] = []  # each where it last stood
        self._arriving: list[_Standing] = []  # at new spots, and not for long enough yet
        self._hopper: _Standing | None = None
        self._seen_at = -math.inf

    def wants(self, time: float) -> bool:
        return not 0 <= time - self._seen_at < FRAME_GAP_S - 0.01  # the hundredth allows for rounded frame times

    def see(self, frame: Frame) -> None:
        frame, small = self._steadier.steady(frame)
        motion = self._stillness.update(frame, small, self._steadier.slack_px)
        self._seen_at = frame.time
        self._boards.see(frame, motion)
        lined_up = self._boards.check(frame, motion)
        self.board_in_view = not self._boards.lost
        if lined_up and self._boards.board:
            self._read(frame, self._boards.board)

    def _read(self, frame: Frame, board: Board) -> None:
        reading, view = read_horses(frame.image, board), blank_view(board)
        hands = view.to_picture((np.argwhere(reading.hand > SURE)[:, ::-1] + 0.5) * CELL_PX)
        pieces = [piece for piece in reading.pieces if piece.confidence > SURE and not _near_a_hand(piece, hands)]
        present = [horse for horse in self._horses if any(_same(horse.piece, piece) for piece in pieces)]
        arriving, self._arriving = self._arriving, []
        for piece in pieces:
            if any(_same(horse.piece, piece) for horse in present):
                continue
            arrival = next((one for one in arriving if _same(one.piece, piece)), _Standing(piece, frame.time))
            horse = self._likeliest(piece, [horse for horse in self._horses if horse not in present])
            wait_s = MISREAD_S if horse and self._may_be_misread(horse, piece, hands) else STOP_S
            read_twice = any(_alike(other.piece, piece) and _close(other.piece, piece) for other in present)
            if frame.time - arrival.since < wait_s or read_twice:
                self._arriving.append(arrival)
            elif horse:
                self._move(horse, piece)
                present.append(horse)
            else:
                self._horses.append(arrival)
                present.append(arrival)
        self.horses_in_view = len(present)

    def _likeliest(self, piece: Piece, unseen: list[_Standing]) -> _Standing | None:
        """Which of the horses that are not seen where they stood this may be."""
        alike = [horse for horse in unseen if _alike(horse.piece, piece)]
        return min(alike, key=lambda horse: (horse is not self._hopper, _paint_gap(horse.piece, piece)), default=None)

    def _may_be_misread(self, horse: _Standing, piece: Piece, hands: Array) -> bool:
        """With its foot hidden by a hand or another horse, a horse's head can pass for its foot."""
        if horse is self._hopper or len(self._horses) == 1:
            return False
        return _close(horse.piece, piece) or _near_a_hand(horse.piece, hands)

    def _move(self, horse: _Standing, piece: Piece) -> None:
        self._hopper = self._hopper or horse
        if horse is self._hopper:
            self.moves.put(Move(horse.piece.foot_xy, piece.foot_xy, piece.width))
        horse.piece = piece


def take_in_move(draft: Draft, index: int, move: Move) -> None:
    """A stop on a new space, or a new slot of the ranking table, is a click there. The first move has two."""
    side = draft.sides[index]
    for xy in (move.end,) if side.spaces else (move.start, move.end):
        if _is_new(draft.sides[index], xy, move.width):
            mark_side(draft, index, {"do": "click", "xy": list(xy)})


def _is_new(side: Side, xy: Point, width: float) -> bool:
    clicks = [mark.click for mark in shown_marks(side)]
    steps = [math.dist(*pair) for pair in pairwise(clicks)]
    # One step says little: it may have begun in an outer stall.
    reach = SAME_SPACE * (median_low(steps) if len(steps) > 1 else width)
    if side.stage == "ranking" and any(
        cv2.pointPolygonTest(np.array(space.outline, np.float32), xy, False) >= 0 for space in side.spaces
    ):
        return False
    return all(math.dist(xy, click) > reach for click in clicks)


def _near_a_hand(piece: Piece, hands: Array) -> bool:
    return bool((np.linalg.norm(hands - piece.foot_xy, axis=1) < HELD_WIDTHS * piece.width).any())


def _same(one: Piece, other: Piece) -> bool:
    return math.dist(one.foot_xy, other.foot_xy) < SAME_SPOT_WIDTHS * one.width


def _close(one: Piece, other: Piece) -> bool:
    return math.dist(one.foot_xy, other.foot_xy) < MISREAD_WIDTHS * one.width


def _alike(one: Piece, other: Piece) -> bool:
    return _paint_gap(one, other) < LIKE_PAINT


def _paint_gap(one: Piece, other: Piece) -> float:
    return float(np.linalg.norm(one.paint - other.paint))

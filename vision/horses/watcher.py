"""Knows for each spot of the board whether it shows, and reads it again whenever it shows something new.

Everything here is in the board's own frame: masks have one entry for each of the horse model's cells.
"""

import math
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.horses.detector import read_within
from vision.horses.overhead import BOARD_PX, CELL_PX, blank_view, cell_centres
from vision.motion import Motion, changed, exposure_gain
from vision.reading import Array, Frame, Picture, Piece, Window

# Counts of cells. The smallest horse covers about nine.
LEAST_NEWS = 4
STIRRING = 25  # a finger tip moves more than this; a speck of noise, spread as all movement is, less
ARM = 200  # a connected change that is larger is an arm or a shadow, not horses
HAND = 40  # about two finger tips
ARM_PAUSE_S = 0.6  # an arm that pauses for less is not worth reading
RESTING_S = 3.0  # a hand that stays put for this long is resting, and no longer at work
SECOND_READING_S = 0.24  # after which a new piece is read once more, so that no one frame decides
BUSY_READING_S = 0.7  # between readings while hands are at work
CAMOUFLAGE = 22  # grey levels between a piece and the print under it: twice the least change that is noticed
CREEP_S = 0.5  # between looks at a table on which nothing moves
PLAIN_PIECE = 0.9  # confidence from which one reading, clear of hands, will do
SWEEP_S = 2.0  # a board that never calms is read all over this often, for changes too faint to notice
# Cells. A hand this near a spot may hide a piece's body though its foot shows.
HAND_REACH = 3
CONTEXT = 7  # the model is shown this much round what has changed
SAME_SPOT_PX = 0.015 * BOARD_PX  # a third of a base: a foot that shifts less has not moved


@dataclass(frozen=True)
class Standing:
    """A piece that has been read, and is taken to stand there until its spot is seen without it."""

    serial: int
    piece: Piece
    cell: tuple[int, int]
    read_at: float
    readings: int
    hand: float  # share of the cells round it that a hand covered when it was read
    camouflaged: bool  # it is so like the print under it that its going might not show as a change


def _count(mask: Array) -> int:
    return int(np.count_nonzero(mask))


def _grown(mask: Array, cells: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)).view(bool)


class PieceWatcher:
    """`course` marks the cells on which horses may stand. What happens elsewhere is not worth a reading."""

    def __init__(self, course: Array) -> None:
        self.standing: list[Standing] = []
        self.hidden = np.ones(course.shape, bool)  # covered, moving, or changed and not read yet
        self.disturbed = np.zeros(course.shape, bool)  # in this frame
        self.busy = False  # hands are at work on the course
        self._course, self._near = course, _grown(course, HAND_REACH)
        self._serials = count()
        self._board: Board | None = None
        self._map = np.zeros(0, np.float32)
        self._flat = self._known = self._last_read = np.zeros((*course.shape, 3), np.uint8)
        self._unknown = np.ones(course.shape, bool)  # `_known` does not hold: never seen bare, or not since a gap
        self._unswept = np.ones(course.shape, bool)
        self._touched = np.zeros(course.shape, bool)  # hidden at some time since it was last read
        self._unread = np.ones(course.shape, bool)
        self._hands = self._moving = self._due = self._settled = self._differs = np.zeros(course.shape, bool)
        self._seen_at = self._read_at = self._swept_at = self._stirred_at = -np.inf

    def forget(self) -> None:
        """Frames were missed, so anything may have changed."""
        self._unknown, self._unswept, self._unread, self.hidden = np.ones((4, *self._course.shape), bool)

    def see(self, motion: Motion, board: Board) -> bool:
        """The cheap look, for every frame. True if a reading is due."""
        if board is not self._board:
            view = blank_view(board)
            xy = board.to_frame(view.to_picture(cell_centres(*self._course.shape)))
            self._board = board
            self._map = ((xy + 0.5) * motion.scale - 0.5).reshape(*self._course.shape, 2).astype(np.float32)
        time = motion.time
        calm_for_long = min(motion.idle_s, time - self._read_at) > ARM_PAUSE_S + SECOND_READING_S
        if calm_for_long and time - self._seen_at < CREEP_S and not self._unread.all():
            return False
        self._seen_at = time
        still_for = cv2.remap(motion.still_for, self._map, None, cv2.INTER_NEAREST, borderValue=RESTING_S)
        self._flat = cv2.remap(motion.small, self._map, None, cv2.INTER_LINEAR)
        self._moving = (still_for == 0) if self._read_at > -np.inf else np.zeros_like(self._course)
        self._differs = differs = changed(self._known, self._flat, motion.slack_px / 2).view(bool) | self._unknown
        self.hidden = self.disturbed = differs | self._moving
        self._touched |= self.hidden
        self._unswept |= _grown(self._moving, HAND_REACH + 1)
        stirring = _count(self._moving & self._course) > STIRRING
        self._stirred_at = time if stirring else self._stirred_at
        self._settled, self._due = ~self._moving, np.zeros_like(differs)
        arm_pausing = False
        if (self.hidden & self._near).any():
            self._unread |= changed(self._last_read, self._flat, motion.slack_px / 2).view(bool)
            _, blobs, sizes, _ = cv2.connectedComponentsWithStats((self.hidden & ~self._unknown).view(np.uint8))
            arms = (sizes[:, cv2.CC_STAT_AREA] > ARM)[blobs] & (blobs > 0)
            fresh = self._unread & differs
            self._settled &= ~(arms & fresh & (still_for < ARM_PAUSE_S))
            self._due = differs & self._settled & self._near & _grown(self._unread & self._settled, HAND_REACH + 1)
            arm_pausing = _count(~self._settled & self._course) > ARM
        at_work = _count(self._hands & differs & self._course & (still_for < RESTING_S)) > HAND
        self.busy = bool(stirring or arm_pausing or at_work)
        calm = not stirring and not arm_pausing
        if calm or time - self._swept_at >= SWEEP_S:
            self._due |= self._unswept & self._settled & self._near & (calm | ~differs)
        for each in self.standing:
            unsure = each.readings == 1 and (each.hand or each.piece.confidence < PLAIN_PIECE)
            if unsure and time - each.read_at >= SECOND_READING_S and not self.hidden[each.cell]:
                self._due[each.cell[0] : each.cell[0] + 2, each.cell[1] : each.cell[1] + 2] = True
        pause_s = SECOND_READING_S if calm and self._stirred_at < self._read_at else 0 if calm else BUSY_READING_S
        least = LEAST_NEWS if calm or self._differs[self._due].any() else ARM
        return time - self._read_at >= pause_s and _count(self._due) >= least

    def shows(self, standing: Standing) -> bool:
        """Is it plainly still there?"""
        return not self.hidden[standing.cell] and not (standing.camouflaged and self._touched[standing.cell])

    def untouched(self, standing: Standing) -> bool:
        """Has nothing covered it since its spot was read? A piece can be lifted without its spot looking changed."""
        return not self._touched[standing.cell]

    def hurry(self) -> None:
        """No more frames are coming, so whatever is not moving now is due."""
        self._settled = ~self._moving
        self._due = (self._differs | self._unswept) & self._settled & self._near

    def read(self, frame: Frame, board: Board) -> list[Standing]:
        """Reads what is due, and gives the pieces that were found there."""
        time, wanted = frame.time, _grown(self._due, 2)
        reading = read_within(frame, board, _windows(self._due), self._flat)
        looked = wanted & self._settled
        self._hands = np.where(wanted, reading.hand > 0.5, self._hands & self._differs)
        in_the_way = self._hands | ~self._settled
        shows = looked & (reading.hidden < 0.5)
        plain = shows & ~_grown(in_the_way, HAND_REACH)
        view, touching, found = blank_view(board), _grown(in_the_way, 1), []
        for piece in reading.pieces:
            column, row = ((view.from_picture(np.array(piece.foot_xy)) + 0.5) // CELL_PX).astype(int).tolist()
            around = in_the_way[max(0, row - HAND_REACH) : row + HAND_REACH + 1][
                :, max(0, column - HAND_REACH) : column + HAND_REACH + 1
            ]
            cell = min(max(row, 0), shows.shape[0] - 1), min(max(column, 0), shows.shape[1] - 1)
            if looked[cell] and not touching[cell] and self._near[cell]:
                contrast = np.abs(self._flat[cell] * (reading.gain_if_gone(cell) - 1)).max()
                new = Standing(-1, piece, cell, time, 1, float(around.mean()), bool(contrast < CAMOUFLAGE))
                found.append(self._same_or_new(new, view.scale))
                shows[cell] = True
        self.standing = [each for each in self.standing if not plain[each.cell]] + found
        # Near a hand nothing is known for sure, but for the pieces that were found there.
        for each in found:
            plain[each.cell] = True
        self._known = cv2.copyTo(self._flat, plain.view(np.uint8), self._relit(self._known))
        self._last_read = cv2.copyTo(self._flat, looked.view(np.uint8), self._relit(self._last_read))
        self._unknown = (self._unknown | looked) & ~plain
        self._unread &= ~looked
        self._touched &= ~plain
        if self._stirred_at < time or time - self._swept_at >= SWEEP_S:
            self._swept_at = time
        self._unswept &= ~looked
        self.hidden = ((self._differs | self._unknown) & ~plain) | self._moving
        self.busy |= _count(self._hands & looked & self._course & self.disturbed) > HAND
        self._read_at = time
        return found

    def _same_or_new(self, now: Standing, scale: float) -> Standing:
        for old in self.standing:
            near = math.dist(old.piece.foot_xy, now.piece.foot_xy) * scale < SAME_SPOT_PX
            if near and (old.piece.colour == now.piece.colour or not self._differs[old.cell]):
                self.standing.remove(old)
                return replace(now, serial=old.serial, readings=old.readings + 1)
        return replace(now, serial=next(self._serials))

    def _relit(self, earlier: Picture) -> Picture:
        """An earlier picture in the present exposure, so that old and new parts can be compared as one."""
        same = ~self._differs[::3, ::3]
        if same.sum() < ARM:
            return earlier.copy()
        gain = exposure_gain(earlier[::3, ::3][same], self._flat[::3, ::3][same])
        return cv2.transform(earlier, np.diag(gain)) if np.abs(gain - 1).max() > 0.02 else earlier.copy()


def _windows(due: Array) -> list[Window]:
    _, _, boxes, _ = cv2.connectedComponentsWithStats(_grown(due, CONTEXT).view(np.uint8))
    return [(slice(top, top + height), slice(left, left + width)) for left, top, width, height, _ in boxes[1:].tolist()]

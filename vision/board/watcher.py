"""Keeps hold of the board from frame to frame: checks that it has not slipped, and searches for it once it is lost."""

from collections import deque

import cv2
import numpy as np

from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.motion import Motion, fine_detail
from vision.reading import Array, Frame, Picture

# Seconds after a failed search before the next: the first wait, and the longest.
# A quick search costs a tenth of a second, and a thorough one two seconds.
QUICK_WAIT_S, THOROUGH_WAIT_S = (0.5, 12.0), (60.0, 240.0)
WAIT_GROWTH = 4  # each failure makes the wait so many times longer; a new scene, so many times shorter
# A board that has been laid makes this share of the frame differ from the last few that were searched in vain.
NEW_SCENE, SCENES_KEPT = 0.06, 3
DIFFERENT = 25  # grey levels: more than exposure drifts, but a lamp that is switched on makes a new scene too
AT_REST_S = 1.0  # for which it has lain there: a hand seldom stays so long
SMEARED = 0.2  # share of the frame in motion above which a thorough search would be wasted
COVERED_S = 1.0  # a board that is not where it was is most often under arms, so it is given this long to show again
# A board is exactly in place, or still roughly so, if this share of its corners is within so many small px.
EXACTLY, ROUGHLY = (0.5, 0.2), (0.25, 1.0)
CORNERS, LEAST_CORNERS, WINDOW_PX = 60, 20, 9


class _KeyFrame:
    """The small frame in which the board was last lined up: comparing with it is far cheaper than with the print."""

    def __init__(self, motion: Motion, board: Board | None) -> None:
        """With no board, it watches the whole table."""
        self._detail, inside = fine_detail(motion.small), np.ones(motion.small.shape[:2], np.uint8)
        if board:
            outline = np.round(board.corners_xy * motion.scale).astype(np.int32)
            inside = cv2.fillConvexPoly(np.zeros_like(inside), outline, (1,))
            inside = cv2.erode(inside, np.ones((WINDOW_PX, WINDOW_PX), np.uint8))  # the table stays if the board slips
        spacing = np.sqrt(cv2.countNonZero(inside) / CORNERS) / 2
        self._corners = cv2.goodFeaturesToTrack(self._detail, CORNERS, 0.01, spacing, mask=inside)
        self.blank = self._corners is None or len(self._corners) < LEAST_CORNERS

    def holds(self, motion: Motion, least_share: float, within_px: float) -> bool:
        if self.blank:
            return False
        xy, found, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, fine_detail(motion.small), self._corners, None, winSize=(WINDOW_PX, WINDOW_PX), maxLevel=0
        )
        unmoved = (found > 0) & (np.linalg.norm(xy - self._corners, axis=2) < within_px)
        return bool(unmoved.mean() >= least_share)


class _BackOff:
    """When a search that has failed is worth repeating."""

    def __init__(self, waits_s: tuple[float, float], not_before: float = -np.inf) -> None:
        self._first_s, self._longest_s = waits_s
        self._failed_at, self._wait_s = not_before, 0.0
        self._scenes: deque[Picture] = deque(maxlen=SCENES_KEPT)

    def due(self, motion: Motion) -> bool:
        waited = motion.time - self._failed_at
        if waited >= self._wait_s:
            return True
        if not self._scenes or waited < self._wait_s / WAIT_GROWTH:
            return False
        new = motion.still_for >= AT_REST_S
        for scene in self._scenes:
            new &= cv2.inRange(cv2.absdiff(scene, motion.small), (0,) * 3, (DIFFERENT,) * 3) == 0
        return bool(new.mean() > NEW_SCENE)

    def failed(self, motion: Motion) -> None:
        self._failed_at = motion.time
        self._scenes.append(motion.small)
        self._wait_s = min(WAIT_GROWTH * self._wait_s or self._first_s, self._longest_s)


class BoardWatcher:
    def __init__(self, finder: BoardFinder) -> None:
        self._finder = finder
        self.board: Board | None = None  # where it was last seen
        self._pinned = False  # a player gave its corners, since its print is too bare to be found
        self._key: _KeyFrame | None = None
        self._doubted_at = np.inf
        self._lose(-np.inf)

    def pin(self, image: Picture, corners_xy: Array) -> None:
        """The frames are steadied, so corners that are given once hold until the camera is aimed anew."""
        self.board = self._finder.from_corners(image, corners_xy)
        self.lost, self._pinned, self._key = False, True, None

    def see(self, frame: Frame, motion: Motion) -> None:
        """Loses a board that has left its place, and searches for one that is lost, when that is worth it."""
        if self.board and self.board.frame_wh != frame.wh:  # the phone was turned
            self.board, self._pinned = None, False
            self._lose(-np.inf)
        if self.board is None:
            self._search(frame, motion)
        elif not self.lost:
            self._follow(frame, motion, self.board)
        elif self._key and self._key.holds(motion, *ROUGHLY) and self._in_place(frame, motion, self.board):
            self.lost = False  # it was only covered
        else:
            self._search(frame, motion)

    def check(self, frame: Frame, motion: Motion) -> bool:
        """Is the board in view and lined up exactly, so that it can be read?"""
        if self.board is None or self.lost:
            return False
        if self._in_place(frame, motion, self.board) or self._line_up(frame, motion, self.board):
            self._doubted_at = np.inf
            return True
        self._doubted_at = min(self._doubted_at, frame.time)
        if frame.time - self._doubted_at > COVERED_S:
            self._lose(frame.time)
            self._search(frame, motion)
            return not self.lost
        return False

    def _follow(self, frame: Frame, motion: Motion, board: Board) -> None:
        if self._key is None:
            self._keep(motion, board)
        elif self._key.blank or motion.idle_s > AT_REST_S or self._key.holds(motion, *ROUGHLY):
            return
        elif self._pinned or not (self._in_place(frame, motion, board) or self._line_up(frame, motion, board)):
            self._lose(frame.time + COVERED_S)
            self._search(frame, motion)

    def _in_place(self, frame: Frame, motion: Motion, board: Board) -> bool:
        if self._key and self._key.holds(motion, *EXACTLY):
            return True
        if held := self._pinned or self._finder.holds(frame.image, board):
            self._keep(motion, board)
        return held

    def _line_up(self, frame: Frame, motion: Motion, board: Board) -> bool:
        if near := self._finder.line_up(frame.image, board):
            self._keep(motion, near)
        return near is not None

    def _search(self, frame: Frame, motion: Motion) -> None:
        thorough = (motion.still_for == 0).mean() < SMEARED and self._thorough.due(motion)
        if not (thorough or self._quick.due(motion)):
            return
        if board := self._finder.find(frame.image, self.board, thorough):
            self._pinned = self._pinned and board is self.board
            self._keep(motion, board)
            return
        self._quick.failed(motion)
        if thorough:
            self._thorough.failed(motion)

    def _keep(self, motion: Motion, board: Board) -> None:
        self.board, self.lost = board, False
        self._key = _KeyFrame(motion, None if self._pinned else board)

    def _lose(self, thorough_from: float) -> None:
        self.lost, self._doubted_at = True, np.inf
        self._quick, self._thorough = _BackOff(QUICK_WAIT_S), _BackOff(THOROUGH_WAIT_S, thorough_from)

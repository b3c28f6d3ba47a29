"""Keeps hold of the board from frame to frame: checks that it has not slipped, and searches for it once it is lost."""

import cv2
import numpy as np

from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.motion import Motion, changed
from vision.reading import Array, Frame, Picture

# A search costs up to two seconds, so after each failure the wait doubles between these.
SEARCH_WAIT_S = (0.5, 8.0)
# Share of the frame that must differ before a failed search is worth repeating early.
NEW_SCENE = 0.02
# Share of the frame in motion above which a search would be wasted on a smear.
SMEARED = 0.35
# A board that is not where it was is most often under arms. It is searched for only after this long.
COVERED_S = 1.0
# A board has not moved if this share of its print's corners is within so many small px of where they were.
UNMOVED_SHARE, UNMOVED_PX = 0.5, 0.2
CORNERS, LEAST_CORNERS, WINDOW_PX = 60, 20, 9


class _Glance:
    """The small frame in which the board was last lined up: comparing with it is far cheaper than with the print."""

    def __init__(self, motion: Motion, board: Board) -> None:
        self.board, self._grey = board, cv2.extractChannel(motion.small, 1)
        outline = np.round(board.corners_xy * motion.scale).astype(np.int32)
        inside = cv2.fillConvexPoly(np.zeros_like(self._grey), outline, (1,))
        inside = cv2.erode(inside, np.ones((WINDOW_PX, WINDOW_PX), np.uint8))  # the table stays when the board slips
        spacing = np.sqrt(cv2.countNonZero(inside) / CORNERS) / 2
        self._corners = cv2.goodFeaturesToTrack(self._grey, CORNERS, 0.01, spacing, mask=inside)

    def holds(self, motion: Motion) -> bool:
        if self._corners is None or len(self._corners) < LEAST_CORNERS:
            return False
        grey, window = cv2.extractChannel(motion.small, 1), (WINDOW_PX, WINDOW_PX)
        xy, found, _ = cv2.calcOpticalFlowPyrLK(self._grey, grey, self._corners, None, winSize=window, maxLevel=0)
        unmoved = (found > 0) & (np.linalg.norm(xy - self._corners, axis=2) < UNMOVED_PX)
        return bool(unmoved.mean() >= UNMOVED_SHARE)


class BoardWatcher:
    def __init__(self, finder: BoardFinder) -> None:
        self._finder = finder
        self.board: Board | None = None  # where it was last seen
        self.lost = True
        self._pinned = False  # a player gave its corners, since its print is too bare to be found
        self._glance: _Glance | None = None
        self._searched: Picture | None = None
        self._searched_at = -np.inf
        self._doubted_at = np.inf
        self._search_wait = SEARCH_WAIT_S[0]

    def pin(self, image: Picture, corners_xy: Array) -> None:
        """The frames are steadied, so corners that are given once go on holding."""
        self.board, self.lost, self._pinned = self._finder.from_corners(image, corners_xy), False, True

    def see(self, frame: Frame, motion: Motion) -> None:
        """Searches for a board that is lost, when that is worth it."""
        if self.board is not None and self.board.frame_wh != frame.wh:  # the phone was turned
            self.board, self.lost, self._pinned, self._searched = None, True, False, None
        waited = frame.time - self._searched_at
        if not self.lost or waited < SEARCH_WAIT_S[0]:
            return
        if self.board is not None and self._finder.holds(frame.image, self.board):  # it was only covered
            self._settle(frame, motion, self.board)
            return
        if self._searched is not None:
            new_scene = changed(self._searched, motion.small).mean() > NEW_SCENE
            settled = (motion.still_for == 0).mean() < SMEARED / 2
            wait = self._search_wait / 4 if new_scene and settled else self._search_wait * (1 if new_scene else 4)
            if waited < wait:
                return
        board = self._finder.follow(frame.image, self.board) if self.board else self._finder.find(frame.image)
        self._settle(frame, motion, board)

    def check(self, frame: Frame, motion: Motion) -> bool:
        """Is the board in view and lined up, so that it can be read?"""
        if self.board is None or self.lost:
            return False
        if self._pinned or self._holds(frame, motion, self.board):
            self._doubted_at = np.inf
            return True
        self._doubted_at = min(self._doubted_at, frame.time)
        if (motion.still_for == 0).mean() < SMEARED and (near := self._finder.line_up(frame.image, self.board)):
            self._settle(frame, motion, near)
            return True
        if frame.time - self._doubted_at > COVERED_S:
            self._settle(frame, motion, self._finder.follow(frame.image, self.board))
            return not self.lost
        return False

    def _holds(self, frame: Frame, motion: Motion, board: Board) -> bool:
        if self._glance and self._glance.board is board and self._glance.holds(motion):
            return True
        if held := self._finder.holds(frame.image, board):
            self._glance = _Glance(motion, board)
        return held

    def _settle(self, frame: Frame, motion: Motion, board: Board | None) -> None:
        self.lost, self._doubted_at = board is None, np.inf
        if board is None:
            self._searched_at, self._searched = frame.time, motion.small
            self._search_wait = min(2 * self._search_wait, SEARCH_WAIT_S[1])
        else:
            self.board, self._search_wait = board, SEARCH_WAIT_S[0]

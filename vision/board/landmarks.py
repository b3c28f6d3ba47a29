"""Lines a rough guess of the board up with its print, and says how well the two then agree."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.geometry import project
from vision.reading import Array, Picture

# The print is compared at this size (root of its area), about what a 540p camera resolves.
WORK_SIDE_PX = 440
MARGIN_PX = 16
PATCH_PX = 15
LANDMARK_GRID = 6  # landmarks are taken from every cell of this grid, so that plain parts count as much as busy ones
LANDMARKS_PER_CELL = 7
# Correlation above which a patch shows the same print. Unrelated patches of line art rarely pass 0.5.
SAME_PRINT = 0.6
# Work px that a landmark may lie off the fitted board and still agree with it.
AGREE_PX = 1.5
LEAST_LANDMARKS = 12
PATTERN_PX, EDGE_PX = 48, 5  # each side of the pictures whose coarse colours are compared, and the width of an edge
ROUGH_SHRINK = 2  # coarse colours need no more than half the work size
# Merit that a mirrored guess forfeits. A symmetric print fits both ways, and few cameras mirror.
MIRROR_DOUBT = 0.04
STRETCH_DOUBT = 0.2  # the same for each unit of log stretch, which a tilt also causes


@dataclass(frozen=True)
class Alignment:
    board: Board
    agreement: float  # share of the landmarks in view that are where the print has them
    in_view: float  # share of the landmarks that lie inside the frame
    likeness: float  # correlation of the two pictures' coarse colour patterns
    weakest_edge: float  # the same along the edge where it is worst: a print caught a step away has one on the table

    @property
    def merit(self) -> float:
        """For choosing between guesses. A repetitive print also agrees when shifted, but then less of it does."""
        colours = 0.3 * self.likeness + 0.2 * max(self.weakest_edge, 0)
        return self.agreement * self.in_view**0.25 + colours - MIRROR_DOUBT * self.board.mirrored


def _relief(grey: Array) -> Array:
    """Fine detail at even contrast, so that light and shadow drop out. uint8 around 128."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (5, 5), 0.9)
    mean = cv2.blur(smooth, (13, 13))
    detail = smooth - mean
    spread = cv2.blur(np.abs(detail), (13, 13)) + 0.012 * mean + 0.3
    return cv2.convertScaleAbs(np.maximum(detail / spread, -4), alpha=32, beta=128)


def _patches(relief: Array, xy: Array) -> Array:
    """(n, PATCH_PX squared), each of zero mean and unit length."""
    steps = np.arange(PATCH_PX, dtype=np.float32) - PATCH_PX // 2
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(1, -1, 2)
    patches = cv2.remap(relief, xy[:, None].astype(np.float32) + grid, None, cv2.INTER_LINEAR).astype(np.float32)
    patches -= patches.mean(axis=1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-3)


def _pattern(picture: Picture, shows: Array) -> Array:
    """Its coarse colours against those around them. `shows` is 0 where they don't count."""
    coarse = np.log(cv2.resize(picture, shows.shape, interpolation=cv2.INTER_AREA).astype(np.float32) + 10)
    around = cv2.blur(coarse * shows[..., None], (15, 15)) / (cv2.blur(shows, (15, 15))[..., None] + 1e-6)
    return (coarse - around) * shows[..., None]


def _correlation(one: Array, other: Array) -> float:
    return float((one * other).sum() / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


class Template:
    """One track's picture, prepared for comparing."""

    def __init__(self, name: str, picture: Picture) -> None:
        self.name, self.picture = name, picture
        height, width = picture.shape[:2]
        self.scale = WORK_SIDE_PX / float(np.sqrt(width * height))
        size = (round(width * self.scale), round(height * self.scale))
        self.small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        self._grey = cv2.copyMakeBorder(
            cv2.cvtColor(self.small, cv2.COLOR_BGR2GRAY), *[MARGIN_PX] * 4, cv2.BORDER_REPLICATE
        )
        self.relief = _relief(self._grey)

    @cached_property
    def _landmarks(self) -> Array:
        """(n, 2) corners of the print in work px, clear of its edge, where the table shows."""
        inset = MARGIN_PX + PATCH_PX // 2
        smooth = cv2.GaussianBlur(self._grey, (5, 5), 1.0)
        found = cv2.goodFeaturesToTrack(smooth[inset:-inset, inset:-inset], 3000, 0.002, 10, blockSize=7)
        if found is None:
            return np.zeros((0, 2), np.float32)
        xy = found.reshape(-1, 2) + inset
        strength = cv2.cornerMinEigenVal(smooth, 7)[xy[:, 1].astype(int), xy[:, 0].astype(int)]
        xy = xy[strength > 0.02 * np.quantile(strength, 0.9)]  # paper grain is no landmark
        cell = (xy / self._grey.shape[::-1] * LANDMARK_GRID).astype(int) @ (1, LANDMARK_GRID)
        return np.concatenate([xy[cell == each][:LANDMARKS_PER_CELL] for each in np.unique(cell)]).astype(np.float32)

    @cached_property
    def _patches(self) -> Array:
        return _patches(self.relief, self._landmarks)

    def _to_picture(self, work_xy: Array) -> Array:
        return (work_xy - MARGIN_PX + 0.5) / self.scale - 0.5

    def _in_view(self, board: Board) -> Array:
        xy = board.to_frame(self._to_picture(self._landmarks))
        return np.asarray(((xy >= 0) & (xy < board.frame_wh)).all(axis=1))

    def _track(self, grey: Array, board: Board, levels: int) -> tuple[Array, Array]:
        """Where each landmark is in the flattened frame, and whether it was really found there."""
        live = _relief(board.flatten(grey, self.scale, MARGIN_PX))
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03)
        xy, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self.relief, live, self._landmarks, None, winSize=(PATCH_PX, PATCH_PX), maxLevel=levels, criteria=stop
        )
        xy = xy.reshape(-1, 2)
        return xy, (tracked.ravel() > 0) & ((_patches(live, xy) * self._patches).sum(axis=1) > SAME_PRINT)

    def drift(self, grey: Array, board: Board) -> tuple[float, float]:
        """The share of landmarks in view that are still in place, and how far most have slipped, in work px."""
        if len(self._landmarks) < LEAST_LANDMARKS:
            return 0.0, np.inf
        xy, found = self._track(grey, board, levels=0)
        slip = np.linalg.norm(xy - self._landmarks, axis=1)
        if found.sum() < LEAST_LANDMARKS:
            return 0.0, np.inf
        in_place = (found & (slip < AGREE_PX)).sum() / max(1, self._in_view(board).sum())
        return float(in_place), float(np.quantile(slip[found], 0.75))

    def align(self, image: Picture, grey: Array, board: Board) -> Alignment | None:
        """The guess made exact, or None if the print is not near it."""
        if len(self._landmarks) < LEAST_LANDMARKS:
            return None
        for levels, reach_px in ((2, 4.0), (2, 4.0), (1, 5.0)):
            xy, found = self._track(grey, board, levels)
            if found.sum() < LEAST_LANDMARKS:
                return None
            plane, _ = cv2.findHomography(self._landmarks[found], xy[found], cv2.RANSAC, reach_px, maxIters=300)
            if plane is None:
                return None
            agree = found & (np.linalg.norm(project(plane, self._landmarks) - xy, axis=1) < reach_px)
            picture_xy, frame_xy = self._to_picture(self._landmarks), board.to_frame(self._to_picture(xy))
            for limit_px in (2 * AGREE_PX, AGREE_PX):
                if agree.sum() < LEAST_LANDMARKS:
                    return None
                try:
                    board = Board.fit(self.name, self.picture, picture_xy[agree], frame_xy[agree], board.frame_wh)
                    off_px = np.linalg.norm(board.to_picture(frame_xy) - picture_xy, axis=1) * self.scale
                except ValueError:
                    return None
                agree = found & (off_px < limit_px)
            if not plausible(board):
                return None
        in_view = self._in_view(board)
        agreement = float((agree & in_view).sum() / max(1, in_view.sum()))
        return Alignment(
            board, agreement, float(in_view.mean()), *self._likeness(board.flatten(image, self.scale), board)
        )

    def rough_merit(self, image: Picture, board: Board) -> float:
        """For choosing between ways round without the landmarks: by colours, and then by its shape."""
        height, width = self.picture.shape[:2]
        sides = np.linalg.norm(board.corners_xy - np.roll(board.corners_xy, -1, axis=0), axis=1)
        stretch = abs(np.log(sides[::2].sum() / sides[1::2].sum() * height / width))
        seen = board.flatten(image, self.scale / ROUGH_SHRINK)
        return self._likeness(seen, board)[0] - float(STRETCH_DOUBT * stretch) - 3 * MIRROR_DOUBT * board.mirrored

    def _likeness(self, flat: Picture, board: Board) -> tuple[float, float]:
        """The correlation of coarse colours, over the part of the board that is in the frame, and at its worst edge."""
        knots = np.mgrid[: PATTERN_PX + 1, : PATTERN_PX + 1].T / PATTERN_PX * self.picture.shape[1::-1]
        xy = board.to_frame(knots).reshape(knots.shape)
        inside = np.asarray(((xy >= -1) & (xy <= board.frame_wh)).all(axis=2))
        shows = (inside[1:, 1:] & inside[1:, :-1] & inside[:-1, 1:] & inside[:-1, :-1]).astype(np.float32)
        seen, own = _pattern(flat, shows), _pattern(self.small, shows)
        edges = np.s_[:EDGE_PX], np.s_[-EDGE_PX:], np.s_[:, :EDGE_PX], np.s_[:, -EDGE_PX:]
        return _correlation(seen, own), min(_correlation(seen[edge], own[edge]) for edge in edges)


def plausible(board: Board) -> bool:
    """Could a camera at a table see the board like this?"""
    corners = board.corners_xy
    if not np.isfinite(corners).all() or not cv2.isContourConvex(corners.astype(np.float32)):
        return False
    height, width = board.picture.shape[:2]
    zoom = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1) / (width, height, width, height)
    share = board.magnification**2 * width * height / (board.frame_wh[0] * board.frame_wh[1])
    return bool(zoom.max() < 3.5 * zoom.min() and 0.01 < share < 5)

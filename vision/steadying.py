"""Takes the camera's own movement out of its frames, so that all that follows sees a table that holds still."""

from functools import cached_property, partial

import cv2
import numpy as np

from vision.geometry import corners_of, project
from vision.motion import fine_detail, halved, twice_small
from vision.reading import Array, Frame, LazyFrame, Picture, Window

# All px here are of the small frame.
WINDOW_PX, PYRAMID_LEVELS = 9, 3  # together they reach a jump of about a twelfth of the picture
GRID, CORNERS_PER_CELL = (10, 6), 3  # corners come from all over, so that no one hand can outvote the table
LEAST_CORNERS = 12
LEAST_AGREEING = 0.3  # share of the corners: arms may hide the rest
FIT_PX, AGREE_PX = 0.25, 0.6  # within which a corner shapes the fit, and bears it out. Held cards sway in between
STILL_PX = 0.06  # less than this is noise, and a camera on a stand is left alone
SLACK_PX = 0.6
ALERT_S = 1.0  # a camera that has just moved is tracked in every frame for this long
UNFIXED = 20  # grey levels of fine detail by which a place differs if something there has moved
RENEW_S = 2.0  # cards come and go, so the corners are taken afresh this often while the camera moves
GIVE_UP_S = 1.5  # without finding the old view, after which the present one is the view to hold
AIMED_ANEW = 0.07  # share of the picture's long side: a camera that comes to rest further off has been aimed anew
HARMLESS_PX = 0.6  # and one that comes to rest as near as this needs no more warping
SWING_PX = 0.25  # a picture that can't be followed, and whose edges jump this far between frames, swings


class Steadier:
    def __init__(self) -> None:
        self.to_camera = np.eye(3)  # from the steadied frame to the camera's latest
        self.swinging = False  # the camera moves more than can be followed
        self._shift = np.eye(3)  # the same as `to_camera`, in the small frame
        self._off_px = 0.0  # by which that moves a corner
        self._backdrop: _Backdrop | None = None
        self._small: Picture = np.zeros((0, 0, 3), np.uint8)  # the last steadied frame, shrunk
        self._fixed: Array = np.zeros((0, 0), np.uint8)  # where corners and edges may be taken from
        self._key = self._tracked = self._last = np.zeros((0, 0), np.uint8)
        self._corners = np.zeros((0, 2), np.float32)
        self._edges = self._slopes = np.zeros(0, int)
        self._renewed_at = self._followed_at = self._moved_at = -np.inf

    @property
    def slack_px(self) -> float:
        """How far out of line the steadied frames may be. A lens and a moving camera's blur leave a little."""
        return SLACK_PX if self._off_px else 0.0

    def steady(self, frame: Frame) -> tuple[Frame, Picture]:
        """The frame as the camera would have taken it from where it first was, and the same shrunk."""
        double = twice_small(frame)
        small = halved(double)
        detail, time = fine_detail(small), frame.time
        if self._backdrop is None or self._backdrop.frame.wh != frame.wh:
            self._hold(detail, time)
        elif time - self._moved_at < ALERT_S or self._edge_shift_px(self._tracked, detail) > STILL_PX:
            self._follow(detail, time)
        else:
            self.swinging, self._followed_at = False, time
            if self._off_px and not HARMLESS_PX < self._off_px < AIMED_ANEW * max(detail.shape):
                self._hold(detail, time)
        self._last = detail
        if self._backdrop is None or not self._off_px:
            self.to_camera, self._backdrop, self._small = np.eye(3), _Backdrop(frame), small
            return frame, small
        self.to_camera = self._shift_at(frame.wh[0])
        # As if the double were warped and then halved, for a quarter of the warping.
        from_small = self._shift_at(double.shape[1]) @ [[2, 0, 1], [0, 2, 1], [0, 0, 1]]
        self._small = _warp(cv2.blur(double, (2, 2)), from_small, self._small)
        return LazyFrame(time, frame.wh, partial(self._backdrop.paint, frame, self.to_camera)), self._small

    def take_as_fixed(self) -> None:
        """The board has been pushed. Against the old key frame, board and table would pull two ways."""
        self._renew(_warp(self._last, self._shift, self._key), self._followed_at)
        self._mark(self._last)

    def _shift_at(self, width: int) -> Array:
        zoom = self._key.shape[1] / width
        to_small = np.array([[zoom, 0, zoom / 2 - 0.5], [0, zoom, zoom / 2 - 0.5], [0, 0, 1]])
        return np.linalg.inv(to_small) @ self._shift @ to_small

    def _set_shift(self, shift: Array) -> None:
        corners = corners_of(self._key)
        self._shift, self._off_px = shift, float(np.abs(project(shift, corners) - corners).max())

    def _hold(self, detail: Array, time: float) -> None:
        self._set_shift(np.eye(3))
        self._followed_at = time
        self._renew(detail, time)
        self._mark(detail)

    def _renew(self, key: Array, time: float, fixed: Array | None = None) -> None:
        self._key, self._renewed_at = key, time
        self._fixed = np.ones(key.shape, np.uint8) if fixed is None else fixed
        found = cv2.goodFeaturesToTrack(key, 600, 0.004, 6, mask=self._fixed, blockSize=5)
        xy = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        xy = xy[((xy > WINDOW_PX / 2) & (xy < np.subtract(key.shape[::-1], WINDOW_PX / 2))).all(axis=1)]
        cell = (xy / key.shape[::-1] * GRID).astype(int) @ (1, GRID[0])
        self._corners = np.concatenate([xy[:0], *(xy[cell == each][:CORNERS_PER_CELL] for each in np.unique(cell))])

    def _mark(self, detail: Array) -> None:
        """Notes the steepest edges: while most of them stay as they are, the camera has not moved."""
        self._tracked = detail
        slopes = (cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) * self._fixed).ravel()
        self._edges = 7 * np.argsort(slopes[::7], kind="stable")[-max(1, len(slopes) // 100) :]
        self._slopes = slopes[self._edges] / 3 + 1

    def _edge_shift_px(self, before: Array, after: Array) -> float:
        change = np.abs(before.ravel()[self._edges].astype(np.int16) - after.ravel()[self._edges]) / self._slopes
        return float(np.partition(change, len(change) // 2)[len(change) // 2])

    def _follow(self, detail: Array, time: float) -> None:
        step, agreeing = self._track(detail)
        if step is None:
            self.swinging = self._edge_shift_px(self._last, detail) > SWING_PX
            if time - self._followed_at > GIVE_UP_S:
                self._hold(detail, time)
            return
        self.swinging, self._followed_at = False, time
        if _moves_px(self._shift @ step, agreeing) < 2 * STILL_PX and time - self._moved_at > ALERT_S / 2:
            self._set_shift(np.eye(3))
        elif _moves_px(step, agreeing) > STILL_PX:
            self._set_shift(self._shift @ step)
            self._moved_at = time
        if time - self._renewed_at > RENEW_S and len(agreeing) > len(self._corners) / 2:
            key = _warp(detail, self._shift, self._key)
            # What has changed since the last key frame is hands and the cards in them, and may well move again.
            differs = (cv2.blur(cv2.absdiff(key, self._key), (5, 5)) > UNFIXED).view(np.uint8)
            self._renew(key, time, 1 - cv2.dilate(differs, np.ones((WINDOW_PX, WINDOW_PX), np.uint8)))
        self._mark(detail)

    def _track(self, detail: Array) -> tuple[Array | None, Array]:
        """The homography that is left once `_shift` is undone, and the corners that agree with it."""
        corners, window = self._corners, (WINDOW_PX, WINDOW_PX)
        if len(corners) < LEAST_CORNERS:
            return None, corners
        stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)
        xy, flags = project(self._shift, corners).astype(np.float32), cv2.OPTFLOW_USE_INITIAL_FLOW
        xy, found, _ = cv2.calcOpticalFlowPyrLK(
            self._key, detail, corners, xy, None, None, window, PYRAMID_LEVELS, stop, flags
        )
        xy, found = project(np.linalg.inv(self._shift), xy), found.ravel() > 0
        least = max(LEAST_CORNERS, LEAST_AGREEING * len(corners))
        if (unmoved := found & (np.linalg.norm(xy - corners, axis=1) < STILL_PX)).sum() > max(least, 0.4 * len(xy)):
            return np.eye(3), corners[unmoved]  # else cards that sway in a hand would drag the fit along
        if found.sum() < least:
            return None, corners
        step = cv2.findHomography(corners[found], xy[found], cv2.USAC_FAST, FIT_PX, maxIters=100)[0]
        if step is None or (np.linalg.norm(project(step, corners) - xy, axis=1) < AGREE_PX).sum() < least:
            step = cv2.findHomography(corners, xy, cv2.RANSAC, AGREE_PX, maxIters=300)[0]
        if step is None:
            return None, corners
        agree = found & (np.linalg.norm(project(step, corners) - xy, axis=1) < AGREE_PX)
        return (step if agree.sum() >= least else None), corners[agree]


class _Backdrop:
    """The table as each part of it was last seen, so that what slips out of the picture stays as it was."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame  # the last from before the camera moved

    @cached_property
    def _canvas(self) -> Picture:
        return self.frame.image.copy()

    def paint(self, frame: Frame, to_camera: Array, window: Window) -> Picture:
        to_image = to_camera @ [[1, 0, window[1].start], [0, 1, window[0].start], [0, 0, 1]]
        part = self._canvas[window]
        part[:] = _warp(frame.around(project(to_image, corners_of(part)), 2), to_image, part)
        return self._canvas.copy() if part.shape == self._canvas.shape else self._canvas


def _warp(image: Array, to_image: Array, backdrop: Array) -> Array:
    """With the backdrop where the image does not reach. OpenCV's own BORDER_TRANSPARENT takes twice as long."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpPerspective(image, to_image, backdrop.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
    reach = project(np.linalg.inv(to_image), np.maximum(corners_of(image) - 1, 0))
    beyond = cv2.fillConvexPoly(np.ones(backdrop.shape[:2], np.uint8), (16 * reach).astype(np.int32), (0,), shift=4)
    return cv2.copyTo(backdrop, beyond, warped)


def _moves_px(shift: Array, xy: Array) -> float:
    return float(np.sort(np.hypot(*(project(shift, xy) - xy).T))[len(xy) // 2])

"""The cheap test that runs on every frame: what moves, and for how long each spot has been still."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Array, Frame, Picture

SMALL_SIDE_PX = 320
# Least change, in grey levels, that is movement. Compression flicker stays below it.
LEAST_CHANGE = 9
# Movement must also exceed this many times the frame's median change, which is its sensor noise.
NOISE_FACTOR = 4.0
# Small px by which movement is spread, since the inside of a plain sleeve does not change as it slides.
SPREAD_PX = 5


@dataclass(frozen=True, eq=False)
class Motion:
    time: float
    small: Picture  # the frame, SMALL_SIDE_PX on its long side
    scale: float  # small px for each frame px
    still_for: Array  # float32, small's (height, width): seconds since that spot last moved; 0 if it moves now
    slack_px: float = 0.0  # by which edges may be out of line, as the camera is not quite steady

    @cached_property
    def idle_s(self) -> float:
        """Since anything at all moved."""
        return float(self.still_for.min())


def twice_small(frame: Frame) -> Picture:
    (width, height), scale = frame.wh, SMALL_SIDE_PX / max(frame.wh)
    return frame.resized((2 * max(1, round(width * scale)), 2 * max(1, round(height * scale))))


def halved(image: Picture) -> Picture:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def shrink(image: Picture) -> Picture:
    """The frame at SMALL_SIDE_PX, averaged over 4x4 samples: far cheaper than INTER_AREA at an odd ratio."""
    return halved(twice_small(Frame(0, image)))


def fine_detail(small: Picture) -> Array:
    """Around 128, so that exposure and bands of flicker drop out."""
    grey = cv2.extractChannel(small, 1)
    return cv2.addWeighted(grey, 2, cv2.blur(grey, (9, 9)), -2, 128)


def exposure_gain(before: Array, after: Array) -> Array:
    """For each channel, the median factor by which some pixels have brightened."""
    was, now = (each.reshape(-1, 3).T.astype(np.float32, order="C") + 4 for each in (before, after))
    return np.partition(now / was, was.shape[1] // 2)[:, was.shape[1] // 2]


def changed(before: Picture, after: Picture, slack_px: float = 0.0) -> Array:
    """uint8 mask of where two small frames differ, beyond noise and a swing of exposure or white balance.

    Edges may be out of line by `slack_px`.
    """
    gain = exposure_gain(before[::8, ::8], after[::8, ::8])
    if max(abs(each - 1) for each in gain.tolist()) > 0.01:
        before = cv2.transform(before, np.diag(gain))
    difference = cv2.absdiff(before, after)
    if slack_px:
        slopes = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        difference = cv2.addWeighted(difference, 1, slopes, -slack_px / 2, 0)
    blue, green, red = cv2.split(difference)
    change = cv2.blur(cv2.max(cv2.max(blue, green), red), (3, 3))
    sparse = change[::8, ::8].ravel()
    noise = np.partition(sparse, len(sparse) // 2)[len(sparse) // 2]
    return cv2.threshold(change, max(LEAST_CHANGE, NOISE_FACTOR * float(noise)), 1, cv2.THRESH_BINARY)[1]


class Stillness:
    def __init__(self) -> None:
        self._last: Motion | None = None

    def update(self, frame: Frame, small: Picture | None = None, slack_px: float = 0.0) -> Motion:
        """`small` is the frame shrunk, if that is at hand."""
        small, last = shrink(frame.image) if small is None else small, self._last
        if last is None or last.small.shape != small.shape:
            still_for = np.zeros(small.shape[:2], np.float32)
        else:
            moving = cv2.dilate(changed(last.small, small, slack_px), np.ones((SPREAD_PX, SPREAD_PX), np.uint8))
            still_for = last.still_for + np.float32(max(frame.time - last.time, 0.001))
            still_for[moving.view(bool)] = 0
        self._last = Motion(frame.time, small, SMALL_SIDE_PX / max(frame.wh), still_for, slack_px)
        return self._last

"""How the table differs from when it last lay settled, on the small frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Array, Picture

# Snapshots hold 64 times the log of the grey level, so that a change of light only adds to them.
LEVELS = np.round(64 * np.log(1 + np.arange(256) / 20)).astype(np.uint8)
# Mean change of the three channels, in those levels: about 15% in all, or 9% against the neighbourhood.
LEAST_CHANGE, LEAST_REPRINT = 9, 5
# Either must also exceed this many times the noise: the change in the calmest part of the frame, even after a bump.
NOISE_FACTOR, CALMEST_SHARE = 4.0, 0.25
# Small px over which a change is taken for light and not print.
LIGHT_REACH_PX = 7
# Small px between changes that are parts of one thing.
GAP_PX = 5
_MEAN = np.full((3, 3), 1 / 3, np.float32)


def snapshot(small: Picture) -> Picture:
    return cv2.LUT(small, LEVELS)


def light_shift(before: Picture, after: Picture) -> tuple[float, ...]:
    """What exposure and white balance have added to each channel, as an OpenCV scalar."""
    steps = (after[4::9, 4::9].astype(np.int16) - before[4::9, 4::9]).reshape(-1, 3)
    return (*map(float, np.partition(steps, len(steps) // 2, axis=0)[len(steps) // 2]), 0.0)


def texture(picture: Picture) -> Array:
    """uint8: how much each px stands out from its neighbourhood."""
    return _mean_of_channels(cv2.absdiff(picture, cv2.blur(picture, (LIGHT_REACH_PX, LIGHT_REACH_PX))))


@dataclass(frozen=True, eq=False)
class Change:
    """Two snapshots compared. Masks are uint8, 0 or 1."""

    before: Picture
    after: Picture

    @cached_property
    def _steps(self) -> Picture:
        """The difference, with 128 for none."""
        return cv2.addWeighted(self.after, 1, self.before, -1, 128)

    @cached_property
    def altered(self) -> Array:
        """Whatever looks different, shadows included, once the frame's exposure is allowed for."""
        usual = tuple(128 + shift for shift in light_shift(self.before, self.after))
        return _above(_mean_of_channels(cv2.absdiff(self._steps, usual)), LEAST_CHANGE)

    @cached_property
    def reprinted(self) -> Array:
        """Where fine detail differs: print and edges, but no soft shadow or change of light."""
        return _above(texture(self._steps), LEAST_REPRINT)

    @cached_property
    def fresh_print(self) -> Array:
        """Where detail has appeared, and not vanished under something plain."""
        return self.reprinted & (texture(self.after) > LEAST_REPRINT)

    @cached_property
    def blobs(self) -> Array:
        """The connected changes, numbered from 1."""
        mask = cv2.medianBlur(self.altered | self.reprinted, 3)
        return cv2.connectedComponents(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((GAP_PX, GAP_PX), np.uint8)))[1]

    @cached_property
    def reaching_in(self) -> Array:
        """For each blob's number: does it touch the frame's edge, as an arm does?"""
        touching = np.zeros(self.blobs.max() + 1, bool)
        touching[self.blobs[[0, -1]]] = touching[self.blobs[:, [0, -1]]] = True
        touching[0] = False
        return touching

    def reaches(self, mask: Array) -> bool:
        """Does something that may be an arm lie in the mask?"""
        return bool(self.reaching_in[self.blobs[mask]].any())

    def absorbed(self, mask: Array) -> Picture:
        """`before` in the present light, with the present picture inside the mask."""
        relit = cv2.add(self.before, light_shift(self.before, self.after))
        return cv2.copyTo(self.after, mask.view(np.uint8), relit)


def _above(size: Array, least: int) -> Array:
    sparse = size[4::9, 4::9].ravel()
    rank = int(CALMEST_SHARE * len(sparse))
    noise = float(np.partition(sparse, rank)[rank])
    return cv2.threshold(size, max(least, NOISE_FACTOR * noise), 1, cv2.THRESH_BINARY)[1]


def _mean_of_channels(picture: Picture) -> Array:
    return cv2.extractChannel(cv2.transform(picture, _MEAN), 0)  # OpenCV is faster from three channels to three

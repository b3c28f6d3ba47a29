"""A camera that does not hold still, as a homography of the picture at each moment."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.geometry import homography, rectangle
from vision.reading import Array, Picture

WAVES = 3  # each coordinate wanders as the sum of this many sine waves
TREMBLE_HZ, DRIFT_HZ, HAND_HZ, BREATHING_HZ = (1.5, 7.0), (0.004, 0.03), (0.08, 0.6), (0.1, 0.4)


@dataclass(frozen=True)
class Shake:
    """Each amount is the most that the picture's corners move along either axis."""

    tremble_px: float = 0.0  # quickly and together: a wobbly stand
    drift_px: float = 0.0  # together, over minutes: a sagging arm
    hand_px: float = 0.0  # each on its own: held in a hand
    breathing_px: float = 0.0  # in and out: a stabiliser
    seed: int = 0

    @cached_property
    def _waves(self) -> tuple[Array, Array]:
        rng = np.random.default_rng([self.seed, 6])
        spans = np.array([TREMBLE_HZ] * 2 + [DRIFT_HZ] * 2 + [HAND_HZ] * 8 + [BREATHING_HZ])
        hertz = rng.uniform(spans[:, :1], spans[:, 1:], (len(spans), WAVES))
        return hertz, rng.random(hertz.shape)

    def homography(self, time: float, frame_wh: tuple[int, int]) -> Array:
        """From the pixels of a steady camera to those of this one."""
        hertz, phase = self._waves
        tremble, drift, hand, breath = np.split(np.sin(2 * np.pi * (hertz * time + phase)).mean(1), [2, 4, 12])
        corners = rectangle(*frame_wh)
        outwards = (2 * corners - frame_wh) / max(frame_wh)
        moved = corners + self.tremble_px * tremble + self.drift_px * drift + self.hand_px * hand.reshape(4, 2)
        moved += self.breathing_px * breath * outwards
        return homography(corners, moved)

    def apply(self, image: Picture, time: float) -> Picture:
        frame_wh = image.shape[1], image.shape[0]
        homography = self.homography(time, frame_wh)
        if self.hand_px or self.breathing_px:
            return cv2.warpPerspective(image, homography, frame_wh, borderMode=cv2.BORDER_REPLICATE)
        return _shifted(image, *homography[:2, 2].tolist())


def _shifted(image: Picture, right: float, down: float) -> Picture:
    """What the warp would give for a plain shift, in a third of its time."""
    (height, width), pad = image.shape[:2], int(max(abs(right), abs(down))) + 2
    (x, x_share), (y, y_share) = divmod(pad - right, 1), divmod(pad - down, 1)
    padded = cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_REPLICATE)[int(y) :, int(x) :]
    rows = cv2.addWeighted(padded[:height, : width + 1], 1 - y_share, padded[1 : height + 1, : width + 1], y_share, 0)
    return cv2.addWeighted(rows[:, :-1], 1 - x_share, rows[:, 1:], x_share, 0)

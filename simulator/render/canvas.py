"""A frame being drawn, with a record of what lies on top at each pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading import Array, Picture

Window = tuple[slice, slice]
COVER, HAND = 254, 255  # owners; 0 is the board or the table, and the scene's pieces count from 1


@dataclass(frozen=True, eq=False)
class Canvas:
    image: Picture
    owner: Array  # (h, w) uint8

    def copy(self) -> "Canvas":
        return Canvas(self.image.copy(), self.owner.copy())

    def window(self, frame_xy: Array, pad: float) -> Window | None:
        """The rows and columns round the points (n, 2), or None if they miss the frame."""
        height, width = self.owner.shape
        x, y = frame_xy[:, 0], frame_xy[:, 1]
        left, right = max(int(x.min() - pad), 0), min(int(x.max() + pad) + 1, width)
        top, bottom = max(int(y.min() - pad), 0), min(int(y.max() + pad) + 1, height)
        return (slice(top, bottom), slice(left, right)) if right - left > 1 and bottom - top > 1 else None

    def lay(self, window: Window, colour: Picture, alpha: Array, owner: int) -> None:
        """Lays on a colour that is already multiplied by its uint8 alpha."""
        self.darken(window, alpha, np.ones(3))
        self.image[window] = cv2.add(self.image[window], colour)
        self.owner[window][alpha > 127] = owner

    def darken(self, window: Window, alpha: Array, taken: Array) -> None:
        """Takes away that share of each channel, as far as the uint8 alpha says."""
        left = cv2.merge([cv2.convertScaleAbs(alpha, alpha=-float(share), beta=255) for share in taken])
        self.image[window] = cv2.multiply(self.image[window], left, scale=1 / 255)


def corner_and_size(window: Window) -> tuple[Array, tuple[int, int]]:
    rows, columns = window
    return np.array([columns.start, rows.start]), (columns.stop - columns.start, rows.stop - rows.start)


def coarse_grid(window: Window, step: int) -> Array:
    """Frame points (rows, columns, 2), about `step` apart, whose values cv2.resize spreads over the window."""
    corner, size = corner_and_size(window)
    counts = [-(-length // step) for length in size]
    axes = [(np.arange(count) + 0.5) * length / count - 0.5 for count, length in zip(counts, size, strict=True)]
    return np.stack(np.meshgrid(*axes), axis=-1) + corner

"""Where a picture has printed lines and colour borders, and which way they run.

Points and directions are complex numbers, x + iy, so that turning is multiplying.
"""

import cv2
import numpy as np

from vision.reading import Array, Picture

MIN_CONTRAST = 1.2  # Lab levels a px: the weakest edge that counts half, on a picture with no grain at all
GRAIN_FACTOR = 2.5  # an edge counts half when it is this many times as strong as the picture's own grain
ANGLE_TOLERANCE = np.radians(14)  # an edge this far off a line's direction gives it about a third of the support


class Edges:
    """Faint and bold edges count alike: a hairline between spaces matters as much as a black rail."""

    def __init__(self, picture: Picture, min_contrast: float = MIN_CONTRAST) -> None:
        self.lab = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2Lab).astype(np.float32), (0, 0), 0.7)
        dx, dy = (cv2.Sobel(self.lab, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        # With angles doubled, the two flanks of a line add up instead of cancelling.
        cos, sin = (
            cv2.GaussianBlur(cv2.transform(term, np.ones((1, 3))), (0, 0), 1.3)
            for term in (dy * dy - dx * dx, -2 * dx * dy)
        )
        energy, doubled = cv2.cartToPolar(cos, sin)
        half = max(min_contrast**2, GRAIN_FACTOR**2 * float(np.quantile(energy[::4, ::4], 0.3)))
        self.strength = energy / (energy + np.float32(half))  # 0 to 1
        self.strength[[0, -1]] = self.strength[:, [0, -1]] = 0  # so that points outside the picture have none
        self.angle = doubled / 2  # 0 to pi, along the edge

    def support(self, points: Array, direction: Array | complex) -> Array:
        """From 0 to 1: how clearly an edge runs through each point in the given direction."""
        index = self._index(points)
        off = np.sin(self.angle.take(index) - np.angle(direction).astype(np.float32)) / np.float32(ANGLE_TOLERANCE)
        return self.strength.take(index) * np.exp(-off * off)

    def colours(self, points: Array) -> Array:
        """Lab, (..., 3)."""
        return self.lab.reshape(-1, 3)[self._index(points)]

    def _index(self, points: Array) -> Array:
        height, width = self.strength.shape
        rows, columns = (points.imag + 0.5).astype(np.int32), (points.real + 0.5).astype(np.int32)
        return rows.clip(0, height - 1) * width + columns.clip(0, width - 1)


def as_complex(xy: object) -> Array:
    return np.asarray(xy, float).reshape(-1, 2) @ np.array([1, 1j])


def as_xy(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) else 1


def peaks(score: Array, most: int, apart: tuple[int, int]) -> list[tuple[int, int]]:
    """The (row, column) of the highest local maxima, best first, more than `apart` rows or columns apart."""
    score = score.astype(np.float32)
    found = []
    for _ in range(most):
        row, column = divmod(int(score.argmax()), score.shape[1])
        if score[row, column] <= 0:
            break
        found.append((row, column))
        score[max(0, row - apart[0]) : row + apart[0] + 1, max(0, column - apart[1]) : column + apart[1] + 1] = 0
    return found

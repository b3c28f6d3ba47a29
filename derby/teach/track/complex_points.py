"""Points and directions as complex numbers, x + iy, so that turning is multiplying."""

import numpy as np

from vision.reading import Array


def as_complex(xy: object) -> Array:
    return np.asarray(xy, float).reshape(-1, 2) @ np.array([1, 1j])


def as_xy(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1).astype(np.float32)


def unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) else 1

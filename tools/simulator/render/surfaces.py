"""Table tops, and the noise that textures are made of."""

import cv2
import numpy as np

from vision.reading import Array, Picture

TABLES = ("wood", "felt", "checks", "plain", "stone")
TABLE_PX = 512  # a table top is this many pixels square, one to the millimetre, and repeats in mirror image


def clouds(rng: np.random.Generator, wh: tuple[int, int], grain_wh: tuple[float, float]) -> Array:
    """Smooth float32 noise (h, w), with a spread near 1 and features of about the given size in pixels."""
    shape = (int(wh[1] / grain_wh[1]) + 2, int(wh[0] / grain_wh[0]) + 2)
    return cv2.resize(rng.standard_normal(shape, np.float32), wh, interpolation=cv2.INTER_CUBIC)


def from_hsv(hue: float, saturation: float, value: float) -> Array:
    """BGR from 0 to 1; the hue is in degrees."""
    return cv2.cvtColor(np.array([[[hue % 360, saturation, value]]], np.float32), cv2.COLOR_HSV2BGR)[0, 0]


def table_top(kind: str, rng: np.random.Generator) -> Picture:
    wh = (TABLE_PX, TABLE_PX)
    colour = from_hsv(rng.uniform(0, 360), rng.uniform(0.3, 0.85), rng.uniform(0.25, 0.8))
    other = colour * 0.75
    if kind == "wood":
        colour = from_hsv(rng.uniform(18, 38), rng.uniform(0.2, 0.7), rng.uniform(0.3, 0.9))
        other = colour * (0.55, 0.62, 0.7)
        mix = 0.4 + 0.17 * clouds(rng, wh, (220, 14)) + 0.13 * clouds(rng, wh, (60, 2))
    elif kind == "checks":
        other = np.full(3, 0.92)
        stripes = (np.arange(TABLE_PX) / rng.choice([16, 32, 64]) + 0.5).astype(int) % 2
        mix = (stripes[:, None] + stripes[None, :]).astype(np.float32) / 2
    elif kind == "stone":
        colour, other = np.full(3, rng.uniform(0.5, 0.9)), np.full(3, rng.uniform(0.1, 0.5))
        mix = 0.4 + 0.15 * clouds(rng, wh, (50, 50)) + 0.15 * clouds(rng, wh, (4, 4))
    elif kind == "felt":
        mix = 0.4 + 0.1 * clouds(rng, wh, (2, 2))
    elif kind == "plain":
        colour = from_hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.15, 0.92))
        other = colour * 0.9
        mix = 0.4 + 0.1 * clouds(rng, wh, (90, 90))
    else:
        raise ValueError(f"no table top is called {kind!r}; there are {', '.join(TABLES)}")
    return cv2.merge(
        [
            cv2.convertScaleAbs(mix, alpha=255.0 * (b - a), beta=255.0 * a)
            for a, b in zip(colour.tolist(), other.tolist(), strict=True)
        ]
    )

"""Textured ground, cartoon scenery and lettering."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.ink import (
    BLACK,
    PIXELS_PER_MM,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    hsv,
    lettering,
    mix,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from vision.reading import Array, Picture

MM = PIXELS_PER_MM
_WORDS = ("DERBY", "Grand Prix", "GALLOP", "Gold Cup 1928", "Downs", "Furlong", "Race Day", "THE OAKS", "Steeplechase")


def mottle(picture: Picture, rng: Generator) -> None:
    """Makes flat colour look like grass, sand or stone."""
    height, width = picture.shape[:2]
    gain = np.zeros((height // 3, width // 3), np.float32)
    for grain in (1.5, 4, 12, 40):
        noise = rng.standard_normal((int(height / 3 / grain) + 2, int(width / 3 / grain) + 2), np.float32)
        gain += cv2.resize(noise, gain.shape[::-1]) * rng.uniform(0, 1)
    levels = cv2.resize(cv2.convertScaleAbs(gain, alpha=rng.uniform(3, 18), beta=128), (width, height))
    cv2.multiply(picture, cv2.cvtColor(levels, cv2.COLOR_GRAY2BGR), picture, scale=1 / 128)


def any_colour(rng: Generator) -> Colour:
    return hsv(pick(rng, (rng.uniform(0, 360), rng.uniform(-10, 55))), rng.random() ** 0.5, rng.uniform(0.1, 1) ** 0.5)


def scatter_cartoons(picture: Picture, rng: Generator, count: int) -> None:
    """A few things made of outlined shapes, each printed many times, also across the board's edge."""
    things = [_cartoon(rng) for _ in range(int(rng.integers(3, 14)))]
    size, outlined = rng.uniform(6, 15) * MM, rng.random() < 0.7
    for xy in rng.random((count, 2)) * picture.shape[1::-1]:
        scale = size * rng.uniform(0.6, 1.4)
        for shape, colour in pick(rng, things):
            fill(picture, xy + scale * shape, colour)
            if outlined:
                stroke(picture, xy + scale * shape, mix(colour, BLACK, 0.75), 2, closed=True)


def _cartoon(rng: Generator) -> list[tuple[Array, Colour]]:
    parts = []
    for size in np.geomspace(0.9, 0.15, int(rng.integers(2, 7))):
        shape = ring_xy((0, 0), size, pick(rng, (3, 4, 4, 5, 14, 14, 14)), pick(rng, (np.pi / 4, rng.random())))
        parts.append((shape * rng.uniform(0.5, 1.2, 2) + rng.normal(0, 0.3, 2), any_colour(rng)))
    return parts


def scatter_features(picture: Picture, rng: Generator) -> None:
    """Large things that are no spaces and no slots: ponds, roads and stands with rows of seats."""
    for xy in rng.random((int(rng.integers(5)), 2)) * picture.shape[1::-1]:
        kind, size = pick(rng, ("pond", "road", "stand")), rng.uniform((20, 10), (65, 24)) * MM
        if kind == "pond":
            fill(picture, xy + ring_xy((0, 0), 1) * size, any_colour(rng))
            stroke(picture, xy + ring_xy((0, 0), 1) * size, any_colour(rng), 4, closed=True)
        elif kind == "road":
            stroke(picture, xy + np.cumsum(rng.normal(0, 120, (4, 2)), 0), any_colour(rng), int(rng.integers(2, 24)))
        else:
            fill(picture, box_xy(*(xy - size), *(xy + size)), any_colour(rng))
            rows, columns, paint = int(rng.integers(1, 4)), int(rng.integers(8, 18)), any_colour(rng)
            for cell in np.ndindex(columns, rows):
                step = 2 * size / (columns, rows)
                corner = xy - size + step * cell
                fill(picture, box_xy(*corner, *(corner + step * 0.6)), paint if rows == 1 else any_colour(rng))


def title(picture: Picture, rng: Generator, theme: Theme, xy: Array) -> None:
    text = lettering(pick(rng, _WORDS), theme.font, rng.uniform(9, 20) * MM, 170 * MM)
    ink = pick(rng, (WHITE, BLACK, any_colour(rng)))
    if rng.random() < 0.3:
        half, paper = np.array(text.shape[::-1]) / 2 + rng.uniform(2, 9) * MM, random_ground(rng)
        panel(picture, box_xy(*(xy - half), *(xy + half)), paper, ink, 3)
        ink = contrasting(paper)
    stamp(picture, text, xy, ink, (contrasting(ink), pick(rng, (0, 2, 3))))


def panel(picture: Picture, outline: Array, paper: Colour | None, line: Colour, weight: int) -> None:
    if paper:
        fill(picture, outline, paper)
    if weight:
        stroke(picture, outline, line, weight, closed=True)


def shape_xy(kind: str, xy: Array | Sequence[float], radius: float) -> Array:
    if kind == "horseshoe":
        arc = ring_xy((0, 0), radius, 20, -1.1)[:17]
        return np.asarray(xy) + np.vstack([arc, 0.55 * arc[::-1]])
    corners, turn = {"disc": (24, 0), "square": (4, np.pi / 4), "diamond": (4, 0), "hexagon": (6, 0)}[kind]
    return ring_xy(xy, radius * (1.25 if corners == 4 else 1), corners, turn)

"""Boards whose track is a path of separate fields on a grid, as in many family games, and not a smooth band."""

import numpy as np
from numpy.random import Generator

from derby.editions.edition import Track
from engine import HORSES
from tools.simulator.artwork.courses import Course
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    box_xy,
    contrasting,
    fill,
    lettering,
    mix,
    on_paper,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from tools.simulator.artwork.scenery import backdrop, decorate
from tools.simulator.artwork.tracks import MM, random_theme, ranking_table
from vision.reading import Array

FIELDS = ("squares", "squares", "tiles", "stones", "arrows")
COLUMNS, ROWS = 7, 5
_EDGE_MM, _FOOT_MM = 12, 52  # round the path, and below it for the ranking table


def random_path_track(rng: Generator, fields: str | None = None) -> Track:
    theme, fields, side = random_theme(rng), fields or pick(rng, FIELDS), rng.uniform(58, 66) * MM
    width, height = round(COLUMNS * side + 2 * _EDGE_MM * MM), round(ROWS * side + (_EDGE_MM + _FOOT_MM) * MM)
    cells = np.array(_snake() if rng.random() < 0.5 else _spiral())[:: pick(rng, (1, -1))]
    middles = (cells + 0.5) * side + _EDGE_MM * MM
    ground, turf = random_ground(rng), random_ground(rng)
    picture = backdrop(rng, width, height, ground)
    decorate(picture, rng, theme, int(rng.integers(8, 60)))
    second, line = mix(turf, random_ground(rng), rng.uniform(0, 0.5)), mix(turf, contrasting(turf), rng.uniform(0.6, 1))
    outlines, weight = [_field(fields, middles, index, side) for index in range(len(middles))], pick(rng, (2, 3, 4))
    for index, outline in enumerate(outlines):
        fill(picture, outline, second if index % 2 else turf)
    for index, (outline, middle) in enumerate(zip(outlines, middles, strict=True)):
        stroke(picture, outline, line, weight, closed=True)
        if 0 < index < len(outlines) - 1:
            stamp(picture, lettering(str(index), theme.font, 9 * MM), middle, line)
    reach = side * (0.3 if fields in ("stones", "arrows") else 0.42)
    for row, column in np.ndindex(6, 6):
        left, top = middles[-1] + reach * (np.array([column, row]) / 3 - 1)
        fill(picture, box_xy(left, top, left + reach / 3, top + reach / 3), WHITE if (row + column) % 2 else BLACK)
    stalls = {}
    for index, horse in enumerate(HORSES):
        x, y = middles[0] + side * np.array([0.34 * (index % 2 - 0.5), 0.27 * (index // 2 - 1)])
        fill(picture, ring_xy((x, y), 6.5 * MM), theme.inks[horse])
        stroke(picture, ring_xy((x, y), 6.5 * MM), WHITE, 2, closed=True)
        stalls[horse] = (float(x), float(y))
    foot = (width / MM / 2, height / MM - _FOOT_MM / 2)
    slots = ranking_table(
        picture, rng, theme, Course((width / MM, height / MM), middles / MM, side / MM, foot, 220, foot)
    )
    return Track("a", on_paper(picture, rng, rng.uniform(0.5, 4)), tuple(outlines), stalls, slots)


def _snake() -> list[tuple[int, int]]:
    across = range(COLUMNS)
    return [
        *((x, 0) for x in across),
        (COLUMNS - 1, 1),
        *((x, 2) for x in across[::-1]),
        (0, 3),
        *((x, 4) for x in across),
    ]


def _spiral() -> list[tuple[int, int]]:
    outer = [*((x, 0) for x in range(COLUMNS)), *((COLUMNS - 1, y) for y in range(1, ROWS))]
    return [*outer, *((x, ROWS - 1) for x in range(COLUMNS - 2, -1, -1)), (0, 3), *((x, 2) for x in range(COLUMNS - 2))]


def _field(fields: str, middles: Array, index: int, side: float) -> Array:
    middle, half = middles[index], side / 2
    if fields == "stones":
        return ring_xy(middle, 0.96 * half)
    if fields == "tiles":  # rounded, with the ground showing between them
        turns = ring_xy((0, 0), 0.16 * half, 16, np.pi / 16)
        return middle + np.sign(turns) * 0.77 * half + turns
    corners = box_xy(*(middle - half), *(middle + half))
    if fields == "squares":
        return corners
    outline = []
    for corner, following in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        outline.append(corner)
        for one in range(max(0, index - 1), min(index + 1, len(middles) - 1)):
            if np.allclose(corner + following, middles[one] + middles[one + 1]):
                outline.append((corner + following) / 2 + 0.14 * (middles[one + 1] - middles[one]))
    return np.array(outline)

"""Where the spaces lie, in millimetres on the board."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.courses import SHAPES, Course, evenly, random_course
from tools.simulator.artwork.ink import pick
from vision.reading import Array

ALL_SHAPES = (*SHAPES, "straight", "straight", "oval", "oval", "ring", "rows", "columns", "spiral")
LANES = 6
_ACROSS = np.linspace(-0.5, 0.5, 25)


@dataclass(frozen=True, eq=False)
class Spaces:
    """A course cut into spaces. Places are given as `Course.at` takes them."""

    course: Course
    cuts: Array  # where each space begins, and where the last ends
    across: Array  # the points of a border
    shifts: Array  # mm by which each of them lies ahead of its cut

    @property
    def count(self) -> int:
        return len(self.cuts) - 1

    def along(self, cut: int, across: Array | float) -> Array:
        """The start's and the finish's own borders are straight."""
        bent = 1 < cut < self.count - 1
        return self.cuts[cut] + bent * np.interp(across, self.across, self.shifts) / self.course.length

    def border(self, cut: int) -> Array:
        return self.course.at(self.along(cut, self.across), self.across)

    def at(self, space: int, across: float, share: float = 0.5) -> Array:
        return self.course.at((1 - share) * self.along(space, across) + share * self.along(space + 1, across), across)

    def outline(self, space: int) -> Array:
        right, left = (
            self.course.at(np.linspace(self.along(space, side), self.along(space + 1, side), 10), side)
            for side in (0.5, -0.5)
        )
        return np.vstack([self.border(space), right, self.border(space + 1)[::-1], left[::-1]])

    def length(self, space: int, across: float = 0) -> float:
        return float(np.linalg.norm(self.at(space, across, 1) - self.at(space, across, 0)))


def random_layout(rng: Generator, shape: str) -> Course:
    if shape in SHAPES:
        return random_course(rng, shape)
    width, height, edge = round(rng.uniform(380, 520)), round(rng.uniform(300, 380)), rng.uniform(5, 16)
    gap = 0 if rng.random() < 0.15 else rng.uniform(5, 24)
    foot = width * rng.uniform(0.4, 0.6), height - 28.0
    if shape in ("rows", "columns"):
        long, short = (width, height - 52) if shape == "rows" else (height - 52, width)
        rows = max(2, round(short / rng.uniform(58, min(130, long / 3.2))))
        band = (short - 2 * edge - (rows - 1) * gap) / rows
        ends = edge + band / 2, long - edge - band / 2
        turns = np.array(
            [(x, edge + band / 2 + row * (band + gap)) for row in range(rows) for x in ends[:: -1 if row % 2 else 1]]
        )
        turns[[0, -1], 0] += np.sign(turns[[0, -1], 0] - long / 2) * band / 2
        line, table = _rounded(turns[:, :: 1 if shape == "rows" else -1], (band + gap) / 2), foot
    else:
        band = rng.uniform(60, (height - 2 * edge - 80) / 2)
        if shape == "spiral":
            band = min(band, (height - 2 * edge - 70 - gap) / 3)
        near, right, bottom = edge + band / 2, width - edge - band / 2, height - edge - band / 2
        radius, inner = band / 2 + rng.uniform(1, 34), bottom - band - gap
        if shape == "ring":  # the finish touches the start
            gate = width / 2 + rng.uniform(-0.5, 0.5) * (width / 2 - near - radius)
            corners = [(gate, bottom), (right, bottom), (right, near), (near, near), (near, bottom), (gate, bottom)]
            table = width / 2, height / 2 + 6
        else:
            corners = [(edge, bottom), (right, bottom), (right, near), (near, near), (near, inner)]
            corners.append((rng.uniform(0.55 * width, right - band / 2 - 8), inner))
            table = width / 2, (near + inner) / 2
        line, foot = _rounded(np.array(corners), radius), table
    flip = rng.random(2) < 0.4
    line, table_xy = (np.where(flip, np.array([width, height]) - xy, xy) for xy in (line, table))
    room = 230 if shape in ("rows", "columns") else min(230, width - 2 * edge - 2 * band - 20)
    title = (table_xy[0] - room / 2 - 50, table_xy[1])
    return Course((width, height), evenly(line), band, tuple(table_xy), room * rng.uniform(0.8, 1), title)


def _rounded(corners: Array, radius: float) -> Array:
    """A line with right angles, each replaced by a quarter of a circle."""
    points, angles = [corners[:1]], np.linspace(0, np.pi / 2, 120)[:, None]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        into, out = (way / np.linalg.norm(way) * (radius - 0.01) for way in (corner - before, after - corner))
        points.append(corner - into + into * np.sin(angles) + out * (1 - np.cos(angles)))
    return np.vstack([*points, corners[-1:]])


def cut_up(rng: Generator, course: Course, borders: str, stall_rows: int) -> Spaces:
    """Spaces are even along a line somewhere inside the bends, so those on a bend are longer or much longer."""
    along = np.linspace(0, 1, len(course.centre_xy))
    inside = rng.uniform(0.25, 0.48) if course.width > 90 else rng.uniform(0.05, 0.3)
    steps = [np.linalg.norm(np.diff(course.at(along, side), axis=0), axis=1) for side in (-inside, inside)]
    room = np.concatenate([[0], np.cumsum(np.minimum(*steps))])
    length = np.clip(room[-1] / rng.uniform(14, 36), 19, 72)
    if borders in ("stones", "hexagons"):
        length = course.width * rng.uniform(0.65, 1)
    start = max(stall_rows * rng.uniform(19, 26) + 6, length * rng.uniform(0.7, 1.1))
    finish = max(24, length * rng.uniform(0.9, 1.5))
    cuts = np.linspace(start, room[-1] - finish, max(6, round((room[-1] - start - finish) / length)) + 1)
    if rng.random() < 0.15:
        cuts[1:-1] += rng.uniform(-0.1, 0.1, len(cuts) - 2) * length
    across, reach = _ACROSS, length * rng.uniform(0.15, 0.38)
    shifts = {
        "arrows": reach * (0.5 - 2 * abs(across)),
        "curves": reach * (0.5 - 4 * across**2),
        "slanted": reach * 2 * across * pick(rng, (-1, 1)),
        "waves": 0.4 * reach * np.sin(across * 4 * np.pi),
    }.get(borders, 0 * across)
    if borders == "staggered":
        lanes = np.arange(LANES)
        across = (np.stack([lanes + 0.001, lanes + 0.999], 1) / LANES - 0.5).ravel()
        shifts = np.repeat(reach * pick(rng, (lanes % 2 - 0.5, (lanes - 2.5) / 2.5, (2.5 - lanes) / 2.5)), 2)
    return Spaces(course, np.interp([0, *cuts, room[-1]], room, along), across, shifts)

"""The shapes of tracks, in millimetres on the board."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from vision.reading import Array, Point

SHAPES = ("straight", "oval", "winding", "horseshoe", "wave")
FEWEST_SPACES, MOST_SPACES = 14, 32
SHORTEST_SPACE_MM = 22  # a horse's base is up to 17 mm across
STALL_PITCH_MM = 18
_SAMPLES = 600


@dataclass(frozen=True, eq=False)
class Course:
    """A band of track, and where the board has room beside it."""

    board_wh: Point
    centre_xy: Array  # (n, 2): the middle of the band, from start to finish
    width: float
    ranking_xy: Point  # the middle of the ranking table
    ranking_length: float
    title_xy: Point

    @cached_property
    def _samples(self) -> Array:
        """Rows: how far along, the middle's x and y, and those of the way across."""
        heading = np.gradient(self.centre_xy, axis=0)
        side = heading[:, ::-1] * [-1, 1] / np.linalg.norm(heading, axis=1, keepdims=True)
        return np.vstack([np.linspace(0, 1, len(side)), self.centre_xy.T, side.T])

    def at(self, along: Array | float, across: Array | float) -> Array:
        """Points `along` the band (0 to 1) and `across` it (-0.5 to 0.5)."""
        x, y, side_x, side_y = (np.interp(along, self._samples[0], row) for row in self._samples[1:])
        return np.stack([x + side_x * across * self.width, y + side_y * across * self.width], -1)

    def patch(self, start: float, end: float, near: float = -0.5, far: float = 0.5, points: int = 8) -> Array:
        along = np.linspace(start, end, points)
        return np.vstack([self.at(along, near), self.at(along[::-1], far)])

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.centre_xy, axis=0), axis=1).sum())

    @property
    def stall_rows(self) -> int:
        """How many rows, one behind the other, the six stalls need."""
        return 1 if self.width >= 6 * STALL_PITCH_MM else 2

    def cuts(self, rng: Generator, spaces: int | None) -> Array:
        """Where along the band each space begins and ends. Bends get longer spaces, to leave room on the inside."""
        along, inside = np.linspace(0, 1, _SAMPLES), 0.36 if self.width > 80 else 0.22
        steps = [np.linalg.norm(np.diff(self.at(along, side), axis=0), axis=1) for side in (-inside, inside)]
        room = np.concatenate([[0], np.cumsum(np.minimum(*steps))])
        start = self.stall_rows * STALL_PITCH_MM + 8
        most = min(MOST_SPACES, 1 + int((room[-1] - start) / SHORTEST_SPACE_MM))
        count = min(most, spaces or int(rng.integers(max(FEWEST_SPACES, most - 14), most + 1)))
        even = room[-1] / count
        return np.interp([0, *np.linspace(max(start, even), room[-1], count)], room, along)


def random_course(rng: Generator, shape: str) -> Course:
    width, height = round(rng.uniform(430, 500)), round(rng.uniform(310, 345))
    edge = rng.uniform(7, 15)
    course = _BUILDERS[shape](rng, width, height, edge)
    flip = rng.random(2) < (0.3, 0.4)

    def placed(xy: Array | Point) -> Array:
        return np.where(flip, np.array([width, height]) - xy, xy)

    return Course(
        (width, height),
        placed(evenly(course.centre_xy)),
        course.width,
        tuple(placed(course.ranking_xy)),
        course.ranking_length,
        tuple(placed(course.title_xy)),
    )


def evenly(line_xy: Array) -> Array:
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(line_xy, axis=0), axis=1))])
    return np.stack([np.interp(np.linspace(0, run[-1], _SAMPLES), run, column) for column in line_xy.T], 1)


def _arc(x: float, y: float, radius: float, start: float, end: float) -> Array:
    angles = np.radians(np.linspace(start, end, 400))
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], 1)


def _straight(rng: Generator, width: float, height: float, edge: float) -> Course:
    band = rng.uniform(125, height - 112)
    y = (height - 18) / 2
    line = np.array([[edge, y], [width - edge, y]])
    ranking_xy = width * rng.uniform(0.35, 0.65), height - 32
    return Course((width, height), line, band, ranking_xy, rng.uniform(180, 250), (width / 2, 24))


def _oval(rng: Generator, width: float, height: float, edge: float) -> Course:
    band = rng.uniform(70, (height - 2 * edge - 78) / 2)
    inset = edge + band / 2
    radius = rng.uniform(band / 2 + 22, height / 2 - inset) if rng.random() < 0.4 else height / 2 - inset - 0.01
    left, right, top, bottom = inset + radius, width - inset - radius, inset + radius, height - inset - radius
    gate, gap = rng.uniform(left + 30, right - 46), rng.uniform(1, 6)
    line = np.vstack(
        [
            [gate + gap, height - inset],
            _arc(right, bottom, radius, 90, 0),
            _arc(right, top, radius, 0, -90),
            _arc(left, top, radius, -90, -180),
            _arc(left, bottom, radius, 180, 90),
            [gate - gap, height - inset],
        ]
    )
    room = min(230, width - 2 * edge - 2 * band - 26)
    return Course((width, height), line, band, (width / 2, height / 2 + 10), room, (width / 2, height / 2 - 23))


def _winding(rng: Generator, width: float, height: float, edge: float) -> Course:
    gap = rng.uniform(12, 26)
    band = min(rng.uniform(60, 76), (height - edge - 54 - 2 * gap) / 3)
    radius, top = (band + gap) / 2, edge + band / 2
    reach = edge + band / 2 + radius
    line = np.vstack(
        [
            [edge, top],
            _arc(width - reach, top + radius, radius, -90, 90),
            _arc(reach, top + 3 * radius, radius, 270, 90),
            [width - edge, top + 4 * radius],
        ]
    )
    y = height - 27
    return Course((width, height), line, band, (width * 0.66, y), rng.uniform(180, 240), (width * 0.19, y))


def _horseshoe(rng: Generator, width: float, height: float, edge: float) -> Course:
    band = rng.uniform(72, (height - 2 * edge - 76) / 2)
    radius = height / 2 - edge - band / 2
    bend = _arc(width - height / 2, height / 2, radius, -90, 90)
    line = np.vstack([[edge, height / 2 - radius], bend, [edge + rng.uniform(0, 60), height / 2 + radius]])
    x = (width - band) / 2 - 10
    return Course((width, height), line, band, (x, height / 2 + 12), rng.uniform(180, 240), (x, height / 2 - 22))


def _wave(rng: Generator, width: float, height: float, edge: float) -> Course:
    band, swing = rng.uniform(110, 140), rng.uniform(16, 27)
    along = np.linspace(0, 1, 2000)
    line = np.stack([edge + along * (width - 2 * edge), height / 2 - 8 + swing * np.cos(along * 2 * np.pi)], 1)
    return Course((width, height), line, band, (width / 2, height - 32), rng.uniform(180, 240), (width / 2, 22))


_BUILDERS = dict(zip(SHAPES, (_straight, _oval, _winding, _horseshoe, _wave), strict=True))

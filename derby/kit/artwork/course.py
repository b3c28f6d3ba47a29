"""Where everything lies on the two sides of the board."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine import HORSES, Horse
from vision.reading import Array, Point

BOARD_MM = (520.0, 380.0)  # four sheets of A4 or Letter, with margins that any printer leaves
TRACK_WIDTH = 82.0  # mm; three fold-up horses abreast, with room for fingers
END_LENGTH = 74.0  # mm; the start and the finish hold two rows of horses
SLOT_MM = (40.0, 40.0)
SLOT_PITCH = 44.0  # mm


@dataclass(frozen=True)
class Course:
    """Distances are millimetres along the middle of the track, and offsets are to the right of it."""

    name: str
    title: str
    bends: tuple[tuple[float, float, float], ...]  # x, y and radius, from the start to the finish
    finish: int
    ranking_xy: Point  # the top left of first place

    @cached_property
    def borders(self) -> Array:
        """The distance at which each space begins, then the track's length."""
        length = self._middle[-1, 2]
        return np.array([0, *np.linspace(END_LENGTH, length - END_LENGTH, self.finish), length])

    def at(self, distance: Array | float, offset: float = 0) -> Array:
        return self._along(distance) + offset * self._heading(distance)[..., ::-1] * (-1, 1)

    def bearing(self, distance: float) -> float:
        """Degrees clockwise from the x axis."""
        x, y = self._heading(distance)
        return float(np.degrees(np.arctan2(y, x)))

    def stretch(self, start: float, end: float, width: float = TRACK_WIDTH) -> Array:
        """The outline of the track between two distances."""
        distances = np.linspace(start, end, int((end - start) / 2.5) + 2)
        return np.vstack([self.at(distances, -width / 2), self.at(distances[::-1], width / 2)])

    def spaces(self) -> list[Array]:
        return [self.stretch(*self.borders[index : index + 2]) for index in range(self.finish + 1)]

    def stalls(self) -> dict[Horse, Array]:
        return {horse: self.at(19.5 + 35 * (index // 3), 26 * (index % 3 - 1)) for index, horse in enumerate(HORSES)}

    def slots(self) -> list[Array]:
        slot = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * SLOT_MM + self.ranking_xy
        return [slot + np.array([place * SLOT_PITCH, 0]) for place in range(len(HORSES))]

    def _along(self, distance: Array | float) -> Array:
        x, y, distances = self._middle.T
        return np.stack([np.interp(distance, distances, x), np.interp(distance, distances, y)], axis=-1)

    def _heading(self, distance: Array | float) -> Array:
        step = self._along(distance + 1) - self._along(distance - 1)
        return step / np.linalg.norm(step, axis=-1, keepdims=True)

    @cached_property
    def _middle(self) -> Array:
        """(n, 3): x, y and distance."""
        corners = [complex(x, y) for x, y, _ in self.bends]
        points = [corners[0]]
        for before, corner, after, (*_, radius) in zip(corners, corners[1:], corners[2:], self.bends[1:], strict=False):
            heading = (corner - before) / abs(corner - before)
            turn = np.angle((after - corner) / heading)
            entry = corner - heading * radius * abs(np.tan(turn / 2))
            hub = entry + heading * 1j * radius * np.sign(turn)
            points += list(hub + (entry - hub) * np.exp(1j * np.linspace(0, turn, 200)))
        line = np.array([*points, corners[-1]])
        return np.column_stack([line.real, line.imag, np.cumsum(abs(np.diff(line, prepend=line[0])))])


SPRINT = Course(
    "sprint", "The Sprint", ((128, 322, 0), (462, 322, 98), (462, 128, 90), (58, 44, 104), (58, 340, 0)), 14, (123, 223)
)
CLASSIC = Course(
    "classic",
    "The Classic",
    ((16, 325, 0), (465, 325, 92), (465, 55, 92), (55, 55, 82), (55, 221, 82), (338, 221, 0)),
    24,
    (126, 128),
)
COURSES = (SPRINT, CLASSIC)

"""Where on a card its three horses and their numbers go."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.ink import pick
from vision.reading import Array

# From a horse to its number. Above is what the rules show.
_SIDES = ((0, -1),) * 8 + ((0, 1), (0, 1), (-1, 0), (-1, 0), (1, 0), (1, 0), (0, 0), (0, 0), (0.7, -0.8), (-0.7, -0.8))


@dataclass(frozen=True, eq=False)
class Layout:
    """In pixels. Rows are the left or top horse, the phantom and the other horse."""

    horses_xy: Array
    horse_wh: Array
    numbers_xy: Array
    number_size: float  # the side of the square that a number has, with its badge

    def panel(self, index: int) -> Array:
        """The top left and bottom right of one horse together with its number."""
        horse, number, reach = self.horses_xy[index], self.numbers_xy[index], self.number_size / 2
        corners = np.array([horse - self.horse_wh / 2, horse + self.horse_wh / 2, number - reach, number + reach])
        return np.array([corners.min(0), corners.max(0)])


def random_layout(rng: Generator, card_wh: Array, horse_aspect: float, min_number: float) -> Layout:
    """Side by side or stacked; level, staggered or diagonal; each number above, below, beside or on its horse."""
    while True:
        layout = _attempt(rng, card_wh, horse_aspect)
        if layout.number_size > min_number:
            return layout


def _attempt(rng: Generator, card_wh: Array, horse_aspect: float) -> Layout:
    horse_wh = np.array([horse_aspect, 1]) / np.sqrt(horse_aspect)
    along = int((card_wh[1] > card_wh[0]) == (rng.random() < (0.7 if card_wh[1] > card_wh[0] else 0.92)))
    side = np.array(pick(rng, _SIDES))
    size = rng.uniform(0.4, 1.05) if side.any() else rng.uniform(0.35, 0.6)
    offsets = np.tile(side * ((horse_wh + size) / 2 + rng.uniform(-0.1, 0.3)), (3, 1))
    offsets += rng.normal(0, 0.1, 2) * (rng.random() < 0.3)
    if side[1 - along] and rng.random() < 0.12:
        offsets[1, 1 - along] *= -1
    elif not along and rng.random() < 0.1:
        offsets[2, 0] *= -1
    lows, highs = np.minimum(-horse_wh / 2, offsets - size / 2), np.maximum(horse_wh / 2, offsets + size / 2)
    unit = highs.max(0) - lows.min(0)

    steps = np.zeros((3, 2))
    steps[:, along] = -1, 0, 1
    steps[:, 1 - along] = np.multiply(
        pick(rng, ((0, 0, 0), (0, 0, 0), (-1, 0, 1), (-0.5, 0.5, -0.5))), pick(rng, (1, -1))
    )
    pitch = unit * rng.uniform(0.1, 0.9)
    pitch[along] = unit[along] * rng.uniform(
        0.8 if np.ptp(steps[:, 1 - along]) and pitch[1 - along] > 0.7 * unit[1 - along] else 1, 1.1
    )
    room = card_wh - card_wh.min() * rng.uniform(0.06, 0.22)
    scale = (room / (unit + np.ptp(steps, axis=0) * pitch)).min() * min(1, rng.uniform(0.7, 1.3))
    spare = room / scale - unit - np.ptp(steps, axis=0) * pitch
    widening = spare * rng.uniform(0.5 * np.eye(2)[along], 1) * steps.any(0)
    horses = steps * (pitch + widening / np.maximum(np.ptp(steps, axis=0), 1))
    middle = ((horses + lows).min(0) + (horses + highs).max(0)) / 2
    horses += (spare - widening) * rng.uniform(-0.35, 0.35, 2) - middle
    horses_xy = card_wh / 2 + horses * scale
    return Layout(horses_xy, horse_wh * scale, horses_xy + offsets * scale, size * scale)

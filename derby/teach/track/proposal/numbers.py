"""What the numbers that are printed in or beside the spaces say about their order."""

from collections.abc import Sequence

import cv2
import numpy as np

from derby.teach.deck.grouping import chances
from derby.teach.deck.numbers import SURROUND, UNKNOWN, close_up
from derby.teach.track.maps import Map, Maps
from derby.teach.track.regions import peaks
from models.loader import load
from vision.reading import Array, Picture

FAINTEST = 0.2  # the lowest peak that is taken for a number
MOST = 48  # numbers that are read
BESIDE = 30  # px of a map: how far from its space a number may be printed
HEIGHTS = (0.011, 0.016, 0.023)  # of the board's length: those of a digit that are tried
MISREAD = 0.15  # the chance that what was read of a number is no guide to it
CLEAR_SLIP = 4.5  # the log of how much better the numbers must fit another count for this one to be doubted


class Numbers:
    """They are read as a card's are, so only those up to 12 count."""

    def __init__(self, picture: Picture, maps: Maps, labels: Array) -> None:
        places: dict[int, Array] = {}  # of each region's clearest number
        for xy in peaks(maps[Map.ONE_DIGIT] + maps[Map.TWO_DIGITS], FAINTEST)[:MOST]:
            (left, top), (right, bottom) = (xy - BESIDE).clip(0), xy + BESIDE
            near = labels[top:bottom, left:right]
            if near.any():
                points = cv2.findNonZero(near).reshape(-1, 2)
                column, row = points[np.linalg.norm(np.add(points, (left, top)) - xy, axis=1).argmin()]
                places.setdefault(int(near[row, column]), maps.to_picture(xy))
        self._chances = dict(zip(places, _read(picture, list(places.values())), strict=True)) if places else {}

    def fits(self, chain: Sequence[int], first: int = 0) -> Array:
        """For each region of a chain, the log of how much better than chance its number fits its place."""
        return np.array([self._fit(region, number) for number, region in enumerate(chain, first)])

    def slip(self, chain: Sequence[int]) -> int | None:
        """The space from which the numbers run ahead of the count or behind it, if they clearly do."""
        gains = [np.cumsum((self.fits(chain, first) - self.fits(chain))[::-1])[::-1] for first in (-2, -1, 1, 2)]
        gain = np.max(gains, axis=0)
        return int(np.flatnonzero(gain == gain.max())[-1]) if gain.max() > CLEAR_SLIP else None

    def _fit(self, region: int, number: int) -> float:
        if (read := self._chances.get(region)) is None or not 0 < number < UNKNOWN:
            return 0
        return float(np.log(MISREAD + (1 - MISREAD) * (read[number] * UNKNOWN + read[UNKNOWN])))


def _read(picture: Picture, places: list[Array]) -> Array:
    """The chance of each value at each place, at the size and the turn at which they read best."""
    readings = []
    for height in HEIGHTS:
        close_ups = np.array([close_up(picture, xy, SURROUND * height * max(picture.shape)) for xy in places])
        for turns in range(4):
            turned = np.rot90(close_ups, turns, axes=(1, 2)).astype(np.float32, order="C")
            readings.append(chances(load("numbers").run(["value"], {"pictures": turned})[0]))
    # A board has each number once, while a texture or a number on its side reads the same all over.
    return max(readings, key=lambda reading: reading[:, 1:UNKNOWN].max(axis=0).sum())

"""Names the horses' colours, knowing that a deck is printed in six paints and that the phantom is white."""

from itertools import permutations

import cv2
import numpy as np

from editions.teach.reader import WHITE, Readings, chances
from vision.reading import Array, Picture

PAINT_SPREAD = 0.05  # in shares of the phantom's white: how much one paint varies between cards
MIN_CARDS = 12  # with fewer, some paints may be missing, and the reader's word stands


def balanced(cards: list[Picture], readings: Readings, photos: list[int]) -> list[Picture]:
    """The cards as if each photo had been taken in white light."""
    whites = _paints(readings)[:, 1]
    gains = {}
    for photo in set(photos):
        white = np.median(whites[np.equal(photos, photo)], 0) + 1
        # A phantom may be only an outline on coloured paper: no lamp is that strongly coloured.
        gain = white.mean() / white
        gains[photo] = gain if gain.max() / gain.min() < 1.9 else np.ones(3)
    return [cv2.transform(card, np.diag(gains[photo] ** 0.8)) for card, photo in zip(cards, photos, strict=True)]


def colour_chances(readings: Readings) -> Array:
    """(n, 2, 6): for the left and right horse of each card, the chance of each colour."""
    heard = readings.colours[:, ::2, :WHITE].reshape(-1, WHITE)
    heard = np.log(chances(heard) + 0.01)
    if len(readings.colours) < MIN_CARDS:
        return chances(heard).reshape(-1, 2, WHITE)
    paints = _paints(readings)
    shades = np.sqrt(paints[:, ::2] / (paints[:, 1:2] + 1)).reshape(-1, 3)
    shades -= 0.5 * shades.mean(1, keepdims=True)  # light changes brightness more than hue
    centres = _six_paints(shades, heard)
    distances = np.linalg.norm(shades[:, None] - centres, axis=2)
    votes = np.eye(WHITE)[distances.argmin(1)].T @ heard
    names = max(permutations(range(WHITE)), key=lambda names: votes[range(WHITE), names].sum())
    spread = max(PAINT_SPREAD, 1.5 * float(np.median(distances.min(1))))
    seen = -3 * np.log1p((distances[:, np.argsort(names)] / spread) ** 2)
    return chances(seen + 0.6 * heard).reshape(-1, 2, WHITE)


def _paints(readings: Readings) -> Array:
    """(n, 3, BGR): the colour of each horse's paint."""
    paints = []
    for strips, maps in zip(readings.strips, readings.paint, strict=True):
        for strip, painted in zip(strips, maps, strict=True):
            where = cv2.resize(painted, strip.shape[1::-1])
            paints.append(np.median(strip[where >= 0.75 * where.max()], 0))
    return np.reshape(paints, (-1, 3, 3))


def _six_paints(shades: Array, heard: Array) -> Array:
    """Cluster centres, started from the reader's guesses and from far-apart horses. The tighter result wins."""
    guessed = [np.median(shades[np.argsort(-heard[:, colour])[: len(shades) // 10]], 0) for colour in range(WHITE)]
    apart = [guessed[0]]
    while len(apart) < WHITE:
        gaps = np.linalg.norm(shades[:, None] - apart, axis=2).min(1)
        apart.append(shades[np.argsort(-gaps)[2]])  # not the very farthest, which may lie under glare
    results = []
    for centres in (np.array(guessed), np.array(apart)):
        for _ in range(10):
            nearest = np.linalg.norm(shades[:, None] - centres, axis=2).argmin(1)
            for paint in np.unique(nearest):
                centres[paint] = np.median(shades[nearest == paint], 0)
        results.append(centres)
    return min(results, key=lambda centres: np.linalg.norm(shades[:, None] - centres, axis=2).min(1).sum())

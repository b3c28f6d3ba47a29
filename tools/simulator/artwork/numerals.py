"""The ways of writing 0 to 12 on a card, as 8-bit masks, and the badges that they are printed on."""

from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from engine import MAX_STEPS
from tools.simulator.artwork.ink import fill, pick, ring_xy, stroke
from vision.reading import Array

Font: TypeAlias = Callable[[str], Array]  # a text's mask, trimmed, in a type of about SIDE pixels

SIDE = 96  # px
VALUES = range(MAX_STEPS + 1)
ROMAN = ("0", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
KANJI = (*"〇一二三四五六七八九十", "十一", "十二")  # fmt: skip
BADGES = ("disc", "disc", "disc", "disc", "square", "rounded", "rounded", "diamond", "star", "flag", "hexagon")
_DICE = ("", "4", "08", "048", "0268", "02468", "023568", "0234568", "01235678", "012345678")


def dice_xy(count: int) -> Array:
    """Pips as on dominoes, from -1 to 1: places on a 3 by 3 grid, and four rows from 10 on."""
    if count < len(_DICE):
        return np.array([(int(place) % 3 - 1, int(place) // 3 - 1) for place in _DICE[count]]).reshape(-1, 2)
    rows = np.linspace(-1, 1, 4)
    middle = {10: (-1, 1), 11: (-1, 0, 1), 12: tuple(rows)}[count]
    return np.array([(x, y) for x in (-1, 1) for y in rows] + [(0, y) for y in middle])


def badge_xy(shape: str) -> Array:
    """An outline from about -1 to 1."""
    if shape == "flag":
        return np.array([(-0.9, -0.9), (0.9, -0.9), (0.9, 1.1), (0, 0.85), (-0.9, 1.1)])
    corners, radius = {"diamond": (4, 1.25), "hexagon": (6, 1.1), "star": (20, 1.2)}.get(shape, (40, 1))
    outline = ring_xy((0, 0), radius, corners)
    if shape == "star":
        outline[::2] *= 0.78
    return np.sign(outline) * np.abs(outline) ** {"rounded": 0.4, "square": 0.05}.get(shape, 1)


def random_numerals(rng: Generator, kind: str, font: Font) -> list[Array]:
    """A mask for each value, to one scale. `kind` is digits, pips, roman, kanji, or signs: an invented script."""
    if kind == "pips":
        return _pips(rng, font)
    if kind == "signs":
        return [_sign(rng, weight) for weight in [int(rng.integers(6, 15))] * len(VALUES)]
    sign = pick(rng, ("",) * 24 + ("+",))
    texts = {"roman": ROMAN, "kanji": KANJI}.get(kind) or [f"{sign}{value}" for value in VALUES]
    masks = [font(text) for text in texts]
    if kind == "digits" and rng.random() < 0.12:
        for value in (6, 9):
            masks[value] = np.pad(masks[value], ((0, 14), (0, 0)))
            masks[value][-7:] = 255
    return masks


def _pips(rng: Generator, font: Font) -> list[Array]:
    per_row = pick(rng, (2, 3, 3, 4, 5, -1)) if rng.random() < 0.3 else 0
    shape = badge_xy("disc" if rng.random() < 0.85 else pick(rng, BADGES))
    fatness, flip, across, centred = rng.uniform(0.45, 0.88), pick(rng, (1, -1)), rng.random() < 0.3, rng.random() < 0.7
    masks = []
    for count in VALUES:
        spots, gap = dice_xy(count)[:, :: -1 if across else 1] * (flip, 1), 1.0 if count < 10 else 0.7
        if per_row < 0 and count > 1:
            spots, gap = ring_xy((0, 0), 1, count, -np.pi / 2), min(1.0, 2 * np.sin(np.pi / count))
        elif per_row and count:
            columns = max(per_row, -(-count // 4))
            rows = [min(columns, count - done) for done in range(0, count, columns)]
            gap = 2 / max(columns - 1, len(rows) - 1, 2)
            starts = [((row if centred else rows[0]) - 1) / 2 for row in rows]
            spots = gap * np.array(
                [(x - starts[y], y - (len(rows) - 1) / 2) for y, row in enumerate(rows) for x in range(row)]
            )
        masks.append(np.zeros((SIDE, SIDE), np.uint8))
        for spot in spots:
            fill(masks[-1], SIDE / 2 + SIDE / 3 * (spot + shape * gap * fatness / 2), 255)
    if rng.random() < 0.35:
        masks[0] = font("0")
    return masks


def _sign(rng: Generator, weight: int) -> Array:
    """Strokes between the points of a grid, as in runes."""
    mask = np.zeros((SIDE, SIDE), np.uint8)
    points = rng.permutation([(x, y) for x in (18, 48, 78) for y in (12, 48, 84)])
    stroke(mask, points[: rng.integers(4, 7)], 255, weight)
    if rng.random() < 0.5:
        stroke(mask, ring_xy((points[-1] + SIDE / 2) / 2, 18), 255, weight, closed=True)
    return cv2.blur(mask, (2, 2))

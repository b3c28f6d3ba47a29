"""Reads close-ups of a deck's numbers. Those that look alike are read together, and follow the owner's word."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from editions.teach.deck.grouping import chances, grouped
from engine import MAX_STEPS
from models.loader import load
from vision.reading import Array, Picture

CLOSE_UP = 40  # px a side
SURROUND = 1.6  # a close-up's side, in heights of a digit
ZOOMS = (0.88, 1.0, 1.14)  # each number is read at these, since its size is known only roughly
UNKNOWN = MAX_STEPS + 1  # the network's class for anything that it can't read as a number
EVEN_ODDS, STEEPNESS = 0.7, 20  # the log odds that two signs are the same are STEEPNESS * (cosine - EVEN_ODDS)
ALIKE = 0.82  # the mean cosine of their looks at which two groups are one sign
SURE = 0.85  # the chance above which a group's reading needs no check
SURE_ALONE = 0.97  # the same, for a number with no look-alike
DISSENT = 0.2  # a number that by itself gives its group's value less chance than this is doubtful
FOREIGN = 0.25  # the share of a deck's numbers that can't be read, above which no reading in it is trusted
USUAL_GROUP = 6  # where groups are this large, a number with no look-alike is more likely a blot than a value


@dataclass(frozen=True, eq=False)
class Numbers:
    """What the network makes of each of some numbers, by itself."""

    values: Array  # (n, UNKNOWN + 1) log odds
    looks: Array  # (n, k) unit vectors


def close_up(card: Picture, xy: Array, span: float, side: int = CLOSE_UP) -> Picture:
    """The square of `span` pixels around a point."""
    whole = max(2, round(span))
    patch = cv2.getRectSubPix(card, (whole, whole), (float(xy[0]), float(xy[1])))
    return cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA if whole > side else cv2.INTER_CUBIC)


def close_ups(cards: Sequence[Picture] | Array, numbers_xy: Array, size: float) -> Array:
    """Card by card. `size` is a digit's height."""
    inside = numbers_xy.clip(0, np.subtract(cards[0].shape[1::-1], 1))
    return np.array([close_up(card, xy, size * SURROUND) for card in cards for xy in inside])


def upright_odds(pictures: Array) -> Array:
    """The log odds that each close-up is neither turned nor mirrored."""
    return load("numbers").run(["upright"], {"pictures": pictures.astype(np.float32)})[0]


def read_numbers(cards: Array, numbers_xy: Array, size: float) -> Numbers:
    zoomed = [close_ups(cards, numbers_xy, size * zoom).astype(np.float32) for zoom in ZOOMS]
    values, looks = zip(*(load("numbers").run(["value", "look"], {"pictures": one}) for one in zoomed), strict=True)
    look = np.mean(looks, 0)
    return Numbers(np.mean(values, 0), look / (np.linalg.norm(look, axis=1, keepdims=True) + 1e-9))


def settle_numbers(numbers: Numbers, given: dict[int, int]) -> tuple[Array, Array]:
    """Each number's value, and whether it is sure. `given` has the owner's values, by index."""
    own, cosines = chances(numbers.values), numbers.looks @ numbers.looks.T
    distances = 1 - cosines
    for one, value in given.items():
        distances[one, [other for other in given if given[other] != value]] = np.inf
    groups = grouped(distances, 1 - ALIKE)
    legible = own[:, UNKNOWN].mean() < FOREIGN
    values, sure = np.zeros(len(own), int), np.zeros(len(own), bool)
    for group in groups:
        pooled = chances(numbers.values[group].mean(0))
        value = int(pooled[:UNKNOWN].argmax())
        if len(group) > 1:
            read = legible and pooled[value] > SURE
        else:
            read = legible and pooled[value] > SURE_ALONE and len(own) < USUAL_GROUP * len(groups)
        told = [index for index in group if index in given]
        nearest = max(given, key=lambda index: cosines[index, group].mean(), default=None)
        if told:
            # One tap against a clear reading may be a slip, so those that follow it are to be checked.
            values[group] = given[told[0]]
            sure[group] = cosines[np.ix_(group, told)].max(1) > ALIKE
            if read:
                sure[group] = own[group, value] > DISSENT if value == given[told[0]] else sure[group] & (len(told) > 1)
        elif not read and nearest is not None and cosines[nearest, group].mean() > EVEN_ODDS:
            values[group] = given[nearest]
        else:
            values[group], sure[group] = value, read & (own[group, value] > DISSENT)
    # A deck has one sign for each value. Of two unlike groups that read the same, the less clear is suspect.
    clarity = [
        np.inf if given.keys() & set(group) else own[group, values[group[0]]].mean() * len(group) ** 0.02
        for group in groups
    ]
    for group, clear in zip(groups, clarity, strict=True):
        for other, clearer in zip(groups, clarity, strict=True):
            if values[group[0]] == values[other[0]] and clear < clearer:
                sure[group] &= cosines[np.ix_(group, other)].mean() > EVEN_ODDS
    values[list(given)], sure[list(given)] = list(given.values()), True
    return values, sure

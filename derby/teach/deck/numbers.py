"""Reads close-ups of a deck's numbers. Those that look alike are read together, and follow the owner's word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from derby.teach.deck.grouping import chances, grouped
from derby.teach.deck.places import Places
from derby.teach.deck.stack import Pose
from engine import MAX_STEPS
from models.loader import load
from vision.reading import Array, Picture

CLOSE_UP = 40  # px a side
SURROUND = 1.6  # a close-up's side, in heights of a digit
# Close-ups' widths and heights, as shares of the usual. The size is known only roughly, and type may be narrow.
FRAMES = ((1.0, 1.0), (0.84, 0.84), (1.17, 1.17), (0.72, 0.95), (0.5, 0.9), (0.38, 0.8))
DISTORTION = 0.3  # nats against a frame, for each factor of e by which it stretches the numbers
PREFERENCE = 12  # per nat: how much more a frame counts for telling the deck's numbers apart better
UNKNOWN = MAX_STEPS + 1  # the network's class for anything that it can't read as a number
EVEN_ODDS, STEEPNESS = 0.7, 20  # the log odds that two signs are the same are STEEPNESS * (cosine - EVEN_ODDS)
ALIKE = 0.82  # the mean cosine of their looks at which two groups are one sign
SURE = 0.85  # the chance above which a group's reading needs no check
SURE_ALONE = 0.97  # the same, for a number with no look-alike
DISSENT = 0.2  # a number that by itself gives its group's value less chance than this is doubtful
LEGIBLE = 0.72  # the mean chance of a deck's readings, below which its script is too strange for any to be trusted
FAR_CLEARER = 4  # times the members, by the chance of their reading
USUAL_GROUP = 8  # where groups are this large, a number with no look-alike is more likely a blot than a value


@dataclass(frozen=True, eq=False)
class Numbers:
    """What the network makes of each of some numbers, by itself."""

    values: Array  # (n, UNKNOWN + 1) log odds
    looks: Array  # (n, k) unit vectors


def close_up(card: Picture, xy: Array, span: float | Array, side: int = CLOSE_UP) -> Picture:
    """The box of `span` pixels around a point, as a square."""
    wh = np.maximum(2, np.rint(np.ones(2) * span)).astype(int).tolist()
    patch = cv2.getRectSubPix(card, wh, (float(xy[0]), float(xy[1])))
    return cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA if min(wh) > side else cv2.INTER_CUBIC)


def upright_odds(cards: Sequence[Picture] | Array, places: Places, poses: Sequence[Pose]) -> Array:
    """For each pose, the mean log odds that it leaves the cards' numbers neither turned nor mirrored."""

    def odds(pose: Pose, frame: Sequence[float]) -> float:
        pictures = _close_ups(cards, places, frame[:: -1 if pose.turns % 2 else 1])
        return load("numbers").run(["upright"], {"pictures": np.array([pose.of(one) for one in pictures])})[0].mean()

    return np.array([max(odds(pose, frame) for frame in FRAMES[::4]) for pose in poses])


def read_numbers(cards: Array, places: Places) -> Numbers:
    read = [load("numbers").run(["value", "look"], {"pictures": _close_ups(cards, places, frame)}) for frame in FRAMES]
    values, looks = map(np.array, zip(*read, strict=True))
    stretches = np.diff(np.log(FRAMES))[:, 0]
    weights = chances(PREFERENCE * ([_information(chances(one)) for one in values] - DISTORTION * stretches))
    look = np.tensordot(weights, looks, 1)
    return Numbers(np.tensordot(weights, values, 1), look / (np.linalg.norm(look, axis=1, keepdims=True) + 1e-9))


def _close_ups(cards: Sequence[Picture] | Array, places: Places, frame: Sequence[float]) -> Array:
    inside = places.numbers_xy.clip(0, np.subtract(cards[0].shape[1::-1], 1))
    span = np.multiply(frame, places.number_size * SURROUND)
    return np.array([close_up(card, xy, span) for card in cards for xy in inside], np.float32)


def _information(read: Array) -> float:
    """How well readings tell numbers apart, in nats. To read every narrow digit as 1 is sure, but tells nothing."""
    known = read[:, :UNKNOWN] + read[:, UNKNOWN:] / UNKNOWN + 1e-9
    return float((known * np.log(known / known.mean(0))).sum(1).mean())


def settle_numbers(numbers: Numbers, given: dict[int, int]) -> tuple[Array, Array]:
    """Each number's value, and whether it is sure. `given` has the owner's values, by index."""
    own, cosines = chances(numbers.values), numbers.looks @ numbers.looks.T
    distances = 1 - cosines
    for one, value in given.items():
        distances[one, [other for other in given if given[other] != value]] = np.inf
    groups = grouped(distances, 1 - ALIKE)
    legible = own[:, :UNKNOWN].max(1).mean() > LEGIBLE
    alone_is_usual = len(own) < USUAL_GROUP * len(groups)
    values, sure, clarity = np.zeros(len(own), int), np.zeros(len(own), bool), []
    for group in groups:
        pooled = chances(numbers.values[group].mean(0))
        value = int(pooled[:UNKNOWN].argmax())
        read = legible and (pooled[value] > SURE if len(group) > 1 else pooled[value] > SURE_ALONE and alone_is_usual)
        values[group], sure[group] = value, read & (own[group, value] > DISSENT)
        told = [index for index in group if index in given]
        clarity.append(np.inf if told else pooled[value] * len(group))
        if told and not (read and value == given[told[0]]):
            # One tap against a clear reading may be a slip, so those that follow it are to be checked.
            values[group] = given[told[0]]
            sure[group] = (cosines[np.ix_(group, told)].max(1) > ALIKE) & (len(told) > 1 or not read)
        elif given and not read:
            nearest = max(given, key=lambda index: cosines[index, group].mean())
            if cosines[nearest, group].mean() > EVEN_ODDS:
                values[group] = given[nearest]
    # A deck has one sign for each value. Of two unlike groups that read the same, only a far clearer one is believed.
    for (group, clear), (other, rival) in permutations(zip(groups, clarity, strict=True), 2):
        if values[group[0]] == values[other[0]] and clear < FAR_CLEARER * rival:
            sure[group] &= cosines[np.ix_(group, other)].mean() > EVEN_ODDS
    values[list(given)], sure[list(given)] = list(given.values()), True
    return values, sure

"""The number reader: which way up a card is, and the number and colour in each of its three strips."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from editions.teach.deck.strips import STRIP_WH, Arrangement
from models.loader import load
from vision.reading import Array, Picture

WHITE = 6  # the reader's seventh colour
BATCH = 48  # strips at a time, which keeps memory small
SQUARISH = 1.12  # long side over short, below which a card's shape says nothing about which way is up
SAMPLE = 6  # cards on which the layouts are tried
LOOK_WEIGHT = 20  # nats for a perfect likeness to the deck's print: enough to overrule an unclear reading
SIDE_BY_SIDE, STACKED = Arrangement(), Arrangement(0.31, 0.3, 0.7, stacked=True)
PITCHES = (0.33, 0.30, 0.27, 0.24)
SPANS = ((0.0, 1.0), (0.12, 0.88), (0.0, 0.78), (0.22, 1.0), (0.22, 0.78))


@dataclass(frozen=True, eq=False)
class Readings:
    """Of n cards. Each array starts (n, 3): the left horse, the phantom and the right horse."""

    strips: Array  # the pictures that were read
    steps: Array  # log chances of 0 to 12
    colours: Array  # log chances of the six colours, and white
    upright: Array  # the log chance that the strip is the right way up
    paint: Array  # a small map of the chance that each spot is the horse's paint
    number_at: Array  # a smaller map of where the number is, which sums to 1

    @property
    def likeness(self) -> Array:
        """(n,): the log chance of what the rules promise: upright horses, and the white one in the middle."""
        white = np.exp(self.colours[..., WHITE])
        return self.upright.sum(1) + np.log(np.abs(white - (1, 0, 1)) + 0.03).sum(1)

    @property
    def clarity(self) -> Array:
        """(n,): likeness, and how clearly the numbers read."""
        return self.likeness + self.steps.max(2).sum(1)


def read(cards: Sequence[Picture], layout: Arrangement) -> Readings:
    strips = np.concatenate([layout.strips(card) for card in cards])
    return Readings(*(part.reshape(len(cards), 3, *part.shape[1:]) for part in (strips, *read_strips(strips))))


def read_strips(strips: Array) -> tuple[Array, ...]:
    """The arrays of `Readings` from `steps` on, for each strip."""
    batches = [
        load("strips").run(None, {"strips": strips[start : start + BATCH].astype(np.float32)})
        for start in range(0, len(strips), BATCH)
    ]
    steps, colours, upright, paint, places = (np.concatenate(part) for part in zip(*batches, strict=True))
    number_at = chances(places[:, 1].reshape(len(strips), -1)).reshape(places[:, 1].shape)
    return (
        _log_chances(steps),
        _log_chances(colours),
        -np.logaddexp(0, -upright),
        0.5 + np.tanh(paint / 2) / 2,
        number_at,
    )


def chances(log_odds: Array) -> Array:
    """Along the last axis, scaled to sum to 1."""
    return np.exp(_log_chances(log_odds))


def turned(picture: Picture, quarter_turns: int) -> Picture:
    return np.ascontiguousarray(np.rot90(picture, quarter_turns))


def clarity_each_way(cards: Sequence[Picture], layout: Arrangement, turns: Sequence[int] = range(4)) -> Array:
    """(n, turns)."""
    return np.stack([read([turned(card, turn) for card in cards], layout).clarity for turn in turns], 1)


def stand_upright(cards: Sequence[Picture]) -> tuple[list[int], Arrangement]:
    """For cards of one deck, all of one size: the quarter turns that each needs, and the layout that they share."""
    sample = cards[:: -(-len(cards) // SAMPLE)]
    tried = {layout: clarity_each_way(sample, layout) for layout in (SIDE_BY_SIDE, STACKED)}
    layout = max(tried, key=lambda layout: tried[layout].max(1).mean())
    height, width = cards[0].shape[:2]
    turns = [0, 1, 2, 3]
    if max(height, width) > SQUARISH * min(height, width):
        turns = turns[int(tried[layout].reshape(-1, 2, 2).max(1).mean(0).argmax()) :: 2]
    firsts = tried[layout][:, turns].argmax(1)
    layout = _closest([turned(card, turns[first]) for card, first in zip(sample, firsts, strict=True)], layout)
    clarity = clarity_each_way(cards, layout, turns)
    # The print that all cards share settles a card that reads both ways, or neither.
    looks = np.array([[_look(turned(card, turn)) for turn in turns] for card in cards])
    usual = looks[np.arange(len(cards)), clarity.argmax(1)].mean(0)
    return [turns[best] for best in (clarity + LOOK_WEIGHT * looks @ usual).argmax(1)], layout


def _closest(cards: list[Picture], layout: Arrangement) -> Arrangement:
    """The layout whose strips frame the horses and numbers best."""

    def best(layouts: list[Arrangement]) -> Arrangement:
        return max(layouts, key=lambda layout: read(cards, layout).clarity.mean())

    layout = best([Arrangement(pitch, layout.start, layout.end, layout.stacked) for pitch in PITCHES])
    spans = ((0.3, 0.7), (0.2, 0.8), (0.36, 0.64)) if layout.stacked else SPANS
    return best([Arrangement(layout.pitch, start, end, layout.stacked) for start, end in spans])


def _look(card: Picture) -> Array:
    """Where the card has print, whatever its colour, as a unit vector."""
    small = cv2.resize(card, (STRIP_WH[0], STRIP_WH[0]), interpolation=cv2.INTER_AREA)
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2)[2:-2, 2:-2]
    look = np.sqrt(edges.ravel().astype(np.float32))
    return (look - look.mean()) / (look.std() * np.sqrt(look.size) + 1e-6)


def _log_chances(logits: Array) -> Array:
    return logits - np.logaddexp.reduce(logits, -1, keepdims=True)

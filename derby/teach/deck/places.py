"""Finds where a deck prints its numbers and horses. In a stack of aligned cards, those are what varies."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from models.loader import load
from vision.reading import Array, Picture

VIEW_WH = (144, 96)  # px: the network sees every card lying on its long side, in a frame of this size
STRIDE = 4  # px of the view for each cell of the network's maps
NUMBER, HORSE, PHANTOM, PAINT, SHIFT, SIZE = 0, 1, 2, 3, slice(4, 6), 6  # those maps
GROUP = 5  # cards in one view, as in training. A deck's groups are averaged
MAX_VIEWS = 8
APART = 3.5  # cells: two horses, or two numbers, are no nearer than this
FAINT = 0.2  # the height of a peak, out of 1, below which it may be chance
RIVAL = 0.7  # of the third number's peak: a fourth that is as high leaves the choice open


@dataclass(frozen=True, eq=False)
class Places:
    """In pixels of the cards. Rows are the left or top horse, the phantom and the other horse."""

    numbers_xy: Array
    number_size: float  # a digit's height
    horses_xy: Array
    paint: Array  # for each pixel, the chance that it is part of a coloured horse
    turns: Array  # the log odds that the cards need 0, 1, 2 or 3 quarter turns, by their horses and layout
    clear: bool  # whether all three numbers and both coloured horses stood out


def evened(cards: Array, shared: Array | None = None) -> Array:
    """(n, height, width, 3) cards as if they lay in one light. Most of their print is the same, which shows how.

    `shared` marks the pixels that are the same, if they are known.
    """
    samples = cards[:, ::3, ::3] if shared is None else cards[:, shared]
    samples = samples.reshape(len(cards), -1, 3).astype(np.float32) + 1
    return cards * np.median(np.median(samples, 0) / samples, 1)[:, None, None]


def colour_spread(cards: Array) -> Array:
    """(height, width): how much each pixel's colour differs between evenly lit cards, whatever its brightness."""
    off = cards - cards.mean(0)
    off -= off @ np.full((3, 1), 1 / 3, np.float32)
    return np.sqrt(np.einsum("nyxc,nyxc->yx", off, off) / len(cards))


def view_scale(card: Picture) -> float:
    return min(VIEW_WH[0] / card.shape[1], VIEW_WH[1] / card.shape[0])


def view(cards: Sequence[Picture]) -> Array:
    """What the network sees of lying cards: the first, their mean, and their spread in grey, colour and edges."""
    scale = view_scale(cards[0])
    small = evened(
        np.array([cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for card in cards])
    )
    small *= 180 / (np.percentile(small[:, ::4, ::4], 90) + 1)
    greys = small @ np.full(3, 1 / 3, np.float32)
    edges = np.array([cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for grey in greys])
    layers = np.dstack([small[0], small.mean(0), 3 * greys.std(0), 3 * colour_spread(small), 3 * edges.std(0)])
    framed = np.zeros((VIEW_WH[1], VIEW_WH[0], 9), np.uint8)
    framed[: layers.shape[0], : layers.shape[1]] = layers.clip(0, 255)
    return framed


def find_places(cards: Array) -> Places:
    """Of aligned race cards, any way up."""
    standing = int(cards.shape[1] > cards.shape[2])
    lying = np.rot90(cards, standing, (1, 2))
    groups = [np.roll(np.arange(len(lying)), -start)[:GROUP] for start in range(0, len(lying), GROUP - 2)]
    views = np.array([view(list(np.ascontiguousarray(lying[group]))) for group in groups[:MAX_VIEWS]], np.float32)
    # Each view is also shown half turned, which evens out the network's own leanings.
    both = load("places").run(None, {"pictures": np.concatenate([views, views[:, ::-1, ::-1]])})
    (maps, turned_maps), (turns, turned_turns) = (
        output.reshape(2, len(views), *output.shape[1:]).mean(1) for output in both
    )
    turned_maps[SHIFT] *= -1
    maps, turns = (maps + turned_maps[:, ::-1, ::-1]) / 2, (turns + np.roll(turned_turns, 2)) / 2
    chances, cell = 1 / (1 + np.exp(-maps[: PAINT + 1])), STRIDE / view_scale(lying[0])
    cells = np.mgrid[: maps.shape[1], : maps.shape[2]][::-1] + 0.5

    def on_card(points: Array) -> Array:
        xy = points * cell - 0.5
        return np.stack([cards.shape[2] - 1 - xy[:, 1], xy[:, 0]], 1) if standing else xy

    numbers, number_heights = _peaks(chances[NUMBER], np.concatenate([cells + maps[SHIFT], maps[None, SIZE]]), 4)
    horses, horse_heights = _peaks(chances[HORSE], cells, 2)
    # Where the phantom doesn't stand out, it is taken to be half-way between the others.
    halfway = np.exp(-((cells - horses.mean(0)[:, None, None]) ** 2).sum(0) / 8)
    phantom = _peaks(chances[PHANTOM] + FAINT * halfway, cells, 1)[0]
    horses_xy, numbers_xy = on_card(np.vstack([horses[0], phantom, horses[1]])), on_card(numbers[:3, :2])
    # The least sum of squares pairs them rightly however far each number is from its horse, if that is the same way.
    pairing = min(permutations(range(3)), key=lambda order: ((numbers_xy[list(order)] - horses_xy) ** 2).sum())
    along = np.abs(horses_xy[2] - horses_xy[0]).argmax()
    order = slice(None, None, 1 if horses_xy[0, along] < horses_xy[2, along] else -1)
    paint = cv2.resize(chances[PAINT], None, fx=cell, fy=cell)
    paint = cv2.warpAffine(paint, np.eye(2, 3), lying.shape[2:0:-1])
    return Places(
        numbers_xy[list(pairing)][order],
        float(np.exp(np.median(numbers[:3, 2])) * cell),
        horses_xy[order],
        np.rot90(paint, -standing),
        np.roll(turns, -standing)[-np.arange(4)],
        min(number_heights[2], horse_heights[1]) > FAINT and number_heights[3] < RIVAL * number_heights[2],
    )


def _peaks(chances: Array, values: Array, count: int) -> tuple[Array, list[float]]:
    """For a map's highest peaks: the mean of the (k, height, width) values around each, and its height."""
    left, found, heights = chances.copy(), [], []
    ys, xs = np.indices(chances.shape)
    for _ in range(count):
        y, x = np.unravel_index(left.argmax(), left.shape)
        distances = np.hypot(xs - x, ys - y)
        weights = (left**2 + 1e-12) * (distances < 1.5)
        found.append((values * weights).sum((1, 2)) / weights.sum())
        heights.append(float(left[y, x]))
        left[distances < APART] = 0
    return np.array(found), heights

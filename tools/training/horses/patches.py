"""Cuts training patches out of stored scenes, varies them, and says what the model should answer."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from tools.training.horses.crowds import CLUTTER
from tools.training.horses.scenes import Example
from vision.horses.detector import USUAL_WIDTH_PX
from vision.horses.overhead import CELL_PX, cell_centres
from vision.reading import Array

PATCH_PX = 112
CELLS = PATCH_PX // CELL_PX
ON_FOOT_PX = 4.5  # cells this near to a base's centre must fire
NEAR_FOOT_PX = 7.0  # from there to here they may, and must still point at it
WIDE_PX = 22  # both reaches grow with a base wider than this, whose centre is harder to judge
SHOWING, HIDDEN = 0.25, 0.08  # a piece that shows more must be found, and one that shows less must not
SHADOWED = 0.2  # the share of patches that get more shadows than the scene has
_CENTRES = cell_centres(CELLS, CELLS).astype(np.float32)


def patch(example: Example, rng: Generator) -> dict[str, Array]:
    """The model's inputs and targets for one patch, channels last. Half are of pieces that are hard to see."""
    height, width = example.pictures.shape[1:3]
    middle = rng.random(2) * (width, height)
    if rng.random() < 0.5:
        middle = example.pieces[rng.integers(len(example.pieces)), :2] + rng.uniform(-40, 40, 2)
    if rng.random() < 0.5:
        middle = example.pieces[np.searchsorted(_hardness(example), rng.random()), :2] + rng.uniform(-30, 30, 2)
    if rng.random() < 0.15:
        middle = _edge_of_cover(example, rng, middle) + rng.uniform(-30, 30, 2)
    left, top = np.clip((middle - PATCH_PX / 2) // CELL_PX, 0, np.array([width, height]) // CELL_PX - CELLS).astype(int)
    maps = example.maps[top : top + CELLS, left : left + CELLS].astype(np.float32)
    left, top = left * CELL_PX, top * CELL_PX
    live, empty = example.pictures[:, top : top + PATCH_PX, left : left + PATCH_PX]
    pictures, gain = _relit(_shadowed(live, rng) if rng.random() < SHADOWED else live, empty, rng)
    pieces = example.pieces.copy()
    pieces[:, :2] -= (left, top)
    pieces[:, 5:] *= gain
    for axis in (0, 1):
        if rng.random() < 0.5:
            pictures, maps = [cv2.flip(each, 1 - axis) for each in pictures], np.flip(maps, 1 - axis)
            maps[..., axis] *= -1
            pieces[:, axis] = PATCH_PX - 1 - pieces[:, axis]
    if rng.random() < 0.5:
        pictures, maps = [cv2.transpose(each) for each in pictures], maps.swapaxes(0, 1)[..., [1, 0, 2, 3, 4]]
        pieces[:, :2] = pieces[:, [1, 0]]
    maps[..., :2] = maps[..., :2] * rng.uniform(0.85, 1.15) + rng.normal(0, 0.04, 2)
    inputs = {"pictures": cv2.merge([*cv2.split(pictures[0]), *cv2.split(pictures[1])]), "layout": maps[..., :3]}
    return {**inputs, "masks": maps[..., 3:], **_feet(pieces, maps[..., 2])}


@cache
def _hardness(example: Example) -> Array:
    """Cumulative odds for the pieces, which favour those on their own colour, partly hidden or knocked over."""
    xy, showing, paint = example.pieces[:, :2], example.pieces[:, 3], example.pieces[:, 5:]
    x, y = np.clip(xy, 0, np.subtract(example.pictures.shape[2:0:-1], 1)).astype(int).T
    ground, paint = example.pictures[1, y, x] / 255 + 0.05, paint + 0.05
    unlike = np.abs(ground / ground.sum(axis=1, keepdims=True) - paint / paint.sum(axis=1, keepdims=True)).sum(axis=1)
    odds = 0.01 + (showing > SHOWING) * (np.exp(-((unlike / 0.25) ** 2)) + 1.5 * (showing < 0.65))
    odds += 1.5 * (example.pieces[:, 2] == CLUTTER)
    return np.cumsum(odds)[:-1] / odds.sum()


def _edge_of_cover(example: Example, rng: Generator, otherwise: Array) -> Array:
    """A spot on the board where a hand or a card ends: fingertips and corners are what passes for a horse."""
    on_board, hand, cover = example.maps[..., 2:].astype(np.float32).transpose(2, 0, 1)
    cells = np.argwhere((np.abs(hand + cover - 0.5) < 0.4) & (on_board > 0))
    return cells[rng.integers(len(cells)), ::-1] * CELL_PX if len(cells) else otherwise


def _shadowed(live: Array, rng: Generator) -> Array:
    """Under the soft shadows of fingers and of things off the board. Daylight turns a lamp's shadows blue."""
    mask = np.zeros(live.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 5)):
        start = rng.integers(0, PATCH_PX, 2)
        end = start + (rng.normal(0, rng.choice([5, 15, 60]), 2)).astype(int)
        cv2.line(mask, start.tolist(), end.tolist(), (255,), int(rng.integers(8, 30)))
    soft = (int(rng.choice([5, 7, 11, 15])),) * 2
    left = rng.uniform(0.3, 0.8) * np.exp(rng.normal(0.05, 0.13) * np.array([1, 0, -1]))
    light = (255 - np.arange(256)[:, None] * (1 - left)).clip(0, 255).astype(np.uint8)
    return cv2.multiply(live, cv2.LUT(cv2.merge([cv2.blur(mask, soft)] * 3), light[None]), scale=1 / 255)


def _relit(live: Array, empty: Array, rng: Generator) -> tuple[list[Array], Array]:
    """Both pictures in another shared light, and each a little off from the other. Also gives the shared cast."""
    cast = np.exp(rng.normal(0, 0.025, 3))
    shared = cast * np.exp(rng.normal(0.04, 0.12))
    pair = []
    for picture in (live, empty):
        saturation = np.exp(rng.normal(0, 0.08))
        gain = shared * np.exp(rng.normal(0, 0.04) + rng.normal(0, 0.015, 3))
        matrix = gain[:, None] * (saturation * np.eye(3) + (1 - saturation) / 3)
        picture = cv2.transform(picture, np.c_[matrix, rng.normal(0, 3) + rng.normal(0, 1.5, 3)])
        if rng.random() < 0.25:  # softer or sharper
            amount = rng.uniform(-1.2, 0.8)
            picture = cv2.addWeighted(picture, 1 - amount, cv2.blur(picture, (3, 3)), amount, 0)
        pair.append(picture)
    if rng.random() < 0.3:
        slip = np.c_[np.eye(2), rng.normal(0, 0.7, 2)]
        pair[1] = cv2.warpAffine(pair[1], slip, (PATCH_PX, PATCH_PX), borderMode=cv2.BORDER_REPLICATE)
    return pair, cast


def _feet(pieces: Array, on_board: Array) -> dict[str, Array]:
    pieces = pieces[pieces[:, 2] != CLUTTER]
    pieces = pieces[(pieces[:, 3] > HIDDEN) & (np.abs(pieces[:, :2] - PATCH_PX / 2) < PATCH_PX / 2 + 8).all(axis=1)]
    pieces = np.vstack([pieces, [[-99, -99, 0, 0, 1, 0, 0, 0]]]).astype(np.float32)
    squares = (pieces[:, 0, None, None] - _CENTRES[..., 0]) ** 2 + (pieces[:, 1, None, None] - _CENTRES[..., 1]) ** 2
    nearest, apart = pieces.take(squares.argmin(axis=0), axis=0), np.sqrt(squares.min(axis=0))
    apart = apart / np.maximum(nearest[..., 4] / WIDE_PX, 1)
    # The patch's edge cuts off the evidence, as the frame's edge does not.
    clear = (nearest[..., 3] > SHOWING) & (np.abs(nearest[..., :2] - PATCH_PX / 2) < PATCH_PX / 2 - 4).all(axis=2)
    foot = (apart < ON_FOOT_PX) & clear
    return {
        "foot": foot.astype(np.float32),
        "foot_counts": (foot | (apart > NEAR_FOOT_PX)) * on_board,
        "near": (clear * ((apart < NEAR_FOOT_PX) * 0.3 + foot * 0.7)).astype(np.float32),
        "offset": (nearest[..., :2] - _CENTRES) / CELL_PX,
        "colour": nearest[..., 2].astype(np.int64),
        "width": np.log(nearest[..., 4] / USUAL_WIDTH_PX),
        "paint": nearest[..., 5:],
    }

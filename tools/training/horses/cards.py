"""Cards that get onto the board: bets in the horses' paints, race cards, and fans held over its edge."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork import random_edition
from tools.simulator.render import Flat
from tools.simulator.render.camera import rotation
from tools.simulator.render.surfaces import from_hsv
from tools.training.horses.prints import print_spot
from tools.training.horses.sets import random_paints
from vision.reading import Array, Picture

DECKS = 10  # drawing one costs as much as a few scenes
WHITE = (238, 238, 238)


def at_edge(rng: Generator, board: Flat) -> tuple[Array, Array]:
    """A spot on the board's edge, and the way out from there."""
    outwards = rotation(90 * int(rng.integers(4)))[0].round()
    along = np.abs(outwards[::-1]) * rng.uniform(-1, 1)
    return (outwards + along) * np.abs(board.corners[0, :2]), outwards


def bets(rng: Generator, board: Flat) -> list[Flat]:
    """Up to 24, overlapping along one edge. Of most, only a corner reaches the board."""
    rim, emblem = int(rng.choice([0, 0, 8, 12, 18])), _emblem(rng)
    backs = [_back(255 * np.array(paint), rim, emblem) for paint in random_paints(rng).values()]
    start, outwards = at_edge(rng, board)
    width, out, askew = rng.uniform(32, 60), rng.uniform(-0.1, 0.6), rng.choice([8, 25, 90])
    cards = []
    for _ in range(rng.integers(4, 25)):
        xy = start + outwards[::-1] * rng.uniform(-170, 170) + outwards * width * rng.normal(out, 0.25)
        angle = 90 * outwards[0] + rng.normal(0, askew)
        cards.append(Flat(backs[rng.integers(6)], tuple(xy), width, angle, rounding=rng.choice([0, 3])))
    return cards


def fan(rng: Generator, grip_xy: Array, outwards: Array) -> list[Flat]:
    """The backs of a player's cards, held at `grip_xy`."""
    ink = 255 * from_hsv(rng.uniform(0, 360), rng.random() ** 0.5, rng.uniform(0.1, 0.9))
    back, width, lift = _back(ink, int(rng.choice([0, 8, 14])), _emblem(rng)), rng.uniform(42, 62), rng.uniform(10, 50)
    count, step = int(rng.integers(2, 8)), rng.uniform(8, 22)
    cards = []
    for turn in (np.arange(count) - count / 2) * step:
        x, y = rotation(turn) @ -outwards
        xy = grip_xy + 0.65 * width * np.array([x, y])
        cards.append(Flat(back, tuple(xy), width, np.degrees(np.arctan2(y, x)) + 90, lift=lift, rounding=3))
    return cards


def loose_card(rng: Generator, board: Flat, xy: tuple[float, float]) -> Flat:
    """One card, lying on the board or carried over it."""
    kind = rng.random()
    if kind < 0.45:
        deck = _deck(int(rng.integers(DECKS)))
        picture = deck[rng.integers(len(deck))]
    elif kind < 0.65:
        paint = list(random_paints(rng).values())[rng.integers(6)]
        picture = _back(255 * np.array(paint), int(rng.choice([0, 12])), _emblem(rng))
    else:
        picture = _blotted(rng, board.picture)
    width = rng.uniform(40, 65) * max(1, picture.shape[1] / picture.shape[0])
    card = Flat(picture, xy, width, rng.uniform(0, 360), rounding=3)
    return replace(card, lift=rng.uniform(12, 40)) if rng.random() < 0.5 else card


@cache
def _deck(seed: int) -> list[Picture]:
    return list(random_edition(seed, tracks=0).card_pictures.values())


def _emblem(rng: Generator) -> Array:
    """A disc or a ragged figure, round the middle of a back."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    radii = rng.uniform(14, 34) * (1 + rng.choice([0, 0.6]) * rng.uniform(-1, 0.5, 16))
    return (np.c_[np.cos(angles), np.sin(angles)] * radii[:, None] + (50, 75)).astype(np.int32)


def _back(ink: Array, rim_px: int, emblem: Array) -> Picture:
    card = np.full((150, 100, 3), np.clip(ink, 0, 255), np.uint8)
    cv2.fillPoly(card, [emblem], WHITE, cv2.LINE_AA)
    if rim_px:
        cv2.rectangle(card, (0, 0), (99, 149), WHITE, rim_px)
    return card


def _blotted(rng: Generator, artwork: Picture) -> Picture:
    """A plain or pictured card with blots in strong colours, which must not pass for horses."""
    ground = 255 * from_hsv(rng.uniform(0, 360), rng.random() ** 2, rng.uniform(0.2, 1) ** 0.5)
    card = np.full((150, 100, 3), ground, np.uint8) if rng.random() < 0.8 else artwork[-150:, :100, ::-1].copy()
    for _ in range(rng.integers(0, 8)):
        ink = (255 * from_hsv(rng.uniform(0, 360), rng.random() ** 0.3, rng.uniform(0.4, 1))).tolist()
        print_spot(card, rng, rng.uniform(20, (80, 130)), rng.uniform(8, 24), ink)
    if rng.random() < 0.5:
        cv2.rectangle(card, (0, 0), (99, 149), WHITE, 10)
    return card

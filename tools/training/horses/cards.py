"""Cards that get onto the board: bets in the horses' paints, race cards, and fans held over its edge."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.random import Generator

from tools.simulator.artwork import random_edition
from tools.simulator.artwork.other_cards import blotted_card, card_back, random_emblem
from tools.simulator.render import Flat
from tools.simulator.render.camera import rotation
from tools.simulator.render.surfaces import from_hsv
from tools.training.horses.sets import random_paints
from vision.reading import Array, Picture

DECKS = 10  # drawing one costs as much as a few scenes


def at_edge(rng: Generator, board: Flat) -> tuple[Array, Array]:
    """A spot on the board's edge, and the way out from there."""
    outwards = rotation(90 * int(rng.integers(4)))[0].round()
    along = np.abs(outwards[::-1]) * rng.uniform(-1, 1)
    return (outwards + along) * np.abs(board.corners[0, :2]), outwards


def bets(rng: Generator, board: Flat) -> list[Flat]:
    """Up to 24, overlapping along one edge. Of most, only a corner reaches the board."""
    rim, emblem = int(rng.choice([0, 0, 8, 12, 18])), random_emblem(rng)
    backs = [card_back(255 * np.array(paint), rim, emblem) for paint in random_paints(rng).values()]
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
    back = card_back(ink, int(rng.choice([0, 8, 14])), random_emblem(rng))
    width, lift = rng.uniform(42, 62), rng.uniform(10, 50)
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
        picture = card_back(255 * np.array(paint), int(rng.choice([0, 12])), random_emblem(rng))
    else:
        picture = blotted_card(rng, board.picture)
    width = rng.uniform(40, 65) * max(1, picture.shape[1] / picture.shape[0])
    card = Flat(picture, xy, width, rng.uniform(0, 360), rounding=3)
    return replace(card, lift=rng.uniform(12, 40)) if rng.random() < 0.5 else card


@cache
def _deck(seed: int) -> list[Picture]:
    return list(random_edition(seed, tracks=0).card_pictures.values())

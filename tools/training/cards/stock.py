"""The decks, boards and table tops that scenes are made of."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from engine import HORSES
from tools.simulator.artwork.boards.board import illustrated_board
from tools.simulator.artwork.cards import betting_card_back, draw_card, race_card_back, random_card_style, random_deck
from tools.simulator.artwork.ink import BLACK, WHITE, mix, pick
from tools.simulator.artwork.other_cards import any_colour, collage, other_deck
from tools.simulator.artwork.tracks import random_theme, random_track
from tools.simulator.render.surfaces import TABLE_PX, TABLES, clouds, table_top
from vision.reading import Array, Picture

CARD_PX = 144  # along a stored card
DECK_CARDS = 3
SCENES_PER_DECK, SCENES_PER_BOARD, SCENES_PER_TABLE = 12, 50, 20


@dataclass(frozen=True)
class Stock:
    decks: list[list[Array]]  # BGRA, each lying on its long side
    boards: list[Picture]
    tables: list[Picture]


def make_stock(rng: Generator, scenes: int) -> Stock:
    return Stock(
        [_deck(rng) for _ in range(scenes // SCENES_PER_DECK + 1)],
        [cv2.pyrDown(_board(rng)) for _ in range(scenes // SCENES_PER_BOARD + 1)],
        [_table(rng) for _ in range(scenes // SCENES_PER_TABLE + 1)],
    )


def _board(rng: Generator) -> Picture:
    """Its spaces, gates and podiums are no cards."""
    return (illustrated_board(rng).track if rng.random() < 0.6 else random_track(rng)).picture


def _deck(rng: Generator) -> list[Array]:
    theme, kind = random_theme(rng), rng.random()
    if kind < 0.25:
        style = random_card_style(rng, theme)
        pictures = [draw_card(card, style, rng) for card in random_deck(rng, (1, 6))[:DECK_CARDS]]
    elif kind < 0.27:
        pictures = [betting_card_back(theme, horse) for horse in HORSES]
    elif kind < 0.28:
        pictures = [race_card_back(theme)]
    else:
        pictures = other_deck(rng, theme, DECK_CARDS)
    rounding = pick(rng, (0, 3, 5, 6, 7, 9))
    return [_cut_out(picture, rounding) for picture in pictures]


def _cut_out(picture: Picture, rounding: int) -> Array:
    if picture.shape[0] > picture.shape[1]:
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    height = round(CARD_PX * picture.shape[0] / picture.shape[1])
    core = np.pad(np.full((height - 2 * rounding, CARD_PX - 2 * rounding), 255, np.uint8), rounding)
    alpha = cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * rounding + 1,) * 2))
    return np.dstack([cv2.resize(picture, (CARD_PX, height), interpolation=cv2.INTER_AREA), alpha])


def _table(rng: Generator) -> Picture:
    """The simulator's tops, and busier ones: prints, weaves, speckles, planks and tiles."""
    wh, kind = (TABLE_PX, TABLE_PX), rng.random()
    if kind < 0.55:
        top = table_top(pick(rng, TABLES), rng)
    elif kind < 0.6:
        top = np.full((*wh, 3), mix(WHITE, any_colour(rng), rng.uniform(0, 0.1)), np.uint8)
    elif kind < 0.78:
        repeats = pick(rng, (1, 1, 2, 4, 8))
        top = np.tile(collage(rng, TABLE_PX // repeats, TABLE_PX // repeats, rng.uniform(8, 70)), (repeats, repeats, 1))
    else:
        noise = clouds(rng, wh, (rng.uniform(2, 60), rng.uniform(2, 30)))
        weave = np.sin(np.arange(TABLE_PX) / rng.uniform(1, 8) + rng.uniform(0, 3) * noise)
        share = np.clip(pick(rng, (weave, weave * weave.T, noise, np.abs(noise) - 1)) * rng.uniform(0.2, 1) + 0.5, 0, 1)
        one = any_colour(rng)
        other = mix(one, pick(rng, (WHITE, BLACK, any_colour(rng))), rng.uniform(0.3, 0.9))
        top = (one + share[..., None] * np.subtract(other, one)).astype(np.uint8)
    if rng.random() < 0.2:
        pitch, joint, colour = rng.integers(40, 200), rng.integers(1, 7), pick(rng, (WHITE, BLACK, any_colour(rng)))
        joints = (np.arange(TABLE_PX) + joint // 2) % pitch < joint
        for way in (top, top.swapaxes(0, 1))[: pick(rng, (1, 2, 2))]:
            way[joints] = (way[joints] + np.array(colour)) // 2
    return top

"""Small stacks of photographed cards, each from another deck, with what the two networks should say of them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from derby.teach.deck.numbers import CLOSE_UP, SURROUND, UNKNOWN, close_up
from derby.teach.deck.places import GROUP, STRIDE, VIEW_WH, view, view_scale
from engine import HORSES, Card, Move
from tools.simulator.artwork.figures import random_figure
from tools.simulator.artwork.illustrated import Style
from tools.simulator.artwork.ink import box_xy, fitted, pick, stamp
from tools.simulator.artwork.numerals import VALUES
from tools.training.numbers import fonts
from vision.reading import Array, Picture

LENGTH = 288  # px, about that of a card in a phone's photo of ten
WIDER = 1.35  # close-ups are kept this much wider than they are read, to be shifted and zoomed in training
KINDS = {"digits": 0.56, "pips": 0.23, "signs": 0.11, "roman": 0.05, "kanji": 0.05}  # shares of the decks
MIN_DIGIT, MIN_PIPS = 11, 20  # px in the photo: less is illegible


@dataclass(frozen=True, eq=False)
class Example:
    views: Array  # (2, height, width, 9): of all the cards, and of a few
    points: Array  # (6, 2) in the view: the numbers, then the horses
    size: float  # a digit's height in the view
    paint: Array  # the coloured horses' mask, at the size of the maps
    turn: int  # quarter turns anticlockwise from upright to the view
    close_ups: Array  # three for each card, and one of something else
    values: Array  # what each shows
    classes: Array  # and what it should be read as
    handed: bool  # whether the numbers look wrong when turned or mirrored


def examples(folder: Path, count: int, rng: Generator) -> list[Example]:
    latin, japanese = fonts.families(folder, fonts.TRAINING), fonts.families(folder, fonts.JAPANESE)
    latin += [family for family in latin if len(family) > 11] * 2 + japanese
    figures = fonts.glyph_figures(folder, fonts.TRAINING_HORSES) * 12
    figures += [fitted(random_figure(rng), 128, 128) for _ in range(400)]
    drawn = []
    for kind in rng.choice(list(KINDS), count, p=list(KINDS.values())):
        font = pick(rng, pick(rng, japanese if kind == "kanji" else latin))
        drawn.append(_example(rng, Style(rng, kind, font, pick(rng, figures), LENGTH), kind))
    return drawn


def _example(rng: Generator, style: Style, kind: str) -> Example:
    used = np.arange(1, rng.integers(4, 8)) if rng.random() < 0.4 else rng.choice(VALUES, 7, replace=False)
    values = rng.choice(used, (GROUP, 3))
    if rng.random() < 0.05:  # in some boxes the phantom may always move as far
        values[:, 1] = values[0, 1]
    smallest = (MIN_PIPS if kind == "pips" else MIN_DIGIT) / style.type_size
    sharpness, table = min(1, max(smallest, rng.uniform(0.5, 1.1))), rng.uniform(0, 200) * rng.uniform(0.6, 1.2, 3)
    lamp, slip = rng.uniform(0.45, 1.1) * np.exp(rng.normal(0, 0.1) * np.array([-1, 0, 1])), rng.uniform(0.2, 1.3)
    cards = []
    for left, phantom, right in values.tolist():
        one, other = rng.choice(len(HORSES), 2, replace=False)
        card = Card(f"c{rng.integers(1, 31):02}", Move(HORSES[one], left), phantom, Move(HORSES[other], right))
        cards.append(_photographed(style.draw(card, rng), rng, sharpness, slip, table, lamp))

    layout, span, side = style.layout, style.type_size * SURROUND * WIDER, round(CLOSE_UP * WIDER)
    spots = np.vstack([layout.horses_xy, rng.random((6, 2)) * style.wh])
    gaps = np.linalg.norm(spots[:, None] - layout.numbers_xy, axis=2).min(1)
    elsewhere = spots[(gaps > layout.number_size).argmax()]
    close_ups = [close_up(card, xy, span, side) for card in cards for xy in layout.numbers_xy]
    shown = np.append(values, UNKNOWN)

    paint = np.zeros_like(cards[0])
    for index in (0, 2):
        stamp(paint, style.paint(index), layout.horses_xy[index], (255, 255, 255))
    points, turn = np.vstack([layout.numbers_xy, layout.horses_xy]), int(style.wh[1] > style.wh[0])
    if turn:
        points = np.stack([points[:, 1], style.wh[0] - 1 - points[:, 0]], 1)
    lying = [np.ascontiguousarray(np.rot90(picture, turn)) for picture in (*cards, paint)]
    scale = view_scale(lying[0])
    framed = cv2.warpAffine(lying.pop()[..., 0], np.eye(2, 3) * scale, VIEW_WH)
    return Example(
        np.stack([view(lying), view(lying[-pick(rng, (1, 1, 2, 3, 4, 4)) :])]),
        (points + 0.5) * scale,
        style.type_size * scale,
        cv2.resize(framed, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA),
        turn,
        np.stack([*close_ups, close_up(cards[0], elsewhere, span, side)]),
        shown,
        np.full_like(shown, UNKNOWN) if kind == "signs" else shown,
        kind not in ("pips", "signs"),
    )


def _photographed(card: Picture, rng: Generator, sharpness: float, slip: float, table: Array, lamp: Array) -> Picture:
    """In uneven light, from a soft and compressed photo, and about `slip` pixels out of line with the others."""
    wh = card.shape[1::-1]
    corners = box_xy(0, 0, *wh).astype(np.float32)
    card = (
        cv2.copyMakeBorder(card[2:-2, 2:-2], *[2] * 4, cv2.BORDER_CONSTANT, value=table.tolist())
        if rng.random() < 0.3
        else card
    )
    warp = cv2.getPerspectiveTransform(corners, corners + rng.normal(0, slip, (4, 2)).astype(np.float32))
    card = cv2.warpPerspective(card, warp, wh, borderValue=table.tolist())
    card = cv2.GaussianBlur(card, (5, 5), rng.uniform(0.3, 0.75) / sharpness)
    card = cv2.resize(card, None, fx=sharpness, fy=sharpness)
    light = lamp * np.exp(rng.normal(0, 0.04, 3)) * np.exp(rng.normal(0, 0.12 * rng.random(), (2, 3, 1)))
    gains = cv2.resize((light * 160).clip(0, 255).astype(np.uint8), card.shape[1::-1])
    card = cv2.convertScaleAbs(cv2.multiply(card, gains, scale=1 / 160), beta=40 * rng.random() ** 4)
    jpeg = cv2.imencode(".jpg", card, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95))))[1]
    return cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), wh)

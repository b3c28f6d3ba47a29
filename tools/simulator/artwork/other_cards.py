"""Decks of no game in particular, so that the card finder learns a card's shape and not its print."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.figures import draw_figure
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    box_xy,
    fill,
    hsv,
    lettering,
    mix,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from tools.simulator.artwork.other_boards import print_spot
from tools.simulator.artwork.scenery import backdrop, decorate
from tools.simulator.render.surfaces import from_hsv
from vision.reading import Array, Picture

LENGTH_PX = 192
OFF_WHITE = (238, 238, 238)
_MARKS = ("figure", "figure", "letter", "letter", "shape", "shape", "hollow", "badge", "words")


def any_colour(rng: Generator) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 1) ** 0.6, rng.uniform(0.1, 1) ** 0.6)


def collage(rng: Generator, width: int, height: int, size: float) -> Picture:
    """Overlapping blots and lines of about `size` px, which have the statistics of a photo or a painting."""
    ground = any_colour(rng)
    palette = [mix(ground, any_colour(rng), rng.uniform(0.2, 1)) for _ in range(rng.integers(2, 8))]
    picture = np.full((height, width, 3), ground, np.uint8)
    for _ in range(min(400, round(2 * width * height / size**2) + 3)):
        blot = ring_xy((0, 0), size * rng.lognormal(-0.5, 0.6), pick(rng, (3, 5, 7, 16, 16)), rng.uniform(0, 6))
        blot = blot * rng.uniform(0.3, 1, 2) + rng.random(2) * (width, height)
        colour = mix(pick(rng, palette), pick(rng, (WHITE, BLACK)), rng.uniform(0, 0.3))
        if rng.random() < 0.75:
            fill(picture, blot, colour)
        else:
            stroke(picture, blot, colour, int(rng.integers(1, 4)))
    return cv2.GaussianBlur(picture, (0, 0), pick(rng, (0.4, 0.4, 1, 3)))


def other_deck(rng: Generator, theme: Theme, count: int) -> list[Picture]:
    """Cards with one paper, border and layout, and marks that differ."""
    width, height = LENGTH_PX, round(LENGTH_PX * rng.triangular(0.42, 0.65, 0.95))
    if rng.random() < 0.5:
        width, height = height, width
    paper = pick(rng, (WHITE, WHITE, mix(WHITE, random_ground(rng), 0.3), random_ground(rng), any_colour(rng)))
    ground = pick(rng, ("paper", "paper", "paper", "paper", "scenery", "colour", "collage", "panel", "thirds"))
    margin, frame = pick(rng, (0, 0, 0, *rng.integers(3, 13, 2))), pick(rng, (0, 0, 0, *rng.integers(3, 14, 2)))
    trim, indexed, inset = any_colour(rng), rng.random() < 0.35, int(rng.integers(3, 11))
    places, size = _layout(rng, width, height)
    marks = [pick(rng, _MARKS) for _ in range(2)]
    scenery, band = _scenery(rng, theme, width, height, paper), height * pick(rng, (1, 1, 1, rng.uniform(0.65, 0.9)))
    cards = []
    for _ in range(count):
        picture = scenery.copy() if ground == "scenery" else np.full((height, width, 3), paper, np.uint8)
        if ground == "colour":
            picture[:] = any_colour(rng)
            oval = (width // 2, height // 2), (width * 0.8, height * 0.6), float(rng.uniform(-30, 30))
            cv2.ellipse(picture, oval, WHITE, pick(rng, (-1, 3, 5)), cv2.LINE_AA)
        elif ground in ("collage", "panel"):
            x, y = rng.integers(10, 26, 2) if ground == "panel" else (0, 0)
            picture[y : height - y, x : width - x] = collage(rng, width - 2 * x, height - 2 * y, rng.uniform(8, 40))
        elif ground == "thirds":
            _thirds(picture if width > height else picture.swapaxes(0, 1), rng, inset)
        picture[round(band) :] = trim
        for xy in places if ground not in ("collage", "panel") or rng.random() < 0.4 else ():
            ink = pick(rng, (*theme.inks.values(), WHITE, BLACK))
            for mark, shift in zip(marks, (-0.25, 0.25), strict=True):
                _mark(picture, rng, theme, mark, xy + np.array([0, shift * size]), size * 0.55, ink)
        for xy in ((15, 19), (width - 15, height - 19)) if indexed else ():
            _mark(picture, rng, theme, "letter", np.array(xy), 18, trim)
        if margin:
            stroke(picture, box_xy(0, 0, width - 1, height - 1), WHITE if margin % 4 else BLACK, 2 * margin, True)
        if frame:
            stroke(picture, box_xy(frame, frame, width - 1 - frame, height - 1 - frame), trim, 1 + frame % 2, True)
        cards.append(picture)
    return cards


def _layout(rng: Generator, width: int, height: int) -> tuple[Array, float]:
    """Where the marks go, and their size: a row, a slanting row, a grid or a single one."""
    count = pick(rng, (1, 2, 3, 3, 3, 3, 4))
    along = (np.arange(count) - (count - 1) / 2) / count * rng.uniform(0.75, 0.95)
    across = along * pick(rng, (0, 0, rng.uniform(-0.8, 0.8)))
    if rng.random() < 0.2:
        along, across = np.tile(along, 2), np.repeat((-0.2, 0.2), count)
    shares = np.stack([along, across] if width > height else [across, along], axis=1)
    return (shares + 0.5) * (width, height), rng.uniform(0.25, 0.5) * LENGTH_PX * (1.4 if len(along) == 1 else 1)


def _thirds(lying: Picture, rng: Generator, inset: int) -> None:
    """Three panels side by side, each of which has the shape of a card itself."""
    for panel in np.array_split(lying[inset:-inset, inset - 2 : 2 - inset], 3, axis=1):
        colour = any_colour(rng)
        panel[:, 2:-2] = mix(colour, WHITE, pick(rng, (0, 0.8)))
        panel[round(len(panel) * pick(rng, (0.8, 1))) :, 2:-2] = colour


def _scenery(rng: Generator, theme: Theme, width: int, height: int, paper: Colour) -> Picture:
    picture = backdrop(rng, 3 * width, 3 * height, paper)
    picture[round(3 * height * rng.uniform(0.45, 1)) :] = mix(paper, any_colour(rng), rng.uniform(0.3, 1))
    decorate(picture, rng, theme, int(rng.integers(0, 10)))
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


def _mark(picture: Picture, rng: Generator, theme: Theme, mark: str, xy: Array, size: float, ink: Colour) -> None:
    if mark == "figure":
        draw_figure(picture, theme.figure, (xy[0], xy[1]), (size, size), ink, (BLACK, int(rng.integers(2))))
    elif mark == "letter":
        stamp(picture, lettering(pick(rng, string.digits + "AKQ"), theme.font, size * 0.8), xy, ink)
    elif mark == "words":
        stamp(picture, lettering(pick(rng, ("Gallop on", "two lengths", "ODDS")), theme.font, size, size * 2), xy, ink)
    else:
        shape = ring_xy(xy, size * 0.45, 20 if mark == "badge" else pick(rng, (3, 4, 4, 6, 20)))
        if mark == "hollow":
            stroke(picture, shape, ink, 2, closed=True)
        else:
            fill(picture, shape, ink)
        if mark == "badge":
            _mark(picture, rng, theme, "letter", xy, size * 0.7, pick(rng, (WHITE, BLACK)))


def random_emblem(rng: Generator) -> Array:
    """A disc or a ragged figure, round the middle of a back."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    radii = rng.uniform(14, 34) * (1 + rng.choice([0, 0.6]) * rng.uniform(-1, 0.5, 16))
    return (np.c_[np.cos(angles), np.sin(angles)] * radii[:, None] + (50, 75)).astype(np.int32)


def card_back(ink: Array, rim_px: int, emblem: Array) -> Picture:
    card = np.full((150, 100, 3), np.clip(ink, 0, 255), np.uint8)
    cv2.fillPoly(card, [emblem], OFF_WHITE, cv2.LINE_AA)
    if rim_px:
        cv2.rectangle(card, (0, 0), (99, 149), OFF_WHITE, rim_px)
    return card


def blotted_card(rng: Generator, artwork: Picture) -> Picture:
    """A plain or pictured card with blots in strong colours, which must not pass for horses."""
    ground = 255 * from_hsv(rng.uniform(0, 360), rng.random() ** 2, rng.uniform(0.2, 1) ** 0.5)
    card = np.full((150, 100, 3), ground, np.uint8) if rng.random() < 0.8 else artwork[-150:, :100, ::-1].copy()
    for _ in range(rng.integers(0, 8)):
        ink = (255 * from_hsv(rng.uniform(0, 360), rng.random() ** 0.3, rng.uniform(0.4, 1))).tolist()
        print_spot(card, rng, rng.uniform(20, (80, 130)), rng.uniform(8, 24), ink)
    if rng.random() < 0.5:
        cv2.rectangle(card, (0, 0), (99, 149), OFF_WHITE, 10)
    return card

"""Race cards in any layout, with scenery and other print that is no value. The deck reader is trained on these."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from engine import HORSES, Card, Horse
from tools.simulator.artwork.cards import random_deck
from tools.simulator.artwork.figures import random_figure
from tools.simulator.artwork.ink import (
    BLACK,
    FONTS,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    fitted,
    grey,
    hsv,
    lettering,
    mix,
    pick,
    random_ground,
    stamp,
    stroke,
)
from tools.simulator.artwork.layouts import random_layout
from tools.simulator.artwork.numerals import BADGES, Font, badge_xy, random_numerals
from tools.simulator.artwork.scenery import backdrop, decorate
from vision.reading import Array, Picture

LENGTH = 528  # px
MIN_NUMERAL, MIN_PIPS = 0.09, 0.14  # of the card's length, with any badge: less can't be read across a table
LEGIBLE = 60  # grey levels: an ink nearer than this to its ground gets an outline
# Hue in degrees, saturation and value for each horse, from pastel to dark.
_INKS = (
    ((-16, 6), (0.65, 1), (0.55, 1)),
    ((20, 34), (0.7, 1), (0.8, 1)),
    ((46, 60), (0.55, 1), (0.78, 1)),
    ((88, 170), (0.5, 1), (0.33, 0.85)),
    ((195, 230), (0.45, 1), (0.42, 1)),
    ((262, 312), (0.38, 0.9), (0.36, 0.85)),
)
_TITLES = ("DERBY", "Grand Prix", "No. 17", "RACE CARD", "2024", "Domino Derby")


def illustrated_deck(
    seed: int,
    values: tuple[int, int] = (1, 5),
    numerals: str | None = None,
    font: Font | None = None,
    figure: Array | None = None,
) -> tuple[tuple[Card, ...], list[Picture]]:
    """Thirty cards and their pictures. `numerals` is a kind that `random_numerals` knows."""
    rng = np.random.default_rng([seed, 17])
    own_font, own_figure = partial(lettering, font=pick(rng, FONTS), height=70), random_figure(rng)
    kind = pick(rng, ("digits", "digits", "digits", "pips"))
    style = Style(rng, numerals or kind, font or own_font, own_figure if figure is None else figure)
    cards = random_deck(rng, values)
    return cards, [style.draw(card, rng) for card in cards]


class Style:
    """One deck's look, on cards `length` pixels long."""

    def __init__(self, rng: Generator, numerals: str, font: Font, figure: Array, length: int = LENGTH) -> None:
        def chance(share: float) -> bool:
            return rng.random() < share

        short = round(
            length / (rng.uniform(1, 1.35) if chance(0.07) else rng.uniform(1.35, 1.7 if chance(0.7) else 2.1))
        )
        self.wh = np.array((short, length) if chance(0.42) else (length, short))
        self.font, self.length = font, length
        smallest = length * (MIN_PIPS if numerals == "pips" else MIN_NUMERAL)
        self.layout = random_layout(rng, self.wh, figure.shape[1] / figure.shape[0], smallest)
        self.inks = {
            horse: hsv(*(rng.uniform(*span) for span in ink)) for horse, ink in zip(HORSES, _INKS, strict=True)
        }
        paper = random_ground(rng)
        self.paper = mix(paper, WHITE, rng.uniform(0.4, 0.9)) if chance(0.55) else paper
        self.line = max(1, round(length * rng.uniform(0.002, 0.007)))
        self.panels = pick(rng, (0.15, 0.3, 0.5, 1.0)) if chance(0.15) else 0.0
        self.phantom_panel = pick(rng, (self.paper, WHITE, hsv(210, 0.3, 0.35)))

        self.figure = fitted(figure, *self.layout.horse_wh)
        self.turned_round = chance(0.08)  # the last horse faces the first
        self.outlined_horse, self.ghost = chance(0.6), chance(0.12)
        self.coat = hsv(rng.uniform(15, 35), rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.6)) if chance(0.08) else None
        shades = cv2.resize(rng.random((5, 5)), self.figure.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        shades = shades.clip(0, 1) if chance(0.5) else shades > 0.62
        self.shading = (self.figure[..., 0] * shades * rng.uniform(0.2, 0.6) * chance(0.55)).astype(np.uint8)

        on_horse = np.abs(self.layout.numbers_xy - self.layout.horses_xy)[0].max() < self.layout.number_size / 2
        self.badge = badge_xy(pick(rng, BADGES)) if chance(0.85 if on_horse else 0.45) else None
        self.badge_ground = pick(rng, (None, None, None, WHITE, WHITE, BLACK, self.paper))  # None: the horse's colour
        self.coloured_rim, self.coloured_number = chance(0.5), chance(0.35)
        self.outlined_number = chance(0.25) or (on_horse and self.badge is None)
        self.shadow = chance(0.08) and numerals != "pips"
        self.number_ink = hsv(rng.uniform(0, 360), rng.uniform(0, 0.9), rng.uniform(0, 0.4))
        share = rng.uniform(0.7, 0.9) if self.badge is None else rng.uniform(0.52, 0.7)
        self.type_size = self.layout.number_size * share  # a digit's height
        self.numerals = self._sized(random_numerals(rng, numerals, font), rng.uniform(0.85, 1.15), numerals == "pips")

        self.small_print = min(length * rng.uniform(0.02, 0.045), self.type_size * 0.5)
        self.serial_xy = self._free_place(rng) if chance(0.25) else None
        self.indices_xy = self._free_place(rng) if chance(0.15) else None
        self.names, self.saddle_numbers = chance(0.15), chance(0.08) and not on_horse
        self.theme = Theme(self.inks, FONTS[0], fitted(figure, 64, 64))
        self.own_scenery = int(rng.integers(1, 5)) if chance(0.15) else 0
        self.blank = self._blank(rng)

    def _sized(self, masks: list[Array], stretch: float, pips: bool) -> list[Array]:
        if pips:
            return [fitted(mask, *[self.type_size * 1.2] * 2) for mask in masks]
        scale = self.type_size / np.median([len(mask) for mask in masks])
        sized = []
        for mask in masks:
            width, height = mask.shape[1] * scale * stretch, len(mask) * scale
            squeeze = min(1, 1.3 * self.type_size / width)
            wh = max(1, round(width * squeeze)), max(1, round(height * squeeze**0.4))
            sized.append(cv2.resize(mask, wh, interpolation=cv2.INTER_AREA))
        return sized

    def _free_place(self, rng: Generator) -> Array | None:
        """A corner, or the middle of an end, that is clear of the numbers."""
        inset = self.small_print * np.array([2.2, 1.4])
        places = inset + (self.wh - 2 * inset) * rng.permutation([(x, y) for x in (0, 0.5, 1) for y in (0, 1)])
        clear = np.abs(places[:, None] - self.layout.numbers_xy) > self.layout.number_size / 2 + inset
        return next(iter(places[clear.any(2).all(1)]), None)

    def _blank(self, rng: Generator) -> Picture:
        """Everything that all the cards share."""
        width, height = (round(side * LENGTH / self.length) for side in self.wh)
        picture = np.tile(np.array(self.paper, np.uint8), (height, width, 1))
        if rng.random() < 0.4:
            picture = backdrop(rng, width, height, self.paper)
        for _ in range(pick(rng, (0, 0, 1, 1, 2))):  # grass, hills or a band
            ridge = np.stack(
                [np.linspace(0, width, 9), height * (rng.uniform(0.45, 0.92) + rng.normal(0, pick(rng, (0, 0.03)), 9))],
                1,
            )
            fill(picture, np.vstack([ridge, (width, height), (0, height)]), mix(self.paper, random_ground(rng), 0.7))
        if rng.random() < 0.3:
            picture = self._with_scenery(picture, rng, int(rng.integers(2, 12)))
        trim = pick(rng, (WHITE, WHITE, contrasting(self.paper), random_ground(rng)))
        for inset, weight in ((0, rng.integers(14, 44)), (int(rng.integers(8, 22)), rng.integers(1, 6))):
            if rng.random() < 0.4:
                stroke(picture, box_xy(inset, inset, width - inset, height - inset), trim, int(weight), closed=True)
        picture = cv2.resize(picture, self.wh.tolist(), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.35 and (xy := self._free_place(rng)) is not None:
            self._write(picture, pick(rng, _TITLES), xy, contrasting(self.paper))
        return picture

    def _with_scenery(self, picture: Picture, rng: Generator, count: int) -> Picture:
        scenery = picture.copy()
        decorate(scenery, rng, self.theme, count)
        strength = rng.uniform(0.3, 0.9)
        return cv2.addWeighted(scenery, strength, picture, 1 - strength, 0)

    def _write(self, picture: Picture, text: str, xy: Array | Sequence[float], colour: Colour) -> None:
        stamp(picture, fitted(self.font(text), self.small_print * 5, self.small_print), xy, colour)

    def draw(self, card: Card, rng: Generator) -> Picture:
        picture = self.blank.copy()
        if self.own_scenery:
            large = cv2.resize(picture, None, fx=LENGTH / self.length, fy=LENGTH / self.length)
            picture = cv2.resize(self._with_scenery(large, rng, self.own_scenery), self.wh.tolist())
        horses, steps = (card.left.horse, None, card.right.horse), (card.left.steps, card.phantom, card.right.steps)
        inks = [self.inks[horse] if horse else WHITE for horse in horses]
        for index, horse in enumerate(horses if self.panels else ()):
            ground = mix(self.paper, inks[index], self.panels) if horse else self.phantom_panel
            fill(picture, box_xy(*self.layout.panel(index).ravel()), ground)
        for index, horse in enumerate(horses):
            self._horse(picture, index, horse, inks[index])
        for index, xy in enumerate(self.layout.numbers_xy):
            self._number(picture, self.numerals[steps[index]], xy, inks[index])
            if self.indices_xy is not None:
                beside = np.array([(index - 1) * 1.3 * self.small_print, 0])
                self._write(picture, str(steps[index]), self.indices_xy + beside, mix(inks[index], BLACK, 0.2))
        if self.serial_xy is not None:
            self._write(picture, str(card.id)[1:], self.serial_xy, contrasting(self.paper))
        return picture

    def paint(self, index: int) -> Array:
        """The mask of what has a horse's colour."""
        body = self.figure[:, :: -1 if self.turned_round and index == 2 else 1, 0].copy()
        if self.coat and index != 1:  # a brown horse in a coloured rug
            body[:, : body.shape[1] // 4] = body[:, -body.shape[1] // 3 :] = 0
        return body

    def _horse(self, picture: Picture, index: int, horse: Horse | None, ink: Colour) -> None:
        xy, way = self.layout.horses_xy[index], -1 if self.turned_round and index == 2 else 1
        body, lines = np.moveaxis(self.figure[:, ::way], 2, 0)
        ground = _colour_at(picture, xy)
        faint = np.abs(np.subtract(ink, ground)).max() < LEGIBLE or (self.ghost and not horse)
        rim = BLACK if grey(ground) > LEGIBLE else WHITE, self.line * (self.outlined_horse or faint)
        stamp(picture, body, xy, self.coat or ink, rim)
        stamp(picture, self.paint(index), xy, mix(ground, WHITE, 0.4) if self.ghost and not horse else ink)
        stamp(picture, self.shading[:, ::way] // (1 if horse else 2), xy, BLACK)
        stamp(picture, lines, xy, BLACK)
        if self.saddle_numbers and horse:
            self._write(picture, str(HORSES.index(horse) + 1), xy, contrasting(ink))
        if self.names:
            below = xy + np.array([0, (len(body) + self.small_print) / 2])
            self._write(picture, str(horse or "phantom").upper(), below, contrasting(ground))

    def _number(self, picture: Picture, mask: Array, xy: Array, paint: Colour) -> None:
        ground = _colour_at(picture, xy)
        if self.badge is not None:
            plate, rim = xy + self.badge * self.layout.number_size / 2, contrasting(ground)
            ground = self.badge_ground or paint
            fill(picture, plate, ground)
            if self.coloured_rim or self.outlined_horse:
                stroke(picture, plate, paint if self.coloured_rim else rim, self.line + self.coloured_rim, closed=True)
        plain = self.number_ink if contrasting(ground) == BLACK else WHITE
        ink = paint if self.coloured_number and paint != ground else plain
        if self.shadow:
            stamp(picture, mask, xy + self.type_size / 14, (70, 70, 70))
        faint, outlined = abs(grey(ink) - grey(ground)) < LEGIBLE, self.outlined_number and self.badge is None
        weight = max(1, min(self.line, round(self.type_size / 16))) * (faint or outlined)
        stamp(picture, mask, xy, ink, (contrasting(ink) if ink == plain else plain, weight))


def _colour_at(picture: Picture, xy: Array) -> Colour:
    blue, green, red = picture[round(xy[1]), round(xy[0])].tolist()
    return blue, green, red

"""Prints race cards and betting cards."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.random import Generator

from engine import HORSES, Card, Horse, Move
from tools.simulator.artwork.figures import draw_figure
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    grey,
    lettering,
    mix,
    on_paper,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from tools.simulator.artwork.numerals import dice_xy
from tools.simulator.artwork.scenery import backdrop
from vision.reading import Array, Picture, Point

CARD_PIXELS_PER_MM = 6
NUMBER_LOOKS = ("plain", "coloured", "outlined", "badge", "white badge", "pips", "coloured pips", "dice")
LEGIBLE_GREYS = 70  # an ink nearer than this to its paper always gets an outline
_SIZES_MM = ((88, 56), (88, 63), (90, 48), (80, 50), (84, 42), (89, 58))


@dataclass(frozen=True, eq=False)
class CardStyle:
    theme: Theme
    blank: Picture  # everything that all the cards share
    paper: Colour
    numbers: str  # one of NUMBER_LOOKS
    columns_x: tuple[float, ...]
    number_y: float
    number_size: float
    horse_y: float
    horse_wh: Point
    stagger: float  # how much lower each column is than the one before
    rim: int
    badge_corners: int
    panels: float  # how strongly each column is tinted with its horse's colour
    serial: bool  # a small card number in a corner, which is no value
    grain: float


def random_deck(rng: Generator, values: tuple[int, int]) -> tuple[Card, ...]:
    """Each ordered pair of colours once, with steps from values[0] to values[1]."""
    pairs = list(permutations(HORSES, 2))
    cards = []
    for number, index in enumerate(rng.permutation(len(pairs)), 1):
        left, phantom, right = (int(steps) for steps in rng.integers(values[0], values[1] + 1, 3))
        cards.append(Card(f"c{number:02}", Move(pairs[index][0], left), phantom, Move(pairs[index][1], right)))
    return tuple(cards)


def random_card_style(
    rng: Generator, theme: Theme, numbers: str | None = None, portrait: bool | None = None
) -> CardStyle:
    portrait = rng.random() < 0.3 if portrait is None else portrait
    long, short = (side * CARD_PIXELS_PER_MM for side in pick(rng, _SIZES_MM[:2] if portrait else _SIZES_MM))
    width, height = (short, long) if portrait else (long, short)
    paper = random_ground(rng)
    paper = mix(paper, BLACK, 0.55) if rng.random() < 0.25 else mix(paper, WHITE, rng.uniform(0.55, 0.9))
    pitch = width * rng.uniform(0.285, 0.31)
    number_size = min(pitch * rng.uniform(0.62, 0.86), height * rng.uniform(0.24, 0.33))
    horse_wh = pitch * rng.uniform(0.8, 0.95), min(height * rng.uniform(0.33, 0.43), pitch * 1.2)
    gap = height * rng.uniform(0.03, 0.07)
    top = (height - number_size - gap - horse_wh[1]) * rng.uniform(0.42, 0.55)
    return CardStyle(
        theme=theme,
        blank=_blank(rng, theme, width, height, paper, pitch),
        paper=paper,
        numbers=numbers or pick(rng, NUMBER_LOOKS),
        columns_x=(width / 2 - pitch, width / 2, width / 2 + pitch),
        number_y=top + number_size / 2,
        number_size=number_size,
        horse_y=top + number_size + gap + horse_wh[1] / 2,
        horse_wh=horse_wh,
        stagger=height * pick(rng, (0, 0, 0.12, -0.12)) if portrait else 0,
        rim=pick(rng, (0, 2, 2, 3, 4)),
        badge_corners=pick(rng, (40, 40, 40, 4, 6, 8)),
        panels=pick(rng, (0, 0, 0, 0.2)),
        serial=rng.random() < 0.2,
        grain=rng.uniform(0.5, 3),
    )


def _blank(rng: Generator, theme: Theme, width: int, height: int, paper: Colour, pitch: float) -> Picture:
    picture = (
        backdrop(rng, width, height, paper) if rng.random() < 0.4 else np.full((height, width, 3), paper, np.uint8)
    )
    trim = mix(paper, contrasting(paper), rng.uniform(0.3, 0.9))
    if rng.random() < 0.4:
        fill(picture, box_xy(0, height * rng.uniform(0.8, 0.9), width, height), mix(paper, random_ground(rng), 0.6))
    if rng.random() < 0.3:
        for x in ((width - pitch) / 2, (width + pitch) / 2):
            stroke(picture, np.array([[x, height * 0.1], [x, height * 0.9]]), trim, 2)
    border = pick(rng, ("none", "line", "line", "margin"))
    if border == "line":
        stroke(picture, box_xy(10, 10, width - 11, height - 11), trim, int(rng.integers(1, 5)), closed=True)
    elif border == "margin":
        stroke(picture, box_xy(0, 0, width - 1, height - 1), pick(rng, (WHITE, WHITE, BLACK, trim)), 22, closed=True)
    if rng.random() < 0.25:
        stamp(picture, lettering("DERBY", theme.font, 13), (width / 2, height - 26), trim)
    return picture


def draw_card(card: Card, style: CardStyle, rng: Generator) -> Picture:
    picture = style.blank.copy()
    inks, line = style.theme.inks, contrasting(style.paper)
    columns = (
        (inks[card.left.horse], card.left.steps),
        (WHITE, card.phantom),
        (inks[card.right.horse], card.right.steps),
    )
    for index, (x, (ink, steps)) in enumerate(zip(style.columns_x, columns, strict=True)):
        drop = (index - 1) * style.stagger
        if style.panels:
            half = (style.columns_x[1] - style.columns_x[0]) * 0.48
            panel = box_xy(x - half, 18, x + half, picture.shape[0] - 19)
            fill(picture, panel, mix(style.paper, ink, style.panels))
        rim = max(style.rim, 2) if abs(grey(ink) - grey(style.paper)) < LEGIBLE_GREYS else style.rim
        outline = (BLACK if ink == WHITE else line), rim
        draw_figure(picture, style.theme.figure, (x, style.horse_y + drop), style.horse_wh, ink, outline)
        _number(picture, style, steps, np.array([x, style.number_y + drop]), ink, outline)
    if style.serial and card.id:
        stamp(picture, lettering(card.id[1:], style.theme.font, 11), np.subtract(picture.shape[1::-1], (32, 25)), line)
    return on_paper(picture, rng, style.grain)


def _number(picture: Picture, style: CardStyle, steps: int, xy: Array, ink: Colour, rim: tuple[Colour, int]) -> None:
    look, size, line = style.numbers, style.number_size, contrasting(style.paper)
    colour = ink if look in ("coloured", "outlined", "coloured pips") else line
    if look in ("badge", "white badge", "dice"):
        corners = 4 if look == "dice" else style.badge_corners
        plate = ring_xy(xy, size * (0.72 if corners == 4 else 0.56), corners, np.pi / corners)
        ground = WHITE if look == "white badge" else ink
        fill(picture, plate, ground)
        stroke(picture, plate, ink if look == "white badge" and ink != WHITE else rim[0], 3, closed=True)
        colour, size = contrasting(ground), size * (0.85 if look == "dice" else 0.64)
    if look in ("pips", "coloured pips", "dice"):
        for pip_xy in xy + dice_xy(steps) * size * 0.37:
            pip = ring_xy(pip_xy, size * (0.115 if steps < 10 else 0.09))
            fill(picture, pip, colour)
            if look == "coloured pips":
                stroke(picture, pip, rim[0], 1, closed=True)
        return
    outline = {"outlined": (rim[0], max(3, rim[1])), "coloured": rim}.get(look)
    stamp(picture, lettering(str(steps), style.theme.font, size, size * 1.12), xy, colour, outline)


def betting_card_back(theme: Theme, horse: Horse) -> Picture:
    width, height = 44 * CARD_PIXELS_PER_MM, 66 * CARD_PIXELS_PER_MM
    picture = np.full((height, width, 3), WHITE, np.uint8)
    fill(picture, box_xy(14, 14, width - 15, height - 15), theme.inks[horse])
    draw_figure(picture, theme.figure, (width / 2, height / 2), (width * 0.6, width * 0.6), WHITE, (BLACK, 0))
    return picture


def race_card_back(theme: Theme) -> Picture:
    width, height = 63 * CARD_PIXELS_PER_MM, 88 * CARD_PIXELS_PER_MM
    picture = np.full((height, width, 3), WHITE, np.uint8)
    picture[18:-18, 18:-18] = np.multiply(theme.inks[Horse.BLUE], 0.4)
    draw_figure(picture, theme.figure, (width / 2, height / 2), (width * 0.5, width * 0.5), WHITE, (BLACK, 0))
    return picture

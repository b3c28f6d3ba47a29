"""What stands around the track. No two things are alike, which lets the camera tell where on the board it looks."""

from random import Random

import numpy as np

from derby.kit.artwork.colours import INK, PAPER, SLATE, WHITE, mix
from derby.kit.artwork.pen import Pen, curve

WOOD = "#6b4f3a"
BRICK = "#a8705a"
WATER = "#a9cbd3"
# Muted, so that nothing printed looks like a horse.
_CLOTHES = (PAPER, INK, "#c79a8b", "#8fa9bd", "#d9c58f", "#7f9684", "#a493ad", WHITE)


def blob(rng: Random, x: float, y: float, across: float, down: float, lobes: int = 8) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, lobes, endpoint=False)
    reach = np.array([rng.uniform(0.82, 1.08) for _ in angles])
    return curve(np.column_stack([x + across * reach * np.cos(angles), y + down * reach * np.sin(angles)]))


def tree(pen: Pen, rng: Random, x: float, y: float, r: float, leaf: str) -> None:
    pen.line([(x, y), (x + rng.uniform(-0.06, 0.06) * r, y + 0.95 * r)], WOOD, 0.17 * r)
    puffs = [
        (x + 0.46 * r * np.cos(angle), y - 0.2 * r + 0.38 * r * np.sin(angle), r * rng.uniform(0.3, 0.46))
        for angle in np.linspace(0, 2 * np.pi, rng.randint(5, 7), endpoint=False) + rng.random()
    ]
    for px, py, size in [*puffs, (x, y - 0.2 * r, 0.5 * r)]:
        pen.disc(px, py, size, mix(leaf, INK, 0.3))
    for px, py, size in [*puffs, (x, y - 0.2 * r, 0.5 * r)]:
        pen.disc(px - 0.06 * r, py - 0.08 * r, 0.8 * size, leaf)
    for _ in range(rng.randint(3, 6)):
        px, py = x + r * rng.uniform(-0.55, 0.4), y + r * rng.uniform(-0.7, 0.1)
        pen.disc(px, py, r * rng.uniform(0.06, 0.14), mix(leaf, PAPER, 0.55))


def pine(pen: Pen, rng: Random, x: float, y: float, r: float, leaf: str) -> None:
    pen.line([(x, y), (x, y + 0.95 * r)], WOOD, 0.15 * r)
    for tier in range(3):
        half, base = r * (0.68 - 0.16 * tier) * rng.uniform(0.9, 1.1), y + r * (0.65 - 0.42 * tier)
        pen.shape([(x - half, base), (x, base - 0.8 * r), (x + half, base)], mix(leaf, INK, 0.45))
        pen.shape([(x - half, base), (x, base - 0.8 * r), (x - 0.1 * half, base)], mix(leaf, INK, 0.15))


def sheep(pen: Pen, rng: Random, x: float, y: float, r: float, leaf: str) -> None:
    with pen.at(x, y, r / 5, mirror=rng.random() < 0.5):
        for leg in (-2, -1, 1.2, 2.1):
            pen.line([(leg, 1), (leg + rng.uniform(-0.3, 0.3), 3.6)], INK, 0.55)
        for puff in (-2, -0.7, 0.7, 1.8):
            for row in (-0.8, 0.7):
                pen.disc(puff, row + rng.uniform(-0.3, 0.3), 1.5, PAPER)
        pen.shape(blob(rng, 3.6, rng.uniform(-1.2, 1.8), 1.4, 1.05), INK)


def larkspur(pen: Pen, rng: Random, x: float, y: float, r: float, leaf: str) -> None:
    for stem in (-0.55, 0, 0.55):
        foot, tip = np.array([x + 0.3 * stem * r, y + r]), np.array([x + stem * r, y - r * rng.uniform(0.3, 1)])
        pen.line([foot, tip], mix(leaf, INK, 0.4), 0.35)
        petal = rng.choice((WHITE, PAPER, "#c9c6e6", "#77789f"))
        for share in (0.45, 0.6, 0.75, 0.88, 1):
            px, py = foot + share * (tip - foot)
            pen.disc(px + rng.uniform(-0.1, 0.1) * r, py, r * (0.3 - 0.18 * share), petal)


def tuft(pen: Pen, rng: Random, x: float, y: float, r: float, leaf: str) -> None:
    for lean in (-0.7, 0, 0.7):
        tip = (x + r * (lean + rng.uniform(-0.2, 0.2)), y - r * rng.uniform(0.1, 0.9))
        pen.line([(x + 0.25 * lean * r, y + 0.6 * r), tip], mix(leaf, INK, 0.3), 0.45)


def pond(pen: Pen, rng: Random, x: float, y: float, across: float, down: float) -> None:
    pen.shape(blob(rng, x, y, across, down, 9), WATER, "#e9e2c6", 1.8)
    for _ in range(9):
        px, py = x + across * rng.uniform(-0.6, 0.45), y + down * rng.uniform(-0.55, 0.55)
        pen.line([(px, py), (px + rng.uniform(2, 6), py)], WHITE, 0.45)
    for px, py in ((-0.35, -0.2), (0.1, 0.3), (0.35, -0.25)):
        with pen.at(x + px * across, y + py * down, rng.uniform(0.8, 1.2), mirror=rng.random() < 0.5):
            pen.shape(curve([(-3.4, -1.6), (-3.4, -1.6), (0, -1), (2.4, -0.6), (1.8, 1.3), (-1.8, 1.3)]), WHITE, SLATE)
            pen.shape([(2.6, -2.8), (4.5, -2), (2.6, -1.6)], WOOD)
            pen.disc(1.9, -2.1, 1.15, SLATE)


def grandstand(pen: Pen, rng: Random, width: float) -> None:
    """From the origin at its top left; 40 high."""
    pen.box((2, 14, width - 4, 26), SLATE)
    for row in range(3):
        y = 21.5 + 6 * row
        seat = 5.0
        while seat < width - 5:
            pen.box((seat - 1.5, y, 3, 4), rng.choice(_CLOTHES), r=1.1)
            pen.disc(seat, y - 0.9, 1.15, rng.choice(("#f0d2b6", "#c79a72", "#8a6142")))
            seat += rng.choice((3.5, 3.8, 4.2, 7))
        pen.box((2, y + 3, width - 4, 1.2), "#aab3b8")
    pen.box((0, 37, width, 3.4), PAPER, SLATE)
    for post in np.linspace(2, width - 2, 4):
        pen.line([(post, 14), (post, 37)], PAPER, 1)
    for mast in np.linspace(12, width - 12, 4):
        pen.line([(mast, 8), (mast, 0)], INK, 0.4)
        pen.shape([(mast, 0), (mast + rng.uniform(5, 8), rng.uniform(1, 2.6)), (mast, 3.6)], rng.choice(_CLOTHES))
    _awning(pen, (7, width - 7), (-1, width + 1), 7, 15, 15)


def marquee(pen: Pen, x: float, y: float, size: float) -> None:
    with pen.at(x, y, size / 30):
        pen.box((-13, 0, 26, 12), PAPER, SLATE)
        pen.shape([(0, 2), (5, 12), (-5, 12)], INK)
        pen.line([(0, -11), (0, -16)], INK, 0.4)
        pen.shape([(0, -16), (5.5, -14.6), (0, -13)], WHITE)
        _awning(pen, (0, 0), (-15, 15), -11.5, 1, 7)


def stable(pen: Pen, x: float, y: float, size: float) -> None:
    with pen.at(x, y, size / 40):
        pen.box((-18, -2, 36, 14), PAPER, SLATE)
        pen.shape([(-20, -1), (-15, -10), (15, -10), (20, -1)], BRICK, WOOD)
        pen.shape([(-13, -1), (-6, -14), (1, -1)], PAPER, WOOD, 0.9)
        pen.disc(-6, -5.5, 2.2, WHITE, INK, 0.5)
        pen.line([(-6, -7), (-6, -5.5), (-4.8, -5)], INK)
        pen.box((-10.5, 2, 9, 10), WOOD)
        pen.line([(-10, 2.5), (-2, 11.5), (-2, 2.5), (-10, 11.5), (-10, 2.5), (-2, 2.5)], PAPER, 0.5)
        for door in (3, 10.5):
            pen.box((door, 2, 5, 10), INK)
            pen.box((door, 6.5, 5, 5.5), BRICK)


def windmill(pen: Pen, x: float, y: float, size: float) -> None:
    with pen.at(x, y, size / 44):
        pen.shape([(-8, 22), (-4.5, -4), (4.5, -4), (8, 22)], PAPER, SLATE, 0.4)
        pen.shape(curve([(-5.6, -3), (-5.6, -3), (0, -10), (5.6, -3), (5.6, -3)]), BRICK, WOOD)
        pen.box((-2, 15, 4, 7), WOOD, r=0.8)
        pen.box((0.5, 6, 2.4, 3.2), SLATE)
        for turn in range(28, 360, 90):
            with pen.at(0, -4, turn=turn):
                pen.box((5, 0, 14, 4.4), WHITE, WOOD, 0.4)
                pen.line([(0, 0), (19.5, 0)], WOOD, 0.9)
                for rung in (8.5, 12, 15.5):
                    pen.line([(rung, 0), (rung, 4.4)], WOOD, 0.25)
        pen.disc(0, -4, 1.2, INK)


def _awning(
    pen: Pen, ridge: tuple[float, float], eave: tuple[float, float], top: float, bottom: float, stripes: int
) -> None:
    above, below = np.linspace(*ridge, stripes + 1), np.linspace(*eave, stripes + 1)
    for index in range(stripes):
        colour = PAPER if index % 2 else BRICK
        left, right = below[index : index + 2]
        pen.box((left, bottom - 2, right - left, 4), colour, r=2)
        pen.shape([(above[index], top), (above[index + 1], top), (right, bottom), (left, bottom)], colour)

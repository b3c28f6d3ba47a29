"""What is printed around a track: patterns, plants, and decoys in the horses' own colours."""

import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.figures import draw_figure
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    hsv,
    mix,
    pick,
    random_ground,
    ring_xy,
    stroke,
)
from vision.reading import Array, Picture


def backdrop(rng: Generator, width: int, height: int, ground: Colour) -> Picture:
    """A plain, shaded or patterned sheet. Some patterns repeat exactly, which is hard on feature matching."""
    pattern = pick(rng, ("plain", "plain", "shaded", "stripes", "checks", "dots", "rays", "patches"))
    second = mix(ground, pick(rng, (WHITE, BLACK, random_ground(rng))), rng.uniform(0.06, 0.22))
    shades = np.linspace(ground, second if pattern == "shaded" else ground, height).astype(np.uint8)
    picture = np.repeat(shades[:, None], width, 1)
    pitch = int(rng.integers(36, 110))
    if pattern == "stripes":
        slant = pick(rng, (0, height))
        for x in range(-height, width, 2 * pitch):
            fill(picture, np.array([[x, 0], [x + pitch, 0], [x + pitch + slant, height], [x + slant, height]]), second)
    elif pattern in ("checks", "dots"):
        for row, y in enumerate(range(0, height, pitch)):
            for x in range(row % 2 * pitch, width, 2 * pitch):
                mark = box_xy(x, y, x + pitch, y + pitch) if pattern == "checks" else ring_xy((x, y), pitch / 4)
                fill(picture, mark, second)
    elif pattern == "rays":
        centre = rng.random(2) * (width, height)
        for pair in ring_xy(centre, width + height, 36).reshape(-1, 2, 2):
            fill(picture, np.vstack([centre, pair]), second)
    elif pattern == "patches":
        for centre in rng.random((30, 2)) * (width, height):
            patch = ring_xy(centre, rng.uniform(0.03, 0.14) * width, int(rng.integers(4, 12)), rng.random())
            fill(picture, patch, mix(ground, second, rng.uniform(0.4, 1)))
    return picture


def decorate(picture: Picture, rng: Generator, theme: Theme, count: int) -> None:
    motifs = [pick(rng, (_bush, _bush, _dot, _horse, _flag, _flower, _star, _crowd, _fence)) for _ in range(4)]
    motifs += [_dot, _horse]
    for centre_xy in rng.random((count, 2)) * picture.shape[1::-1]:
        pick(rng, motifs)(picture, rng, theme, centre_xy, pick(rng, list(theme.inks.values())))


def _bush(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    for _ in range(7):
        leaf = hsv(rng.uniform(90, 145), rng.uniform(0.35, 0.75), rng.uniform(0.3, 0.65))
        fill(picture, ring_xy(xy + rng.normal(0, 13, 2), rng.uniform(6, 17)), leaf)


def _dot(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    dot = ring_xy(xy, rng.uniform(6, 25))
    fill(picture, dot, ink)
    if rng.random() < 0.5:
        stroke(picture, dot, pick(rng, (WHITE, BLACK)), 2, closed=True)


def _horse(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    size = rng.uniform(36, 100)
    draw_figure(picture, theme.figure, (xy[0], xy[1]), (size, size), ink, (BLACK, int(rng.integers(3))))


def _flag(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    size = rng.uniform(24, 46)
    stroke(picture, xy + size * np.array([[0, 0], [0, 1.5]]), BLACK, 2)
    fill(picture, xy + size * np.array([[0, 0], [1, 0.35], [0, 0.7]]), ink)


def _flower(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    size = rng.uniform(5, 11)
    for petal_xy in ring_xy(xy, size * 1.3, 5, rng.random()):
        fill(picture, ring_xy(petal_xy, size), ink)
    fill(picture, ring_xy(xy, size * 0.7), contrasting(ink))


def _star(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    spokes = ring_xy((0, 0), rng.uniform(12, 30), 10, rng.random())
    spokes[::2] *= 0.45
    fill(picture, xy + spokes, ink)


def _crowd(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    for seat_xy in xy + rng.normal(0, (38, 12), (14, 2)):
        fill(picture, ring_xy(seat_xy, 8), pick(rng, list(theme.inks.values())))
        fill(picture, ring_xy(seat_xy - np.array([0, 9]), 5), hsv(25, 0.4, rng.uniform(0.4, 0.95)))


def _fence(picture: Picture, rng: Generator, theme: Theme, xy: Array, ink: Colour) -> None:
    paint = pick(rng, (WHITE, hsv(28, 0.6, 0.45)))
    stroke(picture, xy + np.array([[0, 7], [100, 7]]), paint, 3)
    for x in range(0, 101, 20):
        stroke(picture, xy + np.array([[x, 0], [x, 22]]), paint, 3)

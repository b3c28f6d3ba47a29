"""Boards of no game in particular, so that the horse model learns pieces and not a race track's print."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.tracks import random_track
from tools.simulator.render.surfaces import clouds, from_hsv
from vision.reading import Array, Picture

PRINT_PX = 800  # the long side


def random_print(rng: Generator) -> Picture:
    """A race track, or print that is much busier than any, or a plain grid."""
    kind = rng.random()
    if kind < 0.55:
        picture = random_track(rng).picture
        shrink = PRINT_PX / max(picture.shape)
        return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    wh = (PRINT_PX, int(PRINT_PX * rng.uniform(0.6, 1)))
    if kind < 0.67:
        return _grid(rng, wh)
    picture = _painting(rng, wh)
    for _ in range(rng.integers(1, 5)):
        other = _pattern(rng, wh) if rng.random() < 0.45 else _painting(rng, wh)
        region = clouds(rng, wh, (rng.uniform(80, 400),) * 2) > rng.uniform(-0.5, 0.8)
        cv2.copyTo(other, region.astype(np.uint8), picture)
    _marks(picture, rng, int(rng.integers(10, 150)))
    return picture


def any_ink(rng: Generator) -> list[float]:
    hue = rng.uniform(0, 360) if rng.random() < 0.6 else rng.uniform(15, 110)  # earth, sand and grass are common
    return (255 * from_hsv(hue, rng.random() ** 0.9, rng.uniform(0.02, 1) ** 0.45)).tolist()


def _grid(rng: Generator, wh: tuple[int, int]) -> Picture:
    """Lines on pale paper, with some squares filled in."""
    paper = 255 * from_hsv(rng.uniform(20, 60), rng.uniform(0, 0.25), rng.uniform(0.75, 1))
    picture, side, filled = np.full((*wh[::-1], 3), paper, np.uint8), int(rng.integers(35, 100)), rng.random() / 2
    ink = any_ink(rng) if rng.random() < 0.5 else [rng.uniform(20, 150)] * 3
    for x in range(side // 2, wh[0] - side, side):
        for y in range(side // 2, wh[1] - side, side):
            cv2.rectangle(picture, (x, y), (x + side, y + side), ink, -1 if rng.random() < filled else 2)
    _marks(picture, rng, int(rng.integers(0, 25)))
    return picture


def _painting(rng: Generator, wh: tuple[int, int]) -> Picture:
    base = np.array(any_ink(rng))
    inks = np.array([base + rng.random() * (any_ink(rng) - base) for _ in range(5)]) * rng.uniform(0.6, 1.1, (5, 1))
    palette = cv2.resize(np.clip(inks, 0, 255).astype(np.uint8)[None], (256, 1))
    mix = sum(rng.uniform(3, 32) * clouds(rng, wh, tuple(grain * rng.uniform(0.6, 1.6, 2))) for grain in (4, 12, 50))
    return cv2.LUT(cv2.cvtColor(cv2.convertScaleAbs(mix + 128), cv2.COLOR_GRAY2BGR), palette)


def _pattern(rng: Generator, wh: tuple[int, int]) -> Picture:
    side = int(rng.integers(14, 110))
    tile = np.full((side, side, 3), any_ink(rng), np.uint8)
    if rng.random() < 0.4:
        tile[: side // 2, : side // 2] = tile[side // 2 :, side // 2 :] = any_ink(rng)
    else:
        cv2.circle(tile, (side // 2, side // 2), int(side * rng.uniform(0.15, 0.48)), any_ink(rng), -1, cv2.LINE_AA)
    if rng.random() < 0.5:
        cv2.rectangle(tile, (0, 0), (side, side), any_ink(rng), int(rng.integers(1, 5)))
    turn = cv2.getRotationMatrix2D((0, 0), float(rng.choice([0, 0, 45, rng.uniform(0, 90)])), 1)
    return cv2.warpAffine(tile, turn, wh, borderMode=cv2.BORDER_WRAP)


def _marks(picture: Picture, rng: Generator, count: int) -> None:
    for _ in range(count):
        xy, kind = (rng.random(2) * picture.shape[1::-1]).astype(int), rng.integers(4)
        if kind == 0:
            cv2.line(picture, xy, xy + rng.integers(-150, 150, 2), any_ink(rng), int(rng.integers(1, 7)), cv2.LINE_AA)
        elif kind == 1:
            cv2.putText(
                picture, str(rng.integers(99)), xy, cv2.FONT_HERSHEY_DUPLEX, rng.uniform(0.4, 1.3), any_ink(rng), 2
            )
        else:
            print_spot(picture, rng, xy, rng.uniform(4, 26), any_ink(rng))


def print_spot(picture: Picture, rng: Generator, xy: Array, radius: float, ink: list[float]) -> None:
    """A disc or a blot, perhaps with a rim or a printed shadow."""
    corners = int(rng.choice([24, 24, 4, 9]))
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + rng.uniform(0, 7)
    radii = radius * (rng.uniform(0.5, 1.4, corners) if corners == 9 else np.ones(corners))
    outline = np.round((xy + np.c_[np.cos(angles), np.sin(angles)] * radii[:, None]) * 8).astype(np.int32)
    if rng.random() < 0.15:
        cv2.fillPoly(picture, [outline + rng.integers(-30, 30, 2).astype(np.int32)], (50, 50, 50), cv2.LINE_AA, 3)
    cv2.fillPoly(picture, [outline], ink, cv2.LINE_AA, 3)
    if rng.random() < 0.5:
        cv2.polylines(
            picture, [outline], True, (int(rng.choice([30, 240])),) * 3, int(rng.integers(1, 3)), cv2.LINE_AA, 3
        )


def print_stall(picture: Picture, xy: Array, radius: float, ink: list[float], rim: int, rim_px: int) -> None:
    """A disc with a rim of the grey `rim`."""
    for colour, size in (((rim,) * 3, radius + rim_px), (ink, radius)):
        cv2.circle(picture, np.round(xy * 8).astype(int), round(size * 8), colour, -1, cv2.LINE_AA, 3)

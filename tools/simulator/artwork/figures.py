"""Drawings of horses. A figure is (height, width, 2) uint8: the silhouette, and the lines drawn on it."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.ink import Colour, fill, fitted, pick, ring_xy, stamp, stroke
from vision.reading import Array, Picture, Point

_SHEET = 400  # pixels a side; the coordinates below are on this sheet

# For each leg, hind pair first: the angles in degrees of its upper and lower half, forward from straight down.
_GAITS = (
    ((-8, -2), (8, 0), (-4, 0), (8, 4)),  # standing
    ((-35, -25), (20, -12), (-22, -30), (62, -8)),  # trotting
    ((-52, -72), (-32, -50), (52, 30), (76, 62)),  # at full stretch
    ((28, 52), (5, 30), (-12, -62), (35, -48)),  # gathered
)

_KNIGHT = (
    (100, 340), (104, 250), (122, 170), (160, 108), (200, 82), (212, 44), (236, 86), (268, 116), (326, 190),
    (322, 216), (292, 228), (262, 200), (222, 188), (226, 226), (268, 284), (280, 340),
)  # fmt: skip
_BUST = (
    (60, 270), (92, 190), (140, 126), (196, 96), (198, 52), (222, 84), (240, 54), (248, 102), (282, 150), (338, 232),
    (330, 262), (296, 266), (252, 222), (218, 204), (204, 250), (210, 332), (130, 316),
)  # fmt: skip


def random_figure(rng: Generator) -> Array:
    body, lines = np.zeros((_SHEET, _SHEET), np.uint8), np.zeros((_SHEET, _SHEET), np.uint8)
    pick(rng, (_whole_horse, _whole_horse, _whole_horse, _head, _head, _toy))(rng, body, lines)
    figure = np.dstack([body, cv2.min(lines, body) if rng.random() < 0.7 else np.zeros_like(lines)])
    left, top, width, height = cv2.boundingRect(body)
    figure = figure[top : top + height, left : left + width]
    return np.ascontiguousarray(figure[:, ::-1] if rng.random() < 0.5 else figure)


def draw_figure(
    picture: Picture, figure: Array, centre_xy: Point, box_wh: Point, colour: Colour, rim: tuple[Colour, int]
) -> None:
    sized = fitted(figure, *box_wh)
    stamp(picture, sized[..., 0], centre_xy, colour, rim)
    stamp(picture, sized[..., 1], centre_xy, rim[0])


def _limb(mask: Array, *joints: tuple[float, float, float]) -> None:
    """A smooth shape through (x, y, radius) joints."""
    for start, end in pairwise(joints):
        both = np.vstack([ring_xy(start[:2], start[2]), ring_xy(end[:2], end[2])])
        fill(mask, cv2.convexHull(both.astype(np.float32))[:, 0], 255)


def _whole_horse(rng: Generator, body: Array, lines: Array) -> None:
    plump, leg, nod = rng.uniform(0.85, 1.3), rng.uniform(38, 56), rng.uniform(0, 28)
    _limb(body, (135, 200, 36 * plump), (185, 206, 32 * plump), (235, 202, 37 * plump))
    poll = (282 + nod * 0.7, 112 + nod)
    _limb(body, (240, 190, 30 * plump), (*poll, 18 * plump), (poll[0] + 46, poll[1] + 36, 11 * plump))
    _limb(body, (poll[0] - 4, poll[1] - 10, 8), (poll[0] - 6, poll[1] - 36, 2))
    _limb(body, (108, 182, 7), (76, 184, 13), (rng.uniform(30, 66), rng.uniform(190, 262), 4))
    for hip_x, angles in zip((126, 140, 234, 244), pick(rng, _GAITS), strict=True):
        upper, lower = np.radians(np.add(angles, rng.normal(0, 5, 2)))
        knee = hip_x + leg * 1.15 * np.sin(upper), 216 + leg * 1.15 * np.cos(upper)
        hoof = knee[0] + leg * np.sin(lower), knee[1] + leg * np.cos(lower)
        _limb(body, (hip_x, 212, 19 * plump), (*knee, 8 * plump), (*hoof, 7 * plump))
    fill(lines, ring_xy((poll[0] + 9, poll[1] + 2), 4), 255)
    for along in np.linspace(0.15, 0.9, 6):
        root = np.array([212, 172]) * (1 - along) + np.array([poll[0] - 16, poll[1] - 10]) * along
        stroke(lines, np.array([root, root + np.array([12, 8])]), 255, 3)
    extra = pick(rng, ("", "", "jockey", "rockers", "pole"))
    if extra == "jockey":
        _limb(body, (196, 176, 10), (172, 138, 15), (214, 118, 13), (250, 146, 5))
        fill(body, ring_xy((230, 96), 15), 255)
    elif extra == "rockers":
        sweep = np.linspace(-1, 1, 20)
        stroke(body, np.stack([186 + 150 * sweep, 222 + 2 * leg - 42 * sweep**2], 1), 255, 12)
    elif extra == "pole":
        stroke(body, np.array([[192, 70], [192, 340]]), 255, 8)
    if rng.random() < 0.4:
        stroke(lines, np.array([[164, 168], [166, 212], [208, 212], [210, 168]]), 255, 4)


def _head(rng: Generator, body: Array, lines: Array) -> None:
    knight = rng.random() < 0.55
    outline = np.array(_KNIGHT if knight else _BUST, float)
    outline += rng.normal(0, 4, outline.shape)
    for _ in range(int(rng.integers(3))):  # corner cutting rounds an angular drawing
        following = np.roll(outline, -1, 0)
        outline = np.stack([0.8 * outline + 0.2 * following, 0.2 * outline + 0.8 * following], 1).reshape(-1, 2)
    fill(body, outline, 255)
    if knight and rng.random() < 0.6:
        _limb(body, (96, 345, 16), (286, 345, 16))
    mane = np.array([[118, 240], [132, 180], [160, 136], [194, 110]], float)
    if rng.random() < 0.5:
        for x, y in mane:
            _limb(body, (x, y, 20), (x - 44, y - 8, 3))
    stroke(lines, mane + np.array([14, 8]), 255, 4)
    fill(lines, ring_xy((246, 138), 8), 255)


def _toy(rng: Generator, body: Array, lines: Array) -> None:
    """A blocky wooden horse."""
    leg, girth = rng.uniform(270, 330), rng.uniform(16, 24)
    _limb(body, (126, 210, 40), (240, 210, 40))
    for x in (108, 256):
        _limb(body, (x, 220, girth), (x + rng.uniform(-14, 14), leg, girth))
    _limb(body, (244, 200, 32), (264, 110, 32), (326, 134, 24))
    _limb(body, (254, 90, 12), (248, 56, 4))
    _limb(body, (96, 186, 9), (56, 232, 13))
    fill(lines, ring_xy((278, 106), 7), 255)
    stroke(lines, ring_xy((180, 176), 36), 255, 4, closed=True)

"""From one click on each space to the spaces' outlines."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from editions.teach.track.borders import PRINTED, Border, find_borders
from editions.teach.track.edges import Edges, as_complex, as_xy, unit
from vision.reading import Array, Picture, Point

WORKING_SIDE = 1200  # px; a hairline still shows, and a whole track takes under a second
LONE_SPACE = 0.04  # of the picture: half the side of the square given to a click whose space is not found
MIN_AREA = 100  # square px; less is left when one space is clicked twice
MARGIN = 4.0  # px beyond the inside of each rail: a horse that stands on the rail is still on its space
SHARP_TURN = 0.6  # the sine of a turn within one space that may be a square corner instead of a bend
TOLERANCE = 1.0  # px by which an outline may cut a curve, to keep its points few


def outline_spaces(picture: Picture, clicks: Sequence[Point] | Array) -> list[Array]:
    """An (n, 2) outline for each click. Clicks are in race order, each somewhere near the middle of its space."""
    scale = WORKING_SIDE / max(picture.shape[:2])
    points = as_complex(clicks) * scale
    outlines = list(points[:, None] + LONE_SPACE * WORKING_SIDE * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]))
    if len(points) > 1:
        edges = Edges(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        for index, pair in enumerate(pairwise(find_borders(edges, points))):
            outline = outline_between(edges, *pair)
            if cv2.contourArea(as_xy(outline)) > MIN_AREA:
                outlines[index] = outline
    corner = np.array(picture.shape[1::-1], np.float32) - 1
    return [(as_xy(outline) / scale).clip(0, corner) for outline in outlines]


def outline_between(edges: Edges, first: Border, second: Border) -> Array:
    left = _rail(edges, first.left, second.left, first.forward, second.forward)
    right = _rail(edges, first.right, second.right, first.forward, second.forward)
    before, after = 1j * MARGIN * first.forward, 1j * MARGIN * second.forward
    left, right = left - np.linspace(before, after, len(left)), right + np.linspace(before, after, len(right))
    return np.concatenate([left, right[::-1]])


def _rail(edges: Edges, start: complex, end: complex, leaving: complex, arriving: complex) -> Array:
    """The curve from one border's end to the next: about square to both, and bent to follow the print."""
    chord = end - start
    if abs(chord) < 4 * TOLERANCE:
        return np.array([start, end])
    square = np.angle(np.array([leaving, arriving]) / unit(chord)).clip(-1.4, 1.4)
    tried = np.radians(np.linspace(-15, 15, 11))
    out, back = (angles[..., None] for angles in np.meshgrid(*(np.append(angle + tried, 0) for angle in square)))
    handle = chord / 3 / np.cos((out - back) / 4) ** 2  # at this length a cubic curve is nearly a circle's arc
    t = np.linspace(0, 1, 25)
    curves = (
        (1 - t) ** 3 * start
        + 3 * t * (1 - t) ** 2 * (start + handle * np.exp(1j * out))
        + 3 * t**2 * (1 - t) * (end - handle * np.exp(1j * back))
        + t**3 * end
    )
    score = edges.support(curves, np.gradient(curves, axis=-1)).mean(axis=-1)
    score -= 0.5 * (np.hypot(out - square[0], back - square[1]) + 0.3 * np.hypot(out, back))[..., 0]
    if abs((arriving / leaving).imag) > SHARP_TURN:
        corner = start + leaving * (chord / arriving).imag / (leaving / arriving).imag
        sides = np.linspace([start, corner], [corner, end], len(t))
        if edges.support(sides, np.array([leaving, arriving])).mean() > max(score.max(), PRINTED) + 0.1:
            return np.array([start, corner, end])
    best = curves.reshape(-1, len(t))[score.argmax()]
    return as_complex(cv2.approxPolyDP(as_xy(best), TOLERANCE, False))

"""Finds the six coloured spots on the start."""

from itertools import permutations

import cv2
import numpy as np

from editions.teach.track.edges import Edges, peaks
from engine import HORSES, Horse
from vision.reading import Array, Picture, Point

ROOM = 48  # px: the side of one stall's share of the start, in the picture that is searched
HUES = np.array([0, 28, 51, 130, 215, 282])  # degrees, in the order of HORSES
HUE_SPREADS = np.array([14, 11, 11, 35, 22, 28])  # degrees by which printers and lamps move each
MAX_HUE_ERROR = 2.2  # spreads
BRIGHTEST_INKS = np.array([195, 215, 240])  # the most blue, green and red among the six, under white light
MIN_CHROMA = 25  # levels between a spot's strongest channel and its weakest
UNEVEN = 1.7  # stalls stand evenly; if one has this many times another's room, a spot was taken twice
SPOTS_TRIED = 8


def propose_stalls(picture: Picture, start: Array) -> dict[Horse, Point]:
    """All six stalls inside the start's outline, or none if the print does not clearly show them."""
    outline = np.asarray(start, np.float32)
    area = cv2.contourArea(outline)
    if area < len(HORSES) * 8**2:
        return {}
    scale = ROOM / np.sqrt(area / len(HORSES))
    corner = outline.min(axis=0) - ROOM / scale
    size = (np.ptp(outline, axis=0) * scale).astype(int) + 2 * ROOM
    warp = np.column_stack([np.eye(2), -corner]) * scale
    copy = cv2.warpAffine(cv2.GaussianBlur(picture, (0, 0), 0.4 / scale), warp, size, borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.fillPoly(np.zeros(copy.shape[:2], np.uint8), [((outline - corner) * scale).astype(np.int32)], 1)
    spots, clearness, radius = _spots(Edges(copy), cv2.distanceTransform(inside, cv2.DIST_L2, 3))
    if len(spots) < len(HORSES):
        return {}
    inks = np.array([_ink(copy, spot, radius) for spot in spots])
    # Under a strongly coloured lamp, the six inks themselves say what white is.
    balanced = inks * (BRIGHTEST_INKS / inks[: len(HORSES)].max(axis=0).clip(1))
    orders, horses = np.array(list(permutations(range(len(spots)), len(HORSES)))), np.arange(len(HORSES))
    for errors in map(_hue_errors, (inks, balanced)):
        costs = errors**2 + 12 * (1 - clearness[:, None] / np.median(clearness[: len(HORSES)])).clip(0)
        order = orders[costs[orders, horses].sum(axis=1).argmin()]
        if errors[order, horses].max() <= MAX_HUE_ERROR:
            break
    else:
        return {}
    places = np.array(spots)[order, ::-1] / scale + corner
    nearest = np.sort(np.linalg.norm(places - places[:, None], axis=2), axis=1)[:, 1]
    if nearest.max() > UNEVEN * nearest.min():
        return {}
    return {horse: (float(x), float(y)) for horse, (x, y) in zip(HORSES, places, strict=True)}


def _spots(edges: Edges, depth: Array) -> tuple[list[tuple[int, int]], Array, int]:
    """The (row, column) of things with edges all round them, how clear each is, and their common radius."""
    doubled = edges.strength * np.exp(2j * edges.angle) * (depth > 2)
    parts = doubled.real.astype(np.float32), doubled.imag.astype(np.float32)
    best: tuple[list[tuple[int, int]], Array, int] = [], np.zeros(1), 0
    for radius in range(ROOM // 8, ROOM // 2):
        span = np.arange(-radius - 4, radius + 5)
        around = span + 1j * span[:, None]
        ring = np.exp(-(((abs(around) - radius) / (1 + 0.1 * radius)) ** 2))
        kernel = -np.exp(2j * np.angle(around)) * ring / ring.sum()
        score = cv2.filter2D(parts[0], -1, kernel.real) + cv2.filter2D(parts[1], -1, kernel.imag)
        apart = max(round(1.4 * radius), ROOM // 3)
        spots = peaks(score * (depth > 0.7 * radius), SPOTS_TRIED, (apart, apart))
        clearness = np.array([score[spot] for spot in spots])
        if clearness[: len(HORSES)].sum() > best[1][: len(HORSES)].sum():
            best = spots, clearness, radius
    return best


def _ink(picture: Picture, spot: tuple[int, int], radius: int) -> Array:
    """A spot's ink is what differs from the ground and is most vivid."""
    rows, columns = np.indices(picture.shape[:2])
    distance = np.hypot(rows - spot[0], columns - spot[1])
    within = picture[distance <= 1.1 * radius].astype(np.float32)
    ground = np.median(picture[(distance > 1.25 * radius) & (distance < 1.6 * radius)], axis=0)
    inkiness = np.ptp(within, axis=1) * np.linalg.norm(within - ground, axis=1)
    return np.median(within[inkiness >= np.quantile(inkiness, 0.75)], axis=0)


def _hue_errors(inks: Array) -> Array:
    """(inks, horses): how far each ink is from each horse's colour."""
    hues = cv2.cvtColor(inks[None].astype(np.float32) / 255, cv2.COLOR_BGR2HSV)[0, :, :1]
    errors = abs((hues - HUES + 180) % 360 - 180) / HUE_SPREADS
    return np.where(np.ptp(inks, axis=1, keepdims=True) < MIN_CHROMA, 2 * MAX_HUE_ERROR, errors)

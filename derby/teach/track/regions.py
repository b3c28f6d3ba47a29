"""From the model's maps to regions, outlines and points. Lengths are px of a map, of which a board has about 1000."""

import cv2
import numpy as np

from vision.reading import Array

CORE = 0.45  # the depth above which a pixel is well inside a space or a slot
MIN_CORE = 60  # square px; a smaller core is a speck
LEVELS = 9  # of depth, from the cores down to the outlines
STEPS_A_LEVEL = 6  # px that a region may grow at each
TOLERANCE = 1.2  # px by which an outline may cut a curve, to keep its points few
PEAK_ROOM = 17  # px: the side of the square in which a peak is the highest point

_AROUND = np.ones((3, 3), np.uint8)
_BESIDE = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def split(depth: Array, within: Array) -> Array:
    """Each pixel's region, counting from 1. Cores grow downhill until they meet, as in a watershed."""
    _, cores, stats, _ = cv2.connectedComponentsWithStats((depth > CORE).astype(np.uint8), connectivity=4)
    kept = stats[:, cv2.CC_STAT_AREA] >= MIN_CORE
    kept[0] = False
    labels = (np.cumsum(kept) * kept).astype(np.uint16)[cores]
    for level in np.linspace(CORE, 0, LEVELS + 1)[1:]:
        labels = grown(labels, STEPS_A_LEVEL, within & (depth >= level))
    return labels


def grown(labels: Array, steps: int, within: Array | bool = True) -> Array:
    labels = labels.copy()
    for step in range(steps):
        np.copyto(labels, cv2.dilate(labels, _AROUND if step % 2 else _BESIDE), where=(labels == 0) & within)
    return labels


def means(labels: Array, values: Array) -> Array:
    """For each region, and at 0 for what is in none."""
    return np.bincount(labels.ravel(), values.ravel()) / np.bincount(labels.ravel()).clip(1)


def outline(region: Array) -> Array:
    """(n, 2), round the largest part of a mask."""
    contours = cv2.findContours(cv2.dilate(region.astype(np.uint8), _BESIDE), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return cv2.approxPolyDP(max(contours[0], key=cv2.contourArea), TOLERANCE, True)[:, 0].astype(np.float32)


def middle(region: Array) -> Array:
    """The point of a mask that is nearest to its centre, which may lie outside it."""
    points = cv2.findNonZero(region.astype(np.uint8)).reshape(-1, 2)
    return points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]


def peaks(heat: Array, least: float) -> Array:
    """(n, 2), the highest first."""
    highest = (heat >= cv2.dilate(heat, np.ones((PEAK_ROOM, PEAK_ROOM)))) & (heat > least)
    points = cv2.connectedComponentsWithStats(highest.astype(np.uint8))[3][1:].round().astype(int)
    return points[np.argsort(-heat[points[:, 1], points[:, 0]])]

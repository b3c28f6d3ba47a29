"""Geometry of a card's four corners, each set a (4, 2) array."""

import cv2
import numpy as np

from vision.reading import Array, Picture


def rectangle(width: float, height: float) -> Array:
    """Centred on the origin, from the top left, clockwise."""
    return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)


def homography(from_xy: Array, to_xy: Array) -> Array:
    return cv2.getPerspectiveTransform(from_xy.astype(np.float32), to_xy.astype(np.float32))


def area(corners_xy: Array) -> float:
    return float(cv2.contourArea(corners_xy.astype(np.float32)))


def sides(corners_xy: Array) -> tuple[float, float]:
    """The mean length of the top and bottom, and that of the left and right."""
    top, right, bottom, left = np.linalg.norm(corners_xy[[1, 2, 3, 0]] - corners_xy, axis=1)
    return float(top + bottom) / 2, float(left + right) / 2


def grown(corners_xy: Array, factor: float) -> Array:
    centre = corners_xy.mean(axis=0)
    return centre + (corners_xy - centre) * factor


def overlap(a_xy: Array, b_xy: Array) -> float:
    """The share of the smaller that the other covers."""
    if (a_xy.min(axis=0) > b_xy.max(axis=0)).any() or (b_xy.min(axis=0) > a_xy.max(axis=0)).any():
        return 0.0
    # OpenCV finds no intersection between outlines whose sides coincide, hence the hair's breadth.
    a, b = (cv2.convexHull(xy.astype(np.float32)) for xy in (a_xy, grown(b_xy, 1.001) + 0.013))
    return float(cv2.intersectConvexConvex(a, b)[0]) / max(min(area(a_xy), area(b_xy)), 1.0)


def gap(a_xy: Array, b_xy: Array) -> float:
    """The worst corner's distance, in card lengths."""
    return float(np.linalg.norm(a_xy - b_xy, axis=1).max()) / max(*sides(a_xy), 1.0)


def filled(corners_xy: Array, shape: tuple[int, ...]) -> Array:
    """A boolean mask of the card."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.round(corners_xy * 8).astype(np.int32), 1, shift=3)
    return mask.view(bool)


def cut_card(image: Picture, corners_xy: Array) -> Picture:
    """The card squared and upright, at the size it has in the picture."""
    corners_xy = np.asarray(corners_xy, np.float64)
    width, height = (max(2, round(side)) for side in sides(corners_xy))
    upright = rectangle(width, height) + np.array([width - 1, height - 1]) / 2
    return cv2.warpPerspective(
        image, homography(corners_xy, upright), (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )

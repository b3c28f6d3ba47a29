"""Homographies, and the four corners of a card or a board."""

import cv2
import numpy as np

from vision.reading import Array, Picture, Quad

# Focal length as a share of the picture's long side: a 64 degree lens, usual for webcams and phones.
USUAL_FOCAL = 0.8


def project(homography: Array, xy: Array) -> Array:
    """Points (..., 2) through a homography."""
    xyw = np.asarray(xy, np.float64) @ homography[:, :2].T + homography[:, 2]
    return xyw[..., :2] / xyw[..., 2:]


def homography(source: Quad, target: Quad) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def rectangle(width: float, height: float, *, centred: bool = False) -> Quad:
    """Clockwise from the top left. That corner is at the origin, or else the centre is."""
    return (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - 0.5 * centred) * (width, height)


def corners_of(picture: Picture) -> Quad:
    return rectangle(picture.shape[1], picture.shape[0])


def sides(quads: Array) -> Array:
    """(..., 4): the lengths of the top, right, bottom and left, for one quad or many."""
    return np.linalg.norm(quads[..., [1, 2, 3, 0], :] - quads, axis=-1)


def size(quad: Quad) -> tuple[float, float]:
    """The mean length of the top and bottom, and that of the left and right."""
    top, right, bottom, left = sides(quad)
    return float(top + bottom) / 2, float(left + right) / 2


def area(quad: Quad) -> float:
    return float(cv2.contourArea(quad.astype(np.float32)))


def grown(quad: Quad, factor: float) -> Quad:
    centre = quad.mean(axis=0)
    return centre + (quad - centre) * factor


def overlap(a: Quad, b: Quad) -> float:
    """The share of the smaller that the other covers."""
    if (a.min(axis=0) > b.max(axis=0)).any() or (b.min(axis=0) > a.max(axis=0)).any():
        return 0.0
    # OpenCV finds no intersection between outlines whose sides coincide, hence the hair's breadth.
    hulls = (cv2.convexHull(xy.astype(np.float32)) for xy in (a, grown(b, 1.001) + 0.013))
    return float(cv2.intersectConvexConvex(*hulls)[0]) / max(min(area(a), area(b)), 1.0)


def gap(a: Quad, b: Quad) -> float:
    """The worst corner's distance, in lengths of `a`."""
    return float(np.linalg.norm(a - b, axis=1).max()) / max(*size(a), 1.0)


def meet(lines: list[Array]) -> Quad:
    """The corners of the top, right, bottom and left sides, each given as points (n, 2) along it."""
    fitted = (cv2.fitLine(xy.astype(np.float32, order="C"), cv2.DIST_HUBER, 0, 0.01, 0.01).ravel() for xy in lines)
    equations = np.array([(dy, -dx, dx * y - dy * x) for dx, dy, x, y in fitted], float)
    corners = np.cross(np.roll(equations, 1, axis=0), equations)
    return corners[:, :2] / np.where(np.abs(corners[:, 2:]) < 1e-6, 1e-6, corners[:, 2:])


def filled(quad: Quad, shape: tuple[int, ...]) -> Array:
    """A boolean mask of the quad."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.round(quad * 8).astype(np.int32), 1, shift=3)
    return mask.view(bool)


def cut(
    photo: Picture, quad: Quad, wh: tuple[int, int] | None = None, margin: int = 0, interpolation: int = cv2.INTER_CUBIC
) -> Picture:
    """The quad as a picture with its first corner at the top left, and a margin. By default it keeps its size."""
    width, height = wh or (max(2, round(side)) for side in size(quad))
    finer = int(np.clip(np.ceil(sides(quad).max() / max(width, height) - 0.2), 1, 4))  # warping alone would alias
    whole = (width + 2 * margin, height + 2 * margin)
    to_cut = homography(quad, (rectangle(width, height) + margin) * finer - 0.5)
    large = cv2.warpPerspective(
        photo, to_cut, (whole[0] * finer, whole[1] * finer), flags=interpolation, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.resize(large, whole, interpolation=cv2.INTER_AREA)


def in_photo(xy: Array, quad: Quad, wh: tuple[int, int]) -> Array:
    """Points of the picture that `cut` gives, less its margin, as points of the photo."""
    return project(homography(rectangle(*wh), quad), xy)

"""Rough guesses at where a print lies in a frame, as homographies from the picture to the frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.board.landmarks import Template
from vision.geometry import corners_of, homography
from vision.reading import Array, Picture

MOST_FEATURES = 2500
# Lowe's ratio, looser than usual: a board repeats itself, and every guess is checked against the print anyway.
NEAREST_RATIO = 0.85
LEAST_INLIERS = 8
OUTLINE_SIDE_PX = 480
# Correlation of a print with its shifted self above which it could be mistaken for it.
REPEATS_ITSELF = 0.3


@dataclass(frozen=True, eq=False)
class Features:
    xy: Array  # (n, 2), in the picture as it was given
    descriptors: Array  # (n, 128), unit length

    @classmethod
    def of(cls, grey: Array, scale: float, squash: Array | None = None) -> "Features":
        """SIFT on the picture resized by `scale`, then seen through the 2x2 `squash`, which mimics a tilt."""
        small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        small = cv2.createCLAHE(2.5, (6, 6)).apply(small)
        warp = np.eye(2, 3)
        if squash is not None:
            corners = corners_of(small) @ squash.T
            warp = np.column_stack([squash, -corners.min(axis=0)])
            small = cv2.warpAffine(small, warp, np.ptp(corners, axis=0).astype(int).tolist())
        points, descriptors = cv2.SIFT_create(MOST_FEATURES, contrastThreshold=0.03).detectAndCompute(small, None)
        if not points:
            return cls(np.zeros((0, 2)), np.zeros((0, 128), np.float32))
        xy = (np.array([point.pt for point in points]) - warp[:, 2]) @ np.linalg.inv(warp[:, :2]).T
        return cls((xy + 0.5) / scale - 0.5, np.sqrt(descriptors / (descriptors.sum(axis=1, keepdims=True) + 1e-6)))

    def in_mirror(self) -> "Features":
        """The same points as a mirror shows them: SIFT's rows and angles reverse, so nothing is detected again."""
        cells = self.descriptors.reshape(-1, 4, 4, 8)[:, ::-1][..., [0, 7, 6, 5, 4, 3, 2, 1]]
        return Features(self.xy, cells.reshape(-1, 128))


def tilts() -> Iterator[Array]:
    """2x2 maps that foreshorten a print as a steep camera does, one for each direction."""
    for angle in np.radians([0, 90, 45, 135]):
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        yield np.diag([1.0, 0.62]) @ turn


def from_features(printed: Features, seen: Features, reach_px: float, mirrored: bool) -> Iterator[tuple[int, Array]]:
    """Up to two guesses, each with the number of features that back it."""
    if min(len(printed.xy), len(seen.xy)) < LEAST_INLIERS:
        return
    alike = (printed.in_mirror() if mirrored else printed).descriptors @ seen.descriptors.T
    rows, nearest = np.arange(len(alike)), alike.argmax(axis=1)
    best = alike[rows, nearest]
    alike[rows, nearest] = -1
    clear = (1 - best) < NEAREST_RATIO**2 * (1 - alike.max(axis=1))
    order = np.flatnonzero(clear)[np.argsort(-best[clear])]
    order = order[np.sort(np.unique(nearest[order], return_index=True)[1])]  # one partner for each feature seen
    flip = np.diag([-1.0 if mirrored else 1.0, 1.0, 1.0])  # the estimator refuses reflections
    source, target = printed.xy[order] * flip.diagonal()[:2], seen.xy[nearest[order]]
    for _ in range(2):
        if len(source) < LEAST_INLIERS:
            return
        plane, inliers = cv2.findHomography(source, target, cv2.USAC_MAGSAC, reach_px, maxIters=4000, confidence=0.999)
        if plane is None or inliers.sum() < LEAST_INLIERS:
            return
        yield int(inliers.sum()), plane @ flip
        source, target = source[inliers.ravel() == 0], target[inliers.ravel() == 0]


def outlines(image: Picture) -> list[Array]:
    """The frame's largest four-sided shapes, each (4, 2). They find a print too repetitive for features."""
    scale = OUTLINE_SIDE_PX / max(image.shape[:2])
    small = cv2.GaussianBlur(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), (5, 5), 0)
    masks = [cv2.dilate(cv2.Canny(small, low, 2 * low), np.ones((2, 2), np.uint8)) for low in (15, 35, 70)]
    for channel in cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2LAB)):
        masks.append(cv2.threshold(channel, 0, 255, cv2.THRESH_OTSU)[1])
    found: list[Array] = []
    for mask in masks:
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            hull = cv2.convexHull(contour)
            area = cv2.contourArea(hull)
            if len(hull) < 4 or not 0.06 < area / mask.size < 0.95:
                continue
            quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
            if len(quad) < 4 or cv2.contourArea(quad) > 1.08 * area:
                continue
            if all(corner_gap(quad, other) > 4 for other in found):
                found.append(quad)
    return [quad / scale for quad in sorted(found, key=cv2.contourArea, reverse=True)[:4]]


def corner_gap(quad: Array, other: Array) -> float:
    """How far the corners of one four-sided shape are from the other's at worst, whichever way round they go."""
    return float(np.linalg.norm(quad[:, None] - other, axis=2).min(axis=1).max())


def onto(picture: Picture, quad: Array) -> Iterator[Array]:
    """The eight ways to lay a picture on a four-sided shape."""
    for ring in (quad, quad[::-1]):
        for turn in range(4):
            yield homography(corners_of(picture), np.roll(ring, turn, axis=0))


def look_alikes(printed: Template) -> list[Array]:
    """Maps of the picture onto itself under which much of it looks the same: turns, mirrors and shifts."""
    turns = list(onto(printed.picture, corners_of(printed.picture)))[1:]
    turns = [turn for turn in turns if np.linalg.cond(turn[:2, :2]) < 1.2]
    relief = cv2.GaussianBlur(printed.relief.astype(np.float32) - 128, (0, 0), 1.5)
    alikes = _shifts(relief, relief, printed.scale)
    if len(turns) == 7:  # it is square, and squares of two colours repeat one step on only if they are also turned
        height, width = printed.picture.shape[:2]
        quarter = np.array([[0, -width / height, width], [height / width, 0, 0], [0, 0, 1]])
        turned = cv2.resize(cv2.rotate(relief, cv2.ROTATE_90_CLOCKWISE), relief.shape[::-1])
        alikes += [shift @ quarter for shift in _shifts(relief, turned, printed.scale)[:4]]
    return alikes + turns


def _shifts(relief: Array, other: Array, scale: float) -> list[Array]:
    """Those that lay much of `other` on its like in `relief`, the best first."""
    shape = tuple(cv2.getOptimalDFTSize(side * 3 // 2) for side in relief.shape)
    spectrum = np.fft.rfft2(relief, shape) * np.fft.rfft2(other, shape).conj()
    echo = np.fft.fftshift(np.fft.irfft2(spectrum, shape)).astype(np.float32)
    peaks = np.argwhere((echo == cv2.dilate(echo, np.ones((15, 15)))) & (echo > REPEATS_ITSELF * (relief**2).sum()))
    peaks = peaks[np.argsort(-echo[tuple(peaks.T)])] - np.array(shape) // 2
    return [np.array([[1, 0, x / scale], [0, 1, y / scale], [0, 0, 1]]) for y, x in peaks[peaks.any(axis=1)][:8]]

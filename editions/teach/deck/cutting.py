"""Cuts the cards out of a photo, square and in their true proportions."""

import cv2
import numpy as np

from editions.teach.deck.quads import meet, sides
from vision.reading import Array, Picture

USUAL_FOCAL_LENGTH = 0.8  # of the photo's long side: a phone's main camera, or a webcam
SIZE_SLIP = 0.035  # an outline this much off the others' size has caught the wrong edge
SNAP_REACH = 0.03  # of the card's short side: how far an outline is moved on to an edge
SETTLED = 1e-3  # radians of tilt, or share of the focal length: a smaller step moves no corner by a pixel
WORK_SIDE = 160  # px, the card's short side while its edges are sought


def warp(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(float), homography).reshape(points.shape)


def rectangle(width: float, height: float) -> Array:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)


def cut(
    photo: Picture, quad: Array, wh: tuple[int, int], margin: int = 0, interpolation: int = cv2.INTER_CUBIC
) -> Picture:
    """The quadrilateral as a picture of size `wh`, its first corner at the top left, with a margin around it."""
    finer = int(np.clip(np.ceil(sides(quad).max() / max(wh) - 0.2), 1, 4))  # warping alone would alias
    size = (wh[0] + 2 * margin, wh[1] + 2 * margin)
    homography = cv2.getPerspectiveTransform(quad.astype(np.float32), (rectangle(*wh) + margin) * finer - 0.5)
    large = cv2.warpPerspective(
        photo, homography, (size[0] * finer, size[1] * finer), flags=interpolation, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)


def table_plane(quads: Array, photo_wh: tuple[int, int]) -> Array:
    """The homography to a view from straight above: the one in which the (n, 4, 2) cards are equal rectangles."""

    def homography(camera: Array) -> Array:
        focal = USUAL_FOCAL_LENGTH * max(photo_wh) * np.exp(camera[2])
        rays = np.array([[1, 0, -photo_wh[0] / 2], [0, 1, -photo_wh[1] / 2], [0, 0, focal]])
        return cv2.Rodrigues(np.array([camera[0], camera[1], 0.0]))[0] @ rays

    def errors(camera: Array) -> Array:
        flat = warp(quads, homography(camera))
        lengths = sides(flat)
        edges = (np.roll(flat, -1, 1) - flat) / lengths[..., None]
        skew = (edges * np.roll(edges, 1, 1)).sum(2)
        sizes = np.log(np.sort(lengths, 1))
        sizes -= sizes.mean(0).reshape(2, 2).mean(1).repeat(2)
        return np.concatenate([skew.ravel(), sizes.ravel(), camera * (0.01, 0.01, 0.03)])

    camera = np.zeros(3)
    for _ in range(15):
        now = errors(camera)
        weights = 1 / np.sqrt(1 + (now / 0.02) ** 2)  # a card with a wrong edge must not tilt the table
        slopes = np.stack([(errors(camera + nudge) - now) / 1e-4 for nudge in np.eye(3) * 1e-4], 1)
        step = np.clip(np.linalg.lstsq(slopes * weights[:, None], now * weights, rcond=None)[0], -0.2, 0.2)
        camera -= step
        if np.abs(step).max() < SETTLED:
            break
    return homography(camera)


def squared_up(photo: Picture, quads: list[Array]) -> Array:
    """Outlines of one photo's cards, moved on to their edges."""
    lying, flat, _ = from_above(photo, np.array(quads))
    sizes = sides(flat).reshape(-1, 2, 2).mean(1)
    size = np.percentile(sizes, 65, 0)  # more outlines fall inside the edge, on a printed frame, than outside
    wh = (round(WORK_SIDE * size[0] / size[1]), WORK_SIDE)
    return np.array(
        [_snapped(photo, _resized(photo, quad, wh, size / own), wh) for quad, own in zip(lying, sizes, strict=True)]
    )


def from_above(photo: Picture, quads: Array) -> tuple[Array, Array, float]:
    """The outlines, each starting along a long side; the same as seen from straight above, in card lengths; and the
    cards' long side over their short one."""
    plane = table_plane(quads, (photo.shape[1], photo.shape[0]))
    lengths = sides(warp(quads, plane))
    lying = np.array([np.roll(quad, int(side[0] < side[1]), 0) for quad, side in zip(quads, lengths, strict=True)])
    flat = warp(lying, plane)
    long, short = np.median(sides(flat).reshape(-1, 2), 0)
    return lying, flat / long, float(long / short)


def _steps(patch: Picture, axis: int) -> Array:
    """How much the colour changes at each pixel, along x (axis 0) or y (axis 1)."""
    smooth = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), 1.0)
    return np.linalg.norm(cv2.Sobel(smooth, cv2.CV_32F, 1 - axis, axis), axis=2)


def in_photo(corners: Array, quad: Array, wh: tuple[int, int]) -> Array:
    """Points of the picture that `cut` gives, as points of the photo."""
    return warp(corners, cv2.getPerspectiveTransform(rectangle(*wh), quad.astype(np.float32)))


def _resized(photo: Picture, quad: Array, wh: tuple[int, int], growth: Array) -> Array:
    """An outline of the wrong size, replaced by one of the right size wherever both its edges show best."""
    if np.abs(growth - 1).max() < SIZE_SLIP:
        return quad
    margin = WORK_SIDE // 2
    patch, spans = cut(photo, quad, wh, margin), []
    for axis in (0, 1):
        profile = np.sqrt(np.median(np.moveaxis(_steps(patch, axis), axis, 0)[margin:-margin], 0))
        length = min(round(wh[axis] * growth[axis]), wh[axis] + margin - 4)
        spare = wh[axis] - length
        starts = margin + np.arange(max(min(spare, 0) - 3, -margin), min(max(spare, 0) + 4, margin))
        start = starts[(profile[starts] + profile[starts + length]).argmax()] - margin
        spans.append((start, length))
    (x, width), (y, height) = spans
    return in_photo(rectangle(width, height) + np.array((x, y)), quad, wh)


def _snapped(photo: Picture, quad: Array, wh: tuple[int, int]) -> Array:
    reach = round(SNAP_REACH * WORK_SIDE)
    margin = reach + 2
    patch, lines = cut(photo, quad, wh, margin), []
    steps = [_steps(patch, 0), _steps(patch, 1).T]
    offsets = np.arange(-reach, reach + 1)
    nearness = np.exp(-0.5 * (offsets / (0.6 * reach)) ** 2)  # a printed frame may be stronger than the edge
    for axis, edge in ((1, 0), (0, wh[0]), (1, wh[1]), (0, 0)):
        stretches = np.array_split(np.arange(round(0.1 * wh[1 - axis]), round(0.9 * wh[1 - axis])), 8)
        points = []
        for stretch in stretches:
            strength = steps[axis][stretch + margin][:, margin + edge + offsets].mean(0) * nearness + 1e-3
            weights = (strength / strength.max()) ** 6
            points.append((edge + 0.5 + weights @ offsets / weights.sum(), stretch.mean()))
        lines.append(np.array(points)[:, :: 1 - 2 * axis])
    return in_photo(meet(lines), quad, wh)

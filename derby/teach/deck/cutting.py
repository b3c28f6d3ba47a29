"""Where exactly to cut the cards out of a photo, so that they come out square and in their true proportions."""

import cv2
import numpy as np

from vision.geometry import USUAL_FOCAL, cut, in_photo, meet, project, rectangle, sides
from vision.reading import Array, Picture, Quad

# The weights that pull the camera's two tilts and its focal length toward the usual, against one corner's error.
CAMERA_PRIOR = (0.01, 0.01, 0.03)
OUTLIER = 0.02  # a side or an angle this far out counts for less: a card with a wrong edge must not tilt the table
MOST_STEPS, LONGEST_STEP = 15, 0.2  # in fitting the camera, in radians of tilt or shares of the focal length
SETTLED = 1e-3  # a smaller step moves no corner by a pixel
ROUGH_WH = (96, 64)  # px of a card while outlines that may be a little out are compared
WORK_SIDE = 160  # px, the card's short side while its edges are sought
SNAP_PX = 4  # at that size, how far an outline is moved on to an edge
STRETCHES = 8  # of each side, in which the edge is sought separately
ROUNDED = 0.1  # share of a side at each end that may be a rounded corner
SHARPNESS = 6  # the power to which steps are raised, so that the strongest decides


def table_plane(quads: Array, photo_wh: tuple[int, int]) -> Array:
    """The homography to a view from straight above: the one in which the (n, 4, 2) cards are equal rectangles."""

    def homography(camera: Array) -> Array:
        focal = USUAL_FOCAL * max(photo_wh) * np.exp(camera[2])
        rays = np.array([[1, 0, -photo_wh[0] / 2], [0, 1, -photo_wh[1] / 2], [0, 0, focal]])
        return cv2.Rodrigues(np.array([camera[0], camera[1], 0.0]))[0] @ rays

    def errors(camera: Array) -> Array:
        flat = project(homography(camera), quads)
        lengths = sides(flat)
        edges = (np.roll(flat, -1, 1) - flat) / lengths[..., None]
        skew = (edges * np.roll(edges, 1, 1)).sum(2)
        sizes = np.log(np.sort(lengths, 1))
        sizes -= sizes.mean(0).reshape(2, 2).mean(1).repeat(2)
        return np.concatenate([skew.ravel(), sizes.ravel(), camera * CAMERA_PRIOR])

    camera = np.zeros(3)
    for _ in range(MOST_STEPS):
        now = errors(camera)
        weights = 1 / np.sqrt(1 + (now / OUTLIER) ** 2)
        slopes = np.stack([(errors(camera + nudge) - now) / 1e-4 for nudge in np.eye(3) * 1e-4], 1)
        step = np.linalg.lstsq(slopes * weights[:, None], now * weights, rcond=None)[0]
        camera -= step.clip(-LONGEST_STEP, LONGEST_STEP)
        if np.abs(step).max() < SETTLED:
            break
    return homography(camera)


def off_shape(flat: Array, wh: Array) -> Array:
    """(n,): how far each quad's worst corner is from the nearest rectangle of that size, in short sides."""
    corners, card = flat @ (1, 1j), rectangle(*wh, centred=True) @ (1, 1j)
    corners -= corners.mean(1, keepdims=True)
    turns = corners @ card.conj()
    return np.abs(corners - np.outer(turns / np.abs(turns), card)).max(1) / wh[1]


def resized(photo: Picture, flat: Quad, wh: Array, plane: Array) -> Quad:
    """An outline on the table's plane as a card of size `wh` in the photo, where its edges show best.

    Each corner is tried with each of its two sides, since an outline that has caught a wrong edge has right ones too.
    """
    corners, card = flat @ (1, 1j), rectangle(*wh) @ (1, 1j)
    tried = []
    for corner, other in ((corner, (corner + step) % 4) for corner in range(4) for step in (1, -1)):
        turn = (corners[other] - corners[corner]) / (card[other] - card[corner])
        placed = corners[corner] + (card - card[corner]) * turn / abs(turn)
        tried.append(project(np.linalg.inv(plane), np.stack([placed.real, placed.imag], axis=1)))
    return max(tried, key=lambda quad: _edge_strength(photo, quad))


def _steps(photo: Picture, quad: Quad, wh: tuple[int, int], margin: int) -> tuple[Array, Array]:
    """How much the colour changes at each px of the cut card: across, and down with its axes swapped."""
    patch = cv2.GaussianBlur(cut(photo, quad, wh, margin, cv2.INTER_LINEAR).astype(np.float32), (0, 0), 1.0)
    across, down = (np.linalg.norm(cv2.Sobel(patch, cv2.CV_32F, 1 - axis, axis), axis=2) for axis in (0, 1))
    return across, down.T


def _edge_strength(photo: Picture, quad: Quad) -> float:
    """In the logarithm, so that four faint edges count for more than three strong ones."""
    rims = [rim for steps in _steps(photo, quad, ROUGH_WH, 2) for rim in (steps[:, 1:3], steps[:, -3:-1])]
    return sum(float(np.log1p(rim.max(axis=1)).mean()) for rim in rims)


def snapped(photo: Picture, quad: Quad, aspect: float) -> Quad:
    """The outline, which starts along a long side, moved on to the nearest edges."""
    wh, margin = (round(WORK_SIDE * aspect), WORK_SIDE), SNAP_PX + 2
    steps, offsets, lines = _steps(photo, quad, wh, margin), np.arange(-SNAP_PX, SNAP_PX + 1), []
    nearness = np.exp(-((offsets / SNAP_PX) ** 2))  # a printed frame may be stronger than the edge
    for axis, edge in ((1, 0), (0, wh[0]), (1, wh[1]), (0, 0)):
        length, points = wh[1 - axis], []
        for stretch in np.array_split(np.arange(round(ROUNDED * length), round((1 - ROUNDED) * length)), STRETCHES):
            strength = steps[axis][stretch + margin][:, margin + edge + offsets].mean(0) * nearness + 1e-3
            weights = (strength / strength.max()) ** SHARPNESS
            points.append((edge + 0.5 + weights @ offsets / weights.sum(), stretch.mean()))
        lines.append(np.array(points)[:, :: 1 - 2 * axis])
    return in_photo(meet(lines), quad, wh)

"""From a photo of the empty board to a square picture of it."""

import itertools
from collections.abc import Callable

import cv2
import numpy as np

from editions.edition import EditionError
from editions.pictures import shrink
from editions.teach.track.edges import Edges, as_complex, as_xy, peaks, unit
from language import N_
from vision.reading import Array, Picture

SEARCH_SIDE = 560  # px; at this size a fold or a bending lens still leaves the board's edges straight
EXACT_SIDE = 1600  # px
SQUARED_SIDE = 1600  # px; more than a camera sees of the board during a race
LINES_TRIED = 36  # in each of two directions
MIN_AREA = 0.08  # of the photo
CLEAR_OF_PRINT = 2  # px of the search, between the board's edge and a frame that is printed on it
PHONE_FOCAL_LENGTH = 0.8  # of the photo's long side

_RECTANGLE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def propose_corners(photo: Picture, around: Array | None = None) -> Array | None:
    """The board's corners (4, 2), clockwise from the top left, if it has an edge all round.

    `around` is a frame (4, 2) that turned out to be part of the print, and so lies inside the board.
    """
    small = shrink(photo, SEARCH_SIDE)
    corners = _best_frame(
        Edges(small), None if around is None else as_complex(around) * max(small.shape) / max(photo.shape)
    )
    if corners is None:
        return None
    corners = corners[np.argsort(np.angle(corners - corners.mean()))]
    corners = np.roll(corners, -int((corners.real + corners.imag).argmin()))
    large = shrink(photo, EXACT_SIDE)
    zoom = max(large.shape) / max(small.shape)
    corners = _exact(large, (corners + 0.5 + 0.5j) * zoom - 0.5 - 0.5j, round(4 * zoom))
    return as_xy(corners * max(photo.shape) / max(large.shape)).clip(0, np.array(photo.shape[1::-1], np.float32) - 1)


def corners_of(picture: Picture) -> Array:
    return _RECTANGLE * (np.array(picture.shape[1::-1], np.float32) - 1)


def square_board(photo: Picture, corners: Array) -> Picture:
    """The board as seen from straight above, in its true proportions, with the first corner at the top left."""
    corners = np.asarray(corners, np.float32)
    area = cv2.contourArea(corners, oriented=True) if corners.shape == (4, 2) else 0
    if not abs(area) > 0.005 * photo.shape[0] * photo.shape[1] or not cv2.isContourConvex(corners):
        raise EditionError(N_("Put the four corners on the board's corners, in order around it."))
    if area < 0:  # anticlockwise, which would mirror the board
        corners = corners[[0, 3, 2, 1]]
    aspect = _aspect(corners, photo.shape[1::-1])
    longest = float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max())
    size = np.array([aspect, 1]) / max(aspect, 1) * longest
    # Warping can't average pixels, so warp at the photo's own size and shrink afterwards.
    size = np.round(size * min(1, 2 * SQUARED_SIDE / longest)).astype(int)
    warp = cv2.getPerspectiveTransform(corners, (_RECTANGLE * size - 0.5).astype(np.float32))
    squared = cv2.warpPerspective(photo, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return shrink(squared, SQUARED_SIDE)


def _aspect(corners: Array, photo_wh: tuple[int, ...]) -> float:
    """Width over height, for the likeliest lens through which the corners are right angles."""
    centred = (corners - np.array(photo_wh) / 2) / max(photo_wh)
    across, down, _ = cv2.getPerspectiveTransform(_RECTANGLE, centred.astype(np.float32)).T
    zooms = np.linspace(-0.7, 1.2, 96)
    lenses = np.column_stack([np.ones((len(zooms), 2)), PHONE_FOCAL_LENGTH * np.exp(zooms)])
    widths, heights = np.linalg.norm(across * lenses, axis=1), np.linalg.norm(down * lenses, axis=1)
    skew = (across * down * lenses**2).sum(axis=1) / widths / heights
    # Tilted about one axis only, every lens gives right angles: then the usual lens decides.
    best = ((skew / 0.005) ** 2 + (zooms / 0.3) ** 2).argmin()
    return float(np.clip(widths[best] / heights[best], 0.1, 10))


def _best_frame(edges: Edges, around: Array | None) -> Array | None:
    """Of all frames made by four long lines, the one with most edge that has the table outside it."""
    height, width = edges.strength.shape
    origins, directions = _long_lines(edges)
    if len(origins) < 4:
        return None
    reach = int(np.hypot(height, width) / 2)
    points = origins[:, None] + directions[:, None] * np.arange(-reach, reach + 1)
    normals = 1j * directions[:, None]
    support = np.max([edges.support(points + shift * normals, directions[:, None]) for shift in (-1, 0, 1)], axis=0)
    tableness = _tableness(edges)
    right, left = (tableness(points + side * 4 * normals) for side in (1, -1))
    # With the board on the right of each line, then on its left; a stretch with no edge counts against it.
    gains = np.cumsum(
        [support * (0.8 + 0.4 * out - 0.5 * inner) - 0.55 for out, inner in ((left, right), (right, left))], axis=2
    )
    runs = np.cumsum(support, axis=1)

    sine = (directions[None] / directions[:, None]).imag
    with np.errstate(divide="ignore", invalid="ignore"):
        meets = ((origins[:, None] - origins[None]) / directions[None]).imag / sine  # along the row's line
    crossings = origins[:, None] + directions[:, None] * np.nan_to_num(meets, posinf=0, neginf=0)
    margin = 0.03 * reach
    is_corner = (abs(sine) > 0.6) & (abs(crossings.real - width / 2) < width / 2 + margin)
    is_corner &= abs(crossings.imag - height / 2) < height / 2 + margin
    frames = [
        (a, b, c, d)
        for a, c in itertools.combinations(range(len(origins)), 2)
        if abs(sine[a, c]) < 0.6
        for b, d in itertools.combinations(np.flatnonzero(is_corner[a, a:] & is_corner[c, a:]) + a, 2)
    ]
    if not frames:
        return None
    sides = np.array(frames)
    before, after = np.roll(sides, 1, axis=1), np.roll(sides, -1, axis=1)
    corners = crossings[sides, after]
    ends = np.sort(np.stack([meets[sides, before], meets[sides, after]]) + reach, axis=0).astype(int).clip(0, 2 * reach)
    on_left = ((corners.mean(axis=1, keepdims=True) - origins[sides]) / directions[sides]).imag < 0
    gain = gains[on_left.astype(int), sides, ends[1]] - gains[on_left.astype(int), sides, ends[0]]
    # A board's edge stops at its corner; a plank's or a tablecloth's runs on.
    beyond = runs[sides, (ends[1] + 24).clip(0, 2 * reach)] - runs[sides, (ends[1] + 4).clip(0, 2 * reach)]
    beyond += runs[sides, (ends[0] - 4).clip(0)] - runs[sides, (ends[0] - 24).clip(0)]
    turns = ((np.roll(corners, -1, axis=1) - corners).conj() * (np.roll(corners, 1, axis=1) - corners)).imag
    usable = (abs(np.sign(turns).sum(axis=1)) == 4) & (abs(turns).mean(axis=1) > MIN_AREA * height * width)
    if around is not None:
        ways = np.roll(corners, -1, axis=1) - corners
        depths = ((around[:, None, None] - corners) / (ways + 1e-9)).imag * abs(ways) * np.sign(turns)
        usable &= depths.min(axis=(0, 2)) > CLEAR_OF_PRINT
    score = np.where(usable, (gain - beyond).sum(axis=1), 0)
    return corners[score.argmax()] if score.max() > 0 else None


def _long_lines(edges: Edges) -> tuple[Array, Array]:
    """Each line's nearest point to the photo's middle, and its direction (a Hough transform)."""
    height, width = edges.strength.shape
    middle, reach = complex(width, height) / 2, int(np.hypot(height, width) / 2) + 1
    contrast = np.hypot(*(np.linalg.norm(slope, axis=2) for slope in np.gradient(edges.lab, axis=(0, 1))))
    rows, columns = np.nonzero(edges.strength > 0.5)
    weights = contrast[rows, columns] / (contrast[rows, columns] + 4)
    steps = 360
    votes = np.zeros(steps * 2 * reach)
    for turn in range(-8, 9):
        step = (np.round(edges.angle[rows, columns] / np.pi * steps).astype(int) + turn) % steps
        offset = ((columns + 1j * rows - middle) * np.exp(-1j * np.pi * step / steps)).imag
        votes += np.bincount(step * 2 * reach + np.round(offset).astype(int) + reach, weights, len(votes))
    table = votes.reshape(steps, -1).astype(np.float32)
    table -= cv2.blur(table, (15, 1))  # a line must stand out from the grain beside it
    level = abs(np.arange(steps) - steps / 2)[:, None] > steps / 4
    found = np.array([peak for part in (level, ~level) for peak in peaks(table * part, LINES_TRIED, (5, 3))])
    if not len(found):
        return np.zeros(0), np.zeros(0)
    directions = np.exp(1j * np.pi * found[:, 0] / steps)
    return middle + 1j * directions * (found[:, 1] - reach), directions


def _tableness(edges: Edges) -> Callable[[Array], Array]:
    """A function from points to 0..1: how much more their colour belongs to the photo's rim than to its middle."""
    height, width = edges.strength.shape

    def bins(lab: Array) -> Array:
        return (lab // (16, 4, 4)).astype(int) @ (64 * 64, 64, 1)

    def shares(lab: Array) -> Array:
        counts = np.bincount(bins(lab).ravel(), minlength=16 * 64 * 64).reshape(16, 64, 64).astype(np.float32)
        for axis in range(3):
            counts = counts + 0.5 * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
        return counts.ravel() / counts.sum()

    rim = np.ones((height, width), bool)
    rim[height // 25 : -height // 25, width // 25 : -width // 25] = False
    outer, inner = shares(edges.lab[rim]), shares(edges.lab[height // 3 : -height // 3, width // 3 : -width // 3])
    odds = outer / (outer + inner + 1e-3)
    return lambda points: odds[bins(edges.colours(points))]


def _exact(photo: Picture, corners: Array, slack: int) -> Array:
    """Fit the edge again on each side of each corner, near it, so that a fold further along does no harm."""
    smooth = cv2.GaussianBlur(photo, (0, 0), 1).astype(np.float32)
    offsets, along = np.arange(-slack, slack + 1), np.linspace(0.03, 0.35, 60)

    def edge(corner: complex, towards: complex) -> tuple[complex, complex]:
        normal = 1j * unit(towards - corner)
        grid = as_xy((corner + along * (towards - corner))[:, None] + normal * offsets)
        slope = np.gradient(cv2.remap(smooth, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), axis=1)
        change = np.sqrt(np.linalg.norm(slope, axis=2))
        near, far = (ends.ravel() for ends in np.meshgrid(offsets, offsets))
        columns = np.round(np.linspace(near, far, len(along))).astype(int) + slack
        best = (change[np.arange(len(along))[:, None], columns].mean(axis=0) - 0.3 * abs(near + far) / slack).argmax()
        first, last = corner + along[[0, -1]] * (towards - corner) + normal * np.array([near[best], far[best]])
        return first, unit(last - first)

    exact = []
    for index, corner in enumerate(corners):
        (a, u), (b, v) = edge(corner, corners[index - 1]), edge(corner, corners[(index + 1) % 4])
        exact.append(a + u * ((b - a) / v).imag / (u / v).imag)
    return np.array(exact)

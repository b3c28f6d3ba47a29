"""From a photo of the empty board and its corners to a square picture of it."""

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.editions.pictures import shrink
from derby.language import N_
from vision.geometry import USUAL_FOCAL, homography, rectangle, sides
from vision.reading import Array, Picture

SQUARED_SIDE = 1600  # px; more than a camera sees of the board during a race
MIN_SQUARED = 0.005  # of the photo: corners that enclose less are a slip of the hand
MAX_ASPECT = 10  # a board's long side over its short one; no track fits on a slimmer one
ZOOM_RANGE, USUAL_ZOOM = (-0.7, 1.2), 0.3  # the logarithm of a lens's focal length over the usual one
USUAL_SKEW = 0.005  # the cosine by which carefully placed corners miss a right angle


def square_board(photo: Picture, corners: Array) -> Picture:
    """The board as seen from straight above, in its true proportions, with the first corner at the top left."""
    corners = np.asarray(corners, np.float32)
    area = cv2.contourArea(corners, oriented=True) if corners.shape == (4, 2) else 0
    if not abs(area) > MIN_SQUARED * photo.shape[0] * photo.shape[1] or not cv2.isContourConvex(corners):
        raise EditionError(N_("Put the four corners on the board's corners, in order around it."))
    if area < 0:  # anticlockwise, which would mirror the board
        corners = corners[[0, 3, 2, 1]]
    aspect = _aspect(corners, photo.shape[1::-1])
    longest = float(sides(corners).max())
    size = np.array([aspect, 1]) / max(aspect, 1) * longest
    # Warping can't average pixels, so warp at the photo's own size and shrink afterwards.
    size = np.round(size * min(1, 2 * SQUARED_SIDE / longest)).astype(int)
    warp = homography(corners, rectangle(*size) - 0.5)
    squared = cv2.warpPerspective(photo, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return shrink(squared, SQUARED_SIDE)


def _aspect(corners: Array, photo_wh: tuple[int, ...]) -> float:
    """Width over height, for the likeliest lens through which the corners are right angles."""
    centred = (corners - np.array(photo_wh) / 2) / max(photo_wh)
    across, down, _ = homography(rectangle(1, 1), centred).T
    zooms = np.linspace(*ZOOM_RANGE, 96)
    lenses = np.column_stack([np.ones((len(zooms), 2)), USUAL_FOCAL * np.exp(zooms)])
    widths, heights = np.linalg.norm(across * lenses, axis=1), np.linalg.norm(down * lenses, axis=1)
    skew = (across * down * lenses**2).sum(axis=1) / widths / heights
    # Tilted about one axis only, every lens gives right angles: then the usual lens decides.
    best = ((skew / USUAL_SKEW) ** 2 + (zooms / USUAL_ZOOM) ** 2).argmin()
    return float(np.clip(widths[best] / heights[best], 1 / MAX_ASPECT, MAX_ASPECT))

"""Finds the board's corners in a photo: roughly with the track model, then exactly on the photo's own edges."""

from dataclasses import dataclass

import cv2
import numpy as np

from derby.editions.pictures import shrink
from derby.teach.track.complex_points import as_complex, as_xy, unit
from derby.teach.track.maps import PHOTO_SQUARE, board_in_photo
from vision.reading import Array, Picture

MIN_AREA = 0.05  # of the photo
MIN_FIT = 0.88  # the overlap of the board that was seen and its four-sided outline, over their union
MAX_CUT_OFF = 0.01  # of the photo: how far outside it a corner may lie
EXACT_SIDE = 1600  # px
SLACK = 0.03  # of the board's diagonal: how far the true edge may be from the model's
FOLD_SLACK = 0.003  # and how far a corner may be from straight sides
ALONG = np.linspace(0.03, 0.97, 120)  # where an edge is looked at; the corners themselves may be rounded
TABLE_WIDTH = 14  # px beyond the slack, from which the table's colours are learnt
UNLIKE_TABLE = 3.5  # standard deviations from those, at which a colour is as likely to be the board's
BESIDE = 8  # px on each side of a line, in which table must give way to board
TABLE_WEIGHT, BOARD_WEIGHT = 3.0, 2.0  # what each is worth, where an edge as strong as the photo's grain is worth 1
STRAYING = 0.1  # and what a line loses for each end that is at the end of the slack


@dataclass(frozen=True, eq=False)
class Corners:
    xy: Array  # (4, 2), clockwise from the top left
    clear: bool  # whether all of a four-sided board was seen


def find_corners(photo: Picture) -> Corners | None:
    small = shrink(photo, EXACT_SIDE)
    size = np.array(small.shape[1::-1])
    board = board_in_photo(small)
    rough = _four_sided(board)
    if rough is None:
        return None
    shares = (_on_edges(small, as_complex((rough + 0.5) * size / PHOTO_SQUARE - 0.5)) + 0.5) / size
    inside = cv2.fillPoly(np.zeros_like(board), [np.round(shares * PHOTO_SQUARE - 0.5).astype(np.int32)], 1)
    fit = np.minimum(board, inside).sum() / np.maximum(board, inside).sum()
    corners = (shares * photo.shape[1::-1] - 0.5).clip(0, np.subtract(photo.shape[1::-1], 1))
    return Corners(corners.astype(np.float32), bool(fit > MIN_FIT and abs(shares - 0.5).max() < 0.5 + MAX_CUT_OFF))


def _four_sided(board: Array) -> Array | None:
    """Four lines along the largest thing in a BOARD map."""
    contours = cv2.findContours((board > 0.5).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = max(contours, key=cv2.contourArea, default=None)
    if contour is None or cv2.contourArea(contour) < MIN_AREA * board.size or len(cv2.convexHull(contour)) < 4:
        return None
    rim, corners = as_complex(contour), as_complex(cv2.approxPolyN(contour, 4))
    corners = corners[np.argsort(np.angle(corners - corners.mean()))]
    ways = np.roll(corners, -1) - corners
    nearest = abs(((rim[:, None] - corners) / ways).imag * ways).argmin(axis=1)
    if len(corners) != 4 or np.bincount(nearest, minlength=4).min() < 2:
        return None
    lines = [as_complex(cv2.fitLine(as_xy(rim[nearest == side]), cv2.DIST_L1, 0, 0.01, 0.01)) for side in range(4)]
    fitted = np.array([_crossing(*lines[side - 1], *lines[side]) for side in range(4)])
    if not (abs(fitted) < 2 * len(board)).all() or not cv2.isContourConvex(as_xy(fitted)):
        return None
    return as_xy(np.roll(fitted, -int((fitted.real + fitted.imag).argmin())))


def _on_edges(photo: Picture, corners: Array) -> Array:
    """First each whole side, and then only the parts near each corner, since a board may bend at its fold."""
    lab = cv2.cvtColor(cv2.GaussianBlur(photo, (0, 0), 1), cv2.COLOR_BGR2Lab).astype(np.float32)
    diagonal = abs(corners[2] - corners[0])
    sides = [_edge(lab, corners[at], corners[at - 3], SLACK * diagonal) for at in range(4)]
    corners = np.array([_crossing(*sides[at - 1], *sides[at]) for at in range(4)])
    exact = []
    for at, corner in enumerate(corners):
        before, after = (corners[at - 1] + corner) / 2, (corner + corners[at - 3]) / 2
        slack = FOLD_SLACK * diagonal
        exact.append(_crossing(*_edge(lab, before, corner, slack), *_edge(lab, corner, after, slack)))
    return as_xy(np.array(exact))


def _edge(lab: Array, start: complex, end: complex, slack: float) -> tuple[complex, complex]:
    """The way and a point of the clearest line near this one that has the table on its left, and not on its right."""
    reach = int(slack) + 1
    offsets = np.arange(-reach - TABLE_WIDTH, reach + TABLE_WIDTH + 1)
    inwards, points = 1j * unit(end - start), start + ALONG * (end - start)
    grid = as_xy(points[:, None] + inwards * offsets)
    strip = cv2.remap(lab, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    change = np.sqrt(np.linalg.norm(np.gradient(strip, axis=1), axis=2))  # so that a long edge beats a bold one

    table = strip[:, :TABLE_WIDTH].reshape(-1, 3)
    off = strip - table.mean(axis=0)
    unlike = (off @ np.linalg.inv(np.cov(table.T) + np.eye(3)) * off).sum(axis=2)
    board = unlike / (unlike + UNLIKE_TABLE**2)
    step = np.array([[*[-TABLE_WEIGHT] * BESIDE, 0, *[BOARD_WEIGHT] * BESIDE]]) / BESIDE
    evidence = change / (np.median(change) + 1) + cv2.filter2D(board, -1, step)

    near, far = (ends.ravel() for ends in np.mgrid[-reach : reach + 1, -reach : reach + 1])
    columns = np.round(np.linspace(near, far, len(ALONG))).astype(int) - offsets[0]
    scores = np.take_along_axis(evidence, columns, axis=1).mean(axis=0) - STRAYING * (near**2 + far**2) / reach**2
    first, last = points[[0, -1]] + inwards * np.array([near[scores.argmax()], far[scores.argmax()]])
    return last - first, first


def _crossing(way: complex, point: complex, other_way: complex, other_point: complex) -> complex:
    with np.errstate(divide="ignore", invalid="ignore"):
        return point + way * np.divide(((other_point - point) / other_way).imag, (way / other_way).imag)

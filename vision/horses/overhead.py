"""The board as if seen from overhead, in white light: what the horse model looks at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.reading import Array, Frame, Picture, Window

BOARD_PX = 400  # the square root of the board's area. The smallest horses are then about 11 px wide
MARGIN_PX = 16  # of table round the board, for horses that lean over its edge
CELL_PX = 4  # the model answers once for each square this wide
BLOCK_PX = 16  # the model's coarsest step; pictures are padded to whole blocks
PATCH_PX = 8  # the light is measured in squares this wide
MOST_BEND_PX = 24  # of the frame: by which the lens and the fold may bow a straight line on the board
ENOUGH_PATCHES = 1000  # of more, every third will do to measure the light
HEADROOM = 0.8  # both pictures are dimmed by this, so that a horse brighter than the print is not clipped
NO_PRINT = 100  # the grey that stands for the empty board beyond its picture
# A patch whose colour is off by this much, as a log ratio, counts half: a hand or a horse is on it. Tightened in turn.
OUTLIER_STEPS = (0.25, 0.15, 0.1)
# The lightest of the print tells the lamp under which its picture was taken. Casts are log ratios of the channels.
WHITE_PERCENTILE, WHITE_LEVEL = 99.5, 230
LAMP_SHARE = 0.7  # of that cast: the rest may be the paper's own cream
WARMTHS, TINTS = (-0.12, 0.3), (-0.05, 0.05)  # the most that is taken out, since a print may have no white at all
MOST_BRIGHTENING = 1.4


@dataclass(frozen=True, eq=False)
class Overhead:
    live: Picture  # (h, w, 3)
    empty: Picture  # (h, w, 3): the track's picture, aligned
    layout: Array  # (3, h / CELL_PX, w / CELL_PX) float32: Board.lean's x and y, and 1 on the board or 0 off it
    in_frame: Array  # (h / CELL_PX, w / CELL_PX) bool
    scale: float  # px here for each px of the track's picture

    def to_picture(self, xy: Array) -> Array:
        return (xy - MARGIN_PX + 0.5) / self.scale - 0.5

    def from_picture(self, xy: Array) -> Array:
        return (xy + 0.5) * self.scale + MARGIN_PX - 0.5


@lru_cache(maxsize=2)
def cell_centres(rows: int, columns: int) -> Array:
    """(rows, columns, 2), in px."""
    return np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) * CELL_PX + (CELL_PX - 1) / 2


def in_px(cells: Window, px: int = 1) -> Window:
    """The same window in px, or in squares so wide."""
    rows, columns = (slice(span.start * CELL_PX // px, span.stop * CELL_PX // px) for span in cells)
    return rows, columns


def overhead(image: Picture, board: Board) -> Overhead:
    live = flatten(image, board)
    return _lit(board, _patches(live), [(np.s_[0 : live.shape[0] // CELL_PX, 0 : live.shape[1] // CELL_PX], live)])


def overhead_within(frame: Frame, board: Board, windows: Sequence[Window], glance: Picture) -> Overhead:
    """Bare but for those whole blocks of cells. `glance` has each cell's colour, which is enough to tell the light."""
    blank, parts = blank_view(board), []
    for cells in windows:
        rows, columns = window = in_px(cells)
        corners = np.array([(x, y) for x in (columns.start, columns.stop) for y in (rows.start, rows.stop)])
        image = frame.around(board.to_frame(blank.to_picture(corners)), MOST_BEND_PX)
        parts.append((cells, _whole_blocks(board.flatten(image, blank.scale, MARGIN_PX, window))))
    return _lit(board, _patches(glance, CELL_PX), parts)


def _lit(board: Board, patches: Array, parts: Sequence[tuple[Window, Picture]]) -> Overhead:
    """Takes the room's light, as it falls on the patches, out of each window's picture."""
    blank, printed, usable = blank_view(board), *_printed(board)
    live, gain = blank.empty.copy(), 1 / _light(patches, printed, usable)
    for cells, part in parts:
        even = cv2.resize(gain[in_px(cells, PATCH_PX)], part.shape[1::-1])
        live[in_px(cells)] = cv2.multiply(part, even, dtype=cv2.CV_8U)
    if not blank.in_frame.all():  # black would pass for a sleeve
        unseen = cv2.dilate((~blank.in_frame).astype(np.uint8), np.ones((3, 3), np.uint8))
        cv2.copyTo(blank.empty, cv2.resize(unseen, live.shape[1::-1], interpolation=cv2.INTER_NEAREST), live)
    return replace(blank, live=live)


@lru_cache(maxsize=2)
def _printed(board: Board) -> tuple[Array, Array]:
    """The colour of each patch of the empty board, and whether the camera sees the board there."""
    blank = blank_view(board)
    return _patches(blank.empty), _patches(blank.layout[2] * blank.in_frame, CELL_PX) == 1


def flatten(image: Array, board: Board) -> Array:
    """Any picture of the frame's size, warped as `Overhead.live` is."""
    return _whole_blocks(board.flatten(image, _scale(board), MARGIN_PX))


def _scale(board: Board) -> float:
    return BOARD_PX / float(np.sqrt(board.picture.shape[0] * board.picture.shape[1]))


def _whole_blocks(image: Array) -> Array:
    height, width = image.shape[:2]
    return cv2.copyMakeBorder(image, 0, -height % BLOCK_PX, 0, -width % BLOCK_PX, cv2.BORDER_REPLICATE)


@lru_cache(maxsize=2)
def blank_view(board: Board) -> Overhead:
    """All that does not depend on the frame: worked out once for as long as the board stays put."""
    scale = _scale(board)
    small = cv2.resize(board.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = cv2.transform(small, np.diag(HEADROOM * _white_balance(small)))
    framed = cv2.copyMakeBorder(small, *[MARGIN_PX] * 4, cv2.BORDER_CONSTANT, value=(NO_PRINT,) * 3)
    empty = _whole_blocks(framed)
    rows, columns = empty.shape[0] // CELL_PX, empty.shape[1] // CELL_PX
    xy = (cell_centres(rows, columns).reshape(-1, 2) - MARGIN_PX + 0.5) / scale - 0.5
    on_board = ((xy >= 0) & (xy < board.picture.shape[1::-1])).all(axis=1)
    frame_xy = board.to_frame(xy)
    in_frame = ((frame_xy >= 0) & (frame_xy < board.frame_wh)).all(axis=1).reshape(rows, columns)
    layout = np.vstack([board.lean(xy).T, on_board]).reshape(3, rows, columns).astype(np.float32)
    return Overhead(empty, empty, layout, in_frame, scale)


def _white_balance(picture: Picture) -> Array:
    """The gain for each channel that takes a dim or coloured lamp out of the track's picture."""
    white = np.percentile(picture[::2, ::2], WHITE_PERCENTILE, axis=(0, 1)) + 1
    blue, green, red = LAMP_SHARE * np.log(white)
    warmth, tint = np.clip((red - blue) / 2, *WARMTHS), np.clip(green - (red + blue) / 2, *TINTS)
    gain = np.exp([warmth, -tint, -warmth])
    return gain * np.clip(WHITE_LEVEL / (white * gain).max(), 1, MOST_BRIGHTENING)


def _patches(image: Array, px: int = 1) -> Array:
    """The mean of each patch, of a picture with `px` to its pixel."""
    return cv2.resize(image, None, fx=px / PATCH_PX, fy=px / PATCH_PX, interpolation=cv2.INTER_AREA)


def _light(live: Array, empty: Array, usable: Array) -> Array:
    """For each patch, (rows, columns, 3) float32: how much brighter the room's light is than the picture's.

    It is one colour cast times a smooth field of brightness. Anything finer would explain away a hand.
    """
    if not usable.any():
        return np.ones(live.shape, np.float32)
    terms = _terms(*usable.shape)
    if np.count_nonzero(usable) > ENOUGH_PATCHES:
        usable = usable & _every_third(*usable.shape)
    at = np.flatnonzero(usable)
    seen_terms = terms.take(at, axis=1)
    seen, printed = (each.reshape(-1, 3).take(at, axis=0).T.astype(np.float32, order="C") for each in (live, empty))
    ratio = np.log((seen + 1) / (printed + 1))
    trust = (printed / 255 + 0.02) ** 2  # dark ink says little about the light
    shares = trust / trust.sum(axis=0)
    cast, field = np.partition(ratio, len(at) // 2)[:, len(at) // 2], np.zeros(len(terms), np.float32)
    for outlier in OUTLIER_STEPS:
        error = ratio - cast[:, None] - field @ seen_terms
        weight = trust / (1 + (error**2 * shares).sum(axis=0) / outlier**2) ** 2
        stiffness = (seen_terms * weight.sum(axis=0)) @ seen_terms.T + 0.003 * weight.sum() * np.eye(len(field))
        field += np.linalg.solve(stiffness, seen_terms @ (weight * error).sum(axis=0))
        cast = ((ratio - field @ seen_terms) * weight).sum(axis=1) / weight.sum(axis=1)
    return np.outer(np.exp(field @ terms), np.exp(cast)).reshape(live.shape)


@lru_cache(maxsize=2)
def _terms(rows: int, columns: int) -> Array:
    """(6, patches): those of a quadratic over the picture."""
    y, x = np.mgrid[-1 : 1 : rows * 1j, -1 : 1 : columns * 1j].reshape(2, -1).astype(np.float32)
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y])


@lru_cache(maxsize=2)
def _every_third(rows: int, columns: int) -> Array:
    return np.indices((rows, columns)).sum(axis=0) % 3 == 0

"""From places on the track's picture to spaces."""

import cv2
import numpy as np

from derby.editions.edition import Track
from vision.board.geometry import Board
from vision.horses.overhead import CELL_PX, blank_view
from vision.reading import Array, Point

# Shares of the board's size (the root of its area). A base is about 0.045 wide.
BESIDE_THE_TRACK = 0.025  # a foot this far outside still has its base touching the space
NEAR_SPACE = 0.06  # a piece that has toppled, or whose head is taken for its foot, is no further from its space


def board_size(track: Track) -> float:
    return float(np.sqrt(track.picture.shape[0] * track.picture.shape[1]))


def spaces_near(track: Track, foot_xy: Point) -> tuple[dict[int, float], int | None]:
    """How far inside each near space a foot is, the deepest first, and its slot if it is on the ranking table."""
    size, foot = board_size(track), (float(foot_xy[0]), float(foot_xy[1]))
    depths, slots = (
        np.array([cv2.pointPolygonTest(outline.astype(np.float32), foot, True) / size for outline in outlines])
        for outlines in (track.spaces, track.ranking)
    )
    slot = int(slots.argmax()) if len(slots) and slots.max() > max(depths.max(), -BESIDE_THE_TRACK) else None
    depths[-1] = max(depths[-1], slots.max(initial=-1))
    return {int(space): float(depths[space]) for space in np.argsort(-depths)[:3] if depths[space] > -NEAR_SPACE}, slot


def space_under(depths: dict[int, float]) -> int | None:
    """None off the track."""
    return next((space for space, depth in depths.items() if depth >= -BESIDE_THE_TRACK), None)


def space_cells(track: Track, board: Board) -> Array:
    """For each of the horse model's cells, the space that it lies in, or -1. The ranking table is of the finish."""
    view = blank_view(board)
    cells = np.full(view.in_frame.shape, -1, np.int32)
    for space, outline in enumerate(track.spaces + track.ranking):
        corners = (view.from_picture(outline) + 0.5) / CELL_PX - 0.5
        cv2.fillPoly(cells, [np.round(corners * 8).astype(np.int32)], min(space, track.finish), shift=3)
    return cells

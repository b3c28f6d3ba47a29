"""Where things can be put or held without hiding the play. Lengths are table millimetres."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tools.simulator.race import StagedRace
from tools.simulator.table import PILE_REACH, point
from vision.reading import Array


def in_play(race: StagedRace) -> Array:
    """Points (n, 2), a few millimetres apart, wherever a horse or a played card may come to lie."""
    track, step = race.table.track, 8
    marked = np.zeros(np.array(track.picture.shape[:2]) // step + 1, np.uint8)
    for outline in (*track.spaces, *track.ranking):
        cv2.fillPoly(marked, [np.round(outline / step).astype(np.int32)], 1)
    spaces = race.board.to_table(np.argwhere(marked[::2, ::2])[:, ::-1] * 2 * step)[:, :2]
    grid = np.mgrid[-1:1:11j, -1:1:11j].reshape(2, -1).T
    pile = grid[np.linalg.norm(grid, axis=1) <= 1] * PILE_REACH
    finishers = [] if track.ranking else [race.beside_board(place) for place in range(6)]
    return np.vstack([spaces, *(pile + xy for xy in race.table.piles), *finishers])


def distance(spots: ArrayLike, points: ArrayLike) -> Array:
    """From each spot (n, 2) to the nearest of the points."""
    xy, others = np.asarray(spots, float), np.asarray(points, float)
    squared = (xy**2).sum(1)[:, None] - 2 * xy @ others.T + (others**2).sum(1)
    return np.sqrt(np.maximum(squared.min(1), 0))


def hidden_by(race: StagedRace, spots: ArrayLike, lift: float) -> Array:
    """The points of the table that are behind these spots (n, 2), held at that height."""
    xy, camera = np.asarray(spots, float), race.table.camera
    return xy + (xy - camera.position[:2]) * lift / (camera.position[2] - lift)


def depth_in(race: StagedRace, space: int, spots: ArrayLike) -> Array:
    """How far inside the lines of a space each spot (n, 2) is; negative outside."""
    outline = race.board.to_table(race.table.track.spaces[space])[:, :2].astype(np.float32)
    return np.array([cv2.pointPolygonTest(outline, point(spot), True) for spot in np.asarray(spots)])

"""Gives a side of the board that is already taught a new photo, and keeps its marks on their print."""

from dataclasses import replace
from typing import Any

import numpy as np

from editions.pictures import shrink
from editions.teach.draft import Mark, Side, points
from editions.teach.draft_folder import keep_picture, kept_picture
from editions.teach.track.proposal.board import PHOTO_SIDE
from editions.teach.track.squaring import square_board
from vision.board.finder import BoardFinder
from vision.reading import Picture

MAX_CUT_OFF = 0.02  # of the photo's size: how far a corner of the board may lie outside it


def carried_over(side: Side | None, photo: Picture) -> Side | None:
    """None unless the photo shows all of the same print, and the side holds outlines that were saved or drawn."""
    if side is None or not any(space.fixed for space in side.spaces):
        return None
    photo, old = shrink(photo, PHOTO_SIDE), kept_picture(side.picture)
    board = BoardFinder({side.name: old}).find(photo)
    if board is None or board.mirrored:
        return None
    corners = board.corners_xy
    if np.abs(corners / photo.shape[1::-1] - 0.5).max() > 0.5 + MAX_CUT_OFF:
        return None
    picture = square_board(photo, corners)
    scale = np.divide(picture.shape[1::-1], old.shape[1::-1])

    def scaled(xy: list) -> Any:
        return points(np.array(xy) * scale) if xy else []

    spaces, slots = (
        [Mark(scaled(mark.click), scaled(mark.outline), mark.fixed) for mark in marks]
        for marks in (side.spaces, side.slots)
    )
    return replace(
        side,
        stage="course",
        photo=keep_picture(photo),
        corners=points(corners),
        picture=keep_picture(picture),
        squared_from=points(corners),
        spaces=spaces,
        stalls={horse: scaled(xy) for horse, xy in side.stalls.items()},
        slots=slots,
    )

"""Gives a side of the board that is already taught a new photo, and keeps its marks on their print."""

from dataclasses import replace

import cv2
import numpy as np

from derby.editions.edition import EditionError
from derby.language import N_
from derby.teach.draft import Side, points
from derby.teach.draft_folder import keep_picture
from derby.teach.track.squaring import square_board
from vision.board.geometry import Board
from vision.reading import Picture

MAX_CUT_OFF = 0.02  # of the photo's size: how far a corner of the board may lie outside it
MIRRORED = N_("This photo is a mirror image of the last, so it was flipped: check that its print reads properly.")


def carried_over(side: Side, photo: Picture, board: Board) -> Side:
    """`board` is where the side's picture lies in the photo."""
    corners = board.corners_xy
    if np.abs(corners / photo.shape[1::-1] - 0.5).max() > 0.5 + MAX_CUT_OFF:
        raise EditionError(N_("That photo cuts off part of the board. Take one with all four corners in."))
    if board.mirrored:
        photo, corners = cv2.flip(photo, 1), corners * (-1, 1) + (photo.shape[1] - 1, 0)
    picture = square_board(photo, corners)
    side = replace(
        side,
        stage="course",
        photo=keep_picture(photo),
        corners=points(corners),
        picture=keep_picture(picture),
        squared_from=points(corners),
        doubts=side.doubts + [MIRRORED] * board.mirrored,
    )
    side.move_marks(lambda xy: xy * picture.shape[1::-1] / board.picture.shape[1::-1])
    return side

"""Says what is wrong with the picture, and what to do about it."""

from collections.abc import Collection

import numpy as np

from derby.editions.edition import Track
from derby.language import N_, listing, stored
from derby.observe.observations import Advice
from engine import Horse
from vision import picture_quality
from vision.board.geometry import Board
from vision.geometry import project
from vision.reading import Array, Picture, Point

# Level of the lightest parts, of 255. Below it a webcam's noise drowns the difference between red and orange.
DARK_LEVEL = 55
# The board's size in the frame (root of its area), in px. Below it a card's numbers are under 8 px high.
SMALL_BOARD_PX = 300
# Share of the print's fine detail that arrives. Below it the lines between spaces have melted.
BLURRED = 0.42


CAMERA_MOVES, NO_COLOUR = Advice("camera_moves", stored.CAMERA_MOVES), Advice("no_colour", stored.NO_COLOUR)


def whereabouts(xy: Point, frame_wh: tuple[int, int]) -> str:
    """'at the top left of the picture'."""
    column, row = np.clip(np.array(xy) * 3 // frame_wh, 0, 2).astype(int)
    return stored.NINTHS[3 * row + column]


def picture_advice(image: Picture, board: Board | None, track: Track | None) -> list[Advice]:
    advice = []
    if picture_quality.brightness(image) < DARK_LEVEL:
        advice.append(Advice("too_dark", stored.TOO_DARK))
    if board is None or track is None:
        text = N_("The board is not found. Get all of it in the picture, sharp and close, and check the edition.")
        return [*advice, Advice("no_board", text)]
    if board.magnification * np.sqrt(board.picture.shape[0] * board.picture.shape[1]) < SMALL_BOARD_PX:
        advice.append(Advice("too_far", stored.TOO_FAR))
    elif picture_quality.sharpness(image, board) < BLURRED:
        advice.append(Advice("blurred", stored.BLURRED))
    if spot := picture_quality.glare(image, board):
        where = whereabouts(spot, board.frame_wh)
        advice.append(Advice("glare", stored.GLARE_ON_BOARD.format(where=where)))
    return advice


def cut_off(board: Board, track: Track, to_camera: Array) -> tuple[Advice, ...]:
    """`to_camera` is from the steadied frame, in which the board is placed, to the camera's own."""
    outline_xy = project(to_camera, board.to_frame(np.concatenate(track.spaces + track.ranking)))
    outside = ((outline_xy < 0) | (outline_xy > board.frame_wh)).any(axis=1)
    where = whereabouts(outline_xy[outside].mean(axis=0), board.frame_wh) if outside.any() else ""
    return (Advice("cut_off", stored.CUT_OFF.format(where=where)),) if where else ()


def horse_advice(missing: Collection[Horse]) -> list[Advice]:
    if not missing:
        return []
    one = N_("{horses} is missing. Stand it on the track, in the camera's view.")
    many = N_("{horses} are missing. Stand them on the track, in the camera's view.")
    return [Advice("horse_missing", (one if len(missing) == 1 else many).format(horses=listing(missing)))]

"""What the track model sees in a picture: a map for each of the things that are printed on a board."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from engine import HORSES
from models.loader import load
from vision.reading import Array, Picture

BOARD_SIDE = 512  # px: the long side of a squared board, as the model is given it. That is about 1 mm a px
LOOKS = ((0.9, 0), (1.08, 0), (0.95, 22), (0.95, 45), (0.95, -22))  # each a zoom on that, and a turn in degrees
HALF_TRACK = 8  # answers from the rails to the middle of a usual track
PICKINESS = 2.0  # the log of how much more a look counts where the track is square to it
PHOTO_SQUARE = 256  # px: a whole photo is squeezed into this square, so that the model sees all the board at once
STRIDE = 4  # px of the model's input to each of its answers
FINE = 2  # px of a map to each px of the input, so that outlines are smooth
COARSEST = 32  # px: the input's sides are multiples of this
MARGIN = 16  # px of plain grey round a squared board, in place of the table
WHITE_LEVEL = 235  # a dim picture is brightened until its brightest part is this
MAX_GAIN = 4.0  # and no more than this, or noise would pass for print
GLINTS = 0.005  # the share of a picture that may be brighter still
LEAST_CHANCE = 1e-4  # so that every chance has a logarithm


class Map(IntEnum):
    """Each is from 0 to 1."""

    TRACK = 0
    DEPTH = 1  # 0 on a space's outline, and 1 in its middle
    BORDER = 2  # between a space and the next, printed or not. Rails are no borders
    START = 3
    FINISH = 4
    STALL = 5  # peaks in the middle of each
    SLOT = 6  # as DEPTH, for the ranking table
    ONE_DIGIT = 7  # peaks on the printed numbers of spaces 1 to 9
    TWO_DIGITS = 8
    BOARD = 9


COLOURS = slice(len(Map), len(Map) + len(HORSES))  # on a stall, the chance of each horse
PLACES = slice(COLOURS.stop, COLOURS.stop + len(HORSES))  # on a slot, the chance of each place


@dataclass(frozen=True, eq=False)
class Maps:
    """The model's answer for a squared board. Maps have the picture's proportions, but a size of their own."""

    chances: Array  # (rows, columns, channels), at about the model's stride
    picture_wh: tuple[int, int]

    @property
    def size(self) -> Array:
        return np.array(self.chances.shape[1::-1]) * STRIDE * FINE

    def __getitem__(self, which: Map) -> Array:
        return cv2.resize(self.chances[..., which], self.size, interpolation=cv2.INTER_CUBIC).clip(0, 1)

    def at(self, xy: Array) -> Array:
        """Every channel, at (n, 2) points of a map."""
        columns, rows = (np.asarray(xy).reshape(-1, 2) // (STRIDE * FINE)).astype(int).T
        return self.chances[rows, columns]

    def to_picture(self, xy: Array) -> Array:
        placed = (np.asarray(xy) + 0.5) * self.picture_wh / self.size - 0.5
        return placed.clip(0, np.subtract(self.picture_wh, 1)).astype(np.float32)

    def from_picture(self, xy: object) -> Array:
        placed = (np.asarray(xy, float).reshape(-1, 2) + 0.5) * self.size / self.picture_wh - 0.5
        return placed.clip(0, self.size - 1)


def read_board(picture: Picture) -> Maps:
    """A blend of a few looks. Spaces with no borders show best where the track runs level or upright, so the board is
    also looked at aslant, and each part of the track is taken from the looks that are square to it."""
    cells = np.ceil(np.array(picture.shape[1::-1]) / max(picture.shape[:2]) * BOARD_SIDE / STRIDE).astype(int)
    small = _brightened(cv2.resize(picture, cells * STRIDE * FINE, interpolation=cv2.INTER_AREA))
    looks = np.array([_look(small, cells, zoom, degrees) for zoom, degrees in LOOKS])
    chances = looks[[degrees == 0 for _, degrees in LOOKS]].mean(axis=0)
    track = chances[..., Map.TRACK]
    down, across = np.gradient(cv2.GaussianBlur(track, (0, 0), 1))
    # With its angle times four, a rail counts the same whether it is level or upright.
    rails = np.hypot(down, across) * np.exp(4j * np.arctan2(down, across))
    slant = np.arctan2(*(cv2.GaussianBlur(part, (0, 0), HALF_TRACK) for part in (rails.imag, rails.real)))
    weights = [
        np.exp(PICKINESS * np.cos(slant - 4 * np.radians(turn))) * (track**4 if turn else 1) for _, turn in LOOKS
    ]
    for which in (Map.DEPTH, Map.BORDER):
        chances[..., which] = np.average(looks[..., which], axis=0, weights=weights)
    return Maps(chances.clip(LEAST_CHANCE, 1), (picture.shape[1], picture.shape[0]))


def _look(small: Picture, cells: Array, zoom: float, degrees: float) -> Array:
    """The answer for a zoomed and turned copy, turned back."""
    turn = cv2.getRotationMatrix2D((0, 0), degrees, zoom)[:, :2]
    size = np.ceil((abs(turn) @ cells * STRIDE + 2 * MARGIN) / COARSEST).astype(int) * COARSEST

    def warp(scale: float, source: Array, target: Array) -> Array:
        return np.column_stack([turn * scale, (target - 1) / 2 - turn * scale @ (source - 1) / 2])

    smooth = cv2.blur(small, (FINE, FINE))  # warping can't average pixels
    to_input = warp(1 / FINE, cells * STRIDE * FINE + 1, size)
    answer = _answer(cv2.warpAffine(smooth, to_input, size, borderValue=(128, 128, 128)))
    to_answer, flags = warp(1, cells, size // STRIDE), cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
    return np.dstack([cv2.warpAffine(one, to_answer, cells, flags=flags) for one in cv2.split(answer)])


def board_in_photo(photo: Picture) -> Array:
    """The BOARD map of a whole photo, in a square of PHOTO_SQUARE: the mean of a look from each side."""
    square = (PHOTO_SQUARE, PHOTO_SQUARE)
    small = _brightened(cv2.resize(photo, square, interpolation=cv2.INTER_AREA))
    looks = [np.rot90(_answer(np.rot90(small, turns))[..., Map.BOARD], -turns) for turns in range(4)]
    return cv2.resize(np.mean(looks, axis=0), square, interpolation=cv2.INTER_CUBIC)


def _answer(picture: Picture) -> Array:
    (logits,) = load("tracks").run(None, {"picture": np.ascontiguousarray(picture.transpose(2, 0, 1))[None]})
    odds = np.exp(logits[0].transpose(1, 2, 0).clip(-30, 30))
    classes = (odds[..., one] / odds[..., one].sum(axis=2, keepdims=True) for one in (COLOURS, PLACES))
    return np.dstack([odds[..., : len(Map)] / (1 + odds[..., : len(Map)]), *classes])


def _brightened(picture: Picture) -> Picture:
    brightest = float(np.quantile(picture.max(axis=2), 1 - GLINTS))
    return cv2.convertScaleAbs(picture, alpha=WHITE_LEVEL / max(brightest, WHITE_LEVEL / MAX_GAIN))

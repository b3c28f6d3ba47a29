"""What vision takes in and reports. Coordinates are pixels, x right and y down."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # (height, width, 3), BGR, uint8
# Corners in order round an outline. The first side is the top. `vision.geometry` has the functions on it.
Quad: TypeAlias = np.ndarray[tuple[Literal[4], Literal[2]], np.dtype[np.floating]]
Point: TypeAlias = tuple[float, float]
Window: TypeAlias = tuple[slice, slice]  # rows and columns

TILE_PX = 32  # parts of a picture are made in whole tiles, which every way of storing colour divides
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture from a source, with the second at which it was taken."""

    time: float
    image: Picture

    @property
    def wh(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    def resized(self, wh: tuple[int, int]) -> Picture:
        """The picture at that size, not to be drawn on. A video's frame gives it without making the whole picture."""
        import cv2  # slow to import, and commands that only read races never need it

        return cv2.resize(self.image, wh)

    def around(self, xy: Array, reach_px: float) -> Picture:
        """The picture, to be used at once, and only within that reach of the box round those points (n, 2)."""
        return self.image


class LazyFrame(Frame):
    """A frame whose picture is made only where it is looked at closely. Most never are.

    `paint` gives a picture of the whole size in which a window is right.
    """

    def __init__(self, time: float, wh: tuple[int, int], paint: Callable[[Window], Picture]) -> None:
        self.__dict__.update(time=time, _wh=wh, _paint=paint)

    @property
    def wh(self) -> tuple[int, int]:
        return self.__dict__["_wh"]

    @cached_property
    def image(self) -> Picture:  # type: ignore[override]
        return self.__dict__.pop("_paint")((slice(0, self.wh[1]), slice(0, self.wh[0])))

    def around(self, xy: Array, reach_px: float) -> Picture:
        if "image" in self.__dict__:
            return self.image
        first = ((xy.min(axis=0) - reach_px) // TILE_PX * TILE_PX).clip(0, [side - 1 for side in self.wh])
        last = (((xy.max(axis=0) + reach_px) // TILE_PX + 1) * TILE_PX).clip(first + 1, self.wh)
        return self.__dict__["_paint"](tuple(slice(int(first[axis]), int(last[axis])) for axis in (1, 0)))


@dataclass(frozen=True, eq=False)
class Piece:
    """Something standing on the board."""

    foot_xy: Point  # the centre of its base, in the track's picture
    confidence: float  # 0 to 1: that a piece stands here at all
    colour_odds: Array  # (6,), in the order of COLOURS; sums to less than 1 for a piece of some other colour
    paint: Array  # (3,), BGR from 0 to 1: its own colour, with the room's light taken out
    width: float = 0.0  # of its base, in px of the track's picture

    @property
    def colour(self) -> str:
        return COLOURS[int(self.colour_odds.argmax())]


@dataclass(frozen=True, eq=False)
class CardSeen:
    """A face-up card."""

    id: str | None  # None: it matches nothing in the deck, or can't be told from another card
    corners_xy: Quad  # in the frame, from the top left of the card's picture, clockwise on the card
    likely: tuple[str, ...] = ()  # the best matches, best first
    glare: bool = False  # glare wipes out part of it
    leads: tuple[float, ...] = ()  # for each of `likely`, how far it is behind the best: 0 is level, 1 beyond doubt
    likeness: float = 0.0  # correlation of its fine detail with the best match's
    age_s: float = 0.0  # since its place was last seen without it

"""What vision takes in and reports. Coordinates are pixels, x right and y down."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]  # (height, width, 3), BGR, uint8
Point: TypeAlias = tuple[float, float]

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


class LazyFrame(Frame):
    """A frame whose picture is made only if it is looked at closely. Most never are."""

    def __init__(self, time: float, wh: tuple[int, int], make: Callable[[], Picture]) -> None:
        self.__dict__.update(time=time, _wh=wh, _make=make)

    @property
    def wh(self) -> tuple[int, int]:
        return self.__dict__["_wh"]

    @cached_property
    def image(self) -> Picture:  # type: ignore[override]
        return self.__dict__.pop("_make")()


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
    corners_xy: Array  # (4, 2) in the frame, from the top left of the card's picture, clockwise on the card
    likely: tuple[str, ...] = ()  # the best matches, best first
    glare: bool = False  # glare wipes out part of it
    leads: tuple[float, ...] = ()  # for each of `likely`, how far it is behind the best: 0 is level, 1 beyond doubt
    likeness: float = 0.0  # correlation of its fine detail with the best match's
    age_s: float = 0.0  # since its place was last seen without it

"""The six horses and where they stand."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, TypeAlias


class Horse(StrEnum):
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"


HORSES: tuple[Horse, ...] = tuple(Horse)

# Each horse's space. 0 is the start, and a finished horse has the number of the finish.
Positions: TypeAlias = Mapping[Horse, int]


class Target(NamedTuple):
    """A horse and the space where it belongs."""

    horse: Horse
    space: int


def at_the_start() -> dict[Horse, int]:
    return dict.fromkeys(HORSES, 0)

"""The finishing order."""

from collections.abc import Sequence

from engine.horses import HORSES, Horse, Positions
from engine.messages import N_

_ORDINALS = (N_("1st"), N_("2nd"), N_("3rd"), N_("4th"), N_("5th"), N_("6th"))


def ranking_after(
    ranking: Sequence[Horse], positions: Positions, finish: int, moved_in_order: Sequence[Horse] = ()
) -> tuple[Horse, ...]:
    """The ranking once the table stands at `positions`.

    Horses that finish on one card rank in the order moved. A horse put back on the track loses its place.
    """
    return tuple(horse for horse in dict.fromkeys((*ranking, *moved_in_order, *HORSES)) if positions[horse] >= finish)


def standings(ranking: Sequence[Horse], positions: Positions) -> dict[Horse, int]:
    """Every horse's place from 1, best first: the finished ones, then the rest by position.

    Level horses share a place, and the places that they cover are left out: 1, 2, 2, 4.
    """
    rest = sorted((horse for horse in HORSES if horse not in ranking), key=lambda horse: -positions[horse])
    places = {horse: place for place, horse in enumerate(ranking, 1)}
    for horse in rest:
        places[horse] = len(ranking) + 1 + sum(positions[other] > positions[horse] for other in rest)
    return places


def ordinal(place: int) -> str:
    """A place in the ranking, from 1 to 6."""
    return _ORDINALS[place - 1]

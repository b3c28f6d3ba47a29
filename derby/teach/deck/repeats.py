"""Tells a card photographed twice from two cards with the same values."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

from engine import DECK_SIZE
from vision.reading import Array

SAME_PLACE = 0.12  # card lengths, plus a twentieth of the distance, within which a card has not moved between photos


def repeats(values: Sequence[Hashable], photos: Sequence[int], flat: Sequence[Array]) -> set[int]:
    """The cards that are surely a second picture of an earlier one. `flat`: upright corners on each photo's table."""
    twins = [
        (a, b) for a, b in combinations(range(len(values)), 2) if values[a] == values[b] and photos[a] != photos[b]
    ]
    found = set()
    # Two photos overlap where two cards with the same values lie in the same way towards each other.
    for (a, b), (c, d) in combinations(twins, 2):
        if (photos[a], photos[b]) == (photos[c], photos[d]) and a != c and b != d:
            first, second = _seen_from(flat[a], flat[c]), _seen_from(flat[b], flat[d])
            if np.abs(first - second).max() < SAME_PLACE + np.abs(first).max() / 20:
                found |= {b, d}
    # Without that, the count decides.
    suspects = found | {b for _, b in twins}
    return suspects if len(values) - len(suspects) >= DECK_SIZE else found


def _seen_from(card: Array, other: Array) -> Array:
    """The other card's corners as complex numbers, with this card level and at the origin."""
    here, there = card @ (1, 1j), other @ (1, 1j)
    along = here[1] - here[0] + here[2] - here[3]
    return (there - here.mean()) * abs(along) / along

"""The values on a deck's upright cards, as far as the pictures and the owner's word show them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product

import numpy as np

from derby.language import N_
from derby.teach.deck.colours import colour_chances, measure_paints
from derby.teach.deck.grouping import chances
from derby.teach.deck.numbers import EVEN_ODDS, UNKNOWN, Numbers, read_numbers, settle_numbers
from derby.teach.deck.places import find_places
from derby.teach.deck.stack import stacked
from engine import HORSES, Card, Horse, Move
from vision.reading import Array, Picture

SURE_COLOUR = 0.9  # the chance above which a colour needs no check
MIN_CARDS = 3  # fewer don't show what varies from card to card
OTHER_PAIRING = 1.2  # values that another pairing of numbers and horses must put right, to replace the nearest

NOT_A_RACE_CARD = N_("Is this a race card, whole and the right way up?")
UNCLEAR = N_("Check its colours and numbers.")
_COLOUR_DOUBTS = (N_("Check the left colour."), N_("Check the right-hand colour."))
_NUMBER_DOUBTS = (N_("Check the left number."), N_("Check the middle number."), N_("Check the right-hand number."))
VALUE_DOUBTS = (NOT_A_RACE_CARD, UNCLEAR, *_COLOUR_DOUBTS, *_NUMBER_DOUBTS)


@dataclass(frozen=True)
class Given:
    """What the owner has set or confirmed on one card, from left to right."""

    horses: tuple[Horse | None, Horse | None] = (None, None)
    steps: tuple[int | None, int | None, int | None] = (None, None, None)

    @classmethod
    def of(cls, card: Card) -> "Given":
        return cls((card.left.horse, card.right.horse), (card.left.steps, card.phantom, card.right.steps))

    @property
    def whole(self) -> bool:
        return None not in (*self.horses, *self.steps)


@dataclass(frozen=True)
class _Pictures:
    """Pictures as the key of a cache."""

    checksums: tuple[tuple[tuple[int, ...], int], ...]
    pictures: Sequence[Picture] = field(compare=False)


@dataclass(frozen=True, eq=False)
class _Seen:
    """All that is taken from the pictures. It doesn't depend on the owner's word."""

    members: Array
    clear: bool
    numbers: Numbers  # three for each card
    paints: Array  # two for each card


def read_values(pictures: Sequence[Picture], given: Sequence[Given]) -> list[tuple[Card, tuple[str, ...]]]:
    """Each card's values and doubts. Only the first call on the same pictures is slow."""
    seen = _look(
        _Pictures(tuple((one.shape, zlib.crc32(np.ascontiguousarray(one).data)) for one in pictures), pictures)
    )
    results: dict[int, tuple[Card, tuple[str, ...]]] = {}
    # Backs and betting cards are read apart, so that they form no groups among the race cards' values.
    for members in (True, False):
        some = np.flatnonzero(seen.members == members)
        if some.size:
            results.update(zip(some.tolist(), _settled(seen, some, [given[int(at)] for at in some]), strict=True))
    trusted = seen.members.sum() >= MIN_CARDS and (seen.clear or any(one.whole for one in given))
    for index, (card, _) in results.items():
        if not given[index].whole and not (trusted and seen.members[index]):
            results[index] = card, (UNCLEAR if seen.members[index] else NOT_A_RACE_CARD,)
    return [results[index] for index in range(len(pictures))]


@lru_cache(maxsize=2)
def _look(key: _Pictures) -> _Seen:
    stack = stacked(key.pictures)
    places = find_places(stack.cards[stack.members])
    numbers = read_numbers(stack.cards, places)
    return _Seen(stack.members, places.clear, numbers, measure_paints(stack.cards, stack.members, places))


def _settled(seen: _Seen, cards: Array, given: list[Given]) -> list[tuple[Card, tuple[str, ...]]]:
    horse_order, number_order = _orders(seen, cards, given)
    horses, numbers = (2 * cards[:, None] + horse_order).ravel(), (3 * cards[:, None] + number_order).ravel()
    named = {
        index: HORSES.index(horse)
        for index, horse in enumerate(horse for one in given for horse in one.horses)
        if horse
    }
    told = {
        index: steps for index, steps in enumerate(steps for one in given for steps in one.steps) if steps is not None
    }
    colours = colour_chances(seen.paints[horses], named).reshape(len(cards), 2, -1)
    steps, sure = settle_numbers(Numbers(seen.numbers.values[numbers], seen.numbers.looks[numbers]), told)
    return list(map(_card, colours, steps.reshape(-1, 3).tolist(), sure.reshape(-1, 3)))


def _card(colours: Array, steps: list[int], sure_steps: Array) -> tuple[Card, tuple[str, ...]]:
    floor = 1e-9 * (colours.max(1, keepdims=True) < 1)  # a colour that the owner named must stand
    pairs = np.outer(*(colours + floor)) - np.eye(len(HORSES)) * 2  # a card's two horses differ
    left, right = divmod(int(pairs.argmax()), len(HORSES))
    sure = (colours[0, left] > SURE_COLOUR, colours[1, right] > SURE_COLOUR, *sure_steps)
    doubts = tuple(doubt for doubt, fine in zip(_COLOUR_DOUBTS + _NUMBER_DOUBTS, sure, strict=True) if not fine)
    return Card(None, Move(HORSES[left], steps[0]), steps[1], Move(HORSES[right], steps[2])), doubts


def _orders(seen: _Seen, cards: Array, given: list[Given]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Which horse the owner calls left, and which number is whose, going by the cards that they gave whole."""
    whole = [index for index, one in enumerate(given) if one.whole]
    if not whole:
        return (0, 1), (0, 1, 2)
    colours = colour_chances(seen.paints.reshape(-1, 2, 3)[cards].reshape(-1, 3), {}).reshape(len(cards), 2, -1)[whole]
    named = np.array([[HORSES.index(Horse(str(horse))) for horse in given[index].horses] for index in whole])
    told = np.array([given[index].steps for index in whole])
    values = chances(seen.numbers.values).reshape(-1, 3, UNKNOWN + 1)[cards[whole]]
    looks = seen.numbers.looks.reshape(len(seen.members), 3, -1)[cards[whole]]

    def agreement(orders: tuple[tuple[int, ...], tuple[int, ...]]) -> float:
        horses, numbers = map(list, orders)
        flat = looks[:, numbers].reshape(told.size, -1)
        clashes = (flat @ flat.T > EVEN_ODDS) != (told.reshape(-1, 1) == told.ravel())
        nearest = numbers == ([2, 1, 0] if horses[0] else [0, 1, 2])
        return (
            np.take_along_axis(colours[:, horses], named[..., None], 2).sum()
            + np.take_along_axis(values[:, numbers], told[..., None], 2).sum()
            - clashes.any(1).sum()
            + OTHER_PAIRING * nearest
            - horses[0] * OTHER_PAIRING
        )

    return max(product(permutations(range(2)), permutations(range(3))), key=agreement)

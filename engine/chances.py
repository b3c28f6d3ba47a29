"""Each horse's chance of winning, found by playing the race out many times."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import add
from random import Random

from engine.cards import Card
from engine.horses import HORSES, Horse, Positions
from engine.house_rules import DEFAULT_RULES, HouseRules

RUNS = 600  # races: a chance is then good to about 2 points
# After the unseen cards come up to four stretches of fresh deals, each of at least so many turns.
# A deck of noughts, or an endless track, is then decided by position.
STRETCHES, STRETCH_TURNS = 4, 24

_Quick = tuple[int, int, int, int, int, tuple[int, ...]]  # a card with its horses as indices
_Turn = tuple[int, int, int, int, int, int]  # three horses, each followed by its steps


def win_chances(
    positions: Positions,
    finish: int,
    unseen: Sequence[Card],
    deck: Sequence[Card],
    rules: HouseRules = DEFAULT_RULES,
    *,
    put_away: int = 0,
    seed: int = 0,
) -> dict[Horse, float]:
    """The chances while no horse has finished. They sum to 1.

    The `unseen` cards, less the `put_away` that were never dealt, come in random order, then fresh deals of `deck`.
    Nobody knows the bets, so the phantom goes to any of its four horses alike.
    """
    rng = Random(seed)
    hands = [_quick(card) for card in unseen]
    fresh = _fresh_deals(tuple(map(_quick, deck)), put_away, seed)
    wins = [0.0] * len(HORSES)
    for run in range(RUNS):
        spaces = [positions[horse] for horse in HORSES]
        _play(spaces, finish, _turns(hands, put_away, rng))
        for number in range(0 if rules.rank_when_cards_run_out else STRETCHES):
            if max(spaces) >= finish:
                break
            turns, gains = fresh(run, number)
            if max(after := list(map(add, spaces, gains))) < finish:
                spaces = after
            else:
                _play(spaces, finish, turns)
        # The horse that wins, or those that finish on the same card or end level in front.
        front = min(finish, max(spaces))
        first = [index for index, space in enumerate(spaces) if space >= front]
        for index in first:
            wins[index] += 1 / len(first)
    return {horse: won / RUNS for horse, won in zip(HORSES, wins, strict=True)}


def _quick(card: Card) -> _Quick:
    index = HORSES.index
    left, right = card.printed
    return index(left.horse), left.steps, index(right.horse), right.steps, card.phantom, tuple(map(index, card.others))


@lru_cache(maxsize=1)
def _fresh_deals(
    deck: tuple[_Quick, ...], put_away: int, seed: int
) -> Callable[[int, int], tuple[list[_Turn], list[int]]]:
    """Gives a run's stretch: its turns, and each horse's steps in all. Every turn of a race asks for the same ones."""
    deals = -(-STRETCH_TURNS // max(1, len(deck) - put_away))

    @cache
    def stretch(run: int, number: int) -> tuple[list[_Turn], list[int]]:
        rng, gains = Random(f"{seed} {run} {number}"), [0] * len(HORSES)
        turns = [turn for _ in range(deals) for turn in _turns(list(deck), put_away, rng)]
        _play(gains, math.inf, turns)
        return turns, gains

    return stretch


def _turns(cards: list[_Quick], put_away: int, rng: Random) -> Iterator[_Turn]:
    """Shuffles only as far as cards are drawn: most races are won early in a deal."""
    for last in range(len(cards) - 1, put_away - 1, -1):
        drawn = int(rng.random() * (last + 1))
        cards[drawn], cards[last] = cards[last], cards[drawn]
        left, left_steps, right, right_steps, phantom, others = cards[last]
        yield left, left_steps, right, right_steps, others[rng.getrandbits(2)], phantom


def _play(spaces: list[int], finish: float, turns: Iterable[_Turn]) -> None:
    """Until a horse finishes."""
    for left, left_steps, right, right_steps, other, phantom in turns:
        spaces[left] += left_steps
        spaces[right] += right_steps
        spaces[other] += phantom
        if spaces[left] >= finish or spaces[right] >= finish or spaces[other] >= finish:
            return

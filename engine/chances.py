"""Each horse's chance of winning, found by playing the race out many times."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from engine.cards import Card
from engine.horses import HORSES, Horse, Positions
from engine.house_rules import DEFAULT_RULES, HouseRules

RUNS = 600  # races: a chance is then good to about 2 points
MAX_TURNS = 120  # four deals: a deck of noughts, or an endless track, is then decided by position

_Quick = tuple[int, int, int, int, int, tuple[int, ...]]  # a card with its horses as indices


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
    hands, whole = [_quick(card) for card in unseen], [_quick(card) for card in deck]
    deals = [hands] if rules.rank_when_cards_run_out else [hands, *[whole] * (MAX_TURNS // max(1, len(whole)) + 1)]
    wins = [0.0] * len(HORSES)
    for _ in range(RUNS):
        first = _play_out([positions[horse] for horse in HORSES], finish, _draws(deals, put_away, rng), rng)
        for index in first:
            wins[index] += 1 / len(first)
    return {horse: won / RUNS for horse, won in zip(HORSES, wins, strict=True)}


def _quick(card: Card) -> _Quick:
    index = HORSES.index
    left, right = card.printed
    return index(left.horse), left.steps, index(right.horse), right.steps, card.phantom, tuple(map(index, card.others))


def _draws(deals: list[list[_Quick]], put_away: int, rng: Random) -> Iterator[_Quick]:
    """Shuffles only as far as cards are drawn: most races are won early in a deal."""
    for cards in deals:
        for last in range(len(cards) - 1, put_away - 1, -1):
            drawn = int(rng.random() * (last + 1))
            cards[drawn], cards[last] = cards[last], cards[drawn]
            yield cards[last]


def _play_out(spaces: list[int], finish: int, cards: Iterator[_Quick], rng: Random) -> list[int]:
    """The horse that wins, or those that finish on the same card or end level in front."""
    for left, left_steps, right, right_steps, phantom, others in islice(cards, MAX_TURNS):
        spaces[left] += left_steps
        spaces[right] += right_steps
        spaces[others[rng.getrandbits(2)]] += phantom
        if max(spaces) >= finish:
            break
    front = min(finish, max(spaces))
    return [index for index, space in enumerate(spaces) if space >= front]

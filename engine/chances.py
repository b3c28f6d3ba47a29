"""Each horse's chance of winning, found by playing the race out many times."""

from collections.abc import Sequence
from random import Random

from engine.cards import Card
from engine.horses import HORSES, Horse, Positions
from engine.house_rules import DEFAULT_RULES, HouseRules

RUNS = 600  # races: a chance is then good to about 2 points
MAX_DEALS = 10  # a deck of noughts, or a very long track, is decided by position after this many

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
    deals = [hands] if rules.rank_when_cards_run_out else [hands, *[whole] * MAX_DEALS]
    wins = [0.0] * len(HORSES)
    for _ in range(RUNS):
        first = _play_out([positions[horse] for horse in HORSES], finish, deals, put_away, rng)
        for index in first:
            wins[index] += 1 / len(first)
    return {horse: won / RUNS for horse, won in zip(HORSES, wins, strict=True)}


def _quick(card: Card) -> _Quick:
    index = HORSES.index
    left, right = card.printed
    return index(left.horse), left.steps, index(right.horse), right.steps, card.phantom, tuple(map(index, card.others))


def _play_out(spaces: list[int], finish: int, deals: list[list[_Quick]], put_away: int, rng: Random) -> list[int]:
    """The horse that wins, or those that finish on the same card or end level in front."""
    for cards in deals:
        rng.shuffle(cards)
        for left, left_steps, right, right_steps, phantom, others in cards[put_away:]:
            spaces[left] += left_steps
            spaces[right] += right_steps
            spaces[others[rng.getrandbits(2)]] += phantom
            if max(spaces) >= finish:
                return [index for index, space in enumerate(spaces) if space >= finish]
    return [index for index, space in enumerate(spaces) if space == max(spaces)]

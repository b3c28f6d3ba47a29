"""Finds the winner by asking only about the betting cards that can decide it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from engine import Bet, Horse, HouseRules

Slip: TypeAlias = tuple[str, int]  # a player, and which of their bets, from 0
Asked: TypeAlias = tuple[int, Horse]  # a place from 1, and a horse that came in it

PLACES_BET_ON = (1, 2, 3)


@dataclass(frozen=True)
class BetsQuestion:
    """Whose card for this place lay by this horse?"""

    step: int  # how many questions go before it
    place: int
    horse: Horse
    among: tuple[Slip, ...]
    chosen: tuple[Slip, ...]  # so far
    without: tuple[int, ...]  # a bet that has a card for one of these places has it wrong, and is out


def next_question(
    bets: Mapping[Slip, Bet], places: Mapping[Horse, int], rules: HouseRules, answered: Sequence[Asked]
) -> BetsQuestion | None:
    """None once the winners are known. `bets` has every bet that may have been made, with the cards known so far."""
    running = [slip for slip, bet in bets.items() if bet.first is None or places[bet.first] == 1]
    step = 0
    missed: list[int] = []
    for place in PLACES_BET_ON:
        right: list[Slip] = []
        for horse in (horse for horse in places if places[horse] == place):
            among = tuple(slip for slip in running if slip not in right)
            chosen = tuple(slip for slip in among if bets[slip].picks[place - 1] == horse)
            if among and list(answered[step : step + 1]) != [(place, horse)]:
                without = tuple(each for each in missed if each == 1 or rules.third_needs_second)
                return BetsQuestion(step, place, horse, among, chosen, without)
            step, right = step + bool(among), [*right, *chosen]
        if not right:
            missed.append(place)
        elif len({player for player, _ in right}) == 1:
            return None
        running = right or running
    return None

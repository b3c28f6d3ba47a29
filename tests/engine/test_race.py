import doctest
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

from engine import (
    HORSES,
    Card,
    HouseRules,
    Move,
    RuleError,
    at_the_start,
    deal,
    deal_for,
    ranking_after,
    standings,
    whose_turn,
    win_chances,
)

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
DECK = [Card(f"{a}-{b}", Move(a, 3), 2, Move(b, 1)) for a, b in permutations(HORSES, 2)]


@pytest.mark.parametrize(
    ("players", "each", "away", "colours"), [(6, 5, 0, 1), (5, 6, 0, 1), (4, 7, 2, 1), (3, 10, 0, 2), (2, 15, 0, 3)]
)
def test_dealing(players, each, away, colours):
    plan, hands = deal_for(players), deal(DECK, players, Random(0))
    assert (plan.cards_each, plan.put_away, plan.colours_each) == (each, away, colours)
    assert [len(hand) for hand in hands] == [each] * players
    assert len({card for hand in hands for card in hand}) == 30 - away


@pytest.mark.parametrize("players", [1, 7])
def test_the_game_is_for_two_to_six(players):
    with pytest.raises(RuleError, match="2 to 6"):
        deal_for(players)


def test_play_goes_round_the_table():
    assert [whose_turn("ABC", number) for number in range(1, 6)] == list("ABCAB")
    assert whose_turn((), 1) is None


def test_horses_rank_in_the_order_moved_and_lose_their_place_if_put_back():
    positions = at_the_start() | {RED: 9, GREEN: 9, BLUE: 9}
    assert ranking_after([GREEN], positions, 9, [BLUE, RED]) == (GREEN, BLUE, RED)
    assert ranking_after([GREEN, BLUE, RED], positions | {BLUE: 8}, 9) == (GREEN, RED)


def test_level_horses_share_a_place():
    positions = {RED: 2, ORANGE: 7, YELLOW: 7, GREEN: 9, BLUE: 9, PURPLE: 0}
    assert list(standings([BLUE, GREEN], positions).items()) == [
        (BLUE, 1),
        (GREEN, 2),
        (ORANGE, 3),
        (YELLOW, 3),
        (RED, 5),
        (PURPLE, 6),
    ]


def test_a_balanced_deck_gives_even_chances_and_a_seed_repeats_them():
    chances = win_chances(at_the_start(), 20, DECK, DECK)
    assert sum(chances.values()) == pytest.approx(1)
    assert all(chance == pytest.approx(1 / 6, abs=0.05) for chance in chances.values())
    assert chances == win_chances(at_the_start(), 20, DECK, DECK) != win_chances(at_the_start(), 20, DECK, DECK, seed=1)


def test_chances_come_from_the_cards_not_yet_seen():
    positions = at_the_start() | {RED: 19, BLUE: 18}
    assert win_chances(positions, 20, [Card(None, Move(BLUE, 2), 1, Move(RED, 0))], DECK)[BLUE] == 1
    # Here red finishes too whenever it gets the phantom, one time in four, and then either may be moved first.
    chances = win_chances(positions, 20, [Card(None, Move(BLUE, 2), 1, Move(GREEN, 1))], DECK)
    assert chances[RED] == pytest.approx(1 / 8, abs=0.03)


def test_when_the_cards_run_out_the_house_rule_decides():
    positions = at_the_start() | {RED: 2}
    assert win_chances(positions, 20, [], DECK, HouseRules(rank_when_cards_run_out=True))[RED] == 1
    assert win_chances(positions, 20, [], DECK)[RED] < 0.5


def test_a_deck_that_moves_nothing_still_ends():
    still = [Card(None, Move(RED, 0), 0, Move(BLUE, 0))]
    assert win_chances(at_the_start() | {GREEN: 1}, 20, still, still)[GREEN] == 1


def test_the_example_in_the_docs():
    result = doctest.testfile(
        str(Path(__file__).parents[2] / "docs" / "rules.md"), module_relative=False, encoding="utf-8"
    )
    assert result.attempted and not result.failed

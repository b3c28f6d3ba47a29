import pytest

from engine import HORSES, Bet, HouseRules, RuleError, check_bets, settle_bets, winners

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
PLACES = {horse: place for place, horse in enumerate(HORSES, 1)}


@pytest.mark.parametrize(
    ("bets", "expected"),
    [
        ([Bet("A", RED), Bet("B", BLUE, ORANGE, YELLOW)], "A"),
        ([Bet("A", BLUE, ORANGE, YELLOW), Bet("B", third=YELLOW)], "B"),
        ([Bet("A", RED, BLUE, GREEN), Bet("B", None, ORANGE, YELLOW)], "A"),
        ([Bet("A", RED, BLUE, YELLOW), Bet("B", RED, ORANGE)], "B"),
        ([Bet("A", RED, ORANGE), Bet("B", RED, ORANGE, YELLOW)], "B"),
        ([Bet("A", RED, BLUE, YELLOW), Bet("B", RED)], "A"),
        ([Bet("A", second=ORANGE), Bet("B", third=YELLOW)], "A"),
        ([Bet("A", RED), Bet("B", RED, BLUE)], "AB"),
        ([Bet("A", BLUE), Bet("B", second=BLUE), Bet("C")], ""),
        ([Bet("A", BLUE), Bet("A", RED, ORANGE), Bet("B", RED)], "A"),
        ([Bet("A", RED), Bet("A", RED)], "A"),
        ([], ""),
    ],
)
def test_who_wins(bets, expected):
    assert winners(settle_bets(bets, PLACES)) == tuple(expected)


def test_a_third_after_a_wrong_second_can_count_for_nothing():
    rules = HouseRules(third_needs_second=True)
    fates = settle_bets([Bet("A", RED, BLUE, YELLOW), Bet("B", RED)], PLACES, rules)
    assert winners(fates) == ("A", "B")
    assert "counts for nothing" in fates[0].sentence
    assert winners(settle_bets([Bet("A", RED, None, YELLOW), Bet("B", RED)], PLACES, rules)) == ("A",)
    assert winners(settle_bets([Bet("A", None, BLUE, YELLOW)], PLACES, rules)) == ()


def test_horses_that_share_a_place_both_pay():
    places = {RED: 1, ORANGE: 1, YELLOW: 3, GREEN: 4, BLUE: 5, PURPLE: 6}
    assert winners(settle_bets([Bet("A", RED), Bet("B", ORANGE), Bet("C", second=ORANGE)], places)) == ("A", "B")


def test_each_bet_is_told_its_fate():
    bets = [Bet("A", RED, ORANGE), Bet("B", RED, BLUE, YELLOW), Bet("C", BLUE, ORANGE), Bet("D", third=RED)]
    assert [fate.sentence for fate in settle_bets(bets, PLACES)] == [
        "Wins, with first and second place right.",
        "Has first and third place right, but is beaten by a bet with second place right.",
        "Out: it names blue to win, and blue came 5th.",
        "Out: it has nothing right.",
    ]


@pytest.mark.parametrize(
    ("players", "rules", "allowed"),
    [(2, HouseRules(), 3), (3, HouseRules(), 2), (4, HouseRules(), 1), (2, HouseRules(one_bet_each=True), 1)],
)
def test_a_player_bets_once_with_each_colour(players, rules, allowed):
    check_bets([Bet("A", RED)] * allowed, players, rules)
    with pytest.raises(RuleError, match=f"only {allowed}"):
        check_bets([Bet("A", RED)] * (allowed + 1), players, rules)

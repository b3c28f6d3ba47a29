import json
from itertools import permutations
from random import Random

import pytest

from engine import (
    HORSES,
    Card,
    Horse,
    HouseRules,
    Move,
    RuleError,
    at_the_start,
    fouls_so_far,
    judge_turn,
    legal_outcomes,
    owed,
)

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
CARD = Card("c", Move(RED, 3), 2, Move(GREEN, 1))
FINISH = 20
LENIENT = HouseRules(phantom_on_finished=True)


def table(**spaces):
    return {horse: spaces.get(horse, 4) for horse in HORSES}


def calls(fouls):
    return [(foul.kind, foul.horse) for foul in fouls]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (table(red=7, green=5, blue=6), []),
        (table(red=9, green=5), [("phantom_on_card_horse", RED)]),
        (table(red=7, green=5), [("phantom_skipped", None)]),
        (table(red=7, green=5, blue=7), [("phantom_wrong_distance", BLUE)]),
        (table(red=7, green=5, blue=2), [("phantom_wrong_distance", BLUE)]),
        (table(red=7, green=5, blue=5, yellow=5), [("phantom_split", None)]),
        (table(red=7, green=5, blue=6, yellow=6), [("phantom_split", None)]),
        (table(red=6, green=5, blue=6), [("wrong_distance", RED)]),
        (table(green=5, blue=6), [("wrong_distance", RED)]),
        (table(red=1, green=5, blue=6), [("wrong_distance", RED)]),
        (table(red=9, green=5, blue=6), [("wrong_distance", RED)]),
        (table(red=8, green=5), [("wrong_distance", RED), ("phantom_skipped", None)]),
        (table(red=6, green=7), [("wrong_distance", RED), ("phantom_on_card_horse", GREEN)]),
        (table(red=9, green=7), [("wrong_distance", GREEN), ("phantom_on_card_horse", RED)]),
    ],
)
def test_the_fewest_fouls_explain_a_turn(after, expected):
    assert calls(judge_turn(CARD, table(), after, FINISH)) == expected


ALL_HOME = dict.fromkeys(("orange", "yellow", "blue", "purple"), FINISH)


@pytest.mark.parametrize(
    ("before", "moved", "rules", "expected"),
    [
        (table(red=19, blue=19), {RED: 20, GREEN: 5, BLUE: 20}, HouseRules(), []),
        (table(red=20), {GREEN: 5, BLUE: 6}, HouseRules(), []),
        (table(red=16), {RED: 20, GREEN: 5}, HouseRules(), [("phantom_on_card_horse", RED)]),
        (table(red=18), {RED: 20, GREEN: 5}, HouseRules(), [("phantom_skipped", None)]),
        (table(blue=17), {RED: 7, GREEN: 5, BLUE: 20}, HouseRules(), [("phantom_wrong_distance", BLUE)]),
        (table(blue=20), {RED: 7, GREEN: 5}, HouseRules(), [("phantom_skipped", None)]),
        (table(blue=20), {RED: 7, GREEN: 5}, LENIENT, []),
        (table(red=20), {GREEN: 5}, LENIENT, [("phantom_skipped", None)]),
        (table(**ALL_HOME), {RED: 7, GREEN: 5}, HouseRules(), []),
        (table(**ALL_HOME), {RED: 9, GREEN: 5}, HouseRules(), [("phantom_on_card_horse", RED)]),
    ],
)
def test_near_the_finish(before, moved, rules, expected):
    assert calls(judge_turn(CARD, before, before | moved, FINISH, rules)) == expected


def test_a_phantom_of_nought_moves_nothing():
    card = Card(None, Move(RED, 0), 0, Move(GREEN, 1))
    assert legal_outcomes(card, table(), FINISH) == [table(green=5)]
    assert calls(judge_turn(card, table(), table(green=5, blue=5), FINISH)) == [("phantom_wrong_distance", BLUE)]


def test_a_foul_says_why_and_how_to_repair_it():
    (foul,) = judge_turn(CARD, table(), table(red=9, green=5), FINISH)
    assert f"{foul.reason} {foul.repair}" == (
        "Red is on this card, so it can't take the phantom's 2. "
        "Put red back on 7 and move orange, yellow, blue or purple 2."
    )
    assert dict(foul.targets) == {RED: 7}
    assert dict(foul.choices) == {ORANGE: 6, YELLOW: 6, BLUE: 6, PURPLE: 6}


def test_a_split_keeps_the_move_that_was_right():
    (foul,) = judge_turn(CARD, table(), table(red=7, green=5, blue=6, yellow=5), FINISH)
    assert foul.repair == "Put yellow back on 4."


def test_mid_turn_the_phantom_on_a_card_horse_is_called_while_the_other_is_owed():
    assert calls(fouls_so_far(CARD, table(), table(red=9), FINISH)) == [("phantom_on_card_horse", RED)]


@pytest.mark.parametrize(
    ("now", "sentence"),
    [
        (table(), "Still to move: red 3, green 1 and the phantom's 2 on orange, yellow, blue or purple."),
        (table(red=6, green=5, blue=5), "Still to move: red 1 and the phantom's 1 on blue."),
        (table(red=7, green=5, blue=6), ""),
    ],
)
def test_what_is_owed(now, sentence):
    assert owed(CARD, table(), now, FINISH).sentence == sentence


@pytest.mark.parametrize("values", [(RED, 1, 1, RED, 1), (RED, 13, 1, BLUE, 1), (RED, 1, -1, BLUE, 1)])
def test_impossible_cards_are_refused(values):
    with pytest.raises(RuleError):
        Card(None, Move(*values[:2]), values[2], Move(*values[3:]))


def situations(seed, count=1500):
    """Short tracks and long moves, so that most of them touch the finish."""
    rng = Random(seed)
    for _ in range(count):
        finish, most = rng.choice([3, 8, 25]), rng.choice([2, 5, 12])
        left, right = rng.choice(list(permutations(HORSES, 2)))
        card = Card(None, Move(left, rng.randint(0, most)), rng.randint(0, most), Move(right, rng.randint(0, most)))
        before = {horse: min(finish, rng.randint(0, finish + 3)) for horse in HORSES}
        yield rng, card, before, finish, rng.choice([HouseRules(), LENIENT])


def by_the_book(card, before, finish, rules):
    """The legal tables, played out step by step without the engine."""
    running = [horse for horse in card.others if before[horse] < finish]
    tables = []
    for phantom in card.others if rules.phantom_on_finished or not running else running:
        after = dict(before)
        for horse in [card.left.horse] * card.left.steps + [card.right.horse] * card.right.steps:
            after[horse] += after[horse] < finish
        for _ in range(card.phantom):
            after[phantom] += after[phantom] < finish
        tables.append(after)
    return tables


def disturbed(rng, card, before, finish, rules):
    after = rng.choice(by_the_book(card, before, finish, rules))
    for horse in rng.sample(HORSES, rng.choice([1, 1, 2, 3, 6])):
        after[horse] = rng.choice([before[horse], rng.randint(0, finish), min(finish, after[horse] + card.phantom)])
    return after


def test_a_legal_turn_is_never_a_foul_even_half_made():
    for rng, card, before, finish, rules in situations(1):
        legal = by_the_book(card, before, finish, rules)
        assert {str(t) for t in legal} == {str(t) for t in legal_outcomes(card, before, finish, rules)}
        for after in legal:
            assert judge_turn(card, before, after, finish, rules) == ()
            assert not owed(card, before, after, finish, rules)
            half_made = {horse: rng.randint(before[horse], after[horse]) for horse in HORSES}
            assert fouls_so_far(card, before, half_made, finish, rules) == ()


def test_an_illegal_turn_never_passes():
    illegal = 0
    for rng, *situation in situations(2, 4000):
        card, before, finish, rules = situation
        after = disturbed(rng, *situation)
        if after not in by_the_book(*situation):
            illegal += 1
            assert judge_turn(card, before, after, finish, rules)
            assert fouls_so_far(card, before, after, finish, rules) or owed(card, before, after, finish, rules)
    assert illegal > 2000


def test_following_the_repair_makes_the_turn_legal():
    for rng, *situation in situations(3, 4000):
        card, before, finish, rules = situation
        after = disturbed(rng, *situation)
        fouls = judge_turn(card, before, after, finish, rules)
        put_right = after | {horse: space for foul in fouls for horse, space in foul.targets}
        for choice in [dict([choice]) for foul in fouls for choice in foul.choices] or [{}]:
            assert put_right | choice in by_the_book(*situation)


def test_paying_what_is_owed_makes_the_turn_legal():
    for rng, *situation in situations(4):
        card, before, finish, rules = situation
        goal = rng.choice(by_the_book(*situation))
        now = {horse: rng.randint(before[horse], goal[horse]) for horse in HORSES}
        debt = owed(card, before, now, finish, rules)
        for move in [*debt.moves, *([Move(rng.choice(debt.phantom_horses), debt.phantom)] if debt.phantom else [])]:
            now[move.horse] = min(finish, now[move.horse] + move.steps)
        assert now in by_the_book(*situation)


def test_every_turn_of_the_shared_races_gets_its_true_fouls(shared):
    labels = list((shared / "tables" / "races").glob("*.json"))
    assert labels
    for label in labels:
        race, before = json.loads(label.read_text()), at_the_start()
        for turn in race["turns"]:
            left, right = (Move(Horse(turn["card"][s]["horse"]), turn["card"][s]["steps"]) for s in ("left", "right"))
            after = {Horse(horse): space for horse, space in turn["positions"].items()}
            fouls = judge_turn(Card(None, left, turn["card"]["phantom"], right), before, after, race["finish"])
            assert calls(fouls) == [(foul["kind"], foul["horse"]) for foul in turn["fouls"]]
            before = after

"""The referee's reasoning about a table in full view."""

import random

import pytest

from engine import HORSES, Card, HouseRules, Move, judge_turn, legal_outcomes
from tests.referee.described import (
    ALL_BUT_RED_HOME,
    B_MOVES,
    BLUE,
    C_MOVES,
    ELSEWHERE,
    GREEN,
    LEGAL_AB,
    PILE,
    PURPLE,
    RED,
    YELLOW,
    A,
    B,
    C,
    D,
    DescribedTable,
    after_a,
    put_away,
    random_deck,
)


def test_hops_take_backs_and_long_pauses_raise_no_alarm():
    table = DescribedTable().lay(A).move(red=1).wait(60).move(red=2, blue=2).move(green=1).move(blue=-2).move(purple=2)
    assert table.end() == [("a", "legal")]
    assert not table.alarms


def test_a_race_begins_only_once_a_horse_is_on_the_board():
    table = DescribedTable(bare=True).wait(10)
    assert not table.race.begun
    for horse in HORSES:
        table.stand(horse, 0).wait()
    assert table.race.begun
    assert table.lay(A).move(red=3, green=1, blue=2).end() == [("a", "legal")]


def test_the_phantom_on_a_card_horse_is_called_at_once():
    table = DescribedTable().lay(A).move(red=5, green=1)
    assert table.alarms == {("a", "phantom_on_card_horse")}
    assert table.race.turns[0].decided_at <= table.time - 1


def test_a_repaired_foul_is_recorded_as_corrected():
    table = DescribedTable().lay(A).move(red=5, green=1).move(red=-2).move(blue=2).lay(B).move(**B_MOVES)
    assert table.end() == [("a", "corrected"), ("b", "legal")]


def test_a_shortfall_is_called_only_when_the_next_card_lands():
    table = DescribedTable().lay(A).move(red=3, green=1).wait(30)
    assert not table.alarms
    assert table.lay(B).wait().move(**B_MOVES).end() == [("a", "foul"), ("b", "legal")]


def test_a_shortfall_is_called_when_the_video_ends_but_not_when_it_breaks_off():
    assert DescribedTable().lay(A).move(red=3, green=1).end() == [("a", "foul")]
    assert DescribedTable().lay(A).move(red=3, green=1).end(cut_short=True) == [("a", "unsure")]


def test_a_horse_moved_between_two_turns_that_neither_card_explains_is_a_question():
    table = after_a().move(yellow=1).wait(40)
    assert not table.alarms
    assert table.lay(C).move(**C_MOVES).end() == [("a", "unsure"), ("c", "legal")]
    assert (table.race.turns[0].question.horse, table.alarms) == (YELLOW, set())


def test_an_extra_horse_in_the_same_reach_is_called_once_the_next_card_fails_to_explain_it():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=2, yellow=1).wait(40)
    assert not table.alarms
    assert table.lay(C).move(**C_MOVES).end() == [("a", "foul"), ("c", "legal")]


@pytest.mark.parametrize("first", [{"orange": 2}, {"purple": 4}, {"orange": 2, "yellow": 3}, B_MOVES])
@pytest.mark.parametrize("pause", [0, 7, 30])
def test_horses_may_be_moved_before_the_card_is_laid(first, pause):
    rest = {horse: steps for horse, steps in B_MOVES.items() if horse not in first}
    table = after_a().move(**first).wait(pause).lay(B).move(**rest)
    assert (table.end(), table.alarms) == (LEGAL_AB, set())


@pytest.mark.parametrize(
    ("moves", "verdict"), [({"red": 3, "green": 1}, "foul"), ({"red": 3, "green": 1, "blue": 2}, "legal")]
)
def test_a_card_that_shows_only_after_its_foul_is_still_judged(moves, verdict):
    table = DescribedTable().lay(A).move(**moves).reach(orange=6, yellow=3)
    table.leave()
    assert table.lay(B).wait(2).end() == [("a", verdict), ("b", "foul")]


def test_two_fouls_in_a_row_do_not_excuse_each_other():
    twin = Card("twin", Move(YELLOW, 2), 2, Move(BLUE, 2))
    table = DescribedTable(deck=(A, twin)).lay(A).move(red=5, green=1).lay(twin).move(yellow=2, blue=4)
    assert table.end() == [("a", "foul"), ("twin", "foul")]


def test_a_late_card_on_a_new_pile_after_a_shortfall_gets_its_own_foul():
    table = DescribedTable().lay(A).move(red=3, green=1).move(orange=2, yellow=3).lay(B, ELSEWHERE).move(yellow=4)
    assert table.end() in [[("a", first), ("b", "foul")] for first in ("foul", "unsure")]
    assert [foul.kind for foul in table.race.turns[1].standing] == ["phantom_on_card_horse"]


def test_the_very_first_horse_may_be_moved_before_the_card():
    table = DescribedTable().move(red=3).lay(A).move(green=1, blue=2)
    assert table.end() == [("a", "legal")]
    assert not any(table.race.start.values())


def test_the_next_card_may_land_while_the_last_hand_is_at_work():
    table = DescribedTable().lay(A).reach(red=3, green=1).lay(B).reach(blue=2).move(**B_MOVES)
    assert table.end() == LEGAL_AB
    assert not table.alarms


def test_turns_are_told_apart_when_the_board_is_never_clear():
    table = after_a().lay(B).reach(**B_MOVES).lay(C).reach(purple=1, blue=5, red=3).lay(D)
    assert table.move(green=4, orange=1, red=1).end() == [*LEGAL_AB, ("c", "legal"), ("d", "legal")]


@pytest.mark.parametrize("shown", [C, None])
@pytest.mark.parametrize("when", range(4))
def test_a_card_that_is_only_shown_invents_no_turn(shown, when):
    table = after_a()
    steps = [lambda: table.lay(B), lambda: table.move(orange=2), lambda: table.move(yellow=3, purple=4)]
    steps.insert(when, lambda: table.lay(shown, ELSEWHERE))
    for step in steps:
        step()
    assert table.end() == LEGAL_AB
    assert not table.alarms


def test_a_card_taken_back_is_forgotten():
    table = after_a().lay(C)
    table.take_back(C)
    assert len(table.wait().race.turns) == 1
    assert table.lay(B).move(**B_MOVES).end() == LEGAL_AB


def test_watching_may_start_mid_turn():
    table = DescribedTable(red=7, blue=4).move(red=2, yellow=3).wait(10).lay(B).move(**B_MOVES)
    assert table.end() == [("b", "legal")]
    assert table.race.start[RED] == 9


def test_the_ranking_table_orders_horses_that_finish_together():
    table = DescribedTable(red=19, green=19).lay(A).move(blue=2)
    table.stand(RED, 20, slot=1).stand(GREEN, 20, slot=0)
    assert table.put().wait().end() == [("a", "legal")]
    assert table.race.ranking == (GREEN, RED)


def test_with_no_ranking_table_a_horse_lifted_off_has_finished():
    table = DescribedTable(ranking=False, red=18).lay(A)
    del table.pieces[RED]
    assert table.move(green=1, blue=2).lay(B).move(**B_MOVES).end() == LEGAL_AB
    assert table.race.ranking == (RED,)


@pytest.mark.parametrize("seed", range(12))
def test_random_races_with_fouls_are_called_as_played(seed):
    rng = random.Random(seed)
    deck = random_deck(rng, 14)
    table, truth, fouled = DescribedTable(finish=60, deck=deck), [], False
    for card in deck:
        before = {horse: table.pieces[horse].spaces[0] for horse in HORSES}
        after = rng.choice(legal_outcomes(card, before, 60))
        fouled = not fouled and rng.random() < 0.5  # of two in a row, it may not be clear whose they are
        if fouled:
            horse = rng.choice(HORSES)
            after[horse] = max(before[horse], after[horse] + rng.choice([-9, -1, 1, 2]))
        table.lay(card, rng.choice([PILE, ELSEWHERE]))
        moves = [
            (horse, after[horse] - before[horse]) for horse in rng.sample(HORSES, 6) if after[horse] > before[horse]
        ]
        while moves:
            together = rng.randint(1, 3)
            table.move(**dict(moves[:together]))
            moves = moves[together:]
        truth.append((card, after, judge_turn(card, before, after, 60)))
    table.end()
    assert [(turn.card, turn.positions) for turn in table.race.turns] == [(card, after) for card, after, _ in truth]
    for turn, (_, _, fouls) in zip(table.race.turns, truth, strict=True):
        assert turn.standing == fouls or (turn.unsure and fouls), turn.number
    # It asks where a move, or the lack of one, fits the next card too.
    assert sum(turn.unsure for turn in table.race.turns) <= 2


def test_a_second_deal_is_followed_though_the_first_was_never_seen_to_be_gathered():
    rng = random.Random(1)
    deck = random_deck(rng, 12)
    table, now = DescribedTable(finish=90, deck=deck), dict.fromkeys(HORSES, 0)
    for card in deck + deck[:8]:
        after = rng.choice(legal_outcomes(card, now, 90))
        table.lay(card).move(**{horse: after[horse] - now[horse] for horse in HORSES if after[horse] > now[horse]})
        now = after
    assert table.end() == [(card.id, "legal") for card in deck + deck[:8]]


def test_a_shortfall_made_good_after_the_next_card_is_not_the_next_players_foul():
    assert DescribedTable().lay(A).move(red=3, green=1).lay(B).wait(2).move(blue=2).move(**B_MOVES).end() == LEGAL_AB


def test_putting_the_horses_away_when_the_cards_have_run_out_changes_nothing():
    table = after_a(deck=(A, B), rules=HouseRules(rank_when_cards_run_out=True)).lay(B).move(**B_MOVES)
    assert put_away(table).end() == LEGAL_AB
    assert table.race.positions[PURPLE] == 4


def test_a_card_shown_before_a_rematch_is_set_up_is_no_turn():
    table = put_away(DescribedTable(red=20, **ALL_BUT_RED_HOME).lay(C, ELSEWHERE).wait(2))
    assert table.lay(A).move(red=3, green=1, blue=2).end() == [("a", "legal")]


def test_a_horse_moved_before_its_card_is_not_part_of_the_phantom_before_it():
    table = DescribedTable().lay(A).move(red=3, green=1).move(blue=2, orange=2).wait(8).lay(B).move(yellow=3, purple=4)
    assert table.end() == LEGAL_AB


def test_a_called_foul_is_not_taken_for_repaired_because_a_hand_hides_the_board():
    table = DescribedTable().lay(A).move(red=3, green=1, purple=4).reach(orange=2).lay(B).move(yellow=3, blue=4)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_the_picture_after_a_turn_does_not_show_the_next_card():
    table = after_a()
    key = table.race.turns[0].key
    after = table.journal.jpeg(key, "after")
    table.picture = table.picture + 200
    table.put().lay(B).move(**B_MOVES)
    assert table.journal.jpeg(key, "after") == after
    assert table.journal.jpeg(table.race.turns[1].key, "after") != after


def test_a_called_foul_is_not_cancelled_out_by_one_on_a_card_that_shows_late():
    twin = Card("twin", Move(YELLOW, 2), 2, Move(BLUE, 2))
    table = DescribedTable(deck=(A, twin)).lay(A).move(red=5, green=1).reach(yellow=2, blue=4)
    table.leave()
    assert table.lay(twin).wait(2).end() == [("a", "foul"), ("twin", "foul")]


@pytest.mark.parametrize("turns", [2, 3])
def test_horses_that_go_back_within_three_turns_are_a_false_start_and_it_says_so(turns):
    table = DescribedTable().lay(A).move(red=5, green=1)
    for card, moves in [(B, B_MOVES), (C, C_MOVES)][: turns - 1]:
        table.lay(card).move(**moves)
    race = put_away(table).wait(6).race
    assert (race.turns, race.over) == ((), False) and f"so {turns} turns don't count" in race.notes[0]
    assert table.lay(A).move(red=3, green=1, blue=2).lay(B).move(**B_MOVES).end() == LEGAL_AB

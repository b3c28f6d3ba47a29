"""The referee's reasoning when a card or a stretch of play is missed, misread or out of order."""

import random
from dataclasses import replace

import pytest

from derby.referee import inference
from engine import HORSES, Card, Move, legal_outcomes
from tests.referee.described import (
    B_MOVES,
    BLUE,
    C_MOVES,
    ELSEWHERE,
    GREEN,
    LEGAL_AB,
    LIKE_B,
    ORANGE,
    PURPLE,
    RED,
    A,
    B,
    C,
    D,
    DescribedTable,
    after_a,
    after_a_with_two_cards_like_b,
    random_deck,
)

B_INFERRED = [("a", "legal"), ("b", "inferred")]


def test_a_missed_card_is_told_from_moves_that_fit_no_other():
    table = after_a().move(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end() == [*B_INFERRED, ("c", "legal")]


def test_nobody_is_accused_on_a_card_that_was_not_seen():
    table = after_a().move(orange=2, yellow=3, purple=3).lay(C).move(**C_MOVES)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]
    assert not table.alarms


@pytest.mark.parametrize("seen", [(0, 8), (8,)], ids=["after the first", "from the start"])
def test_turn_after_turn_is_followed_with_no_card_in_view(seen):
    rng = random.Random(1)
    deck = random_deck(rng, 9)
    table, now, truth = DescribedTable(finish=60, deck=deck), dict.fromkeys(HORSES, 0), []
    for number, card in enumerate(deck):
        after = rng.choice(legal_outcomes(card, now, 60))
        if number in seen:
            table.lay(card)
        table.move(**{horse: after[horse] - now[horse] for horse in HORSES if after[horse] > now[horse]})
        truth.append(now := after)
    table.end()
    assert ([turn.positions for turn in table.race.turns], table.race.calls) == (truth, ())


def test_the_next_player_may_move_first_while_a_hand_never_leaves_the_board():
    table = DescribedTable().lay(A).reach(red=3, green=1, blue=2)
    for _ in range(3):
        table.put().wait(1)
    table.touched.clear()
    table.put().wait(3).put().wait(0.5).put(orange=2).wait(8).lay(B).move(yellow=3, purple=4)
    assert (table.end(), table.alarms) == (LEGAL_AB, set())


def test_players_who_all_move_first_make_one_turn_each():
    table = after_a().move(**B_MOVES)
    table.lay(B, since=table.time).wait(2).move(**C_MOVES)
    assert table.lay(C, since=table.time).wait(2).end() == [*LEGAL_AB, ("c", "legal")]


def test_a_card_that_showed_in_the_deal_does_not_hold_up_the_first_turn():
    table = DescribedTable().lay(C, ELSEWHERE).wait(20).lay(B).move(**B_MOVES).wait(6)
    assert [(turn.card, turn.verdict) for turn in table.race.turns] == [(B, "legal")]


def test_a_turn_whose_card_was_missed_is_asked_about_with_the_likely_cards():
    table = after_a_with_two_cards_like_b().move(**B_MOVES).lay(C).move(purple=1, blue=5, red=3)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]
    assert table.race.turns[1].question.cards in ((B, LIKE_B), (LIKE_B, B))
    assert not table.alarms


def test_a_whole_turn_in_a_dropout_blames_nobody():
    table = after_a().drop_out().put(**B_MOVES).lay(C).move(purple=1, blue=5, red=3)
    assert table.end() == [*B_INFERRED, ("c", "legal")]
    assert not table.alarms


def test_it_catches_up_when_both_cards_of_a_dropout_can_be_seen():
    table = after_a().drop_out().put(**B_MOVES).put(purple=1, blue=5, red=3)
    table.land(B, since=table.time - 10)
    assert table.lay(C, ELSEWHERE, since=table.time - 9.9).wait(2).end() == [*LEGAL_AB, ("c", "legal")]


def test_a_dropout_in_which_nothing_happened_excuses_no_foul():
    assert after_a().drop_out().put().wait().lay(B).move(orange=6, yellow=3).end() == [("a", "legal"), ("b", "foul")]


def test_a_dropout_between_turns_excuses_no_shortfall():
    table = DescribedTable().lay(A).move(red=3, green=1).drop_out().wait().lay(B).move(**B_MOVES)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_a_missed_card_is_no_foul_when_one_horse_is_left():
    table = (
        DescribedTable(orange=20, yellow=20, green=20, blue=20, purple=20)
        .lay(A)
        .move(red=3)
        .move(red=4)
        .lay(C)
        .move(red=3)
    )
    assert table.end() == [*B_INFERRED, ("c", "legal")]


def test_an_unreadable_card_is_asked_about():
    assert after_a_with_two_cards_like_b().lay(None).move(**B_MOVES).end() == [("a", "legal"), (None, "unsure")]


def test_an_unreadable_card_does_not_wipe_out_the_foul_before_it():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=3).reach(orange=2).lay(None).move(yellow=3, blue=4)
    assert table.end() == [("a", "foul"), ("b", "inferred")]


def test_a_card_that_becomes_readable_is_the_same_turn():
    assert after_a().lay(None).move(orange=2).lay(B).move(yellow=3, purple=4).end() == LEGAL_AB


def test_a_horse_moved_before_its_card_is_no_foul_after_a_foul_turn_either():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2, orange=2).lay(B).move(yellow=3, purple=4)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_an_unnamed_card_is_not_forgotten_when_another_lands_before_its_moves_are_seen():
    table = after_a().reach().lay(None, likely=(B, D)).reach(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end() == [*B_INFERRED, ("c", "legal")]


@pytest.mark.parametrize(
    ("moves", "turn"), [(B_MOVES, ("b", "inferred")), ({**B_MOVES, "orange": 3}, (None, "unsure"))]
)
def test_the_best_match_for_an_unnamed_card_counts_only_if_the_moves_are_exactly_its_own(moves, turn):
    table = after_a().lay(None, likely=(B, C)).move(**moves)
    assert table.end() == [("a", "legal"), turn]
    assert not table.alarms


def test_an_unnamed_card_that_is_read_after_the_next_has_landed_is_no_new_turn():
    table = after_a().lay(None, ELSEWHERE, likely=(B,)).move(**B_MOVES).lay(C).move(purple=1)
    assert table.lay(B, ELSEWHERE).move(blue=5, red=3).end() == [*LEGAL_AB, ("c", "legal")]


def test_a_foul_on_a_missed_card_is_not_laid_at_the_next_players_door():
    table = after_a().move(orange=6, yellow=3).lay(C).move(**C_MOVES)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]


def test_a_card_that_shows_after_two_turns_with_no_rest_between_them_ends_the_first():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=2, **B_MOVES).lay(B).lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_a_turn_on_a_missed_card_is_not_added_to_the_foul_before_it():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=3).move(**C_MOVES).lay(B).move(**B_MOVES)
    assert table.end() == [("a", "foul"), ("c", "inferred"), ("b", "legal")]
    assert [foul.horse for foul in table.race.turns[0].standing] == [BLUE]


def test_a_missed_card_that_shows_after_the_next_is_given_to_its_own_turn():
    table = after_a().move(**B_MOVES).lay(C).reach(purple=1).lay(B, ELSEWHERE).move(blue=5, red=3)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_two_cards_that_come_into_view_out_of_order_get_nobody_blamed():
    first, second = Card("1", Move(RED, 1), 3, Move(ORANGE, 2)), Card("2", Move(BLUE, 3), 4, Move(ORANGE, 2))
    table = after_a(deck=(A, first, second)).move(red=1, orange=2, purple=3).wait(2)
    table.hand = True
    table.lay(second, ELSEWHERE).hide(GREEN, PURPLE).lay(first, (0.0, 5.0)).hide().move(blue=3, orange=2, yellow=4)
    assert table.end() == [("a", "legal"), ("1", "legal"), ("2", "legal")]


def test_a_misnamed_card_convicts_nobody_when_its_runner_up_fits_exactly():
    near_b = replace(B, id="near b", left=Move(ORANGE, 1))
    table = after_a(deck=(A, B, C, near_b)).lay(near_b, likely=(B,), lead=0.3).move(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end()[1] in [("b", "legal"), ("b", "unsure")]
    assert not table.alarms


def test_a_card_that_is_picked_up_and_laid_again_is_no_second_turn():
    table = after_a().lay(B).move(**B_MOVES).take_back(A).take_back(B).wait(0.5).lay(B, ELSEWHERE).wait(3)
    assert table.lay(C, ELSEWHERE).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]
    assert not table.alarms


@pytest.fixture
def fidget(monkeypatch):
    """For longer than the referee keeps looks in mind."""

    def fidget(table):
        table.hand = True
        for _ in range(inference.MOST_LOOKS + 10):
            table.put().wait(0.125)
        return table.leave().wait(1)

    monkeypatch.setattr(inference, "MOST_LOOKS", 40)
    return fidget


def test_minutes_of_fidgeting_change_no_earlier_turn(fidget):
    assert fidget(after_a().lay(B)).move(**B_MOVES).end() == LEGAL_AB
    assert fidget(after_a().put(purple=4)).lay(B).move(orange=2, yellow=3).end() == LEGAL_AB


def test_minutes_of_fidgeting_put_no_earlier_move_down_to_the_player_who_is_thinking(fidget):
    table = fidget(after_a().lay(B).move(**B_MOVES).hide(ORANGE).lay(C))
    table.move(purple=1, blue=5, orange=3).hide().lay(D).move(green=4, orange=1, red=1)
    assert table.end() == [*LEGAL_AB, ("c", "legal"), ("d", "legal")]
    assert not table.alarms


def test_a_repair_after_minutes_of_fidgeting_is_still_a_repair(fidget):
    table = fidget(DescribedTable().lay(A).move(red=5, green=1)).move(red=-2, blue=2)
    assert table.end() == [("a", "corrected")]

"""The referee's reasoning when it has missed something, or can't see well."""

import random
from dataclasses import replace

import pytest

from engine import HORSES, Card, Move, legal_outcomes
from referee.inference import beam
from tests.referee.inference.described import (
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
    YELLOW,
    A,
    B,
    C,
    D,
    DescribedTable,
    Piece,
    after_a,
    after_a_with_two_cards_like_b,
    random_deck,
)


def test_a_missed_card_is_told_from_moves_that_fit_no_other():
    table = after_a().move(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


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
    assert table.end() == [*LEGAL_AB, ("c", "legal")]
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
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_an_unreadable_card_is_asked_about():
    assert after_a_with_two_cards_like_b().lay(None).move(**B_MOVES).end() == [("a", "legal"), (None, "unsure")]


def test_an_unreadable_card_does_not_wipe_out_the_foul_before_it():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=3).reach(orange=2).lay(None).move(yellow=3, blue=4)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_a_card_that_becomes_readable_is_the_same_turn():
    assert after_a().lay(None).move(orange=2).lay(B).move(yellow=3, purple=4).end() == LEGAL_AB


def test_a_hidden_horse_that_does_not_matter_keeps_its_space():
    assert after_a().hide(RED).lay(B).move(**B_MOVES).end() == LEGAL_AB


def test_a_hidden_horse_that_matters_is_asked_about_until_it_shows():
    table = DescribedTable().lay(A).hide(RED).move(red=3, green=1, blue=2).lay(B).move(**B_MOVES)
    assert table.race.turns[0].question.horse == RED
    assert table.hide().wait().end() == LEGAL_AB
    assert not table.alarms


def test_a_horse_on_a_line_takes_the_legal_reading_and_keeps_it():
    table = DescribedTable().lay(A).move(green=1, blue=2)
    table.stand(RED, 4, 3)
    assert table.put().wait().lay(B).move(**B_MOVES).end() == LEGAL_AB
    assert table.race.positions[RED] == 3


@pytest.mark.parametrize(("purple", "verdict"), [(2, ["foul", "legal"]), (4, ["unsure", "unsure"])])
def test_a_horse_left_on_a_line_by_a_foul_turn_may_start_the_next_from_either_side(purple, verdict):
    table = DescribedTable().lay(A).reach(red=3, green=1, blue=1)
    table.stand(PURPLE, 1, 0)
    table.move().lay(C).move(**{**C_MOVES, "purple": purple - 1})
    assert [each for _, each in table.end()] == verdict  # if both are fouls, the line decides which fouls


def test_a_horse_far_down_the_track_is_not_taken_for_its_stalls_print():
    table = after_a(red=6, orange=12, yellow=5, green=6, blue=7, purple=8)
    table.stand(ORANGE, 0, confidence=0.6)
    table.put().wait(8).lay(C).move(**C_MOVES)
    assert table.end() == [("a", "legal"), ("c", "legal")]
    assert table.race.positions[ORANGE] == 12
    assert not table.alarms


def test_a_horse_moved_back_to_the_start_from_near_it_is_a_foul():
    table = DescribedTable(red=3, orange=2, yellow=5, green=6, blue=7, purple=8).lay(A).move(red=-3, green=1, blue=2)
    assert table.end() == [("a", "foul")]


def test_with_no_ranking_table_an_unseen_order_is_asked():
    table = DescribedTable(ranking=False, red=19, green=19).lay(A).move(red=3, green=1, blue=2).lay(B).move(**B_MOVES)
    assert set(table.race.turns[0].question.orders) == {(RED, GREEN), (GREEN, RED)}


def test_two_horses_whose_colours_are_confused_get_nobody_blamed():
    table = after_a(yellow=5).lay(B).move(**B_MOVES)
    table.stand(ORANGE, 8, alike=YELLOW).stand(YELLOW, 2, alike=ORANGE)
    table.put().wait().lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_confused_colours_are_put_right_in_a_turn_that_has_a_foul_of_its_own():
    table = after_a(yellow=5).lay(B).move(**B_MOVES)
    table.stand(ORANGE, 8, alike=YELLOW).stand(YELLOW, 2, alike=ORANGE)
    table.put().wait().lay(C).move(**{**C_MOVES, "blue": 6})
    assert table.end() == [*LEGAL_AB, ("c", "foul")]
    assert [foul.horse for foul in table.race.turns[-1].standing] == [BLUE]


def test_a_horse_that_was_taken_for_a_stray_piece_is_not_blamed_for_coming_back():
    table = DescribedTable().lay(A).reach(green=1, blue=2)
    table.strays = [Piece(RED, (3,))]
    table.move().lay(B).move(**B_MOVES).lay(D).reach(green=4, orange=1, blue=1)
    table.strays = []
    assert table.move().end()[1:] == [("b", "legal"), ("d", "legal")]


def test_a_foul_that_either_of_two_players_may_have_made_is_a_question():
    same_phantom = replace(B, phantom=A.phantom)
    table = DescribedTable(deck=(A, same_phantom)).lay(A).move(red=3, green=1).reach(purple=2).lay(same_phantom)
    assert table.move(orange=2, yellow=3).end() == [("a", "legal"), ("b", "unsure")]


def test_a_horse_moved_before_its_card_is_no_foul_after_a_foul_turn_either():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2, orange=2).lay(B).move(yellow=3, purple=4)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_an_unnamed_card_is_not_forgotten_when_another_lands_before_its_moves_are_seen():
    table = after_a().reach().lay(None, likely=(B, D)).reach(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_a_split_phantom_is_not_passed_on_as_the_next_cards_phantom():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=1, yellow=1).lay(D).move(green=4, orange=1)
    assert table.end() == [("a", "foul"), ("d", "foul")]


def test_a_look_alike_may_have_landed_on_the_space_that_the_other_left():
    table = after_a(orange=3).lay(B).reach(purple=4)
    table.stand(ORANGE, 3, alike=YELLOW).stand(YELLOW, 5, alike=ORANGE)
    assert table.move().end() == LEGAL_AB


def test_two_horses_of_plain_colours_that_took_each_others_moves_are_called():
    assert DescribedTable().lay(A).move(red=1, green=3, blue=2).end() == [("a", "foul")]


def test_a_foul_by_a_horse_that_is_barely_seen_is_a_question():
    table = DescribedTable().lay(A).reach(green=1, blue=2)
    table.stand(RED, 5, confidence=0.3)
    assert table.move().end() == [("a", "unsure")]


def test_a_horse_left_on_a_line_by_an_unread_card_is_not_blamed_later():
    table = after_a().lay(None).reach(yellow=3, purple=4)
    table.stand(ORANGE, 3, 2)
    table.move().lay(C).move(**C_MOVES).lay(D)
    assert "foul" not in dict(table.move(green=4, red=1, orange=0).end()).values()


@pytest.mark.parametrize(("moves", "turn"), [(B_MOVES, ("b", "legal")), ({**B_MOVES, "orange": 3}, (None, "unsure"))])
def test_the_best_match_for_an_unnamed_card_counts_only_if_the_moves_are_exactly_its_own(moves, turn):
    table = after_a().lay(None, likely=(B, C)).move(**moves)
    assert table.end() == [("a", "legal"), turn]
    assert not table.alarms


def test_an_unnamed_card_that_is_read_after_the_next_has_landed_is_no_new_turn():
    table = after_a().lay(None, ELSEWHERE, likely=(B,)).move(**B_MOVES).lay(C).move(purple=1)
    assert table.lay(B, ELSEWHERE).move(blue=5, red=3).end() == [*LEGAL_AB, ("c", "legal")]


def test_a_second_piece_that_took_the_phantom_is_doubted_when_the_next_card_needs_that():
    table = DescribedTable().lay(A).reach(red=3, green=1)
    table.strays = [Piece(BLUE, (2,), alike=ORANGE), Piece(ORANGE, (0,), confidence=0.6)]
    del table.pieces[ORANGE]
    table.move().lay(B).reach()
    table.strays = []
    table.stand(ORANGE, 4)
    assert table.move(yellow=3, purple=4).end() == LEGAL_AB


def test_a_shortfall_glimpsed_past_a_hand_is_called_only_once_a_full_view_bears_it_out():
    table = DescribedTable().lay(A).hide(PURPLE).reach(red=2, green=1, blue=2).lay(B).wait(2)
    assert not table.alarms
    assert table.hide().move(orange=2, yellow=2).move(yellow=1, purple=4).end() == [("a", "foul"), ("b", "legal")]


def test_look_alikes_that_were_not_confused_after_all_get_the_next_player_no_blame():
    table = DescribedTable().lay(A).reach(blue=2)
    table.stand(RED, 1, alike=GREEN).stand(GREEN, 3, alike=RED)
    verdicts = dict(table.move().lay(C).move(**C_MOVES).end())
    assert verdicts["c"] != "foul" and set(verdicts.values()) != {"legal"}


def test_a_foul_on_a_missed_card_is_not_laid_at_the_next_players_door():
    table = after_a().move(orange=6, yellow=3).lay(C).move(**C_MOVES)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]


def test_a_card_that_shows_after_two_turns_with_no_rest_between_them_ends_the_first():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=2, **B_MOVES).lay(B).lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_a_turn_on_a_missed_card_is_not_added_to_the_foul_before_it():
    table = DescribedTable().lay(A).move(red=3, green=1, blue=3).move(**C_MOVES).lay(B).move(**B_MOVES)
    assert table.end() == [("a", "foul"), ("c", "legal"), ("b", "legal")]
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


def test_two_fouls_and_a_fourth_horse_are_a_question():
    assert DescribedTable().lay(A).move(red=3, green=9, blue=7, yellow=8).end() == [("a", "unsure")]


def test_one_space_too_far_and_then_one_short_is_no_repair():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2).lay(C).move(**{**C_MOVES, "red": 2})
    verdicts = dict(table.lay(B).move(**B_MOVES).end())
    assert verdicts in [{"a": "foul", "c": second, "b": "legal"} for second in ("foul", "unsure")]
    assert not any(foul.corrected for turn in table.race.turns for foul in turn.fouls)


def test_a_misnamed_card_convicts_nobody_when_its_runner_up_fits_exactly():
    near_b = replace(B, id="near b", left=Move(ORANGE, 1))
    table = after_a(deck=(A, B, C, near_b)).lay(near_b, likely=(B,), lead=0.3).move(**B_MOVES).lay(C).move(**C_MOVES)
    assert table.end()[1] in [("b", "legal"), ("b", "unsure")]
    assert not table.alarms


def test_a_faint_thing_that_never_moves_is_not_taken_for_a_horse_that_is_hidden():
    table = after_a()
    table.strays = [Piece(ORANGE, (9,), confidence=0.8)]
    table.put().wait().lay(C).move(**C_MOVES)
    del table.pieces[ORANGE]
    assert table.put().wait(15).end() == [("a", "legal"), ("c", "legal")]


def test_a_card_that_is_picked_up_and_laid_again_is_no_second_turn():
    table = after_a().lay(B).move(**B_MOVES).take_back(A).take_back(B).wait(0.5).lay(B, ELSEWHERE).wait(3)
    assert table.lay(C, ELSEWHERE).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]
    assert not table.alarms


def test_nobody_is_accused_of_skipping_while_a_horse_that_may_have_taken_the_phantom_stays_hidden():
    table = after_a().hide(PURPLE).lay(B).move(orange=2, yellow=3).lay(D).move(green=4, orange=1, red=1)
    assert table.end()[1] == ("b", "unsure")
    assert table.race.turns[1].question.horse == PURPLE
    assert not table.alarms


@pytest.fixture
def fidget(monkeypatch):
    """For longer than the referee keeps looks in mind."""

    def fidget(table):
        table.hand = True
        for _ in range(beam.MOST_LOOKS + 10):
            table.put().wait(0.125)
        return table.leave().wait(1)

    monkeypatch.setattr(beam, "MOST_LOOKS", 40)
    return fidget


def test_minutes_of_fidgeting_change_no_earlier_turn(fidget):
    assert fidget(after_a().lay(B)).move(**B_MOVES).end() == LEGAL_AB
    assert fidget(after_a().put(purple=4)).lay(B).move(orange=2, yellow=3).end() == LEGAL_AB


def test_minutes_of_fidgeting_put_no_earlier_move_down_to_the_player_who_is_thinking(fidget):
    table = fidget(after_a().lay(B).move(**B_MOVES).hide(ORANGE).lay(C))
    table.move(purple=1, blue=5, orange=3).hide().lay(D).move(green=4, orange=1, red=1)
    assert table.end() == [*LEGAL_AB, ("c", "legal"), ("d", "legal")]
    assert not table.alarms


def test_a_die_that_looks_more_like_a_horse_than_the_horse_does_not_take_its_place():
    table = after_a(yellow=3).stand(YELLOW, 3, confidence=0.88).wait(1)
    table.strays.append(Piece(YELLOW, (3,), slot=2, confidence=0.99))
    table.put().wait(4).lay(B).reach(orange=2, purple=4).stand(YELLOW, 6, confidence=0.88).leave().wait(2)
    assert table.lay(C).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]
    assert not table.alarms

"""The referee's reasoning when it can't see the horses well."""

from dataclasses import replace

import pytest

from tests.referee.described import (
    ALL_BUT_RED_HOME,
    B_MOVES,
    BLUE,
    C_MOVES,
    GREEN,
    LEGAL_AB,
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
)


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


def test_two_fouls_and_a_fourth_horse_are_a_question():
    assert DescribedTable().lay(A).move(red=3, green=9, blue=7, yellow=8).end() == [("a", "unsure")]


def test_one_space_too_far_and_then_one_short_is_no_repair():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2).lay(C).move(**{**C_MOVES, "red": 2})
    verdicts = dict(table.lay(B).move(**B_MOVES).end())
    assert verdicts in [{"a": "foul", "c": second, "b": "legal"} for second in ("foul", "unsure")]
    assert not any(foul.corrected for turn in table.race.turns for foul in turn.fouls)


def test_a_faint_thing_that_never_moves_is_not_taken_for_a_horse_that_is_hidden():
    table = after_a()
    table.strays = [Piece(ORANGE, (9,), confidence=0.8)]
    table.put().wait().lay(C).move(**C_MOVES)
    del table.pieces[ORANGE]
    assert table.put().wait(15).end() == [("a", "legal"), ("c", "legal")]


def test_nobody_is_accused_of_skipping_while_a_horse_that_may_have_taken_the_phantom_stays_hidden():
    table = after_a().hide(PURPLE).lay(B).move(orange=2, yellow=3).lay(D).move(green=4, orange=1, red=1)
    assert table.end()[1] == ("b", "unsure")
    assert table.race.turns[1].question.horse == PURPLE
    assert not table.alarms


def test_a_die_that_looks_more_like_a_horse_than_the_horse_does_not_take_its_place():
    table = after_a(yellow=3).stand(YELLOW, 3, confidence=0.88).wait(1)
    table.strays.append(Piece(YELLOW, (3,), slot=2, confidence=0.99))
    table.put().wait(4).lay(B).reach(orange=2, purple=4).stand(YELLOW, 6, confidence=0.88).leave().wait(2)
    assert table.lay(C).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]
    assert not table.alarms


def test_nobody_is_accused_while_the_horse_may_be_the_piece_that_was_taken_for_clutter():
    table = after_a(yellow=3).lay(B).reach(orange=2, purple=4)
    table.strays.append(Piece(YELLOW, (6,), confidence=0.6))
    assert table.move().lay(C).move(**C_MOVES).end() == [("a", "legal"), ("b", "unsure"), ("c", "legal")]
    assert not table.alarms


def test_a_card_dropped_on_the_pile_near_the_finish_accuses_nobody():
    table = DescribedTable(red=12, **ALL_BUT_RED_HOME).lay(A).move(red=3).lay(B).wait(4).lay(C).move(red=3)
    assert "foul" not in dict(table.end()).values()
    assert not table.alarms

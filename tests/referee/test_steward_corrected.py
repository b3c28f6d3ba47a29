"""The referee goes on after people's corrections, and after a restart."""

from dataclasses import replace

import pytest

from tests.referee.described import (
    ALL_BUT_RED_HOME,
    B_MOVES,
    C_MOVES,
    ELSEWHERE,
    LEGAL_AB,
    ORANGE,
    RED,
    A,
    B,
    C,
    D,
    DescribedTable,
    after_a,
    after_a_with_two_cards_like_b,
    put_away,
)


def test_a_corrected_horse_stays_corrected_until_it_moves():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2)
    table.journal.correct(table.race.turns[0].key, positions={RED: 3})
    table.wait().lay(B).move(**B_MOVES).lay(C)
    assert table.move(purple=1, blue=5, red=2).end() == [*LEGAL_AB, ("c", "legal")]


def test_an_undone_correction_brings_back_what_the_camera_saw():
    table = DescribedTable().lay(A).move(red=4, green=1, blue=2)
    table.journal.correct(table.race.turns[0].key, positions={RED: 3})
    table.wait().journal.undo()
    assert table.wait(2).end() == [("a", "foul")]


def test_a_card_corrected_mid_turn_is_the_one_judged():
    table = after_a().lay(C).move(orange=2)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert table.move(yellow=3, purple=4).end() == LEGAL_AB


def test_an_answer_to_an_earlier_question_leaves_the_race_running():
    table = after_a().lay(None).move(**B_MOVES).lay(C).move(purple=1)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert table.move(blue=5, red=3).end() == [*LEGAL_AB, ("c", "legal")]


def test_an_open_turn_survives_a_restart():
    table = after_a().lay(B).move(orange=2)
    table.restart()
    assert table.put().wait().move(yellow=3, purple=4).lay(C).move(purple=1, blue=8).end() == [*LEGAL_AB, ("c", "foul")]


def test_an_undone_card_correction_brings_back_the_card_that_was_read():
    table = after_a().lay(B)
    table.journal.correct(table.race.turns[1].key, card=D)
    table.wait().journal.undo()
    assert table.wait(2).move(**B_MOVES).end() == LEGAL_AB


def test_a_correction_can_be_undone_after_the_next_card():
    table = after_a()
    table.journal.correct(table.race.turns[0].key, positions={RED: 4})
    table.wait().lay(B).move(**B_MOVES).journal.undo()
    assert table.wait(2).end() == LEGAL_AB


def test_a_horse_hidden_during_an_unread_card_gets_nobody_blamed():
    table = after_a().lay(None).hide(ORANGE).move(**B_MOVES).lay(C).hide().move(**C_MOVES)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert "foul" not in dict(table.wait().end()).values()


def test_a_turn_inserted_last_gets_the_next_player_no_blame():
    table = after_a().move(**B_MOVES)
    table.journal.insert(table.race.turns[0].key, B)
    assert "foul" not in dict(table.wait(8).lay(C).move(**C_MOVES).end()).values()


def test_removing_the_open_turn_gets_the_last_player_no_blame():
    table = after_a().lay(B).move(orange=2)
    table.journal.remove(table.race.turns[1].key)
    assert table.wait(8).end()[0] == ("a", "legal")


def test_a_question_is_still_a_question_after_a_restart():
    table = after_a().lay(B).drop_out().put(orange=9, yellow=3, purple=4).wait(4)
    table.restart()
    assert table.put().wait(3).end() == [("a", "legal"), ("b", "unsure")]


@pytest.mark.parametrize("last_card", [A, None])
def test_putting_the_horses_away_does_not_reopen_the_race(last_card):
    table = put_away(DescribedTable(red=13, **ALL_BUT_RED_HOME).lay(None).move(red=4).lay(last_card).move(red=3))
    table.journal.correct(table.race.turns[0].key, card=B)
    assert "foul" not in dict(table.wait(2).end()).values()
    assert table.race.over


def test_a_misreading_that_was_corrected_stays_corrected_after_a_restart():
    table = after_a().lay(B).move(orange=3, yellow=3, purple=4)
    table.journal.correct(table.race.turns[1].key, positions={ORANGE: 2})
    assert table.wait().restart(after=30).wait(15).lay(C).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]


def test_cards_that_lie_on_the_table_at_a_restart_are_no_new_turns():
    table = after_a().lay(B, ELSEWHERE).move(orange=2).restart(after=5)
    assert table.land(A).lay(B, ELSEWHERE).move(yellow=3, purple=4).end() == LEGAL_AB


def test_a_card_that_was_laid_while_nobody_watched_is_the_next_turn():
    table = after_a().restart(after=5).put(orange=2)
    assert table.lay(B, since=table.time - 5).move(yellow=3, purple=4).end() == LEGAL_AB


def test_a_card_that_is_taught_is_not_played_again_when_the_camera_reads_it_at_last():
    table = after_a(deck=(A, C, D)).lay(None).move(**B_MOVES).wait(6)
    table.referee.set_edition(replace(table.edition, cards=(A, B, C, D)))
    table.journal.correct(table.race.questions[0].key, card=B)
    assert table.lay(B).wait(20).lay(C).move(**C_MOVES).end() == [*LEGAL_AB, ("c", "legal")]
    assert not table.alarms


def test_the_true_answer_after_a_gap_accuses_nobody():
    table = after_a_with_two_cards_like_b().drop_out().put(**B_MOVES).wait(3).lay(C).move(**C_MOVES).wait(6)
    (asked,) = table.race.questions
    assert (asked.number, B in asked.question.cards) == (2, True)
    table.journal.correct(asked.key, card=B)
    assert table.wait().lay(D).move(green=4, orange=1, red=1).end() == [*LEGAL_AB, ("c", "legal"), ("d", "legal")]
    assert not table.alarms


def test_a_turn_that_was_said_to_be_none_is_not_asked_about_again():
    table = after_a_with_two_cards_like_b().move(**B_MOVES).wait(15)
    table.journal.remove(table.race.questions[0].key)
    assert len(table.wait(20).race.turns) == 1


def test_a_race_resumes_on_a_track_that_has_been_renamed():
    table = after_a()
    table.track = replace(table.track, name="renamed")
    table.edition = replace(table.edition, tracks=(table.track,))
    assert table.restart(5).wait(2).lay(B).move(**B_MOVES).end() == LEGAL_AB

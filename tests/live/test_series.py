"""Races that follow one another at a described table."""

import gc
import weakref
from dataclasses import replace

import pytest

from derby.journal.journal import Journal
from derby.live.series import RaceSeries, under_way
from derby.referee.again import referee_again
from engine import HORSES
from tests.referee.described import (
    ALL_BUT_RED_HOME,
    B_MOVES,
    C_MOVES,
    ELSEWHERE,
    A,
    B,
    C,
    D,
    DescribedTable,
    put_away,
)
from tests.saved import saved_races

PLAYERS = ("Ana", "Bo", "Cy")
A_MOVES = {"red": 3, "green": 1, "blue": 2}
D_MOVES = {"green": 4, "orange": 1, "yellow": 1}


def evening_table(**options):
    table = DescribedTable(**options)
    table.referee = RaceSeries(table.edition, Journal.create(table.edition, PLAYERS), table)
    table.journal = table.referee.journal  # the first race's
    return table.put().wait()


def latest(table):
    return table.referee.journal.race()


def played(race):
    return [(turn.card.id, turn.player, turn.verdict) for turn in race.turns]


def finished_race():
    return evening_table(red=17, **ALL_BUT_RED_HOME).lay(A).move(red=3)


def four_turns():
    table = evening_table().lay(A).move(**A_MOVES).lay(B).move(**B_MOVES)
    return table.lay(C).move(**C_MOVES).lay(D).move(**D_MOVES)


@pytest.mark.parametrize("pause", [0, 60], ids=["at once", "after the result has settled"])
def test_the_next_race_begins_in_the_stalls_with_the_next_player(pause):
    table = put_away(finished_race().wait(pause)).lay(B).move(**B_MOVES)
    assert (played(table.race), table.race.over, table.race.ended_early) == ([("a", "Ana", "legal")], True, False)
    assert played(latest(table)) == [("b", "Bo", "legal")]
    assert table.race.awaits_bets
    assert {race.id for race in saved_races()[0]} == {table.race.id, latest(table).id}


def test_a_race_that_is_stopped_is_ranked_as_it_stood_and_nobody_is_blamed():
    table = four_turns().wait(3)
    stood = table.race.positions
    for horse in HORSES:  # one at a time
        table.stand(horse, 0).wait(3)
    table.lay(A).move(**A_MOVES)
    assert (table.race.positions, table.race.ended_early, table.race.calls) == (stood, True, ())
    assert [turn.verdict for turn in table.race.turns] == ["legal"] * 4
    assert played(latest(table)) == [("a", "Bo", "legal")]


def test_after_end_race_the_next_still_begins_by_itself():
    table = evening_table().lay(A).move(**A_MOVES)
    table.journal.end_early()
    assert table.wait(5).referee.journal is table.journal
    assert played(latest(put_away(table).lay(B).move(**B_MOVES))) == [("b", "Bo", "legal")]


def test_turning_the_board_over_ends_the_race():
    table = four_turns()
    table.track = replace(table.track, name="the other side")
    put_away(table).lay(A).move(**A_MOVES)
    assert (table.race.ended_early, len(table.race.turns), table.race.calls) == (True, 4, ())
    assert (latest(table).track, played(latest(table))) == ("the other side", [("a", "Bo", "legal")])


def test_a_race_with_no_turns_is_not_kept_and_takes_nobodys_start():
    table = put_away(put_away(finished_race()).wait(30))
    assert latest(table).players == ("Bo", "Cy", "Ana")
    table.referee.end()
    assert [race.id for race in saved_races()[0]] == [table.race.id]


def test_a_card_that_shows_while_the_cards_are_gathered_is_no_turn():
    table = put_away(finished_race()).lay(C, ELSEWHERE).wait(20)
    assert not under_way(latest(table))
    table.take_back(C).wait(20).lay(B).move(**B_MOVES).lay(A).move(**A_MOVES)
    assert played(latest(table)) == [("b", "Bo", "legal"), ("a", "Cy", "legal")]
    assert latest(table).calls == ()


def test_a_later_race_can_be_refereed_again_from_its_own_observations():
    journal = put_away(finished_race()).lay(B).move(**B_MOVES).referee.journal
    again, _ = referee_again(journal.events(), journal.observations())
    assert [(turn.card, turn.positions) for turn in again.turns] == [(B, journal.race().positions)]


def test_nothing_of_an_earlier_race_stays_in_memory():
    table = finished_race()
    first, table.journal = weakref.ref(table.journal), Journal.create(table.edition)
    put_away(table)
    gc.collect()
    assert first() is None

from dataclasses import replace
from datetime import datetime

import pytest

from derby.journal.journal import Journal
from derby.journal.summaries import summaries
from derby.people.evenings import evenings
from derby.people.seasons import season, set_season_starts
from derby.record.reader import import_record
from derby.record.writer import record_bytes
from derby.referee import events as ev
from derby.ui.replays.search import matching
from engine import Bet
from tests.saved import GREEN, RED, short_race, whole_race


def rows(number=None):
    return {row.player: row for row in season(summaries()[0], number)}


def test_skipped_bets_lower_no_win_rate_and_short_ones_give_no_guesses():
    short_race("2026-12-01T18:00", "AB", Bet("A", RED, GREEN), Bet("B", GREEN))
    short_race("2026-12-01T19:00", "AB")
    short_race("2026-12-01T20:00", "AB").find_cards([("B", 0)], True)
    assert [(row.races, row.win_rate, row.right_guesses) for row in rows().values()] == [(3, 0.5, 2), (3, 0.5, 0)]


def test_a_new_season_starts_empty_and_keeps_the_old_one():
    short_race("2026-12-01T18:00", "AB", Bet("A", RED))
    set_season_starts([datetime(2026, 12, 2)])
    assert not rows() and rows(0)["A"].wins == 1
    short_race("2026-12-03T18:00", "AB", Bet("B", RED))
    assert (rows()["A"].wins, rows()["B"].wins) == (0, 1)


def test_a_race_that_is_imported_or_watched_again_is_scored_once():
    journal = whole_race()
    for _ in range(2):
        import_record(record_bytes(journal.race()))
    created, *played = (each for each in journal.events() if not isinstance(each, ev.BetsShown))
    Journal.of([replace(created, created_at="2020-01-01T12:00"), *played]).close()
    assert len(summaries()[0]) == 4
    assert {(row.races, row.settled) for row in rows().values()} == {(1, 1)}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("Race 2", ["24 19"]),
        ("ended early", ["12 18"]),
        ("24/12/2026", ["24 18", "24 19"]),
        ("2026-12-24 race 1", ["24 18"]),
        ("12/24/2026", ["24 18", "24 19"]),
        ("12 December", ["12 18"]),
        ("24.11.2026", []),
    ],
)
def test_races_are_found_by_what_the_list_says(query, found):
    short_race("2026-12-12T18:00", "AB")
    for hour in (18, 19):
        short_race(f"2026-12-24T{hour}:00", "AB", over=False)
    every = evenings(summaries()[0])
    assert [f"{race.began:%d %H}" for evening in every for race in matching(evening, query)] == found

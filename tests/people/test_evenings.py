import json
import shutil
from dataclasses import astuple
from datetime import date

import pytest

from derby.journal.summaries import summaries
from derby.live.sources import Source
from derby.people.evenings import evening_of, evenings
from derby.people.score import place_of, score
from derby.people.seasons import season
from derby.record.reader import import_record
from engine import Bet
from tests.saved import BLUE, GREEN, RED, short_race

AB = ("Ana", "Ben")


def test_an_evening_runs_past_midnight_and_is_in_order_of_play():
    times = ("2027-01-03T00:40+01:00", "2027-01-03T15:00+01:00", "2027-01-02T19:00+01:00", "2027-01-02T23:50")
    last, sunday, first, second = (short_race(when, AB).id for when in times)
    undated = import_record(json.dumps({"finish": 9, "turns": [], "created_at": "last spring"}).encode()).id
    assert [(evening.date, [race.id for race in evening.races]) for evening in evenings(summaries()[0])] == [
        (date(2027, 1, 3), [sunday]),
        (date(2027, 1, 2), [first, second, last]),
        (None, [undated]),
    ]


def test_tonights_score_counts_each_person_once_and_only_what_is_revealed():
    short_race("2027-01-01T20:00", AB, Bet("Ben", RED))
    short_race("2027-01-02T19:00", ("ZOE\u0308", "Ben"), Bet("ZOE\u0308", RED, GREEN), Bet("Ben", BLUE, GREEN))
    short_race("2027-01-02T20:00", ("Ben", "Zoë", "Cy"), Bet("Zoë", RED), Bet("Cy", RED))
    waiting = short_race("2027-01-02T21:00", ("Cy", "Zoë"), Bet("Cy", RED), revealed=False)
    short_race("2027-01-02T22:00", ("Cy", "Di"), over=False)
    evening = evening_of(waiting.race())
    assert (evening.number(waiting.id), [race.id for race in evening.awaiting_bets]) == (3, [waiting.id])
    assert [astuple(row)[:6] for row in evening.score] == [
        ("Zoë", 3, 2, 3, 1, 0),
        ("Cy", 2, 1, 1, 1, 0),
        ("Ben", 2, 0, 1, 1, 0),
    ]
    waiting.reveal()
    assert [row.wins for row in evening_of(waiting.race()).score] == [2, 2, 0]


def test_the_demo_does_not_count_with_real_races():
    demo = short_race("2027-01-02T19:00", ("Player 1", "Player 2"), source=Source("demo").name)
    assert len(season(summaries()[0])) == 2
    real = short_race("2027-01-02T20:00", AB)
    for journal in (demo, real):
        assert [race.id for race in evening_of(journal.race()).races] == [journal.id]
    assert [evening.demo for evening in evenings(summaries()[0])] == [False, True]
    assert tuple(row.player for row in season(summaries()[0])) == AB


def test_level_players_share_a_place():
    short_race("2027-01-02T20:00", ("Ben", "Ana", "Cy"), Bet("Ana", RED), Bet("Ben", RED))
    rows = score(summaries()[0])
    assert [(place_of(row, rows), row.player) for row in rows] == [(1, "Ana"), (1, "Ben"), (3, "Cy")]


@pytest.mark.parametrize("name", ["{id} (1)", "{id}-copy", "backup"])
def test_a_copy_of_a_races_file_is_no_second_win(name):
    file = short_race("2027-01-02T20:00", AB, Bet("Ana", RED)).file
    shutil.copy(file, file.with_stem(name.format(id=file.stem)))
    races = summaries()[0]
    assert len(races) == 2 and score(races)[0].wins == 1
    file.unlink()
    assert score(summaries()[0])[0].wins == 1

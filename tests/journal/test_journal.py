import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from derby.journal import buffer
from derby.journal.journal import Journal, JournalError, delete_race
from derby.observe.observations import Gap
from derby.referee.race import SeenTurn
from tests.saved import DECK, EDITION, TRACK, begin, begun, jpeg, saved_races, saw, table, whole_race

PROJECT = Path(__file__).resolve().parents[2]
WRITER = """
from tests.saved import *
journal = begun()
for key in range(1, 100_000):
    saw(journal, SeenTurn(key, DECK[0], table()))
    print(journal.id, key, flush=True)
    journal.picture(key, "after", bytes(400_000))
"""


def sql(derby_home, race_id, script):
    with closing(sqlite3.connect(derby_home / "races" / f"{race_id}.sqlite")) as db:
        db.executescript(script)


def test_nothing_is_saved_until_the_first_turn(derby_home):
    journal = Journal.create(EDITION)
    journal.note("Still looking.")
    journal.save()
    begin(journal, TRACK, table())
    assert not derby_home.exists()
    saw(journal, SeenTurn(1, DECK[0], table()))
    assert Journal.open(journal.id).race().notes == ("Still looking.",)


def test_a_race_keeps_its_own_deck_track_and_pictures():
    journal = Journal.open(whole_race().id)
    layout, picture = journal.board()
    assert journal.race().deck == DECK
    assert (layout.wh, layout.spaces[1][0], picture[:2]) == ((260, 100), (20, 0), b"\xff\xd8")
    assert (journal.jpeg(2, "after"), journal.jpeg(2, "card")) == (jpeg(2), None)


@pytest.mark.parametrize("turns_before_the_kill", [1, 4, 11])
def test_every_settled_turn_outlives_a_killed_process(turns_before_the_kill):
    with subprocess.Popen([sys.executable, "-c", WRITER], cwd=PROJECT, stdout=subprocess.PIPE, text=True) as writer:
        lines = [writer.stdout.readline() for _ in range(turns_before_the_kill)]
        writer.kill()
        lines += [line for line in writer.stdout if line.endswith("\n")]
    race_id, settled = lines[-1].split()
    journal = Journal.open(race_id)
    kept = len(journal.race().turns)
    assert kept >= int(settled)
    saw(journal, SeenTurn(kept + 1, DECK[1], table()))
    assert [turn.key for turn in Journal.open(race_id).race().turns] == list(range(1, kept + 2))


def test_on_a_full_disk_it_says_so_goes_on_and_saves_once_there_is_room(monkeypatch):
    journal = begun()
    saw(journal, SeenTurn(1, DECK[0], table()))
    db = journal._buffer.store._db
    db.execute("PRAGMA max_page_count = 1")  # SQLite now fails just as it does on a full disk
    for key in range(2, 40):
        saw(journal, SeenTurn(key, DECK[0], table()))
        journal.picture(key, "after", jpeg(key))
    assert "the disk is full" in journal.race().trouble
    assert len(journal.race().turns) == 39 and journal.jpeg(39, "after") == jpeg(39)
    assert 1 <= len(Journal.open(journal.id).race().turns) < 39
    with pytest.raises(JournalError, match="the disk is full"):
        journal.save()

    db.execute("PRAGMA max_page_count = 100000")
    monkeypatch.setattr(buffer, "RETRY_SECONDS", -1)
    assert journal.race().trouble is None
    saved = Journal.open(journal.id)
    assert saved.race() == journal.race() and saved.jpeg(39, "after") == jpeg(39)


def test_a_disk_that_refuses_is_not_tried_again_for_every_frame(monkeypatch):
    journal, tries = begun(), []

    def refuse(events, pictures):
        tries.append(events)
        raise JournalError("The disk is full.")

    seen = [Gap(float(second), 0.0) for second in range(50)]
    with monkeypatch.context() as patch:
        patch.setattr(journal._buffer.store, "write", refuse)
        for each in seen:
            journal._buffer.observe([each], each.time)
    journal.save()
    assert len(tries) == 1 and Journal.open(journal.id).observations() == seen


@pytest.mark.parametrize("script", ["DROP TABLE pictures", "UPDATE pictures SET jpeg = 7"])
def test_a_race_whose_pictures_are_damaged_has_none(derby_home, script):
    journal = begun()
    journal.picture(1, "after", jpeg())
    sql(derby_home, journal.id, script)
    assert (journal.jpeg(1, "after"), journal.board()) == (None, None)


def test_a_home_folder_that_cannot_be_made_is_reported_and_tried_again(derby_home):
    derby_home.write_text("a file is in the way")
    journal = Journal.create(EDITION)
    begin(journal, TRACK, table())
    saw(journal, SeenTurn(1, DECK[0], table()))
    assert "a file is in the folder's place" in journal.race().trouble
    derby_home.unlink()
    journal.save()
    assert [race.id for race in saved_races()[0]] == [journal.id]


def test_threads_may_share_a_journal():
    journal = begun()

    def play(key):
        saw(journal, SeenTurn(key, DECK[0], table()))
        journal.let_stand(key)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(1, 21)))
    assert [turn.let_stand for turn in Journal.open(journal.id).race().turns] == [True] * 20


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://admin:hunter2@camera.local:554/live",
        "http://camera.local/video?user=admin&pwd=hunter2",
        "rtsp://camera.local/user=admin_password=hunter2",
        "rtsp://admin:hunter2/x@camera.local/live",
        "rtsp://admin:x@hunter2@camera.local",
        "http://camera.local/video?pwd=x@hunter2",
    ],
)
def test_a_streams_password_is_never_saved(derby_home, url):
    journal = begun(source=url)
    journal.note(f"Lost {url} for a while.")
    (file,) = (derby_home / "races").iterdir()
    assert b"for a while" in file.read_bytes() and b"hunter2" not in file.read_bytes()


def test_races_are_listed_newest_first_and_can_be_deleted(derby_home):
    older, newer = begun(), begun()
    assert [race.id for race in saved_races()[0]] == [newer.id, older.id]
    delete_race(older.id)
    saw(older, SeenTurn(1, DECK[0], table()))
    assert "deleted" in older.race().trouble
    assert [file.stem for file in (derby_home / "races").iterdir()] == [newer.id]


@pytest.mark.parametrize("race_id", ["nope", "../races/x", "", "a\0b"])
def test_an_unknown_race(race_id):
    with pytest.raises(JournalError, match="no saved race"):
        Journal.open(race_id)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 5", "newer format"),
        ("UPDATE events SET data = '{' WHERE seq = 2", "damaged"),
        ("UPDATE events SET data = json_remove(data, '$.start.red') WHERE seq = 2", "damaged"),
        ("DELETE FROM events", "damaged"),
        ("DROP TABLE events", "can't be read"),
    ],
)
def test_one_unreadable_race_does_not_hide_the_others(derby_home, script, cause):
    good, bad = begun(), begun()
    sql(derby_home, bad.id, script)
    races, unreadable = saved_races()
    assert [race.id for race in races] == [good.id] and cause in unreadable[bad.id]
    delete_race(bad.id)
    assert not saved_races()[1]


def test_a_journal_of_format_1_stays_readable(derby_home):
    """Events are stored under their classes' and fields' names, so renaming one would lose people's races."""
    (derby_home / "races").mkdir(parents=True)
    sql(derby_home, "old", (Path(__file__).parent / "journal_format_1.sql").read_text(encoding="utf-8"))
    race = Journal.open("old").race()
    assert (race.name, race.notes, race.winners, race.start["blue"]) == ("Sunday", ("A note.",), ("A",), 1)
    assert [(turn.verdict, turn.let_stand, turn.edited) for turn in race.turns] == [
        ("foul", True, False),
        ("legal", False, True),
        ("corrected", False, True),
    ]

"""The folder of saved races on bad days, and its quick list."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from derby.journal import folder
from derby.journal.folder import check_home
from derby.journal.journal import Journal, JournalError, delete_race
from derby.journal.summaries import summaries
from derby.journal.summary import Summary
from derby.observe.observations import Gap
from derby.referee.events import Withdrew
from derby.referee.race import SeenTurn
from engine import Bet
from tests.saved import DECK, RED, begun, jpeg, saw, short_race, table, whole_race

PROJECT = Path(__file__).resolve().parents[2]
OTHER_SERVER = """
import sys
from derby.journal.journal import Journal
journal = Journal.open(sys.argv[1])
journal.claim()
print(flush=True)
input()
"""


@pytest.fixture
def saved():
    return short_race("2027-01-02T20:00:00.123456", ("Ana", "Ben"), Bet("Ana", RED))


def test_a_correction_that_cannot_be_written_is_refused_and_not_shown_as_done(saved):
    saved._buffer.store._db.execute("PRAGMA query_only = 1")  # SQLite now fails as it does on a read-only file
    before = saved.race()
    with pytest.raises(JournalError, match="it is read-only"):
        saved.remove(1)
    assert saved.race() == before


@pytest.mark.parametrize("delete", [lambda journal: delete_race(journal.id), lambda journal: journal.file.unlink()])
def test_a_correction_to_a_deleted_race_is_refused(saved, delete):
    page = Journal.open(saved.id)
    delete(saved)
    with pytest.raises(JournalError, match="deleted"):
        page.remove(1)
    assert page.race().turns and not saved.file.exists()


@pytest.mark.parametrize("more_turns", [0, 1])
def test_a_race_whose_home_is_deleted_while_it_is_refereed_is_written_again(derby_home, more_turns):
    journal = begun()
    journal.claim()
    journal._buffer.observe([Gap(1.0, 0.0)], 1.0)
    saw(journal, SeenTurn(1, DECK[0], table()))
    journal.picture(1, "after", jpeg())
    shutil.rmtree(derby_home)
    for _ in range(more_turns):
        saw(journal, SeenTurn(2, DECK[1], table()))
    assert journal.close() and journal.race().trouble is None
    again = Journal.open(journal.id)
    assert (again.race(), again.jpeg(1, "after"), again.observations()) == (journal.race(), jpeg(), [Gap(1.0, 0.0)])


def test_a_read_only_home_is_named_in_plain_words(monkeypatch):
    def refuse(path):
        raise OSError(errno.EROFS, "Read-only file system")

    check_home()
    monkeypatch.setattr(Path, "touch", refuse)  # permissions don't hold for root
    with pytest.raises(JournalError, match=r"Races can't be saved in .*races: it is read-only"):
        check_home()


def test_a_race_that_another_process_referees_can_be_read_but_not_written(saved):
    command = [sys.executable, "-c", OTHER_SERVER, saved.id]
    with subprocess.Popen(command, cwd=PROJECT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for write in (saved.claim, lambda: saved.remove(1), lambda: delete_race(saved.id)):
            with pytest.raises(JournalError, match="Another Derby Referee"):
                write()
        assert Journal.open(saved.id).race().turns
        other.kill()
    saved.claim()
    Journal.open(saved.id).remove(1)  # a page of the process that referees it
    assert not saved.race().turns


def test_a_race_with_no_turns_is_not_kept_unless_it_gets_one():
    journal = begun()
    saw(journal, SeenTurn(1, DECK[0], table()))
    journal.add([Withdrew(1)])
    assert not journal.close() and summaries() == ([], {})
    saw(journal, SeenTurn(2, DECK[0], table()))
    assert journal.close() and Journal.open(journal.id).board()


@pytest.mark.parametrize("name", ["Sunday.sqlite", "{id} (1).sqlite", "日曜日 #1?.SQLITE"])
def test_a_file_that_was_copied_in_is_a_race_like_any_other(saved, name):
    file = saved.file.rename(saved.file.with_name(name.format(id=saved.id)))
    file.with_name(f"._{file.name}").write_bytes(b"macOS leaves these")
    file.with_suffix(".clips").touch()
    (race,), unreadable = summaries()
    assert (race.file, race.winners, unreadable) == (file.stem, ("Ana",), {})
    Journal.open(file.stem).rename("Ours")
    assert Journal.open(race.id).race().name == "Ours"
    for _ in range(2):
        delete_race(race.id)
    assert [left.name for left in file.parent.iterdir()] == [f"._{file.name}"]


def test_a_new_race_never_takes_the_id_of_a_saved_one(saved, monkeypatch):
    second, _, taken = saved.id.rpartition("-")
    other = f"{int(taken, 16) ^ 1:04x}"
    endings = map(bytes.fromhex, (taken, other))
    monkeypatch.setattr(folder, "ID_TIME", second)
    monkeypatch.setattr(os, "urandom", lambda count: next(endings))
    assert folder.new_id() == f"{second}-{other}"


def test_a_file_whose_schema_is_garbled_is_named(saved):
    saved.file.write_bytes(saved.file.read_bytes().replace(b"CREATE TABLE events", b"CREATE \xffABLE events"))
    races, unreadable = summaries()
    assert not races and "can't be read" in unreadable[saved.id]


def test_an_upgrade_that_fails_leaves_the_file_unlocked(saved):
    with closing(sqlite3.connect(saved.file, timeout=0)) as other:
        other.execute("PRAGMA user_version = 2")
        page = Journal.open(saved.id)
        page._buffer.store._db.execute("PRAGMA busy_timeout = 0")
        other.executescript("BEGIN; SELECT * FROM events;")
        with pytest.raises(JournalError, match="another program"):
            page.remove(1)
        other.rollback()
        assert other.execute("PRAGMA user_version").fetchone() == (2,)
    page.remove(1)
    assert not Journal.open(saved.id).race().turns


def test_a_file_that_is_no_race_is_named(saved):
    saved.file.with_name("Notes.sqlite").write_text("not a database\n" * 20)
    races, unreadable = summaries()
    (cause,) = unreadable.values()
    assert len(races) == 1 and "Notes" in cause and "damaged" in cause


@pytest.mark.parametrize("next_use", [summaries, begun])
def test_drafts_that_a_kill_left_are_cleared(saved, next_use):
    for ending in (".new", ".new-journal"):
        saved.file.with_name(f"20270101-000000-abcd{ending}").touch()
    next_use()
    assert {file.suffix for file in saved.file.parent.iterdir()} == {".sqlite"}


def test_the_list_reads_a_race_once_after_each_change(monkeypatch):
    journal, opened, open_race = whole_race(), [], Journal.open
    monkeypatch.setattr(Journal, "open", lambda race_id: opened.append(race_id) or open_race(race_id))
    for change, times in ((journal.close, 0), (lambda: journal.remove(2), 1)):
        change()
        assert summaries() == summaries() == ([Summary.of(journal.race())], {}) and len(opened) == times


def test_the_list_follows_a_renaming_and_a_deletion_and_no_earlier_cache_keeps_the_name(saved, derby_home):
    (derby_home / "summaries.json").write_text('{"format": 3, "summaries": {"Ours": ""}}')
    saved.rename("Ours")
    assert [race.name for race in summaries()[0]] == ["Ours"]
    delete_race(saved.id)
    assert summaries() == ([], {}) and not (derby_home / "summaries.json").exists()


@pytest.mark.parametrize("data", [b"\xff", "{", "[]", '{"format": 99}', '{"format": 1}'])
def test_a_summary_that_is_of_no_use_is_worked_out_again(saved, data):
    with closing(sqlite3.connect(saved.file)) as db, db:
        db.execute("UPDATE summary SET data = ?", (data,))
    assert summaries()[0] == [Summary.of(saved.race())]

"""The camera loop, with a stand-in camera. All but the last test also stand in for the referee."""

import sqlite3
import time
import weakref
from contextlib import contextmanager

import numpy as np
import pytest

from editions.library import default_edition
from engine import at_the_start
from models import loader
from referee.journal import buffer as buffer
from referee.journal import store
from referee.journal.journal import Journal
from referee.live import awake
from referee.live import loop as live_module
from referee.live import watch as live_watch
from referee.live.loop import Live
from referee.live.sources import Source
from referee.observe.view import TableView
from referee.race import SeenTurn
from vision.capture import cameras

DESK = Source("camera", "Desk")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def edition():
    return default_edition()


@pytest.fixture
def live():
    live = Live()
    yield live
    live.close()


@pytest.fixture
def handles(monkeypatch):
    """Every camera handle that was ever opened."""
    opened = []

    class Handle:
        def __init__(self, name):
            self.open, self.rng = True, np.random.default_rng(0)
            opened.append(self)

        def grab(self):
            time.sleep(0.01)
            return True

        def retrieve(self):
            return True, self.rng.integers(0, 255, (48, 64, 3), np.uint8)

        def release(self):
            self.open = False

    monkeypatch.setattr(cameras, "open_camera", Handle)
    return opened


@pytest.fixture
def referees(monkeypatch):
    made = []

    class Referee:
        view, idle_for = TableView(), 0.0

        def __init__(self, edition, journal):
            self.times, self.ended, self.fault = [], [], None
            made.append(self)

        def wants(self, time):
            return True

        def see(self, frame):
            if self.fault:
                raise self.fault
            self.times.append(frame.time)

        def end(self, cut_short):
            self.ended.append(cut_short)

    monkeypatch.setattr(live_watch, "Referee", Referee)
    return made


@pytest.fixture
def journal(edition):
    journal = Journal.create(edition)
    journal.begin(edition.tracks[0], at_the_start())
    return journal


def test_scenario_23_one_camera_handle_serves_the_preview_the_race_and_the_rematch(
    live, handles, referees, edition, journal
):
    live.preview(DESK)
    wait_for(lambda: handles)
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees and referees[0].times)
    live.preview(Source("demo"), edition)  # what another tab's start page asks for
    assert (live.source, live.snapshot().journal) == (DESK, journal)
    live.end_race()
    live.referee(DESK, edition, Journal.create(edition))
    wait_for(lambda: len(referees) == 2 and referees[1].times)
    assert [handle.open for handle in handles] == [True]


def test_the_camera_goes_off_when_nobody_looks_but_not_in_a_race(
    live, handles, referees, edition, journal, monkeypatch
):
    live.preview(DESK)
    wait_for(lambda: handles)
    monkeypatch.setattr(live_watch, "CAMERA_OFF_S", 0.0)
    wait_for(lambda: not handles[0].open)
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees and len(referees[0].times) > 20)
    assert [handle.open for handle in handles] == [False, True]


def test_ending_early_blames_nobody_and_can_be_undone(live, handles, referees, edition, journal):
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees)
    live.end_race()
    assert referees[0].ended == [True]
    assert journal.race().over
    assert not live.racing
    journal.reopen()
    wait_for(lambda: len(referees) == 2 and referees[1].times)
    assert live.racing


def test_horses_left_on_the_ranking_table_do_not_end_a_rematch(live, handles, referees, edition, journal):
    track = edition.tracks[0]
    journal.begin(track, dict.fromkeys(at_the_start(), track.finish))
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees and referees[0].times)
    assert live.racing


def test_a_resumed_race_keeps_its_clock(live, handles, referees, edition, journal):
    journal.saw(SeenTurn(1, edition.cards[0], at_the_start(), open=True, decided_at=500.0))
    live.referee(DESK, edition, Journal.open(journal.id))
    wait_for(lambda: referees and referees[0].times)
    assert referees[0].times[0] >= 500


def test_the_loop_outlives_a_fault_in_the_referee(live, handles, referees, edition, journal, monkeypatch):
    monkeypatch.setattr(live_module, "RETRY_S", 1000)
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees)
    referees[0].fault = ZeroDivisionError()
    wait_for(lambda: "picking the race up again" in live.snapshot().status.text)
    monkeypatch.setattr(live_module, "RETRY_S", 0)
    wait_for(lambda: len(referees) == 2 and referees[1].times and live.snapshot().status.state == "live")
    assert len(handles) == 1


def test_a_missing_runtime_is_named(live, handles, referees, edition, journal):
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees)
    referees[0].fault = loader.MissingRuntime("Install it.")
    wait_for(lambda: live.snapshot().status.text == "Install it.")


def test_the_computer_stays_awake_only_while_a_race_is_played(live, handles, referees, edition, journal, monkeypatch):
    held = []

    @contextmanager
    def presenting(on_fail):
        held.append(True)
        yield
        held.pop()

    monkeypatch.setattr(awake.keep, "presenting", presenting)
    live.preview(DESK)
    wait_for(lambda: handles)
    assert not held
    live.referee(DESK, edition, journal)  # no page is open
    wait_for(lambda: held == [True])
    referees[0].idle_for = live_watch.ABANDONED_S + 1
    wait_for(lambda: not held)
    referees[0].idle_for = 0.0
    wait_for(lambda: held == [True])
    live.end_race()
    wait_for(lambda: not held)
    live.referee(DESK, edition, Journal.create(edition))
    wait_for(lambda: held == [True])
    live.close()
    assert not held


def test_a_system_that_cannot_be_kept_awake_is_told_once(monkeypatch, caplog):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    system = awake.Awake()
    for wanted in (True, True, False):
        system.set(wanted)
    assert sum("sleep can't be controlled" in message for message in caplog.messages) == 1


def test_a_video_that_has_gone_is_named(live, tmp_path):
    live.preview(Source("video", str(tmp_path / "gone.mp4")))
    wait_for(lambda: "no video file" in live.snapshot().status.text)


def test_scenario_24_a_rematch_frees_the_last_referee(live, handles, referees, edition, journal):
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees)
    referees[0].itself = referees[0]
    last = weakref.ref(referees.pop())
    live.referee(DESK, edition, Journal.create(edition))
    assert last() is None


def test_scenario_25_a_race_left_on_a_full_disk_is_saved_once_there_is_room(
    live, handles, referees, edition, journal, monkeypatch
):
    def full(*args):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(buffer, "RETRY_SECONDS", 0.0)
    journal.save()
    live.referee(DESK, edition, journal)
    with monkeypatch.context() as disk:
        disk.setattr(store, "_insert", full)
        journal.saw(SeenTurn(1, edition.cards[0], at_the_start()))
        assert "full" in live.snapshot().race.trouble
        live.leave_race(journal.id)
        assert not Journal.open(journal.id).race().turns
    wait_for(lambda: Journal.open(journal.id).race().turns)


def test_scenario_25_a_video_resumes_where_it_was_left(live, edition):
    demo = Source("demo")

    def play_until(journal, turns):
        live.referee(demo, edition, journal)
        wait_for(lambda: live.feed)
        live.set_speed(100)
        wait_for(lambda: sum(bool(turn.standing or turn.complete) for turn in journal.race().turns) >= turns)
        live.leave_race(journal.id)

    journal = Journal.create(edition, source=demo.name)
    play_until(journal, 2)
    play_until(resumed := Journal.open(journal.id), 3)
    assert [turn.verdict for turn in resumed.race().turns[:3]] == ["legal", "foul", "legal"]

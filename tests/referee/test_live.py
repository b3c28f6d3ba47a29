"""The camera loop, with a stand-in camera. Most tests also stand in for the referee."""

import sqlite3
import time
import weakref
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import samples
from editions.library import default_edition
from engine import DerbyError, Horse, at_the_start
from models import loader
from referee.journal import buffer as buffer
from referee.journal import store
from referee.journal.journal import Journal
from referee.live import awake, scout
from referee.live import loop as live_module
from referee.live import watch as live_watch
from referee.live.loop import Live
from referee.live.sources import Source
from referee.observe.view import TableView
from referee.race import SeenTurn
from vision.capture import cameras
from vision.capture.screen import Screen
from vision.reading import Frame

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

    class Evening:
        idle_for, between_races, observer = 0.0, False, SimpleNamespace(view=TableView(), track="found")

        def __init__(self, edition, journal):
            self.journal, self.times, self.ended, self.fault = journal, [], [], None
            made.append(self)

        def wants(self, time):
            return True

        def see(self, frame):
            if self.fault:
                raise self.fault
            self.times.append(frame.time)

        def end(self, cut_short):
            self.ended.append(cut_short)

    monkeypatch.setattr(live_watch, "Evening", Evening)
    return made


def play_a_turn(journal, key=1):
    journal.saw(SeenTurn(key, journal.race().deck[0], at_the_start() | {Horse.RED: key}))
    return journal


def line_up(evening, edition):
    """As the real one does when the horses are back in their stalls."""
    evening.journal.lined_up()
    following = Journal.create(edition, evening.journal.race().next_players)
    following.begin(edition.tracks[0], at_the_start())
    evening.journal = following
    return following


@pytest.fixture
def journal(edition):
    journal = Journal.create(edition, ("Ana", "Bo"))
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
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees)
    live.end_race()
    assert referees[0].ended == [True]
    assert journal.race().over
    assert not live.snapshot().racing
    wait_for(lambda: len(referees) == 2)
    referees[1].between_races = True
    journal.reopen()
    wait_for(lambda: len(referees) == 3 and referees[2].times)
    assert live.snapshot().racing


def test_scenario_32_the_result_stays_on_show_until_the_next_race_is_under_way(
    live, handles, referees, edition, journal
):
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees)
    following = line_up(referees[0], edition)
    wait_for(lambda: live.snapshot().next_race)
    live.preview(Source("demo"), edition)  # from a tab that was left on another page
    now = live.snapshot()
    assert (now.journal, now.racing, now.next_race.whose_turn) == (journal, False, "Bo")
    play_a_turn(following)
    live.end_race(journal.id)  # late presses, which were meant for the first race
    live.leave_race(journal.id)
    now = live.snapshot()
    assert (now.journal, now.racing, now.next_race) == (following, True, None)
    assert live.journal_of(journal.id) is journal


def test_a_race_that_is_on_is_never_replaced(live, handles, referees, edition, journal):
    live.referee(DESK, edition, journal)
    live.referee(DESK, edition, journal)
    with pytest.raises(DerbyError, match="Another race"):
        live.referee(DESK, edition, Journal.create(edition))
    wait_for(lambda: referees and referees[0].times)
    assert (live.snapshot().journal, len(referees)) == (journal, 1)


def test_the_camera_waits_for_the_next_race_until_the_table_is_abandoned(
    live, handles, referees, edition, journal, monkeypatch
):
    monkeypatch.setattr(live_watch, "CAMERA_OFF_S", 0.0)
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees)
    line_up(referees[0], edition)
    seen = len(referees[0].times)
    wait_for(lambda: len(referees[0].times) > seen + 5)
    referees[0].idle_for = live_watch.ABANDONED_S + 1
    wait_for(lambda: not handles[0].open)
    assert (live.snapshot().journal, live.snapshot().next_race) == (journal, None)


def test_a_video_goes_on_after_a_fault_in_its_reader(live, referees, edition, journal, monkeypatch):
    monkeypatch.setattr(live_module, "RETRY_S", 0)
    live.referee(Source("demo"), edition, journal)
    wait_for(lambda: referees and referees[0].times)
    live.set_speed(None)
    wait_for(lambda: len(referees) == 2 and referees[1].times)
    assert live.snapshot().status.state == "live"
    assert referees[1].times[0] >= referees[0].times[-1]


def test_another_editions_board_is_recognised_and_a_race_goes_over_to_it(live, edition, monkeypatch):
    monkeypatch.setattr(scout, "FIRST_WAIT_S", 0)
    blank = replace(edition.tracks[0], picture=np.full((200, 300, 3), 128, np.uint8))
    other, source = replace(edition, name="Another box", tracks=(blank,)), Source("video", str(samples.RACE))
    live.preview(source, other, hold=True, scouting=True)
    wait_for(lambda: live.screen.attend() or live.snapshot().other_edition == edition.name)
    live.referee(source, other, Journal.create(other, ("Ana", "Bo")))
    wait_for(lambda: live.snapshot().race.begun)
    assert (live.snapshot().race.edition, live.snapshot().race.players) == (edition.name, ("Ana", "Bo"))


def test_a_board_of_no_edition_is_searched_for_again_only_in_a_new_scene(edition, monkeypatch):
    searches = []
    monkeypatch.setattr(scout, "search_other_editions", lambda image, chosen: searches.append(image) or iter([None]))
    looker = scout.Scout(edition)

    def show(level, seconds):
        for second in seconds:
            image = np.full((90, 160, 3), 90, np.uint8)
            image[:30] = level
            looker.see(Frame(second, image), board_found=False)

    show(90, range(60))
    assert (looker.unknown, looker.found, len(searches)) == (True, None, 1)
    show(250, range(60, 120))
    assert len(searches) == 2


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
    play_a_turn(journal).end_early()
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


def test_a_resumed_video_says_what_it_is_doing_until_its_first_picture(edition, journal):
    journal.saw(SeenTurn(1, edition.cards[0], at_the_start(), decided_at=5.0))
    journal.add([replace(journal.index().created, source=Source("demo").name)])
    watch = live_watch.Watch(Source("demo"), Screen(), None, journal)
    assert "Finding the place" in watch.status.text
    watch.step()
    assert watch.status.state == "live" and 5 <= watch.feed.position < 7

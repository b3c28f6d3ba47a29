"""The camera loop: starting, ending and following races, and outliving faults."""

import gc
import math
import sqlite3
import threading
import weakref
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from derby.journal import buffer, store
from derby.journal.journal import Journal
from derby.live import loop as live_module
from derby.live import watch as live_watch
from derby.live.sources import Source
from derby.referee.race import SeenTurn
from engine import DerbyError, at_the_start
from models import loader
from tests.live.playing import DESK, line_up, play_a_turn, wait_for
from tests.saved import begin, saw


def test_one_camera_handle_serves_the_preview_the_race_and_the_rematch(live, handles, referees, edition, journal):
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


def test_the_result_stays_on_show_until_the_next_race_is_under_way(live, handles, referees, edition, journal):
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


def test_a_race_that_is_lined_up_follows_a_new_name_and_outlasts_the_one_before(
    live, handles, referees, edition, journal
):
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees)
    following = line_up(referees[0], edition)
    wait_for(lambda: live.snapshot().next_race)
    seen = len(referees[0].times)
    wait_for(lambda: len(referees[0].times) > seen + 1)
    journal.set_players(["Anna", "Bo"])
    wait_for(lambda: following.race().players == ("Bo", "Anna"))
    journal.set_player(1, "Bo")
    wait_for(lambda: following.race().players == ("Anna", "Bo"))
    live.let_go(journal.id)
    assert live.racing and live.snapshot().journal is following


def test_going_on_by_taps_frees_the_camera_and_keeps_the_race(live, handles, referees, edition, journal):
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees and referees[0].times)
    live.go_on_by_taps(journal.id, edition)
    now = live.snapshot()
    assert (now.racing, now.journal, now.clock, live._watch.in_play) == (True, journal, math.inf, True)
    wait_for(lambda: not handles[0].open)


def test_horses_left_on_the_ranking_table_do_not_end_a_rematch(live, handles, referees, edition, journal):
    track = edition.tracks[0]
    begin(journal, track, dict.fromkeys(at_the_start(), track.finish))
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees and referees[0].times)
    assert live.racing


def test_a_resumed_race_keeps_its_clock(live, handles, referees, edition, journal):
    saw(journal, SeenTurn(1, edition.cards[0], at_the_start(), open=True, decided_at=500.0))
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


def test_a_rematch_frees_the_last_referee(live, handles, referees, edition, journal):
    live.referee(DESK, edition, journal)
    wait_for(lambda: referees)
    referees[0].itself = referees[0]
    last = weakref.ref(referees.pop())
    play_a_turn(journal).end_early()
    live.referee(DESK, edition, Journal.create(edition))
    assert last() is None


def test_a_race_left_on_a_full_disk_is_saved_once_there_is_room(live, handles, referees, edition, journal, monkeypatch):
    def full(*args):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(buffer, "RETRY_SECONDS", 0.0)
    journal.save()
    live.referee(DESK, edition, journal)
    with monkeypatch.context() as disk:
        disk.setattr(store, "_insert", full)
        saw(journal, SeenTurn(1, edition.cards[0], at_the_start()))
        assert "full" in live.snapshot().race.trouble
        live.leave_race(journal.id)
        assert not Journal.open(journal.id).race().turns
    wait_for(lambda: Journal.open(journal.id).race().turns)


def test_a_race_that_follows_by_itself_frees_the_last_referee(live, handles, referees, edition, journal):
    live.referee(DESK, edition, play_a_turn(journal))
    wait_for(lambda: referees)
    gc.disable()
    try:
        referee = Mock()
        referee.itself, last = referee, weakref.ref(referee)
        del referee
        line_up(referees[0], edition)
        wait_for(lambda: last() is None)
    finally:
        gc.enable()


def test_a_page_that_asks_while_the_loop_closes_is_not_left_waiting(live, monkeypatch):
    page = threading.Thread(target=live.preview, args=(None,), daemon=True)
    put = live._commands.put

    def ask_right_behind(command):
        """The loop has not taken the command to close yet when the page asks."""
        if threading.current_thread() is page:
            live._thread.join()
        else:
            page.start()
            page.join(0.2)
        put(command)

    monkeypatch.setattr(live, "_commands", SimpleNamespace(put=ask_right_behind, get=live._commands.get))
    live.close()
    page.join(60)
    assert not page.is_alive()

"""Keeping the computer from sleeping."""

from contextlib import contextmanager

from derby.journal.journal import Journal
from derby.live import awake
from derby.live import watch as live_watch
from tests.live.playing import DESK, wait_for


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

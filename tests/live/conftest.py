"""A camera loop, with a stand-in camera and a stand-in referee for those tests that ask for them."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from derby.capture import cameras
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live import watch as live_watch
from derby.live.loop import Live
from derby.observe.view import TableView
from engine import at_the_start
from tests.saved import begin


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

    class RaceSeries:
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

    monkeypatch.setattr(live_watch, "RaceSeries", RaceSeries)
    return made


@pytest.fixture
def journal(edition):
    journal = Journal.create(edition, ("Ana", "Bo"))
    begin(journal, edition.tracks[0], at_the_start())
    return journal

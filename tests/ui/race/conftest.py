"""The Race page, on a journal written by hand and with no camera."""

import pytest
from streamlit.testing.v1 import AppTest

from derby.capture import cameras
from derby.live import loop as live
from derby.ui.race import finish, running, start, table_test
from derby.ui.race.choices import remember
from tests.ui.race.showing import (
    new_journal,
    snapshot,
)


@pytest.fixture
def journal():
    return new_journal()


@pytest.fixture
def show(monkeypatch):
    def script():
        from derby.ui.components.fields import finish_drawing
        from derby.ui.race.page import page

        page()
        finish_drawing()

    def run(journal, **more):
        shown.update(journal=journal, more=more)
        return AppTest.from_function(script, default_timeout=90).run()

    shown = {}
    remember(guide="done")
    monkeypatch.setattr(live.Live, "snapshot", lambda self: snapshot(shown["journal"], **shown["more"]))
    for module in (start, running, finish, table_test):
        monkeypatch.setattr(module, "live_picture", lambda *args: None)
    monkeypatch.setattr(cameras, "list_cameras", lambda: ["Desk"])
    return run


@pytest.fixture
def asked(monkeypatch):
    """What the camera loop is asked to do."""
    calls = []
    for name in ("referee", "leave_race"):
        monkeypatch.setattr(live.Live, name, lambda self, *args, name=name: calls.append((name, *args)))
    monkeypatch.setattr(live.Live, "preview", lambda *args, **more: None)
    monkeypatch.setattr(live.Live, "racing", property(lambda self: self.snapshot().racing))
    return calls

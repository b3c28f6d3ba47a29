import time

import numpy as np
import pytest

from derby import samples
from derby.capture import cameras, feeds
from derby.capture.video import SourceError
from derby.cli import doctor


@pytest.fixture
def check(monkeypatch):
    monkeypatch.setattr(doctor, "MODELS", ())
    monkeypatch.setattr(doctor, "_edition", str)

    def check(name, connected=()):
        monkeypatch.setattr(cameras, "list_cameras", lambda: connected)
        return next(check for check in doctor.checks() if check.name == name)

    return check


def test_the_sample_is_decoded(check, monkeypatch, tmp_path):
    assert check("video").ok
    (tmp_path / "race.mp4").write_bytes(samples.RACE.read_bytes()[:2000])
    monkeypatch.setattr(samples, "RACE", tmp_path / "race.mp4")
    assert not check("video").ok


def test_each_camera_is_timed_and_one_that_works_is_enough(check, monkeypatch):
    class Slow:
        """Five frames a second, on a clock that stands still until each has been taken."""

        now, taken = 0.0, True

        def __init__(self, name):
            if name == "Lid":
                raise SourceError("Lid is busy.")

        def grab(self):
            time.sleep(0.01)
            Slow.now, self.taken = Slow.now + 0.2 * self.taken, False
            return True

        def retrieve(self):
            self.taken = True
            return True, np.zeros((48, 64, 3), np.uint8)

        def release(self):
            pass

    monkeypatch.setattr(cameras, "open_camera", Slow)
    monkeypatch.setattr(feeds, "monotonic", lambda: Slow.now)
    monkeypatch.setattr(feeds, "WAIT_S", 2.0)
    both = check("cameras", ["Desk", "Lid"])
    assert both.ok
    assert both.detail.startswith("Desk: 64 x 48 at 5 frames a second (slow") and both.detail.endswith("Lid is busy.")
    monkeypatch.setattr(feeds, "WAIT_S", 0.01)
    assert not check("cameras", ["Lid"]).ok

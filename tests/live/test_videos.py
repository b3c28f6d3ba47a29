"""A video as the camera loop's source."""

from dataclasses import replace

import pytest

from derby.capture.screen import Screen
from derby.journal.journal import Journal
from derby.live import loop as live_module
from derby.live import watch as live_watch
from derby.live.sources import Source
from derby.referee.race import SeenTurn
from engine import at_the_start
from tests.live.playing import wait_for
from tests.saved import saw


def test_a_video_goes_on_after_a_fault_in_its_reader(live, referees, edition, journal, monkeypatch):
    monkeypatch.setattr(live_module, "RETRY_S", 0)
    live.referee(Source("demo"), edition, journal)
    wait_for(lambda: referees and referees[0].times)
    live.set_speed(None)
    wait_for(lambda: len(referees) == 2 and referees[1].times)
    assert live.snapshot().status.state == "live"
    assert referees[1].times[0] >= referees[0].times[-1]


def test_a_video_that_has_gone_is_named(live, tmp_path):
    live.preview(Source("video", str(tmp_path / "gone.mp4")))
    wait_for(lambda: "no video file" in live.snapshot().status.text)


@pytest.mark.slow
def test_a_video_resumes_where_it_was_left(live, edition):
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
    saw(journal, SeenTurn(1, edition.cards[0], at_the_start(), decided_at=5.0))
    journal.add([replace(journal.index().created, source=Source("demo").name)])
    watch = live_watch.Watch(Source("demo"), Screen(), None, journal)
    assert "Finding the place" in watch.status.text
    watch.step()
    assert watch.status.state == "live" and 5 <= watch.feed.position < 7

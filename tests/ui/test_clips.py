"""The clip player, its route and the Share button."""

import asyncio
import json
import threading

import pytest
from playwright.sync_api import expect
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

from derby.replay.clips import keeping
from derby.replay.clips.footage import Footage
from derby.replay.paints import SYMBOL
from derby.ui import routes
from derby.ui.components import share
from tests.referee.described import B_MOVES, GREEN, RED, A, B
from tests.replay.clips.filmed import FilmedTable
from tests.saved import whole_race


@pytest.fixture
def table():
    """Red takes the phantom too in turn 1, and is put back."""
    table = FilmedTable().wait(2).lay(A).move(red=5, green=1).move(red=-2, blue=2).wait(3).lay(B).move(**B_MOVES)
    table.end()
    return table


def get_clip(race, key):
    return routes.clip(Request({"type": "http", "path_params": {"race": race, "key": str(key)}}))


def test_a_fouls_steps_are_counted_and_those_too_many_stand_out(table):
    marks = json.loads(get_clip(table.journal.id, table.race.turns[0].key).body.partition(b"\n")[0])
    (foul,) = (run for run in marks["runs"] if run["horse"]["foul"])
    assert [(step["text"], step["extra"]) for step in foul["steps"]] == [(n, n > 3) for n in (1, 2, 3, 4, 5)]
    assert (foul["horse"]["text"], foul["horse"]["foot"]) == ("Red is on 5", [pytest.approx(0.35), 0])
    assert [target["text"] for target in foul["targets"]] == ["Red goes on 3"]
    assert {f"{SYMBOL[RED]} 3", f"{SYMBOL[GREEN]} 1"} < {run["horse"]["text"] for run in marks["runs"]}
    called, repaired = marks["captions"]
    assert "can't take the phantom" in called["text"] and repaired["text"] == "It was repaired."
    assert marks["first"] < foul["from"] == called["from"] < foul["until"] <= repaired["from"]


def test_a_clip_that_is_not_there_is_not_found(table):
    asked = [(table.journal.id, key) for key in (999, "9" * 5000, "x", "²")] + [("..", 4), ("gone", 4), ("é" * 999, 4)]
    assert [get_clip(race, key).status_code for race, key in asked] == [404] * len(asked)


@pytest.mark.parametrize(("after", "meant"), [("9" * 5000, -1), ("x", -1), ("", -1), ("12", 12)], ids=range(4))
def test_the_live_picture_takes_any_number(monkeypatch, after, meant):
    asked = []
    monkeypatch.setattr(routes.the_live().screen, "look", lambda serial, wait: asked.append(serial) or (0, b""))
    request = Request({"type": "http", "query_string": f"after={after}".encode()})
    thread = threading.Thread(target=lambda: asked.append(asyncio.run(routes.picture(request)).status_code))
    thread.start()  # Playwright may hold this thread's event loop
    thread.join()
    assert asked == [meant, 200]


def _settings():
    from derby.ui.components.clip_player import clip_settings

    clip_settings()


def test_clips_are_turned_off_and_deleted(table):
    app = AppTest.from_function(_settings, default_timeout=60).run()
    assert [button.disabled for button in app.button] == [True, True, False]
    app.toggle[0].set_value(False).run()
    app.button[2].click().run()
    assert not keeping.clips_on() and not Footage(table.journal).path.exists()
    assert "No clips are kept" in app.caption[0].value


def _share(race_id):
    import streamlit as st

    from derby.journal.journal import Journal
    from derby.ui.components.share import share_button

    st.session_state["share"] = True
    share_button(Journal.open(race_id), "share")


def test_a_long_races_replay_is_made_first_and_saved_after(monkeypatch):
    monkeypatch.setattr(share, "MANY_TURNS", 3)
    app = AppTest.from_function(_share, args=(whole_race().id,), default_timeout=60).run()
    assert [each.label for each in app.get("download_button")] == [
        "Save the picture",
        "Spreadsheet (CSV)",
        "Record (JSON)",
    ]
    app.button(key="share-make-html").click().run()
    assert app.get("download_button")[1].label == "The file is ready: save it"


def test_a_clip_plays_steps_and_slows_down_and_the_result_is_shared(table, server, page):
    table.journal.end_early()
    page.goto(f"{server.url.rstrip('/')}/replays?race={table.journal.id}")
    player, video = page.locator(".dr-clip"), page.locator(".dr-clip video")
    expect(player).to_have_attribute("data-state", "ready")
    slider = player.get_by_role("slider")
    last = int(slider.get_attribute("max"))
    slider.fill(str(last - 1))
    player.get_by_label("One frame on").click()
    expect(player).to_have_attribute("data-frame", str(last))
    expect(player.get_by_role("status")).to_contain_text("It was repaired.")
    player.get_by_label("One frame back").click()
    expect(player).to_have_attribute("data-frame", str(last - 1))
    marked = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"
    assert player.locator("canvas").evaluate(marked)
    player.get_by_text("Slow motion").click()
    page.wait_for_function("document.querySelector('.dr-clip video').ended")
    assert video.evaluate("video => [video.playbackRate, video.videoWidth]") == [0.3, 96]
    page.get_by_role("button", name="Share").click()
    for label, begins in (("Save the picture", b"PNG"), ("Save the finish as a video", b"ftyp")):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        assert begins in download.value.path().read_bytes()[:8]


@pytest.mark.slow
def test_play_all_waits_for_a_clip_that_is_paused(table, server, page):
    page.goto(f"{server.url}/replays?race={table.journal.id}")
    player, ruling = page.locator(".dr-clip"), page.locator(".dr-ruling")
    expect(player).to_have_attribute("data-state", "ready")
    page.get_by_role("button", name="Play all").click()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    player.get_by_role("button", name="Pause").click()
    page.wait_for_timeout(1000 * (player.locator("video").evaluate("video => video.duration") + 3))
    expect(ruling).to_contain_text("Turn 1")
    player.get_by_role("button", name="Play", exact=True).click()
    expect(ruling).to_contain_text("Turn 2")

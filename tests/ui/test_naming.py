"""A tap on the race page's picture says which horse a piece is."""

import json
from urllib.request import urlopen

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from derby.replay.paints import PAINT
from engine import Horse
from tests.ui.pages import button, choose
from tools.simulator.phone import PhoneStream

pytestmark = pytest.mark.slow


def test_a_tapped_piece_becomes_that_horse_and_is_remembered(server, page):
    def seen():
        with urlopen(f"{server.url}/live/news") as news:
            return json.load(news)["seen"] or {"horses": []}

    def feet():
        return {horse["paint"]: horse["foot"] for horse in seen()["horses"]}

    def wait_for(condition):
        for _ in range(200):  # each asking takes 0.4 s
            if condition():
                return
        raise AssertionError(feet())

    def tap(xy):
        box, frame = page.locator("canvas").bounding_box(), np.array(seen()["frame"])
        x, y = (xy - frame / 2) * min(box["width"] / frame[0], box["height"] / frame[1])
        page.mouse.click(box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y)

    after_a_turn = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8"))["turns"][0]["done_at"] + 1
    table = next(VideoFile(samples.RACE).frames(start=after_a_turn)).image
    with PhoneStream(cv2.imencode(".jpg", table)[1].tobytes(), 4) as camera:
        choose(page, server, "Stream")
        page.get_by_label("Stream address").fill(f"http://{camera.address}/video")
        page.keyboard.press("Enter")
        button(page, "Start the race").click()
        expect(button(page, "Change a turn")).to_be_enabled()
        wait_for(lambda: len(feet()) == len(Horse))
        red, purple = feet()[PAINT[Horse.RED]], feet()[PAINT[Horse.PURPLE]]

        tap(np.array([20, 20]))
        expect(page.get_by_text("No piece is seen there")).to_be_visible()
        tap(np.array(red))
        expect(page.get_by_text("Which horse is this?")).to_be_visible()
        button(page.locator("menu"), "Purple").click()
        expect(page.locator("menu")).to_be_hidden()
        wait_for(lambda: np.allclose(feet().get(PAINT[Horse.PURPLE], 0), red, atol=3))
        assert np.allclose(feet()[PAINT[Horse.RED]], purple, atol=3)
        wait_for(lambda: Horse.PURPLE in default_edition().horses)
        assert default_edition().horses[Horse.PURPLE].colours[0] > 0.5
        assert page.request.post(f"{server.url}/live/horse", data={"piece": -5, "horse": "red"}).status == 400

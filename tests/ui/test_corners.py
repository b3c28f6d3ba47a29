"""A board that is not found is given by its four corners, once."""

import json
from urllib.request import urlopen

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.ui.pages import button, choose
from tools.simulator.phone import PhoneStream

pytestmark = pytest.mark.slow

FRAME_WH = (1920, 1080)  # the page is sent a smaller picture than this
CORNERS = np.array([[400, 200], [1500, 230], [1620, 960], [300, 930]])
TAP = "Tap the board's corners"


def test_four_taps_give_the_board_and_it_holds_into_the_race(server, page):
    def tap(corners):
        box = page.locator("canvas").bounding_box()
        scale = min(box["width"] / FRAME_WH[0], box["height"] / FRAME_WH[1])
        for x, y in (corners - np.array(FRAME_WH) / 2) * scale:
            page.mouse.click(box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y)

    def miss():
        """How far the referee's corners are from the true ones, in pixels."""
        with urlopen(f"{server.url}/live/news") as news:
            board = np.array(json.load(news)["seen"]["board"])
        return np.linalg.norm(board[:, None] - CORNERS, axis=2).min(axis=0).max()

    bare = cv2.fillConvexPoly(np.full((*FRAME_WH[::-1], 3), 90, np.uint8), CORNERS, (150, 200, 160))
    page.set_viewport_size({"width": 1500, "height": 640})  # so that the picture has bars at its sides
    with PhoneStream(cv2.imencode(".jpg", bare)[1].tobytes(), 4) as camera:
        choose(page, server, "Stream")
        page.get_by_label("Stream address").fill(f"http://{camera.address}/video")
        page.keyboard.press("Enter")
        button(page, TAP).click()
        tap(np.array([*CORNERS[:3], [1200, 400]]))
        expect(page.get_by_text("Those do not outline a board")).to_be_visible()
        tap(CORNERS[[2, 2, 1, 0, 3]])  # one of them twice
        expect(page.locator("figure button")).to_be_hidden()
        assert miss() < 10

        button(page, "Start the race").click()
        expect(page.locator(".dr-banner")).to_contain_text("is blurred")  # which is only said of a board that is found
        assert miss() < 10

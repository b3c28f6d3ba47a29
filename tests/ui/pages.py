"""Finding things on the pages, as a player does."""

import re

import cv2
import numpy as np
from playwright.sync_api import Error, expect


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"(^| ){name}$"))


def choose(page, server, source):
    page.goto(server.url)
    if source == "Stream":
        page.get_by_role("button", name="More").click()
        button(page, "Use a network camera's stream").click()
    else:
        page.get_by_role("radio", name=source, exact=True).click()


def lane(page, horse):
    return page.locator(f'.dr-lane[data-horse="{horse}"]')


def scan(page, code):
    """The link in a QR code, read from the screen."""
    picture = page.get_by_alt_text(f"The {code} code")
    expect(picture).to_be_visible()
    try:
        png = picture.screenshot(animations="disabled")
    except Error:  # a redraw has just put another in its place
        png = picture.screenshot(animations="disabled")
    shot = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(shot, None, fx=3, fy=3))[0]

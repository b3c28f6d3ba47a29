"""Teaching through the pages, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.taught_races import score_with, where_to_click
from editions.folder import load_edition
from editions.library import BUILT_IN_NAME, default_edition, open_edition
from editions.teach.draft import Draft, kept_picture, load_draft, save_draft

MAX_CLICKS = 60
NAME = "<b>Á</b> *花子*"


class Owner:
    """Uses the pages, and counts every click."""

    def __init__(self, page):
        self.page, self.clicks = page, 0

    def press(self, name, role="button", within=None):
        self.clicks += 1
        (within or self.page).get_by_role(role, name=name, exact=True).click()

    def sees(self, heading):
        expect(self.page.get_by_role("heading", name=heading)).to_be_visible()

    def upload(self, *files):
        self.clicks += 4  # the button, then the first file, the last file and Open in the system's dialog
        self.page.locator("input[type=file]").set_input_files(files)

    def on_screen(self, points):
        side = load_draft().sides[0]
        height, width = kept_picture(side.photo if side.stage == "corners" else side.picture).shape[:2]
        box = self.page.locator("figure").bounding_box()
        return (np.array(points) * (box["width"] / width, box["height"] / height) + (box["x"], box["y"])).tolist()

    def click_board(self, points):
        """As fast as the browser takes them, without waiting for the page."""
        for x, y in self.on_screen(points):
            self.clicks += 1
            self.page.mouse.click(x, y)

    def drag(self, start, end):
        start, end = self.on_screen([start, end])
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.settle()

    def settle(self):
        expect(self.page.locator("main[aria-busy=false]")).to_be_attached()


def test_a_box_taught_in_60_clicks_referees_as_well_as_the_supplied_edition(shared, server, page):
    photos, supplied = shared / "tables/teach/turf", load_edition(shared / "tables/editions/turf")
    owner = Owner(page)
    page.goto(f"{server.url.rstrip('/')}/editions")
    owner.press("Teach your box", "link", page.get_by_test_id("stHeader"))
    owner.sees("Show it the 30 race cards")
    owner.upload(*sorted(photos.glob("deck-*.jpg")))
    owner.sees("30 cards")
    owner.press("Next: the track")
    owner.sees("Show it the empty board")
    owner.upload(photos / "board-a.jpg")
    owner.press("The corners are right")
    owner.sees("Click each space")

    spaces, slots = where_to_click(supplied.track("a"), kept_picture(load_draft().sides[0].picture))
    assert len(spaces) == 28
    owner.click_board(spaces[:15])
    page.reload()
    expect(page.locator(".dot")).to_have_count(15)
    owner.click_board(spaces[15:])
    owner.press("That was the finish")
    expect(page.get_by_text("The finish is 27 steps from the start")).to_be_visible()
    owner.press("The outlines are right")
    owner.press("The stalls are right")
    owner.sees("Click the ranking table")
    owner.click_board(slots)
    owner.press("This side is done")
    owner.press("Skip the other side")
    owner.clicks += 1
    page.get_by_label("Name of this edition").fill(NAME)
    owner.press("Save the edition")
    expect(page.get_by_role("heading", name="is saved")).to_contain_text("*花子*")
    page.close()
    assert owner.clicks <= MAX_CLICKS

    race = shared / "tables/races/turf-evening.json"
    taught = score_with(open_edition(NAME), race)
    assert taught.rankings == 1
    assert taught.false_fouls == 0
    if taught.right < taught.turns or taught.extra_turns:  # otherwise nothing could do better
        usual = score_with(supplied, race)
        assert taught.right >= usual.right
        assert taught.extra_turns <= usual.extra_turns


def test_outlines_are_corrected(server, page):
    draft = Draft.of(default_edition())
    save_draft(draft)
    owner = Owner(page)
    page.goto(f"{server.url.rstrip('/')}/teach?edit={BUILT_IN_NAME}")
    owner.press("Next: the track")
    owner.sees("Check the outlines")
    space = draft.sides[0].spaces[3]
    owner.click_board([space.click])
    owner.sees("Fix the outline: 3")
    owner.drag(space.outline[0], space.click)
    assert load_draft().sides[0].spaces[3].outline[0] == pytest.approx(space.click, abs=4)
    owner.press("Undo")
    owner.settle()
    assert load_draft().sides[0].spaces[3] == space
    owner.press("Draw it again")
    owner.click_board(space.click + np.array([(-60, -60), (60, -60), (60, 60), (-60, 60)]))
    owner.press("Use this outline")
    owner.settle()
    assert np.ptp(load_draft().sides[0].spaces[3].outline, axis=0) == pytest.approx((120, 120), abs=6)

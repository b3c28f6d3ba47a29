"""The grid of cards, the photos and the trial, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.editions.library import BUILT_IN_NAME, default_edition, open_edition
from derby.teach.draft import Draft
from derby.teach.draft_file import load_draft, save_draft
from derby.teach.draft_folder import kept_picture
from derby.ui.race.choices import remember

pytestmark = pytest.mark.slow


def test_cards_are_corrected_and_cropped_then_tried_live_and_saved(start_server, page, tmp_path):
    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).click()

    draft = Draft.of(default_edition())
    draft.cards[0].doubts = ["Check the left number."]
    save_draft(draft)
    remember(kind="video", video=str(samples.RACE))
    page.goto(f"{start_server().url.rstrip('/')}/teach?edit={BUILT_IN_NAME}")
    expect(page.get_by_role("heading", name="30 cards, 1 to check")).to_be_visible()
    first = page.locator("main li").first
    expect(first).to_contain_text("Check the left number.")
    first.locator("[data-place=left]").click()
    press("12", first)
    expect(first).to_contain_text("Checked")

    press("Crop", first)
    corner, across = (first.locator(f"[data-corner='{index}']") for index in (0, 1))
    corner.hover()
    start, end = corner.bounding_box(), across.bounding_box()
    page.mouse.down()
    page.mouse.move(start["x"] + start["width"] / 2 + (end["x"] - start["x"]) / 10, start["y"] + start["height"] / 2)
    page.mouse.up()
    press("Use this crop")
    expect(first).to_contain_text("Checked")
    width = kept_picture(draft.cards[0].picture).shape[1]
    assert np.array(load_draft().cards[0].corners[:2]) == pytest.approx(np.array([(width / 10, 0), (width, 0)]), abs=4)

    (tmp_path / "notes.jpg").write_text("not a picture")
    page.get_by_text("Add more photos").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "notes.jpg")
    expect(page.get_by_text("notes.jpg is not a JPEG, PNG, HEIC, AVIF, WebP or TIFF picture.")).to_be_visible()

    page.get_by_text("Live camera").click()
    expect(page.locator("canvas[data-drawn]")).to_be_visible()
    press("Take the photo")
    expect(page.get_by_text("The camera's picture shows a side of the board that has a photo already.")).to_be_visible()

    page.get_by_text("Try it and save").click()
    expect(page.get_by_text("It sees track")).to_be_visible()
    expect(page.get_by_text("Red at the start")).to_be_visible()
    page.get_by_label("Name of track 1").fill("Short")
    press("Save the edition")
    expect(page.get_by_role("heading", name="is saved")).to_be_visible()
    saved = open_edition(BUILT_IN_NAME)
    assert (saved.cards[0].left.steps, saved.tracks[0].name) == (12, "Short")
    assert not load_draft().begun

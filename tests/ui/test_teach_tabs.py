"""Tapping twice, a second tab, a reload and a change of mind, in a real browser."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.editions.library import default_edition, open_edition, store_edition
from derby.teach.draft_file import load_draft
from derby.teach.draft_folder import kept_picture
from derby.ui.race.choices import remember
from tests.ui.owner import Owner

pytestmark = pytest.mark.slow


@pytest.fixture
def server(start_server):
    remember(edition="Mine", kind="video")
    return start_server()


@pytest.fixture
def teach(server):
    whole = default_edition()
    store_edition(replace(whole, name="Mine", tracks=(), cards=whole.cards[:6]))
    return f"{server.url.rstrip('/')}/teach"


def test_an_edition_with_no_track_is_finished_from_the_race_page_and_taps_outlive_a_second_tab(server, teach, page):
    owner, tiles = Owner(page), page.locator("main li")
    page.goto(server.url)
    owner.press("Finish teaching it")
    owner.sees("Show it the empty board")
    page.get_by_role("radio", name="Deck").click()
    owner.sees("6 cards")

    second = page.context.new_page()
    second.goto(teach)
    expect(second.get_by_text("Mine has no track yet.")).to_be_visible()
    owner.press("Remove", within=tiles.nth(1))
    owner.sees("5 cards")

    owner.press("Crop", within=tiles.first)
    tiles.first.locator("[data-corner='0']").press("ArrowRight")
    owner.settle()
    page.get_by_text("Try it and save").click()
    owner.press("Save the edition")
    owner.sees("Mine is saved")
    expect(page.get_by_role("button", name="Finish teaching it")).to_be_visible()
    saved, printed = open_edition("Mine"), default_edition()
    first = saved.cards[0].id
    assert len(saved.cards) == 5
    assert np.abs(saved.card_pictures[first].astype(int) - printed.card_pictures[first]).mean() > 1.5


def test_a_card_that_is_turned_twice_stays_under_the_pointer(server, page):
    owner = Owner(page)
    page.goto(f"{server.url.rstrip('/')}/teach")
    owner.sees("30 race cards")
    owner.upload(samples.DECK_PHOTOS[0])
    owner.sees("15 cards")
    before = load_draft().cards
    turn = page.locator("main li").nth(3).get_by_role("button", name="Turn")
    turn.scroll_into_view_if_needed()
    box = turn.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        owner.settle()
    after = load_draft().cards
    assert [at for at, card in enumerate(after) if card.picture != before[at].picture] == [3]
    upside_down = np.rot90(kept_picture(before[3].picture), 2)
    assert np.abs(kept_picture(after[3].picture).astype(int) - upside_down).mean() < 3

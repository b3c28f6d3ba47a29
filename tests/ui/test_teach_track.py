"""Teaching a track through the pages, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.editions.library import BUILT_IN_NAME, default_edition, open_edition
from derby.editions.pictures import read_picture
from derby.observe.still import look
from derby.teach.draft import Draft
from derby.teach.draft_file import load_draft, save_draft
from tests.ui.owner import Owner

pytestmark = pytest.mark.slow

MAX_CLICKS = 10
NAME = "<b>Á</b> *花子*"


def test_a_deck_and_a_track_are_taught_in_ten_clicks(server, page):
    owner = Owner(page)
    page.goto(f"{server.url.rstrip('/')}/editions")
    owner.press("Teach your box", "link", page.get_by_test_id("stHeader"))
    owner.sees("30 race cards")
    owner.upload(*samples.DECK_PHOTOS, samples.EMPTY_BOARD_PHOTO)
    owner.sees("30 cards")
    owner.press("Next: the track")
    owner.sees("Is this the course?")
    finish = page.locator(".dot", has_text="Finish").element_handle()
    page.wait_for_function(  # the horse gets there
        """(dot) => {
          const runner = dot.parentElement.querySelector(".runner");
          runner.getAnimations()[0].currentTime += 100;
          const [to, horse] = [dot, runner].map((one) => one.getBoundingClientRect());
          const x = to.x + to.width / 2;
          return horse.left < x && x < horse.right && horse.top < to.y && to.y < horse.bottom;
        }""",
        arg=finish,
    )
    owner.press("Yes, that is the course")
    owner.clicks += 1
    page.get_by_label("Name of this edition").fill(NAME)
    owner.press("Save the edition")
    expect(page.get_by_role("heading", name="is saved")).to_contain_text("*花子*")
    page.close()
    assert owner.clicks <= MAX_CLICKS

    taught, table = open_edition(NAME), read_picture(samples.TABLE_PHOTO)
    assert sorted(map(str, taught.cards)) == sorted(map(str, default_edition().cards))
    with_taught, with_printed = (
        {pawn["colour"]: pawn["space"] for pawn in look(table, edition)["pawns"]}
        for edition in (taught, default_edition())
    )
    assert with_taught == with_printed and len(set(with_taught.values())) > 2


def test_a_wrong_course_is_fixed_by_clicking_and_fits_a_phone(server, page):
    draft = Draft.of(default_edition())
    side, draft.step = draft.sides[0], 1
    side.stage, side.doubts = "course", ["Space 3 is unlike the others: check it."]
    save_draft(draft)
    owner = Owner(page)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{server.url.rstrip('/')}/teach?edit={BUILT_IN_NAME}")
    expect(page.get_by_text("Space 3 is unlike the others")).to_be_visible()
    assert (
        max(
            page.locator("main :is(figure, button)").evaluate_all(
                "all => all.map(one => one.getBoundingClientRect().right)"
            )
        )
        <= 390
    )

    page.set_viewport_size({"width": 1366, "height": 768})
    owner.press("No, let me fix it")
    owner.sees("Check the outlines")
    space = side.spaces[3]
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

    owner.press("Click the spaces myself")
    owner.press("Clear the clicks")
    owner.settle()
    clicks = [space.click for space in side.spaces]
    owner.click_board(clicks[:8])
    page.reload()
    expect(page.locator(".dot")).to_have_count(8)
    owner.click_board(clicks[8:])
    owner.press("That was the finish")
    expect(page.get_by_text(f"The finish is {len(clicks) - 1} steps from the start")).to_be_visible()

    owner.press("Corners")
    owner.sees("Are these the corners?")
    owner.drag(side.corners[0], (300, 200))
    assert load_draft().sides[0].corners[0] == pytest.approx((300, 200), abs=4)

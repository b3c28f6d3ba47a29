"""A box that no proposal can read is taught by hand in a real browser, and then refereed."""

import cv2
import pytest
from playwright.sync_api import expect

from derby.editions.library import open_edition
from derby.record.writer import to_record
from derby.teach.draft_file import load_draft
from engine import HORSES, FoulKind
from tests.teach.hopping import put_on, stage_hop
from tests.ui.owner import Owner
from tests.ui.unreadable_box import board_photo, deck_photo, unreadable_box
from tools.simulator.filming import Recording, film
from tools.simulator.race import StagedRace
from tools.simulator.refereeing import referee_race
from tools.simulator.table import lay_table
from tools.simulator.video import write_video

pytestmark = pytest.mark.slow

SEED, FPS = 1_000_003, 5


def teach_the_deck(owner, box, folder):
    page, (photo, corners) = owner.page, deck_photo(box)
    cv2.imwrite(folder / "deck.png", photo)
    owner.upload(folder / "deck.png")
    owner.sees("No card was found in this photo")
    owner.click_photo(corners[0])
    expect(page.get_by_text("Now two taps add a card")).to_be_visible()
    for quad in corners[1:]:
        owner.click_photo(quad[::2])
    expect(page.get_by_text("3 cards")).to_be_visible()
    owner.press("Next: their values")
    for tile, card in zip((page.locator("main li").nth(at) for at in range(3)), box.cards, strict=True):
        owner.press("Tap in its values", within=tile)
        for value in (card.left.horse, card.left.steps, card.phantom, card.right.horse, card.right.steps):
            owner.press(str(value).capitalize(), within=tile.locator(".picker"))
        expect(tile).to_contain_text("Checked")


def teach_the_track(owner, box, table, folder):
    page, (photo, corners), track = owner.page, board_photo(box), box.tracks[0]
    cv2.imwrite(folder / "board.png", photo)
    hop = stage_hop(table)
    for space in track.spaces[1:]:
        put_on(hop, space)
    write_video(folder / "hop.mp4", film(hop, recording=Recording(FPS)), FPS)

    owner.sees("Show it the empty board")
    owner.upload(folder / "board.png")
    expect(page.get_by_text("Doubtful")).to_be_visible()
    if load_draft().sides[0].stage == "course":  # something in the art was taken for a track
        owner.press("No, let me fix it")
    owner.press("Corners")
    owner.sees("Are these the corners?")
    for proposed, true in zip(load_draft().sides[0].corners, corners, strict=True):
        owner.drag(proposed, true)
    owner.press("Spaces")
    owner.press("Show it with a horse")
    owner.press("Video", "radio")
    page.get_by_label("The video's path").fill(str(folder / "hop.mp4"))
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Begin the hop").or_(page.get_by_role("button", name="Hop again")).click()
    expect(page.get_by_text("It sees the board")).to_be_visible()
    expect(page.locator(".dot", has_text="2").first).to_be_visible()
    page.reload()
    expect(page.locator(".dot")).to_have_count(len(track.spaces))
    owner.press("That was the finish")
    owner.press("The outlines are right")
    owner.sees("stall")
    owner.click_board([track.stalls[horse] for horse in HORSES])
    owner.press("The stalls are right")
    expect(page.get_by_text("so they were widened")).to_be_visible()
    owner.press("The outlines are right")
    owner.press("The stalls are right")
    owner.press("This board has no ranking table")


def test_a_deck_and_a_track_that_no_proposal_can_read_are_taught_by_hand_then_refereed(server, page, tmp_path):
    box, owner = unreadable_box(), Owner(page)
    table = lay_table(box, SEED, board_mm=400, frame_wh=(960, 540))
    page.goto(f"{server.url.rstrip('/')}/teach")
    teach_the_deck(owner, box, tmp_path)
    owner.press("Next: the track")
    teach_the_track(owner, box, table, tmp_path)
    owner.press("Save the edition")
    owner.sees("My box is saved")
    page.close()

    race = StagedRace(table)
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    race.turn()
    race.wait(2)
    turns = to_record(referee_race(race, open_edition("My box")))["turns"]
    assert [(turn["card"], turn["positions"], len(turn["fouls"])) for turn in turns] == [
        (turn["card"], turn["positions"], len(turn["fouls"])) for turn in race.turns
    ]

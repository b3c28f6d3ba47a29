import json
import re

import pytest
from playwright.sync_api import expect

from derby.referee.race import SeenTurn
from derby.replay.webpage import html_bytes
from tests.saved import GREEN, RED, begun, card, saw, short_race, table, whole_race


def tap(page, label):
    page.get_by_role("button", name=re.compile(rf"^([a-z_]+ )?{label}( expand_\w+)?$")).first.click()


@pytest.mark.slow
def test_a_race_is_stepped_through_corrected_and_exported(server, page):
    journal = whole_race()
    unfinished = begun()
    saw(unfinished, SeenTurn(1, card(RED, GREEN), table(red=3, green=1, blue=2)))
    for evening in range(1, 6):
        short_race(f"2999-01-0{evening}T19:00", ("Ana", "Ben"))
    page.goto(f"{server.url}/replays")
    page.locator(f".st-key-saved-{journal.id}").get_by_role("button", name="Replay").click()  # far down the list
    ruling = page.locator(".dr-ruling")
    expect(ruling).to_contain_text("Turn 1 · <b>Á</b>")
    expect(page.get_by_test_id("stMain")).to_have_js_property("scrollTop", 0)
    expect(page.locator(".dr-moments img")).to_have_count(2)
    expect(page.locator("svg.dr-chart text.point")).to_have_text("Turning point")
    expect(page.get_by_role("row", name="=1+1").locator("td").nth(1)).to_have_text("1")

    for label, shown in [
        ("Next foul", "can't take the phantom's 2"),
        ("Next foul", "It was repaired."),
        ("Next", "Turn 5"),
        ("Previous foul", "Turn 4"),
        ("Back", "Turn 3"),
    ]:
        tap(page, label)
        expect(ruling).to_contain_text(shown)

    last = len(journal.race().turns)
    page.locator(f'.dr-strip [data-turn="{last - 1}"]').click()
    expect(ruling).to_contain_text(f"Turn {last - 1}")
    tap(page, "Play all")
    expect(ruling).to_contain_text(f"Turn {last}")
    expect(page.get_by_role("button", name="Play all")).to_be_visible()

    page.locator('svg.dr-chart [data-turn="2"]').first.click()
    expect(ruling).to_contain_text("Turn 2")
    expect(page).to_have_url(re.compile("turn=2"))
    page.reload()
    expect(ruling).to_contain_text("Turn 2")
    tap(page, "Change this turn")
    page.get_by_role("dialog").get_by_role("button", name=re.compile(r" on \d+ and ")).first.click()
    expect(page.get_by_role("dialog")).to_contain_text("The camera saw")
    tap(page, "Done")
    expect(ruling).to_contain_text("Corrected by a player")
    expect(ruling.locator("strong")).to_have_text("Legal")

    tap(page, "Share")
    page.get_by_text("More").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Record (JSON)").click()
    assert json.loads(download.value.path().read_bytes())["turns"][1]["edited"]

    page.goto(f"{server.url}/replays?race={unfinished.id}")
    expect(page.locator(".dr-drawn .dr-token")).to_have_count(12)  # no picture was taken, so the track is drawn
    tap(page, "Resume")
    expect(page.get_by_text("Resume a race")).to_be_visible()


def test_the_replay_file_works_by_itself(page, tmp_path):
    file = tmp_path / "replay.html"
    file.write_bytes(html_bytes(whole_race()))
    page.goto(file.as_uri())
    shown = page.locator("article:visible")
    expect(shown).to_contain_text("Turn 1 · <b>Á</b>")
    tap(page, "Next foul")
    expect(shown).to_contain_text("can't take the phantom's 2")
    assert shown.locator("img").first.evaluate("picture => picture.naturalWidth") == 160
    tap(page, "Play")
    expect(shown).not_to_contain_text("Turn 2 ")

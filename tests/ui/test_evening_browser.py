"""An evening in Chromium, as a host has it: the first run, the table test, taps, quick bets and the caller."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from derby import samples
from derby.editions.library import default_edition, store_edition
from derby.language import translated
from derby.people.regulars import add_regulars
from derby.ui.race.choices import remember
from engine import Card, Horse, Move
from tests import films
from tests.saved import saved_races
from tests.ui.pages import button, choose, lane, scan

pytestmark = pytest.mark.slow

TRUTH = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8"))
TURNS, EDITION, NAMES = TRUTH["turns"], default_edition(), ("Ana", "<b>Ben</b>", "Cy", "Di")
TABLET = {"viewport": {"width": 1024, "height": 768}, "has_touch": True}
# As WebKit: speech is dropped until some was asked for inside a tap, and sound starts only in one.
SAFARI = """
window.heard = [];
let tapping = false, allowed = false;
addEventListener("click", () => ((tapping = true), setTimeout(() => (tapping = false))), { capture: true });
Object.defineProperty(navigator, "userActivation", { value: undefined });
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
speechSynthesis.getVoices = () => [{ name: "Samantha", lang: "en-US", localService: true }];
speechSynthesis.speak = (said) => {
  allowed ||= tapping;
  if (allowed && said.text) heard.push(said.text), said.onend();
};
const Audio = AudioContext;
window.AudioContext = function () { return Object.assign(new Audio(), { started: tapping }); };
OscillatorNode.prototype.start = function () { if (this.context.started) heard.push(this.frequency.value); };
OscillatorNode.prototype.stop = () => {};
"""
FAIR_SOUND, FANFARE_END = 784, 1047


def card_of(turn):
    return next(card for card in EDITION.cards if card.id == turn["card"]["id"])


def tap_card(page, card):
    page.get_by_role("button", name=translated(card), exact=True).click()


def open_scoreboard(laptop, new_page, **options):
    laptop.get_by_role("button", name="Scoreboard").click()
    button(laptop, "Show the scoreboard's code").click()
    screen = new_page(bypass_csp=True, **options)  # for the test's own scripts
    screen.add_init_script(SAFARI)
    screen.goto(scan(laptop, "scoreboard"))
    laptop.keyboard.press("Escape")
    return screen


def press(screen, name):
    expect(found := screen.get_by_role("button", name=name)).to_be_visible()
    expect(screen.locator(".settling")).to_have_count(0)
    found.click()


def small_box(cards, spaces=None, name="Small"):
    track = EDITION.track(TRUTH["track"])
    store_edition(
        replace(EDITION, name=name, cards=tuple(cards), tracks=(replace(track, spaces=track.spaces[:spaces]),))
    )
    remember(edition=name)


@pytest.fixture
def four_turns(tmp_path_factory):
    """The second is a foul. The fourth moves the last horse."""
    path = tmp_path_factory.getbasetemp() / "four-turns.mp4"
    return path if path.exists() else films.cut(path, (2, TURNS[3]["done_at"]))


def test_the_first_run_leads_to_a_table_test_that_passes_and_saves_nothing(start_server, page, four_turns):
    page.goto(start_server(first_run=True).url)
    expect(page.get_by_text("Do you own the box?")).to_be_visible()
    button(page, "Yes, I have Domino Derby Favorite").click()
    expect(page.get_by_text("Teach it your box")).to_be_visible()
    button(page, "Back").click()
    button(page, "No, I will print one").click()
    expect(button(page, "A4 PDF")).to_be_visible()
    button(page, "It is printed and cut out").click()
    expect(page.get_by_text("A phone on a shelf or plank")).to_be_visible()
    page.reload()
    button(page, "Use this computer's camera").click()
    expect(page.get_by_text("Last step")).to_be_visible()
    page.get_by_role("radio", name="Video").click()
    page.locator('input[type="file"]').set_input_files(four_turns)
    expect(page.locator(".dr-ready")).to_be_visible()
    button(page, "Test my table").click()
    expect(page.locator(".dr-done").first).to_contain_text("Stand the six horses")
    expect(page.get_by_text("Your table passes")).to_be_visible()
    button(page, "To the start page").click()
    expect(button(page, "Start the race")).to_be_visible()
    expect(page.get_by_text("Last step")).to_have_count(0)
    assert saved_races() == ([], {})


def test_a_table_test_fails_on_a_card_that_the_edition_lacks_and_passes_once_it_is_taught(
    start_server, page, four_turns
):
    small_box(card for card in EDITION.cards if card != card_of(TURNS[2]))
    remember(kind="video", video=str(four_turns))
    page.goto(start_server().url)
    button(page, "Test my table").click()
    button(page, "I have done all that").click()
    expect(page.get_by_text("The card of turn 3 was not read.")).to_be_visible()
    button(page, "Teach this card").click()
    button(page, "Add it to Small").click()
    expect(page.get_by_text("Your table passes")).to_be_visible()


def test_a_race_by_taps_with_the_caller_a_new_deal_and_bets_from_a_tablet(start_server, page, new_page):
    red, orange, yellow, green, blue, purple = Horse
    values = [(red, 3, 2, green, 1), (blue, 4, 1, red, 1), (yellow, 1, 1, purple, 1), (orange, 2, 3, green, 4)]
    cards = [Card(c.id, Move(a, n), p, Move(b, m)) for c, (a, n, p, b, m) in zip(EDITION.cards, values, strict=False)]
    small_box(cards, spaces=7)
    remember(names=NAMES[:3], player_count=3)
    page.add_init_script(SAFARI)
    choose(page, server := start_server(), "By taps")
    page.get_by_placeholder("Add a player").fill(NAMES[3])
    button(page, "Start the race").click()

    def play(card, horse, then):
        tap_card(page, card)
        button(page, horse).click()
        page.wait_for_function("said => heard.some((each) => `${each}`.endsWith(said))", arg=then)
        return page.evaluate("heard.splice(0)")

    page.wait_for_function("heard.splice(0)[0] === 'Ana to play.'")
    assert play(cards[0], "Blue", "to play.") == [FAIR_SOUND, "Red takes the lead. <b>Ben</b> to play."]
    assert play(cards[1], "Green", "to play.") == [FAIR_SOUND, "Blue wins the race! Cy to play."]
    assert play(cards[2], "Red", "to play.") == [FAIR_SOUND, "Di to play."]
    assert "Green is home, 2nd." in play(cards[3], "Yellow", "to play.")[-1]
    expect(page.get_by_text("The cards have run out")).to_be_visible()

    tablet = open_scoreboard(page, new_page, **TABLET)
    press(tablet, "Sound here")
    press(tablet, translated(cards[2]))
    press(tablet, re.compile("^Red$"))
    tablet.wait_for_function("heard.some((each) => `${each}`.includes('Red is home, 3rd.'))")
    page.get_by_role("button", name="End or change").click()
    button(page, "Just enter the result").click()

    expect(tablet.get_by_text("Whose 1st lay by blue?")).to_be_visible()
    press(tablet, "Ben")
    press(tablet, "Di")
    expect(tablet.locator(".chosen")).to_have_count(2)
    press(tablet, "That is all")
    expect(tablet.get_by_text("Whose 2nd lay by green?")).to_be_visible()
    press(tablet, "Ben")
    expect(tablet.locator(".dr-fates li").last).to_contain_text("<b>Ben</b>")
    expect(page.locator(".dr-score .dr-leads")).to_contain_text("<b>Ben</b>")
    tablet.wait_for_function("heard.includes('<b>Ben</b> wins!')")
    assert FANFARE_END in tablet.evaluate("heard") and page.evaluate("heard") == []
    (race,), _ = saved_races()
    assert (race.players, race.winners, race.calls) == (NAMES, (NAMES[1],), ())

    server.kill()
    expect(tablet.get_by_text("Reconnecting")).to_be_visible()
    start_server()
    expect(tablet.get_by_text("No race is on")).to_be_visible()


def test_a_misreading_is_put_right_on_the_tv_and_the_race_goes_on_by_taps_when_its_pictures_end(
    start_server, page, new_page, tmp_path
):
    """The edition has the first card's phantom one too low, so the fair first turn is called."""
    first = card_of(TURNS[0])
    small_box(replace(card, phantom=card.phantom - 1) if card == first else card for card in EDITION.cards)
    add_regulars(NAMES)
    remember(kind="video", video=str(films.cut(tmp_path / "a.mp4", (0, TURNS[0]["done_at"] + 2))), names=NAMES)
    page.goto(start_server().url)
    tv = open_scoreboard(page, new_page, viewport={"width": 1280, "height": 720})
    button(page, "Start the race").click()
    expect(tv.get_by_role("alert")).to_contain_text(re.compile("back on space 2"))
    press(tv, "Show me")
    expect(tv.locator("#replay polygon")).to_have_count(TRUTH["finish"] + 1)
    assert tv.locator("img:visible").count() == 0
    press(tv, "It was fair")
    expect(tv.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    press(tv, "Undo")
    button(page, "Change a turn").click()
    dialog = page.get_by_role("dialog", name="Change a turn")
    dialog.get_by_role("button", name="Other values").click()
    page.get_by_role("combobox", name="Phantom's number").click()
    page.get_by_role("option", name=str(first.phantom), exact=True).click()
    button(page, "Use these values").click()
    expect(dialog).to_contain_text("Fair move")
    page.reload()

    button(page, "Go on by taps").first.click()
    tap_card(page, second := card_of(TURNS[1]))
    button(page, "Blue").click()
    expect(lane(tv, "blue")).to_have_attribute("data-space", str(TURNS[0]["positions"]["blue"] + second.phantom))
    (race,), _ = saved_races()
    assert [(turn.verdict, turn.tapped) for turn in race.turns] == [("legal", False), ("legal", True)]

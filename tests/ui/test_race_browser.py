"""Races in Chromium, through the real pipeline. In the sample, turn 2 gives green the phantom's steps."""

import json
import re
from time import monotonic

import cv2
import psutil
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.capture.video import VideoFile
from derby.live.sources import STREAM_FROZEN_S
from derby.ui.race.choices import remember
from tests import films
from tests.saved import saved_races
from tests.ui.pages import button, choose, lane
from tools.simulator.phone import PhoneStream

pytestmark = pytest.mark.slow

TRUTH = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8"))
FAIR, FOUL = TRUTH["turns"][:2]
BETWEEN_THEM = FAIR["done_at"] + 1
FPS = 7.5
REASON = "Green is on this card"
NAMES = ["<b>Á</b>", "=1+1", ":smile: *a* -> [b](c)", "花子"]
# A foul's first note is counted across reloads.
COUNT_SOUNDS = """
const count = () => (localStorage.sounds = Number(localStorage.sounds ?? 0) + 1);
OscillatorNode.prototype.start = function () { if (this.frequency.value === 880) count(); };
OscillatorNode.prototype.stop = () => {};
"""


@pytest.fixture(scope="module")
def second_turn():
    """As JPEGs, from the still table after the first turn to the still table after the foul."""
    jpegs = []
    for frame in VideoFile(samples.RACE).frames(start=BETWEEN_THEM):
        if frame.time > FOUL["done_at"] + 1:
            break
        jpegs.append(cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())
    return jpegs[::2]


def expect_the_foul(page):
    """A live source on a very busy machine drops frames. The referee then asks before it accuses."""
    alert, answer = page.locator(".dr-foul"), button(page, f"Green on {FOUL['positions']['green']}")
    expect(alert.or_(answer)).to_be_visible()
    if not alert.is_visible():
        answer.click()
    expect(alert).to_contain_text(REASON)


def test_two_races_with_no_touch_then_a_fouls_clip_and_the_first_races_bets(start_server, page, tmp_path_factory):
    remember(muted=True)
    page.add_init_script(COUNT_SOUNDS)
    choose(page, start_server(), "Video")
    upload = page.locator('input[type="file"]')
    upload.set_input_files({"name": f"{NAMES[2]}.mp4", "mimeType": "video/mp4", "buffer": b"shopping list"})
    expect(page.get_by_role("alert")).to_contain_text("_smile_ _a_ -_ [b](c).mp4 is not a video")
    expect(upload).to_have_count(1)
    upload.set_input_files(films.two_races(tmp_path_factory.getbasetemp()))
    expect(page.get_by_text("two-races.mp4 is chosen")).to_be_visible()
    for seat, name in enumerate(NAMES):
        page.get_by_placeholder("Add a player").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator('[class*="st-key-players-ticked"] button')).to_have_count(seat + 1)
    expect(page.get_by_text("Deal 7 cards each and put 2 away unseen.")).to_be_visible()
    expect(page.locator(".dr-ready")).to_be_visible()
    button(page, "Start the race").dblclick()

    # The second race is started by the second player, so its second turn is the third's.
    expect(page.locator(".dr-foul")).to_contain_text(re.compile(f"{re.escape(NAMES[2])}.*{REASON}", re.DOTALL))
    expect(page.locator("figcaption")).to_have_text("The video has ended.")
    assert page.evaluate("localStorage.sounds") is None
    button(page, "Show me").click()
    page.wait_for_function("document.querySelector('[role=dialog] video')?.currentTime > 0")
    button(page, "Back to the race").click()

    button(page, "Bets of race 1").click()
    bets = page.get_by_role("dialog", name="Bets")
    winner = bets.locator(".dr-podium li").first.get_attribute("class").removeprefix("dr-").title()
    button(bets, "Enter every bet").click()
    bets.locator('[class*="st-key-pick-0-0-0-"]').get_by_text(winner).click()
    expect(button(bets, "Reveal the winner")).to_be_enabled()
    expect(bets).not_to_contain_text("wins")
    button(bets, "Reveal the winner").click()
    expect(bets.locator(".dr-announcement")).to_contain_text(f"{NAMES[0]} wins")
    button(bets, "Done").click()
    expect(button(page, "Bets of race 1")).to_have_count(0)

    button(page, "Change a turn").click()
    dialog = page.get_by_role("dialog", name="Change a turn")
    button(dialog, "Red on 2 and green on 4").click()
    expect(dialog).to_contain_text(re.compile("Fair move.*The camera saw", re.DOTALL))
    button(dialog, "Remove turn").click()
    undo = button(dialog, "Undo removing turn 2")
    undo.click()
    expect(button(dialog, "Remove turn")).to_be_visible()
    # The second click of a double-click, when the page has been redrawn under it.
    button(dialog, "Remove turn").dispatch_event("click", {"detail": 2})
    button(dialog, "Undo .*turn 2").click()
    expect(dialog).to_contain_text(REASON)
    button(dialog, "Done").click()

    page.get_by_role("button", name="End or change").click()
    button(page, "Rank the horses as they stand").click()
    expect(page.locator(".dr-score .dr-leads")).to_contain_text(NAMES[0])
    (second, first), _ = saved_races()
    assert (first.winners, len(first.turns), first.calls) == ((NAMES[0],), 1, ())
    assert [turn.positions for turn in second.turns] == [FAIR["positions"], FOUL["positions"]]
    button(page, "Replay").click()
    expect(page).to_have_url(re.compile(f"/replays.*{second.id}"))
    page.get_by_role("link", name="Race").first.click()
    button(page, "Watch it again").click()
    expect(page.get_by_text("Tonight's score")).to_have_count(0)
    expect(page.locator(".dr-foul")).to_have_count(0)


def test_the_browsers_camera_forbidden_and_then_allowed_mid_race(
    server, launch_chromium, new_page, second_turn, tmp_path
):
    film = tmp_path / "table.mjpeg"
    film.write_bytes(second_turn[0] * 2)
    page = new_page(
        launch_chromium(
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={film}",
            "--deny-permission-prompts",
        )
    )
    choose(page, server, "Camera")
    expect(page.get_by_text("The browser may not use the camera")).to_be_visible()
    button(page, "Start the race").click()
    expect(page.get_by_text("Waiting for the picture")).to_be_visible()
    page.context.grant_permissions(["camera"])

    expect(lane(page, "blue")).to_have_attribute("data-space", str(FAIR["positions"]["blue"]))


def test_a_stream_through_a_stall_a_reload_a_second_tab_and_a_crash(start_server, page, second_turn, derby_home):
    def connect(server):
        choose(page, server, "Stream")
        page.get_by_label("Stream address").fill(f"http://me:hunter2@{phone.address}/video")
        page.keyboard.press("Enter")
        expect(page.get_by_text("is chosen")).to_be_visible()
        expect(page.get_by_label("Stream address")).to_have_count(1)  # the old field stays until the page is redrawn
        expect(page.get_by_label("Stream address")).to_have_value("")

    def frames_go_by(tab, count=5):
        canvas = tab.locator("canvas[data-drawn]").element_handle()
        goal = int(canvas.get_attribute("data-drawn")) + count
        tab.wait_for_function("([canvas, goal]) => canvas.dataset.drawn >= goal", arg=[canvas, goal])

    page.context.add_init_script(COUNT_SOUNDS)
    with PhoneStream(second_turn[0], FPS) as phone:
        connect(server := start_server())
        expect(page.locator(".dr-ready strong")).to_have_text("Ready")
        button(page, "Start the race").click()
        # On a slow machine so still a stream is reported as frozen, in place of the banner. So the state is checked.
        expect(lane(page, "blue")).to_have_attribute("data-space", str(FAIR["positions"]["blue"]))
        canvas = page.locator("canvas").element_handle()

        phone.stalled = True
        expect(page.locator("figure")).to_have_attribute("data-state", "lost")
        expect(page.get_by_text("The race is kept")).to_be_visible()
        phone.stalled = False
        expect(page.locator("figure")).to_have_attribute("data-state", re.compile("live|frozen"))
        frames_go_by(page)
        phone.play(second_turn)
        expect_the_foul(page)
        assert canvas.evaluate("canvas => canvas.isConnected"), "a picture that is made anew flickers"

        connections, reloaded_at = phone.connections, monotonic()
        page.reload()
        tab = page.context.new_page()
        tab.goto(server.url)
        for each in (page, tab):
            expect(each.locator(".dr-foul")).to_contain_text(REASON)
            frames_go_by(each)
        assert page.evaluate("localStorage.sounds") == "1"
        reopened = phone.connections - connections  # a picture this still is, now and then, in case it has frozen
        assert reopened <= 1 + (monotonic() - reloaded_at) // STREAM_FROZEN_S
        button(tab, "Let it stand").click()
        expect(button(page, "Undo letting .* stand")).to_be_visible()
        tab.close()

        sockets = psutil.Process(server.process.pid).net_connections()
        assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}
        assert "hunter2" not in page.content()
        server.kill()
        expect(page.get_by_text("Derby Referee has stopped")).to_be_visible()
        connect(server := start_server())
        button(page, "Resume it").click()
        expect(button(page, "Undo letting .* stand")).to_be_visible()
        expect(lane(page, "green")).to_have_attribute("data-space", "6")

    (race,), _ = saved_races()
    assert [[foul.kind for foul in turn.fouls] for turn in race.turns] == [["phantom_on_card_horse"]]
    for file in [server.log, *filter(lambda path: path.is_file(), derby_home.rglob("*"))]:
        assert b"hunter2" not in file.read_bytes(), file

"""Chromium as the laptop, the phone and the TV, on loopback."""

import json
import re
import time
from base64 import b64encode
from urllib.parse import urlsplit

import cv2
import psutil
import pytest
from playwright.sync_api import expect

from derby import samples
from derby.capture.video import VideoFile
from derby.teach.draft_file import load_draft
from derby.teach.draft_folder import kept_picture
from derby.ui.remote.camera import MAX_FRAME_BYTES
from tests.saved import saved_races
from tests.ui.pages import button, choose, lane, scan

pytestmark = pytest.mark.slow

TRUTH = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8"))
PHONE = {"viewport": {"width": 390, "height": 750}, "is_mobile": True, "has_touch": True, "ignore_https_errors": True}
# Loopback counts as secure, so what a TV lacks on the home network is taken away.
INSECURE = "delete Crypto.prototype.randomUUID; delete Navigator.prototype.wakeLock;"
# Half the page's own rate: encoding and reading frames is most of what these tests cost.
FIVE_FRAMES_A_SECOND = "const later = setTimeout; window.setTimeout = (run, ms) => later(run, Math.max(ms, 160));"
FLOOD = "async () => { for (let n = 0; n < 5000; n++) if ((await fetch('/')).status === 429) return true; }"
# A camera that shows what the test gives it. `film` returns once the page has had a further frame accepted, so on a
# busy machine the players only get slower.
SCRIPTED_CAMERA = """
const lens = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
const glass = lens.getContext("2d", { alpha: false });
setInterval(() => glass.fillRect(0, 0, 1, 1), 250);  // a canvas that nobody draws on gives no frames
navigator.mediaDevices.getUserMedia = async () => lens.captureStream();
let accepted = () => {};
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
  if (body) this.addEventListener("load", () => this.status === 200 && accepted());
  send.call(this, body);
};
window.point = async (jpeg) => {
  const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(jpeg)]));
  glass.drawImage(picture, 0, 0);
  picture.close();
};
window.film = async (jpeg) => {
  await point(jpeg);
  await new Promise((resolve) => (accepted = resolve));
};
"""


def encoded(image):
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def frame_at(seconds):
    return next(VideoFile(samples.RACE).frames(start=seconds)).image


def ports(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {"127.0.0.1"}
    return {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}


def show_the_scoreboard_code(laptop):
    laptop.get_by_role("button", name="Scoreboard").click()
    button(laptop, "Show the scoreboard's code").click()
    return scan(laptop, "scoreboard")


@pytest.fixture(scope="module")
def browser(launch_chromium, tmp_path_factory):
    """Chromium's own fake camera shows the table before the race."""
    film = tmp_path_factory.mktemp("camera") / "table.y4m"
    picture = cv2.cvtColor(frame_at(0), cv2.COLOR_BGR2YUV_I420).tobytes()
    film.write_bytes(b"YUV4MPEG2 W1280 H720 F5:1 Ip A1:1 C420\n" + (b"FRAME\n" + picture) * 2)
    fake = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
    return launch_chromium(*fake, "--deny-permission-prompts")


def test_two_races_from_a_phone_through_a_dropped_link_with_a_paired_tv(server, page, new_page):
    """The sample's last turn, and then its first two from the stalls."""

    def film(start, end):
        shown_at, last = time.monotonic(), None
        for frame in VideoFile(samples.RACE).frames(lambda at: round(at * 15) % 3 == 0, start):  # 5 of its 15 a second
            if frame.time > end:
                return
            due = shown_at + frame.time - (last or frame.time)  # never faster than life
            time.sleep(max(0, due - time.monotonic()))
            shown_at, last = time.monotonic(), frame.time
            phone.evaluate("film", b64encode(encoded(frame.image)).decode())

    def film_turn(turn):
        film(turn["played_at"] - 1.5, turn["done_at"] + 0.5)

    def point_at(seconds):
        phone.evaluate("point", b64encode(encoded(frame_at(seconds))).decode())

    def expect_the_lanes_after(turn):
        for horse, space in turn["positions"].items():
            expect(lane(tv, horse)).to_have_attribute("data-space", str(space))

    first, foul, *_, last_but_one, last = TRUTH["turns"]
    choose(page, server, "Use a phone")
    phone = new_page(**PHONE)
    phone.add_init_script(FIVE_FRAMES_A_SECOND + SCRIPTED_CAMERA)
    phone.goto(scan(page, "camera"))
    point_at(last["played_at"] - 1.5)
    expect(phone.locator("#title")).to_have_text("Ready")

    tv = new_page(viewport={"width": 960, "height": 540})
    tv.add_init_script(INSECURE)
    tv.goto(f"http://{urlsplit(show_the_scoreboard_code(page)).netloc}")
    expect(tv.locator("#code")).not_to_be_empty()
    page.get_by_label("The code that the TV shows").fill(tv.locator("#code").inner_text())
    button(page, "Pair the TV").click()
    expect(tv.get_by_text("No race is on")).to_be_visible()
    expect(page.get_by_text("The TV is paired")).to_be_visible()
    expect(page.locator(".dr-ready")).to_have_css("display", "flex")  # the toast has left the styles alone
    page.keyboard.press("Escape")
    button(page, "Start the race").click()
    expect_the_lanes_after(last_but_one)
    page.close()  # the laptop's page is not needed again

    film_turn(last)
    expect(tv.locator(".dr-podium li")).to_contain_text([horse.title() for horse in TRUTH["ranking"]])
    point_at(0)
    expect(tv.get_by_text("The next race is lined up")).to_be_visible()
    film_turn(first)
    expect_the_lanes_after(first)

    phone.context.set_offline(True)
    expect(phone.locator("#title")).to_have_text("Reconnecting…")
    expect(tv.get_by_text("The race is kept")).to_be_visible()
    phone.context.set_offline(False)
    expect(tv.get_by_text("Fair move")).to_be_visible()

    film_turn(foul)
    expect_the_lanes_after(foul)
    expect(tv.get_by_role("alert")).to_contain_text("Green is on this card")
    expect(tv.locator(".settling")).to_have_count(0)
    button(tv, "Let it stand").dblclick()
    expect(tv.get_by_text("The foul stands")).to_be_visible()

    races = sorted(saved_races()[0], key=lambda race: len(race.turns))
    assert {race.source for race in races} == {"The phone"}
    assert [[(turn.card.id, turn.positions) for turn in race.turns] for race in races] == [
        [(turn["card"]["id"], turn["positions"]) for turn in turns] for turns in ([last], [first, foul])
    ]
    assert [(turn.number, turn.let_stand) for race in races for turn in race.turns if turn.standing] == [(2, True)]


def test_each_refusal_and_a_restart(start_server, page, new_page):
    def status_of(tab, url, body):
        with tab.expect_response(url) as reply:
            tab.evaluate(
                f"url => void fetch(url, {{method: 'POST', mode: 'no-cors', body: {body}}}).catch(() => {{}})", url
            )
        return reply.value.status

    server = start_server()
    page.goto(server.url)
    expect(button(page, "Play the demo")).to_be_visible()
    laptop_only = ports(server)
    assert len(laptop_only) == 1
    page.get_by_role("radio", name="Use a phone").click()
    link = scan(page, "camera")
    expect(page.get_by_text("not private")).to_be_visible()

    phone = new_page(**PHONE)
    phone.add_init_script(FIVE_FRAMES_A_SECOND)
    assert phone.goto(f"{link[:-2]}/").status == 403
    phone.goto(link)
    expect(phone.get_by_text("Allow the camera for this page")).to_be_visible()
    expect(page.get_by_text("The phone can't use its camera")).to_be_visible()
    phone.context.grant_permissions(["camera"])
    expect(page.locator(".dr-ready strong")).to_have_text("Ready")
    expect(page.get_by_text("The phone is connected")).to_be_visible()

    server.kill()
    expect(phone.locator("#title")).to_have_text("Reconnecting…")
    page.goto((server := start_server()).url)
    expect(button(page, "Show the phone's code")).to_be_visible()
    assert len(ports(server)) == 1
    button(page, "Show the phone's code").click()
    expect(phone.locator("#title")).to_have_text("Ready")

    button(phone, "Stop").click()
    assert status_of(phone, f"{link}frame?large", f"new Uint8Array({MAX_FRAME_BYTES + 1})") == 413
    foreign = new_page(ignore_https_errors=True, bypass_csp=True)
    foreign.goto(f"{server.url}/_stcore/health")
    assert status_of(foreign, f"{link}frame?foreign", "'x'") == 403
    button(phone, "Start again").click()
    expect(page.get_by_text("The phone is connected")).to_be_visible()
    button(page, "New code").click()
    expect(phone.get_by_text("This code is not valid any more")).to_be_visible()
    assert phone.evaluate("video.srcObject") is None
    assert scan(page, "camera") not in ("", link)
    assert phone.evaluate(FLOOD)
    button(page, "Stop").click()
    expect(button(page, "Show the phone's code")).to_be_visible()

    tablet = new_page(**PHONE)
    tablet.goto(show_the_scoreboard_code(page))
    expect(tablet.get_by_text("No race is on")).to_be_visible()
    button(page, "New code").click()
    expect(tablet.locator("#code")).not_to_be_empty()
    button(page, "Stop").click()
    expect(tablet.get_by_text("The laptop does not answer")).to_be_visible()
    expect(button(page, "Show the scoreboard's code")).to_be_visible()
    assert len(ports(server)) == 1


def test_the_phone_takes_a_photo_for_teaching(server, page, new_page):
    def take(file):
        with phone.expect_file_chooser() as camera_app:
            phone.get_by_text("Take a photo").tap()
        camera_app.value.set_files(file)

    page.goto(f"{server.url}/teach")
    page.get_by_text("Track", exact=True).click()
    expect(page.get_by_text("Show it the empty board")).to_be_visible()
    page.get_by_role("radio", name="Use a phone").click()
    phone = new_page(**PHONE)
    phone.goto(scan(page, "camera"))
    expect(phone.locator("#title")).to_have_text("A photo of one side")
    take({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"shopping list"})
    expect(page.get_by_text("The phone's photo is not a JPEG")).to_be_visible()
    take(samples.EMPTY_BOARD_PHOTO)
    expect(page.get_by_text("Is this the course?")).to_be_visible()
    assert kept_picture(load_draft().sides[0].photo).shape == cv2.imread(samples.EMPTY_BOARD_PHOTO).shape
    page.get_by_role("link", name="Replays").click()
    expect(page.get_by_text("No races yet")).to_be_visible()
    assert len(ports(server)) == 1


def test_another_source_is_checked_before_the_race_goes_on_from_it(server, page):
    """The new source is the browser's camera, which comes to be listed by name."""

    def change_source():
        page.get_by_role("button", name="End or change").click()
        button(page, "Carry on from another source").click()
        page.get_by_role("radio", name="Camera", exact=True).click()

    choose(page, server, "Demo")
    button(page, "Play the demo").click()
    expect(lane(page, "blue")).to_have_attribute("data-space", "3")
    change_source()
    expect(page.get_by_text("The browser may not use the camera")).to_be_visible()
    expect(page.locator(".dr-ready")).to_have_count(0)
    canvas = page.locator("canvas").element_handle()
    page.wait_for_function("canvas => !canvas.getContext('2d').getImageData(300, 300, 1, 1).data[0]", arg=canvas)
    button(page, "Cancel").click()
    expect(page.get_by_role("radio", name="Fastest")).to_be_visible()  # the demo goes on

    page.context.grant_permissions(["camera"])
    change_source()
    expect(page.locator(".dr-ready strong")).to_have_text("Ready")
    expect(page.get_by_role("combobox", name="Camera")).to_have_value(re.compile(r"table\.y4m"))
    button(page, "Resume the race").click()
    expect(button(page, "Bets")).to_be_visible()
    expect(page.get_by_role("radio", name="Fastest")).to_have_count(0)
    (race,), _ = saved_races()
    assert race.turns[0].positions == TRUTH["turns"][0]["positions"]

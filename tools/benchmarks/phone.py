"""How many frames a second a phone's page delivers: Chromium over loopback, with the sample race as its camera.

The race is refereed meanwhile. Set DERBY_CHROMIUM if Chromium is not on PATH.
"""

import os
import time

import click
import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.loop import the_live
from derby.live.sources import Source
from derby.storage.home import derby_home
from derby.ui.remote.addresses import SETTING
from derby.ui.remote.camera import CAMERA
from tools.benchmarks.harness import CHROMIUM_FLAGS, find_chromium

REPEATS = 2  # Chromium plays a Motion JPEG file at 30 frames a second, and the sample has 15
# When each frame was accepted, in seconds, and its size in bytes.
COUNT_FRAMES = """
window.accepted = [];
const send = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
  const count = () => this.status === 200 && accepted.push([performance.now() / 1000, body.length]);
  if (body) this.addEventListener("load", count);
  send.call(this, body);
};
"""


@click.command()
@click.option("--seconds", default=40, type=click.IntRange(5, 100))
def main(seconds: int) -> None:
    with sync_playwright() as playwright:
        os.environ[SETTING] = "127.0.0.1"
        film = derby_home() / "race.mjpeg"
        with film.open("wb") as file:
            for frame in VideoFile(samples.RACE).frames():
                file.write(cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() * REPEATS)
                if frame.time > seconds + 2:
                    break
        fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*CHROMIUM_FLAGS, *fake])
        phone = browser.new_page(
            viewport={"width": 390, "height": 750}, ignore_https_errors=True, permissions=["camera"]
        )
        phone.add_init_script(COUNT_FRAMES)
        journal = Journal.create(edition := default_edition())
        the_live().referee(Source("phone"), edition, journal)
        CAMERA.start()
        phone.goto(str(CAMERA.link))
        phone.wait_for_function("() => accepted.length")
        cpu = time.process_time()
        time.sleep(seconds)
        cpu = time.process_time() - cpu
        times, sizes = np.array(phone.evaluate("accepted")).T
        width, height = the_live().snapshot().view.frame_wh
        turns = len(journal.race().turns)
        browser.close()
        CAMERA.stop()
        the_live().close()
    rate = (len(times) - 1) / (times[-1] - times[0])
    click.echo(f"{width}×{height} at {rate:.1f} frames a second; longest gap {np.diff(times).max():.2f} s")
    click.echo(f"{sizes.mean() / 1000:.0f} kB a frame, {sizes.mean() * rate * 8 / 1e6:.0f} Mbit/s")
    click.echo(f"Server: {cpu / seconds:.0%} of one core, and {turns} turns seen")

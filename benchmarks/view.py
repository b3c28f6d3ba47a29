"""The race page in a real browser for a long time: frames drawn a second, and the memory of server and browser.

    python -m benchmarks.view [--minutes 20]

The demo is played again and again in one tab that is never reloaded. Memory is the proportional set size where the
system reports it, else the resident size. Set DERBY_CHROMIUM if Chromium is not on PATH.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import click
import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SAMPLE_EVERY_S = 10.0
# Counts every picture put on a canvas, whichever page is showing.
COUNT_FRAMES = """
window.framesDrawn = 0;
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...args) { framesDrawn++; drawImage.apply(this, args); };
"""


def find_chromium() -> str | None:
    return os.environ.get("DERBY_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def megabytes(processes: Iterable[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info() if psutil.LINUX else process.memory_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


@contextmanager
def demo_server() -> Iterator[tuple[psutil.Process, str]]:
    command = [sys.executable, "-c", "from referee.cli import main; main()", "demo", "--no-browser", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        server = psutil.Popen(command, env={**os.environ, "DERBY_HOME": home}, stdout=subprocess.PIPE, text=True)
        try:
            yield server, re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            for process in (*server.children(), server):  # on Windows the server is a child of `derby`
                process.terminate()
            server.wait()


def frames_a_second(page: Page) -> float:
    """Over one sample's time, the moments between two races included."""
    began, drawn = time.monotonic(), page.evaluate("framesDrawn")
    again = page.get_by_role("button", name="Watch it again")
    while time.monotonic() - began < SAMPLE_EVERY_S:
        if again.is_visible():
            again.click()
            page.locator("canvas[data-drawn]").wait_for()
        page.wait_for_timeout(500)
    return (page.evaluate("framesDrawn") - drawn) / (time.monotonic() - began)


@click.command(help=__doc__)
@click.option("--minutes", default=20.0, type=click.FloatRange(1))
def main(minutes: float) -> None:
    chromium = find_chromium()
    if chromium is None:
        raise click.ClickException("Chromium is neither on PATH nor in DERBY_CHROMIUM.")
    rows = []
    with demo_server() as (server, url), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(COUNT_FRAMES)
        page.goto(url)
        page.locator("canvas[data-drawn]").wait_for(timeout=120_000)
        began, cpu = time.monotonic(), sum(server.cpu_times()[:2])
        click.echo("minute  frames/s  server MB  browser MB")
        while time.monotonic() - began < minutes * 60:
            rate = frames_a_second(page)
            browser_processes = [p for p in psutil.Process().children(recursive=True) if _is_browser(p)]
            rows.append(((time.monotonic() - began) / 60, rate, megabytes([server]), megabytes(browser_processes)))
            click.echo("{:6.1f}  {:8.1f}  {:9.0f}  {:10.0f}".format(*rows[-1]))
        share = (sum(server.cpu_times()[:2]) - cpu) / (time.monotonic() - began)
    _, rates, *memories = np.array(rows).T
    click.echo(f"Frames a second: mean {rates.mean():.1f}, slowest {SAMPLE_EVERY_S:.0f} seconds {rates.min():.1f}")
    click.echo(f"Server: {share:.0%} of one core")
    for name, memory in zip(("Server", "Browser"), memories, strict=True):
        quarters = ", ".join(f"{np.median(quarter):.0f}" for quarter in np.array_split(memory, 4))
        click.echo(f"{name} memory, median of each quarter of the run: {quarters} MB")


def _is_browser(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return "chrom" in process.name().lower()
    return False


if __name__ == "__main__":
    main()

"""The race page in a real browser for a long time: frames drawn a second, and the memory of server and browser.

The sample race is strung together into an evening, and refereed in one tab that is neither touched nor reloaded after
the start. Memory is what the processes hold privately.
Chromium is driven bare, because Playwright makes it keep a copy of every picture fetched, which reads as a leak.
Set DERBY_CHROMIUM if Chromium is not on PATH.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import click
import numpy as np
import psutil
from websockets.sync.client import connect

from derby import samples
from derby.capture.video import VideoFile
from derby.journal.folder import race_files
from derby.storage.home import derby_home
from derby.ui.race.choices import remember
from tools.benchmarks.harness import CHROMIUM_FLAGS, DERBY, find_chromium, repeat

SAMPLE_EVERY_S = 10.0
PATIENCE_S = 120.0
PRESS_START = """
var go = document.querySelector('.st-key-start [class*="st-key-do-go-"] button:enabled');
go?.click();
!!go
"""
SHOWING = "!!document.querySelector('.dr-banner')"
# Counts every picture put on a canvas, and every result that the page shows.
COUNT = """
window.framesDrawn = window.results = 0;
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...args) { framesDrawn++; drawImage.apply(this, args); };
let shown = false;
setInterval(() => {
  const showing = !!document.querySelector(".st-key-finish");
  results += showing && !shown;
  shown = showing;
}, 500);
"""


def megabytes(parent: psutil.Process) -> float:
    total = 0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().uss
    return total / 1e6


def wait_for(find: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := find()):
        if time.monotonic() > deadline:
            raise click.ClickException("Chromium did not show the race.")
        time.sleep(0.5)
    return found


@contextmanager
def evening_server(minutes: float) -> Iterator[tuple[psutil.Process, str]]:
    """Its process and its address."""
    races = math.ceil(minutes * 60 / VideoFile(samples.RACE).duration) + 1
    remember(kind="video", video=str(repeat(samples.RACE, races, derby_home() / "evening.mp4")))
    command = [sys.executable, "-c", DERBY, "app", "--no-browser", "--port", "0"]
    server = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        yield server, re.findall(r"http://\S+", server.stdout.readline())[0]
    finally:
        for process in (*server.children(), server):  # on Windows the server is a child of `derby`
            process.terminate()
        server.wait()


@contextmanager
def browser_at(url: str) -> Iterator[tuple[psutil.Process, Callable[[str], Any]]]:
    """Chromium's process, and a function that runs JavaScript in its tab."""
    chromium = find_chromium()
    if chromium is None:
        raise click.ClickException("Chromium is neither on PATH nor in DERBY_CHROMIUM.")
    flags = [*CHROMIUM_FLAGS, "--headless", "--window-size=1366,900", "--remote-debugging-port=0"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = psutil.Popen([chromium, *flags, f"--user-data-dir={profile}", url], stderr=subprocess.DEVNULL)
        try:
            port_file = Path(profile) / "DevToolsActivePort"
            port = wait_for(lambda: port_file.exists() and port_file.read_text().split())[0]

            def tabs() -> list[dict[str, str]]:
                with urlopen(f"http://127.0.0.1:{port}/json/list") as listing:
                    return [tab for tab in json.load(listing) if tab["url"].startswith(url)]

            with connect(wait_for(tabs)[0]["webSocketDebuggerUrl"]) as tab:

                def evaluate(script: str) -> Any:
                    tab.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": {"expression": script}}))
                    return json.loads(tab.recv()).get("result", {}).get("result", {}).get("value")

                yield browser, evaluate
        finally:
            browser.terminate()
            browser.wait()


@click.command()
@click.option("--minutes", default=20.0, type=click.FloatRange(1))
def main(minutes: float) -> None:
    rows = []
    with evening_server(minutes) as (server, url), browser_at(url) as (browser, evaluate):
        wait_for(lambda: evaluate(PRESS_START))
        wait_for(lambda: evaluate(SHOWING))
        evaluate(COUNT)
        began, cpu = time.monotonic(), sum(server.cpu_times()[:2])
        click.echo("minute  frames/s  server MB  browser MB  races begun  results shown")
        while (since := time.monotonic()) - began < minutes * 60:
            drawn = evaluate("framesDrawn")
            time.sleep(SAMPLE_EVERY_S)
            rate = (evaluate("framesDrawn") - drawn) / (time.monotonic() - since)  # the gap between races counts too
            rows.append(((time.monotonic() - began) / 60, rate, megabytes(server), megabytes(browser)))
            races = len(race_files())
            click.echo(
                "{:6.1f}  {:8.1f}  {:9.0f}  {:10.0f}  {:11}  {:13}".format(*rows[-1], races, evaluate("results"))
            )
        share = (sum(server.cpu_times()[:2]) - cpu) / (time.monotonic() - began)
    _, rates, *memories = np.array(rows).T
    click.echo(f"Frames a second: mean {rates.mean():.1f}, slowest {SAMPLE_EVERY_S:.0f} seconds {rates.min():.1f}")
    click.echo(f"Server: {share:.0%} of one core")
    for name, memory in zip(("Server", "Browser"), memories, strict=True):
        quarters = ", ".join(f"{np.median(quarter):.0f}" for quarter in np.array_split(memory, 4))
        click.echo(f"{name} memory, median of each quarter of the run: {quarters} MB")

"""A real server and a real Chromium. Set DERBY_CHROMIUM if the browser is not on PATH."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from derby.ui.race.choices import remember
from tools.benchmarks.harness import CHROMIUM_FLAGS, find_chromium

PATIENCE_MS = 90_000  # tests wait on conditions, so this only matters on a very busy machine
PROJECT = Path(__file__).resolve().parents[2]


class Server:
    """The view in a process of its own, started from a folder that is not the project's."""

    def __init__(self, folder, *options):
        self.log = folder / "server.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "derby.ui.launch", "--no-browser", "--port", "0", *options],
                cwd=folder,
                env={**os.environ, "PYTHONPATH": str(PROJECT)},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        address = re.search(r"http://\S+", self.process.stdout.readline())
        assert address, self.log.read_text()
        self.url = address[0]

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def start_server(tmp_path, derby_home):
    """start_server(*options) serves this test's DERBY_HOME. A traceback in its log fails the test."""
    servers = []

    def start(*options, first_run=False):
        if not first_run:
            remember(guide="done")
        servers.append(Server(tmp_path, *options))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.kill()
    for server in servers:
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="module")
def launch_chromium():
    """launch_chromium(*flags) starts a browser that lasts for the test module."""
    path = find_chromium()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is neither on PATH nor in DERBY_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*CHROMIUM_FLAGS, *flags])


@pytest.fixture(scope="module")
def browser(launch_chromium):
    return launch_chromium()


@pytest.fixture
def new_page(request):
    """new_page(browser=None, **context_options) opens a tab. A script error or outside request fails the test."""
    contexts, faults = [], []

    def check_request(sent):
        if sent.url.startswith(("http", "ws")) and urlsplit(sent.url).hostname != "127.0.0.1":
            faults.append(f"outside request to {sent.url}")

    def check_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(browser=None, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        context = (browser or request.getfixturevalue("browser")).new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", check_request)
        context.on("console", check_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    request.getfixturevalue("launch_chromium")
    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()

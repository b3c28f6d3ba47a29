"""Serves the view, for `derby app` and `derby demo`. Tests run it as `python -m derby.ui.launch`."""

import contextlib
import gc
import socket
import threading
import webbrowser

import click
import streamlit as st
import uvicorn

from derby.ui import listening
from derby.ui.instance import first_view
from derby.ui.pages import pages
from derby.ui.race.lobby import start_demo
from derby.ui.server import ADDRESS, configure
from engine import DerbyError

USUAL_PORTS = range(8501, 8521)
SHUTDOWN_S = 2  # how long Ctrl+C waits for open pages


def listen(port: int | None) -> socket.socket:
    """On the given port, or else on the first free one of the usual ports."""
    try:
        return listening.listen(ADDRESS, USUAL_PORTS if port is None else [port])
    except DerbyError as error:
        raise DerbyError(f"{error} Choose another with --port.") from None


def serve(port: int | None, open_browser: bool, demo: bool) -> None:
    """A view that is already running is opened instead, unless a port or the demo is asked for."""
    with listen(port) as listener, first_view(own := listener.getsockname()[1]) as first:
        if first == own or port is not None or demo:
            _run(listener, open_browser, demo)
            return
    click.echo(f"Derby Referee is already running at {_url(first)}")
    if open_browser:
        webbrowser.open(_url(first))


def _url(port: int) -> str:
    return f"http://{ADDRESS}:{port}"


def _run(listener: socket.socket, open_browser: bool, demo: bool) -> None:
    app = st.App(pages, **configure())
    gc.freeze()  # what has been imported stays, so collections between races need not go through it
    url = _url(listener.getsockname()[1])
    if demo:
        start_demo()
    click.echo(f"Derby Referee is at {url}  (Ctrl+C stops it)")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    settings = uvicorn.Config(app, loop=listening.EVENT_LOOP, log_level="warning", timeout_graceful_shutdown=SHUTDOWN_S)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(settings).run([listener])


@click.command()
@click.option("--port", type=click.IntRange(0, 65535))
@click.option("--no-browser", is_flag=True)
@click.option("--demo", is_flag=True)
def main(port: int | None, no_browser: bool, demo: bool) -> None:
    try:
        serve(port, not no_browser, demo)
    except DerbyError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()

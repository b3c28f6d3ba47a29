"""Commands that start the view, and that check the installation."""

import os
from dataclasses import asdict

import click

from derby.cli.output import json_option, say, say_json
from models import loader

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: the first free from 8501."
)
browser_option = click.option("--no-browser", is_flag=True, help="Only print the address.")


def _serve(port: int | None, no_browser: bool, demo: bool) -> None:
    if os.name == "nt":
        loader.runtime()  # a new Windows lacks what it needs: say so now, not in the middle of teaching
    from derby.ui.launch import serve

    serve(port, not no_browser, demo)


@click.command()
@port_option
@browser_option
def app(port: int | None, no_browser: bool) -> None:
    """Open the referee in your browser.

    It listens on this computer only. Ctrl+C stops it. If one is already running, that one is opened, unless you give
    --port.
    """
    _serve(port, no_browser, demo=False)


@click.command()
@port_option
@browser_option
def demo(port: int | None, no_browser: bool) -> None:
    """Watch the referee call a sample race. Needs no camera."""
    _serve(port, no_browser, demo=True)


@click.command()
@json_option
def doctor(as_json: bool) -> int:
    """Check the installation, and time each camera.

    The exit status is 1 if a check fails. Having no camera is no failure.
    """
    from derby.cli.doctor import checks
    from derby.replay.versions import versions

    installed, found = versions(), checks()
    if as_json:
        say_json({"versions": installed, "checks": [asdict(check) for check in found]})
    else:
        for name, version in installed.items():
            say(f"{name:<24}{version}")
        say()
        for check in found:
            say(f"{check.name:<16}{'ok' if check.ok else 'FAILED':<8}{check.detail}", None if check.ok else "red")
    return int(not all(check.ok for check in found))


COMMANDS = (app, demo, doctor)

"""The `derby` command. Each command imports what it needs when it runs, so that start-up stays quick."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from derby.cli import boxes, races, scan, serving
from derby.cli.output import warn
from engine import DerbyError

BAD_INPUT, INTERRUPTED = 1, 130


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[*scan.COMMANDS, *races.COMMANDS, *boxes.COMMANDS, *serving.COMMANDS],
    invoke_without_command=True,
    epilog="Races and taught editions are kept in the folder that DERBY_HOME names, or else in ~/.derby-referee.",
)
@click.version_option(package_name="derby-referee")
@click.pass_context
def derby(context: click.Context) -> None:
    """A webcam referee for the board game Domino Derby Favorite.

    Start with `derby demo`, which needs no camera and no box, then `derby app` at your own table.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def use_one_thread() -> None:
    """Call it before NumPy and OpenCV are imported. The pictures are small: further threads only spin."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    use_one_thread()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may have no letters for a player's name
    try:
        sys.exit(derby.main(arguments, "derby", standalone_mode=False) or 0)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "derby"
        _fail(f"{error.format_message()} See `{command} --help`.", error.exit_code)
    except click.Abort:
        _fail("Interrupted.", INTERRUPTED)
    except DerbyError as error:
        _fail(str(error), BAD_INPUT)
    except OSError as error:
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part), BAD_INPUT)


def _fail(cause: str, status: int) -> NoReturn:
    warn(f"derby: {cause}")
    sys.exit(status)

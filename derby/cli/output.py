"""What every command prints with."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from derby.storage.files import cause, write_bytes
from engine import DerbyError

# Not checked by click, so that a missing file gets the same kind of message as a broken one.
FILE = click.Path(path_type=Path, readable=False)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Embeddings, overrides and isolates: they would turn the rest of the line round.
_DIRECTIONS = re.compile(r"[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_BAR_STEPS = 1000

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
edition_option = click.option(
    "--edition", metavar="NAME|DIR", help="A taught edition's name, or an edition's folder. Default: our own."
)


def say(line: str = "", colour: str | None = None) -> None:
    click.secho(_plain(line).rstrip(), fg=colour)


def say_lines(lines: Iterable[str]) -> None:
    """In one write, which is quicker for hundreds."""
    click.echo("\n".join(map(_plain, lines)))


def warn(line: str) -> None:
    click.echo(_plain(line), err=True)


def _plain(line: str) -> str:
    """A name can't break the line, send codes to the terminal or change the direction of writing."""
    return _DIRECTIONS.sub("", _CONTROLS.sub(" ", line))


def say_json(value: Any) -> None:
    """In ASCII, so that it reads the same on any console."""
    # A key passed through from a user's record may hold NaN, which JSON has no word for.
    click.echo(json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None)))


def save(path: Path, data: bytes) -> None:
    try:
        write_bytes(path, data)
    except (OSError, ValueError) as error:
        raise DerbyError(f"Can't write {path}: {cause(error)}.") from None
    say(f"Wrote {path}")


@contextmanager
def progress(label: str) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with how much is done, and of how much. The bar shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    with click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr) as bar:
        yield lambda done, total: bar.update(max(0, round(done / (total or math.inf) * _BAR_STEPS) - bar.pos))

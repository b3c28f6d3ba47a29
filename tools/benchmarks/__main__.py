"""Measures Derby Referee. Each benchmark runs on one thread, as `derby` does, and in a home folder of its own."""

import os
import tempfile
from importlib import import_module

import click

from derby.cli import use_one_thread

# Each is the `main` of the module of that name.
BENCHMARKS = "cards deals decks distorted fit horses live phone races saved_races speed taught_races tracks view"


@click.group(help=__doc__)
@click.pass_context
def benchmarks(context: click.Context) -> None:
    os.environ["DERBY_HOME"] = context.with_resource(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))


if __name__ == "__main__":
    use_one_thread()  # before NumPy and OpenCV are imported
    for name in BENCHMARKS.split():
        module = import_module(f"{__package__}.{name}")
        module.main.help = module.main.help or module.__doc__
        benchmarks.add_command(module.main, name.replace("_", "-"))
    benchmarks()

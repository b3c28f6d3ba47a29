"""CPU time of `derby races`, `derby standings` and the Replays list, with a season of saved races."""

import json
import sqlite3
import statistics
import time
from contextlib import closing
from datetime import datetime, timedelta

import click
from streamlit.testing.v1 import AppTest

from derby import samples
from derby.journal.folder import race_files
from derby.record.reader import import_record
from tools.benchmarks.harness import DERBY, run

PLAYERS = ("Ana", "Ben", "Zoë", "花子")
RACES_AN_EVENING = 4


def save_races(count: int) -> None:
    """The sample race, on evening after evening."""
    record = json.loads(samples.RACE_TRUTH.read_bytes())
    bets = [{"player": player, "first": horse} for player, horse in zip(PLAYERS, record["ranking"], strict=False)]
    for number in range(count):
        evening, race = divmod(number, RACES_AN_EVENING)
        when = datetime(2026, 1, 1, 19) + timedelta(days=evening, minutes=20 * race)
        import_record(json.dumps(record | {"created_at": when.isoformat(), "players": PLAYERS, "bets": bets}).encode())


def forget_summaries() -> None:
    """As earlier versions left their files."""
    for path in race_files().values():
        with closing(sqlite3.connect(path)) as db:
            db.execute("DROP TABLE summary")


def page_s(page: AppTest) -> float:
    before = time.process_time()
    assert not page.run().exception
    return time.process_time() - before


@click.command()
@click.option("--races", default=500)
@click.option("--runs", default=5)
def main(races: int, runs: int) -> None:
    save_races(races)
    print(f"{races} races; seconds of CPU, median of {runs}")
    for name in ("races", "standings"):
        print(f"derby {name}: {statistics.median(run(DERBY, name).cpu_s for _ in range(runs)):.2f}")
    page = AppTest.from_string("from derby.ui.replays.page import page; page()", default_timeout=600)
    page.run()  # the server has imported the page by the second visit
    print(f"Replays list: {statistics.median(page_s(page) for _ in range(runs)):.2f}")
    page.text_input[0].set_value("zoe")
    print(f"Replays list, searching: {statistics.median(page_s(page) for _ in range(runs)):.2f}")
    forget_summaries()
    print(f"derby races, the first time on files of an earlier version: {run(DERBY, 'races').cpu_s:.2f}")

"""CPU time of `derby races`, `derby standings` and the Replays list, with a season of saved races."""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta

from streamlit.testing.v1 import AppTest

import samples
from referee.journal.folder import race_files
from referee.journal.summaries import COARSEST_CLOCK_S
from referee.record.reader import import_record
from storage.home import derby_home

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


def command_s(name: str) -> float:
    """In a fresh process, so that start-up counts."""
    before = os.times()
    program = [sys.executable, "-c", "from referee.cli import main; main()", name]
    subprocess.run(program, check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - sum(before[2:4])


def page_s(page: AppTest) -> float:
    before = time.process_time()
    assert not page.run().exception
    return time.process_time() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, default=500)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    runs = range(options.runs)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DERBY_HOME"] = home
        save_races(options.races)
        print(f"{len(race_files())} races; seconds of CPU, median of {options.runs}")
        time.sleep(COARSEST_CLOCK_S)
        print(f"derby races, the first time: {command_s('races'):.2f}")
        for name in ("races", "standings"):
            print(f"derby {name}: {statistics.median(command_s(name) for _ in runs):.2f}")
        page = AppTest.from_string("from ui.replays.page import page; page()", default_timeout=600)
        page.run()  # the server has imported the page by the second visit
        print(f"Replays list: {statistics.median(page_s(page) for _ in runs):.2f}")
        page.text_input[0].set_value("zoe")
        print(f"Replays list, searching: {statistics.median(page_s(page) for _ in runs):.2f}")
        (derby_home() / "summaries.json").unlink()
        print(f"derby races, the first time on files that were copied in: {command_s('races'):.2f}")
        forget_summaries()
        print(f"derby races, the first time on files of an earlier version: {command_s('races'):.2f}")


if __name__ == "__main__":
    main()

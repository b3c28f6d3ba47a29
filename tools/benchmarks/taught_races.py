"""Referees the shared races and rooms with editions that `derby teach` makes from photos, with no click."""

from functools import cache
from pathlib import Path

import click
from click.testing import CliRunner

from derby.cli.teach import teach
from derby.editions.edition import Edition
from derby.editions.library import open_edition
from derby.live.scan import scan
from derby.record.writer import to_record
from tools.benchmarks.harness import SHARED, labelled_races, only_option
from tools.simulator.scoring import Record, score_race


@cache
def teach_from_photos(folder: Path) -> Edition:
    boards = [f"--board={photo}" for photo in sorted(folder.glob("board-*"))]
    arguments = [*map(str, sorted(folder.glob("deck-*"))), *boards, "--save", folder.name]
    CliRunner().invoke(teach, arguments, catch_exceptions=False)
    return open_edition(folder.name)


def by_values(record: Record) -> Record:
    """A taught edition has ids of its own, so cards are compared by their values. Stacked horses have no order."""
    ids = {}
    for card in filter(None, (turn["card"] for turn in record["turns"])):
        halves = sorted(f"{card[half]['horse']} {card[half]['steps']}" for half in ("left", "right"))
        ids[card["id"]] = card["id"] = f"{halves[0]} {card['phantom']} {halves[1]}"
    for call in record.get("calls", ()):
        call["card"] = ids.get(call["card"])
    return record


@click.command()
@only_option
def main(only: str) -> None:
    for folder in ("races", "rooms"):
        for video, truth in labelled_races(SHARED / "tables" / folder, only):
            edition = teach_from_photos(SHARED / "tables" / "teach" / truth["edition"])
            score = score_race(by_values(truth), by_values(to_record(scan(video, edition))))
            click.echo(f"{video.stem:20} {score}")

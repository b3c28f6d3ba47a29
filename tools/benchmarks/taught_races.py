"""Referees the shared races and rooms with editions that `derby teach` makes, and with the supplied ones.

python -m tools.benchmarks.taught_races [--shared DIR] [--only NAME] [--taught-only]
"""

import json
import os
import tempfile
from functools import cache
from pathlib import Path

import click
import cv2
from click.testing import CliRunner

from derby.cli.teach import teach
from derby.editions.edition import Edition
from derby.editions.folder import load_edition
from derby.editions.library import open_edition
from derby.live.scan import scan
from derby.record.writer import to_record
from tools.simulator.scoring import Record, Score, score_race


@cache
def teach_from_photos(folder: Path) -> Edition:
    boards = [f"--board={photo}" for photo in sorted(folder.glob("board-*"))]
    arguments = [*map(str, sorted(folder.glob("deck-*"))), *boards, "--save", folder.name]
    CliRunner().invoke(teach, arguments, catch_exceptions=False)
    return open_edition(folder.name)


def score_with(edition: Edition, label: Path) -> Score:
    """A taught edition has ids of its own, so cards are compared by their values. Stacked horses have no order."""

    def by_values(record: Record) -> Record:
        ids = {}
        for card in filter(None, (turn["card"] for turn in record["turns"])):
            halves = sorted(f"{card[half]['horse']} {card[half]['steps']}" for half in ("left", "right"))
            ids[card["id"]] = card["id"] = f"{halves[0]} {card['phantom']} {halves[1]}"
        for call in record.get("calls", ()):
            call["card"] = ids.get(call["card"])
        return record

    truth = json.loads(label.read_text(encoding="utf-8"))
    return score_race(by_values(truth), by_values(to_record(scan(label.with_suffix(".mp4"), edition))))


@click.command(help=__doc__)
@click.option("--shared", type=click.Path(exists=True, path_type=Path), default="../shared")
@click.option("--only", multiple=True, help="A race's name; may be given several times.")
@click.option("--taught-only", is_flag=True, help="Leave out the supplied editions.")
def main(shared: Path, only: tuple[str, ...], taught_only: bool) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["DERBY_HOME"] = home
        for label in (*sorted(shared.glob("tables/races/*.json")), *sorted(shared.glob("tables/rooms/*.json"))):
            if only and label.stem not in only:
                continue
            supplied = load_edition(shared / "tables" / "editions" / json.loads(label.read_bytes())["edition"])
            taught = teach_from_photos(shared / "tables" / "teach" / supplied.name)
            for kind, edition in (("taught", taught), ("supplied", supplied))[: 1 if taught_only else 2]:
                click.echo(f"{label.stem:20} {kind:9} {score_with(edition, label)}")


if __name__ == "__main__":
    main()

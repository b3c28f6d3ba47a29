"""Teaches each shared edition from its photos, and referees its races with the taught edition and the supplied one.

python -m benchmarks.taught_races [--shared DIR] [--only NAME]
"""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.outlines import rough_click
from editions.edition import Edition, Track
from editions.folder import load_edition
from editions.pictures import read_picture
from editions.teach.deck.checking import keep_photo, read_cards
from editions.teach.draft import Draft, kept_picture
from editions.teach.track.marking import mark_side, take_photo
from referee.record.writer import to_record
from referee.scan import scan
from simulator.scoring import Record, Score, score_race
from vision.board.finder import BoardFinder
from vision.reading import Array, Picture


def where_to_click(track: Track, picture: Picture) -> tuple[Array, Array]:
    """An owner's rough clicks on each space and each ranking slot, in the squared picture of the same board."""
    board = BoardFinder({track.name: track.picture}).find(picture)
    if board is None:
        raise ValueError(f"the picture is not of track {track.name}")
    rng = np.random.default_rng(0)

    def clicks(outlines: Sequence[Array]) -> Array:
        return board.to_frame(np.array([rough_click(outline, rng) for outline in outlines]))

    return clicks(track.spaces), clicks(track.ranking)


def teach_from_photos(folder: Path, supplied: Edition) -> Edition:
    """As the pages do it, accepting every proposal. The supplied edition only says where to click."""
    draft = Draft()
    for file in sorted(folder.glob("deck-*")):
        keep_photo(draft, read_picture(file), file.name)
    read_cards(draft)
    for index, track in enumerate(supplied.tracks):
        take_photo(draft, index, read_picture(folder / f"board-{track.name}.jpg"))
        mark_side(draft, index, {"do": "go", "stage": "spaces"})
        spaces, slots = where_to_click(track, kept_picture(draft.sides[index].picture))
        for action in (
            *({"do": "click", "xy": xy} for xy in spaces),
            *({"do": "go", "stage": stage} for stage in ("outlines", "stalls", "ranking")),
            *({"do": "click", "xy": xy} for xy in slots),
        ):
            mark_side(draft, index, action)
    return draft.as_edition(supplied.name)


def score_with(edition: Edition, label: Path) -> Score:
    """A taught edition has ids of its own, so cards are compared by their values."""

    def by_values(record: Record) -> Record:
        for card in filter(None, (turn["card"] for turn in record["turns"])):
            left, right = card["left"], card["right"]
            card["id"] = f"{left['horse']} {left['steps']} {card['phantom']} {right['horse']} {right['steps']}"
        return record

    truth = json.loads(label.read_text(encoding="utf-8"))
    return score_race(by_values(truth), by_values(to_record(scan(label.with_suffix(".mp4"), edition))))


@click.command(help=__doc__)
@click.option("--shared", type=click.Path(exists=True, path_type=Path), default="../shared")
@click.option("--only", multiple=True, help="A race's name; may be given several times.")
def main(shared: Path, only: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["DERBY_HOME"] = home
        for label in sorted(shared.glob("tables/races/*.json")):
            if only and label.stem not in only:
                continue
            supplied = load_edition(shared / "tables" / "editions" / json.loads(label.read_bytes())["edition"])
            taught = teach_from_photos(shared / "tables" / "teach" / supplied.name, supplied)
            for kind, edition in (("taught", taught), ("supplied", supplied)):
                score = score_with(edition, label)
                click.echo(
                    f"{label.stem:20} {kind:9} turns {score.right}/{score.turns}  fouls {score.caught}/{score.fouls}"
                    f"  false {score.false_fouls}  questions {score.questions}  rankings {score.rankings}/1"
                )


if __name__ == "__main__":
    main()

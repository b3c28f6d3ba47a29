"""Fits the model's numbers about what vision reports.

FOLDER holds races from `races record`, on tuning seeds. The numbers about what players do are not
fitted, as simulated players do only what they are told to.
"""

import math
import re
from pathlib import Path

import click
import numpy as np

from derby.observe.observations import Landing, Look
from derby.referee import parameters
from engine import HORSES
from tools.benchmarks import recordings
from tools.benchmarks.harness import FOLDER
from tools.benchmarks.recordings import Recording

CARD_LATE_S = 15.0  # a card that is reported later than this after it was played went unseen
NEWTON_STEPS = 25


def pieces(recording: Recording) -> list[tuple[float, bool]]:
    """Each piece's confidence when last read, and whether such a horse stood on its space at about that time."""
    turns = recording.truth["turns"]
    tables = [dict.fromkeys(HORSES, 0), *(turn["positions"] for turn in turns)]
    done = [turn["done_at"] for turn in turns]
    found = {}
    for look in (each for each in recording.observations if isinstance(each, Look) and not each.busy):
        number = int(np.searchsorted(done, look.time))
        if any(turn["note"] for turn in turns[max(0, number - 1) : number + 1]):
            continue  # a horse may then stand where no turn ends
        for piece in look.read:
            near = tables[max(0, number - 1) : number + 2]
            odds = [
                odds
                for horse, odds in zip(HORSES, piece.colours, strict=True)
                if any((table[horse],) == piece.spaces[:1] for table in near)
            ]
            found[piece.serial] = piece.confidence, sum(odds) > 0.2 * sum(piece.colours)
    return list(found.values())


def log_odds_at_half(confidences: np.ndarray, real: np.ndarray) -> float:
    """Of a piece of confidence 0.5 being real. The slope is not fitted: a flatter one lets faint pieces convict."""
    clipped = confidences.clip(0.05, 0.97)
    sloped, intercept = parameters.FITTED.sureness * np.log(clipped / (1 - clipped)), 0.0
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-sloped - intercept))
        intercept += float((real - chances).sum() / (chances * (1 - chances)).sum())
    return intercept


def unseen_cards(recording: Recording) -> int:
    landings = [each for each in recording.observations if isinstance(each, Landing) and each.matches]
    return sum(
        not any(
            each.matches[0].id == turn["card"]["id"] and -1 < each.time - turn["played_at"] < CARD_LATE_S
            for each in landings
        )
        for turn in recording.truth["turns"]
    )


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--write", is_flag=True, help="Put the numbers into derby/referee/parameters.py.")
def main(folder: Path, write: bool) -> None:
    races = recordings.load_all(folder)
    confidences, real = np.array([piece for race in races for piece in pieces(race)]).T
    # Clutter could lie on any space in any colour, and a given horse's piece in one way only.
    ways = len(HORSES) * np.mean([race.truth["finish"] for race in races])
    turns = sum(len(race.truth["turns"]) for race in races)
    fitted = {
        "piece": log_odds_at_half(confidences, real) + math.log(ways),
        "unseen_card": -math.log((sum(map(unseen_cards, races)) + 1) / turns),
    }
    path = Path(parameters.__file__)
    text = path.read_text(encoding="utf-8")
    for name, value in fitted.items():
        click.echo(f"{name} = {value:.1f}")
        text = re.sub(rf"(?m)^(    {name}: float = )[\d.]+", rf"\g<1>{value:.1f}", text)
    if write:
        path.write_text(text, encoding="utf-8")

"""Fits the model's weights on the races in FOLDER, which `races record` made from tuning seeds.

It takes the moments at which the referee was in doubt, and makes the truth as likely as it can in them. The log odds
are nearly linear in the weights, so each round is a logistic regression on their slopes.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from multiprocessing import Pool
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from derby.observe.observations import Observation, Stop, Tick, Watching
from derby.referee import parameters
from derby.referee.inference import Checkpoint, Inference
from derby.referee.lattice import Beliefs
from derby.referee.parameters import FITTED, Parameters
from derby.referee.steward import UNFINISHED, Steward
from tools.benchmarks import recordings
from tools.benchmarks.harness import FOLDER
from tools.benchmarks.recordings import Recording
from vision.reading import Array

# Simulated players foul far more often than real ones, and never do what the model lacks.
NOT_FITTED = ["on_card_horse", "skipped", "wrong_distance", "split", "backwards", "anything_else", "each_horse_more"]
NOT_FITTED += ["stranger", "mid_race", "late_start", "clearing_up", "giving_up", "race_over"]
NAMES = [name for name in vars(FITTED) if name not in NOT_FITTED]
STEP, SPREAD = 0.15, 0.2  # in a weight's logarithm: for its slope, and the standard deviation of its prior
CERTAIN = 7.0  # log odds beyond which the search keeps no rival
IN_DOUBT, SUSPECTED = 6.0, 1.0  # log odds under which a true turn, and a fair player's innocence, are worth fitting
NEWTON_STEPS = 20


class Moment(NamedTuple):
    observed: int  # how many observations there had been
    checkpoint: Checkpoint
    turn: int  # of the true ones, from 0
    innocence: bool  # what is weighed is only that the turn, perhaps still being played, has no foul


def _side(recording: Recording) -> Watching:
    began = recording.began
    return Watching(0, began.track, began.finish, bool(began.layout and began.layout.ranking), recording.created.deck)


def _log_odds(recording: Recording, inference: Inference, beliefs: Beliefs, turn: int, innocence: bool) -> float:
    true = recording.truth["turns"][turn]
    own = [each for rivals in beliefs.accounts for each in rivals if each[1] and each[1].id == true["card"]["id"]]
    if innocence:
        chance = 1 - sum(
            c for c, card, play in own if inference.moves.fouls(card, play.before, play.after, not play.open)
        )
    else:
        before = (
            list(recording.truth["turns"][turn - 1]["positions"].values()) if turn else [0] * len(true["positions"])
        )
        chance = sum(c for c, _, play in own if [*play.before, *play.after] == [*before, *true["positions"].values()])
    least = math.exp(-CERTAIN)
    return math.log(max(chance, least) / max(1 - chance, least))


def moments(p: Parameters, recording: Recording) -> list[Moment]:
    """For each turn: the last at which it could still change, and the one at which it looked most like a foul."""
    steward, turns, observed = Steward([recording.created], _side(recording), p=p), recording.truth["turns"], 0
    found: dict[tuple[int, bool], tuple[float, Moment]] = {}
    frames: list[tuple[float, list[Observation]]] = [
        (time, [*seen, Tick(time)]) for time, seen in groupby(recording.observations, lambda each: each.time)
    ]
    frames.append((math.inf, [Stop(frames[-1][0])]))
    for time, events in frames:
        was, observed = steward.beliefs, observed + len(events) - 1
        for event in events:
            steward.step(event)
        if steward.beliefs is None or steward.beliefs is was:
            continue
        beliefs, point = steward.beliefs[0], steward.inference.checkpoint
        for number, turn in enumerate(turns):
            if point.between[1] - 1 < turn["played_at"] < time and turn["played_at"] > point.between[0] + 1:
                fair = not (turn["fouls"] or turn["note"])
                for innocence in [False] * (turn["done_at"] < time) + [True] * fair:
                    odds, key = _log_odds(recording, steward.inference, beliefs, number, innocence), (number, innocence)
                    if not innocence or odds < found.get(key, (math.inf,))[0]:
                        found[key] = odds, Moment(observed + (time == math.inf), point, number, innocence)
    doubtful = (each for odds, each in found.values() if -CERTAIN < odds < (SUSPECTED if each.innocence else IN_DOUBT))
    return sorted(doubtful, key=lambda each: each.observed)


def _weighed(p: Parameters, recording: Recording, doubtful: list[Moment]) -> Iterator[float]:
    side, seen = _side(recording), 0
    inference = Inference(side.finish, side.ranked, recording.created.rules, side.deck, p)
    for (observed, point), same in groupby(doubtful, lambda each: each[:2]):
        for each in recording.observations[seen:observed]:
            inference.see(each)
        inference.checkpoint, seen = point, observed
        beliefs = inference.beliefs(UNFINISHED * (observed > len(recording.observations)))[0]
        yield from (_log_odds(recording, inference, beliefs, each.turn, each.innocence) for each in same)


def log_odds(cases: list[tuple[Recording, list[Moment]]], p: Parameters) -> list[float]:
    return [odds for recording, doubtful in cases for odds in _weighed(p, recording, doubtful)]


def _scaled(p: Parameters, logs: Array) -> Parameters:
    weights: dict[str, Any] = {name: getattr(p, name) * math.exp(log) for name, log in zip(NAMES, logs, strict=True)}
    return replace(p, **weights)


def _regress(odds: Array, slopes: Array) -> Array:
    """The logarithms of the factors by which the weights should change."""
    logs = np.zeros(slopes.shape[1])
    for _ in range(NEWTON_STEPS):
        wrong = 1 / (1 + np.exp(odds + slopes @ logs))
        curvature = (slopes.T * wrong * (1 - wrong)) @ slopes + np.eye(len(logs)) / SPREAD**2
        logs += np.linalg.solve(curvature, slopes.T @ wrong - logs / SPREAD**2) / 2
    return logs


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--write", is_flag=True, help="Put the weights into derby/referee/parameters.py.")
def main(folder: Path, write: bool) -> None:
    races = recordings.load_all(folder)
    with Pool() as pool:
        cases = [case for case in zip(races, pool.map(partial(moments, FITTED), races, 1), strict=True) if case[1]]
        click.echo(
            f"{sum(len(doubtful) for _, doubtful in cases)} doubtful moments in {len(cases)} of {len(races)} races"
        )
        varied = [FITTED, *(_scaled(FITTED, logs) for logs in STEP * np.eye(len(NAMES)))]
        odds, *others = np.array(pool.map(partial(log_odds, cases), varied, 1))
    # A rival that enters or leaves the search makes a jump, which is no slope.
    slopes = np.transpose(others - odds).clip(-2, 2) / STEP
    fitted = _scaled(FITTED, _regress(odds, slopes))
    before, after = (np.logaddexp(0, -np.array(each)).sum() for each in (odds, log_odds(cases, fitted)))
    click.echo(f"The truth costs {before:.1f} with the present weights, and {after:.1f} with these:")
    path = Path(parameters.__file__)
    text = path.read_text(encoding="utf-8")
    for name, slope in zip(NAMES, slopes.T, strict=True):
        value = float(f"{getattr(fitted, name):.2g}")
        click.echo(f"{name} = {value}, from {getattr(FITTED, name)}. It bears on {(abs(slope) > 0.1).sum()} moments")
        text = re.sub(rf"(?m)^(    {name}: float = )[\d.]+", rf"\g<1>{value}", text)
    if write:
        path.write_text(text, encoding="utf-8")

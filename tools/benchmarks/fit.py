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
from typing import Any, Literal, NamedTuple, TypeAlias

import click
import numpy as np

from derby.observe.observations import Landing, Observation, Stop, Tick, Watching
from derby.referee import parameters
from derby.referee.inference import Checkpoint, Inference
from derby.referee.lattice import Beliefs
from derby.referee.moves import Moves
from derby.referee.parameters import FITTED, Parameters
from derby.referee.play import STALLS
from derby.referee.steward import UNFINISHED, Steward
from tools.benchmarks import recordings
from tools.benchmarks.harness import FOLDER
from tools.benchmarks.recordings import Recording
from vision.reading import Array

# Of the rest too few moments tell, or they are the fouls' own, which simulated players make far too often.
NAMES = """read_once odd_size foot_spread behind covered remembered just_now faded moved_again detour
idle each_space_more each_space_split given_twice part_way move_first move_late second_thought unseen_card
covered_card reported_late absorbed played_again""".split()  # noqa: SIM905
STEP, SPREAD = 0.15, 0.15  # in a weight's logarithm: for its slope, and the standard deviation of its prior
CERTAIN = 7.0  # log odds beyond which the search keeps no rival
FOR_A_FOUL = 2.3  # log odds that a foul needs beyond a fair turn's, to be ruled on
NEWTON_STEPS = 20

Claim: TypeAlias = Literal["as played", "fair", "foul", "no turn"]  # the middle two also hold of a turn in progress
IN_DOUBT: dict[Claim, float] = {"as played": 6.0, "fair": 1.0, "foul": 6.9, "no turn": 6.0}  # log odds


class Truth(NamedTuple):
    claim: Claim
    card: str
    played_at: float
    known_from: float  # the second
    tables: tuple[int, ...] = ()  # before and after
    margin: float = 0.0


class Moment(NamedTuple):
    observed: int  # how many observations there had been
    checkpoint: Checkpoint
    truth: Truth


def _truths(recording: Recording) -> Iterator[Truth]:
    before, turns = STALLS, recording.truth["turns"]
    for turn in turns:
        card, time, after = turn["card"]["id"], turn["played_at"], tuple(turn["positions"].values())
        yield Truth("as played", card, time, turn["done_at"], before + after, FOR_A_FOUL * bool(turn["fouls"]))
        if turn["note"] == "repaired_foul":
            yield Truth("foul", card, time, time, margin=FOR_A_FOUL)
        elif not (turn["fouls"] or turn["note"]):
            yield Truth("fair", card, time, time)
        before = after
    for each in recording.observations:
        if isinstance(each, Landing) and each.named and all(each.matches[0].id != t["card"]["id"] for t in turns):
            yield Truth("no turn", str(each.matches[0].id), each.since, each.time)


def _side(recording: Recording) -> Watching:
    began = recording.began
    return Watching(0, began.track, began.finish, bool(began.layout and began.layout.ranking), recording.created.deck)


def _log_odds(truth: Truth, beliefs: Beliefs, moves: Moves) -> float:
    own = [
        (chance, card, play)
        for turn in beliefs.accounts
        for chance, card, play in turn
        if card and card.id == truth.card
    ]
    foul = sum(chance for chance, card, play in own if moves.fouls(card, play.before, play.after, not play.open))
    as_played = sum(chance for chance, _, play in own if play.before + play.after == truth.tables)
    chance = {"as played": as_played, "fair": 1 - foul, "foul": foul, "no turn": 1 - sum(each[0] for each in own)}
    least = math.exp(-CERTAIN)
    return math.log(max(chance[truth.claim], least) / max(1 - chance[truth.claim], least))


def moments(recording: Recording) -> list[Moment]:
    """For each truth: the last at which it could change, or for a turn in progress, when it was most like a foul."""
    steward, truths, observed = Steward([recording.created], _side(recording)), list(_truths(recording)), 0
    found: dict[Truth, tuple[float, Moment]] = {}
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
        point = steward.inference.checkpoint
        for truth in truths:
            if truth.known_from < time and truth.played_at > max(point.between[0] + 1, point.between[1] - 1):
                odds = _log_odds(truth, steward.beliefs[0], steward.inference.moves)
                earlier = found.get(truth, (odds,))[0]
                if not (odds > earlier if truth.claim == "fair" else truth.claim == "foul" and odds < earlier):
                    found[truth] = odds, Moment(observed + (time == math.inf), point, truth)
    doubtful = (each for odds, each in found.values() if -CERTAIN < odds < IN_DOUBT[each.truth.claim])
    return sorted(doubtful, key=lambda each: each.observed)


def _weighed(p: Parameters, recording: Recording, doubtful: list[Moment]) -> Iterator[float]:
    side, seen = _side(recording), 0
    inference = Inference(side.finish, side.ranked, recording.created.rules, side.deck, p)
    for (observed, point), same in groupby(doubtful, lambda each: each[:2]):
        for each in recording.observations[seen:observed]:
            inference.see(each)
        inference.checkpoint, seen = point, observed
        beliefs = inference.beliefs(False, UNFINISHED * (observed > len(recording.observations)))[0]
        yield from (_log_odds(each.truth, beliefs, inference.moves) - each.truth.margin for each in same)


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
        cases = [case for case in zip(races, pool.map(moments, races, 1), strict=True) if case[1]]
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

"""Referees simulated races in fresh editions and rooms."""

import json
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np

from derby.observe.observations import Landing, Look
from derby.record.writer import to_record
from derby.referee.parameters import FITTED, Parameters
from derby.referee.policy import Ruling
from derby.referee.race import Race
from tools.benchmarks import recordings
from tools.benchmarks.harness import FOLDER
from tools.benchmarks.recordings import Recording
from tools.simulator.filming import film, write_race
from tools.simulator.random_race import TUNING_SEEDS, random_race
from tools.simulator.scoring import Record, Score, pair_up, score_race, standing_fouls

CHANCES = (0, 0.5, 0.9, 0.99, 0.999, 2)  # the rows of the calibration table
GATED = ("turns", "right", "fouls", "caught", "false_fouls", "false_calls", "misruled")  # what the baseline keeps
SLOW_STEP_S = 0.2  # more than the time between two frames
SEEN_CONFIDENCE = 0.5  # from which vision counts as having seen a horse
CARD_LATE_S = 2.0  # after the turn is done, by when vision should have reported its card


def kind_of(seed: int) -> str:
    """Half of the races are at living tables, and half of the rest are hard."""
    return "living" if seed % 2 else "ordinary" if seed % 4 else "hard"


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--turns", default=100, show_default=True, help="Play whole races until this many turns; 1 is one race.")
@click.option("--seed", default=TUNING_SEEDS, show_default=True, help="The first race's seed; the rest count on.")
@click.option("--write", type=click.Path(path_type=Path), help="Also write video, edition and truth to this folder.")
def record(folder: Path, turns: int, seed: int, write: Path | None) -> None:
    """Film races and keep their observations in FOLDER.

    Seeds under 1,000,000 are for training, and those from 2,000,000 on for the published figures alone.
    """
    for each in count(seed):
        kind = kind_of(each)
        race, edition = random_race(each, hard=kind == "hard", living=kind == "living")
        if write:
            write_race(write, str(each), race, edition, hard=kind != "ordinary")
        recordings.record(str(each), edition, partial(film, race), race.truth(kind != "ordinary")).save(folder)
        click.echo(f"{each}  {kind}  {len(race.turns)} turns")
        if (turns := turns - len(race.turns)) <= 0:
            return


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--verbose", is_flag=True, help="List the turns of each race with a fault, as played and as refereed.")
@click.option("--baseline", is_flag=True, help="Write the scores to baseline.json there, for the tests to gate on.")
@click.option("--off", default=0.0, help="Put each race's weights off by a random factor, up to this share.")
def score(folder: Path, verbose: bool, baseline: bool, off: float) -> None:
    """Referee the races that are recorded in FOLDER."""
    totals, faults, scores = dict.fromkeys(("ordinary", "hard", "living"), Score()), Counter[str](), {}
    beliefs: list[tuple[float, bool]] = []
    steps_s: list[float] = []
    for recording in recordings.load_all(folder):
        race, steward = recording.refereed(_off(off, int(recording.name)), _timer(steps_s))
        seen = to_record(race)
        one = score_race(recording.truth, seen)
        for true, ours in pair_up(recording.truth["turns"], seen["turns"]).items():
            if ruling := steward.scribe.rulings.get(race.turns[ours].key):
                beliefs.append(_belief(ruling, recording.truth["turns"][true]))
        totals[kind_of(int(recording.name))] += one
        faults.update(fault_of(recording, number) for number in one.missed)
        scores[recording.name] = {key: getattr(one, key) for key in GATED}
        click.echo(f"{recording.name}  {one}  missed {one.missed}")
        if verbose and (one.missed or one.false_calls):
            _print_turns("As played", recording.truth["turns"])
            _print_turns("As refereed", seen["turns"])
    total = sum(totals.values(), Score())
    for kind, each in {**totals, "in all": total}.items():
        click.echo(f"{kind:9} {each}")
    click.echo(f"{total.right / total.turns:.1%} of turns right, {total.questions / total.races:.2f} questions a race")
    click.echo("Turns not right, by cause: " + ", ".join(f"{cause} {n}" for cause, n in faults.most_common()))
    median, worst = np.percentile(total.delays, (50, 95))
    click.echo(f"From the hand leaving to the verdict: median {median:.2f} s, 95th percentile {worst:.2f} s")
    slow = np.greater(steps_s, SLOW_STEP_S).sum()
    click.echo(f"{sum(steps_s):.0f} s of CPU. The worst step took {max(steps_s):.2f} s, and {slow} over {SLOW_STEP_S}")
    for low, high in pairwise(CHANCES):
        if within := [(chance, right) for chance, right in beliefs if low <= chance < high]:
            chances, right = np.transpose(within)
            click.echo(f"Probability from {low}: mean {chances.mean():.4f}, right {right.sum():.0f} of {len(right)}")
    if baseline:
        (folder / "baseline.json").write_text(json.dumps(scores, indent=1) + "\n", encoding="utf-8")


def _off(share: float, seed: int) -> Parameters:
    rng = np.random.default_rng(seed)
    weights: dict[str, Any] = {name: value for name, value in vars(FITTED).items() if isinstance(value, float)}
    return replace(FITTED, **{name: value * (1 + rng.uniform(-share, share)) for name, value in weights.items()})


def _timer(steps_s: list[float]) -> Callable[[float, Race], None]:
    last = [time.process_time()]

    def step(*_: object) -> None:
        steps_s.append(time.process_time() - last[0])
        last[0] += steps_s[-1]

    return step


def _belief(ruling: Ruling, true: Record) -> tuple[float, bool]:
    """The probability of a turn's likeliest account, and whether it is the truth."""
    card = ruling.play.cards[0][0]
    same_card = card is not None and card.id == true["card"]["id"]
    return ruling.chance, same_card and list(ruling.play.after) == list(true["positions"].values())


def fault_of(recording: Recording, number: int) -> str:
    """Vision is at fault if it never named the turn's card in time, or never saw a moved horse where it ended."""
    turns, seen = recording.truth["turns"], recording.observations
    turn, before = turns[number - 1], turns[number - 2]["positions"] if number > 1 else {}
    start, end = turn["played_at"] - 0.5, turn["done_at"] + CARD_LATE_S
    cards = [each for each in seen if isinstance(each, Landing) and each.named and start <= each.time <= end]
    if turn["card"]["id"] not in [each.matches[0].id for each in cards]:
        return "vision (card)"
    pieces = [piece for each in seen if isinstance(each, Look) for piece in each.read]
    spots = {(np.argmax(each.colours), *each.spaces[:1]) for each in pieces if each.confidence >= SEEN_CONFIDENCE}
    for colour, (horse, space) in enumerate(turn["positions"].items()):
        if before.get(horse, 0) != space != recording.truth["finish"] and (colour, space) not in spots:
            return "vision (horse)"
    return "inference"


def _print_turns(title: str, turns: list[Record]) -> None:
    click.echo(title)
    for number, turn in enumerate(turns, 1):
        when = turn.get("done_at") or turn["decided_at"]
        card, spaces = (turn["card"] or {}).get("id"), " ".join(f"{space:2}" for space in turn["positions"].values())
        remarks = [*(f"{kind} {horse or ''}" for kind, horse in standing_fouls(turn)), turn.get("note")]
        remarks += ["corrected" for foul in turn["fouls"] if foul["corrected"]] + [turn.get("unsure") and "unsure"]
        click.echo(f"  {number:3} {when:6.1f} s  {card}  {spaces}  {', '.join(filter(None, remarks))}")

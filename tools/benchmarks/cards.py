"""Cards alone: how many the watcher names, misnames, misses or invents, and what that costs."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np

from derby.capture.video import VideoFile
from derby.editions.edition import Edition
from derby.observe.observer import deck_of
from derby.teach.deck.spread import find_spread
from tools.benchmarks.distorted import DISTORTIONS
from tools.benchmarks.harness import FOLDER, edition_of, labelled_races, only_option
from tools.simulator.artwork.illustrated import illustrated_deck
from tools.simulator.deck_photos import photograph_spread
from tools.simulator.filming import Recording, film
from tools.simulator.random_race import FINAL_SEEDS, random_race
from tools.simulator.render.surfaces import TABLES
from tools.simulator.scoring import Record
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.cards.watcher import CardWatcher
from vision.geometry import sides
from vision.motion import Stillness
from vision.reading import CardSeen, Frame, Quad

SAMPLES_PER_S = 7.5
FOLLOW_EVERY_S = 4.0
EARLY_S = 0.4  # a card may be read this long before the truth says that it has landed
CROOKED = 0.06  # of a card's short side: a corner this far out shows in the picture


def watch(frames: Iterable[Frame], edition: Edition, track: str) -> tuple[list[tuple[float, CardSeen]], float]:
    """Each report with its time, and the watcher's CPU seconds."""
    finder = BoardFinder({track: edition.track(track).picture})
    stillness, watcher = Stillness(), CardWatcher(deck_of(edition))
    board: Board | None = None
    reports, spent, followed_at = [], 0.0, -np.inf
    for frame in frames:
        motion = stillness.update(frame)
        if frame.time - followed_at > FOLLOW_EVERY_S and (board is None or motion.still_for.min() > 0):
            board = finder.find(frame.image, board) or board
            followed_at = frame.time
        if board:
            start = time.process_time()
            reports += [(frame.time, card) for card in watcher.see(frame, motion, board)]
            spent += time.process_time() - start
    return reports, spent


def score(reports: list[tuple[float, CardSeen]], truth: Record, edition: Edition) -> tuple[Counter[str], list[str]]:
    """The counts, and a line for each card that went wrong. A card counts as named until the next but one lands."""
    values = {card.id: (card.left, card.phantom, card.right) for card in edition.cards}
    turns, left = truth["turns"], list(reports)
    counts: Counter[str] = Counter(cards=len(turns))
    faults = []
    for turn, later in zip(turns, [*turns[2:], None, None], strict=False):
        start, end = turn["played_at"] - EARLY_S, later["played_at"] if later else np.inf
        during = [report for report in left if start <= report[0] < end]
        named = next((r for r in during if r[1].id and values[r[1].id] == values[turn["card"]["id"]]), None)
        asked = next((r for r in during if r[1].id is None and r[0] < (named[0] if named else end)), None)
        left = [report for report in left if report is not named and report is not asked]
        outcome = "named" if named else "unnamed" if asked else "missed"
        counts[outcome] += 1
        if not named:
            faults.append(f"{turn['card']['id']} {outcome} at {turn['played_at']}")
    for at, card in left:
        counts["wrong or repeated" if card.id else "extra unnamed"] += 1
        faults.append(f"extra {card.id} at {at:.1f}")
    return counts, faults


def _report(races: Iterable[tuple[str, Iterable[Frame], Record, Edition]]) -> None:
    total: Counter[str] = Counter()
    seconds = 0.0
    for name, frames, truth, edition in races:
        reports, spent = watch(frames, edition, truth["track"])
        counts, faults = score(reports, truth, edition)
        total, seconds = total + counts, seconds + spent
        click.echo(f"{name:20} {counts['named']}/{counts['cards']} named  {spent:.2f} s CPU  {'; '.join(faults)}")
    click.echo(json.dumps({**total, "ms_per_card": round(1000 * seconds / max(total["cards"], 1))}))


class _Sampler:
    def __init__(self) -> None:
        self._last = -np.inf

    def __call__(self, time: float) -> bool:
        if time - self._last < 0.9 / SAMPLES_PER_S:
            return False
        self._last = time
        return True


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--kind", type=click.Choice(list(DISTORTIONS)), help="As another camera would deliver them.")
@only_option
def recorded(folder: Path, kind: str | None, only: str) -> None:
    """Videos with their true records in FOLDER, in the editions of FOLDER/../editions."""
    distort = DISTORTIONS[kind] if kind else iter
    _report(
        (video.stem, distort(VideoFile(video).frames(_Sampler())), truth, edition_of(video, truth))
        for video, truth in labelled_races(folder, only)
    )


@main.command()
@click.argument("count", type=int)
@click.option("--hard", is_flag=True)
@click.option("--seed", default=FINAL_SEEDS, help="The first race's seed.")
def staged(count: int, hard: bool, seed: int) -> None:
    """COUNT races from the simulator, each in a fresh edition and room. Every other one is mirrored."""

    def races() -> Iterator[tuple[str, Iterable[Frame], Record, Edition]]:
        for number in range(seed, seed + count):
            race, edition = random_race(number, hard)
            yield str(number), film(race, _Sampler(), Recording(mirrored=number % 2 == 1)), race.truth(hard), edition

    _report(races())


def slip(quad: Quad, true: list[Quad]) -> float:
    """How far an outline's worst corner is from the nearest card's, as a share of that card's short side."""
    ways = np.array([np.roll(quad, turn, 0) for turn in range(4)])
    return min(np.linalg.norm(ways - card, axis=2).max(axis=1).min() / sides(card).min() for card in true)


@main.command()
@click.argument("count", type=int)
@click.option("--table", type=click.Choice(TABLES), help="The only table top.")
@click.option("--seed", default=FINAL_SEEDS, help="The first deck's seed.")
def spreads(count: int, table: str | None, seed: int) -> None:
    """How straight the cards are cut in COUNT photos of ten, in artwork that the finder is not trained on."""
    tally: Counter[str] = Counter()
    for number in range(seed, seed + count):
        room: dict[str, Any] = {"table": table} if table else {}
        photo, true = photograph_spread(illustrated_deck(number)[1][:10], number, **room)
        spread = find_spread(photo)
        cuts = list(zip(spread.quads, spread.askew, strict=True)) if spread else []
        tally["missed"] += max(0, len(true) - len(cuts))
        for quad, askew in cuts:
            tally[("crooked" if slip(quad, true) > CROOKED else "straight") + " and marked" * int(askew)] += 1
    click.echo(json.dumps(tally))

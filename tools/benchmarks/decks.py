"""How many cards of a deck are proposed entirely right from photos, and whether the wrong ones are marked doubtful.

Plain decks have three horses in a row, and illustrated ones any layout. Held-out ones also have other horses, and need
the folder of fonts. Training sees none of these fonts.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from derby.editions.edition import EditionError
from derby.editions.folder import load_edition
from derby.editions.pictures import read_picture
from derby.teach.deck.proposal import Proposal, read_deck
from derby.teach.deck.spread import Spread
from engine import Card
from tools.benchmarks.harness import SHARED
from tools.simulator.artwork import random_edition
from tools.simulator.artwork.illustrated import illustrated_deck
from tools.simulator.artwork.ink import pick
from tools.simulator.deck_photos import photograph_spread
from tools.simulator.random_race import FINAL_SEEDS
from tools.training.numbers import fonts
from vision.reading import Picture

RANGES = ((0, 12), (1, 5), (1, 6), (0, 9))


@dataclass(frozen=True)
class Deck:
    name: str
    cards: Sequence[Card]
    photos: list[Picture]
    spreads: list[Spread] | None = None  # the true outlines


@dataclass(frozen=True)
class Score:
    right: int
    doubtful: int
    wrong: list[Proposal]

    @property
    def unmarked(self) -> int:
        return sum(not proposal.doubtful for proposal in self.wrong)


def score(proposals: Sequence[Proposal], cards: Sequence[Card]) -> Score:
    """Either horse may be called the left one: the card plays the same, and stacked horses have no left."""

    def values(card: Card) -> tuple[frozenset[object], int]:
        return frozenset((card.left, card.right)), card.phantom

    left, wrong = Counter(map(values, cards)), []
    for proposal in sorted(proposals, key=lambda proposal: proposal.doubtful):
        left[values(proposal.card)] -= 1
        if left[values(proposal.card)] < 0:
            wrong.append(proposal)
    return Score(len(proposals) - len(wrong), sum(proposal.doubtful for proposal in proposals), wrong)


def photographed(seed: int, cards: Sequence[Card], pictures: Sequence[Picture]) -> Deck:
    """In photos of ten, each on another table and in another light."""
    photos, spreads = [], []
    for part, start in enumerate(range(0, len(pictures), 10)):
        photo, corners = photograph_spread(pictures[start : start + 10], seed * 3 + part)
        photos.append(photo)
        spreads.append(Spread.of(photo, np.array(corners), np.zeros(len(corners), bool)))
    return Deck(str(seed), cards, photos, spreads)


def shared_deck(shared: Path, name: str) -> Deck:
    photos = [read_picture(file) for file in sorted((shared / "tables/teach" / name).glob("deck-*"))]
    return Deck(name, load_edition(shared / "tables/editions" / name).cards, photos)


def decks(artwork: str, folder: Path, seeds: range) -> Iterator[Deck]:
    if artwork == "shared":
        yield from (shared_deck(folder, path.name) for path in sorted((folder / "tables/teach").iterdir()))
        return
    for seed in seeds:
        values, rng = RANGES[seed % len(RANGES)], np.random.default_rng(seed)
        if artwork == "plain":
            edition = random_edition(seed, values=values, tracks=0)
            yield photographed(seed, edition.cards, list(edition.card_pictures.values()))
        elif artwork == "illustrated":
            yield photographed(seed, *illustrated_deck(seed, values))
        else:
            font = pick(rng, pick(rng, fonts.families(folder, fonts.HELD_OUT)))
            figure = pick(rng, fonts.glyph_figures(folder, fonts.HELD_OUT_HORSES))
            yield photographed(seed, *illustrated_deck(seed, values, font=font, figure=figure))


def report(decks: Iterator[Deck], outlines: bool) -> None:
    scores = []
    for deck in decks:
        began = time.process_time()
        try:
            result = score(read_deck(deck.photos, deck.spreads if outlines else None).cards, deck.cards)
        except EditionError:
            result = Score(0, 0, [])
        scores.append(result)
        print(
            f"{deck.name:10} {result.right:2} right, {len(result.wrong)} wrong ({result.unmarked} unmarked),"
            f" {result.doubtful} doubtful, {time.process_time() - began:.1f} s of CPU",
            flush=True,
        )
    print(
        f"{sum(s.right >= 28 and not s.unmarked for s in scores)} of {len(scores)} decks have 28 right and no wrong"
        f" card unmarked. Cards: {sum(s.right for s in scores)} right, {sum(len(s.wrong) for s in scores)} wrong"
        f" ({sum(s.unmarked for s in scores)} unmarked), {sum(s.doubtful for s in scores)} doubtful."
    )


@click.command()
@click.argument("artwork", type=click.Choice(["shared", "plain", "illustrated", "held-out"]))
@click.argument("folder", type=Path, default=SHARED)
@click.option("--count", default=20, show_default=True)
@click.option("--seed", default=FINAL_SEEDS, show_default=True, help="The first deck's.")
@click.option("--outlines", is_flag=True, help="Give the cards' true outlines, to measure the reading alone.")
def main(artwork: str, folder: Path, count: int, seed: int, outlines: bool) -> None:
    report(decks(artwork, folder, range(seed, seed + count)), outlines)

"""How many cards of a deck are proposed entirely right from photos, and whether the wrong ones are marked doubtful.

python -m benchmarks.teach shared ../shared
python -m benchmarks.teach simulated --decks 20
python -m benchmarks.teach held-out FONTS --decks 20
python -m benchmarks.teach checked --decks 20   (how straight dark cards are cut from a checked cloth)
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, permutations
from pathlib import Path
from random import Random

import cv2
import numpy as np

from editions.edition import Edition, EditionError
from editions.folder import load_edition
from editions.pictures import read_picture
from editions.teach.deck.proposal import Proposal, propose_cards
from editions.teach.deck.quads import sides
from editions.teach.deck.spread import find_spread
from engine import HORSES, Card, Move
from simulator.artwork import random_edition
from simulator.deck_photos import photograph_spread
from training.numbers.cards import WHITE, Stock, Style
from vision.reading import Array, Picture

Deck = tuple[str, Sequence[Card], list[Picture]]  # its name, its true cards and its photos
RANGES = ((0, 12), (1, 5), (1, 6), (0, 9))
DARK_PAPER = 70  # grey level
CROOKED = 0.06  # of a card's short side: a corner this far out shows in the picture


@dataclass(frozen=True)
class Score:
    right: int
    doubtful: int
    wrong: list[Proposal]

    @property
    def unmarked(self) -> int:
        return sum(not proposal.doubtful for proposal in self.wrong)


def score(proposals: Sequence[Proposal], cards: Sequence[Card]) -> Score:
    left, wrong = Counter(replace(card, id=None) for card in cards), []
    for proposal in sorted(proposals, key=lambda proposal: proposal.doubtful):
        left[proposal.card] -= 1
        if left[proposal.card] < 0:
            wrong.append(proposal)
    return Score(len(proposals) - len(wrong), sum(proposal.doubtful for proposal in proposals), wrong)


def photos_of(pictures: Sequence[Picture], seed: int) -> list[Picture]:
    """Three photos, each on another table and in another light."""
    return [photograph_spread(pictures[part * 10 : part * 10 + 10], seed * 3 + part)[0] for part in range(3)]


def shared_decks(shared: Path) -> Iterator[Deck]:
    for folder in sorted((shared / "tables" / "teach").iterdir()):
        photos = [read_picture(file) for file in sorted(folder.glob("deck-*"))]
        yield folder.name, load_edition(shared / "tables" / "editions" / folder.name).cards, photos


def simulated_decks(seeds: range) -> Iterator[Deck]:
    """The simulator's artwork, which the reader is not trained on."""
    for seed in seeds:
        edition = random_edition(seed, values=RANGES[seed % len(RANGES)], tracks=0)
        yield edition.name, edition.cards, photos_of(list(edition.card_pictures.values()), seed)


def held_out_decks(fonts: Path, seeds: range) -> Iterator[Deck]:
    """The training cards' kind of artwork, in fonts, horses and badges kept out of training."""
    stock = Stock(fonts, held_out=True)
    for seed in seeds:
        rng = Random(seed)
        style, cards, pictures = Style(rng, stock, side=400), [], []
        for left, right in permutations(range(len(HORSES)), 2):
            steps = [rng.randint(*RANGES[seed % len(RANGES)]) for _ in range(3)]
            cards.append(Card(None, Move(HORSES[left], steps[0]), steps[1], Move(HORSES[right], steps[2])))
            pictures.append(style.draw((left, WHITE, right), steps)[0])
        yield f"held-out-{seed}", cards, photos_of(pictures, seed)


def dark_editions(seed: int) -> Iterator[Edition]:
    editions = (random_edition(each, tracks=0) for each in count(seed))
    return (one for one in editions if np.median(next(iter(one.card_pictures.values()))) < DARK_PAPER)


def slip(quad: Array, true: Sequence[Array]) -> float:
    """How far an outline's worst corner is from the nearest card's, as a share of that card's short side."""
    return min(
        np.linalg.norm(np.roll(quad, turn, 0) - card, axis=1).max() / sides(card).min()
        for card in true
        for turn in range(4)
    )


def report_cuts(seeds: range) -> None:
    """One photo of ten cards from each deck."""
    tally: Counter[str] = Counter()
    for seed, edition in zip(seeds, dark_editions(seeds.start), strict=False):
        photo, true = photograph_spread(list(edition.card_pictures.values())[:10], seed, table="checks")
        spread = find_spread(photo)
        cuts = list(zip(spread.quads, spread.askew, strict=True)) if spread else []
        tally["missed"] += max(0, len(true) - len(cuts))
        tally.update(
            ("crooked" if slip(quad, true) > CROOKED else "straight") + (" and marked" if askew else "")
            for quad, askew in cuts
        )
    print(", ".join(f"{cards} {outcome}" for outcome, cards in tally.most_common()))


def report(decks: Iterator[Deck]) -> None:
    scores = []
    for name, cards, photos in decks:
        began = time.process_time()
        try:
            result = score(propose_cards(photos), cards)
        except EditionError:
            result = Score(0, 0, [])
        scores.append(result)
        print(
            f"{name:18} {result.right:2} of {len(cards)} right, {len(result.wrong)} wrong ({result.unmarked} unmarked),"
            f" {result.doubtful} doubtful, {time.process_time() - began:.1f} s of CPU",
            flush=True,
        )
    print(
        f"{sum(s.right >= 28 and not s.unmarked for s in scores)} of {len(scores)} decks have 28 right and no wrong"
        f" card unmarked. Cards: {sum(s.right for s in scores)} right, {sum(len(s.wrong) for s in scores)} wrong"
        f" ({sum(s.unmarked for s in scores)} unmarked), {sum(s.doubtful for s in scores)} doubtful."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("artwork", choices=("shared", "simulated", "held-out", "checked"))
    parser.add_argument("folder", type=Path, nargs="?", default=Path("../shared"))
    parser.add_argument("--decks", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2_000_000)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    seeds = range(arguments.seed, arguments.seed + arguments.decks)
    if arguments.artwork == "shared":
        report(shared_decks(arguments.folder))
    elif arguments.artwork == "checked":
        report_cuts(seeds)
    else:
        report(simulated_decks(seeds) if arguments.artwork == "simulated" else held_out_decks(arguments.folder, seeds))


if __name__ == "__main__":
    main()

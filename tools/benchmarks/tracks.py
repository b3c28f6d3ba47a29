"""How well tracks are taught from one photo, and whether a wrong proposal is marked doubtful."""

import time
from collections import Counter
from pathlib import Path

import click
import cv2
import numpy as np

from derby.teach.track.proposal.board import BoardProposal, propose_board
from derby.teach.track.proposal.layout import Layout
from derby.teach.track.slots import outline_slots
from derby.teach.track.spaces import outline_spaces
from derby.teach.track.squaring import square_board
from derby.teach.track.stalls import propose_stalls
from tools.benchmarks.boards import KINDS, Case, rough_click, shared_cases, shares_given, simulated_case, stalls_right
from tools.benchmarks.harness import SHARED

CORNER_SLIP = 0.01  # of the board's diagonal: a corner further off must be moved by the owner
RIGHT_SPACE = 0.8  # the share of its true area that every space must be given, under its true number
RIGHT_SLOT = 0.6  # and every slot, in which a finished horse stands near the middle


def clicked(case: Case) -> BoardProposal:
    """From the true corners, and a rough click on each space and on the ranking table's ends."""
    rng, picture = np.random.default_rng(0), square_board(case.photo, case.corners)
    truth = case.squared(case.corners, picture)
    clicks = [rough_click(space, rng) for space in truth.spaces]
    spaces = outline_spaces(picture, np.array(clicks))
    slots = outline_slots(picture, np.array([rough_click(truth.ranking[place], rng) for place in (0, -1)]))
    return BoardProposal(
        case.photo, case.corners, picture, Layout(spaces, clicks, propose_stalls(picture, spaces[0]), slots)
    )


def wrong_parts(case: Case, proposal: BoardProposal) -> list[str]:
    """Those that are not as printed. Stalls and a ranking table that were not found count too."""
    layout, truth = proposal.layout, case.squared(proposal.corners, proposal.picture)
    spaces = shares_given(proposal.picture, layout.spaces, truth.spaces)
    right = {
        "corners": case.corner_error(proposal.corners) <= CORNER_SLIP,
        "spaces": len(layout.spaces) == len(truth.spaces) and spaces.min() > RIGHT_SPACE,
        "stalls": stalls_right(layout.stalls, truth),
        "ranking": shares_given(proposal.picture, layout.slots, truth.ranking).min() > RIGHT_SLOT,
    }
    return [part for part, is_right in right.items() if not is_right]


def draw(proposal: BoardProposal, file: Path) -> None:
    layout, picture = proposal.layout, proposal.picture.copy()
    for outlines, first in ((layout.spaces, 0), (layout.slots, 1)):
        for number, outline in enumerate(outlines, first):
            cv2.polylines(picture, [outline.astype(np.int32)], True, (255, 0, 255), 3)
            cv2.putText(
                picture, str(number), outline.mean(axis=0).astype(int), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 0), 3
            )
    for horse, xy in layout.stalls.items():
        cv2.putText(picture, horse[0].upper(), np.array(xy, int), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 3)
    file.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(file), picture)


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(["shared", *KINDS]))
@click.option("--each", default=20, show_default=True, help="How many random boards of each kind.")
@click.option("--seed", default=5000, show_default=True, help="The first board's.")
@click.option("--clicks", is_flag=True, help="From a rough click on each space. By default there is no click.")
@click.option("--overlays", type=Path, help="Draw what was found into this folder.")
def main(kinds: tuple[str, ...], each: int, seed: int, clicks: bool, overlays: Path | None) -> None:
    for kind in kinds or ("shared", *KINDS):
        simulated = (simulated_case(seed + number, KINDS[kind]) for number in range(each))
        counts: Counter[str] = Counter()
        for case in shared_cases(SHARED) if kind == "shared" else simulated:
            started = time.process_time()
            proposal = clicked(case) if clicks else propose_board(case.photo)
            seconds, wrong, doubts = time.process_time() - started, wrong_parts(case, proposal), proposal.layout.doubts
            click.echo(f"{case.name:12} {seconds:.1f} s  {', '.join(wrong) or 'right':28} {' '.join(doubts)}")
            counts.update([("wrong" if wrong else "right") + " and doubtful" * bool(doubts), *wrong])
            if overlays:
                draw(proposal, overlays / f"{kind} {case.name}.jpg")
        click.echo(f"{kind}: {dict(sorted(counts.items()))}\n")

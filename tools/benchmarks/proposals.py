"""How well a track is proposed from one photo with no click, and whether a wrong proposal is marked doubtful.

python -m tools.benchmarks.proposals [--each N] [--only KIND] [--first-seed S] [--shared DIR] [--overlays DIR]
"""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from derby.teach.track.proposal.board import BoardProposal, propose_board
from tools.benchmarks.outlines import (
    CORNER_SLIP,
    Case,
    command,
    judge_stalls,
    shares_given,
    squared_truth,
    worst_corner,
)

RIGHT_SPACE = 0.8  # the share of its true area that every space must be given, under its true number
RIGHT_SLOT = 0.6  # and every slot, in which a finished horse stands near the middle


@dataclass(frozen=True, eq=False)
class Result:
    proposal: BoardProposal
    wrong: list[str]  # the parts that are not as printed; stalls and a table that were not found count too
    spaces: float  # the mean share of a space's true area that is given to it
    seconds: float  # of CPU


def propose(case: Case) -> Result:
    started = time.process_time()
    proposal = propose_board(case.photo)
    seconds, layout = time.process_time() - started, proposal.layout
    if not layout.spaces:
        return Result(proposal, ["spaces"], 0, seconds)
    truth = squared_truth(case, proposal.corners, proposal.picture)
    spaces = shares_given(proposal.picture, layout.spaces, truth.spaces)
    right = {
        "corners": worst_corner(proposal.corners, case) <= CORNER_SLIP,
        "spaces": len(layout.spaces) == len(truth.spaces) and spaces.min() > RIGHT_SPACE,
        "stalls": judge_stalls(layout.stalls, truth) == "right",
        "ranking": shares_given(proposal.picture, layout.slots, truth.ranking).min() > RIGHT_SLOT,
    }
    return Result(proposal, [part for part, is_right in right.items() if not is_right], float(spaces.mean()), seconds)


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


def report(title: str, cases: Iterable[Case], overlays: Path | None) -> None:
    counts: Counter[str] = Counter()
    shares, seconds = [], []
    for case in cases:
        result = propose(case)
        doubts = result.proposal.layout.doubts
        print(
            f"{case.name:12} {'wrong ' + ', '.join(result.wrong) if result.wrong else 'right':30} {' '.join(doubts)}",
            flush=True,
        )
        if overlays:
            draw(result.proposal, overlays / f"{title} {case.name}.jpg")
        counts.update([*result.wrong, f"{'wrong' if result.wrong else 'right'} {'doubtful' if doubts else 'sure'}"])
        shares += [result.spaces] * ("spaces" not in result.wrong)
        seconds.append(result.seconds)
    if seconds:
        print(
            f"{title}, {len(seconds)} boards: spaces right on {len(shares)}"
            f" ({np.sum(shares) / max(1, len(shares)):.1%} of a space's area is given to it);"
            f" all right on {counts['right sure'] + counts['right doubtful']},"
            f" of which {counts['right doubtful']} doubtful;"
            f" wrong and doubtful {counts['wrong doubtful']}; wrong and not doubtful {counts['wrong sure']};"
            f" {np.mean(seconds):.1f} s of CPU a board\n"
        )


if __name__ == "__main__":
    command(report, __doc__)()

"""The strip of print that a ladder runs along, straightened out."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from editions.teach.track.borders import Border, centred
from editions.teach.track.edges import Edges, as_xy
from editions.teach.track.proposal.ladder import BENDS, Ladder, Rails, sweep
from vision.reading import Array

ACROSS = 108  # samples from rail to rail
INSIDE = 0.92  # the share of the width that is sampled, which leaves out the rails
BEYOND = 260  # px past each end of a ladder, whose last borders are the easiest to miss
LOOP_TURN = 1.45 * np.pi  # a ladder that turns this far, and ends near its beginning, is a loop


@dataclass(frozen=True, eq=False)
class Band:
    """Each array has one row for each px along the middle of the track."""

    middles: Array
    halves: Array  # from the middle to the right rail
    lab: Array  # (rows, ACROSS, 3)
    railed: Array  # the support of the clearer rail and of the other, averaged
    rungs: Array  # whether the ladder had a border here

    def __len__(self) -> int:
        return len(self.middles)

    def rows(self, rows: Array) -> "Band":
        """These rows, running up or down, and on round a loop."""
        way, rows = np.sign(rows[1] - rows[0]), rows % len(self)
        return Band(self.middles[rows], way * self.halves[rows], self.lab[rows], self.railed[rows], self.rungs[rows])

    def border(self, row: int) -> Border:
        return Border(self.middles[row] - self.halves[row], self.middles[row] + self.halves[row])

    def outline(self, first: int, last: int, margin: float = 0) -> Array:
        middles, halves = self.middles[first : last + 1], self.halves[first : last + 1]
        halves = halves + margin * halves / abs(halves)
        return np.concatenate([middles - halves, (middles + halves)[::-1]])

    def turn(self, first: int, last: int) -> float:
        """Radians, either way."""
        return float(abs(np.angle(self.halves[first + 1 : last + 1] / self.halves[first:last]).sum()))


def straighten(ladder: Ladder, edges: Edges, rails: Rails) -> tuple[Band, bool]:
    """The band, and whether it is a loop."""
    borders, bends = [_aimed(border, edges) for border in ladder.borders], list(ladder.bends)
    if loop := _is_loop(borders):
        while ((borders[0].middle - borders[-1].middle) / borders[0].forward).real < 5 and len(borders) > 3:
            del borders[-1], bends[-1]
        borders, bends = [*borders, borders[0]], [*bends, 0]
    else:
        before, after = -BEYOND * borders[0].forward, BEYOND * borders[-1].forward
        borders = [_shifted(borders[0], before), *borders, _shifted(borders[-1], after)]
        bends = [0, *bends, 0]
    pieces = [_piece(*pair, bend) for pair, bend in zip(pairwise(borders), bends, strict=True)]
    middles, halves = np.concatenate(pieces, axis=1)
    rungs = np.concatenate([np.arange(piece.shape[1]) == 0 for piece in pieces])
    rungs[0] = loop
    grid = as_xy(middles[:, None] + halves[:, None] * np.linspace(-INSIDE, INSIDE, ACROSS))
    lab = cv2.remap(edges.lab, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    sides = middles + halves * np.array([[-1], [1]]) + halves / abs(halves) * np.array([-8, -4, 0, 4, 8])[:, None, None]
    return Band(middles, halves, lab, rails.support(sides, 1j * halves).max(axis=0).mean(axis=0), rungs), loop


def _aimed(border: Border, edges: Edges) -> Border:
    """A border that was followed from a short piece of it may be a little askew."""
    shifts = np.arange(-8, 9) * border.forward
    lefts, rights = (ends.ravel() for ends in np.meshgrid(border.left + shifts, border.right + shifts))
    points = np.linspace(lefts, rights, 40)[2:-2]
    change = (edges.colours(points + 2 * border.forward) - edges.colours(points - 2 * border.forward)).reshape(
        6, 6, -1, 3
    )
    best = np.sqrt(np.linalg.norm(change.mean(axis=1), axis=-1)).sum(axis=0).argmax()
    return centred(edges, Border(lefts[best], rights[best], 1))


def _is_loop(borders: list[Border]) -> bool:
    first, last = borders[0], borders[-1]
    turn = sum(np.angle(second.forward / one.forward) for one, second in pairwise(borders))
    gap = (first.middle - last.middle) / (first.forward + last.forward) * abs(first.forward + last.forward)
    in_line = abs(gap.imag) < 0.15 * first.width + 0.2 * abs(gap.real)
    return bool(abs(turn) > LOOP_TURN and abs(gap) < 1.6 * first.width and in_line)


def _shifted(border: Border, by: complex) -> Border:
    return Border(border.left + by, border.right + by)


def _piece(first: Border, second: Border, bend: int) -> Array:
    """(2, rows): the middles and halves from one border up to the next."""
    ends = [np.array([border.left, border.right]) for border in (first, second)]
    shares = np.linspace(0, 1, 40)
    run = np.append(0, np.cumsum(abs(np.diff(sweep(ends[0], ends[1], BENDS[bend], shares)[0]))))
    even = np.interp(np.linspace(0, run[-1], max(1, round(run[-1])), endpoint=False), run, shares)
    return np.array(sweep(ends[0], ends[1], BENDS[bend], even))

"""Reads a band as a race: where it starts, which way it runs, which lines part its spaces, and where it ends."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from editions.teach.track.edges import Edges, as_xy
from editions.teach.track.proposal import doubts
from editions.teach.track.proposal.band import Band
from editions.teach.track.proposal.marks import Crossing, Span, find_chequers, find_crossings, find_stalls
from editions.teach.track.spaces import MARGIN, TOLERANCE, outline_between
from vision.reading import Array, Picture

STRAIGHT = 0.2  # radians that a space may turn and still be as long as those on a straight
TOO_SHORT = 0.64  # of the usual space; the fold cuts a space into parts of which one is a half or less
UNEVEN = 0.75, 1.55  # of the usual space: beyond these, a line may have been invented or missed
LONG_START = 2.6  # of the usual space; two rows of stalls need about two
RAILED = 0.5  # the support of a space's rails, below which it is not known to be track
ODD = 0.75  # the oddness from which a line is unlike the track's others
FEWEST_SPACES = 8  # a card may move a horse further than this
HAIRPIN = 2.2  # radians of turn within one space
LEAD_IN = 90  # px of band that are kept behind the stalls


@dataclass(frozen=True, eq=False)
class Course:
    """In pixels of the working picture."""

    spaces: list[Array]
    middles: Array
    doubts: list[str]
    odd_spaces: list[int]

    @property
    def doubtfulness(self) -> int:
        return 2 * len(self.doubts) + len(self.odd_spaces) + 20 * (doubts.FEW_SPACES in self.doubts)


def read_course(band: Band, loop: bool, picture: Picture, edges: Edges) -> Course | None:
    band, stalls, doubtful = _from_the_start(band, loop, picture, edges)
    chequers = find_chequers(band)
    crossings = [line for line in find_crossings(band, edges) if not (stalls and stalls[0] < line.row < stalls[1])]
    if len(crossings) < 4:
        return None
    usual = _usual_length(band, [line for line in crossings if not any(a < line.row < b for a, b in chequers)])
    behind, crossings = _start(band, crossings, stalls, usual)
    end = len(band) - 1 - (LEAD_IN - behind if loop else 0)
    chequer = next((span for span in chequers if behind + 4 * usual < span[0] < end), None)
    inner = [crossing for crossing in crossings if crossing.row < (chequer[0] if chequer else end) - 4]
    if chequer or loop:
        inner.append(Crossing(chequer[0] if chequer else end, -np.inf))
    inner = _without_strays(band, inner, usual)
    if chequer:
        beyond = Crossing(_beyond(band, [*crossings, *[Crossing(end, ODD)] * loop], chequer, usual, end), 0)
        if sum(beyond.row < line.row < end and line.oddness < ODD / 3 for line in crossings) > 2:  # the track runs on
            doubtful.append(doubts.FINISH)
    else:
        while len(inner) > 2 and not _is_railed(band, inner[-2].row, inner[-1].row):
            del inner[-1]
        if len(inner) < 3:
            return None
        beyond = inner.pop()
        if inner[-1].oddness < max([ODD / 2, *(crossing.oddness for crossing in inner[1:-1] if not crossing.on_fold)]):
            doubtful.append(doubts.FINISH)
    rows = [behind, *(crossing.row for crossing in inner), beyond.row]
    if len(rows) <= FEWEST_SPACES:
        if not (stalls and chequer):  # any print has a few boxes in a row
            return None
        doubtful.append(doubts.FEW_SPACES)
    beside_stalls = rows[1] - stalls[1] if stalls else 0
    long_start = [0] * (
        beside_stalls > UNEVEN[0] * usual or rows[1] - rows[0] > (LONG_START if stalls else UNEVEN[1]) * usual
    )
    odd_spaces = long_start + _doubtful_spaces(band, inner, usual)
    if odd_spaces and {doubts.START, doubts.FINISH} <= set(doubtful):  # cards in a row, or a cloth's pattern
        return None
    spaces = [_outline(band, edges, *span) for span in pairwise(rows)]
    middles = as_xy(band.middles[[(first + last) // 2 for first, last in pairwise(rows)]])
    return Course(spaces, middles, doubtful, odd_spaces)


def _from_the_start(band: Band, loop: bool, picture: Picture, edges: Edges) -> tuple[Band, Span | None, list[str]]:
    """The band from a little behind the start, in the direction of the race; the stalls in it; and any doubt."""
    count = len(band)
    if loop:  # the stalls or the chequered line may lie across the join: move it far from the busiest print
        busy = np.convolve(abs(band.lab - np.median(band.lab, axis=0)).std(axis=1).sum(axis=1), np.ones(40), "same")
        band = band.rows(np.arange(count) + int(busy.argmax()) - count // 2)
    chequers = find_chequers(band)
    stalls = find_stalls(band, chequers, picture)
    chequer = max(chequers, key=lambda span: span[1] - span[0], default=None)
    if stalls is None:
        if loop:
            return band.rows(np.arange(count + LEAD_IN) + (chequer[1] if chequer else 0)), None, [doubts.START]
        finish = chequer[0] if chequer else _oddest_line(band, edges)
        return band.rows(np.arange(count)[:: -1 if finish < count / 2 else 1]), None, [doubts.START]
    first, last = stalls
    if not loop:
        forwards, sure = first + last < count, True
    elif chequer:
        behind, ahead = (first - chequer[1]) % count, (chequer[0] - last) % count
        forwards, sure = behind < ahead, min(behind, ahead) < count / 4
    else:
        forwards, sure = _finish_is_before(band, stalls, edges), False
    if not forwards:
        band, first, last = band.rows(np.arange(count)[::-1]), count - 1 - last, count - 1 - first
    rows = np.arange(first - LEAD_IN, first + count) if loop else np.arange(max(0, first - LEAD_IN), count)
    return band.rows(rows), (int(first - rows[0]), int(last - rows[0])), [] if sure else [doubts.DIRECTION]


def _oddest_line(band: Band, edges: Edges) -> int:
    """Where the finish line would be, if it is neither chequered nor like the rest."""
    inner = [
        crossing
        for crossing in find_crossings(band, edges)
        if band.rungs[max(0, crossing.row - 6) : crossing.row + 7].any()
    ]
    return max(
        inner[1:-1], key=lambda crossing: crossing.oddness * (not crossing.on_fold), default=Crossing(len(band), 0)
    ).row


def _finish_is_before(band: Band, stalls: Span, edges: Edges) -> bool:
    """On a loop, the finish line and the gap after the finish make more and odder lines behind the start than ahead."""
    crossings = find_crossings(band, edges)
    reach = 2.2 * _usual_length(band, crossings)
    before, after = (
        sum(
            0.5 + line.oddness
            for line in crossings
            if not line.on_fold and 0 < way * (line.row - row) % len(band) < reach
        )
        for row, way in zip(stalls, (-1, 1), strict=True)
    )
    return before > after


def _usual_length(band: Band, crossings: list[Crossing]) -> float:
    """Of a space on the straight. Lengths count by their size, so that slivers between stray lines count little."""
    rows = [crossing.row for crossing in crossings if not crossing.on_fold]
    spans = [span for span in pairwise(rows) if _is_railed(band, *span)] or [(0, len(band) - 1)]
    straight = [span for span in spans if band.turn(*span) < STRAIGHT]
    lengths = np.sort([last - first for first, last in (straight if len(straight) >= 5 else spans)])
    return float(lengths[np.searchsorted(np.cumsum(np.sqrt(lengths)), 0.45 * np.sqrt(lengths).sum())])


def _is_railed(band: Band, first: int, last: int) -> bool:
    return bool(band.railed[first : last + 1].mean() > RAILED)


def _start(band: Band, crossings: list[Crossing], stalls: Span | None, usual: float) -> tuple[int, list[Crossing]]:
    """The row behind the start, and the lines ahead of it."""
    if stalls is None:
        spans = pairwise(crossing.row for crossing in crossings)
        behind = next((a for a, b in spans if b - a > TOO_SHORT * usual and _is_railed(band, a, b)), 0)
        return behind, [crossing for crossing in crossings if crossing.row > behind + TOO_SHORT * usual]
    near = [crossing for crossing in crossings if stalls[0] - 0.7 * usual < crossing.row < stalls[0] - 5]
    best = min(
        near, key=lambda crossing: crossing.oddness + crossing.on_fold + (stalls[0] - crossing.row) / 20, default=None
    )
    ahead = [crossing for crossing in crossings if crossing.row >= stalls[1]]
    # A square stall's own edge looks like a line. Stalls stand in the middle of the start.
    room = np.clip(ahead[0].row - stalls[1] if ahead else 0, 14, 30)
    return max(0, int(min(best.row if best else stalls[0], stalls[0] - room))), ahead


def _without_strays(band: Band, crossings: list[Crossing], usual: float) -> list[Crossing]:
    """Drop the fold, and of two lines too close for a space between them, the one that fits the rest less well."""
    kept = list(crossings)

    def misfit(at: int) -> float:
        """How much the line's look and its place speak against it."""
        others = [
            crossing.row
            for crossing in kept[max(0, at - 2) : at + 3]
            if abs(crossing.row - kept[at].row) >= TOO_SHORT * usual
        ]
        off_beat = min((abs(abs(row - kept[at].row) / usual - 1) for row in others), default=0)
        return kept[at].oddness + 0.3 * kept[at].on_fold + 2 * min(off_beat, 0.3)

    while len(kept) > 2:
        gaps = np.diff([crossing.row for crossing in kept])
        at = int(gaps.argmin())
        if gaps[at] >= TOO_SHORT * usual:
            break
        del kept[max((at, at + 1), key=misfit)]
    for at in range(len(kept) - 3, 1, -1):
        if kept[at].on_fold and at + 2 < len(kept):
            before, one, other, after = np.diff([crossing.row for crossing in kept[at - 2 : at + 3]])
            whole, part = abs(np.log(np.array([one + other, min(one, other)]) / min(before, after)))
            if whole < part or (kept[at].faint and kept[at].oddness > ODD):
                del kept[at]
    return kept


def _beyond(band: Band, crossings: list[Crossing], chequer: Span, usual: float, end: int) -> int:
    """The row that closes the finish, which begins with the chequered line."""
    first, last = chequer
    nearest, furthest = max(last + 4, first + TOO_SHORT * usual), min(end, first + 2.5 * usual)
    closing = [line for line in crossings if nearest < line.row <= furthest and _is_railed(band, last, line.row)]
    if closing := [line for line in closing if not line.on_fold or line.row > first + 0.9 * usual]:
        return min(closing, key=lambda line: line.oddness + 2 * abs((line.row - first) / usual - 1)).row
    while last < furthest and band.railed[last] > RAILED:
        last += 1
    return min(end, max(last, round(first + usual)))


def _doubtful_spaces(band: Band, inner: list[Crossing], usual: float) -> list[int]:
    """Those between the start and the finish whose length, rails or lines are not like the others'."""
    found = []
    for number, (one, other) in enumerate(pairwise(inner), 1):
        length = other.row - one.row
        inside = length - band.turn(one.row, other.row) * abs(band.halves[one.row])
        uneven = length < UNEVEN[0] * usual or inside > UNEVEN[1] * usual
        astray = min(part.mean() for part in np.array_split(band.railed[one.row : other.row], 3)) < RAILED - 0.1
        if uneven or astray or (one.faint and one.oddness > ODD):
            found.append(number)
    return found


def _outline(band: Band, edges: Edges, first: int, last: int) -> Array:
    if band.turn(first, last) > HAIRPIN:
        return cv2.approxPolyDP(as_xy(band.outline(first, last, MARGIN)), TOLERANCE, True)[:, 0]
    return as_xy(outline_between(edges, band.border(first), band.border(last)))

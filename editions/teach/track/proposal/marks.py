"""What is printed across a band: lines, a chequered line, and the stalls. Places are rows of the band."""

from dataclasses import dataclass

import cv2
import numpy as np

from editions.teach.track.edges import Edges, as_complex, as_xy
from editions.teach.track.proposal.band import ACROSS, Band
from editions.teach.track.stalls import propose_stalls
from vision.reading import Array, Picture

PARTS = 9  # of the width; a line must show in most, which a number or a bush does not
FAINTEST = 0.9  # Lab levels a px, over the band's grain
THIN = 11  # px within which edges are of one line, whatever lies between them
THICKEST = 20  # px between the flanks of a line that is inked all through
INKED = 25  # Lab levels by which such a line differs from the ground on both sides
SQUARES = (5, 8, 12, 17, 24, 33)  # px: sides of a chequered line's squares that are tried
CHEQUERED = 22  # levels of lightness by which its squares differ from their mean, at least
LONGEST_START = 241  # px; a change of colour that lasts longer is the light's
STALL_GAP = 75  # px between two rows of stalls, at most
STALL_REACH = 41  # px from a stall's middle to its edge, at most
STRETCHES_TRIED = 3  # for the six colours
STALLS_STAND_OUT = 2.0  # times as much odd colour as anywhere else on the track
FOLD_OFF_MIDDLE = 0.02  # of the board

Span = tuple[int, int]


@dataclass(frozen=True)
class Crossing:
    """A line from rail to rail."""

    row: int
    oddness: float  # 0 for a line that looks like the track's others, and about 1 for one that does not
    faint: bool = False
    on_fold: bool = False


def find_crossings(band: Band, edges: Edges) -> list[Crossing]:
    parts = band.lab.reshape(len(band), PARTS, -1, 3).mean(axis=2)
    slopes = np.linalg.norm(np.gradient(parts, axis=0), axis=2)
    clear = np.sort(cv2.dilate(slopes, np.ones((5, 1))), axis=1)[:, 1]
    clear = cv2.blur(clear[:, None], (1, 3))[:, 0]
    near = cv2.dilate(clear[:, None], np.ones((9, 1)))[:, 0]
    usual, grain = float(np.median(near[band.rungs])), float(np.quantile(clear, 0.4))
    printed = np.flatnonzero((clear > max(0.13 * usual, 1.8 * grain + 0.3, FAINTEST)) | band.rungs)
    rows = []
    for group in np.split(printed, np.flatnonzero(np.diff(printed) > 4) + 1):
        while len(group):
            own = group[abs(group - group[clear[group].argmax()]) <= THIN]
            strong = own[clear[own] >= 0.5 * clear[own].max()]
            rows.append(round((strong[0] + strong[-1]) / 2))
            group = np.setdiff1d(group, own)
    profile = np.median(band.lab, axis=1)
    at = _flanks_joined(sorted(set(rows)), profile)
    around = profile[(at[:, None] + np.array([-13, -1, 0, 1, 13])).clip(0, len(band) - 1)]
    inks, grounds = around[:, 1:4].mean(axis=1), around[:, [0, -1]].mean(axis=1)
    known = cv2.dilate(band.rungs.astype(np.uint8)[:, None], np.ones((13, 1)))[at, 0] > 0
    known |= not known.any()
    # A line's ink is the same all along the track, or, under uneven light, its contrast is.
    contrast = np.median(np.linalg.norm((inks - grounds)[known], axis=1)) + 12
    unlike = np.min(
        [np.linalg.norm(look - np.median(look[known], axis=0), axis=1) for look in (inks, inks - grounds)], axis=0
    )
    weak = (1 - near[at] / usual).clip(0)
    return [
        Crossing(int(row), float(min(1.5, odd / contrast) + 0.5 * less), bool(less > 0.7), _on_fold(band, edges, row))
        for row, odd, less in zip(at, unlike, weak, strict=True)
    ]


def _flanks_joined(rows: list[int], profile: Array) -> Array:
    """A thick line shows as two. Between a line and the fold beside it there is ground instead of ink."""
    joined = rows[:1]
    for row in rows[1:]:
        middle = (joined[-1] + row) // 2
        grounds = profile[np.clip([joined[-1] - 7, row + 7], 0, len(profile) - 1)]
        if row - joined[-1] <= THICKEST and np.linalg.norm(grounds - profile[middle], axis=1).min() > INKED:
            joined[-1] = middle
        else:
            joined.append(row)
    return np.array(joined)


def _on_fold(band: Band, edges: Edges, row: int) -> bool:
    """Whether a line runs down the middle of the board, either way."""
    border = band.border(row)
    shares = as_xy(np.array([border.left, border.right])) / edges.strength.shape[::-1]
    return bool((abs(shares - 0.5) < FOLD_OFF_MIDDLE).all(axis=0).any())


def find_chequers(band: Band) -> list[Span]:
    """Stretches where light and dark squares change places from one row to another."""
    lightness = band.lab[..., 0] - cv2.blur(band.lab[..., 0], (ACROSS // 3, 1))
    found = np.zeros(len(band), np.uint8)
    for side in SQUARES:
        one, other = (rows.reshape(len(band) - side, 3, -1) for rows in (lightness[:-side], lightness[side:]))
        opposed, power = -(one * other).mean(axis=2), (one**2 + other**2).mean(axis=2) / 2
        swapped = np.sort(np.where(opposed > 0.55 * power, opposed, 0), axis=1)[:, 0] > CHEQUERED**2
        found[:-side] |= swapped
        found[side:] |= swapped
    busy, spans = lightness.std(axis=1), []
    for first, last in _spans(found, 15):
        if last - first >= SQUARES[0]:
            # Small squares that are a little askew do not all swap, but they are as busy as those that do.
            alike = _spans(busy > 0.6 * np.quantile(busy[first:last], 0.75), 6)
            touching = [span for span in alike if span[0] <= last and first <= span[1] < span[0] + LONGEST_START]
            ends = np.array([(first, last), *touching])
            spans.append((int(ends.min()) - 1, int(ends.max()) + 1))
    return sorted(set(spans))


def find_stalls(band: Band, chequers: list[Span], picture: Picture) -> Span | None:
    """Of the stretches that are unlike the track all across, the one with the six colours, or one that stands out."""
    lab = band.lab * np.array([0.5, 1, 1], np.float32)
    lanes = np.median(lab, axis=0)
    unlike = [
        np.linalg.norm(colours - np.median(colours, axis=1, keepdims=True), axis=2)
        for colours in (lab, *(lab - np.roll(lanes, shift, axis=0) for shift in (-2, 0, 2)))
    ]
    odd = np.min(unlike, axis=0).reshape(len(band), 3, -1).mean(axis=2).min(axis=1)
    for first, last in chequers:
        odd[max(0, first - 4) : last + 5] = 0
    on_track = cv2.blur(band.railed[:, None], (1, 41))[:, 0] > 0.3
    odd = cv2.morphologyEx(odd[:, None], cv2.MORPH_TOPHAT, np.ones((LONGEST_START, 1)), borderType=cv2.BORDER_REFLECT)[
        :, 0
    ]
    odd = cv2.morphologyEx((odd * on_track)[:, None], cv2.MORPH_OPEN, np.ones((13, 1)))[:, 0]
    spread = cv2.blur(odd[:, None], (1, 31))[:, 0]
    ground, rungs = float(np.median(odd)), np.flatnonzero(band.rungs)
    tried: list[tuple[float, Span]] = []
    for _ in range(STRETCHES_TRIED):
        peak = int(spread.argmax())
        height = spread[peak] - ground
        spans = _spans(odd > ground + 0.3 * height, STALL_GAP)
        if height <= 0 or not spans:
            break
        first, last = min(spans, key=lambda span: max(span[0] - peak, peak - span[1]))
        first, last = max(first, peak - LONGEST_START // 2), min(last, peak + LONGEST_START // 2)
        faint = tried and height < tried[0][0] / STALLS_STAND_OUT  # rainbow lanes show the six colours anywhere
        if not faint and (stalls := propose_stalls(picture, as_xy(band.outline(max(0, first - 10), last + 10)))):
            ahead = (as_complex(list(stalls.values()))[:, None] - band.middles[first : last + 1]) / band.halves[
                first : last + 1
            ]
            rows = first + abs(ahead.imag).argmin(axis=1)
            return max(first, int(rows.min()) - STALL_REACH), min(last, int(rows.max()) + STALL_REACH)
        if rungs[0] - STALL_GAP < peak < rungs[-1] + STALL_GAP and band.railed[first : last + 1].mean() > 0.5:
            tried.append((height, (first, last)))
        spread[max(0, min(first, peak) - 30) : max(last, peak) + 30] = 0
    others = max([spread.max() - ground, *(height for height, _ in tried[1:])])
    return tried[0][1] if tried and tried[0][0] > STALLS_STAND_OUT * others else None


def _spans(found: Array, gap: int) -> list[Span]:
    rows = np.flatnonzero(found)
    return [(int(run[0]), int(run[-1])) for run in np.split(rows, np.flatnonzero(np.diff(rows) > gap) + 1) if len(run)]

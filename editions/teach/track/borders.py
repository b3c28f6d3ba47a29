"""Finds the printed line between each two clicked spaces, and how far it reaches.

Lanes, numbers and scenery make the inside of a space unreliable. But whatever its shape, a track is a ladder: one line
runs between two neighbouring clicks, it stops at both rails, and it is about as long as the others. Lengths are
pixels of a picture about 1200 across; scores are shares of a perfectly printed line.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from editions.teach.track.edges import Edges, peaks, unit
from vision.reading import Array

STEP = 3.0  # px between samples along a line
MAX_SLANT = 78  # degrees between a border and the square to the clicks, which may zigzag on a wide track
LINES_TRIED = 8  # for each border
PRINTED = 0.4  # the support above which a stretch of line counts for it, and below which against
MIN_WIDTH = 0.45  # of the clicks' spacing; shorter lines are not borders, and the spaces are discs or the like
CHEQUERED = 25  # levels of lightness from one point of a line to the next, on average, across a chequered band
THICKEST_LINE = 16  # px


@dataclass(frozen=True)
class Border:
    """A line across the track, from the left rail to the right as the horses run."""

    left: complex
    right: complex
    score: float = 0.0

    @property
    def middle(self) -> complex:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return abs(self.right - self.left)

    @property
    def forward(self) -> complex:
        return unit(self.right - self.left) * -1j

    def points(self, count: int = 60) -> Array:
        return self.left + (self.right - self.left) * np.linspace(0.04, 0.96, count)


@dataclass(frozen=True)
class _Line:
    """A straight edge that passes between two clicks. Arrays are (2, n): out to the left, then to the right."""

    crossing: complex
    across: complex
    share: float  # of the way from the first click to the second
    support: Array
    next_row: float  # px along it to the nearest click on another row of the track

    @property
    def gain(self) -> Array:
        """How much printed line there is, less the gaps, up to each sample."""
        return np.cumsum(self.support - PRINTED, axis=1) * STEP / (1 - PRINTED)


def find_borders(edges: Edges, clicks: Array) -> list[Border]:
    """One more than there are clicks (at least two): the first closes the start, and the last the finish."""
    spacing = float(np.median(abs(np.diff(clicks))))
    lines = [_lines_between(edges, clicks, index, spacing) for index in range(len(clicks) - 1)]
    lengths = np.array([_length(found) for found in lines])
    width = float(np.median(lengths))
    if width < MIN_WIDTH * spacing:
        lines, width = [[] for _ in lines], max(spacing, 4 * STEP)
    choices = []
    for index, found in enumerate(lines):
        middle, half = clicks[index : index + 2].mean(), 0.5j * width * _heading(clicks, index)
        width_here = max(float(np.median(lengths[_near(index)])), width / 2)
        printed = [border for line in found for border in _borders_along(edges, line, width, width_here)]
        if index == len(lines) - 1:
            printed = [replace(border, score=border.score - _chequered_before(edges, border)) for border in printed]
        choices.append([*printed, Border(middle - half, middle + half)])
    borders = [centred(edges, border) for border in _best_ladder(choices)]
    start = _end(edges, Border(borders[0].right, borders[0].left), clicks[::-1], spacing)
    return [Border(start.right, start.left), *borders, _end(edges, borders[-1], clicks, spacing)]


def _near(index: int) -> slice:
    """The two clicks on each side of a border."""
    return slice(max(0, index - 1), index + 3)


def _length(lines: list[_Line]) -> float:
    """Of the clearest line. Where rows of the track touch, it runs on through them, and their distance counts."""
    if not lines:
        return 0
    line = max(lines, key=lambda line: line.gain.max(axis=1).sum())
    return min(float(line.gain.argmax(axis=1).sum()) * STEP, line.next_row)


def _heading(clicks: Array, index: int) -> complex:
    return unit(clicks[index + 1 : index + 3].mean() - clicks[max(0, index - 1) : index + 1].mean())


def _lines_between(edges: Edges, clicks: Array, index: int, spacing: float) -> list[_Line]:
    first, second = clicks[index : index + 2]
    shares = np.linspace(0.04, 0.96, int(min(abs(second - first), 2 * spacing) / 2) + 2)
    acrosses = 1j * _heading(clicks, index) * np.exp(1j * np.radians(np.arange(-MAX_SLANT, MAX_SLANT + 1, 3)))
    acrosses = acrosses[((second - first) / acrosses).imag < -0.06 * abs(second - first)]
    if not len(acrosses):
        return []
    crossings = first + shares * (second - first)
    near = np.linspace(-1, 1, 25) * np.clip(0.5 * spacing, 30, 60)
    score = edges.support(crossings[:, None] + acrosses[:, None, None] * near, acrosses[:, None, None]).mean(axis=2)
    # Clicks that lie much nearer to a line than their place in the race suggests are on another row of the track.
    others = np.delete(clicks, _near(index))
    expected = np.delete(abs(np.arange(len(clicks)) - index - 0.5), _near(index)) * spacing
    lines = []
    for row, column in peaks(score - 0.2, LINES_TRIED, (3, 2)):
        aside = abs(((others - crossings[column]) / acrosses[row]).imag)
        in_the_way = others[aside < np.minimum(0.35 * expected, 1.2 * spacing)]
        lines.append(_followed(edges, crossings[column], acrosses[row], shares[column], in_the_way))
    return lines


def _followed(edges: Edges, crossing: complex, across: complex, share: float, others: Array) -> _Line:
    """Aim a roughly found line exactly, following it out until it nears another part of the track."""
    out = np.arange(0, 0.6 * min(edges.strength.shape), STEP) * np.array([[-1], [1]])
    to_others = abs((crossing + across * out)[..., None] - others).min(axis=-1, initial=np.inf)
    own = np.logical_and.accumulate(to_others > 0.55 * abs(out), axis=1)
    count = max(2, int(own.sum(axis=1).max()))
    out, own = out[:, :count], own[:, :count]
    acrosses = across * np.exp(1j * np.radians(np.linspace(-3, 3, 13)))[:, None, None, None]
    crossings = crossing + 1j * across * np.array([-1.5, 0, 1.5])[:, None, None]
    support = edges.support(crossings + acrosses * out, acrosses) * own
    gain = np.cumsum(support - PRINTED, axis=-1).max(axis=-1).sum(axis=-1)
    next_row = float(abs(((others - crossing) / across).real).min(initial=np.inf))
    turn, shift = np.unravel_index(gain.argmax(), gain.shape)
    return _Line(crossings[shift].item(), acrosses[turn].item(), share, support[turn, shift], next_row)


def _borders_along(edges: Edges, line: _Line, width: float, width_here: float) -> list[Border]:
    """The likeliest places for a line to stop."""
    support = np.pad(line.support, ((0, 0), (0, int(0.3 * width / STEP))))
    line = replace(line, support=support)
    reach = np.arange(support.shape[1]) * STEP
    tips = line.crossing + line.across * reach * np.array([[-1], [1]])
    beside = 1j * line.across * np.array([-14, -9, 9, 14])
    rail = edges.support(tips[..., None] + beside, 1j * line.across).mean(axis=-1)
    rail = cv2.dilate(rail, np.ones((1, 2)))
    # The board's fold looks like a border, but runs on past the rails.
    window = max(3, int(0.12 * width / STEP))
    runs_on = cv2.blur(np.roll(support, -1, axis=1), (window, 1), anchor=(0, 0))
    length, lopsided = np.add.outer(reach, reach) / width, np.subtract.outer(reach, reach) / width
    odd_length = np.minimum(abs(length - 1), abs(length - width_here / width) + 0.05)
    score = np.add.outer(*line.gain) / width / length.clip(1) + np.add.outer(*(0.15 * rail - 0.25 * runs_on))
    score -= 1.5 * odd_length + 0.15 * lopsided**2 + 0.6 * (line.share - 0.5) ** 2
    return [Border(tips[0, a], tips[1, b], float(score[a, b])) for a, b in peaks(score, 3, (3, 3))]


def _chequered_before(edges: Edges, border: Border) -> float:
    """From 0 to 1. A chequered band is full of lines, and the finish begins at the first of them."""
    lightness = edges.colours(border.points(100) - 5 * border.forward)[:, 0]
    return min(1.0, float(abs(np.diff(lightness)).mean()) / CHEQUERED)


def _best_ladder(choices: list[list[Border]]) -> list[Border]:
    """One border from each list, well printed and in line with its neighbours (the Viterbi algorithm)."""
    ladders = [(border.score, [border]) for border in choices[0]]
    for borders in choices[1:]:
        grown = []
        for border in borders:
            total, ladder = max(
                ((total - _misfit(ladder[-1], border), ladder) for total, ladder in ladders), key=lambda pair: pair[0]
            )
            grown.append((total + border.score, [*ladder, border]))
        ladders = grown
    return max(ladders, key=lambda pair: pair[0])[1]


def _misfit(first: Border, second: Border) -> float:
    """On a straight or an even bend, each rail runs midway between the two borders' forward directions."""
    forward = unit(first.forward + second.forward)
    left, right = (second.left - first.left) / forward, (second.right - first.right) / forward
    sidestep = (abs(left.imag) + abs(right.imag)) / (first.width + second.width + 1)
    crossed = min(left.real, right.real) < -STEP
    return 1.5 * min(sidestep, 0.4) + 0.15 * abs(second.forward - first.forward) + crossed


def centred(edges: Edges, border: Border) -> Border:
    """A thick line has two flanks, and either may have been found: move each end to the middle."""
    if border.score <= 0:
        return border
    offsets = np.arange(-THICKEST_LINE, THICKEST_LINE + 1)
    near = abs(offsets) <= 3
    shifts = []
    for half in np.split(border.points(), 2):
        slopes = np.gradient(edges.colours(half[:, None] + border.forward * offsets).mean(axis=0), axis=0)
        flank = (np.linalg.norm(slopes, axis=1) * near).argmax()
        opposed = -slopes @ slopes[flank] / (slopes[flank] @ slopes[flank] + 1e-9)
        others = np.flatnonzero((opposed > 0.35) & (opposed >= np.roll(opposed, 1)) & (opposed >= np.roll(opposed, -1)))
        other = others[abs(others - flank).argmin()] if len(others) else flank
        shifts.append((offsets[flank] + offsets[other]) / 2)
    # The halves were measured a quarter of the way in from each end.
    middle, slant = np.mean(shifts), np.clip(shifts[1] - shifts[0], -THICKEST_LINE / 2, THICKEST_LINE / 2)
    left, right = border.left + (middle - slant) * border.forward, border.right + (middle + slant) * border.forward
    return Border(left, right, border.score)


def _end(edges: Edges, border: Border, clicks: Array, spacing: float) -> Border:
    """The line that closes the last space, which begins at `border`."""
    depth = max(((clicks[-1] - border.middle) / border.forward).real, STEP)
    lengths = np.arange(depth + STEP, depth + max(3.5 * depth, 1.3 * spacing), 1.5)[:, None, None]
    # The last space may lie on a bend: a chord at half the turn leads to its end.
    turns = np.radians(np.arange(-40, 41, 1.0))[None, :, None]
    forwards = border.forward * np.exp(1j * turns)
    middles = border.middle + lengths * border.forward * np.exp(0.5j * turns)
    halves = 0.5j * border.width * forwards
    printed = edges.support(middles + halves * np.linspace(-0.95, 0.95, 30), halves).mean(axis=-1)
    ahead, aside = np.array([7, 10, 13, 16])[:, None], np.array([-3, 0, 3])
    rails_run_on = sum(
        edges.support(
            (middles + side * halves)[..., None] + forwards[..., None] * (ahead + 1j * aside), forwards[..., None]
        )
        .max(axis=-1)
        .mean(axis=-1)
        for side in (-1, 1)
    )
    usual = (2 * depth + spacing) / 2
    score = printed - 0.15 * rails_run_on - 0.25 * abs(np.log(lengths[..., 0] / usual)) - 0.2 * abs(turns[..., 0])
    # On an oval the start lies just beyond the finish, and its lines must not be taken.
    from_start = (middles - clicks[0]) / forwards
    score -= ((from_start.real > 0) & (abs(from_start) < border.width / 2) & (len(clicks) > 4))[..., 0]
    row, column = np.unravel_index(score.argmax(), score.shape)
    if printed[row, column] < PRINTED:
        step = border.forward * max(2 * depth, usual)
        return Border(border.left + step, border.right + step)
    middle, half = middles[row, column, 0], halves[0, column, 0]
    return centred(edges, Border(middle - half, middle + half, float(printed[row, column])))

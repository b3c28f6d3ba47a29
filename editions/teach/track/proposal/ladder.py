"""Finds the longest ladder in a print: borders of one length, each joined to the next by two rails."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from editions.teach.track.borders import Border
from editions.teach.track.edges import Edges, as_xy
from editions.teach.track.proposal.lines import borders_of_width, find_lines, likely_widths
from editions.teach.track.spaces import WORKING_SIDE
from vision.reading import Array

WIDTHS_TRIED = 4
SHORTEST_SPACE = 26  # px; a horse's base is wider
RAIL_DIRECTIONS = 24
RAIL_SLACK = 3  # half-px cells within which a rail is found; a border's ends are no more exact
CELL = 10  # px
OVERLAP = 0.3  # the share of a space that may lie on the ladder so far, for cells are coarse
RAILED = 0.58  # the support that a space's rails must have
SHARP_TURN = 1.25  # radians within one space
SHARP_TURN_COST = 0.8  # more than a border is worth: any box has a square corner, so it must lead to more track
BEAM = 150  # ladders that are grown side by side
# How far a space's middle line runs on straight from its first border and from its second, against an even bend.
BENDS = np.array([(1, 1), (1.2, 1.2), (1.4, 0.75), (0.75, 1.4), (1.7, 0.6), (0.6, 1.7), (1.45, 1.1), (1.1, 1.45)])


@dataclass(frozen=True, eq=False)
class Ladder:
    """Borders that all face one way along the track, which may be against the race."""

    borders: list[Border]
    bends: list[int]  # from each border to the next: a row of BENDS
    score: float


class _Growing(NamedTuple):
    score: float
    path: tuple[int, ...]
    bends: tuple[int, ...]
    covered: int  # cells, as bits


class Rails:
    """Says whether an edge runs near a point in a given direction."""

    def __init__(self, edges: Edges) -> None:
        strength, angle = edges.strength[::2, ::2], edges.angle[::2, ::2]
        near = np.ones((RAIL_SLACK, RAIL_SLACK), np.uint8)
        layers = []
        for direction in np.linspace(0, np.pi, RAIL_DIRECTIONS, endpoint=False, dtype=np.float32):
            off = np.sin(angle - direction) / np.float32(np.radians(14))
            layers.append(cv2.dilate(strength * np.exp(-off * off), near))
        self._layers = np.array(layers)

    def support(self, points: Array, directions: Array) -> Array:
        _, height, width = self._layers.shape
        layer = np.rint(np.angle(directions) * (RAIL_DIRECTIONS / np.pi)).astype(np.int32) % RAIL_DIRECTIONS
        rows = (points.imag / 2 + 0.5).astype(np.int32).clip(0, height - 1)
        return self._layers[layer, rows, (points.real / 2 + 0.5).astype(np.int32).clip(0, width - 1)]


def find_ladders(edges: Edges, rails: Rails) -> list[Ladder]:
    """The best ladder of each likely width, best first."""
    lines = find_lines(edges)
    ladders = (_longest(borders_of_width(lines, width), rails, width) for width in likely_widths(lines, WIDTHS_TRIED))
    return sorted(filter(None, ladders), key=lambda ladder: -ladder.score)


def sweep(first: Array, second: Array, bends: Array, shares: Array) -> tuple[Array, Array]:
    """The middle of the track from one border to the next, and the half of its width that leads to the right rail.

    Borders are (..., 2): their left and right ends. `bends` is (..., 2), and the results are (..., shares).
    """
    start, end = first.mean(axis=-1, keepdims=True), second.mean(axis=-1, keepdims=True)
    before, after = first[..., 1:] - start, second[..., 1:] - end
    leaving, arriving, chord = -1j * before / abs(before), -1j * after / abs(after), end - start + 1e-6
    turn = np.angle(arriving / chord) - np.angle(leaving / chord)
    handle = abs(chord) / 3 / np.cos(turn.clip(-4, 4) / 4) ** 2  # at this length a cubic curve is nearly a circle's arc
    out, back = start + handle * bends[..., :1] * leaving, end - handle * bends[..., 1:] * arriving
    t, u = shares, 1 - shares
    middles = u**3 * start + 3 * t * u**2 * out + 3 * t**2 * u * back + t**3 * end
    heading = u**2 * (out - start) + 2 * t * u * (back - out) + t**2 * (end - back)
    # Between borders that are nearly parallel, a wiggle only comes of their ends being a little off.
    heading = np.where(abs(turn) < 0.35, u * leaving + t * arriving, heading)
    return middles, 1j * heading / (abs(heading) + 1e-9) * (u * abs(before) + t * abs(after))


def _longest(found: list[Border], rails: Rails, width: float) -> Ladder | None:
    """A beam search. Border n + len(found) is border n, faced the other way."""
    if len(found) < 3:
        return None
    borders = [*found, *(Border(border.right, border.left, border.score) for border in found)]
    ends = np.array([(border.left, border.right) for border in borders])
    following: list[list[tuple[int, float, int, int]]] = [[] for _ in borders]
    for first, second, gain, bend, cells in _links(ends, np.array([border.score for border in borders]), rails, width):
        following[first].append((second, gain, bend, cells))
    beam = [_Growing(border.score, (at,), (), 0) for at, border in enumerate(borders)]
    best = max(beam)
    while beam:
        grown: dict[int, _Growing] = {}
        for score, path, bends, covered in beam:
            for second, gain, bend, cells in following[path[-1]]:
                better = score + gain > grown.get(second, (0,))[0] and second not in path
                if better and (covered & cells).bit_count() <= OVERLAP * cells.bit_count():
                    grown[second] = _Growing(score + gain, (*path, second), (*bends, bend), covered | cells)
        beam = sorted(grown.values(), reverse=True)[:BEAM]
        best = max([best, *beam[:1]])
    score, path, bends, _ = best
    return Ladder([borders[at] for at in path], list(bends), score * width**0.85) if len(path) > 2 else None


def _links(ends: Array, scores: Array, rails: Rails, width: float) -> list[tuple[int, int, float, int, int]]:
    """Each pair of borders that rails join: the two, a score, the bend, and the cells between them."""
    middles, across = ends.mean(axis=1), ends[:, 1] - ends[:, 0]
    forward = -1j * across / abs(across)
    chords = middles - middles[:, None] + 1e-6
    leaving, arriving = np.angle(forward[:, None] / chords), np.angle(forward / chords)
    turn, length = abs(arriving - leaving), abs(chords)
    possible = (length > SHORTEST_SPACE) & (length < np.clip(2 * width, 250, 450)) & (turn < 1.12 * np.pi)
    possible &= abs(leaving + arriving) < 0.06 + 0.5 * turn + (0.04 * width + 12) / length
    possible &= length > 0.85 * width * np.sin(turn.clip(0, np.pi) / 2)  # or the two would cross
    first, second = np.nonzero(possible)
    if not len(first):
        return []
    centres, halves = sweep(ends[first, None], ends[second, None], BENDS, np.linspace(0.08, 0.92, 14))
    sides = np.array([centres - halves, centres + halves])
    support = rails.support(sides, 1j * halves).mean(axis=-1)
    # The inside of a hairpin is too short to see, and the outside of a square corner is no curve.
    lengths = abs(np.diff(sides)).sum(axis=-1)
    support = np.maximum(support, _square_corners(ends[first], ends[second], rails)[..., None])
    weights = (lengths + 1) / (lengths + 1).sum(axis=0)
    weakest = np.where(weights < 0.25, 1, support).min(axis=0)
    railed = ((support * weights).sum(axis=0) + weakest) / 2 - 0.01 * abs(BENDS - 1).sum(axis=1)
    bends, railed = railed.argmax(axis=1), railed.max(axis=1)
    gain = (railed - RAILED - 0.15) * np.clip(length[first, second] / 60, 0.5, 2)
    gain -= 1.5 * abs(abs(across[first]) - abs(across[second])) / width
    gain = np.minimum(gain, 2 * gain) - SHARP_TURN_COST * (turn[first, second] > SHARP_TURN) + scores[second]
    # A link that skips a border would let a ladder of every other border outrun the true one.
    table = np.full(possible.shape, -np.inf, np.float32)
    table[first, second] = np.where(railed > RAILED, gain, -np.inf)
    halfway = length[first] + length[second] < 1.5 * length[first, second, None]
    by_way_of = np.where(halfway, table[first] + table.T[second], -np.inf).max(axis=1)
    return [
        (
            int(first[at]),
            int(second[at]),
            float(gain[at]),
            int(bends[at]),
            _cells(centres[at, bends[at]], halves[at, bends[at]]),
        )
        for at in np.flatnonzero((railed > RAILED) & (gain > by_way_of))
    ]


def _square_corners(first: Array, second: Array, rails: Rails) -> Array:
    """(2, n): the support of each rail if it ran straight on from both borders until it met itself."""
    leaving, arriving = (-1j * np.diff(ends)[:, 0] / abs(np.diff(ends)[:, 0]) for ends in (first, second))
    sine = (leaving / arriving).imag
    sharp = abs(sine) > 0.6
    corners = first.T + leaving * ((second - first).T / arriving).imag / np.where(sharp, sine, 1)
    legs = ((first.T, leaving), (second.T, arriving))
    return sharp * sum(rails.support(np.linspace(end, corners, 8), way).mean(axis=0) for end, way in legs) / 2


def _cells(middles: Array, halves: Array) -> int:
    """As bits, the cells of a coarse grid that a space covers."""
    outline = np.concatenate([middles[1:-1] - 0.8 * halves[1:-1], (middles + 0.8 * halves)[-2:0:-1]]) / CELL
    grid = cv2.fillPoly(np.zeros((WORKING_SIDE // CELL,) * 2, np.uint8), [as_xy(outline).astype(np.int32)], 1)
    return int.from_bytes(np.packbits(grid).tobytes())

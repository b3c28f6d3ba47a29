"""The straight lines of a print, and the stretches of them that could be borders between spaces."""

from dataclasses import dataclass

import cv2
import numpy as np

from editions.teach.track.borders import STEP, Border
from editions.teach.track.edges import Edges, as_xy, peaks
from vision.reading import Array

DIRECTIONS = 12  # each takes the edges within 11 degrees of it, so that they overlap
SHORTEST_SEED = 14  # px of unbroken edge; lanes cut a border into pieces not much longer
MOST_SEEDS = 900
NARROWEST, WIDEST = 70, 900  # px across a track
PRINTED = 0.35  # the support above which a stretch of line counts for it, and below which against
WIDTH_SLACK = 0.09  # of the track's width, by which one border may differ from the rest
SAME_BORDER = 7  # px between the ends of two finds of one border
MOST_BORDERS = 130


@dataclass(frozen=True, eq=False)
class Line:
    """Samples along a straight line, STEP apart."""

    points: Array
    support: Array
    begins: Array  # how much each sample looks like the first of a border: a rail crosses, and no line comes before
    ends: Array
    length: float  # px of its printed stretch


def find_lines(edges: Edges) -> list[Line]:
    lines: list[Line] = []
    taken = np.zeros((DIRECTIONS, *edges.strength.shape), np.uint8)
    for length, middle, direction, sector in _seeds(edges)[:MOST_SEEDS]:
        if taken[sector, int(middle.imag), int(middle.real)]:
            continue
        line, first, last = _followed(edges, middle, direction, length)
        if line.length >= 0.5 * NARROWEST:
            lines.append(line)
            exact = np.angle(last - first) / np.pi * DIRECTIONS
            for near in (np.floor(exact), np.ceil(exact)):
                cv2.polylines(taken[int(near) % DIRECTIONS], [as_xy(np.array([first, last])).astype(int)], False, 1, 6)
    return lines


def likely_widths(lines: list[Line], most: int) -> list[float]:
    """The lengths that most lines share, likeliest first."""
    widths = np.geomspace(NARROWEST, WIDEST, 170)
    lengths = np.array([line.length for line in lines])
    votes = np.exp(-((np.log(widths[:, None] / lengths) / 0.035) ** 2)).sum(axis=1) * np.sqrt(widths)
    return [float(widths[column]) for _, column in peaks(votes[None], most, (0, 7))]


def borders_of_width(lines: list[Line], width: float) -> list[Border]:
    """Stretches about this long that are printed throughout and stop at a rail, best first. Left is either end."""
    spans = np.arange(round(width * (1 - WIDTH_SLACK) / STEP), round(width * (1 + WIDTH_SLACK) / STEP) + 1)[:, None]
    odd_length = 0.1 * ((spans * STEP / width - 1) / WIDTH_SLACK) ** 2
    found = []
    for line in lines:
        count = len(line.points) - int(spans.max())
        if count < 1 or line.length < 0.4 * width:
            continue
        first, total = np.arange(count), np.cumsum(line.support)
        printed = (total[first + spans] - total[first]) / spans
        score = printed - 0.5 + line.begins[first] + line.ends[first + spans] - odd_length
        for row, at in peaks((score + 0.15) * (printed > PRINTED), 3, (len(spans), int(0.5 * width / STEP))):
            found.append(Border(line.points[at], line.points[at + spans[row, 0]], float(score[row, at])))
    kept: list[Border] = []
    for border in sorted(found, key=lambda border: -border.score)[: 3 * MOST_BORDERS]:
        if not any(_same(border, other) for other in kept):
            kept.append(border)
    return kept[:MOST_BORDERS]


def _same(border: Border, other: Border) -> bool:
    if abs(border.middle - other.middle) > 0.1 * border.width + SAME_BORDER:
        return False
    return all(abs(((end - other.middle) / other.forward).real) < SAME_BORDER for end in (border.left, border.right))


def _seeds(edges: Edges) -> list[tuple[float, complex, complex, int]]:
    """The length, middle, direction and sector of each unbroken piece of straight edge, longest first."""
    seeds = []
    clear, sectors = edges.strength > 0.45, edges.angle * np.float32(DIRECTIONS / np.pi)
    rows, columns = np.nonzero(clear)
    points, sectors = columns + 1j * rows, sectors[clear]
    for sector in range(DIRECTIONS):
        own = abs((sectors - sector + DIRECTIONS / 2) % DIRECTIONS - DIRECTIONS / 2) < 0.75
        mask = np.zeros(clear.shape, np.uint8)
        mask[rows[own], columns[own]] = 1
        labels = cv2.connectedComponents(mask)[1][rows[own], columns[own]] - 1
        sizes = np.bincount(labels)
        middles, squares = (
            (np.bincount(labels, values.real) + 1j * np.bincount(labels, values.imag)) / sizes
            for values in (points[own], points[own] ** 2)
        )
        spreads = squares - middles**2
        lengths = np.sqrt(12 * abs(spreads))
        for label in np.flatnonzero(lengths > SHORTEST_SEED):
            direction = np.exp(0.5j * np.angle(spreads[label]))
            seeds.append((float(lengths[label]), complex(middles[label]), complex(direction), sector))
    return sorted(seeds, key=lambda seed: -seed[0])


def _followed(edges: Edges, middle: complex, direction: complex, length: float) -> tuple[Line, complex, complex]:
    """The line through a seed, and the ends of its printed stretch."""
    out = np.arange(0, length / 2 + 200, 2 * STEP) * np.array([[-1], [1]])
    directions = direction * np.exp(1j * np.linspace(-1, 1, 13) * min(0.12, 4 / length))[:, None, None, None]
    middles = middle + 1j * direction * np.array([0, -2, 2])[:, None, None]
    support = edges.support(middles + directions * out, directions)
    gain = np.cumsum(support - PRINTED, axis=-1).max(axis=-1).sum(axis=-1)
    turn, shift = np.unravel_index(gain.argmax(), gain.shape)
    middle, direction = middles[shift].item(), directions[turn].item()

    reach = int(WIDEST / STEP)
    points = middle + direction * STEP * np.arange(-reach, reach + 1)
    along = edges.support(points + 1j * direction * np.array([[-1], [1]]), direction).max(axis=0)
    back, on = (_stretch(half) for half in (along[reach::-1], along[reach:]))
    first, last = points[reach - back], points[reach + on]
    spare = max(back + on, 20)
    keep = slice(max(0, reach - back - spare), reach + on + spare)
    points, along = points[keep], along[keep]
    rail = edges.support(points + 1j * direction * np.array([[-14], [-9], [9], [14]]), 1j * direction)
    rail = cv2.dilate(rail, np.ones((1, 3))).mean(axis=0)
    around = np.convolve(along, np.ones(6) / 6, "same")
    begins, ends = (
        0.3 * rail - 0.5 * np.roll(around, way * 5) + 0.3 * np.roll(around, -way * 5) - 0.25 for way in (1, -1)
    )
    return Line(points, along, begins, ends, abs(last - first)), first, last


def _stretch(support: Array) -> int:
    """How many samples are printed, bridging a number or a lane's edge but not the way to another row."""
    gain = np.cumsum(support - PRINTED)
    lost = np.flatnonzero(np.maximum.accumulate(gain) - gain > 3.5)
    return int(gain[: lost[0] if len(lost) else None].argmax())

"""Reads a track that is no ladder: a chain of closed fields of one size, such as tiles, stepping stones or arrows."""

from dataclasses import dataclass

import cv2
import numpy as np

from editions.teach.track.edges import Edges, as_complex, as_xy, unit
from editions.teach.track.proposal import doubts
from editions.teach.track.proposal.course import FEWEST_SPACES, Course
from editions.teach.track.proposal.marks import FOLD_OFF_MIDDLE
from editions.teach.track.spaces import MARGIN
from editions.teach.track.stalls import propose_stalls
from vision.reading import Array, Picture

SMALLEST, LARGEST = 55**2, 300**2  # square px; the start must hold six horses
SOLID = 0.85  # the share of its convex hull that a field fills
ALIKE = 1.5  # times the usual area, or as much smaller, that a field of the track may have
EVEN = 1.3  # the same, for one that is not doubtful
SLIMMEST = 0.5  # a field's short side over its long one; slimmer ones lie side by side, as a ladder
NEXT_TO = 1.25  # of the usual step from a field to the next; across a corner it is 1.41
CHEQUERED = 40, 0.45  # the spread of lightness in a chequered field, and the share of it that is edge
MOST_STEPS = 1000  # of the search for the longest chain, which on a chessboard would never end


@dataclass(frozen=True, eq=False)
class _Field:
    outline: Array
    middle: complex
    area: float

    @classmethod
    def of(cls, outline: Array) -> "_Field":
        moments = cv2.moments(outline)
        return cls(outline, complex(moments["m10"], moments["m01"]) / max(moments["m00"], 1), moments["m00"])


def read_fields(picture: Picture, edges: Edges) -> Course | None:
    """The longest chain of fields, if it has the six colours or a chequered field at an end."""
    fields = _alike(_joined_across_the_fold(_closed_fields(edges), picture))
    if len(fields) < FEWEST_SPACES:
        return None
    middles = np.array([field.middle for field in fields])
    apart = abs(middles - middles[:, None]) + np.diag(np.full(len(fields), np.inf))
    step = float(np.median(apart.min(axis=1)))
    neighbours = [np.flatnonzero(row < NEXT_TO * step).tolist() for row in apart]
    ends = [at for at, near in enumerate(neighbours) if len(near) == 1] or [0]
    order = max((_longest_chain(end, neighbours) for end in ends), key=len)
    if len(order) < FEWEST_SPACES:
        return None
    chain, usual = [fields[at] for at in order], np.median([field.area for field in fields])
    odd = [fields[at] for at in order if len(neighbours[at]) > 2 or not 1 / EVEN < fields[at].area / usual < EVEN]
    # The finish is the more chequered end, and the start is the most colourful spot at the other.
    finishes = [(field, way) for way in (chain, chain[::-1]) for field in _at_the_end(way, step)]
    finish, way = max(finishes, key=lambda end: _chequered(edges, end[0].middle, step))
    found = _chequered(edges, finish.middle, step) > 1
    starts = [
        (field, one) for one in ([way] if found else [chain, chain[::-1]]) for field in _at_the_end(one[::-1], step)
    ]
    start, way = max(starts, key=lambda end: _patch(edges.lab[..., 1:], end[0].middle, step).std(axis=0).sum())
    stalled = bool(propose_stalls(picture, _grown(start.outline)))
    if not (found or stalled):
        return None
    chain = list(dict.fromkeys([start, *way, *[finish] * found]))
    doubtful = [doubts.START] * (not stalled) + [doubts.FINISH] * (not found)
    middles = as_xy(np.array([field.middle for field in chain]))
    odd_spaces = [number for number, field in enumerate(chain) if field in odd]
    return Course([_grown(field.outline) for field in chain], middles, doubtful, odd_spaces)


def _closed_fields(edges: Edges) -> list[_Field]:
    """Patches with an edge all round, whatever is printed inside them."""
    plain = cv2.morphologyEx((edges.strength < 0.6).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    plain[[0, -1]] = plain[:, [0, -1]] = 0
    outlines, tree = cv2.findContours(plain, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = (_Field.of(outline[:, 0]) for at, outline in enumerate(outlines) if tree[0, at, 3] < 0 and len(outline) > 3)
    return [
        field
        for field in outer
        if SMALLEST / 4 < field.area < LARGEST and field.area > SOLID * cv2.contourArea(cv2.convexHull(field.outline))
    ]


def _joined_across_the_fold(fields: list[_Field], picture: Picture) -> list[_Field]:
    """Two parts on either side of the board's middle are one field, if that makes them more like the others."""
    large = [field.area for field in fields if field.area > SMALLEST]
    usual, kept = np.median(large) if large else 0, list(fields)
    for axis, size in enumerate(picture.shape[1::-1]):
        before, after = (
            [field for field in kept if abs(end(field.outline[:, axis]) / size - 0.5) < FOLD_OFF_MIDDLE]
            for end in (np.max, np.min)
        )
        for one, other in ((one, other) for one in before for other in after if one is not other):
            whole = _Field.of(cv2.convexHull(np.vstack([one.outline, other.outline]))[:, 0])
            if one in kept and other in kept and usual / EVEN < whole.area < EVEN * min(usual, one.area + other.area):
                kept = [field for field in kept if field not in (one, other)] + [whole]
    return kept


def _alike(fields: list[_Field]) -> list[_Field]:
    """Those near the size that covers most of the board, and of its shape."""
    areas = np.array([field.area for field in fields if field.area > SMALLEST])
    if not len(areas):
        return []
    usual = areas[((abs(np.log(areas / areas[:, None])) < 0.15).sum(axis=1) * np.sqrt(areas)).argmax()]
    fields = [field for field in fields if 1 / ALIKE < field.area / usual < ALIKE]
    shapes = np.array([np.divide(*sorted(cv2.minAreaRect(field.outline)[1])) for field in fields])
    return [
        field for field, shape in zip(fields, shapes, strict=True) if shape > max(SLIMMEST, np.median(shapes) / ALIKE)
    ]


def _longest_chain(start: int, neighbours: list[list[int]]) -> list[int]:
    best, waiting = [start], [[start]]
    for _ in range(MOST_STEPS):
        if not waiting:
            break
        chain = waiting.pop()
        best = max(best, chain, key=len)
        waiting += [[*chain, at] for at in neighbours[chain[-1]] if at not in chain]
    return best


def _at_the_end(chain: list[_Field], step: float) -> list[_Field]:
    """The last field, and copies of it a step further: stalls and chequers may leave a field no clear outline."""
    last = chain[-1]
    ahead = step * unit(last.middle - chain[-2].middle) * np.exp(1j * np.radians([0, 45, -45, 90, -90]))
    return [last, *(_Field.of(np.rint(last.outline + as_xy(shift)).astype(np.int32)) for shift in ahead)]


def _chequered(edges: Edges, middle: complex, step: float) -> float:
    """Above 1 if it is."""
    lightness, strength = _patch(edges.lab[..., :1], middle, step), _patch(edges.strength[..., None], middle, step)
    colourful = _patch(edges.lab[..., 1:], middle, step).std(axis=0).sum() / lightness.std().clip(1)  # as stalls are
    return float(min(lightness.std() / CHEQUERED[0], strength.mean() / CHEQUERED[1]) - colourful / 2)


def _patch(layers: Array, middle: complex, step: float) -> Array:
    """(points, layers): a sample of the middle of a field."""
    across = np.linspace(-0.3, 0.3, 31) * step
    x, y = as_xy((middle + across + 1j * across[:, None]).ravel()).astype(int).T
    return layers[y.clip(0, layers.shape[0] - 1), x.clip(0, layers.shape[1] - 1)]


def _grown(outline: Array) -> Array:
    """Out to the middle of the field's printed edge, which a horse may stand on."""
    points = as_complex(cv2.approxPolyDP(outline, 2, True))
    away = points - _Field.of(outline).middle
    return as_xy(points + 1.5 * MARGIN * away / (abs(away) + 1e-6))

"""Finds the ranking table: beside the track, a row in which one shape is printed six times, and no more."""

from collections.abc import Sequence

import cv2
import numpy as np

from editions.teach.track.edges import Edges, as_complex, as_xy
from editions.teach.track.slots import outline_slots
from engine import HORSES
from vision.reading import Array, Picture

SHRINK = 3  # px of the working picture to one cell of the search
PITCHES = np.geomspace(15, 50, 90)  # cells from one slot to the next
DIRECTIONS = 4
REPEATED = 1.5  # the length of edge that must repeat, in pitches; a box has four, and a disc three
CLEAR_LEAN = 0.1  # a 6 has some 10 to 50% more outline than a 1
MEDAL_STEP = 3  # Lab levels of colour that slots differ by under uneven light alone


def find_ranking(picture: Picture, edges: Edges, spaces: Sequence[Array]) -> tuple[list[Array], bool]:
    """The slots from first place to sixth, or none, and whether their labels confirm that order."""
    layers = _edges_beside(edges, spaces)
    level, upright = _best_row(layers), _best_row(np.ascontiguousarray(layers.transpose(1, 0, 2)))
    score, first, pitch = max(level, upright, key=lambda row: row[0])
    if score < REPEATED:
        return [], False
    ends = first + np.array([0, (len(HORSES) - 1) * pitch])
    ends = (ends if score == level[0] else 1j * ends.conj()) * SHRINK
    slots = outline_slots(picture, as_xy(ends))
    lean = _first_place_leads(edges, slots)
    # With no sign either way, the table is read as the photo shows it: from the left, or from the top.
    if lean < -CLEAR_LEAN:
        return slots[::-1], lean < -2 * CLEAR_LEAN
    return slots, lean > (0 if score == level[0] else CLEAR_LEAN)


def _first_place_leads(edges: Edges, slots: list[Array]) -> float:
    """Above 0 if the first slot looks like first place, and below if the last does, whichever way up they are.

    A 1 has less outline than a 6. And medals give the first three places colours of their own.
    """
    inks, colours = zip(*(_label(edges, slot) for slot in slots), strict=True)
    steps = np.linalg.norm(np.diff(colours, axis=0), axis=1) + MEDAL_STEP
    return float(np.log(inks[-1] / inks[0]) + 0.5 * np.log(steps[:2].sum() / steps[-2:].sum()))


def _edges_beside(edges: Edges, spaces: Sequence[Array]) -> Array:
    """(rows, columns, DIRECTIONS), 0 to 255: bold edges off the track."""
    contrast = cv2.morphologyEx(edges.lab, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    free = 255 * edges.strength * contrast / (contrast + 12)
    outlines = [space.astype(np.int32) for space in spaces]
    for outline in outlines:
        cv2.fillPoly(free, [outline], 0)
    cv2.polylines(free, outlines, True, 0, 6)
    turns = np.linspace(0, np.pi, DIRECTIONS, endpoint=False, dtype=np.float32)
    layers = np.dstack([free * np.cos(2 * (edges.angle - turn)).clip(0) ** 2 for turn in turns]).astype(np.uint8)
    return np.ascontiguousarray(cv2.dilate(layers, np.ones((SHRINK + 2,) * 2))[::SHRINK, ::SHRINK])


def _best_row(layers: Array) -> tuple[float, complex, float]:
    """Of the best level row: how much repeats in it, the middle of its leftmost slot, and its pitch."""
    best, width = (0.0, 0j, 0.0), layers.shape[1]
    margin = int(PITCHES[-1]) + 1
    padded = cv2.copyMakeBorder(layers, 0, 0, margin, margin, cv2.BORDER_CONSTANT)
    for pitch in PITCHES[len(HORSES) * PITCHES < width]:
        count = width - round((len(HORSES) - 1) * pitch)
        before, *slots, after = (padded[:, margin + round(n * pitch) :][:, :count] for n in range(-1, len(HORSES) + 1))
        # The second weakest of the six, so that one slot may be spoilt by the fold, glare or scenery.
        weakest, second = cv2.min(slots[0], slots[1]), cv2.max(slots[0], slots[1])
        for slot in slots[2:]:
            weakest, second = cv2.min(weakest, slot), cv2.min(second, cv2.max(weakest, slot))
        own = cv2.subtract(cv2.addWeighted(weakest, 0.6, second, 0.4, 0), cv2.addWeighted(before, 0.4, after, 0.4, 0))
        sums = cv2.boxFilter(
            own, cv2.CV_32F, (round(1.05 * pitch), round(1.3 * pitch)), normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        # A slot is closed: it has edges both along the row and across it.
        along, across = sums[..., 0], sums[..., DIRECTIONS // 2]
        total = 2 * np.sqrt(along * across) + 0.7 * (sums[..., 1] + sums[..., 3])
        _, most, _, (x, y) = cv2.minMaxLoc(total)
        if (score := most / 255 / 2.5 / pitch) > best[0]:
            reach = round(0.65 * pitch)
            top = max(0, y - reach)
            rows = np.flatnonzero(
                (column := own[top : y + reach + 1, max(0, x - reach) : x + reach].sum(axis=(1, 2)))
                > 0.15 * column.max()
            )
            best = score, complex(x, top + (rows[0] + rows[-1]) / 2), float(pitch)
    return best


def _label(edges: Edges, slot: Array) -> tuple[float, Array]:
    """The length of the outline of the boldest print in a slot, and the slot's mean hue and chroma as Lab's a and b."""
    outline = as_complex(slot)
    inner = as_xy(outline.mean() + 0.72 * (outline - outline.mean())).astype(np.int32)
    x, y, width, height = cv2.boundingRect(inner.clip(0))
    lab = edges.lab[y : y + height, x : x + width]
    inside = cv2.fillPoly(np.zeros(lab.shape[:2], np.uint8), [inner - (x, y)], 1) > 0
    unlike = np.linalg.norm(lab - np.median(lab[inside], axis=0), axis=2)
    ink = (unlike > 0.62 * np.quantile(unlike[inside], 0.99)).astype(np.uint8)
    return float(cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((2, 2)))[inside].sum() + 1), lab[inside].mean(
        axis=0
    )[1:]

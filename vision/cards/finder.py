"""Finds cards by their shape, whatever is printed on them, with the model in models/cards.onnx."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.loader import load
from vision.geometry import cut, in_photo, meet, rectangle, size
from vision.reading import Array, Picture, Quad

# The model knows cards of these lengths in px. A picture is resized to make them about USUAL_PX.
LENGTHS_PX, USUAL_PX = (42, 72), 56
# It answers for cells of this many px, and each cell for so many directions of a card's long side.
CELL_PX, ANGLES = 8, 6
# An answer is a score, and the corners' offsets from a usual card at that cell and angle, in units of this many px.
OFFSET_PX = 8
_USUAL = np.outer(np.exp(1j * np.pi * np.arange(ANGLES) / ANGLES), rectangle(1, 0.63, centred=True) @ (1, 1j))
USUAL_QUADS = USUAL_PX * np.stack([_USUAL.real, _USUAL.imag], axis=2)
# It also draws a map of the cards' edges, with this many px in each of its own.
EDGE_PX = 2
# Factor from one size of the picture to the next, so that every card has a known length in at least one.
ZOOM_STEP = 1.45
# Answers whose corners are all within this many of the model's px are of one card, and are averaged.
SAME_CARD_PX = 7
# The score from which an outline in a whole picture gets a closer look, and how many do: a tiled floor has hundreds.
LEAST_SCORE, MOST_OUTLINES = 0.2, 120
# Closer looks at each outline: the second mends what a poor first outline has spoilt.
CLOSE_LOOKS = 2
# In a closer look, the size in px that a card is given whatever its own, and the px of table around it.
CLOSE_WH, CLOSE_MARGIN_PX = (60, 44), 18
# The px by which each end of a side may then move on to the map of edges, in steps of half a px.
EDGE_REACH_PX = 7
# What the longest such move costs, as a share of a perfect edge: the next card's edge may be just as clear.
MOVE_COST = 0.3
# The places along a side at which its edge is judged. Corners may be rounded.
_ALONG = np.linspace(0.1, 0.9, 16)


@dataclass(frozen=True, eq=False)
class Outline:
    quad: Quad  # clockwise, from the start of a long side
    score: float  # near 1 for a card that is wholly in view, and lower the more of it is covered


def find_outlines(image: Picture, least_px: float, least: float = LEAST_SCORE) -> list[Outline]:
    """The cards of any length from `least_px` up, best first. A panel on a card, or a mat, may be among them."""
    found: list[Outline] = []
    zoom = LENGTHS_PX[0] / least_px
    while zoom * max(image.shape[:2]) >= LENGTHS_PX[1] / ZOOM_STEP:
        found += outlines_at(image, zoom, least)
        zoom /= ZOOM_STEP
    for _ in range(CLOSE_LOOKS):
        found = [closer for outline in _distinct(found)[:MOST_OUTLINES] if (closer := _closer_look(image, outline))]
    return _distinct(found)


def outlines_at(image: Picture, zoom: float, least: float) -> list[Outline]:
    """The cards that are about USUAL_PX long in the picture so zoomed, and score `least` or more. Best first."""
    wh = np.array(image.shape[1::-1])
    small_wh = np.maximum(np.round(wh * zoom / (2 * CELL_PX)), 1).astype(int) * 2 * CELL_PX
    scores, quads, _ = _answers(_resized(image, small_wh), least)
    outlines: list[Outline] = []
    while len(scores) and len(outlines) < MOST_OUTLINES:
        quad, same = _vote(scores, quads, quads[scores.argmax()])
        outlines.append(Outline((quad + 0.5) * wh / small_wh - 0.5, float(scores.max())))
        scores, quads = scores[~same], quads[~same]
    return outlines


def cell_centres(rows: int, columns: int) -> Array:
    """(rows * columns, 2), in px."""
    return (np.indices((rows, columns))[::-1].reshape(2, -1).T + 0.5) * CELL_PX - 0.5


def _resized(image: Picture, wh: Array) -> Picture:
    while (image.shape[1::-1] > 4 * wh).all():  # INTER_AREA is fast only for halving
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.resize(image, 2 * wh), wh, interpolation=cv2.INTER_AREA)


def _answers(picture: Picture, least: float) -> tuple[Array, Array, Array]:
    """Each score (n,) that reaches `least`, its quad (n, 4, 2), and the map of edges."""
    (answer,), ((edges,),) = load("cards").run(None, {"pictures": np.ascontiguousarray(picture)[None]})
    logits, offsets = answer[:ANGLES].reshape(ANGLES, -1), answer[ANGLES:].reshape(ANGLES, 4, 2, -1)
    angles, cells = np.nonzero(logits >= np.log(least / (1 - least)))
    quads = (
        cell_centres(*answer.shape[1:])[cells, None] + USUAL_QUADS[angles] + OFFSET_PX * offsets[angles, :, :, cells]
    )
    return _chance(logits[angles, cells]), quads, _chance(edges)


def _chance(logits: Array) -> Array:
    return 0.5 + np.tanh(logits / 2) / 2


def _vote(scores: Array, quads: Array, near: Quad) -> tuple[Quad, Array]:
    """The weighted mean of the quads that are the same card as `near`, and a mask of those."""
    ways = np.stack([np.roll(quads, turn, axis=1) for turn in range(4)], axis=1)
    gaps = np.linalg.norm(ways - near, axis=3).max(axis=2)
    same = gaps.min(axis=1) < SAME_CARD_PX
    return np.average(ways[same, gaps[same].argmin(axis=1)], axis=0, weights=scores[same] ** 2), same


def _closer_look(image: Picture, outline: Outline) -> Outline | None:
    """The card again, level and of a size and shape that the model knows. Both ways up, which evens out its errors."""
    picture = cut(image, outline.quad, CLOSE_WH, CLOSE_MARGIN_PX, cv2.INTER_LINEAR)
    upright, turned = (_answers(way, LEAST_SCORE) for way in (picture, picture[::-1, ::-1]))
    scores = np.append(upright[0], turned[0])
    quads = np.concatenate([upright[1], np.subtract(picture.shape[1::-1], 1) - turned[1]])
    here = np.linalg.norm(quads.mean(axis=1) - np.divide(picture.shape[1::-1], 2), axis=1) < 2 * CELL_PX
    if not here.any():
        return None
    quad, _ = _vote(scores, quads, quads[(scores * here).argmax()])
    quad = _on_edges(quad, (upright[2] + turned[2][::-1, ::-1]) / 2)
    return Outline(in_photo(quad + 0.5 - CLOSE_MARGIN_PX, outline.quad, CLOSE_WH), outline.score)


def _on_edges(quad: Quad, edges: Array) -> Quad:
    """Each side moved on to the best line nearby in the map of edges."""
    steps = np.arange(-EDGE_REACH_PX, EDGE_REACH_PX + 0.1, 0.5)
    moves = np.stack(np.meshgrid(steps, steps), axis=2).reshape(-1, 2)  # of a side's two ends
    shifts, cost = moves @ [1 - _ALONG, _ALONG], MOVE_COST * ((moves / EDGE_REACH_PX) ** 2).mean(axis=1)
    lines = []
    for start, end in zip(quad, quad[[1, 2, 3, 0]], strict=True):
        outward = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        xy = start + np.outer(_ALONG, end - start) + shifts[..., None] * outward
        found = cv2.remap(edges, ((xy + 0.5) / EDGE_PX - 0.5).astype(np.float32), None, cv2.INTER_CUBIC).mean(axis=1)
        lines.append(xy[(found - cost).argmax()])
    return meet(lines)


def _distinct(outlines: list[Outline]) -> list[Outline]:
    kept: list[Outline] = []
    for outline in sorted(outlines, key=lambda outline: -outline.score):
        others = np.reshape([other.quad for other in kept], (-1, 1, 4, 2))
        ways = np.stack([np.roll(outline.quad, turn, axis=0) for turn in range(4)])
        gaps = np.linalg.norm(others - ways, axis=3).max(axis=2)
        if gaps.min(initial=np.inf) > SAME_CARD_PX / USUAL_PX * max(size(outline.quad)):
            kept.append(outline)
    return kept

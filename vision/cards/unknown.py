"""A new thing on the table that is like no card of the deck: is it a face-up card all the same?"""

import cv2
import numpy as np

from vision.cards.attention import Moment
from vision.cards.changes import LEVELS, Change, texture
from vision.cards.deck import USUAL_ASPECT, Deck
from vision.cards.plane import Plane
from vision.geometry import filled, grown, size
from vision.reading import Array, Picture, Quad

# Share of its enclosing rectangle that a card's outline fills. A mug's fills 0.79.
LEAST_FILL = 0.86
# Share of that rectangle's edge that it reaches.
LEAST_EDGE = 0.75
# How far its sides may be from a card's, as a factor.
MOST_STRETCH = 1.22
# Snapshot levels between its paper's hue and the deck's, above which it is a back. A lamp gives up to 25.
MOST_TINT = 34
# Texture, in snapshot levels, of ink that is plainly not the grain of the table.
LEAST_INK = 7
# The grey level of glare that wipes out print, and the side of a square that it must fill, in card lengths.
BURNT_LEVEL, BURNT_SIDE = 222, 0.35
# The area that must show as changed around such glare, in squared card lengths.
LEAST_FRINGE = 0.02


def enclose(blob: Array, scale: float, table: Plane) -> tuple[Array, float]:
    """The tightest rectangle on the table round a blob of the small frame, and the share that the blob's hull fills.

    Its corners are in the frame, a long side first.
    """
    hull = table.from_frame((cv2.convexHull(cv2.findNonZero(blob.view(np.uint8))).reshape(-1, 2) + 0.5) / scale).astype(
        np.float32
    )
    box = cv2.boxPoints(cv2.minAreaRect(hull))
    length, height = size(box)
    fill = cv2.contourArea(hull) / max(length * height, 1e-9)
    return table.to_frame(box if length >= height else box[[1, 2, 3, 0]]), fill


def card_sized(corners_xy: Quad, fill: float, table: Plane, length: float, deck: Deck) -> bool:
    wh = table.size(corners_xy)
    stretch = wh[0] / length
    return fill >= LEAST_FILL and 1 / MOST_STRETCH < stretch < MOST_STRETCH and card_shaped(wh, deck)


def card_shaped(wh: tuple[float, float], deck: Deck) -> bool:
    """Shaped like the deck's cards, or like those of most games."""
    height, length = sorted(wh)
    aspects = (deck.layout.aspect, USUAL_ASPECT)
    return min(aspects) / MOST_STRETCH < height / length < max(aspects) * MOST_STRETCH


def has_arrived(small_xy: Quad, change: Change) -> bool:
    """Has an edge appeared all round it? Horses in a row have none, and where a card lay it has vanished."""
    edge = filled(grown(small_xy, 0.9), change.after.shape) & ~filled(grown(small_xy, 0.75), change.after.shape)
    if (change.blobs[edge] > 0).sum() < LEAST_EDGE * edge.sum():
        return False
    inside, whole = (filled(grown(small_xy, share), change.after.shape) for share in (0.75, 1.1))
    rim = whole & ~inside
    return bool(texture(change.after)[rim].sum() > texture(change.before)[rim].sum())


def has_a_face(small_xy: Quad, now: Picture, deck: Deck) -> bool:
    """In the snapshot `now`, is it printed on paper like the deck's, unlike a back or a betting card?"""
    inside = filled(grown(small_xy, 0.75), now.shape)
    if not inside.any() or np.percentile(texture(now)[inside], 95) < LEAST_INK:
        return False
    if not deck.faces:
        return True
    paper = LEVELS[np.median([face.colours[::4, ::4] for face in deck.faces], axis=(0, 1, 2)).astype(np.uint8)]
    return bool(np.ptp(np.median(now[inside], axis=0) - paper) <= MOST_TINT)


def under_glare(moment: Moment, settling: Array) -> Array | None:
    """The corners of a card that has landed in a patch of glare, and shows only by a few new edges round that."""
    burnt = cv2.inRange(cv2.min(moment.change.before, moment.change.after), (int(LEVELS[BURNT_LEVEL]),) * 3, (255,) * 3)
    core = cv2.erode(cv2.medianBlur(burnt, 3), np.ones(moment.window(BURNT_SIDE), np.uint8))
    if not 0 < cv2.countNonZero(core) < moment.window(1.5)[0] ** 2:  # any larger, and it is a white table
        return None
    near = cv2.dilate(core, np.ones(moment.window(1.1), np.uint8)) > 0
    fringe = settling & near
    if fringe.sum() < LEAST_FRINGE * moment.window(1)[0] ** 2 or moment.change.reaches(near):
        return None
    box_xy, _ = enclose(fringe, moment.motion.scale, moment.table)
    spans = 1 / MOST_STRETCH**2 < moment.table.size(box_xy)[0] / moment.length < MOST_STRETCH
    # On the board, two horses either side of the glare would look the same.
    return box_xy if spans and not moment.table.on_board(box_xy.mean(axis=0)) else None

"""A new thing on the table that is like no card of the deck: is it a face-up card all the same?"""

import cv2
import numpy as np

from vision.cards.changes import LEVELS, Change, snapshot, texture
from vision.cards.deck import Deck
from vision.cards.shapes import filled, grown, sides
from vision.cards.table import Table
from vision.reading import Array, Picture

# Share of its enclosing rectangle that a card's outline fills. A mug's fills 0.79.
LEAST_FILL = 0.86
# How far its sides may be from a card's, as a factor.
MOST_STRETCH = 1.22
# Snapshot levels between its paper's hue and the deck's, above which it is a back or a betting card. Lamps give up to 25.
MOST_TINT = 34
# Mean texture, in snapshot levels, below which it is blank.
LEAST_PRINT = 1.5
# The grey level of glare that wipes out print, and the share of a card that it must cover.
BURNT_LEVEL, LEAST_BURNT = 245, 0.1


def enclose(blob: Array, scale: float, table: Table) -> tuple[Array, float]:
    """The tightest rectangle on the table round a blob of the small frame, and the share that the blob's hull fills.

    Its corners are in the frame, a long side first.
    """
    hull = table.from_frame((cv2.convexHull(cv2.findNonZero(blob.view(np.uint8))) + 0.5) / scale).astype(np.float32)
    box = cv2.boxPoints(cv2.minAreaRect(hull))
    length, height = sides(box)
    fill = cv2.contourArea(hull) / max(length * height, 1e-9)
    return table.to_frame(box if length >= height else box[[1, 2, 3, 0]]), fill


def card_sized(corners_xy: Array, fill: float, table: Table, length: float, deck: Deck) -> bool:
    stretch = np.array(table.sides(corners_xy)) / (length, length * deck.layout.aspect)
    return bool(fill >= LEAST_FILL and (stretch < MOST_STRETCH).all() and (stretch > 1 / MOST_STRETCH).all())


def printed(small: Picture, length_px: float) -> Array:
    """Mask of where a card of that length could be centred: it is not all blank there."""
    reach = int(0.6 * length_px) | 1
    return cv2.dilate(cv2.blur(texture(snapshot(small)), (3, 3)), np.ones((reach, reach), np.uint8)) > 2 * LEAST_PRINT


def has_arrived(small_xy: Array, change: Change) -> bool:
    """Has its edge appeared? If it has vanished, this is the bare patch where a card lay."""
    inside, whole = (filled(grown(small_xy, share), change.after.shape) for share in (0.75, 1.1))
    rim = whole & ~inside
    return bool(texture(change.after)[rim].sum() > texture(change.before)[rim].sum())


def has_a_face(small_xy: Array, now: Picture, deck: Deck) -> bool:
    """In the snapshot `now`, is it printed on paper like the deck's, unlike a back or a betting card?"""
    inside = filled(grown(small_xy, 0.75), now.shape)
    if not inside.any() or texture(now)[inside].mean() < LEAST_PRINT:
        return False
    if not deck.faces:
        return True
    paper = LEVELS[np.median([face.colours[::4, ::4] for face in deck.faces], axis=(0, 1, 2)).astype(np.uint8)]
    return bool(np.ptp(np.median(now[inside], axis=0) - paper) <= MOST_TINT)


def glares(small_xy: Array, small: Picture) -> bool:
    """Is part of the card, but not most of it, as white as the camera can show?"""
    burnt = small[filled(grown(small_xy, 0.9), small.shape)].min(axis=1) >= BURNT_LEVEL
    return bool(LEAST_BURNT < burnt.mean() < 1 - LEAST_BURNT)

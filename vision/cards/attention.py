"""Where on the table a new card is worth looking for. Masks are of the small frame and mark cards' centres."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.changes import Change
from vision.cards.plane import Plane
from vision.geometry import filled, grown
from vision.motion import Motion
from vision.reading import Array, Frame, Quad

# Seconds of stillness before a card is read: one quiet sample.
QUIET_S = 0.1
# Seconds between tries at a place next to something that keeps moving.
FIDGET_RETRY_S = 0.6
# Window sides in card lengths: all of a card at any angle, most of its print, and the part that it surely covers.
WIDE, MIDDLING, NARROW = 1.1, 0.85, 0.55
# Share of a window whose detail must differ: on a pile it may be one horse and its number.
LEAST_REPRINTED = 0.025
# Shares of one that a card away from the piles alters, and fills with new print. A fainter one is found as it settles.
ALTERED_ELSEWHERE, PRINTED_ELSEWHERE = 0.7, 0.25
PRINTED_FAINTLY = 0.08


@dataclass(frozen=True, eq=False)
class Moment:
    """One frame, with what the watcher knows of it."""

    frame: Frame
    motion: Motion
    table: Plane
    change: Change  # since the table last lay settled
    length: float  # of a card, on the table

    def to_small(self, xy: Array) -> Array:
        return (xy + 0.5) * self.motion.scale - 0.5

    def mask(self, corners_xy: Quad, share: float = 1.0) -> Array:
        return filled(self.to_small(grown(corners_xy, share)), self.motion.still_for.shape)

    def rest_of(self, corners_xy: Quad) -> float:
        """Seconds for which a card there has lain still."""
        return float(self.motion.still_for[self.mask(corners_xy, 0.8)].min(initial=np.inf))

    def window(self, lengths: float) -> tuple[int, int]:
        side = int(lengths * self.length * self.table.unit_px * self.motion.scale) | 1
        return side, side

    def covers(self, mask: Array, share: float, lengths: float = NARROW) -> Array:
        """Where a mask of 0 and 1 covers more than that share of a window."""
        return cv2.blur(mask * np.uint8(255), self.window(lengths)) > round(255 * share)

    def new_on_pile(self, where: Array) -> Array:
        """The part of `where` that has changed as a pile does under a new card."""
        return where & self.covers(self.change.reprinted, LEAST_REPRINTED, MIDDLING) if where.any() else where

    def new_elsewhere(self, where: Array) -> Array:
        """Away from the piles, a card alters all it covers, unlike a horse, and has print, unlike a hand."""
        where = where & self.covers(self.change.altered, ALTERED_ELSEWHERE)
        return where & self.covers(self.change.fresh_print, PRINTED_ELSEWHERE) if where.any() else where

    def new_however_faint(self, where: Array) -> Array:
        """A card as dark as the table, or on a pile not known yet, shows by its print alone. So do many horses."""
        return where & self.covers(self.change.fresh_print, PRINTED_FAINTLY, MIDDLING) if where.any() else where


class Attention:
    """Remembers what has been moved over until it comes to rest."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.waiting = False
        self._due = np.zeros(shape, np.uint8)
        self._tried = np.zeros(shape, np.uint8)  # lately, though something still moves nearby
        self._tried_since = -np.inf

    def come_to_rest(self, moment: Moment, stirred: Array) -> Array:
        """The places to look at now, given what has `stirred` since the last look."""
        wide, narrow = (np.ones(moment.window(lengths), np.uint8) for lengths in (WIDE, NARROW))
        moving = cv2.compare(moment.motion.still_for, QUIET_S, cv2.CMP_LT)
        restless = cv2.dilate(moving, wide)
        if moment.frame.time - self._tried_since > FIDGET_RETRY_S:
            self._tried, self._tried_since = np.zeros_like(self._tried), moment.frame.time
        due = self._due | cv2.dilate(stirred, wide)
        ready = due & ~cv2.dilate(moving, narrow) & ~(self._tried & restless)
        self._due, self._tried = due & restless, self._tried | ready
        self.waiting = bool(cv2.countNonZero(self._due))
        return ready > 0

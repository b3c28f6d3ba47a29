"""Watches the table for cards that land."""

from collections import deque
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.board import Board
from vision.cards import strangers
from vision.cards.changes import LEAST_REPRINT, Change, snapshot, texture
from vision.cards.deck import Deck
from vision.cards.naming import Match
from vision.cards.piles import Arrival, Piles
from vision.cards.search import guess_poses, read_guesses
from vision.cards.shapes import filled, grown, overlap
from vision.cards.table import Table
from vision.reading import Array, CardSeen, Frame
from vision.stillness import Motion

# Seconds between looks while anything stirs, and of stillness before a card is read.
LOOK_EVERY_S, QUIET_S = 0.2, 0.1
# Seconds of stillness after which a change is part of the table: one that stands alone, and one that may be an arm.
SETTLED_S, ARM_SETTLED_S = 0.5, 4.0
# A change over this share of the frame is no arm, but a bump or another lamp.
WHOLE_SCENE = 0.3
# Seconds between tries at a place next to something that keeps moving, and at a card that could not be named.
FIDGET_RETRY_S, UNNAMED_RETRY_S = 0.6, 1.5
# A card's length in board lengths: assumed until one is read, and its limits.
USUAL_LENGTH, LENGTHS = 0.17, (0.08, 0.5)
# Frame px along the smallest card worth trying to read.
LEAST_LENGTH_PX = 36
# A card's length as multiples of its blob's: shadows add to a blob, and on a pile only the print changes.
BLOB_TO_CARD = (0.8, 0.93, 1.08, 1.27, 1.5)
# Share of a card-sized window whose detail must differ: on a pile it may be one horse and its number.
LEAST_REPRINTED = 0.04
# Shares of that window that a card away from the piles alters, and fills with new print. Fainter ones wait to settle.
ALTERED_ELSEWHERE, PRINTED_ELSEWHERE = 0.7, 0.25
# The sweep's score from which a pose is fitted.
LEAST_GUESS = 0.66
# Card lengths around a new card within which the first frame is searched for it.
SURVEY_REACH = 3


@dataclass(frozen=True, eq=False)
class Look:
    """One moment, as the watcher sees it."""

    frame: Frame
    motion: Motion
    table: Table
    change: Change

    def to_small(self, xy: Array) -> Array:
        return (xy + 0.5) * self.motion.scale - 0.5

    def mask(self, corners_xy: Array, share: float = 1.0) -> Array:
        return filled(self.to_small(grown(corners_xy, share)), self.motion.still_for.shape)


class CardWatcher:
    """Reports each card once, when it has landed and lies uncovered. It needs about 7 frames a second."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._lengths: deque[float] = deque(maxlen=9)
        self._track: str | None = None
        self._opening: Frame | None = None
        self._piles = Piles()

    def set_deck(self, deck: Deck) -> None:
        """Use another deck from now on. A card that could not be named is tried again."""
        self._deck = deck
        self._retry_at = 0.0

    def lying(self, id: str) -> bool | None:
        """True if the card is in view or under later cards, False once taken away, None if there's no telling."""
        return self._piles.lying(id)

    def see(self, frame: Frame, motion: Motion, board: Board) -> list[CardSeen]:
        """The cards that have landed since the last call, earliest first."""
        if self._opening is None or self._settled.shape != motion.small.shape:
            self._begin(frame, motion)
            return []
        if board.name != self._track:  # the other side's picture may be cropped differently
            self._track = board.name
            self._lengths.clear()
        elapsed = frame.time - self._looked_at
        if 0 <= elapsed < LOOK_EVERY_S:
            return []
        self._looked_at = frame.time
        stirred = cv2.compare(motion.still_for, max(elapsed - 0.01, QUIET_S), cv2.CMP_LT)
        if not cv2.countNonZero(stirred) and not self._waiting and frame.time < min(self._settle_at, self._retry_at):
            return []
        look = Look(frame, motion, Table.under(board), Change(self._settled, snapshot(motion.small)))
        ready = self._ready(look, stirred)
        landed = self._take_in(look, self._search(look, ready)) if self._lengths else []
        if self._piles.check(look.change.after, ready, frame.time):
            self._taken_at = frame.time
        if cv2.countNonZero(stirred):
            self._settle_at = min(self._settle_at, frame.time + SETTLED_S / 2)
        if frame.time >= self._settle_at:
            landed += self._settle(self._afresh(look))
        if frame.time >= self._retry_at:
            landed += self._retry(self._afresh(look))
        return landed

    def _begin(self, frame: Frame, motion: Motion) -> None:
        self._opening = Frame(frame.time, frame.image.copy())
        self._settled = self._opening_snapshot = snapshot(motion.small)
        self._piles = Piles()
        shape = motion.still_for.shape
        self._surveyed = np.zeros(shape, bool)
        self._due = np.zeros(shape, np.uint8)  # centres of cards that something has moved over
        self._tried = np.zeros(shape, np.uint8)  # those tried lately though something still moves beside them
        self._waiting = False
        self._looked_at = self._tried_at = frame.time
        self._settle_at = self._retry_at = np.inf
        self._taken_at = -np.inf

    @property
    def _length(self) -> float:
        return sorted(self._lengths)[len(self._lengths) // 2] if self._lengths else USUAL_LENGTH

    def _window(self, look: Look, lengths: float) -> tuple[int, int]:
        side = int(lengths * self._length * look.table.unit_px * look.motion.scale) | 1
        return side, side

    def _afresh(self, look: Look) -> Look:
        unchanged = look.change.before is self._settled
        return look if unchanged else replace(look, change=Change(self._settled, look.change.after))

    def _ready(self, look: Look, stirred: Array) -> Array:
        """Mask of the card centres that were disturbed and have now come to rest."""
        wide, narrow = (np.ones(self._window(look, lengths), np.uint8) for lengths in (1.1, 0.6))
        moving = cv2.compare(look.motion.still_for, QUIET_S, cv2.CMP_LT)
        restless = cv2.dilate(moving, wide)
        if look.frame.time - self._tried_at > FIDGET_RETRY_S:
            self._tried, self._tried_at = np.zeros_like(self._tried), look.frame.time
        due = self._due | cv2.dilate(stirred, wide)
        ready = due & ~cv2.dilate(moving, narrow) & ~(self._tried & restless)
        self._due, self._tried = due & restless, self._tried | ready
        self._waiting = bool(cv2.countNonZero(self._due))
        return ready > 0

    def _reprinted(self, look: Look, change: Change) -> Array:
        """Mask of the centres around which enough print has changed for a new card."""
        return self._share(look, change.reprinted, 0.6) > 255 * LEAST_REPRINTED

    def _share(self, look: Look, mask: Array, lengths: float) -> Array:
        """How much of the window round each px a mask covers, from 0 to 255."""
        return cv2.blur(mask * np.uint8(255), self._window(look, lengths))

    def _search(self, look: Look, where: Array) -> list[Match]:
        if not where.any():
            return []
        change = look.change
        on_pile = np.zeros_like(where)
        for card in self._piles.tops:
            on_pile |= card.mask(1.1)
        # Away from the piles, a card alters all it covers, unlike a horse, and has print, unlike a hand.
        fresh_print = change.reprinted & (texture(change.after) > LEAST_REPRINT)
        elsewhere = self._share(look, change.altered, 0.5) > 255 * ALTERED_ELSEWHERE
        elsewhere &= self._share(look, fresh_print, 0.5) > 255 * PRINTED_ELSEWHERE
        where = where & (elsewhere | (on_pile & self._reprinted(look, change)))
        return self._read(look.frame, look, where, [self._length])

    def _read(self, frame: Frame, look: Look, where: Array, lengths: list[float]) -> list[Match]:
        if not where.any():
            return []
        guesses = [
            guess
            for length in lengths
            for guess in guess_poses(frame.image, where, look.table, length, self._deck, LEAST_GUESS)
        ]
        guesses.sort(key=lambda guess: -guess.score)
        return read_guesses(frame.image, guesses, look.table, self._deck)

    def _take_in(self, look: Look, matches: list[Match]) -> list[CardSeen]:
        """Of the named cards, report those that are new."""
        still_for = look.motion.still_for
        named = [(still_for[look.mask(m.corners_xy, 0.8)].min(initial=np.inf), m) for m in matches if m.named]
        landed = []
        for rest, match in sorted(named, key=lambda pair: -pair[0]):
            if rest < QUIET_S:
                continue
            self._lengths.append(look.table.sides(match.corners_xy)[0])
            self._survey(look, match)
            face = self._piles.unplayed_twin(match)
            arrival = self._piles.arrive(face, look.to_small(match.corners_xy), look.change, look.frame.time)
            if arrival is not Arrival.UNCLEAR:
                self._absorb(look, look.mask(match.corners_xy, 1.2))
            if arrival is Arrival.LANDED:
                landed.append(replace(match.seen(), id=face.id))
        return landed

    def _survey(self, look: Look, match: Match) -> None:
        """Find the cards that lay near this one in the first frame. That can't be done until their size is known."""
        where = look.mask(match.corners_xy, 2 * SURVEY_REACH) & ~self._surveyed
        where &= self._reprinted(look, Change(self._opening_snapshot, look.change.after)) | look.mask(
            match.corners_xy, 0.3
        )
        self._surveyed |= where
        assert self._opening is not None
        for old in self._read(self._opening, look, where, [self._length]):
            small_xy = look.to_small(old.corners_xy)
            if old.named and not any(card.under is None for card in self._piles.at(small_xy)):
                self._piles.add_old(old.faces[0], small_xy, self._opening_snapshot, look.frame.time)

    def _absorb(self, look: Look, mask: Array) -> None:
        self._settled = Change(self._settled, look.change.after).absorbed(mask)

    def _settle(self, look: Look) -> list[CardSeen]:
        """Take what has lain still for a while as part of the table, after a last look for a card in it."""
        labels, stats = look.change.blobs
        still_for = look.motion.still_for
        least_area = 0.12 * self._window(look, 1)[0] ** 2
        whole_scene = stats[1:, cv2.CC_STAT_AREA].sum() > WHOLE_SCENE * labels.size
        self._settle_at = np.inf
        landed: list[CardSeen] = []
        settled = np.zeros(labels.shape, bool)
        for label, (left, top, width, height, area) in enumerate(stats[1:].tolist(), 1):
            box = np.s_[top : top + height, left : left + width]
            blob, arm = labels[box] == label, look.change.reaching_in[label]
            rests = still_for[box] >= (ARM_SETTLED_S if arm and not whole_scene else SETTLED_S)
            if arm:
                settled[box] |= blob & rests
            if not rests[blob].all():
                self._settle_at = look.frame.time + SETTLED_S * (1 if arm else 0.5)
            elif not arm:
                settled[box] |= blob
                if area >= least_area:
                    landed += self._inspect(look, labels == label)
        self._absorb(look, settled | ((labels == 0) & (still_for >= ARM_SETTLED_S)))
        return landed

    def _inspect(self, look: Look, blob: Array) -> list[CardSeen]:
        """A change that no named card explains: a card of a size not yet known, one that can't be named, or no card."""
        box_xy, fill = strangers.enclose(blob, look.motion.scale, look.table)
        extent, height = look.table.sides(box_xy)
        least = max(LENGTHS[0], LEAST_LENGTH_PX / look.table.unit_px)
        length = self._length if self._lengths else float(np.clip(extent, least, LENGTHS[1]))
        sized = strangers.card_sized(box_xy, fill, look.table, length, self._deck)
        if not self._lengths:
            lengths = [extent * factor for factor in BLOB_TO_CARD if least <= extent * factor <= LENGTHS[1]]
        elif sized:
            lengths = [length * 0.87, length, length * 1.15]
        else:
            lengths = [length] if height > 0.25 * length and extent > 0.45 * length else []
        matches = self._read(look.frame, look, look.mask(box_xy, 0.55), lengths)
        if any(match.named for match in matches):
            return self._take_in(look, matches)
        if look.frame.time - self._taken_at < 4 * SETTLED_S and not matches:
            return []
        return self._report_unnamed(look, matches[0] if matches else None, box_xy if sized else None)

    def _report_unnamed(self, look: Look, match: Match | None, box_xy: Array | None) -> list[CardSeen]:
        if match and match.resembles and look.change.reprinted[look.mask(match.corners_xy)].mean() > LEAST_REPRINTED:
            seen, small_xy = match.seen(), look.to_small(match.corners_xy)
            for card in self._piles.at(small_xy):
                if match.glare or card.face is None or card.face.id in seen.likely:
                    return []  # the same card, with glare or a sweet on it
        elif box_xy is not None:
            seen, small_xy = CardSeen(None, box_xy), look.to_small(box_xy)
            arrived = self._piles.beneath(small_xy) or strangers.has_arrived(small_xy, look.change)
            if not (arrived and strangers.has_a_face(small_xy, look.change.after, self._deck)):
                return []
        else:
            return []
        if self._piles.disturbed(small_xy, look.change):
            return []
        self._piles.lay(None, small_xy, look.change)
        self._retry_at = look.frame.time + UNNAMED_RETRY_S / 3
        return [seen]

    def _retry(self, look: Look) -> list[CardSeen]:
        """Glare and focus change without any movement, so read the unnamed top cards again."""
        unnamed = [card for card in self._piles.tops if card.face is None]
        self._retry_at = look.frame.time + UNNAMED_RETRY_S if unnamed else np.inf
        landed = []
        for card in unnamed:
            length = look.table.sides(card.corners_xy / look.motion.scale)[0]
            matches = self._read(look.frame, look, card.mask(0.3), [length])
            on_top = [match for match in matches if overlap(look.to_small(match.corners_xy), card.corners_xy) > 0.8]
            landed += self._take_in(look, on_top)
        return landed

"""Watches the table for cards that land."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.cards import unknown
from vision.cards.attention import LEAST_REPRINTED, MIDDLING, QUIET_S, Attention, Moment
from vision.cards.changes import Change, snapshot
from vision.cards.deck import Deck
from vision.cards.naming import Match
from vision.cards.piles import Arrival, Piles
from vision.cards.plane import Plane
from vision.cards.search import LENGTHS, read_places
from vision.geometry import overlap
from vision.motion import Motion
from vision.reading import Array, CardSeen, Frame, Picture, Quad

# Seconds between looks while anything stirs.
LOOK_EVERY_S = 0.2
# Seconds of stillness after which a change is part of the table: one that stands alone, and one that may be an arm.
SETTLED_S, ARM_SETTLED_S = 0.5, 4.0
# A change over this share of the frame is no arm, but a bump or another lamp.
WHOLE_SCENE = 0.3
# Seconds between tries at a card that could not be named, at first and at most.
RETRY_S = (0.5, 3.0)
# Seconds after a card is taken away in which a card-sized change is the gap that it left.
GAP_S = 2.0
# The least area of a change that may be a card, in squared card lengths.
LEAST_BLOB = 0.12
# The least length and breadth of one, in card lengths. A horse with its shadow is less.
PART_OF_CARD = (0.75, 0.35)
# The range of a card's length, in lengths of its blob: shadows add to a blob, and on a pile only the print changes.
BLOB_TO_CARD = (0.8, 0.93, 1.08, 1.27, 1.5)
# The sweep's score from which a pose is fitted: anywhere, on a pile while hands are about, and where a card must be.
LEAST_SCORE, LEAST_ON_PILE, LEAST_IF_EXPECTED = 0.75, 0.68, 0.58
# The same once horses have moved and no card has been seen: shade and a dim room take much off a card's score.
LEAST_IF_MISSED = 0.45
# So many of the likeliest lengths are swept until a card has been named, and so many for a missed card.
USUAL_SIZES, MISSED_SIZES = 3, 7
# After so many searches of a place in vain, the next waits until it has been still for so many seconds.
BACK_OFF = ((3, 1.2), (9, 3.0))
# Snapshot levels within which a place looks as before, and the most seconds for which a card can have lain unseen.
AS_BEFORE, OLDEST_S = 10, 12.0
# Card lengths around a new card within which the first frame is searched for older ones.
OLD_CARDS_REACH = 3


class CardWatcher:
    """Reports each card once, when it has landed and lies uncovered. It needs about 7 frames a second."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._lengths: deque[float] = deque(maxlen=9)  # of the last cards named, on the table
        self._track: object = None
        self._settled: Picture = np.empty(0, np.uint8)  # a snapshot of the table without hands
        self._searched = self._settled  # one in which every card has been searched for closely
        self._looked_at = self._settle_at = self._retry_at = float("inf")
        self._piles = Piles()
        self._as_before: Array = np.empty(0)
        self._as_before_at: Array = np.empty(0)
        self._handled: Array = np.empty(0)

    def set_deck(self, deck: Deck) -> None:
        """Use another deck from now on. A card that could not be named is tried again."""
        self._deck = deck
        self._retry_at = -np.inf

    def lying(self, id: str) -> bool | None:
        """True if the card is in view or under later cards, False once taken away, None if there's no telling."""
        return self._piles.lying(id)

    def see(self, frame: Frame, motion: Motion, board: Board) -> list[CardSeen]:
        """The cards that have landed since the last call, earliest first."""
        if self._settled.shape != motion.small.shape:
            self._begin(frame, motion)
            return []
        if (board.name, board.picture.shape) != self._track:  # the other side may be cropped differently
            self._track = board.name, board.picture.shape
            self._lengths.clear()
        elapsed = frame.time - self._looked_at
        if 0 <= elapsed < LOOK_EVERY_S:
            return []
        self._looked_at = frame.time
        stirred = cv2.compare(motion.still_for, max(0.99 * elapsed, QUIET_S), cv2.CMP_LT)
        if cv2.countNonZero(stirred):
            self._settle_at = min(self._settle_at, frame.time + SETTLED_S)
        elif not self._attention.waiting and frame.time < min(self._settle_at, self._retry_at):
            self._as_before_at[self._as_before] = frame.time
            return []
        moment = self._moment(frame, motion, board, self._settled)
        before, after = (cv2.extractChannel(each, 1) for each in (self._settled, moment.change.after))
        self._as_before = cv2.compare(cv2.absdiff(before, after), AS_BEFORE, cv2.CMP_LT) > 0
        self._handled[:], self._board_xy = False, board.corners_xy
        self._as_before_at[self._as_before] = frame.time
        at_rest = self._attention.come_to_rest(moment, stirred)
        self._rested |= at_rest
        landed = []
        if (on_pile := at_rest & self._piles.area(at_rest.shape)).any():
            landed = self._search(moment, moment.new_on_pile(on_pile), LEAST_ON_PILE)
            self._check(moment, on_pile)
        if frame.time >= self._settle_at:
            landed += self._settle(self._since_settled(moment))
        if frame.time >= self._retry_at:
            landed += self._retry(self._since_settled(moment))
        return landed

    def look_again(self, frame: Frame, motion: Motion, board: Board, most_age_s: float) -> list[CardSeen]:
        """A card seems to have been missed. Searches whatever is still, and has changed since the last time."""
        moment = self._moment(frame, motion, board, self._searched)
        still = ~moment.covers((motion.still_for < QUIET_S).view(np.uint8), 0)
        on_pile = moment.covers(self._piles.area(still.shape).view(np.uint8), 0, MIDDLING)
        among_horses = moment.mask(board.corners_xy, 0.8) & ~on_pile
        where = moment.new_on_pile(still & on_pile) | moment.new_however_faint(still & ~among_horses)
        where |= moment.new_elsewhere(still & among_horses)
        sizes = [moment.length] if self._lengths else LENGTHS[:MISSED_SIZES]
        landed = self._report_new(moment, self._read(moment, where, sizes, LEAST_IF_MISSED))
        self._searched = moment.change.absorbed(still & ~moment.covers((~still).view(np.uint8), 0, MIDDLING))
        return [replace(card, age_s=min(most_age_s, OLDEST_S)) for card in landed]

    def _moment(self, frame: Frame, motion: Motion, board: Board, before: Picture) -> Moment:
        length = sorted(self._lengths)[len(self._lengths) // 2] if self._lengths else LENGTHS[0]
        return Moment(frame, motion, Plane.under(board), Change(before, snapshot(motion.small)), length)

    def _begin(self, frame: Frame, motion: Motion) -> None:
        self._first_frame = Frame(frame.time, frame.image.copy())
        self._settled = self._searched = self._first_snapshot = snapshot(motion.small)
        self._piles = Piles()
        self._attention = Attention(motion.still_for.shape)
        self._old_searched = np.zeros(motion.still_for.shape, bool)
        self._rested = self._old_searched.copy()  # places that have come to rest since the table was last settled
        self._as_before = ~self._old_searched  # places that look as they did when the table last lay settled
        self._as_before_at = np.full(motion.still_for.shape, frame.time)
        self._handled = self._old_searched.copy()  # cards that were named in this look, and could not be taken in yet
        self._failures = np.zeros(motion.still_for.shape, np.int32)  # searches in a row that found no card there
        self._looked_at = frame.time
        self._settle_at = self._retry_at = np.inf
        self._taken_at = self._unnamed_at = -np.inf

    def _since_settled(self, moment: Moment) -> Moment:
        unchanged = moment.change.before is self._settled
        return moment if unchanged else replace(moment, change=Change(self._settled, moment.change.after))

    def _absorb(self, moment: Moment, mask: Array) -> None:
        self._settled = Change(self._settled, moment.change.after).absorbed(mask)

    def _check(self, moment: Moment, where: Array) -> None:
        if self._piles.check(moment.change, where, moment.frame.time):
            self._taken_at = moment.frame.time

    def _read(self, moment: Moment, where: Array, lengths: Sequence[float], least: float) -> list[Match]:
        return read_places(moment.frame, where, moment.table, lengths, self._deck, least)

    def _sizes(self, moment: Moment) -> Sequence[float]:
        return [moment.length] if self._lengths else LENGTHS[:USUAL_SIZES]

    def _search(self, moment: Moment, where: Array, least: float) -> list[CardSeen]:
        matches = self._read(moment, where, self._sizes(moment), least)
        landed = self._report_new(moment, matches)
        # In brisk play the table may not settle before the next card lands, which would then be reported first.
        for match in matches:
            if match.whole and not match.named and moment.rest_of(match.corners_xy) >= QUIET_S:
                landed += self._report_alike(moment, match)
        return landed

    def _report_new(self, moment: Moment, matches: list[Match]) -> list[CardSeen]:
        """Of the named cards, report those that are new."""
        named = [(moment.rest_of(match.corners_xy), match) for match in matches if match.named]
        landed = []
        for rest, match in sorted(named, key=lambda pair: -pair[0]):
            if rest < QUIET_S:
                self._try_again(moment, match)
                continue
            self._lengths.append(moment.table.size(match.corners_xy)[0])
            self._find_old_cards(replace(moment, length=self._lengths[-1]), match)
            face = self._piles.unplayed_twin(match)
            arrival = self._piles.arrive(face, moment.to_small(match.corners_xy), moment.change, moment.frame.time)
            age_s = self._age_s(moment, match.corners_xy)
            if arrival is not Arrival.UNCLEAR:
                self._absorb(moment, card := moment.mask(match.corners_xy, 1.2))
                self._searched = Change(self._searched, moment.change.after).absorbed(card)
            else:
                self._try_again(moment, match)
            if arrival is Arrival.LANDED:
                landed.append(replace(match.seen(), id=face.id, age_s=age_s))
        return landed

    def _try_again(self, moment: Moment, match: Match) -> None:
        """A card with a hand still on it must not settle into the table unreported."""
        self._rested |= moment.mask(match.corners_xy, 0.3)
        self._handled |= moment.mask(match.corners_xy, 1.2)
        self._settle_at = min(self._settle_at, moment.frame.time + SETTLED_S)

    def _age_s(self, moment: Moment, corners_xy: Quad) -> float:
        """An arm that lays a card often lies over it for the whole turn."""
        new = moment.mask(corners_xy) & ~self._as_before
        since = float(np.median(self._as_before_at[new])) if new.any() else moment.frame.time
        return min(moment.frame.time - since, OLDEST_S)

    def _find_old_cards(self, moment: Moment, match: Match) -> None:
        """Find the cards that lay near this one in the first frame. That can't be done until their size is known."""
        changed = moment.covers(Change(self._first_snapshot, moment.change.after).reprinted, LEAST_REPRINTED)
        where = (changed & moment.mask(match.corners_xy, 2 * OLD_CARDS_REACH)) | moment.mask(match.corners_xy, 0.3)
        where &= ~self._old_searched
        self._old_searched |= where
        for old in self._read(replace(moment, frame=self._first_frame), where, [moment.length], LEAST_ON_PILE):
            small_xy = moment.to_small(old.corners_xy)
            if old.named and not any(card.under is None for card in self._piles.at(small_xy)):
                self._piles.add_old(old.faces[0], small_xy, self._first_snapshot, moment.frame.time)

    def _settle(self, moment: Moment) -> list[CardSeen]:
        """Take what has lain still for a while as part of the table, after a last look for a card in it."""
        change, still_for = moment.change, moment.motion.still_for
        # The first card teaches the size of all, so it is worth a wider search.
        new = moment.new_elsewhere if self._lengths else moment.new_however_faint
        held = moment.covers((still_for < QUIET_S).view(np.uint8), 0) | self._backed_off(moment)
        where = new(self._rested & ~held) | moment.new_however_faint(
            self._rested & ~held & ~moment.mask(self._board_xy)
        )
        self._rested &= held
        landed = self._search(moment, where, LEAST_SCORE)
        self._failures[where] = 0 if landed else self._failures[where] + 1
        changed = np.flatnonzero(change.blobs)
        blobs, rests = change.blobs.ravel()[changed], still_for.ravel()[changed]
        in_arm = change.reaching_in[blobs]
        arms_rest_s = SETTLED_S if len(changed) > WHOLE_SCENE * still_for.size else ARM_SETTLED_S
        # An island settles whole, and an arm or a shadow bit by bit.
        restless = np.where(in_arm, rests < arms_rest_s, np.isin(blobs, blobs[rests < SETTLED_S]))
        waiting = restless.any() or self._attention.waiting or self._rested.any()
        self._settle_at = moment.frame.time + SETTLED_S if waiting else np.inf
        if restless.all():
            return landed
        least_area = LEAST_BLOB * moment.window(1)[0] ** 2
        large = np.flatnonzero(np.bincount(blobs[~restless & ~in_arm]) >= least_area)
        for blob in large:
            landed += self._inspect(self._since_settled(moment), change.blobs == blob)
        settling, specks = np.zeros((2, *still_for.shape), bool)
        settling.flat[changed[~restless]] = specks.flat[changed[~restless & ~np.isin(blobs, large)]] = True
        if specks.sum() >= LEAST_REPRINTED * moment.window(1)[0] ** 2:
            landed += self._inspect_specks(self._since_settled(moment), specks)
        if self._lengths and not landed and moment.frame.time - self._taken_at > GAP_S:
            box_xy = unknown.under_glare(moment, settling)
            if box_xy is not None and not self._piles.in_view(moment.to_small(box_xy), change):
                landed = self._report_unnamed(moment, CardSeen(None, box_xy, glare=True))
        self._absorb(moment, (settling | ((change.blobs == 0) & (still_for >= ARM_SETTLED_S))) & ~self._handled)
        self._check(self._since_settled(moment), settling)
        return landed

    def _backed_off(self, moment: Moment) -> Array:
        """Places that are searched in vain again and again, as where a player holds their cards, and not calm yet."""
        backed_off = np.zeros(self._failures.shape, bool)
        for searches, calm_s in BACK_OFF:
            if (failed := self._failures >= searches).any():
                backed_off |= failed & moment.covers((moment.motion.still_for < calm_s).view(np.uint8), 0, MIDDLING)
        return backed_off

    def _inspect(self, moment: Moment, blob: Array) -> list[CardSeen]:
        """A change that no named card explains: a card of a size not yet known, one that can't be named, or no card."""
        box_xy, fill = unknown.enclose(blob, moment.motion.scale, moment.table)
        extent, height = moment.table.size(box_xy)
        length = moment.length if self._lengths else float(np.clip(extent, min(LENGTHS), max(LENGTHS)))
        sized = unknown.card_sized(box_xy, fill, moment.table, length, self._deck)
        on_pile = bool(self._piles.beneath(moment.to_small(box_xy)))
        if not self._lengths:
            lengths = [extent * factor for factor in BLOB_TO_CARD if min(LENGTHS) <= extent * factor <= max(LENGTHS)]
        elif sized:  # far from the board, the lens changes a card's size
            lengths = [length * 0.87, length, length * 1.15]
        else:
            large = extent > PART_OF_CARD[0] * length and height > PART_OF_CARD[1] * length
            lengths = [length] if on_pile or large else []
        where = moment.mask(box_xy, 1.3 if on_pile and not sized else 0.55)
        least = LEAST_IF_EXPECTED if sized or on_pile or not self._lengths else LEAST_ON_PILE
        matches = self._read(moment, where, lengths, least)
        if any(match.named for match in matches):
            partly_buried = [match for match in matches if match.resembles and not match.named]
            return [card for match in partly_buried for card in self._report_alike(moment, match)] + self._report_new(
                moment, matches
            )
        if matches and matches[0].resembles:
            return self._report_alike(moment, matches[0])
        small_xy = moment.to_small(box_xy)
        # On the board, a bunch of horses can have a card's shape.
        clear = not moment.table.on_board(box_xy.mean(axis=0))
        arrived = sized and (on_pile or (clear and unknown.has_arrived(small_xy, moment.change)))
        if arrived and moment.frame.time - self._taken_at > GAP_S:
            if matches and matches[0].glare:
                return self._report_unnamed(moment, matches[0].seen())
            if unknown.under_glare(moment, blob) is not None:
                return self._report_unnamed(moment, CardSeen(None, box_xy, glare=True))
            if unknown.has_a_face(small_xy, moment.change.after, self._deck):
                return self._report_unnamed(moment, CardSeen(None, box_xy))
        return []

    def _inspect_specks(self, moment: Moment, specks: Array) -> list[CardSeen]:
        """A faint card on a pile makes no blob of its own, nor does one in a shadow or by a resting hand."""
        near = moment.covers(specks.view(np.uint8), LEAST_REPRINTED, MIDDLING)
        where = moment.new_on_pile(near & self._piles.area(near.shape))
        matches = self._read(moment, where, self._sizes(moment), LEAST_IF_EXPECTED)
        matches += self._read(
            moment,
            moment.new_however_faint(near & ~where & ~self._backed_off(moment)),
            self._sizes(moment),
            LEAST_SCORE,
        )
        landed = self._report_new(moment, matches)
        for match in matches:
            if match.resembles and not match.named:
                landed += self._report_alike(moment, match)
        return landed

    def _report_alike(self, moment: Moment, match: Match) -> list[CardSeen]:
        """A card in the deck's style that can't be named, unless it is an old one with glare or a finger on it."""
        seen = match.seen()
        if moment.change.reprinted[moment.mask(match.corners_xy)].mean() < LEAST_REPRINTED:
            return []
        for card in self._piles.at(moment.to_small(match.corners_xy)):
            if card.face.id in seen.likely[: 3 if match.glare else 1] if card.face else card in self._piles.tops:
                return []
        return self._report_unnamed(moment, seen)

    def _report_unnamed(self, moment: Moment, seen: CardSeen) -> list[CardSeen]:
        small_xy = moment.to_small(seen.corners_xy)
        if self._piles.disturbed(small_xy, moment.change):
            return []
        self._piles.lay(None, small_xy, moment.change)
        self._unnamed_at = moment.frame.time
        self._retry_at = moment.frame.time + RETRY_S[0]
        return [replace(seen, age_s=self._age_s(moment, seen.corners_xy))]

    def _retry(self, moment: Moment) -> list[CardSeen]:
        """Glare and focus change without any movement, so read the unnamed top cards again, ever less often."""
        unnamed = [card for card in self._piles.tops if card.face is None]
        pause = float(np.clip(moment.frame.time - self._unnamed_at, *RETRY_S))
        self._retry_at = moment.frame.time + pause if unnamed else np.inf
        landed = []
        for card in unnamed:
            length = moment.table.size(card.corners_xy / moment.motion.scale)[0]
            matches = self._read(
                moment, card.mask(0.3), [moment.length if self._lengths else length], LEAST_IF_EXPECTED
            )
            on_top = [match for match in matches if overlap(moment.to_small(match.corners_xy), card.corners_xy) > 0.8]
            landed += self._report_new(moment, on_top)
        return landed

"""Which cards lie on the table, so that one seen again is not taken for one just played."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from vision.cards.changes import Change, texture
from vision.cards.deck import Face
from vision.cards.naming import Match
from vision.geometry import filled, gap, grown, overlap
from vision.reading import Array, Picture, Quad

# Card lengths within which a card is where it was, or has only been nudged.
SAME_POSE, NUDGE = 0.07, 0.2
# Share of a card that a later one covers when it buries it.
BURYING = 0.2
# A landing changes nothing around the card. Tidying changes more than this, as a share of the card's area.
MOST_DISTURBED = 0.08
# Share of a card's print that was already in view if the card has only been uncovered.
ALREADY_SHOWN = 0.4
# Share of a card's area that may differ from a snapshot that it still looks like.
ALIKE = 0.06
# Seconds for which a pile may be under someone's hands, or off the table, and come back. A new deal takes longer.
HANDLING_S, LIFTED_S = 10.0, 4.0
# Cards remembered: two deals.
MOST_CARDS = 60


class Arrival(Enum):
    LANDED = auto()
    OLD = auto()
    UNCLEAR = auto()  # an arm is too near to tell


@dataclass(eq=False)
class PileCard:
    face: Face | None  # None: it could not be named
    corners_xy: Quad  # in the small frame
    look: Picture  # a snapshot with the card in view
    under: Picture | None  # a snapshot from before it landed; None if it was there from the start
    hidden_since: float | None = None
    covers: list["PileCard"] = field(default_factory=list)
    gathered: bool = False  # it lies somewhere in a pile that has been moved

    def hidden_for(self, time: float) -> float:
        return 0.0 if self.hidden_since is None else time - self.hidden_since

    def mask(self, share: float = 0.9) -> Array:
        return filled(grown(self.corners_xy, share), self.look.shape)


class Piles:
    def __init__(self) -> None:
        self._cards: list[PileCard] = []  # in the order laid
        self._taken: set[str] = set()
        self._lifted: list[PileCard] = []  # just picked up, and perhaps only to be tidied
        self._lifted_at = -np.inf
        self._shifted: tuple[PileCard, float] | None = None  # the card last moved, and when

    @property
    def tops(self) -> list[PileCard]:
        buried = {id(lower) for card in self._cards for lower in card.covers}
        return [card for card in self._cards if id(card) not in buried]

    def lying(self, card_id: str) -> bool | None:
        for card in reversed(self._cards):
            if card.face and card.face.id == card_id:
                buried = (lower is card for upper in reversed(self._cards) for lower in upper.covers)
                return True if card.hidden_since is None or any(buried) else None
        return False if card_id in self._taken else None

    def area(self, shape: tuple[int, ...]) -> Array:
        """Mask of the top cards."""
        mask = np.zeros(shape, bool)
        for card in self.tops:
            mask |= card.mask(1.1)
        return mask

    def beneath(self, corners_xy: Quad) -> list[PileCard]:
        return [card for card in self._cards if overlap(card.corners_xy, corners_xy) > BURYING]

    def at(self, corners_xy: Quad) -> list[PileCard]:
        """The cards with just this pose, topmost first. The corners may start at any of the four."""
        ways = [np.roll(corners_xy, first, axis=0) for first in range(4)]
        return [card for card in self._cards[::-1] if min(gap(card.corners_xy, way) for way in ways) < SAME_POSE]

    def in_view(self, corners_xy: Quad, change: Change) -> bool:
        """Has a card at about this place been taken in at this very moment?"""
        return any(card.look is change.after for card in self.beneath(corners_xy))

    def unplayed_twin(self, match: Match) -> Face:
        """Of the cards that play like the match, one that is not on the table yet, if there is one."""
        laid = {card.face.id for card in self._cards if card.face}
        best = match.faces[0]
        return next((face for face in match.faces if face.value == best.value and face.id not in laid), best)

    def add_old(self, face: Face, corners_xy: Quad, look: Picture, time: float) -> None:
        """A card that lay there when watching began."""
        card = PileCard(face, corners_xy, look, None, time)
        for upper in self.beneath(corners_xy):
            upper.covers.append(card)
        self._cards.insert(0, card)

    def lay(self, face: Face | None, corners_xy: Quad, change: Change) -> None:
        under = change.before
        for card in self.at(corners_xy)[:1]:
            if card.face is None:  # it has become readable
                under = card.under if card.under is not None else under
                self._remove(card)
        self._cards.append(PileCard(face, corners_xy, change.after, under, covers=self.beneath(corners_xy)))
        self._lifted, self._shifted = [], None
        if len(self._cards) > MOST_CARDS:
            self._remove(self._cards[0])

    def arrive(self, face: Face, corners_xy: Quad, change: Change, time: float) -> Arrival:
        """Take in a card that was read where the table changed. `face` is the unplayed twin, if it has one."""
        alike = [card for card in self._cards if card.face and card.face.value == face.value]
        here = self.at(corners_xy) + [card for card in self.beneath(corners_xy) if card.gathered]
        for card in here:
            if card in alike and not self._long_out_of_view(card, time):
                self._uncover(card, corners_xy, change)
                return Arrival.OLD
        disturbed = self.disturbed(corners_xy, change)
        unplayed = all(card.face and card.face.id != face.id for card in alike)
        for card in self._just_moved(change, time):
            if card.face and card.face.value == face.value:
                # A twin laid across it has changed its look too, but leaves the rest of the pile alone.
                across = overlap(card.corners_xy, corners_xy) > BURYING and gap(card.corners_xy, corners_xy) > NUDGE
                if disturbed or not unplayed or not across:
                    self._shift(card, corners_xy, change, time)
                    return Arrival.OLD
        old = disturbed and (not unplayed or self._was_partly_visible(corners_xy, change))
        if old and change.reaches(filled(corners_xy, change.after.shape)):
            return Arrival.UNCLEAR
        self.lay(face, corners_xy, change)
        return Arrival.OLD if old else Arrival.LANDED

    def check(self, change: Change, due: Array, time: float) -> bool:
        """Look again at the top cards whose centre is in the mask `due`. True if any has been taken away."""
        now = change.after
        taken: list[PileCard] = []
        latest = self._cards[-1] if self._cards else None
        waiting = [card for card in self.tops if due[filled(grown(card.corners_xy, 0.2), due.shape)].any()]
        while waiting:
            card = waiting.pop()
            mask = card.mask()
            unlike = _share(Change(card.look, now).reprinted, mask)
            if unlike < ALIKE:
                card.hidden_since = None
                continue
            card.hidden_since = time if card.hidden_since is None else card.hidden_since
            earlier = {id(c.under): c.under for c in (card, *card.covers[:1], self._cards[0]) if c.under is not None}
            since = (Change(under, now) for under in earlier.values())
            bare = any(_share(other.altered | other.reprinted, mask) < min(ALIKE, unlike / 2) for other in since)
            if bare and not change.reaches(mask):  # a hand can be the colour of the table
                self._take(card)
                taken.append(card)
                waiting += [lower for lower in card.covers if lower in self.tops and lower not in waiting]
        if self._shifted and self._shifted[0] in self._cards and time - self._shifted[1] < LIFTED_S:
            self._gather(taken, self._shifted[0])
        elif taken and not (taken == [latest] and all(top.hidden_since is None for top in self.tops)):
            # The latest card alone, with all else in order, has been taken back and may be played again.
            self._lifted = taken + (self._lifted if time - self._lifted_at < LIFTED_S else [])
            self._lifted_at = time
        return bool(taken)

    def disturbed(self, corners_xy: Quad, change: Change) -> bool:
        """Has the pile changed around this card too?"""
        shape = change.after.shape
        pile = np.zeros(shape[:2], bool)
        for card in self._cards:
            if overlap(card.corners_xy, grown(corners_xy, 1.5)):
                pile |= card.mask(1.1)
        around = pile & ~filled(grown(corners_xy, 1.25), shape)
        return bool(change.reprinted[around].sum() > MOST_DISTURBED * filled(corners_xy, shape).sum())

    def _long_out_of_view(self, card: PileCard, time: float) -> bool:
        """Is it buried in a pile that has long been out of view? That pile may have been cleared and dealt again."""
        over = [top for top in self.tops if top is not card and overlap(top.corners_xy, card.corners_xy) > BURYING]
        return bool(over) and card not in self.tops and all(top.hidden_for(time) > HANDLING_S for top in over)

    def _just_moved(self, change: Change, time: float) -> Iterator[PileCard]:
        """The top cards that have only just left their place."""
        for card in self.tops:
            if card.hidden_since is None:
                if _share(Change(card.look, change.after).reprinted, card.mask()) >= ALIKE:
                    yield card
            elif card.hidden_for(time) < HANDLING_S:
                yield card
        if time - self._lifted_at < LIFTED_S:
            yield from (card for card in self._lifted if not any(card in upper.covers for upper in self._lifted))

    def _uncover(self, card: PileCard, corners_xy: Quad, change: Change) -> None:
        for upper in self._cards[self._cards.index(card) + 1 :]:
            if overlap(upper.corners_xy, corners_xy) > 2 * BURYING and not upper.gathered:
                self._take(upper)
        if card.gathered:
            self._remove(card)
            card.covers, card.gathered = self.beneath(corners_xy), False
            self._cards.append(card)
        card.corners_xy, card.look, card.hidden_since = corners_xy, change.after, None

    def _was_partly_visible(self, corners_xy: Quad, change: Change) -> bool:
        """Was this card, never seen whole, already sticking out of a pile that lay there from the start?"""
        if all(card.under is not None for card in self.beneath(corners_xy)):
            return False
        mask, detail = filled(grown(corners_xy, 0.85), change.after.shape), texture(change.after)
        return 1 - _share(change.reprinted, mask & (detail > np.median(detail[mask]))) > ALREADY_SHOWN

    def _shift(self, card: PileCard, corners_xy: Quad, change: Change, time: float) -> None:
        """The card has been moved, and the cards that were under it or have just vanished may have come along."""
        lifted = self._lifted if time - self._lifted_at < LIFTED_S else []
        along = [other for other in (*self._cards, *lifted) if other in lifted or other in card.covers]
        if card in self._cards:
            self._remove(card)
        below = self.beneath(corners_xy)
        if not below:
            card.under = change.before
        card.corners_xy, card.look, card.hidden_since, card.covers = corners_xy, change.after, None, below
        self._cards.append(card)
        self._gather([other for other in along if other is not card], card)
        self._lifted, self._shifted = [], (card, time)

    def _gather(self, cards: list[PileCard], top: PileCard) -> None:
        """Put them under `top`, in no known order or pose."""
        for card in cards:
            if card not in self._cards:
                card.covers = []
                self._cards.insert(self._cards.index(top), card)
            card.corners_xy, card.under, card.gathered = top.corners_xy, top.under, True
        top.covers = [card for card in self._cards if card in cards or card in top.covers]

    def _take(self, card: PileCard) -> None:
        self._remove(card)
        if card.face:
            self._taken.add(card.face.id)

    def _remove(self, card: PileCard) -> None:
        self._cards.remove(card)
        for upper in self._cards:
            upper.covers = [lower for lower in upper.covers if lower is not card]


def _share(mask: Array, within: Array) -> float:
    return float(mask[within].sum()) / max(int(within.sum()), 1)

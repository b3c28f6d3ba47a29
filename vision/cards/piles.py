"""Which cards lie on the table, so that one seen again is not taken for one just played."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from vision.cards.changes import Change, texture
from vision.cards.deck import Face
from vision.cards.naming import Match
from vision.cards.shapes import filled, gap, grown, overlap
from vision.reading import Array, Picture

# Card lengths within which a card is where it was.
SAME_POSE = 0.07
# Share of a card that a later one covers when it buries it.
BURYING = 0.2
# A landing changes nothing around the card. Tidying changes more than this, as a share of the card's area.
MOST_DISTURBED = 0.08
# Share of a card's print that was already in view if the card has only been uncovered.
ALREADY_SHOWN = 0.4
# Share of a card's area that may differ from a snapshot that it still looks like.
ALIKE = 0.06
# Seconds for which a pile may be in someone's hands and come back. Shuffling and dealing take longer.
HANDLING_S = 10.0
# Cards remembered: two deals.
MOST_CARDS = 60


class Arrival(Enum):
    LANDED = auto()
    OLD = auto()
    UNCLEAR = auto()  # an arm is too near to tell


@dataclass(eq=False)
class Laid:
    face: Face | None  # None: it could not be named
    corners_xy: Array  # in the small frame
    look: Picture  # a snapshot with the card in view
    under: Picture | None  # a snapshot from before it landed; None if it was there from the start
    hidden_since: float | None = None
    covers: list["Laid"] = field(default_factory=list)

    def mask(self, share: float = 0.9) -> Array:
        return filled(grown(self.corners_xy, share), self.look.shape)


class Piles:
    def __init__(self) -> None:
        self._cards: list[Laid] = []  # in the order laid
        self._taken: set[str] = set()
        self._lifted: list[Laid] = []  # the top cards of piles that were picked up whole

    @property
    def tops(self) -> list[Laid]:
        buried = {id(lower) for card in self._cards for lower in card.covers}
        return [card for card in self._cards if id(card) not in buried]

    def lying(self, card_id: str) -> bool | None:
        for card in reversed(self._cards):
            if card.face and card.face.id == card_id:
                return None if card.hidden_since is not None and card in self.tops else True
        return False if card_id in self._taken else None

    def area(self, shape: tuple[int, ...]) -> Array:
        """Mask of the top cards."""
        mask = np.zeros(shape, bool)
        for card in self.tops:
            mask |= card.mask(1.1)
        return mask

    def beneath(self, corners_xy: Array) -> list[Laid]:
        return [card for card in self._cards if overlap(card.corners_xy, corners_xy) > BURYING]

    def at(self, corners_xy: Array) -> list[Laid]:
        """The cards with just this pose, topmost first. A symmetric print may be read either way up."""
        ways = (corners_xy, corners_xy[[2, 3, 0, 1]])
        return [card for card in self._cards[::-1] if min(gap(card.corners_xy, way) for way in ways) < SAME_POSE]

    def unplayed_twin(self, match: Match) -> Face:
        """Of the cards that play like the match, one that is not on the table yet, if there is one."""
        laid = {card.face.id for card in self._cards if card.face}
        best = match.faces[0]
        return next((face for face in match.faces if face.value == best.value and face.id not in laid), best)

    def add_old(self, face: Face, corners_xy: Array, look: Picture, time: float) -> None:
        """A card that lay there when watching began."""
        card = Laid(face, corners_xy, look, None, time)
        for upper in self.beneath(corners_xy):
            upper.covers.append(card)
        self._cards.insert(0, card)

    def lay(self, face: Face | None, corners_xy: Array, change: Change) -> None:
        under = change.before
        for card in self.at(corners_xy)[:1]:
            if card.face is None:  # it has become readable
                under = card.under if card.under is not None else under
                self._remove(card)
        self._cards.append(Laid(face, corners_xy, change.after, under, covers=self.beneath(corners_xy)))
        self._lifted.clear()
        if len(self._cards) > MOST_CARDS:
            self._remove(self._cards[0])

    def arrive(self, face: Face, corners_xy: Array, change: Change, time: float) -> Arrival:
        """Take in a card that was read where the table changed. `face` is the unplayed twin, if it has one."""
        alike = [card for card in self._cards if card.face and card.face.value == face.value]
        for card in self.at(corners_xy):
            if card in alike and (card in self.tops or self._shown_before(card, change)):
                for upper in self._cards[self._cards.index(card) + 1 :]:
                    if overlap(upper.corners_xy, corners_xy) > 2 * BURYING:
                        self._take(upper)
                card.look, card.hidden_since = change.after, None
                return Arrival.OLD
        disturbed = self.disturbed(corners_xy, change)
        twin = all(card.face and card.face.id != face.id for card in alike)
        for card in (*self.tops, *self._lifted):
            if card.face and card.face.value == face.value and self._has_left(card, change, time):
                near = gap(card.corners_xy, corners_xy) < 3 * SAME_POSE
                if disturbed or near or not twin or overlap(card.corners_xy, corners_xy) < BURYING:
                    self._shift(card, corners_xy, change)
                    return Arrival.OLD
        if disturbed and (not twin or self._uncovered(corners_xy, change)):
            if change.reaches(filled(corners_xy, change.after.shape)):
                return Arrival.UNCLEAR
            self.lay(face, corners_xy, change)
            return Arrival.OLD
        self.lay(face, corners_xy, change)
        return Arrival.LANDED

    def check(self, change: Change, due: Array, time: float) -> bool:
        """Look again at the top cards whose centre is in the mask `due`. True if any has been taken away."""
        now = change.after
        taken: list[Laid] = []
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
        if len(taken) > 1:
            self._lifted = [card for card in taken if not any(card in upper.covers for upper in taken)]
        return bool(taken)

    def disturbed(self, corners_xy: Array, change: Change) -> bool:
        """Has the pile changed around this card too?"""
        shape = change.after.shape
        pile = np.zeros(shape[:2], bool)
        for card in self._cards:
            if overlap(card.corners_xy, grown(corners_xy, 1.5)):
                pile |= card.mask(1.1)
        around = pile & ~filled(grown(corners_xy, 1.25), shape)
        return bool(change.reprinted[around].sum() > MOST_DISTURBED * filled(corners_xy, shape).sum())

    def _shown_before(self, card: Laid, change: Change) -> bool:
        """Is a buried card really back in view, and not played again onto the same spot after a new deal?"""
        around = card.mask(1.8) & ~card.mask(1.1)
        return _share(Change(card.look, change.after).reprinted, around) <= _share(change.reprinted, around) + ALIKE / 2

    def _has_left(self, card: Laid, change: Change, time: float) -> bool:
        """Has a top card only just left its place?"""
        if card.hidden_since is not None:
            return time - card.hidden_since < HANDLING_S
        return _share(Change(card.look, change.after).reprinted, card.mask()) >= ALIKE

    def _uncovered(self, corners_xy: Array, change: Change) -> bool:
        """Was this card, never seen whole, already peeping out of a pile that lay there from the start?"""
        if all(card.under is not None for card in self.beneath(corners_xy)):
            return False
        mask, detail = filled(grown(corners_xy, 0.85), change.after.shape), texture(change.after)
        return 1 - _share(change.reprinted, mask & (detail > np.median(detail[mask]))) > ALREADY_SHOWN

    def _shift(self, card: Laid, corners_xy: Array, change: Change) -> None:
        """The card has been moved, and is now on top of whatever lies there."""
        if card in self._cards:
            self._remove(card)
        self._lifted = [other for other in self._lifted if other is not card]
        below = self.beneath(corners_xy)
        if not below:
            card.under = change.before
        card.covers = [lower for lower in self._cards if lower in below or lower in card.covers]
        card.corners_xy, card.look, card.hidden_since = corners_xy, change.after, None
        self._cards.append(card)

    def _take(self, card: Laid) -> None:
        self._remove(card)
        if card.face:
            self._taken.add(card.face.id)

    def _remove(self, card: Laid) -> None:
        self._cards.remove(card)
        for upper in self._cards:
            upper.covers = [lower for lower in upper.covers if lower is not card]


def _share(mask: Array, within: Array) -> float:
    return float(mask[within].sum()) / max(int(within.sum()), 1)

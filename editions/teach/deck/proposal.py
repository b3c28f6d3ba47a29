"""From photos of a spread deck to proposed cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from editions.edition import EditionError
from editions.teach.deck.colours import balanced, colour_chances
from editions.teach.deck.cutting import cut
from editions.teach.deck.numerals import step_chances
from editions.teach.deck.quads import sides
from editions.teach.deck.reader import read, stand_upright, turned
from editions.teach.deck.repeats import repeats
from editions.teach.deck.spread import Spread, find_spread
from editions.teach.deck.strips import Arrangement
from engine import DECK_SIZE, HORSES, Card, Move
from language import N_
from vision.reading import Array, Picture

CARD_LENGTH = 528  # px, the long side of a card's picture
SURE = 0.9  # the chance below which a colour or number is doubtful
RACE_CARD = 0.05  # the reader's chance below which the picture may be no race card at all
MIN_LENGTH = 110  # px in the photo: on a shorter card, pips run together
ODD_SHAPE = 0.08  # natural log; a photo whose cards are this much longer or squarer than the deck's is cut wrongly

HOW_TO_SPREAD = N_("Lay them face up on a plain table, not touching, and photograph them from above.")
ASKEW = N_("Check that it is cut along its edges.")
_COLOUR_DOUBTS = (N_("Check the left colour."), N_("Check the right-hand colour."))
_NUMBER_DOUBTS = (N_("Check the left number."), N_("Check the middle number."), N_("Check the right-hand number."))


class NoCardsError(EditionError):
    """A photo, or all of them, without a race card."""


@dataclass(frozen=True, eq=False)
class Proposal:
    card: Card
    picture: Picture  # upright, in its true proportions
    doubts: tuple[str, ...] = ()  # short sentences
    photo: int = 0  # which photo it is in, from 0
    place: int = 0  # its place among that photo's cards
    corners: Array = field(default_factory=lambda: np.zeros((0, 2)))  # in the photo, clockwise from its top left

    @property
    def doubtful(self) -> bool:
        return bool(self.doubts)

    def to_json(self) -> dict[str, Any]:
        left, right = ({"horse": str(move.horse), "steps": move.steps} for move in (self.card.left, self.card.right))
        values = {"left": left, "phantom": self.card.phantom, "right": right}
        return values | {"doubtful": self.doubtful, "doubts": list(self.doubts), "photo": self.photo + 1}


@dataclass(frozen=True)
class DeckReading:
    cards: list[Proposal]
    repeats: list[Proposal]  # second pictures of cards, left out of `cards`
    empty_photos: list[int]  # from 0

    @property
    def notes(self) -> list[str]:
        """What the owner should know about the deck as a whole."""
        empty = N_("No race card was found in photo {count}.")
        notes = [f"{empty.format(count=photo + 1)} {HOW_TO_SPREAD}" for photo in self.empty_photos]
        return notes + [note for note in (repeats_note(len(self.repeats)), count_note(len(self.cards))) if note]


def repeats_note(count: int) -> str:
    if count == 1:
        return N_("1 card was photographed twice, and counts once.")
    return N_("{count} cards were photographed twice, and count once.").format(count=count) if count else ""


def count_note(count: int) -> str:
    if count == DECK_SIZE:
        return ""
    if count == 1:
        return N_("1 card found, and a deck has 30: add a photo of the rest.")
    if count < DECK_SIZE:
        return N_("{count} cards found, and a deck has 30: add a photo of the rest.").format(count=count)
    return N_("{count} cards found, and a deck has 30: look for betting cards, or cards photographed twice.").format(
        count=count
    )


def propose_cards(photos: Sequence[Picture]) -> list[Proposal]:
    """Each card once, in the order of the photos."""
    return read_deck(photos).cards


def read_deck(photos: Sequence[Picture], spreads: Sequence[Spread | None] | None = None) -> DeckReading:
    """`spreads` saves finding the cards again in photos that have been read before."""
    found = dict(enumerate(map(find_spread, photos) if spreads is None else spreads))
    filled = {photo: spread for photo, spread in found.items() if spread}
    if not filled:
        raise NoCardsError(" ".join((N_("No race card was found."), HOW_TO_SPREAD)))
    places = [(photo, place) for photo, spread in filled.items() for place in range(len(spread.quads))]
    in_photo = [photo for photo, _ in places]
    aspect = np.median([filled[photo].aspect for photo in in_photo])
    wh = (CARD_LENGTH, round(CARD_LENGTH / aspect))
    quads = [filled[photo].quads[place] for photo, place in places]
    pictures = [cut(photos[photo], quad, wh) for photo, quad in zip(in_photo, quads, strict=True)]
    turns, layout = stand_upright(pictures)
    proposals = _propose([turned(*pair) for pair in zip(pictures, turns, strict=True)], layout, in_photo)
    flat = [np.roll(filled[photo].flat[place], -turn, 0) for (photo, place), turn in zip(places, turns, strict=True)]
    again = repeats([proposal.card for proposal in proposals], in_photo, flat)

    reading = DeckReading([], [], [photo for photo in found if photo not in filled])
    for index, (proposal, (photo, place)) in enumerate(zip(proposals, places, strict=True)):
        doubts = proposal.doubts
        if filled[photo].askew[place] or abs(np.log(filled[photo].aspect / aspect)) > ODD_SHAPE:
            doubts += (ASKEW,)
        if sides(quads[index]).max() < MIN_LENGTH:
            doubts += (N_("It is very small in the photo."),)
        twin = next((other for other in reading.cards if other.card == proposal.card and other.photo != photo), None)
        if twin and index not in again:
            doubts += (
                N_("Photo {count} has one just like it: was it photographed twice?").format(count=twin.photo + 1),
            )
        (reading.repeats if index in again else reading.cards).append(
            replace(proposal, doubts=doubts, photo=photo, place=place, corners=np.roll(quads[index], -turns[index], 0))
        )
    return reading


def propose_card(picture: Picture, upright: bool = False) -> Proposal:
    """One card that is already cut out. It may be any way up, unless it is said to be upright."""
    (turn,), layout = stand_upright([picture])
    return _propose([picture if upright else turned(picture, turn)], layout, [0])[0]


def _propose(pictures: list[Picture], layout: Arrangement, photos: list[int]) -> list[Proposal]:
    evened = balanced(pictures, read(pictures, layout), photos)
    readings = read(evened, layout)
    steps = step_chances(evened, layout, readings)
    return list(map(_proposal, pictures, colour_chances(readings), steps, np.exp(readings.likeness)))


def _proposal(picture: Picture, colours: Array, steps: Array, likeness: float) -> Proposal:
    pairs = np.outer(*colours) * (1 - np.eye(len(HORSES)))  # a card's two horses differ
    left, right = divmod(int(pairs.argmax()), len(HORSES))
    numbers = steps.argmax(1).tolist()
    card = Card(None, Move(HORSES[left], numbers[0]), numbers[1], Move(HORSES[right], numbers[2]))
    if likeness < RACE_CARD:
        return Proposal(card, picture, (N_("Is this a race card, whole and the right way up?"),))
    chances = (colours[0, left], colours[1, right], *steps.max(1))
    doubts = [doubt for doubt, chance in zip(_COLOUR_DOUBTS + _NUMBER_DOUBTS, chances, strict=True) if chance < SURE]
    return Proposal(card, picture, tuple(doubts))

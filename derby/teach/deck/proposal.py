"""From photos of a spread deck to proposed cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from derby.editions.edition import EditionError
from derby.language import N_, listing
from derby.teach.deck.repeats import repeats
from derby.teach.deck.spread import Spread, find_spread
from derby.teach.deck.stack import Pose
from derby.teach.deck.upright import stand_upright, turns_like
from derby.teach.deck.values import Given, read_values
from engine import DECK_SIZE, Card
from vision.geometry import cut, sides
from vision.reading import Array, Picture

CARD_LENGTH = 528  # px, the long side of a card's picture
MIN_LENGTH = 110  # px in the photo: on a shorter card, pips run together
ODD_SHAPE = 0.08  # natural log; a photo whose cards are this much longer or squarer than the deck's is cut wrongly

HOW_TO_SPREAD = N_("Lay them face up on a plain table, not touching, and photograph them from above.")
ASKEW = N_("Check that it is cut along its edges.")
MAYBE_MIRRORED = N_(
    "These numbers don't show whether a photo is mirrored: check that the horses face as on your cards."
)


class NoCardsError(EditionError):
    """A photo, or all of them, without a race card."""


@dataclass(frozen=True, eq=False)
class Proposal:
    card: Card
    picture: Picture  # upright and unmirrored, in its true proportions
    doubts: tuple[str, ...] = ()  # short sentences
    photo: int = 0  # which photo it is in, from 0
    place: int = 0  # its place among that photo's cards
    corners: Array = field(default_factory=lambda: np.zeros((0, 2)))  # in the photo: top left, top right and so on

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
    mirrored: list[int]  # the photos that were mirror images, from 0
    handed: bool  # whether the numbers would have shown it, had all the photos been mirrored

    @property
    def mirror_notes(self) -> list[str]:
        mirrored = N_("Photo {count} is a mirror image, so its cards were flipped back.")
        notes: list[str] = [mirrored.format(count=photo + 1) for photo in self.mirrored]
        return notes if self.handed else [*notes, MAYBE_MIRRORED]

    @property
    def notes(self) -> list[str]:
        """What the owner should know about the deck as a whole."""
        empty = N_("No race card was found in photo {count}.")
        notes: list[str] = [listing((empty.format(count=photo + 1), HOW_TO_SPREAD), " ") for photo in self.empty_photos]
        notes += self.mirror_notes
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


def read_deck(photos: Sequence[Picture], spreads: Sequence[Spread | None] | None = None) -> DeckReading:
    """Each card once, in the order of the photos. `spreads` saves finding them again in photos read before."""
    found = dict(enumerate(map(find_spread, photos) if spreads is None else spreads))
    filled = {photo: spread for photo, spread in found.items() if spread}
    if not filled:
        raise NoCardsError(listing((N_("No race card was found."), HOW_TO_SPREAD), " "))
    places = [(photo, place) for photo, spread in filled.items() for place in range(len(spread.quads))]
    in_photo = [photo for photo, _ in places]
    aspect = np.median([filled[photo].aspect for photo in in_photo])
    wh = (CARD_LENGTH, round(CARD_LENGTH / aspect))
    quads = [filled[photo].quads[place] for photo, place in places]
    pictures = [cut(photos[photo], quad, wh) for photo, quad in zip(in_photo, quads, strict=True)]
    standing = stand_upright(pictures, in_photo)
    poses = standing.poses
    proposals = follow(
        [pose.of(picture) for pose, picture in zip(poses, pictures, strict=True)], [Given()] * len(poses)
    )
    flat = [
        pose.corners(filled[photo].flat[place]) * (-1 if pose.mirrored else 1, 1)
        for (photo, place), pose in zip(places, poses, strict=True)
    ]
    # Misread cards may seem to have the same values, so a doubtful card is nobody's twin.
    again = repeats([index if one.doubtful else one.card for index, one in enumerate(proposals)], in_photo, flat)

    mirrored = sorted({photo for photo, pose in zip(in_photo, poses, strict=True) if pose.mirrored})
    reading = DeckReading([], [], [photo for photo in found if photo not in filled], mirrored, standing.handed)
    for index, (proposal, (photo, place)) in enumerate(zip(proposals, places, strict=True)):
        doubts = proposal.doubts
        if filled[photo].askew[place] or abs(np.log(filled[photo].aspect / aspect)) > ODD_SHAPE:
            doubts += (ASKEW,)
        if sides(quads[index]).max() < MIN_LENGTH:
            doubts += (N_("It is very small in the photo."),)
        twin = next((other for other in reading.cards if other.card == proposal.card and other.photo != photo), None)
        if twin and not proposal.doubtful and index not in again:
            doubts += (
                N_("Photo {count} has one just like it: was it photographed twice?").format(count=twin.photo + 1),
            )
        (reading.repeats if index in again else reading.cards).append(
            replace(proposal, doubts=doubts, photo=photo, place=place, corners=poses[index].corners(quads[index]))
        )
    return reading


def follow(pictures: Sequence[Picture], given: Sequence[Given]) -> list[Proposal]:
    """Reads a deck's upright cards. A number or colour that looks like one that the owner gave takes its value."""
    read = read_values(pictures, given) if pictures else []
    return [Proposal(card, picture, doubts) for picture, (card, doubts) in zip(pictures, read, strict=True)]


def propose_card(picture: Picture, upright: bool = False, deck: Sequence[tuple[Picture, Given]] = ()) -> Proposal:
    """One card that is already cut out, read among the other upright cards of its deck.

    It may be any way up, unless it is said to be upright.
    """
    others = [other for other, _ in deck]
    if not upright:
        picture = Pose(turns=turns_like(picture, others)).of(picture)
    return follow([*others, picture], [*(given for _, given in deck), Given()])[-1]

"""Works out which way up each card lies, and which photos are mirror images."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derby.teach.deck.numbers import upright_odds
from derby.teach.deck.places import Places, find_places
from derby.teach.deck.stack import POSES, Pose, Stack, laid_on, poses_onto, stacked, stacked_any_way
from vision.reading import Array, Picture

SAMPLE = 12  # cards that show which way up the deck's print is
NUMBERS_WEIGHT = 3  # a deck repeats a few signs, so all of its numbers count as this many
PRINT_WEIGHT = 100  # nats for a perfect likeness to the deck's print
RARELY_MIRRORED = 2.0  # nats against a photo's being mirrored
HANDED = 5.0  # nats between the deck and its mirror image, below which its numbers can't tell them apart


@dataclass(frozen=True)
class Standing:
    poses: list[Pose]  # that stand each picture upright
    handed: bool  # whether the numbers would have shown it, had all the photos been mirrored


def stand_upright(pictures: Sequence[Picture], photos: Sequence[int]) -> Standing:
    """For the cards of one deck, and the photo that each is from."""
    sample = stacked_any_way(
        [pictures[index] for index in np.unique(np.linspace(0, len(pictures) - 1, SAMPLE).astype(int))]
    )
    cards = sample.cards[sample.members]
    places = find_places(cards)
    odds = NUMBERS_WEIGHT * upright_odds(cards[: SAMPLE // 2], places, POSES)
    # Mirroring swaps the two sideways turns.
    best = int((odds + [places.turns[-pose.turns if pose.mirrored else pose.turns] for pose in POSES]).argmax())
    twin = POSES.index(Pose(not POSES[best].mirrored, -POSES[best].turns % 4))
    handed = bool(odds[best] - odds[twin] > HANDED)

    deck = stacked([POSES[best].of(card) for card in cards])
    places = find_places(deck.cards)
    fits = np.array([pose_odds(picture, deck, places, handed) for picture in pictures]).reshape(-1, 2, 4)
    leaning = np.diff(fits.max(2))[:, 0]
    votes = {photo: leaning[np.equal(photos, photo)] for photo in photos}
    if (
        not handed and sum(np.sign(np.median(vote)) * len(vote) for vote in votes.values()) > 0
    ):  # most are taken as true
        votes = {photo: -vote for photo, vote in votes.items()}
        fits = fits[:, ::-1, -np.arange(4)]
    mirrored = [bool(np.median(votes[photo]) * np.sqrt(len(votes[photo])) > RARELY_MIRRORED) for photo in photos]
    return Standing(
        [Pose(flip, int(fit[int(flip)].argmax())) for flip, fit in zip(mirrored, fits, strict=True)], handed
    )


def pose_odds(picture: Picture, deck: Stack, places: Places, handed: bool = True) -> Array:
    """For each of POSES, the log odds that it makes the picture like an upright deck's."""
    odds = np.full(len(POSES), -np.inf)
    for pose in poses_onto(picture, deck.cards.shape[1:]):
        card, likeness = laid_on(deck.shared, pose.of(picture), deck.cards.shape[2:0:-1])
        numbers = upright_odds([card], places, [Pose()])[0] if handed else 0
        odds[POSES.index(pose)] = PRINT_WEIGHT * likeness + numbers
    return odds


def turns_like(picture: Picture, upright: Sequence[Picture]) -> int:
    """The quarter turns that stand one card upright, going by others of its deck if there are any."""
    if not upright:
        pose = stand_upright([picture], [0]).poses[0]
        return -pose.turns % 4 if pose.mirrored else pose.turns
    deck = stacked(upright[:SAMPLE])
    return int(pose_odds(picture, deck, find_places(deck.cards[deck.members]))[:4].argmax())

"""Half-finished teaching: the cards and the sides of the board, as far as the owner has got."""

import itertools
import secrets
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import cv2
import numpy as np
from pydantic import Field, PlainValidator

from derby.editions.description import clean_name
from derby.editions.edition import Edition, EditionError, Track
from derby.language import N_
from derby.language.stored import from_data
from derby.storage.checking import checked
from derby.storage.lenient import one_of
from derby.teach.draft_folder import damaged_unless_well_formed, keep_picture, kept_picture
from engine import MAX_STEPS, Card, Horse, Move
from engine.messages import Message
from vision.geometry import corners_of
from vision.reading import Array, Picture

SIDES = 2
VALUES = ("horse-0", "horse-2", "steps-0", "steps-1", "steps-2")  # by place on the card: left, phantom, right
REPEAT = N_("Photographed twice")  # stored as the reason for leaving a card out


def _message(saved: object) -> Message:
    """A draft's messages have their English template for an id. Formats 1 and 2 kept only that."""
    message = N_(saved) if type(saved) is str else from_data(saved, N_)
    if not isinstance(message, Message):
        raise ValueError("no message")
    return message


Said = Annotated[str, PlainValidator(_message)]
Xy = Annotated[list[float], Field(min_length=2, max_length=2)]
Colour = Annotated[str, one_of(Horse)]


@dataclass
class DraftCard:
    key: str  # its photo and its place there, or its id in the edition being edited
    picture: str
    horses: Annotated[list[Colour], Field(min_length=2, max_length=2)]  # left and right
    steps: Annotated[list[Annotated[int, Field(ge=0, le=MAX_STEPS)]], Field(min_length=3, max_length=3)]
    doubts: list[Said] = field(default_factory=list)
    id: str | None = None
    checked: bool = False  # the owner has confirmed or corrected it
    touched: bool = False  # the owner has done anything to it, so reading the photos again leaves it alone
    left_out: Said = ""  # why it is not part of the deck
    photo: str = ""  # what its picture was cut from, if that is known
    corners: list[Xy] = field(default_factory=list)  # in the photo, from the card's top left, then its top right
    typed_values: list[str] = field(default_factory=list)  # those of VALUES that the owner has set
    by_hand: bool = False  # the owner has tapped its corners in the photo
    followed: bool = False  # its values changed with the owner's latest correction of another card
    corrected: bool = False  # its values have changed since the photos were read, or it was put back
    twin_accepted: bool = False  # the owner says that the box has two cards with these values

    @classmethod
    def of(cls, key: str, card: Card, picture: Picture, doubts: tuple[str, ...] = ()) -> "DraftCard":
        return cls(key, keep_picture(picture), *cls.values_of(card), list(doubts), card.id)

    @staticmethod
    def values_of(card: Card) -> tuple[list[str], list[int]]:
        return [str(card.left.horse), str(card.right.horse)], [card.left.steps, card.phantom, card.right.steps]

    @property
    def rank(self) -> tuple[bool, bool]:
        """In the grid, doubtful cards come first and second pictures last."""
        return self.left_out == REPEAT, not self.doubts

    def as_card(self, id: str | None = None) -> Card:
        left, right = map(Horse, self.horses)
        return Card(id, Move(left, self.steps[0]), self.steps[1], Move(right, self.steps[2]))


@dataclass
class Mark:
    """A space, or a slot of the ranking table."""

    click: Xy
    outline: list[Xy] = field(default_factory=list)
    fixed: bool = False  # drawn by the owner, and never worked out again


@dataclass
class Side:
    """One side of the board. Corners are pixels of the photo; all else, of the squared picture."""

    name: str
    stage: str = "photo"
    photo: str = ""
    corners: list[Xy] = field(default_factory=list)
    picture: str = ""
    squared_from: list[Xy] = field(default_factory=list)  # the corners that `picture` was cut along
    spaces: list[Mark] = field(default_factory=list)
    stalls: dict[Colour, Xy] = field(default_factory=dict)
    slots: list[Mark] = field(default_factory=list)
    doubts: list[Said] = field(default_factory=list)  # about a proposal, until the owner accepts it
    left_out: bool = False  # the owner does not want it in the edition
    checked: bool = False  # the owner has marked its spaces, or said that they are right
    width: float = 0.0  # of the spaces, if it was set and not found in the print
    removed_start: Xy | None = None  # where the start was, if the owner has removed it

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Side":
        with damaged_unless_well_formed():
            return checked(cls, saved)

    @property
    def usable(self) -> bool:
        return len(self.spaces) >= 2 and all(space.outline for space in self.spaces)

    @property
    def corners_moved(self) -> bool:
        """Since its picture was cut out."""
        return bool(self.picture) and self.corners != self.squared_from

    @property
    def ranking_unfinished(self) -> bool:
        return bool(self.slots) and not self.ranking_whole

    @property
    def ranking_whole(self) -> bool:
        return sum(bool(slot.outline) for slot in self.slots) == len(Horse)

    def move_marks(self, move: Callable[[Array], Array]) -> None:
        """For a new picture of the same print. `move` takes points of the old one to it."""

        def moved(xy: Any) -> Any:
            return points(move(np.array(xy))) if xy else xy

        self.spaces, self.slots = (
            [Mark(moved(mark.click), moved(mark.outline), mark.fixed) for mark in marks]
            for marks in (self.spaces, self.slots)
        )
        self.stalls = {horse: moved(xy) for horse, xy in self.stalls.items()}
        self.removed_start = moved(self.removed_start)

    def as_track(self) -> Track:
        spaces, slots = (
            tuple(np.array(mark.outline, np.float32) for mark in marks if mark.outline)
            for marks in (self.spaces, self.slots)
        )
        stalls = {Horse(horse): (x, y) for horse, (x, y) in self.stalls.items()}
        return Track(self.name, kept_picture(self.picture), spaces, stalls, slots if len(slots) == len(Horse) else ())


@dataclass
class OfferedPhoto:
    """A photo of the board that waits for the owner to say which side it is for."""

    photo: str
    side: int  # that it was given for
    shows: int | None = None  # the side whose print it seems to show


@dataclass
class Draft:
    name: str = ""
    edits: str = ""  # the name of the edition that it was opened from
    step: Annotated[int, Field(ge=0)] = 0  # the deck, each side, then the trial
    photos: list[str] = field(default_factory=list)
    cards: list[DraftCard] = field(default_factory=list)
    sides: list[Side] = field(default_factory=lambda: [Side("a"), Side("b")])
    undo: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by side: its earlier states, oldest first
    heard: dict[str, int] = field(default_factory=dict)  # by page: the number of its last click that was taken in
    stamp: str = field(default_factory=lambda: secrets.token_hex(4))  # keeps out clicks meant for an earlier draft
    cropping: str = ""  # the key of the card whose crop is being adjusted
    dragged: list[Xy] = field(default_factory=list)  # that card's corners as they are dragged, in shares of its cut
    open_photo: str = ""  # the photo in which cards are being added by hand
    notes: list[Said] = field(default_factory=list)  # about the deck's photos
    offered: OfferedPhoto | None = None
    hopping: bool = False  # spaces and ranking slots are shown with a horse, as well as clicked
    saved_version: str = ""  # of the edition that it was opened from, when it was last compared with it
    saved_cards: list[DraftCard] = field(default_factory=list)  # what that edition held then
    saved_sides: list[Side] = field(default_factory=list)

    @classmethod
    def of(cls, edition: Edition) -> "Draft":
        """An edition, opened for editing."""
        cards = [DraftCard.of(str(card.id), card, edition.card_pictures[str(card.id)]) for card in edition.cards]
        sides = [_side_of(track) for track in edition.tracks]
        unused = [name for name in "abc" if all(side.name != name for side in sides)]
        sides += [Side(name) for name in unused[: max(0, SIDES - len(sides))]]
        saved_cards, saved_sides = deepcopy((cards, sides))
        return cls(
            edition.name, edition.name, cards=cards, sides=sides, saved_cards=saved_cards, saved_sides=saved_sides
        )

    @property
    def begun(self) -> bool:
        return bool(self.cards or self.photos) or any(side.photo for side in self.sides)

    @property
    def deck(self) -> list[DraftCard]:
        return [card for card in self.cards if not card.left_out]

    @property
    def free_side(self) -> int | None:
        """The first that has no photo."""
        return next((index for index, side in enumerate(self.sides) if not side.photo), None)

    @property
    def mirrored(self) -> bool:
        """Whether the owner's camera mirrors: most cards' corners then run anticlockwise in their photos."""
        areas = [cv2.contourArea(np.array(card.corners, np.float32), True) for card in self.deck if card.corners]
        return sum(area < 0 for area in areas) > len(areas) / 2

    def is_news(self, tap: dict[str, Any]) -> bool:
        return tap["stamp"] == self.stamp and tap["number"] > self.heard.get(tap["sender"], 0)

    def step_after(self, index: int) -> int:
        """Where a finished side leads: to the next that has a photo, or else to saving."""
        later = (number for number, side in enumerate(self.sides, 1) if number > index + 1 and side.photo)
        return next(later, len(self.sides) + 1)

    def name_side(self, index: int, name: str) -> None:
        name, side = clean_name(name, N_("The track's name")), self.sides[index]
        if any(other.name == name and other.photo for other in self.sides if other is not side):
            raise EditionError(N_("Another track is called {name}.").format(name=name))
        histories = [self.undo.get(each.name, []) for each in self.sides]
        for other in self.sides:
            if other.name == name:  # a side that is not taught yet gives way
                other.name = side.name
        side.name = name
        self.undo = {
            each.name: [state | {"name": each.name} for state in history]
            for each, history in zip(self.sides, histories, strict=True)
        }

    def finished_side(self, index: int) -> Side | None:
        """The side as it would be saved. Work that is unfinished or doubtful never replaces what was whole before."""
        side = self.sides[index]
        if side.left_out:
            return None
        earlier = map(Side.from_json, reversed(self.undo.get(side.name, [])))
        states = itertools.chain([side], earlier, self.saved_sides[index : index + 1])
        sound = (state for state in states if state.usable and not state.doubts and not state.corners_moved)
        whole = next(sound, side if side.usable else None)
        if whole is None:
            return None
        if whole.ranking_unfinished:
            tables = (
                state.slots
                for state in states
                if state.picture == whole.picture and state.slots and not state.ranking_unfinished
            )
            whole = replace(whole, slots=next(tables, whole.slots))
        return replace(whole, name=side.name)

    @property
    def tracks(self) -> list[Side]:
        return [side for index in range(len(self.sides)) if (side := self.finished_side(index))]

    def as_edition(self, name: str) -> Edition:
        taken = {card.id for card in self.cards}
        free = (id for id in (f"c{number:02}" for number in itertools.count(1)) if id not in taken)
        named = {card.id or next(free): card for card in self.deck}
        return Edition(
            name,
            tuple(side.as_track() for side in self.tracks),
            tuple(card.as_card(id) for id, card in named.items()),
            {id: kept_picture(card.picture) for id, card in named.items()},
        )


def points(xy: Array) -> Any:
    """An array of points as the draft keeps them."""
    return np.round(np.asarray(xy, float), 1).tolist()


def _side_of(track: Track) -> Side:
    def mark(outline: Array) -> Mark:
        inside = cv2.fillPoly(np.zeros(track.picture.shape[:2], np.uint8), [np.rint(outline).astype(np.int32)], 1)
        x, y, w, h = cv2.boundingRect(inside)
        depth = cv2.distanceTransform(np.pad(inside[y : y + h, x : x + w], 1), cv2.DIST_L2, 3)
        deepest = np.argwhere(depth >= 0.9 * depth.max())[:, ::-1] + (x - 1, y - 1)
        return Mark(points(deepest[((deepest - deepest.mean(0)) ** 2).sum(1).argmin()]), points(outline), fixed=True)

    picture, corners = keep_picture(track.picture), points(corners_of(track.picture))
    stalls = {str(horse): list(xy) for horse, xy in track.stalls.items()}
    spaces, slots = list(map(mark, track.spaces)), list(map(mark, track.ranking))
    return Side(track.name, "outlines", picture, corners, picture, list(corners), spaces, stalls, slots, checked=True)

"""What edition.json may hold, and what its parts are called in an error."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable
from typing import Annotated, Any, Self

import cv2
import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from derby.language import N_
from derby.storage.checking import Location, place_of, refusal, within
from derby.storage.lenient import TIDY_KEYS, Colour, Lenient, Number, Whole, between, tidy_word
from engine import HORSES, MAX_STEPS

# A box has 2 tracks of some 25 spaces, and 30 cards. Each limit is far above that.
MAX_TRACKS = 16
MAX_CARDS = 500
MAX_SPACES = 300
MAX_OUTLINE_POINTS = 1000
MAX_NAME_LENGTH = 100  # characters
MAX_PATH_LENGTH = 500  # characters
MIN_OUTLINE_AREA = 4.0  # square px


def _name(value: Any) -> str:
    if type(value) is int or (type(value) is float and value.is_integer()):
        value = str(int(value))
    if not isinstance(value, str) or not value.strip():
        raise refusal(N_("{place} is missing"))
    name = unicodedata.normalize("NFC", " ".join(value.split()))
    if len(name) > MAX_NAME_LENGTH:
        raise refusal(N_("{place} is longer than {max_length} characters"), max_length=MAX_NAME_LENGTH)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise refusal(N_("{place} holds a character that can't be shown"))
    return name


def _inner_path(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_PATH_LENGTH or "\0" in value:
        raise refusal(N_("{place} should be the path of a picture, not {value}"))
    parts = [part for part in value.strip().replace("\\", "/").split("/") if part != "."]
    # A colon is a drive or a hidden stream on Windows, which also reads ".. " as "..".
    if not parts or not parts[0] or ":" in value or any(part and not part.strip(". ") for part in parts):
        raise refusal(N_("{place} {value} must lie inside the edition"))
    return "/".join(filter(None, parts))


def _counted(counts: Container[int], sentence: str, **values: int) -> BeforeValidator:
    """A list is counted before its entries are looked at."""

    def check(value: Any) -> Any:
        if isinstance(value, list) and len(value) not in counts:
            raise refusal(sentence, count=len(value), **values)
        return value

    return BeforeValidator(check)


def _point(value: Any) -> Any:
    if not isinstance(value, list) or len(value) != 2:
        raise refusal(N_("{place}: a point must be two numbers, [x, y], not {value}"))
    return value


def _enclosing(outline: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if cv2.contourArea(np.array(outline, np.float32)) < MIN_OUTLINE_AREA:
        raise refusal(N_("{place}: its outline encloses nothing. List the points in order around it"))
    return outline


def _refuse_twins(names: Iterable[str], sentence: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise refusal(sentence, name=repr(name))


Name = Annotated[str, BeforeValidator(_name)]  # any one line of text
InnerPath = Annotated[str, BeforeValidator(_inner_path)]  # with forward slashes
Steps = Annotated[Whole, between(0, MAX_STEPS)]
Point = Annotated[tuple[Number, Number], BeforeValidator(_point)]
Outline = Annotated[
    list[Point],
    _counted(
        range(3, MAX_OUTLINE_POINTS + 1), N_("{place}: an outline needs 3 to {most} points"), most=MAX_OUTLINE_POINTS
    ),
    AfterValidator(_enclosing),
]


class MoveEntry(Lenient):
    horse: Colour
    steps: Steps


class CardEntry(Lenient):
    id: Name
    left: MoveEntry
    phantom: Steps
    right: MoveEntry
    image: InnerPath

    @model_validator(mode="after")
    def _two_horses(self) -> Self:
        if self.left.horse == self.right.horse:
            raise refusal(N_("{place} shows {horse} twice: its two horses must differ"), horse=self.left.horse)
        return self


class TrackEntry(Lenient):
    name: Name
    spaces: Annotated[
        list[Outline],
        _counted(
            range(2, MAX_SPACES + 1),
            N_("{place} should number 2 to {most}, from the start to the finish"),
            most=MAX_SPACES,
        ),
    ]
    stalls: Annotated[dict[Colour, Point], TIDY_KEYS, BeforeValidator(lambda stalls: stalls or {})] = Field(
        default_factory=dict
    )
    ranking: Annotated[
        list[Outline],
        _counted((0, len(HORSES)), N_("{place} should have 6 slots, or none")),
        BeforeValidator(lambda slots: slots or []),
    ] = Field(default_factory=list)
    image: InnerPath


class Named(Lenient):
    name: Name


class Description(Named):
    tracks: Annotated[
        list[TrackEntry],
        _counted(range(MAX_TRACKS + 1), N_("The edition has {count} tracks; the limit is {most}"), most=MAX_TRACKS),
    ] = Field(default_factory=list)
    cards: Annotated[
        list[CardEntry],
        _counted(range(MAX_CARDS + 1), N_("The edition has {count} cards; the limit is {most}"), most=MAX_CARDS),
    ] = Field(default_factory=list)

    @model_validator(mode="after")
    def _no_twins(self) -> Self:
        _refuse_twins((card.id for card in self.cards), N_("Two cards have the id {name}"))
        _refuse_twins((track.name for track in self.tracks), N_("Two tracks are named {name}"))
        return self


def place_in(description: Any, location: Location) -> str:
    """Cards and tracks go by their names, and spaces by their numbers in the race."""
    match location:
        case ("name",):
            return N_("The edition's name")
        case ("cards", int(index), *rest):
            id = _given_name(description, "cards", index, "id")
            card = N_("Card {name}").format(name=id) if id else N_("Card number {count}").format(count=index + 1)
            return within(card, *rest)
        case ("tracks", int(index), *rest):
            name = _given_name(description, "tracks", index, "name")
            track = N_("Track {name}").format(name=name) if name else N_("Track number {count}").format(count=index + 1)
            return _place_on(track, rest)
    return place_of(location)


def _place_on(track: str, location: Location) -> str:
    match location:
        case ("spaces", int(space), *_rest):
            return N_("{track}, space {space}").format(track=track, space=space)
        case ("ranking", int(slot), *_rest):
            return N_("{track}, ranking slot {count}").format(track=track, count=slot + 1)
        case ("stalls", horse, *_rest):
            return N_("{track}, {name} stall").format(track=track, name=horse)
    return within(track, *location)


def _given_name(description: Any, kind: str, index: int, key: str) -> str:
    def inside(entry: Any, wanted: str) -> Any:
        return next(value for key, value in entry.items() if tidy_word(key) == wanted)

    try:
        return repr(_name(inside(inside(description, kind)[index], key)))
    except (AttributeError, StopIteration, ValueError):
        return ""

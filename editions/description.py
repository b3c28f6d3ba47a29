"""edition.json: checking it and turning it into an Edition, wherever its pictures are kept."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import cv2
import numpy as np

from editions.edition import Edition, EditionError, Track
from engine import HORSES, MAX_STEPS, Card, Horse, Move
from vision.reading import Array, Picture

FILE_NAME = "edition.json"
FORMAT = 1

# A box has 2 tracks of some 25 spaces, and 30 cards. Each limit is far above that.
MAX_TRACKS = 16
MAX_CARDS = 500
MAX_SPACES = 300
MAX_OUTLINE_POINTS = 1000
MAX_NAME_LENGTH = 100  # characters
MAX_PATH_LENGTH = 500  # characters
MAX_EDITION_PIXELS = 250_000_000  # all pictures together, which are held in memory
MAX_OVERHANG = 0.25  # of the picture's size: an outline may reach past a tightly cropped edge
MIN_OUTLINE_AREA = 4.0  # square px

# Takes a path inside the edition, with forward slashes, and what to call the picture in an error.
PictureReader = Callable[[str, str], Picture]


def parse_edition(description: Any, read: PictureReader) -> Edition:
    """Raises EditionError, naming the card, track or space at fault."""
    keys = description if isinstance(description, dict) else {}
    version = _whole_number(keys.get("format")) or 0
    if version > FORMAT:
        raise EditionError(f"The edition is in the newer format {_show(version)}: update Derby Referee to read it.")
    if not keys.keys() & {"tracks", "cards", "name"}:
        raise EditionError(f"{FILE_NAME} does not describe an edition.")
    if version < FORMAT:
        raise EditionError(f'{FILE_NAME} needs "format": {FORMAT}.')
    name = clean_name(description.get("name"), "The edition's name")
    track_entries = _entries(description.get("tracks"), "tracks", MAX_TRACKS)
    card_entries = _entries(description.get("cards"), "cards", MAX_CARDS)
    cards = tuple(_card(entry, number) for number, entry in enumerate(card_entries, 1))
    _refuse_twins((str(card.id) for card in cards), "Two cards have the id")

    pixels = 0

    def picture_of(entry: dict[str, Any], owner: str) -> Picture:
        nonlocal pixels
        path = _inner_path(entry.get("image"), owner)
        picture = read(path, f"{owner}: its picture {_show(path)}")
        pixels += picture.shape[0] * picture.shape[1]
        if pixels > MAX_EDITION_PIXELS:
            raise EditionError(f"{owner}: the edition's pictures exceed {MAX_EDITION_PIXELS // 1_000_000} megapixels.")
        return picture

    tracks = tuple(_track(entry, number, picture_of) for number, entry in enumerate(track_entries, 1))
    _refuse_twins((track.name for track in tracks), "Two tracks are named")
    pictures = {
        str(card.id): picture_of(entry, f"Card {card.id!r}") for card, entry in zip(cards, card_entries, strict=True)
    }
    return Edition(name, tracks, cards, pictures)


def describe_edition(edition: Edition, track_paths: list[str], card_paths: list[str]) -> dict[str, Any]:
    """The contents of edition.json, given where each picture is kept."""
    tracks = [
        {
            "name": track.name,
            "image": path,
            "spaces": [_rounded(space) for space in track.spaces],
            "stalls": {str(horse): _rounded(xy) for horse, xy in track.stalls.items()},
            "ranking": [_rounded(slot) for slot in track.ranking],
        }
        for track, path in zip(edition.tracks, track_paths, strict=True)
    ]
    cards = [
        {
            "id": card.id,
            "image": path,
            "left": {"horse": str(card.left.horse), "steps": int(card.left.steps)},
            "phantom": int(card.phantom),
            "right": {"horse": str(card.right.horse), "steps": int(card.right.steps)},
        }
        for card, path in zip(edition.cards, card_paths, strict=True)
    ]
    return {"format": FORMAT, "name": edition.name, "tracks": tracks, "cards": cards}


def clean_name(value: Any, what: str) -> str:
    """Any one line of text is a name."""
    if _whole_number(value) is not None and not isinstance(value, str):
        value = str(int(value))
    if not isinstance(value, str) or not value.strip():
        raise EditionError(f"{what} is missing.")
    name = unicodedata.normalize("NFC", " ".join(value.split()))
    if len(name) > MAX_NAME_LENGTH:
        raise EditionError(f"{what} is longer than {MAX_NAME_LENGTH} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise EditionError(f"{what} holds a character that can't be shown.")
    return name


def _card(entry: dict[str, Any], number: int) -> Card:
    card_id = clean_name(entry.get("id"), f"The id of card number {number}")
    owner = f"Card {card_id!r}"
    left, right = (_move(entry.get(side), f"{owner}, {side}") for side in ("left", "right"))
    if left.horse == right.horse:
        raise EditionError(f"{owner} shows {left.horse} twice: its two horses must differ.")
    return Card(card_id, left, _steps(entry.get("phantom"), f"{owner}, phantom"), right)


def _move(entry: Any, owner: str) -> Move:
    if not isinstance(entry, dict):
        raise EditionError(f'{owner}: it needs a "horse" and its "steps".')
    return Move(_horse(entry.get("horse"), owner), _steps(entry.get("steps"), owner))


def _horse(value: Any, owner: str) -> Horse:
    colour = unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else None
    if colour not in HORSES:
        raise EditionError(f"{owner}: the horse must be one of {', '.join(HORSES)}, not {_show(value)}.")
    return Horse(colour)


def _steps(value: Any, owner: str) -> int:
    steps = _whole_number(value)
    if steps is None or not 0 <= steps <= MAX_STEPS:
        raise EditionError(f"{owner}: the steps must be a whole number from 0 to {MAX_STEPS}, not {_show(value)}.")
    return steps


def _track(entry: dict[str, Any], number: int, picture_of: Callable[[dict[str, Any], str], Picture]) -> Track:
    name = clean_name(entry.get("name"), f"The name of track number {number}")
    owner = f"Track {name!r}"
    spaces, stalls, slots = entry.get("spaces"), entry.get("stalls") or {}, entry.get("ranking") or []
    if not isinstance(spaces, list) or not 2 <= len(spaces) <= MAX_SPACES:
        raise EditionError(f"{owner} needs 2 to {MAX_SPACES} spaces, from the start to the finish.")
    if not isinstance(stalls, dict):
        raise EditionError(f"{owner}: the stalls must give a point for each colour.")
    if not isinstance(slots, list) or len(slots) not in (0, len(HORSES)):
        raise EditionError(f"{owner}: the ranking table needs {len(HORSES)} slots, or none.")
    horses = [_horse(colour, f"{owner}, stalls") for colour in stalls]
    _refuse_twins(map(str, horses), f"{owner} has two stalls for")
    picture = picture_of(entry, owner)
    spots = [_point(xy, picture, f"{owner}, {horse} stall") for horse, xy in zip(horses, stalls.values(), strict=True)]
    return Track(
        name,
        picture,
        tuple(_outline(space, picture, f"{owner}, space {index}") for index, space in enumerate(spaces)),
        {horse: spots[horses.index(horse)] for horse in HORSES if horse in horses},
        tuple(_outline(slot, picture, f"{owner}, ranking slot {place}") for place, slot in enumerate(slots, 1)),
    )


def _outline(points: Any, picture: Picture, owner: str) -> Array:
    if not isinstance(points, list) or not 3 <= len(points) <= MAX_OUTLINE_POINTS:
        raise EditionError(f"{owner}: an outline needs 3 to {MAX_OUTLINE_POINTS} points.")
    outline = np.array([_point(xy, picture, owner) for xy in points], np.float32)
    if cv2.contourArea(outline) < MIN_OUTLINE_AREA:
        raise EditionError(f"{owner}: its outline encloses nothing. List the points in order around it.")
    return outline


def _point(xy: Any, picture: Picture, owner: str) -> tuple[float, float]:
    if not isinstance(xy, list) or len(xy) != 2 or any(type(value) not in (int, float) for value in xy):
        raise EditionError(f"{owner}: a point must be two numbers, [x, y], not {_show(xy)}.")
    height, width = picture.shape[:2]
    for value, size in zip(xy, (width, height), strict=True):
        if not -MAX_OVERHANG * size <= value <= (1 + MAX_OVERHANG) * size:
            raise EditionError(f"{owner}: the point {_show(xy)} is outside the {width} by {height} picture.")
    return float(xy[0]), float(xy[1])


def _inner_path(value: Any, owner: str) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_PATH_LENGTH or "\0" in value:
        raise EditionError(f'{owner} needs an "image": the path of its picture.')
    parts = [part for part in value.strip().replace("\\", "/").split("/") if part != "."]
    # A colon is a drive or a hidden stream on Windows, which also reads ".. " as "..".
    if not parts or not parts[0] or ":" in value or any(part and not part.strip(". ") for part in parts):
        raise EditionError(f"{owner}: its picture {_show(value)} must lie inside the edition.")
    return "/".join(filter(None, parts))


def _entries(value: Any, key: str, limit: int) -> list[dict[str, Any]]:
    if value is None:
        return []
    if not isinstance(value, list):
        raise EditionError(f'"{key}" in {FILE_NAME} must be a list.')
    if len(value) > limit:
        raise EditionError(f"The edition has {len(value)} {key}; the limit is {limit}.")
    for number, entry in enumerate(value, 1):
        if not isinstance(entry, dict):
            raise EditionError(f'Entry {number} of "{key}" must be an object, not {_show(entry)}.')
    return value


def _refuse_twins(names: Iterable[str], complaint: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise EditionError(f"{complaint} {name!r}.")
        seen.add(name)


def _whole_number(value: Any) -> int | None:
    """3, 3.0 and "3" are all 3."""
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 10:
        return int(value)
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    return None


def _rounded(xy: Any) -> Any:
    return np.round(np.asarray(xy, float), 1).tolist()


def _show(value: Any) -> str:
    """A value from the file, short and on one line."""
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."

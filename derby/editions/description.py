"""edition.json: checking it and turning it into an Edition, wherever its pictures are kept."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from derby.editions.edition import Edition, EditionError, Track
from derby.editions.pictures import count_pixels, read_picture
from derby.editions.schema import Description, Name, Named, TrackEntry, place_in
from derby.language import N_
from derby.storage.checking import Location, ShapeError, checked, shown
from derby.storage.lenient import Lenient, Whole
from engine import HORSES, Card, Move
from engine.messages import SENTENCE
from vision.reading import Picture

FILE_NAME = "edition.json"
FORMAT = 1
EDITIONS_NAME = N_("The edition's name")

MAX_EDITION_PIXELS = 250_000_000  # all pictures together, which are held in memory
MAX_OVERHANG = 0.25  # of the picture's size: an outline may reach past a tightly cropped edge

T = TypeVar("T")
# Gives a picture file's contents, from its path inside the edition and what to call it in an error.
FileReader = Callable[[str, str], bytes]


class _Heading(Lenient):
    """What is looked at first: a newer format may hold anything."""

    format: Whole = 0
    name: Any = None
    tracks: Any = None
    cards: Any = None


def parse_edition(description: Any, read: FileReader) -> Edition:
    """Raises EditionError, naming the card, track or space at fault."""
    heading = _checked(_Heading, description if isinstance(description, dict) else {})
    if heading.format > FORMAT:
        newer = N_("The edition is in the newer format {count}: update Derby Referee to read it.")
        raise EditionError(newer.format(count=heading.format))
    if heading.model_fields_set <= {"format"}:
        raise EditionError(N_("edition.json does not describe an edition."))
    if heading.format < FORMAT:
        raise EditionError(N_('edition.json needs "format": {count}.').format(count=FORMAT))
    given, place = _checked(Description, description), partial(place_in, description)
    files = [(track.image, place(("tracks", index))) for index, track in enumerate(given.tracks)]
    files += [(card.image, place(("cards", index))) for index, card in enumerate(given.cards)]
    pictures = _pictures(files, read)
    for index, track in enumerate(given.tracks):
        _refuse_strays(track, pictures[track.image], index, place)
    return Edition(
        given.name,
        tuple(_track(track, pictures[track.image]) for track in given.tracks),
        tuple(
            Card(
                card.id, Move(card.left.horse, card.left.steps), card.phantom, Move(card.right.horse, card.right.steps)
            )
            for card in given.cards
        ),
        {card.id: pictures[card.image] for card in given.cards},
    )


def name_in(description: Any) -> str:
    """An edition's name, whatever may be wrong with the rest."""
    return _checked(Named, description if isinstance(description, dict) else {}).name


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


def clean_name(value: Any, what: str = EDITIONS_NAME) -> str:
    """Any one line of text is a name."""
    try:
        return checked(Name, value, lambda location: what)  # type: ignore[arg-type]
    except ShapeError as error:
        raise EditionError(SENTENCE.format(words=error)) from None


def _checked(kind: type[T], description: Any) -> T:
    try:
        return checked(kind, description, partial(place_in, description))
    except ShapeError as error:
        raise EditionError(SENTENCE.format(words=error)) from None


def _pictures(files: list[tuple[str, str]], read: FileReader) -> dict[str, Picture]:
    """By path. All are measured before any is decoded, so that too many pixels cost neither time nor memory."""
    names: dict[str, str] = {}
    sizes: dict[str, int] = {}
    pixels = 0
    for path, owner in files:
        if path not in names:
            names[path] = N_("{owner}: its picture {name}").format(owner=owner, name=shown(path))
            sizes[path] = count_pixels(read(path, names[path]), names[path])
        pixels += sizes[path]
        if pixels > MAX_EDITION_PIXELS:
            raise EditionError(
                N_("{owner}: the edition's pictures exceed {count} megapixels.").format(
                    owner=owner, count=MAX_EDITION_PIXELS // 1_000_000
                )
            )
    return {path: read_picture(read(path, name), name) for path, name in names.items()}


def _refuse_strays(track: TrackEntry, picture: Picture, index: int, place: Callable[[Location], str]) -> None:
    height, width = picture.shape[:2]
    marks: dict[tuple[str, str | int], list[tuple[float, float]]] = {
        **{("spaces", space): outline for space, outline in enumerate(track.spaces)},
        **{("stalls", horse): [xy] for horse, xy in track.stalls.items()},
        **{("ranking", slot): outline for slot, outline in enumerate(track.ranking)},
    }
    for location, points in marks.items():
        for x, y in points:
            if max(abs(x / width - 0.5), abs(y / height - 0.5)) > 0.5 + MAX_OVERHANG:
                raise EditionError(
                    N_("{place}: the point {value} is outside the {width} by {height} picture.").format(
                        place=place(("tracks", index, *location)), value=f"[{x:g}, {y:g}]", width=width, height=height
                    )
                )


def _track(entry: TrackEntry, picture: Picture) -> Track:
    spaces, slots = (tuple(np.array(one, np.float32) for one in some) for some in (entry.spaces, entry.ranking))
    stalls = {horse: entry.stalls[horse] for horse in HORSES if horse in entry.stalls}
    return Track(entry.name, picture, spaces, stalls, slots)


def _rounded(xy: Any) -> Any:
    return np.round(np.asarray(xy, float), 1).tolist()

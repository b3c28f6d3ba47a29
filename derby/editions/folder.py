"""An edition as a folder: edition.json with its pictures beside it."""

import contextlib
import hashlib
import json
import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any

from derby.editions.description import FILE_NAME, describe_edition, parse_edition
from derby.editions.edition import Edition, EditionError
from derby.editions.horses import HORSES_FILE, horses_as_json, parse_horses, remembered_horses
from derby.editions.pictures import encode_jpeg, picture_bytes
from derby.language import N_
from derby.storage.files import cause, write_bytes
from derby.storage.jsonfile import read_json
from derby.storage.lenient import tidy_word
from engine import DerbyError
from vision.reading import Picture

_SAVED_PICTURE = re.compile(r"\d{2,}-[0-9a-f]{12}\.jpg")


def load_edition(folder: Path | str) -> Edition:
    """Read and check an edition, given its folder or its edition.json."""
    folder = Path(folder)
    if folder.name == FILE_NAME:
        folder = folder.parent

    def read(path: str, name: str) -> bytes:
        file = Path(os.path.realpath(_find(folder, path)))
        if not file.is_relative_to(os.path.realpath(folder)):
            raise EditionError(N_("{what} is a link to somewhere outside the edition.").format(what=name))
        if not file.is_file():
            raise EditionError(N_("{what} is missing.").format(what=name))
        return picture_bytes(file, name)

    try:
        if not (folder / FILE_NAME).is_file():
            raise EditionError(N_("it has no edition.json.") if folder.is_dir() else N_("there is no such folder."))
        edition = parse_edition(read_json(folder / FILE_NAME, FILE_NAME), read)
        edition = replace(edition, horses=parse_horses(folder / HORSES_FILE), folder=folder.absolute())
        return replace(edition, horses=remembered_horses(edition))
    except DerbyError as error:
        raise EditionError(
            N_("Can't read the edition in {folder}: {error}").format(folder=folder, error=error)
        ) from None
    except OSError as error:
        raise EditionError(
            N_("Can't read the edition in {folder}: {cause}.").format(folder=folder, cause=cause(error))
        ) from None


def save_edition(edition: Edition, folder: Path | str) -> None:
    """Write an edition, replacing the one in the folder. Whatever goes wrong, one of the two is left whole.

    Pictures are named after their contents, so none that is in use changes, and edition.json is replaced last.
    """
    folder = Path(folder)
    files = edition_files(edition)
    for path, data in files.items():
        write_file(folder, path, data)
    for file in [*folder.glob("tracks/*.jpg"), *folder.glob("cards/*.jpg")]:
        if _SAVED_PICTURE.fullmatch(file.name) and file.relative_to(folder).as_posix() not in files:
            with contextlib.suppress(OSError):
                file.unlink()


def edition_files(edition: Edition) -> dict[str, bytes]:
    """The folder's files by path, edition.json last. Refuses an edition that could not be read back."""
    files: dict[str, bytes] = {}

    def add(kind: str, number: int, picture: Picture) -> str:
        data = encode_jpeg(picture)
        path = f"{kind}/{number:02}-{hashlib.sha256(data).hexdigest()[:12]}.jpg"
        files[path] = data
        return path

    card_paths = []
    for number, card in enumerate(edition.cards, 1):
        if card.id is None or card.id not in edition.card_pictures:
            raise EditionError(N_("Card number {count} has no picture.").format(count=number))
        card_paths.append(add("cards", number, edition.card_pictures[card.id]))
    track_paths = [add("tracks", number, track.picture) for number, track in enumerate(edition.tracks, 1)]
    description = describe_edition(edition, track_paths, card_paths)
    parse_edition(description, lambda path, _: files[path])
    if horses := remembered_horses(edition):
        files[HORSES_FILE] = horses_as_json(horses)
    return files | {FILE_NAME: _as_json(description)}


def rename_in_place(folder: Path, name: str) -> None:
    """Change an edition's name and leave its pictures alone."""
    load_edition(folder)
    description = read_json(folder / FILE_NAME)
    key = next(key for key in description if tidy_word(key) == "name")
    write_file(folder, FILE_NAME, _as_json(description | {key: name}))


def write_file(folder: Path, path: str, data: bytes) -> None:
    try:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_bytes(folder / path, data)
    except OSError as error:
        raise EditionError(
            N_("Can't save the edition in {folder}: {cause}.").format(folder=folder, cause=cause(error))
        ) from None


def path_key(path: str) -> str:
    """Windows ignores case and macOS stores accents apart, so an edition made there may spell a path two ways."""
    return unicodedata.normalize("NFC", path.replace("\\", "/")).casefold()


def _find(folder: Path, path: str) -> Path:
    for part in path.split("/"):
        if folder.is_dir() and not (folder / part).exists():
            part = next((file.name for file in folder.iterdir() if path_key(file.name) == path_key(part)), part)
        folder = folder / part
    return folder


def _as_json(description: dict[str, Any]) -> bytes:
    text = json.dumps(description, ensure_ascii=False, indent=1)
    # One outline a line keeps the file short enough to edit by hand.
    text = re.sub(r"\[\n[-\d.,\s\[\]]*?\d\s*\](?!,\s*\[)(\s*\])?", lambda match: "".join(match[0].split()), text)
    return f"{text}\n".encode()

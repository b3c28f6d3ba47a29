"""The folder that holds the unfinished teaching, and the pictures in it."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from derby.editions.edition import EditionError
from derby.editions.pictures import encode_jpeg, read_picture
from derby.language import N_
from derby.storage.checking import ShapeError
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from vision.reading import Picture

KEPT_QUALITY = 95  # above an edition's, since its pictures are encoded again from these


def keep_picture(picture: Picture) -> str:
    """Save a picture beside the draft. Its name comes from its contents."""
    data = encode_jpeg(picture, KEPT_QUALITY)
    name = f"{hashlib.sha256(data).hexdigest()[:16]}.jpg"
    if not (draft_folder() / name).exists():
        write_file(name, data)
    return name


def kept_picture(name: str) -> Picture:
    if not re.fullmatch(r"[0-9a-f]{16}\.jpg", name):
        raise EditionError(N_("The unfinished teaching in {folder} is damaged.").format(folder=draft_folder()))
    return _decoded(draft_folder() / name)


@contextlib.contextmanager
def damaged_unless_well_formed() -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        sentence = N_("The unfinished teaching in {folder} is damaged: {error}.")
        raise EditionError(sentence.format(folder=draft_folder(), error=error)) from None


@lru_cache(maxsize=4)
def _decoded(path: Path) -> Picture:
    return read_picture(path)


def draft_folder() -> Path:
    return derby_home() / "teaching"


def write_file(name: str, data: bytes) -> None:
    try:
        make_folder(draft_folder())
        write_bytes(draft_folder() / name, data)
    except OSError as error:
        raise EditionError(
            N_("Can't save the teaching in {folder}: {cause}.").format(folder=draft_folder(), cause=cause(error))
        ) from None

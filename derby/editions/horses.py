"""How an edition's horses looked when it was last played with. It is only a hint, so a bad file counts as none."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from derby.editions.edition import Edition
from derby.storage.checking import checked
from derby.storage.files import write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Lenient
from engine import HORSES, DerbyError, Horse
from vision.horses.appearance import Appearance

HORSES_FILE = "horses.json"
FORMAT = 1


class _Version(Lenient):
    format: int


class _Saved(Lenient):
    format: Literal[1]
    horses: dict[Horse, Appearance]


def parse_horses(source: Path | bytes) -> dict[Horse, Appearance]:
    try:
        horses = checked(_Saved, read_json(source)).horses
    except DerbyError:
        return {}
    return {
        horse: each
        for horse, each in horses.items()
        if (len(each.colours), len(each.paint)) == (len(HORSES), 3)
        and all(0 <= value <= 1 for value in (*each.colours, *each.paint))
    }


def horses_as_json(horses: Mapping[Horse, Appearance]) -> bytes:
    return json.dumps({"format": FORMAT, "horses": {horse: vars(each) for horse, each in horses.items()}}).encode()


def remembered_horses(edition: Edition) -> Mapping[Horse, Appearance]:
    """The latest that is known, which may have been learnt since the edition was opened."""
    file = _file(edition)
    return (parse_horses(file) if file else {}) or edition.horses


def remember_horses(edition: Edition, horses: Mapping[Horse, Appearance]) -> None:
    """A race goes on whether or not the disk takes it."""
    if (file := _file(edition)) and horses and not _is_newer(file):
        with suppress(OSError):
            make_folder(file.parent)
            write_bytes(file, horses_as_json({**remembered_horses(edition), **horses}))


def _is_newer(file: Path) -> bool:
    try:
        return checked(_Version, read_json(file)).format > FORMAT
    except DerbyError:
        return False


def _file(edition: Edition) -> Path | None:
    """In its folder if that is the library's own. The built-in edition and other folders are never written to."""
    if edition.folder is None or not edition.folder.is_dir():
        return None
    folder = edition.folder.resolve()
    if folder.parent == (derby_home() / "editions").resolve():
        return folder / HORSES_FILE
    return derby_home() / "horses" / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.json"

"""The names that an edition had before, by which saved races still know it. They stay out of its exports."""

import hashlib
import json
import time
from pathlib import Path
from typing import Literal

import numpy as np

from derby.editions.description import FILE_NAME as DESCRIPTION
from derby.editions.folder import write_file
from derby.editions.schema import Description
from derby.storage.checking import checked
from derby.storage.home import derby_home
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Lenient
from engine import DerbyError

FILE_NAME = "former-names.json"
DELETED = "deleted-editions"  # in the home: for each track of a deleted edition, a folder with that edition's names


class _Saved(Lenient):
    format: Literal[1]
    names: dict[str, float]


def former_names(folder: Path) -> dict[str, float]:
    """Each with the time at which it was given up. Without a readable file there are none."""
    try:
        return checked(_Saved, read_json(folder / FILE_NAME)).names
    except DerbyError:
        return {}


def keep_former_name(folder: Path, name: str) -> None:
    _add(folder, {name: time.time()})


def keep_names_of_deleted(folder: Path, name: str) -> None:
    """An export of it may be imported one day, under whichever name it had then."""
    for kept in _track_folders(folder):
        _add(kept, former_names(folder) | {name: time.time()})


def inherited_names(folder: Path) -> dict[str, float]:
    """Those of deleted editions that had one of this edition's tracks."""
    return {name: until for kept in _track_folders(folder) for name, until in former_names(kept).items()}


def _add(folder: Path, names: dict[str, float]) -> None:
    write_file(folder, FILE_NAME, json.dumps({"format": 1, "names": former_names(folder) | names}).encode())


def _track_folders(folder: Path) -> list[Path]:
    """A track is known by its outlines, which no two photos give alike and an export leaves as they are."""
    try:
        tracks = checked(Description, read_json(folder / DESCRIPTION)).tracks
    except DerbyError:
        return []
    outlines = (str(np.concatenate(track.spaces).round(1).tolist()) for track in tracks)
    return [derby_home() / DELETED / hashlib.sha256(text.encode()).hexdigest()[:16] for text in outlines]

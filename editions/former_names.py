"""The names that an edition had before, by which saved races still know it. They stay out of its exports."""

import json
import time
from pathlib import Path
from typing import Literal

from editions.folder import write_file
from engine import DerbyError
from storage.checking import checked
from storage.jsonfile import read_json
from storage.lenient import Lenient

FILE_NAME = "former-names.json"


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
    saved = {"format": 1, "names": former_names(folder) | {name: time.time()}}
    write_file(folder, FILE_NAME, json.dumps(saved).encode())

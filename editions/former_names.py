"""The names that an edition had before, by which saved races still know it. They stay out of its exports."""

import json
import time
from pathlib import Path
from typing import Literal

from editions.edition import EditionError
from engine import DerbyError
from language import N_
from storage.checking import checked
from storage.files import cause, write_bytes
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
    try:
        write_bytes(folder / FILE_NAME, json.dumps(saved).encode())
    except OSError as error:
        raise EditionError(
            N_("Can't save the edition in {folder}: {cause}.").format(folder=folder, cause=cause(error))
        ) from None

"""The regular players, who are ticked instead of typed."""

import json
import threading
from collections.abc import Iterable
from pathlib import Path

from derby.language import N_
from derby.referee.names import as_spelt, check_name, person
from derby.storage.checking import ShapeError, checked
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Lenient, Text, Whole
from engine import DerbyError

FORMAT = 1

_changing = threading.Lock()


class _Version(Lenient):
    format: Whole = FORMAT


class _File(Lenient):
    players: tuple[Text, ...]


def regulars() -> tuple[str, ...]:
    """In the order in which they first played. A file that can't be read raises, and is then never written over."""
    path = _path()
    if not path.exists():
        return ()
    saved = read_json(path)
    try:
        if checked(_Version, saved).format > FORMAT:
            raise DerbyError(N_("{file} is from a newer Derby Referee. Update this one.").format(file=path))
        return _each_once(checked(_File, saved).players)
    except ShapeError as error:
        raise DerbyError(N_("{file} is not a list of players: {cause}.").format(file=path, cause=error)) from None


def add_regulars(names: Iterable[str]) -> None:
    with _changing:
        known = regulars()
        if (grown := _each_once((*known, *map(check_name, names)))) != known:
            _write(grown)


def forget_regular(name: str) -> None:
    """Their races and their row of the season table stay."""
    with _changing:
        if as_spelt(name, known := regulars()):
            _write(tuple(other for other in known if person(other) != person(name)))


def _each_once(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in filter(person, names):
        first.setdefault(person(name), name)
    return tuple(first.values())


def _path() -> Path:
    return derby_home() / "players.json"


def _write(names: tuple[str, ...]) -> None:
    try:
        make_folder(_path().parent)
        write_bytes(_path(), json.dumps({"format": FORMAT, "players": names}, indent=1, ensure_ascii=False).encode())
    except OSError as error:
        raise DerbyError(N_("The regular players can't be saved: {cause}.").format(cause=cause(error))) from None

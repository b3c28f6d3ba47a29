"""The regular players, who are ticked instead of typed."""

import json
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from derby.language import N_
from derby.referee.colours import Colours, shared_out
from derby.referee.names import as_spelt, check_name, person
from derby.storage.checking import ShapeError, checked
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Colour, Lenient, Text, Whole
from engine import DerbyError, Horse

FORMAT = 1

_changing = threading.Lock()


class _Version(Lenient):
    format: Whole = FORMAT


class _File(Lenient):
    players: tuple[Text, ...]
    colours: tuple[tuple[Text, tuple[Colour, ...]], ...] = ()  # each name, with the colours that it last had


def regulars() -> tuple[str, ...]:
    """In the order in which they first played. A file that can't be read raises, and is then never written over."""
    return _each_once(_read().players)


def colours_of(players: Sequence[str]) -> dict[str, tuple[Horse, ...]]:
    """Those that they had last time, as far as they go round."""
    last: dict[str, tuple[Horse, ...]] = {}
    with suppress(DerbyError):  # the list of players says what is wrong with the file
        last = {person(name): own for name, own in _read().colours}
    return shared_out(players, {player: last.get(person(player), ()) for player in players})


def remember_colours(colours: Colours) -> None:
    with _changing:
        saved, people = _read(), set(map(person, colours))
        kept = {name: own for name, own in saved.colours if person(name) not in people} | dict(colours)
        if kept != dict(saved.colours):
            _write(saved.players, kept)


def _read() -> _File:
    path = _path()
    if not path.exists():
        return _File(players=())
    saved = read_json(path)
    try:
        if checked(_Version, saved).format > FORMAT:
            raise DerbyError(N_("{file} is from a newer Derby Referee. Update this one.").format(file=path))
        return checked(_File, saved)
    except ShapeError as error:
        raise DerbyError(N_("{file} is not a list of players: {cause}.").format(file=path, cause=error)) from None


def add_regulars(names: Iterable[str]) -> None:
    with _changing:
        known = regulars()
        if (grown := _each_once((*known, *map(check_name, names)))) != known:
            _write(grown, dict(_read().colours))


def forget_regular(name: str) -> None:
    """Their races and their row of the season table stay."""
    with _changing:
        if as_spelt(name, known := regulars()):
            others = tuple(other for other in known if person(other) != person(name))
            _write(others, {other: own for other, own in _read().colours if person(other) != person(name)})


def _each_once(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in filter(person, names):
        first.setdefault(person(name), name)
    return tuple(first.values())


def _path() -> Path:
    return derby_home() / "players.json"


def _write(names: tuple[str, ...], colours: Colours) -> None:
    saved = {"format": FORMAT, "players": names, "colours": list(colours.items())}
    try:
        make_folder(_path().parent)
        write_bytes(_path(), json.dumps(saved, indent=1, ensure_ascii=False).encode())
    except OSError as error:
        raise DerbyError(N_("The regular players can't be saved: {cause}.").format(cause=cause(error))) from None

"""The saved races, divided wherever the players started a new season."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from pydantic import NaiveDatetime

from derby.journal.summary import Summary
from derby.language import N_
from derby.people.evenings import in_order_of_play
from derby.people.score import PlayerScore, score
from derby.storage.checking import ShapeError, checked
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Lenient, Whole
from engine import DerbyError

FORMAT = 1


class _File(Lenient):
    format: Whole = FORMAT
    starts: tuple[NaiveDatetime, ...] = ()


def season_starts() -> list[datetime]:
    """Of every season but the first, in order, by the clock at the table."""
    path = _path()
    try:
        saved = checked(_File, read_json(path)) if path.exists() else _File()
    except ShapeError as error:
        raise DerbyError(N_("{what} can't be read: {cause}.").format(what=path, cause=error)) from None
    if saved.format > FORMAT:
        raise DerbyError(N_("{file} is from a newer Derby Referee. Update this one.").format(file=path))
    return sorted(saved.starts)


def season(races: Sequence[Summary], number: int | None = None) -> list[PlayerScore]:
    """From 0; by default the latest. The demo's races stand in only until there is a real one."""
    starts = season_starts()
    number = len(starts) if number is None else number
    real = [race for race in races if not race.demo] or races
    within = [race for race in real if sum(start <= (race.began or datetime.min) for start in starts) == number]
    return score(in_order_of_play(within))


def set_season_starts(starts: Sequence[datetime]) -> None:
    try:
        make_folder(_path().parent)
        write_bytes(_path(), json.dumps({"format": FORMAT, "starts": [each.isoformat() for each in starts]}).encode())
    except OSError as error:
        raise DerbyError(N_("Can't save {name}: {cause}.").format(name=_path(), cause=cause(error))) from None


def _path() -> Path:
    return derby_home() / "seasons.json"

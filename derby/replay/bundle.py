"""A race as a small zip for a bug report. People attach it to public issues, so it shows and names nobody."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from derby.journal.folder import FORMAT as JOURNAL_FORMAT
from derby.journal.folder import is_own_id
from derby.journal.journal import Journal, Moment
from derby.journal.rows import from_row, to_row
from derby.observe.observations import OBSERVATION_TYPES, Observation
from derby.record.shape import MAX_FINISH
from derby.record.writer import record_bytes
from derby.referee.events import EVENT_TYPES, Event
from derby.referee.projection import project
from derby.referee.race import Race
from derby.replay.photos import small_photo
from derby.replay.progress import Progress, reporting
from derby.replay.versions import versions
from derby.storage.files import MEGABYTE, read_bytes
from derby.storage.lenient import MAX_NUMBER
from engine import DerbyError

if TYPE_CHECKING:
    from derby.referee.steward import Steward

FORMAT = 1
MAX_BYTES = 20 * MEGABYTE  # of the zip
MAX_UNPACKED = 50 * MEGABYTE  # bytes of events or observations: those of a race are under a million
MAX_LINES, MAX_LINE = 100_000, MEGABYTE  # a race has a few thousand, and the longest holds its track's outlines
ABOUT_LINES = 500  # one for each installed package
PICTURE_BYTES = 3 * MEGABYTE  # in all, so that any mail or bug tracker takes the file
# An encrypted or oddly packed entry, and JSON that is nested too deeply, each raise a RuntimeError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError, OSError, DerbyError)


def bundle_bytes(journal: Journal, progress: Progress | None = None) -> bytes:
    """The record, the journal, the versions in use, and pictures: first those of the turns most likely at fault."""
    from derby.replay.anonymous import BoardCutter, anonymous_events

    events = list(anonymous_events(journal.events(), journal.race().players))
    race, board = project(public_id(journal.id), events), journal.board()
    cutter = BoardCutter(board[1] if board else None)
    about = {"format": FORMAT, "journal_format": JOURNAL_FORMAT, "versions": versions()}
    packed, room = io.BytesIO(), PICTURE_BYTES
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("about.json", json.dumps(about, indent=1))
        archive.writestr("record.json", record_bytes(race))
        archive.writestr("events.jsonl", _lines(events))
        archive.writestr("observations.jsonl", _lines(journal.observations()))
        turns = sorted(race.turns, key=lambda turn: (not turn.edited, not turn.unsure, not turn.fouls))
        for turn in reporting(turns, progress):
            for moment in get_args(Moment):
                jpeg = small_photo(journal, turn, moment) if room > 0 else None
                if jpeg and moment != "card":
                    jpeg = cutter.cut(jpeg)
                if jpeg and (room := room - len(jpeg)) >= 0:
                    archive.writestr(f"pictures/turn-{turn.number:02}-{moment}.jpg", jpeg)
    return packed.getvalue()


def public_id(race_id: str) -> str:
    """The id of a race that was copied in comes from its file's name, which people chose."""
    return race_id if is_own_id(race_id) else "report"


def _lines(values: Iterable[Event | Observation]) -> str:
    return "".join(json.dumps({"kind": type(value).__name__, "data": to_row(value)}) + "\n" for value in values)


def referee_bundle(path: Path) -> tuple[Race, "Steward"]:
    from derby.referee.again import referee_again

    events, observations = read_bundle(path)
    try:
        with np.errstate(all="ignore"):
            return referee_again(events, observations)
    except (ArithmeticError, AssertionError, LookupError, TypeError, ValueError):  # each row is well formed alone
        raise DerbyError(f"{path.name} is damaged: its observations and events don't fit together.") from None


def read_bundle(path: Path) -> tuple[list[Event], list[Observation]]:
    """A bundle of a race that was saved in format 1 has no observations."""
    data = read_bytes(path, path.name, MAX_BYTES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            about = json.loads(b"".join(islice(_read_lines(archive, "about.json"), ABOUT_LINES)))
            if about["format"] <= FORMAT and about.get("journal_format", 1) <= JOURNAL_FORMAT:
                events = _values(archive, "events.jsonl", EVENT_TYPES)
                watched = "observations.jsonl" in archive.namelist()
                return events, _values(archive, "observations.jsonl", OBSERVATION_TYPES) if watched else []
    except _DAMAGE as error:
        raise DerbyError(f"{path.name} is not a bug report of Derby Referee, or it is damaged ({error}).") from None
    raise DerbyError(f"{path.name} is from a newer Derby Referee. Update this one.")


def _values(archive: zipfile.ZipFile, name: str, types: dict[str, Any]) -> list[Any]:
    values = []
    for line in filter(bytes.strip, _read_lines(archive, name)):
        row = json.loads(line, parse_constant={"Infinity": math.inf, "-Infinity": -math.inf}.__getitem__)  # no NaN
        values.append(value := from_row(types[row["kind"]], row["data"]))
        if not (0 <= getattr(value, "finish", 0) <= MAX_FINISH and abs(getattr(value, "time", 0)) <= MAX_NUMBER):
            raise ValueError(f"row {len(values)} of {name} is out of range")
    return values


def _read_lines(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A little at a time, since a zip may understate what it holds."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack all at once
        raise ValueError(f"{name} is packed in an unusual way")
    if entry.file_size > MAX_UNPACKED:
        raise ValueError(f"{name} is larger than {MAX_UNPACKED // MEGABYTE} MB")
    with archive.open(entry) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE), b"")):
            if number >= MAX_LINES or len(line) >= MAX_LINE:
                raise ValueError(f"{name} has over {MAX_LINES} lines, or one of over {MAX_LINE // MEGABYTE} MB")
            yield line

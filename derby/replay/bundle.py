"""A race as a small zip for a bug report. People attach it to public issues, so it shows and names nobody."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from derby.journal.folder import FORMAT as JOURNAL_FORMAT
from derby.journal.folder import is_own_id
from derby.journal.journal import Journal, Moment
from derby.journal.rows import from_row, to_row
from derby.observe.observations import OBSERVATION_TYPES, Observation
from derby.record.writer import record_bytes
from derby.referee.events import EVENT_TYPES, Event
from derby.referee.projection import project
from derby.replay.photos import small_photo
from derby.replay.progress import Progress, reporting
from derby.replay.versions import versions
from derby.storage.files import MEGABYTE
from engine import DerbyError

FORMAT = 1
MAX_UNPACKED = 100 * MEGABYTE  # bytes of events or observations: those of a race are under a million
PICTURE_BYTES = 3 * MEGABYTE  # in all, so that any mail or bug tracker takes the file
# An encrypted or oddly packed entry, and JSON that is nested too deeply, each raise a RuntimeError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError, DerbyError)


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


def read_bundle(path: Path) -> tuple[list[Event], list[Observation]]:
    """A bundle of a race that was saved in format 1 has no observations."""
    try:
        with zipfile.ZipFile(path) as archive:
            events = _values(archive, "events.jsonl", EVENT_TYPES)
            watched = "observations.jsonl" in archive.namelist()
            return events, _values(archive, "observations.jsonl", OBSERVATION_TYPES) if watched else []
    except _DAMAGE as error:
        raise DerbyError(f"{path.name} is not a bug report of Derby Referee, or it is damaged ({error}).") from None


def _values(archive: zipfile.ZipFile, name: str, types: dict[str, Any]) -> list[Any]:
    if archive.getinfo(name).file_size > MAX_UNPACKED:
        raise ValueError(f"{name} is larger than {MAX_UNPACKED // MEGABYTE} MB")
    rows = map(json.loads, filter(bytes.strip, archive.read(name).splitlines()))
    return [from_row(types[row["kind"]], row["data"]) for row in rows]

"""The quick list of saved races.

A race's events are read only if its file holds no summary of them all. And since opening 500 files is most of what is
left, the summaries of files that have not changed are gathered in one more, which may be deleted at any time.
Listing brings it up to date, and so does saving a race.
"""

import json
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from referee.journal.folder import FORMAT, ID_TIME, JournalError, is_own_id, race_files, races_folder
from referee.summary import Summary
from storage.files import write_bytes
from storage.home import derby_home

COARSEST_CLOCK_S = 2.0  # a file system's: a file that is younger may change again and keep its time
_KEPT = "SELECT data FROM summary WHERE up_to = (SELECT max(seq) FROM events)"


def summaries() -> tuple[list[Summary], dict[str, str]]:
    """The saved races, newest first, and by its id the reason for each one that can't be read."""
    _clear_drafts()
    found, unreadable, gathered = [], {}, _gathered()
    unchanged: dict[str, str] = {}
    for race_id, path in race_files().items():
        stamp = _stamp(path)
        text = gathered.get(stamp) or _kept(path)
        if (summary := Summary.from_text(text, race_id)) is None:
            try:
                summary = _worked_out(race_id)
            except JournalError as error:
                unreadable[race_id] = str(error)
                continue
            text = summary.as_text()
        unchanged |= {stamp: text} if stamp else {}
        found.append(summary if is_own_id(race_id) else replace(summary, file=path.stem))
    if unchanged != gathered:
        _write_gathering(unchanged)
    return sorted(_copies_marked(found), key=_saved_at, reverse=True), unreadable


def gather() -> None:
    """Spares the next list from opening every race that was saved since the last. It reads no events."""
    with suppress(OSError):
        gathered = _gathered()
        paths = {stamp: path for path in race_files().values() if (stamp := _stamp(path))}
        unchanged = {stamp: text for stamp, path in paths.items() if (text := gathered.get(stamp) or _kept(path))}
        if unchanged != gathered:
            _write_gathering(unchanged)


def _gathering() -> Path:
    return derby_home() / "summaries.json"


def _gathered() -> dict[str, str]:
    with suppress(OSError, LookupError, TypeError, ValueError):
        saved = json.loads(_gathering().read_bytes())
        if saved["format"] == FORMAT:
            return dict(saved["summaries"])
    return {}


def _write_gathering(texts: dict[str, str]) -> None:
    with suppress(OSError):
        write_bytes(_gathering(), json.dumps({"format": FORMAT, "summaries": texts}).encode())


def _stamp(path: Path) -> str:
    """It changes whenever the file does. Empty if that can't be relied on."""
    with suppress(OSError):
        file = path.stat()
        if time.time() - file.st_mtime > COARSEST_CLOCK_S:
            return f"{path.name} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"
    return ""


def _kept(path: Path) -> str:
    """The text of the file's own summary. Empty if it has none of all its events."""
    read_only = f"{path.absolute().as_uri()}?mode=ro"
    # SQLite's error quotes a damaged schema, whose bytes may be no UTF-8.
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(sqlite3.connect(read_only, uri=True)) as db:
        db.execute("BEGIN")  # so that the file is locked once
        if db.execute("PRAGMA user_version").fetchone()[0] <= FORMAT and (row := db.execute(_KEPT).fetchone()):
            return str(row[0])
    return ""


def _worked_out(race_id: str) -> Summary:
    from referee.journal.journal import Journal  # importing it takes longer than listing 500 summaries

    return Journal.open(race_id).summarise()


def _clear_drafts() -> None:
    if any(races_folder().glob("*.new*")):
        from referee.journal.locks import drafting  # as slow to import

        with suppress(OSError), drafting(races_folder()):
            pass


def _copies_marked(races: list[Summary]) -> list[Summary]:
    """A file that was copied in is a copy if another race began in the same microsecond."""
    marked, seen = [], set()
    for race in sorted(races, key=lambda race: (bool(race.file), race.id)):
        marked.append(replace(race, copy=True) if race.file and race.created_at in seen else race)
        seen.add(race.created_at)
    return marked


def _saved_at(race: Summary) -> tuple[str, str]:
    """Our own ids start with the second at which the race was saved here."""
    if not race.file:
        return race.id.rpartition("-")[0], race.created_at
    return f"{race.began:{ID_TIME}}" if race.began else "", race.created_at

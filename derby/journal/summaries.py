"""The quick list of saved races. A race's events are read only if its file holds no summary of them all."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from derby.journal.folder import FORMAT, ID_TIME, JournalError, is_own_id, race_files, races_folder
from derby.journal.summary import Summary
from derby.storage.home import derby_home

_KEPT = "SELECT data FROM summary WHERE up_to = (SELECT max(seq) FROM events)"


def summaries() -> tuple[list[Summary], dict[str, str]]:
    """The saved races, newest first, and by its id the reason for each one that can't be read."""
    _clear_leftovers()
    found, unreadable = [], {}
    for race_id, path in race_files().items():
        try:
            summary = Summary.from_text(_kept(path), race_id) or _worked_out(race_id)
        except JournalError as error:
            unreadable[race_id] = str(error)
        else:
            found.append(summary if is_own_id(race_id) else replace(summary, file=path.stem))
    return sorted(_copies_marked(found), key=_saved_at, reverse=True), unreadable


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
    from derby.journal.journal import Journal

    return Journal.open(race_id).summarise()


def _clear_leftovers() -> None:
    with suppress(OSError):  # an earlier release's cache, which would keep the names of races that are deleted
        (derby_home() / "summaries.json").unlink()
    if any(races_folder().glob("*.new*")):
        from derby.journal.locks import drafting

        with suppress(OSError), drafting(races_folder()):
            pass


def _copies_marked(races: list[Summary]) -> list[Summary]:
    """Of races with the same play, or that began in the same microsecond, only the one that got furthest counts."""
    marked, seen = [], set[object]()
    for race in sorted(races, key=lambda race: (not race.settled, not race.over, bool(race.file), race.id)):
        marks = {race.play, race.created_at if "." in race.created_at or race.file else race.id}
        marked.append(replace(race, copy=True) if marks & seen else race)
        seen |= marks | {race.created_at}
    return marked


def _saved_at(race: Summary) -> tuple[str, str]:
    """Our own ids start with the second at which the race was saved here."""
    if not race.file:
        return race.id.rpartition("-")[0], race.created_at
    return f"{race.began:{ID_TIME}}" if race.began else "", race.created_at

"""The quick list of saved races. A race's events are read only if its file holds no summary of them all."""

import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from referee.journal.folder import FORMAT, JournalError, race_files, races_folder
from referee.summary import Summary

_KEPT = """SELECT data FROM summary, pragma_user_version
           WHERE up_to = (SELECT max(seq) FROM events) AND user_version <= ?"""


def summaries() -> tuple[list[Summary], dict[str, str]]:
    """The saved races, newest first, and by its id the reason for each one that can't be read."""
    _clear_drafts()
    found, unreadable = [], {}
    for race_id, path in race_files().items():
        try:
            summary = _kept(race_id, path) or _worked_out(race_id)
        except JournalError as error:
            unreadable[race_id] = str(error)
        else:
            found.append(summary if path.stem == race_id else replace(summary, file=path.stem))
    return sorted(_copies_marked(found), key=_saved_at, reverse=True), unreadable


def _kept(race_id: str, path: Path) -> Summary | None:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
        row = db.execute(_KEPT, (FORMAT,)).fetchone()
        return row and Summary.from_text(row[0], race_id)
    return None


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
    seen: Counter[str] = Counter()
    marked = []
    for race in sorted(races, key=lambda race: (bool(race.file), race.id)):
        marked.append(replace(race, copy=True) if race.file and seen[race.created_at] else race)
        seen[race.created_at] += 1
    return marked


def _saved_at(race: Summary) -> tuple[str, str]:
    """Our own ids start with the second at which the race was saved here."""
    own = not race.file and race.id[:8].isdigit()
    return race.id[:15] if own else f"{race.began:%Y%m%d-%H%M%S}" if race.began else "", race.created_at

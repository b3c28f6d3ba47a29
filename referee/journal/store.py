"""One race's SQLite file: its events, in order, and its pictures."""

import errno
import json
import re
import secrets
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from engine import DerbyError
from referee.codec import ShapeError, from_json, to_json
from referee.journal.events import EVENT_TYPES, Event
from referee.observe.observations import OBSERVATION_TYPES, Look, Observation
from storage.home import derby_home

FORMAT = 2
BUSY_SECONDS = 10  # how long to wait for another process that is writing the same race
_SCHEMA = """
    CREATE TABLE events (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, data TEXT NOT NULL);
    CREATE TABLE pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
"""
# Format 2 added the observations, and events that format 1 can't read. A file is upgraded when it is next written to.
_UPGRADE = f"""
    CREATE TABLE IF NOT EXISTS observations (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, data TEXT NOT NULL);
    PRAGMA user_version = {FORMAT};
"""
_ID = re.compile(r"[0-9a-z-]{1,64}")


class JournalError(DerbyError):
    """A race that can't be found, read, saved or corrected."""


def races_folder() -> Path:
    return derby_home() / "races"


def saved_ids() -> list[str]:
    return [path.stem for path in races_folder().glob("*.sqlite") if _ID.fullmatch(path.stem)]


class Store:
    """The file appears with the first write. Each write is one transaction, synced before it returns."""

    _all: ClassVar["weakref.WeakSet[Store]"] = weakref.WeakSet()

    def __init__(self, race_id: str) -> None:
        self.id = race_id
        self.path = races_folder() / f"{race_id}.sqlite"
        self.deleted = False
        self._db: sqlite3.Connection | None = None
        self._read_up_to = 0
        self._format = FORMAT
        self._lock = threading.RLock()
        Store._all.add(self)

    @classmethod
    def new(cls) -> "Store":
        return cls(f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}")

    @classmethod
    def in_memory(cls) -> "Store":
        """For a race that is not to be kept."""
        store = cls("")
        store._db = sqlite3.connect(":memory:", check_same_thread=False)
        store._db.executescript(_SCHEMA + _UPGRADE)
        return store

    @classmethod
    def find(cls, race_id: str) -> "Store":
        store = cls(race_id)
        if not _ID.fullmatch(race_id) or not store.path.is_file():
            raise JournalError(f"there is no saved race {race_id!r}; `derby races` lists them")
        return store

    @classmethod
    def open(cls, race_id: str) -> "Store":
        store = cls.find(race_id)
        with store._explained("read"):
            (version,) = (store._format,) = store._connect().execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise JournalError(f"race {race_id} was saved in a newer format ({version}); update Derby Referee")
        return store

    def new_events(self) -> list[Event]:
        """The events written since the last call, by anyone."""
        with self._explained("read"):
            if self._db is None:
                return []
            query = "SELECT seq, kind, data FROM events WHERE seq > ? ORDER BY seq"
            rows = self._db.execute(query, (self._read_up_to,)).fetchall()
            events = self._decoded(EVENT_TYPES, rows)
            self._read_up_to = rows[-1][0] if rows else self._read_up_to
            return events

    def observations(self, last_only: bool = False) -> list[Observation]:
        """They are many, and only refereeing needs them, so they are read on request."""
        with self._explained("read"):
            if self._db is None or self._format < FORMAT:
                return []
            query = "SELECT seq, kind, data FROM observations ORDER BY seq" + " DESC LIMIT 1" * last_only
            return self._decoded(OBSERVATION_TYPES, self._db.execute(query).fetchall())

    def _decoded(self, types: Mapping[str, type], rows: list[tuple[int, str, str]]) -> list[Any]:
        try:
            return [from_json(types[kind], json.loads(data)) for _, kind, data in rows]
        except (KeyError, TypeError, ValueError, ShapeError) as error:
            raise JournalError(f"race {self.id} is damaged: an event can't be read ({error})") from error

    def picture(self, name: str) -> bytes | None:
        with self._explained("read"):
            row = self._db and self._db.execute("SELECT jpeg FROM pictures WHERE name = ?", (name,)).fetchone()
            return row[0] if row else None

    def write(self, events: Sequence[Event | Observation], pictures: Mapping[str, bytes]) -> None:
        with self._explained("save"):
            if self.deleted:
                raise JournalError("this race has been deleted, so it is no longer saved")
            if self._db:
                if self._format < FORMAT:
                    self._db.executescript(f"BEGIN; {_UPGRADE} COMMIT;")
                    self._format = FORMAT
                _insert(self._db, events, pictures)
                return
            # Made under another name, so that a crash never leaves a race with no beginning.
            self.path.parent.mkdir(parents=True, exist_ok=True)
            draft = self.path.with_suffix(".new")
            try:
                with closing(sqlite3.connect(draft)) as db:
                    db.executescript(f"BEGIN; {_SCHEMA} {_UPGRADE} COMMIT;")
                    _insert(db, events, pictures)
                draft.replace(self.path)
            finally:
                with suppress(OSError):
                    draft.unlink()
            self._connect()

    def delete(self) -> None:
        for store in [store for store in Store._all if store.path == self.path]:
            with store._lock:  # Windows won't delete a file that is open
                if store._db:
                    store._db.close()
                store._db, store.deleted = None, True
        with self._explained("delete"):
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".sqlite-journal").unlink(missing_ok=True)

    def _connect(self) -> sqlite3.Connection:
        # SQLite's default rollback journal, not WAL: a race is then one file, and can be read on a full disk.
        self._db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        return self._db

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                full = getattr(error, "errno", None) == errno.ENOSPC or "is full" in str(error)
                cause = "the disk is full" if full else getattr(error, "strerror", None) or str(error)
                raise JournalError(f"can't {doing} race {self.id} in {self.path.parent}: {cause}") from error


def _as_text(event: Event | Observation) -> str:
    if isinstance(event, Look):  # by far the most frequent, and plain enough to need no codec
        return json.dumps(event, default=vars, separators=(",", ":"))
    return json.dumps(to_json(event))


def _insert(db: sqlite3.Connection, events: Sequence[Event | Observation], pictures: Mapping[str, bytes]) -> None:
    rows = [(type(event).__name__, _as_text(event)) for event in events]
    with db:
        for table, types in (("events", EVENT_TYPES), ("observations", OBSERVATION_TYPES)):
            db.executemany(f"INSERT INTO {table} (kind, data) VALUES (?, ?)", [row for row in rows if row[0] in types])
        db.executemany("INSERT OR REPLACE INTO pictures VALUES (?, ?)", pictures.items())

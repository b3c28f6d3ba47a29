"""One race's SQLite file: its events, in order, and its pictures."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from derby.journal.folder import ENDING, FORMAT, JournalError, find_race, new_id, plain_cause, races_folder
from derby.journal.locks import drafting
from derby.journal.rows import from_row, to_row
from derby.language import N_
from derby.observe.observations import OBSERVATION_TYPES, Observation
from derby.referee.events import EVENT_TYPES, Event
from derby.storage.home import make_folder
from engine import DerbyError

BUSY_SECONDS = 10  # how long to wait for another process that is writing the same race
FIRST_WITH_OBSERVATIONS = 2  # format
_SCHEMA = """
    CREATE TABLE events (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, data TEXT NOT NULL);
    CREATE TABLE pictures (name TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
"""
# A file of an earlier format is upgraded when an event is next written to it.
_UPGRADE = f"""
    CREATE TABLE IF NOT EXISTS observations (seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, data TEXT NOT NULL);
    PRAGMA user_version = {FORMAT};
"""
_READ = N_("Race {name} in {folder} can't be read: {cause}.")
_SAVE = N_("Race {name} can't be saved in {folder}: {cause}.")
_DELETE = N_("Race {name} in {folder} can't be deleted: {cause}.")


class Store:
    """The file appears with the first write. Each write is one transaction, synced before it returns."""

    _all: ClassVar["weakref.WeakSet[Store]"] = weakref.WeakSet()
    _last_write: ClassVar[object] = object()  # a new one for each write in this process

    def __init__(self, race_id: str, path: Path | None = None) -> None:
        self.id = race_id
        self.path = path or races_folder() / f"{race_id}{ENDING}"
        self.deleted = False
        self.exclusive = False  # no other process can write the file
        self._caught_up_with: object = None
        self._db: sqlite3.Connection | None = None
        self._read_up_to = 0
        self._format = FORMAT
        self._lock = threading.RLock()
        Store._all.add(self)

    @classmethod
    def new(cls) -> "Store":
        return cls(new_id())

    @classmethod
    def in_memory(cls) -> "Store":
        """For a race that is not to be kept."""
        store = cls("")
        store._db = sqlite3.connect(":memory:", check_same_thread=False)
        store._db.executescript(_SCHEMA + _UPGRADE)
        return store

    @classmethod
    def find(cls, race_id: str) -> "Store":
        return cls(*find_race(race_id))

    @classmethod
    def open(cls, race_id: str) -> "Store":
        store = cls.find(race_id)
        with store._explained(_READ):
            (store._format,) = store._connect().execute("PRAGMA user_version").fetchone()
        if store._format > FORMAT:
            sentence = N_("Race {name} was saved in a newer format ({format}). Update Derby Referee.")
            raise JournalError(sentence.format(name=store.path.stem, format=store._format))
        return store

    def new_events(self) -> list[Event]:
        """The events written since the last call, by anyone."""
        last_write = Store._last_write
        if self.exclusive and last_write is self._caught_up_with:  # this is asked for every frame
            return []
        with self._explained(_READ):
            if self._db is None:
                return []
            query = "SELECT seq, kind, data FROM events WHERE seq > ? ORDER BY seq"
            rows = self._db.execute(query, (self._read_up_to,)).fetchall()
            events = self._decoded(EVENT_TYPES, rows)
            self._read_up_to = rows[-1][0] if rows else self._read_up_to
            self._caught_up_with = last_write
            return events

    def observations(self, last_only: bool = False) -> list[Observation]:
        """They are many, and only refereeing needs them, so they are read on request."""
        with self._explained(_READ):
            if self._db is None or self._format < FIRST_WITH_OBSERVATIONS:
                return []
            query = "SELECT seq, kind, data FROM observations ORDER BY seq" + " DESC LIMIT 1" * last_only
            return self._decoded(OBSERVATION_TYPES, self._db.execute(query).fetchall())

    def count_observations(self) -> int:
        with self._explained(_READ):
            if self._db is None or self._format < FIRST_WITH_OBSERVATIONS:
                return 0
            return self._db.execute("SELECT count(*) FROM observations").fetchone()[0]

    def _decoded(self, types: Mapping[str, type], rows: list[tuple[int, str, str]]) -> list[Any]:
        try:
            return [from_row(types[kind], json.loads(data)) for _, kind, data in rows]
        except (KeyError, TypeError, ValueError, DerbyError) as error:
            raise self.damaged(error) from error

    def damaged(self, cause: Exception) -> JournalError:
        sentence = N_("Race {name} is damaged: an event can't be read ({cause}).")
        return JournalError(sentence.format(name=self.path.stem, cause=cause))

    def picture(self, name: str) -> bytes | None:
        """None too if that part of the file is damaged: the race is whole without it."""
        with suppress(JournalError), self._explained(_READ):
            query = "SELECT jpeg FROM pictures WHERE name = ? AND typeof(jpeg) = 'blob'"
            if row := self._db and self._db.execute(query, (name,)).fetchone():
                return bytes(row[0])
        return None

    def write(self, events: Sequence[Event | Observation], pictures: Mapping[str, bytes]) -> None:
        with self._explained(_SAVE):
            if self.deleted or (self._db and self._gone):
                raise JournalError(N_("This race has been deleted, so nothing more can be saved of it."))
            if self._db is None:
                with self._new_file() as db:
                    db.executescript(f"BEGIN; {_SCHEMA} {_UPGRADE} COMMIT;")
                    _insert(db, events, pictures)
            else:
                if self._format < FORMAT:
                    with self._db:  # a script that fails leaves its transaction open, and the file locked
                        self._db.executescript(f"BEGIN; {_UPGRADE} COMMIT;")
                    self._format = FORMAT
                _insert(self._db, events, pictures)
            Store._last_write = object()

    def restore(self) -> None:
        """Write the file again if it has been taken from under us: one that is open can still be read."""
        with self._explained(_SAVE):
            if (old := self._db) and self._gone:
                with self._new_file() as db:
                    old.backup(db)
                old.close()

    def keep_summary(self, text: str) -> None:
        """Of the events read so far. This upgrades no file: earlier versions ignore the table."""
        with self._explained(_SAVE):
            if self._db:
                with self._db as db:
                    db.execute("BEGIN")
                    db.execute("CREATE TABLE IF NOT EXISTS summary (up_to INTEGER NOT NULL, data TEXT NOT NULL)")
                    db.execute("DELETE FROM summary")
                    db.execute("INSERT INTO summary VALUES (?, ?)", (self._read_up_to, text))

    @property
    def _gone(self) -> bool:
        return bool(self.id) and not self.path.exists()

    @contextmanager
    def _new_file(self) -> Iterator[sqlite3.Connection]:
        """It is made under another name, so that a crash never leaves a race with no beginning."""
        make_folder(self.path.parent)
        draft = self.path.with_suffix(".new")
        with drafting(self.path.parent):
            try:
                with closing(sqlite3.connect(draft)) as db:
                    yield db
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
        with self._explained(_DELETE):
            # The footage goes first: after a kill, no list would show that it was left behind.
            for file in (self.path.with_suffix(".clips"), self.path):
                file.unlink(missing_ok=True)
                file.with_name(f"{file.name}-journal").unlink(missing_ok=True)

    def _connect(self) -> sqlite3.Connection:
        # SQLite's default rollback journal, not WAL: a race is then one file, and can be read on a full disk.
        self._db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        return self._db

    @contextmanager
    def _explained(self, sentence: str) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                values = {"name": self.path.stem, "folder": self.path.parent, "cause": plain_cause(error)}
                raise JournalError(sentence.format(**values)) from error


def _insert(db: sqlite3.Connection, events: Sequence[Event | Observation], pictures: Mapping[str, bytes]) -> None:
    rows = [(type(event).__name__, json.dumps(to_row(event), separators=(",", ":"))) for event in events]
    with db:
        for table, types in (("events", EVENT_TYPES), ("observations", OBSERVATION_TYPES)):
            db.executemany(f"INSERT INTO {table} (kind, data) VALUES (?, ?)", [row for row in rows if row[0] in types])
        db.executemany("INSERT OR REPLACE INTO pictures VALUES (?, ?)", pictures.items())

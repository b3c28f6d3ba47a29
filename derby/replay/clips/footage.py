"""A race's footage: one SQLite file beside its journal, with H.264 frames and where pieces rested, all by time."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Annotated, NamedTuple, TypeAlias

from pydantic import Field, StrictBytes

from derby.journal.journal import Journal
from derby.replay.clips.resting_pieces import RestingPiece
from derby.storage.checking import ShapeError, checked
from derby.storage.lenient import Number
from engine import HORSES, DerbyError

FORMAT = 1
ENDING = ".clips"
BUSY_SECONDS = 0.5  # the camera loop waits no longer for a reader; its frames keep until the next try
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS shots (
        time REAL PRIMARY KEY, key INTEGER, width INTEGER, height INTEGER, placing BLOB, h264 BLOB);
    CREATE TABLE IF NOT EXISTS stays (
        since REAL, foot TEXT, spaces TEXT, claims TEXT, until REAL, PRIMARY KEY (since, foot));
    PRAGMA user_version = {FORMAT};
"""
_Claims: TypeAlias = Annotated[tuple[Number, ...], Field(min_length=len(HORSES))]
_PieceRow: TypeAlias = tuple[Number, tuple[Number, Number], tuple[int, ...], _Claims, float]


class FootageError(DerbyError):
    """Footage that can't be read or saved. A race goes on without it."""


class Shot(NamedTuple):
    """One encoded frame."""

    time: Number
    key: bool  # decoding can start here
    width: int
    height: int
    placing: (
        StrictBytes  # nine float32, or none if the board was lost: from the board's own units to shares of the frame
    )
    h264: StrictBytes


class Footage:
    """The file is open only for the length of a call, so it can be deleted at any time."""

    def __init__(self, journal: Journal) -> None:
        self.path = journal.file.with_suffix(ENDING)

    @property
    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    def add(self, shots: Sequence[Shot], pieces: Iterable[RestingPiece]) -> None:
        rows = [(s.since, *map(json.dumps, (s.foot_xy, s.spaces, s.claims)), s.until) for s in pieces]
        with self._opened("rwc") as db:
            db.execute("PRAGMA synchronous = OFF")  # footage is not worth making the camera wait for the disk
            if self.size == 0:
                db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
            with db:
                # A resumed race's clock starts at its last observation, which may be before its last frame.
                db.executemany("DELETE FROM shots WHERE time >= ?", [(shot.time,) for shot in shots[:1]])
                db.executemany("INSERT INTO shots VALUES (?, ?, ?, ?, ?, ?)", shots)
                db.executemany("INSERT OR REPLACE INTO stays VALUES (?, ?, ?, ?, ?)", rows)

    def pieces(self, start: float, end: float) -> list[RestingPiece]:
        """Those that lasted into that time, earliest first."""
        with self._opened("rw") as db:
            query = "SELECT * FROM stays WHERE until >= ? AND since <= ? ORDER BY since"
            rows = [(since, *map(json.loads, lists), until) for since, *lists, until in db.execute(query, (start, end))]
            return [RestingPiece(*row) for row in checked(list[_PieceRow], rows)]

    def times(self, start: float, end: float) -> list[float]:
        with self._opened("rw") as db:
            query = "SELECT time FROM shots WHERE time BETWEEN ? AND ? ORDER BY time"
            return checked(list[Number], [time for (time,) in db.execute(query, (start, end))])

    def shots(self, start: float, end: float) -> list[Shot]:
        """From the key frame that `start` needs. If the camera was changed on the way, only the last one's."""
        with self._opened("rw") as db:
            first = "SELECT coalesce(max(time), :start) FROM shots WHERE key AND time <= :start"
            query = f"SELECT * FROM shots WHERE time BETWEEN ({first}) AND :end ORDER BY time"
            rows = checked(list[Shot], db.execute(query, {"start": start, "end": end}).fetchall())
        shots: list[Shot] = []
        for shot in rows:
            if shots and (shot.width, shot.height) != (shots[-1].width, shots[-1].height):
                shots = []
            if shots or shot.key:
                shots.append(shot)
        return shots

    @contextmanager
    def _opened(self, mode: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode={mode}", BUSY_SECONDS, uri=True)) as db:
                if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                    raise FootageError(f"{self.path.name} is in a newer format")
                yield db
        except (sqlite3.Error, OSError, TypeError, ValueError, ShapeError) as error:
            raise FootageError(f"{self.path.name}: {error}") from error

"""Keeps a race's events and pictures, holding back in memory whatever the disk won't take yet."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derby.journal.folder import JournalError
from derby.journal.store import Store
from derby.observe.observations import Observation, Stop
from derby.referee.corrections import EventIndex
from derby.referee.events import Event, Imported, Inserted, Reopened, ResultGiven, Ruling, Saw, Step, Undid
from derby.referee.projection import Projection
from derby.referee.race import Race

OBSERVED_S = 3.0  # of the race, for which observations may wait in memory
RETRY_SECONDS = 2.0  # between tries at a disk that refused a write


class WriteBuffer:
    """Safe to share between threads. It also takes in what another process adds to the same race."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.lock = threading.RLock()
        self.refereed = False  # something is at work on the race, and will try again what the disk refuses
        self._saved: list[Event] = []
        self._unsaved: list[Event] = []
        self._observed: list[Observation] = []  # not saved yet either
        self._projection = Projection(store.id, [])
        self._clock = 0.0
        self._unsaved_pictures: dict[str, bytes] = {}
        self._trouble: str | None = None
        self._tried_at = 0.0
        self._race: Race | None = None
        self._revision = 0

    def events(self, first: int = 0) -> list[Event]:
        with self.lock:
            self._catch_up()
            return [*self._saved[first:], *self._unsaved[max(0, first - len(self._saved)) :]]

    @property
    def count(self) -> int:
        return len(self._saved) + len(self._unsaved)

    def race(self) -> Race:
        with self.lock:
            if self._trouble and time.monotonic() - self._tried_at > RETRY_SECONDS:
                self.save()
            self._catch_up()
            if self._race is None:
                events, projected = self.events(), self._projection.events
                added = events[len(projected) :]
                # Another process may have written before what we still hold back.
                if events[: len(projected)] != projected or not all(isinstance(each, Ruling) for each in added):
                    self._projection, added = Projection(self.store.id, events), []
                    self._revision = sum(isinstance(event, Step | Undid | Reopened) for event in events)
                for event in added:
                    self._projection.add(event)
                self._race = replace(self._projection.race, trouble=self._trouble)
            return self._race

    def index(self) -> EventIndex:
        with self.lock:
            self.race()
            return self._projection.index

    @property
    def clock(self) -> float:
        """The second of the race up to which it has been watched."""
        with self.lock:
            times = [each.time for each in self.observations(last_only=True)]
            return max(self._clock, self.index().said_at, *times, *(turn.decided_at for turn in self.race().turns))

    @property
    def observed(self) -> int:
        with self.lock:
            return self.store.count_observations() + len(self._observed)

    def observations(self, last_only: bool = False) -> list[Observation]:
        with self.lock:
            if last_only and self._observed:
                return self._observed[-1:]
            return [*self.store.observations(last_only), *self._observed]

    def observe(self, observations: Sequence[Observation], clock: float) -> None:
        """They are saved with the next event, or after a while: a write to the disk for each would be too slow."""
        with self.lock:
            self._observed += observations
            self._clock = max(self._clock, clock)
            if not observations:
                return
            overdue = self._observed[-1].time - self._observed[0].time > OBSERVED_S
            if isinstance(observations[-1], Stop) or (overdue and not self._trouble):  # `race` retries a full disk
                self.add()

    def revision(self) -> int:
        with self.lock:
            self.race()
            return self._revision

    def add(self, events: Sequence[Event] = (), pictures: dict[str, bytes] | None = None) -> None:
        with self.lock:
            self.refereed = True
            self._unsaved += events
            self._unsaved_pictures |= pictures or {}
            if events:
                self._race = None
            # Until its first turn there is no race to keep.
            if self._saved or any(
                isinstance(event, Saw | Inserted | Imported | ResultGiven) for event in self._unsaved
            ):
                self.save()

    def commit(self, *events: Event) -> None:
        """For what a person says. Unless the race is being refereed, it is on the disk or this raises."""
        with self.lock:
            if (self.refereed or self._unsaved) and not self.store.deleted:
                self.add(events)
            else:
                self.store.write(events, {})

    def keep_summary(self, text: str) -> None:
        with self.lock, suppress(JournalError):  # it only saves time
            if not self._unsaved:
                self.store.keep_summary(text)

    def take_off_the_disk(self, picture: str) -> None:
        """The race goes on in memory, with this one of its pictures, and is saved again if it gets a turn."""
        with self.lock:
            if self._saved and not self.store.deleted:
                events, observed, jpeg = self.events(), self.observations(), self.picture(picture)
                self.store.delete()
                self.store = Store(self.store.id, self.store.path)
                self._saved, self._unsaved, self._observed = [], events, observed
                self._unsaved_pictures = {picture: jpeg} if jpeg else {}
            self._trouble = self._race = None

    def picture(self, name: str) -> bytes | None:
        with self.lock:
            return self._unsaved_pictures.get(name) or self.store.picture(name)

    def save(self) -> str | None:
        """Write all that is held back. Gives the reason if that failed."""
        with self.lock:
            trouble = None
            self._tried_at = time.monotonic()
            try:
                self.store.restore()
                # Pictures go last and apart: they matter least, and the rest may fit where they don't.
                if self._unsaved or self._observed:
                    self.store.write([*self._unsaved, *self._observed], {})
                    self._unsaved, self._observed = [], []
                if self._unsaved_pictures:
                    self.store.write([], self._unsaved_pictures)
                    self._unsaved_pictures = {}
            except JournalError as error:
                trouble = str(error)
            if trouble != self._trouble:
                self._trouble, self._race = trouble, None
            self._catch_up()
            return trouble

    def _catch_up(self) -> None:
        if events := self.store.new_events():
            self._saved += events
            self._race = None

"""A race's journal: what the camera saw and what people said, appended and never erased."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from derby.journal.commands import MAX_NAME, Commands
from derby.journal.folder import JournalError
from derby.journal.locks import RaceLock
from derby.journal.store import Store
from derby.journal.summary import Summary
from derby.language import N_
from derby.observe.observations import Observation, Watching
from derby.referee import events as ev
from derby.referee.colours import Colours
from derby.referee.corrections import EventIndex
from derby.referee.names import check_players
from derby.referee.race import TABLE_TEST, default_name
from engine import DEFAULT_RULES, Card, HouseRules, at_the_start

if TYPE_CHECKING:
    from derby.editions.edition import Edition, Track
    from derby.referee.pieces import Pieces
    from derby.referee.sight import Sight

__all__ = ["MAX_NAME", "Journal", "JournalError", "Moment", "delete_race"]

Moment = Literal["before", "after", "card", "foul"]
_TRACK_PICTURE = "track"


class Journal(Commands):
    """Safe to share between threads.

    The camera's writes raise nothing if the disk refuses them: refereeing goes on from memory, `race().trouble`
    says what is wrong, and everything is saved once there is room.
    """

    @classmethod
    def create(
        cls,
        edition: "Edition",
        players: Sequence[str] = (),
        rules: HouseRules = DEFAULT_RULES,
        source: str = "",
        colours: Colours | None = None,
    ) -> "Journal":
        """Nothing is saved until the first turn, and nothing at all of a table test."""
        now = datetime.now().astimezone()
        name, players, source = default_name(now), check_players(players), _address_only(source)
        held = tuple((colours or {}).get(player, ()) for player in players)
        journal = cls(Store.in_memory() if source == TABLE_TEST else Store.new())
        journal.add([ev.Created(name, now.isoformat(), edition.name, edition.cards, players, rules, source, held)])
        return journal

    @classmethod
    def of(cls, events: Sequence[ev.Event]) -> "Journal":
        journal = cls(Store.new())
        journal.add(events)
        return journal

    @classmethod
    def open(cls, race_id: str) -> "Journal":
        store = Store.open(race_id)
        journal = cls(store)
        try:
            race = journal.race()
        except (LookupError, ValueError) as error:  # each event can be read, but they don't fit together
            raise store.damaged(error) from error
        if not race.begun:
            raise JournalError(N_("Race {name} is damaged: its beginning is missing.").format(name=race_id))
        return journal

    def claim(self) -> None:
        """This process is about to referee the race. Until `close`, no other may. Raises if another already does."""
        if self._race_lock:
            self._race_lock.claim()
        self.race()  # takes in the last that any other process wrote
        self._buffer.refereed = self._buffer.store.exclusive = True

    def save(self) -> None:
        """Raise if anything can't be put on the disk now."""
        if self.race().begun:
            if trouble := self._buffer.save():
                raise JournalError(trouble)
            self.summarise()

    def close(self) -> bool:
        """Refereeing is done with for now. Gives whether the race is kept: one with no turns is not.

        If the disk refuses, `race().trouble` says so.
        """
        kept = bool(self.id and (self.race().turns or self.race().result or self.index().removed))
        with suppress(JournalError):
            if kept:
                self.save()
            else:
                self._buffer.take_off_the_disk(_TRACK_PICTURE)
        self._buffer.refereed = self.race().trouble is not None
        self._buffer.store.exclusive = False
        if self._race_lock:
            self._race_lock.release()
            if not kept:
                self._race_lock.remove()
        return kept

    def summarise(self) -> Summary:
        """It is also kept in the race's file, if that can be written."""
        with self._buffer.lock:
            summary = Summary.of(self.race())
            self._buffer.keep_summary(summary.as_text())
            return summary

    # Reading

    @property
    def file(self) -> Path:
        """Where the race is kept, or will be. If it was copied in, the name is not its id."""
        return self._buffer.store.path

    @property
    def revision(self) -> int:
        """Goes up with everything that people say of the turns, players or bets."""
        return self._buffer.revision()

    def events(self) -> list[ev.Event]:
        return self._buffer.events()

    def index(self) -> EventIndex:
        return self._buffer.index()

    def observations(self) -> list[Observation]:
        """All that the race can be refereed again from. Races that were saved in format 1 have none."""
        return self._buffer.observations()

    @property
    def sight(self) -> "Sight | None":
        """While the race is being refereed."""
        return self._rulings.steward.sight if self._rulings.steward else None

    @property
    def pieces(self) -> "Pieces | None":
        """As the referee has followed them, while the race is being refereed."""
        return self._rulings.steward.inference.pieces if self._rulings.steward else None

    def jpeg(self, key: int, moment: Moment) -> bytes | None:
        return self._buffer.picture(f"{key}/{moment}")

    def board(self) -> tuple[ev.TrackOutlines, bytes] | None:
        """The race's own copy of its track: outlines and a JPEG. An imported race has none."""
        layout, jpeg = self.index().began.layout, self._buffer.picture(_TRACK_PICTURE)
        return (layout, jpeg) if layout and jpeg else None

    def begin_unwatched(self, track: "Track") -> None:
        """With no camera, a race starts from the stalls."""
        from derby.journal.track_copy import keep_track

        layout, jpeg = keep_track(track)
        self._buffer.add([ev.Began(track.name, track.finish, at_the_start(), (), layout)], {_TRACK_PICTURE: jpeg})

    # What the camera says

    def watch(self, track: "Track", deck: Sequence[Card], time: float) -> None:
        """The board is found, or a card has been taught. Before the first turn, the board may be turned over."""
        from derby.journal.track_copy import keep_track

        layout, jpeg = keep_track(track)
        with self._buffer.lock:
            if not self.race().turns:
                self._buffer.add(pictures={_TRACK_PICTURE: jpeg})
            self._rulings.watch(Watching(time, track.name, track.finish, bool(track.ranking), tuple(deck)), layout)

    def see(self, observations: Sequence[Observation]) -> None:
        """They are kept, and ruled on. The last is a `Tick` or a `Stop`."""
        with self._buffer.lock:
            self._rulings.see(observations)

    def add(self, events: Sequence[ev.Event]) -> None:
        self._buffer.add(events)

    def lined_up(self) -> None:
        """The horses are back in their stalls: the race is over, and those that had not finished rank as they stood."""
        with self._buffer.lock:
            if not self.race().lined_up:
                self._buffer.add([ev.LinedUp()])

    def picture(self, key: int, moment: Moment, jpeg: bytes) -> None:
        self._buffer.add(pictures={f"{key}/{moment}": jpeg})

    def note(self, text: str) -> None:
        harmless = re.sub(r"\w+://\S+", lambda url: _address_only(url[0]), text)
        self._buffer.add([ev.Noted(text if harmless == text else harmless)])  # a message keeps its id


def delete_race(race_id: str) -> None:
    """This works on a damaged race too, and on one that is already gone."""
    try:
        store = Store.find(race_id)
    except JournalError:
        return
    lock = RaceLock(store.path)
    with lock.held():
        store.delete()
    lock.remove()


def _address_only(source: str) -> str:
    """Of a URL, only the scheme and host: cameras take passwords before the host, in the path and in the query."""
    scheme, is_url, rest = source.partition("://")
    if not is_url:
        return source
    authority = re.split(r"[/?#]", rest)[0]
    if rest.count("@") > authority.count("@"):  # a password with a slash in it: the host can't be told from it
        return f"{scheme}://…"
    return f"{scheme}://{authority.rpartition('@')[2]}"

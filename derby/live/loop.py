"""The camera loop. One thread owns the source and the race; pages read snapshots and send it commands."""

import gc
import logging
import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from time import monotonic

from derby.capture.feeds import Feed, FileFeed, Status
from derby.capture.screen import Screen
from derby.capture.video import SourceError
from derby.editions.edition import Edition, Track
from derby.journal.journal import Journal
from derby.language import N_
from derby.live.awake import Awake
from derby.live.series import is_over, under_way
from derby.live.sources import TAPS, Source
from derby.live.watch import Follower, Watch
from derby.observe.view import TableView
from derby.referee.race import TABLE_TEST, Race
from derby.referee.sight import BLINDING
from engine import DerbyError, Horse
from models.loader import MissingRuntime
from vision.reading import Array

OWED_NOTE_S = 10.0  # of a still table, before the players are reminded of what is owed
RESTING_S = 0.2  # between looks for work when there is none
RETRY_S = 2.0  # after a failure, before starting afresh from the journal
NO_SOURCE = Status("opening", N_("Choose where the pictures come from."))

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything that a page shows, as of one moment. A finished race stays on show until the next is under way."""

    source: Source | None
    status: Status
    view: TableView
    journal: Journal | None = None
    race: Race | None = None
    race_version: int = 0  # goes up whenever `race` changes
    dawdling: bool = False  # the table has been still for `OWED_NOTE_S`
    next_race: Race | None = None  # the horses are back in their stalls for it
    other_edition: str = ""  # whose board is in the picture, if it is not the chosen one's
    unknown_board: bool = False  # no edition here has been found in the picture
    clock: float = math.inf  # the second of the race, while it is watched

    @property
    def racing(self) -> bool:
        return self.race is not None and self.next_race is None and not is_over(self.race)

    @property
    def stamp(self) -> str:
        """Changes whenever a page would look different."""
        advice = [each for each in self.view.advice if each.code in BLINDING or not (self.race and self.race.begun)]
        queued = self.race.queued_foul(self.clock) if self.race else None
        horses = [(horse, seen.space, seen.place) for horse, seen in self.view.horses.items()]
        table = (horses, self.view.card, self.view.card_xy is None) if self.race is None else None
        following = self.next_race and (self.next_race.id, self.next_race.players)
        if self.race and self.race.source == TABLE_TEST:
            advice, table = list(self.view.advice), (horses, None, False)
        race = self.race_version, self.dawdling, queued and queued.key, following
        return str(hash(repr((self.source, self.status, advice, table, race, self.other_edition, self.unknown_board))))


class Live:
    def __init__(self) -> None:
        self.screen = Screen()
        self._watch: Watch | None = None
        self._commands: SimpleQueue[tuple[Callable[[], object], Future[None]]] = SimpleQueue()
        self._failure: tuple[float, Status] | None = None
        self._reading = threading.Lock()
        self._race: Race | None = None
        self._race_version = 0
        self._unsaved: list[Journal] = []  # earlier races that still wait for room on the disk
        self._asking = threading.Lock()  # so that no command is left waiting behind the one that closes the loop
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="camera loop", daemon=True)
        self._thread.start()

    # What pages read

    @property
    def source(self) -> Source | None:
        watch = self._watch
        return watch.source if watch else None

    @property
    def feed(self) -> Feed | None:
        watch = self._watch
        return watch.feed if watch else None

    @property
    def racing(self) -> bool:
        """The source is taken: a race is on, or the next is awaited."""
        watch = self._watch
        return watch is not None and (watch.taken or self.snapshot().racing)

    def snapshot(self) -> Snapshot:
        watch, failure = self._watch, self._failure
        if watch is None:
            return Snapshot(None, NO_SOURCE, TableView())
        status = failure[1] if failure else watch.status
        with self._reading:
            races = [(journal, journal.race()) for journal in watch.races]
            following = races.pop()[1] if len(races) > 1 and not under_way(races[-1][1]) else None
            journal, race = races[-1] if races else (None, None)
            if race is not self._race:
                self._race, self._race_version = race, self._race_version + 1
            version = self._race_version
        scout, dawdling = watch.scout, race is not None and watch.idle_for >= OWED_NOTE_S and not is_over(race)
        other, unknown = (scout.found.name if scout.found else "", scout.unknown) if scout else ("", False)
        shown = journal, race, version, dawdling, following, other, unknown
        watched = status.state != "ended" and watch.source != TAPS
        return Snapshot(watch.source, status, watch.view, *shown, watch.time if watched else math.inf)

    def journal_of(self, race_id: str) -> Journal | None:
        """If this loop holds that race. Not all of it need be on the disk."""
        watch = self._watch
        return next((journal for journal in watch.races if journal.id == race_id), None) if watch else None

    # What pages ask for. Each returns once it is done, and one that names a race does nothing to any other.

    def preview(
        self,
        source: Source | None,
        edition: Edition | None = None,
        hold: bool = False,
        scouting: bool = False,
        follower: Follower | None = None,
    ) -> None:
        """Show a source with no race; with an edition, also what is seen in it. Races that are on are left alone.

        `hold` stops a video at its start. With `scouting`, the other editions' boards are looked for too.
        """

        def change() -> None:
            watch = self._watch
            if self.racing or (watch and watch.is_preview_of(source, edition, hold, scouting, follower)):
                return
            self._replace(
                Watch(source, self.screen, edition, hold=hold, scouting=scouting, follower=follower) if source else None
            )

        self._do(change)

    def referee(self, source: Source, edition: Edition, journal: Journal, wait_for_viewer: float = 0.0) -> None:
        """Start a race, or resume one that has turns. It waits up to `wait_for_viewer` seconds for a page to open.

        It is refused while another race is on: that one has to be left first.
        """

        def start() -> None:
            now = self.snapshot()
            if now.racing and now.journal is not journal:
                raise DerbyError(N_("Another race is being refereed. End it first."))
            if not now.racing:
                self._start(source, edition, journal, wait_for_viewer)

        self._do(start)

    def end_race(self, race_id: str | None = None) -> None:
        """The players stop here, and the horses still running rank by position. A race with no turns is left."""

        def end() -> None:
            watch = self._watch
            if watch and watch.journal and race_id in (None, watch.journal.id):
                watch.end_early()
                if not (watch.journal.race().turns or watch.journal.race().result):
                    self._replace(Watch(watch.source, self.screen, None, hold=True))

        self._do(end)

    def leave_race(self, race_id: str) -> None:
        """Stop refereeing, if this race is the one on show or the one lined up. It stays saved as it is."""

        def leave() -> None:
            watch, now = self._watch, self.snapshot()
            if watch and race_id in [race.id for race in (now.race, now.next_race) if race]:
                self._replace(Watch(watch.source, self.screen, None, hold=True))

        self._do(leave)

    def go_on_by_taps(self, race_id: str, edition: Edition, track: Track | None = None) -> None:
        """The camera is let go. `track` is for a race whose board has not been found yet."""

        def change() -> None:
            watch = self._watch
            if watch and watch.journal and watch.journal.id == race_id:
                if track and not watch.journal.race().begun:
                    watch.journal.begin_unwatched(track)
                self._replace(Watch(TAPS, self.screen, edition, watch.journal))

        self._do(change)

    def let_go(self, race_id: str) -> None:
        """That race is about to be deleted. One that follows it is refereed on."""

        def drop() -> None:
            watch = self._watch
            if watch and len(watch.races) > 1 and watch.races[0].id == race_id:
                earlier, watch.races = watch.races[0], watch.races[1:]
                earlier.close()

        self._do(drop)
        self.leave_race(race_id)

    def set_edition(self, edition: Edition) -> None:
        """A card was taught mid-race."""
        self._do(lambda: self._watch.set_edition(edition) if self._watch else None)

    def set_corners(self, corners_xy: Array) -> None:
        """A player has tapped the four corners of a board that is not found. Raises ValueError if they are no board."""
        self._do(lambda: self._watch.set_corners(corners_xy) if self._watch else None)

    def name_piece(self, serial: int, horse: Horse) -> None:
        """A player has said which horse one of the view's pieces is. Raises ValueError if it has gone."""
        self._do(lambda: self._watch.name_piece(serial, horse) if self._watch else None)

    def set_speed(self, speed: float) -> None:
        """Fast-forward a video. It reads the same frames at any speed."""
        if isinstance(feed := self.feed, FileFeed):
            feed.speed = speed

    def close(self) -> None:
        def stop() -> None:
            self._closed = True
            self._replace(None)

        self._do(stop)
        self._thread.join()

    def _do(self, command: Callable[[], object]) -> None:
        done: Future[None] = Future()
        with self._asking:
            if not self._closed:
                self._commands.put((command, done))
                done.result()

    # The loop's own thread

    def _replace(self, watch: Watch | None) -> None:
        if self._watch:
            self._watch.hand_over(watch)
            for journal in self._watch.races:
                if not (watch and journal in watch.races) and journal.close():
                    self._unsaved.append(journal)
        self._watch, self._failure = watch, None
        _free_the_last_referee()

    def _change_edition(self, watch: Watch) -> None:
        """A race that has not begun goes over to the edition whose board is on the table."""
        if watch.journal and watch.scout and (edition := watch.scout.found):
            race = watch.journal.race()
            journal = Journal.create(edition, race.players, race.rules, race.source, race.colours)
            self._start(watch.source, edition, journal)

    def _start(self, source: Source, edition: Edition, journal: Journal, patience: float = 0.0) -> None:
        journal.claim()
        race = journal.race()
        if source != TAPS and race.turns and race.turns[-1].tapped and race.turns[-1].open:
            journal.remove(race.turns[-1].key)  # the camera will see its card and its moves
        scouting = not race.begun
        self._replace(Watch(source, self.screen, edition, journal, patience=patience, scouting=scouting))

    def _run(self) -> None:
        busy, awake = False, Awake()
        while not self._closed:
            awake.set(self._watch is not None and self._watch.in_play)
            try:
                command, done = self._commands.get(timeout=0 if busy else RESTING_S)
            except Empty:
                self._unsaved = list(filter(_still_unsaved, self._unsaved))
                busy = self._step()
                continue
            try:
                command()
                done.set_result(None)
            except Exception as error:
                done.set_exception(error)
            busy = True
        awake.set(False)

    def _step(self) -> bool:
        """Whatever goes wrong, the loop outlives it: the journal holds the race, and watching starts again."""
        if self._watch is None or (self._failure and monotonic() - self._failure[0] < RETRY_S):
            return False
        try:
            races = self._watch.races
            busy = self._watch.step()
            self._unsaved += [journal for journal in races if journal not in self._watch.races]
            if self._watch.races != races:
                _free_the_last_referee()
            self._change_edition(self._watch)
        except (SourceError, DerbyError, MissingRuntime) as error:
            text = str(error)
        except Exception as error:
            text = N_("The referee stumbled ({name}) and is picking the race up again.").format(
                name=type(error).__name__
            )
            if self._failure is None:
                _log.exception("Watching the table failed")
        else:
            self._failure = None
            return busy
        self._watch.start_afresh()
        self._failure = (monotonic(), Status("lost", text))
        return False


def _free_the_last_referee() -> None:
    """Whatever it holds in cycles would wait for a full collection, which may be hours away."""
    gc.collect()


def _still_unsaved(journal: Journal) -> bool:
    """Reading a race is what makes its journal try the disk again."""
    try:
        return journal.race().trouble is not None
    except DerbyError:  # it has been deleted
        return False


_live: Live | None = None
_creating = threading.Lock()


def the_live() -> Live:
    """The process's one camera loop, shared by every tab."""
    global _live
    with _creating:
        _live = _live or Live()
        return _live

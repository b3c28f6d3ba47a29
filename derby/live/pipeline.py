"""The one pipeline behind a camera, a stream and a file: frames in, journalled turns out."""

from dataclasses import replace

from derby.editions.edition import Edition, Track
from derby.journal.journal import Journal
from derby.journal.track_copy import is_on
from derby.live.horse_memory import HorseMemory
from derby.observe.observations import Observation, Stop, Tick
from derby.observe.observer import Observer
from derby.observe.view import TableView
from derby.replay.clips.recorder import Recorder
from vision.reading import Frame

MOMENT_S = 0.001  # by which the last look follows the last frame, so that each is ruled on by itself


class Referee:
    """Driven by the frames' own times, never by the clock. One thread calls it; any thread may use the journal."""

    def __init__(
        self, edition: Edition, journal: Journal, observer: Observer | None = None, scanning: bool = False
    ) -> None:
        self._edition, self._journal = edition, journal
        self._observer = observer or Observer(edition, journal.watched_until)
        self._memory = HorseMemory(journal, self._observer.lineup)
        self._recorder = Recorder(journal, scanning)
        self._watching: tuple[Track, Edition] | None = None
        self._time = 0.0

    @property
    def view(self) -> TableView:
        view, sight = self._observer.view, self._journal.sight
        return replace(view, advice=(*view.advice, *sight.advice)) if sight else view

    def wants(self, time: float) -> bool:
        return self._observer.wants(time)

    def set_edition(self, edition: Edition) -> None:
        self._edition = edition
        self._observer.set_edition(edition)

    def see(self, frame: Frame) -> None:
        self.take(frame, self._observer.see(frame))

    def take(self, frame: Frame, news: list[Observation]) -> None:
        """What the observer has made of this frame."""
        self._time = frame.time
        if (track := self._observer.track) and self._is_the_races(track):
            self._memory.see(self._edition, news, frame.time)
            if not self._journal.race().stopped:  # putting the horses away is no turn
                if self._watching != (track, self._edition):
                    self._watching = track, self._edition
                    self._journal.watch(track, self._edition.cards, frame.time)
                self._journal.see([*news, Tick(frame.time)])
        self._recorder.see(frame, news, self._observer)

    def end(self, cut_short: bool = False) -> None:
        """The video has ended, or the players have: settles the open turn. If `cut_short`, nobody is blamed for it."""
        if self._watching:
            time, stopped = self._time + MOMENT_S, self._journal.race().stopped
            watched = self._observer.track is self._watching[0] and not stopped
            last = [replace(each, time=time) for each in self._observer.finish()] if watched else []
            self._journal.see([*last, Stop(time, cut_short or stopped)])
            self._recorder.end()
            self._memory.keep(self._edition)

    def _is_the_races(self, track: Track) -> bool:
        """It starts on whichever side is up."""
        return not self._journal.race().turns or is_on(self._journal.index().began, track, self._edition)

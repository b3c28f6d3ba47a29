"""The one pipeline behind a camera, a stream and a file: frames in, journalled turns out."""

import math
from dataclasses import replace

from derby.editions.edition import Edition
from derby.journal.journal import Journal
from derby.journal.track_copy import is_on
from derby.language import stored
from derby.live.horse_memory import HorseMemory
from derby.observe.observations import Observation
from derby.observe.observer import Observer
from derby.observe.view import TableView
from derby.referee.steward import Steward
from derby.replay.clips.recorder import Recorder
from engine import HORSES
from vision.reading import Frame

HEARING_S = 0.35  # between looks in the journal for corrections, while the table shows nothing new


class Referee:
    """Driven by the frames' own times, never by the clock. One thread calls it; any thread may use the journal."""

    def __init__(
        self, edition: Edition, journal: Journal, observer: Observer | None = None, scanning: bool = False
    ) -> None:
        self._edition, self._journal = edition, journal
        self._observer = observer or Observer(edition, journal.watched_until)
        self._steward: Steward | None = None
        self._memory = HorseMemory(journal, self._observer.lineup)
        self._recorder = Recorder(journal, scanning)
        self._track = ""
        self._time: float | None = None
        self._heard_at = -math.inf
        self._swung = False

    @property
    def view(self) -> TableView:
        return self._observer.view

    @property
    def lined_up(self) -> bool:
        """The race is done with, and the horses are back in their stalls for the next."""
        return self._steward is not None and self._steward.lined_up

    def wants(self, time: float) -> bool:
        return self._observer.wants(time)

    def set_edition(self, edition: Edition) -> None:
        self._edition = edition
        self._observer.set_edition(edition)
        if self._steward:
            self._steward.set_deck(edition.cards)

    def see(self, frame: Frame) -> None:
        self.take(frame, self._observer.see(frame))

    def take(self, frame: Frame, news: list[Observation]) -> None:
        """What the observer has made of this frame."""
        self._rule(news, frame.time)
        self._recorder.see(frame, news, self._observer)

    def _rule(self, news: list[Observation], time: float) -> None:
        observer, self._time = self._observer, time
        if observer.camera_swings and not self._swung:
            self._swung = True
            self._journal.note(stored.CAMERA_MOVED.format(seconds=round(time)))
        if not news and time - self._heard_at < HEARING_S and not (self._steward and self._steward.impatient):
            return
        track, race, self._heard_at = observer.track, self._journal.race(), time
        if track is None or (race.turns and not is_on(self._journal.index().began, track, self._edition)):
            return
        if self._steward is None or track.name != self._track:  # it starts on the side that is up
            self._steward, self._track = Steward(self._journal, track, self._edition.cards), track.name
        self._memory.see(self._edition, news, time)
        # Once the players have stopped the race, putting the horses away is no turn.
        stopped = race.over and len(race.ranking) < len(HORSES)
        if not stopped and not self.lined_up:
            self._steward.see(news, time)
            if self.lined_up:  # the players have stopped, and the rest rank as they stood
                self._steward.end(time, cut_short=True)
                self._journal.lined_up()

    def end(self, cut_short: bool = False) -> None:
        """The video has ended, or the players have: settles the open turn. If `cut_short`, nobody is blamed for it."""
        race = self._journal.race()
        if self._steward and self._time is not None:
            if not (race.over and len(race.ranking) < len(HORSES)) and not self.lined_up:
                same_side = self._observer.track is not None and self._observer.track.name == self._track
                self._steward.see(self._observer.finish() if same_side else [], self._time)
                self._steward.end(self._time, cut_short)
            elif race.turns and (last := race.turns[-1].seen) and last.open and race.turns[-1].complete:
                self._journal.saw(replace(last, open=False))
            self._recorder.end()
            self._memory.keep(self._edition)
            self._journal.observed([], flush=True)

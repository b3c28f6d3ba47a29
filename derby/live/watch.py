"""One spell of watching one source, for races or just to look. Only the camera loop's thread calls its methods."""

import math
from time import monotonic
from typing import Protocol

from derby.capture.feeds import Feed, FileFeed, Status
from derby.capture.screen import LINGER_S, Screen
from derby.editions.edition import Edition
from derby.journal.journal import Journal
from derby.language import N_, stored
from derby.live.scout import Scout
from derby.live.series import RaceSeries, follow_players, is_over, under_way
from derby.live.sources import TAPS, Source
from derby.observe.observer import Observer
from derby.observe.view import TableView
from derby.referee.race import Race
from engine import Horse
from vision.reading import Array, Frame

CAMERA_OFF_S = 30.0  # with no race on and no page open, the camera is switched off after this long
ABANDONED_S = 1800.0  # with nothing seen to move for this long, the players have left and the computer may sleep
FINDING_THE_PLACE = Status("opening", N_("Finding the place where the race was left…"))


class Follower(Protocol):
    """Is shown a preview's frames in place of the referee."""

    def wants(self, time: float) -> bool: ...

    def see(self, frame: Frame) -> None: ...


class Watch:
    def __init__(
        self,
        source: Source,
        screen: Screen,
        edition: Edition | None,
        journal: Journal | None = None,
        hold: bool = False,
        patience: float = 0.0,
        scouting: bool = False,
        follower: Follower | None = None,
    ) -> None:
        self.source = source
        self.races: tuple[Journal, ...] = (journal,) if journal else ()  # the latest one or two, in order
        self.feed: Feed | None = None
        self.view = TableView()
        self.idle_for = 0.0
        self.scout = Scout(edition) if edition and scouting else None
        self._screen, self._edition, self._hold, self._follower = screen, edition, hold, follower
        self._eye: Observer | RaceSeries | None = None
        self._began = self._moved_at = monotonic()
        self._patience = patience
        race = journal.race() if journal else None
        # The race's clock runs on from where it was left. In its own video, that is also the place to go on from.
        self.time = (journal.watched_until or 0.0) if journal else 0.0
        self._position = self.time if race and source.recorded and race.source == source.name else 0.0
        self._seeking = self._position > 0
        self._offset = 0.0
        self._corners_xy: Array | None = None  # of a board that is not found, as a player has tapped them
        self._told: Observer | None = None
        self._taps = 0  # the journal's revision: with no camera, a tap is the only sign of life
        self._before: Race | None = None  # the earlier of two races, as it was at the last step

    @property
    def journal(self) -> Journal | None:
        """Of the latest race."""
        races = self.races
        return races[-1] if races else None

    @property
    def status(self) -> Status:
        feed = self.feed
        if self.source == TAPS:
            return Status("live")
        if self._seeking and (feed is None or feed.status.state == "live"):
            return FINDING_THE_PLACE
        return feed.status if feed else Status("opening", N_("{what} is starting…").format(what=self.source.name))

    @property
    def in_play(self) -> bool:
        """Races are being refereed, and somebody is still at the table."""
        by_taps = self.source == TAPS and self.journal is not None
        return (by_taps or isinstance(self._eye, RaceSeries)) and not self._abandoned

    @property
    def taken(self) -> bool:
        """A race is on, or another may follow."""
        return bool(self.races) and self.status.state != "ended"

    def is_preview_of(
        self, source: Source | None, edition: Edition | None, hold: bool, scouting: bool, follower: Follower | None
    ) -> bool:
        shown = (self.source, self._edition, self._hold, self.scout is not None, self._follower)
        return not self.races and shown == (source, edition, hold, scouting and edition is not None, follower)

    def step(self) -> bool:
        """Take in at most one frame. False if there was nothing to do."""
        if self.source == TAPS:
            if self.journal and self.journal.revision != self._taps:
                self._taps, self._moved_at = self.journal.revision, monotonic()
            return False
        if self.journal is None:
            return self._preview()
        self._follow_players()
        if monotonic() - self._began < self._patience and self._screen.unwatched_for == math.inf:
            return False
        if self.status.state == "ended":
            eye = self._eye
            self._settle(cut_short=isinstance(self.feed, FileFeed) and self.feed.video.broke_off)
            if isinstance(eye, RaceSeries) and eye.in_mid_turn:
                self.journal.note(stored.ENDS_IN_A_TURN)
            self._forget_a_race_never_run()
            return False
        race = self.journal.race()
        if isinstance(self._eye, RaceSeries) and self._eye.between_races and not is_over(race):
            self._eye = None  # a correction has reopened it, and it goes on as after a restart
        waiting = is_over(race) or (len(self.races) > 1 and not under_way(race))
        if waiting and self._abandoned and self._nobody_looks and not self.source.recorded:
            self._settle(cut_short=True)
            self._forget_a_race_never_run()
            self._close_feed()
            return False
        self._see()
        return True

    def end_early(self) -> None:
        if self.journal:
            self._settle(cut_short=True)
            self.journal.end_early()

    def set_edition(self, edition: Edition) -> None:
        self._edition = edition
        if self._eye:
            self._eye.set_edition(edition)

    def set_corners(self, corners_xy: Array) -> None:
        if self._observer:
            self._observer.set_corners(corners_xy)
            self._corners_xy = corners_xy

    def name_piece(self, serial: int, horse: Horse) -> None:
        if self._observer:
            self._observer.name_piece(serial, horse)

    def start_afresh(self) -> None:
        self._eye = None
        if self.source.recorded and self.feed:  # a reader that has failed would pass for a video that has ended
            self._position = self.feed.position
            self._close_feed()

    def hand_over(self, successor: "Watch | None") -> None:
        """The one camera handle is passed on if it can be, and else released before the next is opened."""
        if successor and successor.source == self.source:
            successor._corners_xy = self._corners_xy
        if successor and successor.source == self.source and not self.source.recorded:
            successor.feed = self.feed
        else:
            self._close_feed()

    @property
    def _observer(self) -> Observer | None:
        return self._eye.observer if isinstance(self._eye, RaceSeries) else self._eye

    @property
    def _abandoned(self) -> bool:
        return monotonic() - self._moved_at > ABANDONED_S

    @property
    def _nobody_looks(self) -> bool:
        return min(self._screen.unwatched_for, monotonic() - self._began) > CAMERA_OFF_S

    def _follow_players(self) -> None:
        was, self._before = self._before, self.races[0].race() if len(self.races) > 1 else None
        if was and self._before and was.id == self._before.id and was.next_players != self._before.next_players:
            follow_players(was, self._before, self.races[-1])

    def _preview(self) -> bool:
        if self._nobody_looks:
            self._close_feed()
            self._eye, self.view = None, TableView()
            return False
        if self.feed and self._screen.unwatched_for > LINGER_S:
            return False
        self._see()
        return True

    def _see(self) -> None:
        if self.feed is None:
            self.feed = self.source.open(self._screen, self._position, self._hold)
        if self._follower:
            if frame := self.feed.next(self._follower.wants):
                self._follower.see(frame)
            return
        if self._eye is None and self._edition and self._edition.tracks:
            self._eye = RaceSeries(self._edition, self.journal) if self.journal else Observer(self._edition)
            self._offset = self.time - self.feed.position
        eye, observer = self._eye, self._observer
        frame = self.feed.next(lambda time: eye is not None and eye.wants(time + self._offset))
        self._seeking = False
        if not (frame and eye and observer):
            return
        self.time = frame.time + self._offset
        eye.see(frame if self._offset == 0 else Frame(self.time, frame.image))
        if self._corners_xy is not None and observer is not self._told and observer.view.board_xy is None:
            observer.set_corners(self._corners_xy)  # they were tapped once, and hold for the evening
        self._told = observer
        if isinstance(eye, RaceSeries):
            self.races = self.races if eye.journal is self.journal else (self.races[-1], eye.journal)
            self.idle_for = eye.idle_for
            self._moved_at = monotonic() - self.idle_for
            self.scout = None if observer.track else self.scout  # a race stays with the edition that it began in
        if self._screen.unwatched_for < LINGER_S or self.scout:
            self.view = eye.view
        if self.scout:
            self.scout.see(frame, self.view.board_xy is not None)

    def _settle(self, cut_short: bool) -> None:
        if isinstance(self._eye, RaceSeries):
            self._eye.end(cut_short)
        self._eye, self._told, self.idle_for = None, None, 0.0

    def _forget_a_race_never_run(self) -> None:
        if len(self.races) > 1 and not self.races[-1].race().turns:
            self.races[-1].close()
            self.races = self.races[:-1]

    def _close_feed(self) -> None:
        if self.feed:
            self.feed.close()
            self.feed = None
            self._screen.show(None)

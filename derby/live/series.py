"""One race after another at one table: when the horses are back in their stalls, the next begins."""

from collections.abc import Callable

from derby.editions.edition import Edition
from derby.journal.journal import Journal
from derby.journal.track_copy import is_on
from derby.live.pipeline import Referee
from derby.observe.lineup import in_their_stalls
from derby.observe.observations import Landing
from derby.observe.observer import Observer
from derby.observe.view import TableView
from derby.referee.race import Race
from derby.referee.seating import new_names
from vision.reading import Frame

LAST_LOOK_S = 10.0  # of a still table after the last horse is home: time to stand it on the ranking table


def is_over(race: Race) -> bool:
    """Six horses still on the ranking table from the last race don't end a new one."""
    return race.over and (bool(race.turns) or race.ended_early)


def under_way(race: Race) -> bool:
    """A card alone is not enough: one may show while the cards are gathered and dealt."""
    return any(turn.moves for turn in race.turns)


def next_race(edition: Edition, race: Race) -> Journal:
    """The same players and rules, and the next player starts."""
    journal = Journal.create(edition, race.next_players, race.rules, race.source, race.colours)
    journal.claim()
    return journal


def follow_players(was: Race, now: Race, following: Journal) -> None:
    """The players of a race have been changed, and the next race was set up with the old ones."""
    race = following.race()
    if race.players == was.next_players and not under_way(race):
        following.set_players(now.next_players)
    elif set(race.players) == set(names := new_names(was.players, now.players)):
        following.set_players([names[player] for player in race.players])


class RaceSeries:
    """One observer serves all its races, so the board is never lost between them. One thread calls it."""

    def __init__(
        self,
        edition: Edition,
        journal: Journal,
        observer: Observer | None = None,
        following: Callable[[Edition, Race], Journal] = next_race,
        scanning: bool = False,
    ) -> None:
        self.journal = journal  # of the latest race
        self.observer = observer or Observer(edition, journal.watched_until)
        self.idle_for = 0.0  # seconds since anything happened on the board, or a card landed
        self._edition, self._following, self._scanning = edition, following, scanning
        self._changed_at: float | None = None
        self._landed_at = 0.0  # the second of the latest card
        self._referee = None if is_over(journal.race()) else Referee(edition, journal, self.observer, scanning)

    @property
    def between_races(self) -> bool:
        """The latest race is settled, and the horses are not back in their stalls yet."""
        return self._referee is None

    @property
    def in_mid_turn(self) -> bool:
        race = self.journal.race()
        if race.over or not race.turns:
            return False
        card_waits = self._landed_at > race.turns[-1].decided_at and self.idle_for < LAST_LOOK_S
        return card_waits or self.observer.busy or race.turns[-1].verdict == "playing"

    @property
    def view(self) -> TableView:
        return (self._referee or self.observer).view

    def wants(self, time: float) -> bool:
        return self.observer.wants(time)

    def set_edition(self, edition: Edition) -> None:
        self._edition = edition
        (self._referee or self.observer).set_edition(edition)

    def see(self, frame: Frame) -> None:
        news = self.observer.see(frame)
        landed = [each for each in news if isinstance(each, Landing)]
        self._landed_at = max([self._landed_at, *(each.since for each in landed)])
        if self._changed_at is None or self.observer.busy or landed:
            self._changed_at = frame.time
        self.idle_for = frame.time - self._changed_at
        if self._referee:
            self._referee.take(frame, news)
        race = self.journal.race()
        if self._lined_up(race):
            self.end(cut_short=True)
            self.journal.lined_up()
            self.journal.close()
            self.journal = self._following(self._edition, self.journal.race())
            self._referee = Referee(self._edition, self.journal, self.observer, self._scanning)
            self._referee.take(frame, [*landed])
            self.observer.read_again()
        elif is_over(race) and (race.ended_early or self.idle_for >= LAST_LOOK_S):
            self.end()

    def end(self, cut_short: bool = False) -> None:
        """Settles the latest race: see `Referee.end`."""
        if self._referee:
            self._referee.end(cut_short)
            self._referee = None

    def _lined_up(self, race: Race) -> bool:
        """In play, only the referee can tell. Once play has stopped, or the board is turned over, a glance will do."""
        if race.lined_up and self._referee:
            return True
        if not (race.turns and (track := self.observer.track)) or self.observer.busy:
            return False
        stopped = race.over or not is_on(self.journal.index().began, track, self._edition)
        return stopped and in_their_stalls(self.observer.showing)

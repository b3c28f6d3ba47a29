"""Saved races, grouped by the evening on which they were played."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from derby.journal.summaries import summaries
from derby.journal.summary import Summary
from derby.people.score import PlayerScore, score
from derby.referee.race import Race

NIGHT_ENDS = timedelta(hours=5)  # a race after midnight, and before this, belongs to the evening before


@dataclass(frozen=True)
class Evening:
    date: date | None  # None for races whose record gives no date that can be read
    races: tuple[Summary, ...]  # in order of play

    @property
    def demo(self) -> bool:
        """A day's demo races make an evening of their own."""
        return self.races[0].demo

    @property
    def score(self) -> list[PlayerScore]:
        return score(self.races)

    @property
    def awaiting_bets(self) -> list[Summary]:
        return [race for race in self.races if race.awaits_bets and not race.copy]

    def number(self, race_id: str) -> int:
        """From 1."""
        return [race.id for race in self.races].index(race_id) + 1


def evenings(races: Iterable[Summary]) -> list[Evening]:
    """The latest first."""
    by_date: dict[tuple[date | None, bool], list[Summary]] = {}
    for race in in_order_of_play(races):
        by_date.setdefault((_date(race), race.demo), []).append(race)
    return [Evening(day, tuple(played)) for (day, _), played in reversed(by_date.items())]


def evening_of(race: Race) -> Evening:
    """With this race as it is given, even if it is not on the disk yet."""
    this = Summary.of(race)
    saved = {other.id: other for other in summaries()[0] if (_date(other), other.demo) == (_date(this), this.demo)}
    filed = saved.get(race.id, this)
    saved[race.id] = replace(this, file=filed.file, copy=filed.copy)
    return Evening(_date(this), tuple(in_order_of_play(saved.values())))


def in_order_of_play(races: Iterable[Summary]) -> list[Summary]:
    return sorted(races, key=lambda race: (race.began is not None, race.began, race.id))


def _date(race: Summary) -> date | None:
    return race.began and (race.began - NIGHT_ENDS).date()

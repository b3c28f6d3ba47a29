"""Each player's races, wins, right guesses and fouls, over an evening or a season."""

from collections.abc import Iterable
from dataclasses import dataclass

from derby.journal.summary import Summary
from derby.referee.names import person


@dataclass
class PlayerScore:
    player: str
    races: int = 0
    wins: int = 0  # a shared win counts for each
    right_guesses: int = 0  # places named rightly, in the races whose bets were all entered
    fouls: int = 0  # that stood
    repaired: int = 0
    settled: int = 0  # the races whose winner is known

    @property
    def win_rate(self) -> float | None:
        return self.wins / self.settled if self.settled else None

    @property
    def merit(self) -> tuple[int, int]:
        return self.wins, self.right_guesses


def score(races: Iterable[Summary]) -> list[PlayerScore]:
    """The best first. Only races that are over count. Given in order of play, each name gets its latest spelling."""
    rows: dict[str, PlayerScore] = {}
    for race in races:
        if not race.over or race.copy:
            continue
        for part in race.parts:
            row = rows.setdefault(person(part.player), PlayerScore(part.player))
            row.player = part.player
            row.right_guesses += part.right_guesses * race.bets_in_full
            row.fouls += part.fouls
            row.repaired += part.repaired
        for key in {person(part.player) for part in race.parts}:
            rows[key].races += 1
            rows[key].settled += race.settled
        for key in set(map(person, race.winners)):
            rows[key].wins += 1
    return sorted(rows.values(), key=lambda row: (-row.wins, -row.right_guesses, person(row.player)))


def place_of(row: PlayerScore, rows: Iterable[PlayerScore]) -> int:
    """From 1. Level players share a place."""
    return 1 + sum(other.merit > row.merit for other in rows)

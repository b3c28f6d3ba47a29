"""Passes what a race's journal says about the pieces to the observer, and keeps what that learns with the edition."""

from collections.abc import Sequence

from derby.editions.edition import Edition
from derby.editions.horses import remember_horses
from derby.journal.journal import Journal
from derby.observe.lineup import Lineup
from derby.observe.observations import Look, Observation, Sighting
from engine import Horse

KEEP_EVERY_S = 60.0  # of the race, since it may be left at any moment

Placing = tuple[int | None, Horse, int]  # a turn's key, or None for the start; a horse; the space that a person gave


class HorseMemory:
    def __init__(self, journal: Journal, lineup: Lineup) -> None:
        self._journal, self._lineup = journal, lineup
        lineup.resume(journal.observations())
        self._revision = journal.revision
        self._placings: dict[Placing, Sighting | None] = dict.fromkeys(self._placed())  # with the piece that it named
        self._kept_at = 0.0

    def see(self, edition: Edition, news: Sequence[Observation], time: float) -> None:
        if self._revision != self._journal.revision:
            self._revision = self._journal.revision
            self._hear_corrections()
        if time - self._kept_at >= KEEP_EVERY_S or any(isinstance(each, Look) and each.horses for each in news):
            self._kept_at = time
            self.keep(edition)

    def keep(self, edition: Edition) -> None:
        remember_horses(edition, self._lineup.learnt)

    def _placed(self) -> list[Placing]:
        race, start = self._journal.race(), self._journal.index().start_placed
        turns = [(turn.key, horse, turn.positions[horse]) for turn in race.turns for horse in turn.placed]
        return [*((None, horse, space) for horse, space in start.items()), *turns]

    def _hear_corrections(self) -> None:
        """Only a word about the table as it stands now points at a piece."""
        race, placings = self._journal.race(), self._placed()
        for placing in self._placings.keys() - placings:
            if piece := self._placings.pop(placing):
                self._lineup.unsay(piece, placing[1])
        for key, horse, space in (each for each in placings if each not in self._placings):
            latest = key == (race.turns[-1].key if race.turns else None)
            piece = self._lineup.piece_placed(horse, race.positions) if latest else None
            self._placings[key, horse, space] = piece
            if piece:
                self._lineup.say(piece, horse)

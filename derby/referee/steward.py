"""Runs the model on what is observed and on what people correct, and has its rulings written. It sees no pictures."""

import math
from collections.abc import Sequence

from derby.editions.edition import Track
from derby.journal.journal import Journal
from derby.observe.observations import Gap, Landing, Look, Observation
from derby.referee.beam import LATE_S, Beam
from derby.referee.checkpoint import checkpoint, settled_turns
from derby.referee.hypothesis import EXPLAINED, Hypothesis, positions
from derby.referee.likelihood import ELSEWHERE, Likelihood, Spaces
from derby.referee.parameters import FITTED, Parameters
from derby.referee.policy import CALL, Policy
from derby.referee.scribe import Scribe
from engine import HORSES, Card

UNFINISHED, CUT_SHORT = 14.0, 0.01  # the costs of a turn's being still open when the pictures end, or break off
BUSY_PACE_S = 1.5  # between runs of the model while hands are at work, when it has little to say
FEWEST_TURNS = 3  # horses that go back to their stalls before this are a false start, and no new race


class Steward:
    def __init__(self, journal: Journal, track: Track, deck: Sequence[Card], p: Parameters = FITTED) -> None:
        self._journal, self._track = journal, track
        race = journal.race()
        self._beam = Beam(track.finish, bool(track.ranking), race.rules, deck, p)
        self._policy = Policy(self._beam.moves, bool(track.ranking))
        self._beliefs: tuple[list[tuple[float, Hypothesis]], Likelihood] | None = None
        self._revision: int | None = None
        self._settled = self._settled_at_restart = 0
        self._scribe = Scribe(journal, self._beam.pieces, self._beam.moves)
        self._watched_from = math.inf
        self._thought_at = -math.inf
        self._unweighed = False  # there is news that the model has not been run on
        self._begun = False  # where the horses started from is settled
        self.lined_up = False  # the horses are back in their stalls for another race
        for observation in journal.observations():
            self._take(observation)
        self._settled_at_restart = settled_turns(race, journal.index(), self._watched_from, restarted=True)

    def set_deck(self, deck: Sequence[Card]) -> None:
        self._beam.cards.deck, self._revision = deck, None

    def see(self, observations: Sequence[Observation], time: float) -> None:
        """Called for every frame, with whatever it showed."""
        for observation in observations:
            self._unweighed |= self._take(observation)
        self._journal.observed(observations)
        if not (looks := self._beam.pieces.looks):
            return
        pressing = self._revision != self._journal.revision or any(isinstance(each, Landing) for each in observations)
        if self._unweighed:
            due = not looks[-1].busy or time - self._thought_at >= BUSY_PACE_S
        else:
            due = time >= self._policy.due_at
        if pressing or due:
            if pressing or self._done_with() > self._settled or (not self._begun and self._played_unseen):
                self._settle(time)
            if self._unweighed or self._beliefs is None:
                self._beliefs, self._thought_at, self._unweighed = self._beam.histories(), time, False
            self._publish(time, final=False)

    def end(self, time: float, cut_short: bool) -> None:
        """No more is coming. What is still owed is now a foul, unless the pictures stop with a hand at work."""
        if looks := self._beam.pieces.looks:
            self._settle(time)
            self._beliefs = self._beam.histories(CUT_SHORT if cut_short or looks[-1].busy else UNFINISHED)
            self._publish(time, final=True)

    @property
    def impatient(self) -> bool:
        """A call is about to be made, so that every frame counts."""
        return self._policy.confirming

    @property
    def _in_doubt(self) -> bool:
        return self._beliefs is None or self._policy.waiting or bool(self._journal.race().questions)

    @property
    def _played_unseen(self) -> bool:
        landings = {each.since for each in self._beam.cards.landings}
        return any(turn.moves and turn.played_at not in landings for turn in self._journal.race().turns)

    def _take(self, seen: Observation) -> bool:
        """Is it news? Most looks only say what an arm hides now, or bear out what is already beyond doubt."""
        self._watched_from = min(self._watched_from, seen.since if isinstance(seen, Gap) else seen.time)
        was = self._beam.pieces.standing
        self._beam.see(seen)
        if not isinstance(seen, Look) or seen.horses or was != self._beam.pieces.standing:
            return True
        return (self._policy.waiting and bool(seen.read)) or (not seen.busy and self._in_doubt)

    def _done_with(self) -> int:
        """How many turns are settled, with those that later evidence will not change."""
        if self._beliefs is None:
            return self._settled
        (chance, best), written = self._beliefs[0][0], self._journal.race().turns[self._settled :]
        ruled = [(play, turn) for play, turn in zip(best.plays, written, strict=False) if turn.moves]
        # A fair turn in full view, with another after it, needs no second thoughts.
        plain = [turn.number for play, turn in ruled if play.cost < EXPLAINED and turn.complete and not turn.unsure]
        counts = [number for number in plain if number + 1 in plain and chance >= CALL]
        # And no landing settles what went before a card that was never seen.
        unseen = [play for play in best.plays if not play.odds.landing and self._policy.done(play)]
        counts += [turn.number for play, turn in ruled if any(play is each for each in unseen[:-1])]
        # Nor can a turn be weighed again once its looks are no longer kept in mind.
        old = [(play, turn) for play, turn in ruled if max(play.began, 0) < self._beam.oldest_look]
        counts += [turn.number for play, turn in old if not play.open or turn.verdict == "legal"]
        return max([self._settled, *counts])

    def _settle(self, time: float) -> None:
        race, index = self._journal.race(), self._journal.index()
        count = settled_turns(race, index, self._watched_from, restarted=False)
        if self._revision == self._journal.revision:  # only people reopen a turn
            count = max(count, self._done_with())
        self._revision = self._journal.revision
        self._settled = min(len(race.turns), max(count, self._settled_at_restart))
        point = checkpoint(race, index, self._settled, self._watched_from, time)
        self._beam.start_from(point)
        self._beliefs = None
        self._beam.cards.settled = [turn.card for turn in race.turns[: self._settled]]
        self._policy.denied = self._beam.pieces.look_at(point.no_turn_at + LATE_S)
        self._policy.doubted = any(turn.unsure for turn in race.turns[: self._settled])
        self._begun = point.spaces is not None
        self._scribe.note_corrections(race)

    def _publish(self, time: float, final: bool) -> None:
        assert self._beliefs is not None
        histories, seen = self._beliefs
        best, race = histories[0][1], self._journal.race()
        if not (race.begun or seen.shows[-1].any()):
            return  # a bare board is no race yet
        if not self._begun and best.start is not None:
            self._begin(best.start, seen)
            race = self._journal.race()
        settled, written = race.turns[: self._settled], race.turns[self._settled :]
        before = tuple((settled[-1].positions if settled else race.start)[horse] for horse in HORSES)
        on_show: set[object] = {(turn.card, (f.kind, f.horse)) for turn in written for f in turn.standing}
        on_show |= {
            (turn.card, tuple(turn.positions.values())) for turn in written if turn.complete and not turn.unsure
        }
        rulings = self._policy.rule(histories, seen, before, on_show, time, self._beam.pieces.calm_since, final)
        self._scribe.write(rulings, self._settled, before, seen, time, final)
        in_stalls = (seen.seen[-1] == 0) & seen.shows[-1]
        out = (seen.seen[-1] > 0) & seen.shows[-1] & (seen.cost[-1, :, 0] > ELSEWHERE)
        under_way = bool(race.ranking) or len(race.turns) >= FEWEST_TURNS
        self.lined_up |= bool(best.cleared and under_way and in_stalls.sum() >= len(HORSES) - 2 and not out.any())

    def _begin(self, start: Spaces, seen: Likelihood) -> None:
        race = self._journal.race()
        if not race.begun or (race.start, race.track) != (positions(start), self._track.name):
            last = len(self._beam.pieces.looks) - 1
            home = {h: seen.stay(last, n) for n, h in enumerate(HORSES) if start[n] == self._track.finish}
            ranking = sorted(home, key=lambda h: ((stay := home[h]) and stay.latest.slot) or 0)
            self._journal.begin(self._track, positions(start), ranking)

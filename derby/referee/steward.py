"""The race as a function of what was observed and what people said. It reads no file and no clock."""

import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from derby.language import stored
from derby.observe.observations import CardGone, Gap, Landing, Look, Observation, Stop, Tick, Trouble, Watching
from derby.referee import events as ev
from derby.referee.checkpoint import checkpoint, settled_turns
from derby.referee.inference import LATE_S, Inference
from derby.referee.lattice import Beliefs
from derby.referee.likelihood import ELSEWHERE, Likelihood, Spaces
from derby.referee.parameters import FITTED, Parameters
from derby.referee.play import STALLS, positions
from derby.referee.policy import CALL, Policy
from derby.referee.projection import Projection
from derby.referee.scribe import Scribe
from derby.referee.sight import Sight
from engine import HORSES

UNFINISHED, CUT_SHORT = 14.0, 0.01  # the costs of a turn's being still open when the pictures end, or break off
EXPLAINED = 3.2  # a fair turn in full view costs less than this
BUSY_PACE_S = 1.5  # between runs of the model while hands are at work, when it has little to say
FALSE_START = 3  # turns at most. After more, horses that go back to their stalls have run a race


class Steward:
    """`events` begin the race. With `observed`, they are a race that another version has refereed so far."""

    def __init__(
        self, events: Sequence[ev.Event], side: Watching, observed: Sequence[Observation] = (), p: Parameters = FITTED
    ) -> None:
        self.projection, self.side, self.sight = Projection("", events), side, Sight()
        race = self.projection.race
        self.inference = Inference(side.finish, side.ranked, race.rules, side.deck, p)
        self._policy = Policy(self.inference.moves, None if side.ranked else side.finish)
        self.scribe = Scribe(self.projection, self.inference)
        self.beliefs: tuple[Beliefs, Likelihood] | None = None
        self._time = self._thought_at = -math.inf
        self._watched_from, self._started_at = math.inf, -math.inf  # the second: after a false start
        self._thorough = False  # were the present beliefs found by a thorough search?
        self._played = 0  # the most turns that the race has had
        self._stopped = self._begun = False  # the second: where the horses started from is settled
        self._corrected, self._landed, self._unweighed = True, False, False  # since the model last ran
        for each in observed if race.turns else ():
            this_side = isinstance(each, Look) and len(each.hidden) == side.finish + 1
            if this_side or isinstance(each, Landing | CardGone | Gap):
                self._take(each)
        self._settled = self._inherited = settled_turns(race, self.projection.index, self._watched_from, inherited=True)

    def step(self, event: Observation | ev.AnyCorrection) -> list[ev.Event]:
        """Gives the rulings that fell due before this event, and at a `Tick` also those that follow from it."""
        known, time = len(self.projection.events), event.at if isinstance(event, ev.Correction) else event.time
        while (due := self._due_at) < time or (due == time and isinstance(event, Tick | Stop | ev.Correction)):
            self._time = due
            self._rule()
        self._time = max(self._time, time)
        match event:
            case ev.Correction():
                self.projection.add(event)
                self._corrected = True
            case Watching():
                self._landed |= self.inference.cards.deck != event.deck
                self.inference.cards.deck, self._stopped = event.deck, self.projection.race.lined_up
            case Stop() if not self._stopped:
                self._stop(event.cut_short)
            case Look() | Landing() | CardGone() | Gap() | Trouble():
                self._unweighed |= self._take(event)
                self._landed |= isinstance(event, Landing)
        return [each for each in self.projection.events[known:] if each is not event]

    def copy(self) -> "Steward":
        """To go back to, if a person's word is undone. What never changes is shared, which makes it quick."""
        looks, projection = self.inference.pieces.looks, self.projection
        shared = [self.inference.moves, *projection.events, *projection.race.turns, *self.inference.cards.deck, *looks]
        return deepcopy(self, {id(each): each for each in (*shared, *(each for look in looks for each in look.read))})

    @property
    def _due_at(self) -> float:
        """The second at which the model is next run, if nothing more is observed."""
        if self._stopped or self._time == -math.inf or not (looks := self.inference.pieces.looks):
            return math.inf
        if self._corrected or self._landed or (self._unweighed and not looks[-1].busy):
            return self._time
        return max(self._time, self._thought_at + BUSY_PACE_S if self._unweighed else self._policy.due_at)

    def _take(self, seen: Observation) -> bool:
        """Is it news? Most looks only say what an arm hides now, or bear out what is already beyond doubt."""
        self._watched_from = min(self._watched_from, seen.since if isinstance(seen, Gap) else seen.time)
        self.sight.see(seen)
        if isinstance(seen, Trouble):
            return True
        was = self.inference.pieces.standing
        self.inference.see(seen)
        if not isinstance(seen, Look) or seen.horses or was != self.inference.pieces.standing:
            return True
        in_doubt = self.beliefs is None or self._policy.waiting or bool(self.projection.race.questions)
        return (self._policy.waiting and bool(seen.read)) or (not seen.busy and in_doubt)

    def _rule(self) -> None:
        if self._corrected or self._landed or self._done_with() > self._settled or self._start_is_due:
            self._settle()
        # A quick search may have left out the account that clears the player.
        if self._unweighed or self.beliefs is None or self._policy.about_to_call > self._thorough:
            self._thorough, self._thought_at, self._unweighed = self._policy.about_to_call, self._time, False
            self.beliefs = self.inference.beliefs(self._thorough)
        self._publish(final=False)

    def _stop(self, cut_short: bool) -> None:
        """What is still owed is now a foul, unless the pictures stop with a hand at work."""
        self._stopped = True
        if looks := self.inference.pieces.looks:
            self._settle()
            unseen = cut_short or looks[-1].busy or min(looks[-1].hidden) == 1
            self.beliefs = self.inference.beliefs(True, CUT_SHORT if unseen else UNFINISHED)
            self._publish(final=True)
            self._unweighed = True  # if watching goes on, the last turn may too

    @property
    def _start_is_due(self) -> bool:
        """The next card settles where the horses started from. Moves do, if cards go unseen or looks are forgotten."""
        moved = [] if self._begun else [turn.played_at for turn in self.projection.race.turns if turn.moves]
        return bool(moved) and (
            self.inference.oldest_look > 0 or bool({*moved} - {c.since for c in self.inference.cards.landings})
        )

    def _done_with(self) -> int:
        """How many turns are settled, with those that later evidence will not change."""
        if self.beliefs is None:
            return self._settled
        best, written = self.beliefs[0], self.projection.race.turns[self._settled :]
        ruled = [(play, turn) for play, turn in zip(best.plays, written, strict=False) if turn.moves]
        # A fair turn in full view, with another after it, needs no second thoughts.
        sure = [(play, turn) for play, turn in ruled if turn.complete and self.scribe.chance(turn) >= CALL]
        plain = [turn.number for play, turn in sure if play.cost < EXPLAINED and not turn.unsure]
        counts = [number for number in plain if number + 1 in plain]
        # No landing settles a turn whose card was never seen, so the next such does; if it is in doubt, the one after.
        unseen = [play for play in best.plays if not play.odds.landing and self._policy.done(play)]
        counts += [turn.number for play, turn in ruled if any(play is each for each in unseen[: -1 - turn.unsure])]
        # Nor can a turn be weighed again once its looks are no longer kept in mind.
        old = [(play, turn) for play, turn in ruled if max(play.began, 0) < self.inference.oldest_look]
        counts += [turn.number for play, turn in old if not play.open or (turn.complete and not turn.unsure)]
        return max([self._settled, *counts])

    def _settle(self) -> None:
        race, index = self.projection.race, self.projection.index
        count = settled_turns(race, index, self._watched_from, inherited=False)
        if not self._corrected:  # only people reopen a turn
            count = max(count, self._done_with())
        self._corrected = self._landed = False
        self._settled = min(len(race.turns), max(count, self._inherited))
        point = checkpoint(race, index, self._settled, self._watched_from, self._time)
        if point.between[0] < self._started_at:
            point = replace(point, spaces=STALLS, between=(self._started_at, self._started_at))
        self.inference.checkpoint = point
        self.beliefs = None
        self._policy.denied = self.inference.pieces.look_at(point.no_turn_at + LATE_S)
        self._begun = point.spaces is not None
        self.scribe.note_corrections(race)

    def _publish(self, final: bool) -> None:
        assert self.beliefs is not None
        (best, seen), time, race = self.beliefs, self._time, self.projection.race
        if not (race.begun or seen.shows[-1].any()):
            self._policy.rest()  # a bare board is no race yet
            return
        if not self._begun:
            self._begin(best.start, seen)
            race = self.projection.race
        settled, written = race.turns[: self._settled], race.turns[self._settled :]
        before = tuple((settled[-1].positions if settled else race.start)[horse] for horse in HORSES)
        rulings = self._policy.rule(best, seen, before, written, time, self.inference.pieces.calm_since, final)
        self.scribe.write(rulings, self._settled, before, seen, time, final)
        for note in self.sight.notes(self.projection.race, time, final):
            self.projection.add(ev.Warned(note))
        out = (seen.seen[-1] > 0) & seen.shows[-1] & (seen.cost[-1, :, 0] > ELSEWHERE)
        # The model may have taken the first turns back by now, as never played.
        self._played = max(
            self._played, sum(bool(t.moves and t.card) for t in self.projection.race.turns[: FALSE_START + 1])
        )
        spaces = best.plays[-1].after if best.plays else best.start
        if (best.cleared or spaces == STALLS) and seen.in_stalls.sum() >= len(HORSES) - 2 and not out.any():
            if race.ranking or len(race.turns) > FALSE_START or any(race.start.values()):
                if best.cleared and race.turns and not final:  # the rest rank as they stood
                    self._stop(cut_short=True)
                    self.projection.add(ev.LinedUp())
            elif self._played > 1:  # one turn is only taken back
                self._start_again()

    def _start_again(self) -> None:
        for turn in self.projection.race.turns:
            self.projection.add(ev.Withdrew(turn.key))
        self.projection.add(ev.Warned(stored.FALSE_START.format(count=self._played)))
        self.inference.cards.clear()
        self.sight = Sight()
        self._started_at, self._played, self._settled, self._inherited = self._time, 0, 0, 0
        self.beliefs, self._corrected = None, True

    def _begin(self, start: Spaces, seen: Likelihood) -> None:
        race, side = self.projection.race, self.side
        if not race.begun or (race.start, race.track) != (positions(start), side.track):
            last = len(self.inference.pieces.looks) - 1
            home = {h: seen.stay(last, n) for n, h in enumerate(HORSES) if start[n] == side.finish}
            ranking = sorted(home, key=lambda h: ((stay := home[h]) and stay.latest.slot) or 0)
            self.projection.add(ev.Began(side.track, side.finish, positions(start), tuple(ranking)))

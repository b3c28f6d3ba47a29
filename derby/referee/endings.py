"""The tables with which a turn may end, and what each costs."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from derby.referee.likelihood import EACH, Likelihood, Spaces
from derby.referee.moves import Moves
from derby.referee.parameters import Parameters
from derby.referee.play import STALLS, Play, State
from derby.referee.timing import Timings
from derby.referee.transitions import Horizon, Sequel
from vision.reading import Array

MOST_ENDS = 10  # of one turn that are followed up
LATEST = 16.0  # the cost of a moment, beyond which no turn is tried as ending in it
ON_TIME, SAME_COST = 0.5, 0.05  # by which a moment may cost more than the best: to be on time, and to be as good
NO_SHARE = 1e-4  # of an end's probability, under which a card is left out
FEW_CARDS = 3  # of more, the legal moves are too many to vary
MOST_VARIED = 4  # of the tables that were seen, the latest
ALTERNATIVE = 5.0  # cost up to which a space is tried for a horse, whatever the card says
UNEXPLAINED = 2.5  # what the horses' standing still must cost, for a turn with an unseen card to be worth trying


class Edge(NamedTuple):
    cost: float
    to: State | None  # None for the present
    spaces: Spaces
    play: Play | None = None
    cleared: bool = False


class Endings:
    """Of the turn that begins in `state`, before that horizon. With no race as yet, the ways in which it starts.

    Given the turn's bounds the horses are independent, so each one's evidence is weighed once for all tables.
    """

    def __init__(
        self, seen: Likelihood, moves: Moves, timings: Timings, p: Parameters, state: State, horizon: Horizon
    ) -> None:
        self._seen, self._moves, self._timings, self._p = seen, moves, timings, p
        self._state, self._horizon = state, horizon
        self._priced: dict[bool, tuple[Array, Array]] = {}
        self._landed = seen.look_at(state.card.landing.since) if state.card and state.card.landing else 0
        when = np.min([self._when(sequel) for sequel in horizon.sequels], axis=0)
        self.rows = np.flatnonzero((seen.looks >= max(state.look, self._landed)) & (when < LATEST))  # it may end in

    def before(self, sequel: Sequel) -> Iterator[Edge]:
        """The cheapest first."""
        state, when = self._state, self._when(sequel)[self.rows]
        if (condition := self._condition(sequel)).min() == np.inf:
            return
        if state.spaces and not state.card and sequel.card:  # the settled turns have ended already
            yield Edge(self._horizon.cost, State(state.look, state.spaces, sequel.card, sequel.waiting), state.spaces)
            return
        # One horse may be out of step with the others, if it was plainly seen there at some time near the end.
        most = np.where(self._sighted, sequel.timing.out_of_order, np.inf)
        totals = np.minimum(self._costs, most).sum(axis=1) + when[:, None] + self._beginning
        rest = condition - np.log(self._chances(sequel.open)[0].sum(axis=0))
        least = totals.min(axis=0) + rest
        # An early end looks cheap until the next turn pays for the rest, so one that is on time is always kept.
        on_time = int(np.argmin(totals[when == when.min()].min(axis=0) + rest))
        for end in dict.fromkeys([*np.argsort(least)[:MOST_ENDS].tolist(), on_time]):
            if least[end] < np.inf:
                ended = int((totals[:, end] < totals[:, end].min() + SAME_COST).argmax())
                excused = tuple(EACH[self._costs[ended, :, end] > most[:, end]].tolist())
                yield self._edge(sequel, end, int(self.rows[ended]), float(least[end]), excused)

    def _edge(self, sequel: Sequel, end: int, row: int, cost: float, excused: tuple[int, ...]) -> Edge:
        seen, state, after = self._seen, self._state, tuple(self._ends[end].tolist())
        play, guessed = None, []
        if state.card and state.spaces:
            chances, explained = (each[:, end] for each in self._chances(sequel.open))
            cards, order, shares = [*state.card.cards, None], np.argsort(-chances), explained / chances.sum()
            ranked = tuple((cards[n], float(shares[n])) for n in (order[0], *order[1:][shares[order[1:]] > NO_SHARE]))
            play = Play(state.card, ranked, state.spaces, after, state.look, seen.first + row, cost, sequel.open)
            if sequel.card and not sequel.card.landing and not seen.dark[row]:
                guessed = EACH[(seen.seen[row] != after) & np.not_equal(state.spaces, after)].tolist()
        to = State(seen.first + row, after, sequel.card, sequel.waiting, excused, tuple(guessed))
        return Edge(self._horizon.cost + cost, to if sequel.card else None, after, play, sequel.cleared)

    @cached_property
    def _costs(self) -> Array:
        """By row, horse and end: what the looks say against it."""
        state = self._state
        return self._seen.costs(self._ends, self.rows, state.spaces, state.look, state.excused, max(self._landed, 0))

    @cached_property
    def _sighted(self) -> Array:
        return self._seen.sighted(self.rows)[EACH, self._ends].T & bool(self._state.card)

    @cached_property
    def _beginning(self) -> Array | float:
        """The cost of a race's or a turn's beginning as it must, if no card was seen to begin it."""
        state = self._state
        if state.spaces is None:
            return self._timings.starts[self._ends.any(axis=1).astype(int)][:, self.rows].T
        if not state.card or state.card.landing:
            return 0
        # Were it not for this, any wrong move could be two right ones, with a halt that nobody saw.
        moved = self._ends != state.spaces
        return np.where(moved.any(axis=1), self._p.moved_again * moved[:, list(state.guessed)].sum(axis=1), np.inf)

    def _when(self, sequel: Sequel) -> Array:
        card = self._state.card
        return sequel.timing.costs + (0 if card and not card.landing else sequel.timing.rested)

    @cached_property
    def _ends(self) -> Array:
        """What was seen, what is legal, and each of those with one horse changed. So a foul is always among them."""
        seen, state, before = self._seen, self._state, self._state.spaces or STALLS
        if state.spaces and not state.card:
            return np.array([before])
        when = self._when(self._horizon.sequels[0])[self.rows]
        prime, as_seen = self.rows[when <= when.min() + ON_TIME], np.where(seen.seen < 0, before, seen.seen)
        cards = state.card.likely if state.card else []
        few = len(cards) <= FEW_CARDS
        if not few and seen.shows[prime].all() and not self._horizon.in_gap:
            cards = []  # the moves are there to be seen
        legal = np.array([before, *(end for card in cards for end in self._moves.legal(card, before))])
        bases = np.concatenate([as_seen[prime[-MOST_VARIED:]], legal[1:]]) if few else as_seen[prime[-1:]]
        options = ((seen.cost[prime] < ALTERNATIVE) & (seen.spots[prime, :, None] >= 0)).any(axis=0)
        options[EACH, bases] = options[EACH, before] = True
        horses, spaces = options.nonzero()
        places = (self._moves.finish + 1) ** EACH  # a table is one number, with a digit for each horse
        varied = (bases @ places)[:, None] + (spaces - bases[:, horses]) * places[horses]
        tables = np.concatenate([varied.ravel(), as_seen[self.rows] @ places, legal @ places])
        return np.array(sorted(set(tables.tolist())))[:, None] // places % (self._moves.finish + 1)

    def _chances(self, still_open: bool) -> tuple[Array, Array]:
        """By card and end: the chance that players come to it, and the part that the rules or a foul explain."""
        card, before = self._state.card, self._state.spaces
        if not (card and before):
            return (np.ones((1, len(self._ends))),) * 2
        if still_open in self._priced:
            return self._priced[still_open]
        explained, anything = self._moves.costs(card, before, self._ends, not still_open)
        may_yet_be_laid = still_open and not (card.landing or card.sighted)
        played = min(card.played, self._p.move_first) if may_yet_be_laid else card.played
        priors = played + card.priors[:, None]
        foreseen = np.exp(-priors - explained)
        return self._priced.setdefault(still_open, (foreseen + np.exp(-priors - anything), foreseen))

    def _condition(self, sequel: Sequel) -> Array:
        """For each end: what it costs that this sequel follows on it."""
        p, ends, finish = self._p, self._ends, self._moves.finish
        over = ends.min(axis=1) == finish
        if sequel.cleared:  # they have stopped early if a horse has gone back to its stall
            early = np.where(ends.max(axis=1) == finish, p.clearing_up, p.giving_up)
            early[~((ends > 0) & self._seen.in_stalls).any(axis=1)] = np.inf
            return np.where(over, p.race_over, early) if self._state.spaces else np.full(len(ends), np.inf)
        if sequel.card is None:
            return np.full(len(ends), sequel.cost if self._state.card else 0)
        if not (sequel.card.landing or self._horizon.in_gap):
            row = max(int((self._seen.times[self.rows] <= self._horizon.time).sum()) - 1, 0)
            over |= self._costs[row].sum(axis=0) <= UNEXPLAINED
        return np.where(over, np.inf, 0)

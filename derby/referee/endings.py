"""The tables with which a turn may end, and what each costs."""

import math
from collections.abc import Iterator
from functools import cache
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
        self._seen, self._moves, self._p, self._state, self._horizon = seen, moves, p, state, horizon
        landed = seen.look_at(state.card.landing.since) if state.card and state.card.landing else 0
        when = np.min([self._when(sequel) for sequel in horizon.sequels], axis=0)
        self._rows = rows = np.flatnonzero((seen.looks >= max(state.look, landed)) & (when < LATEST))
        if not len(rows):
            return
        on_time = self._when(horizon.sequels[0])[rows]
        self._ends = ends = self._candidates(rows[on_time <= on_time.min() + 0.5])
        self._costs = seen.costs(ends, rows, state.spaces, state.look, state.excused, max(landed, 0))
        self._sighted = seen.sighted(rows)[EACH, ends].T & bool(state.card)
        self._begun: Array | float = 0
        if state.spaces is None:
            self._begun = timings.starts[ends.any(axis=1).astype(int)][:, rows].T
        elif state.card and not state.card.landing:
            # Were it not for this, any wrong move could be two right ones, with a halt that nobody saw.
            moved = ends != state.spaces
            self._begun = np.where(moved.any(axis=1), p.moved_again * moved[:, list(state.guessed)].sum(axis=1), np.inf)
        last = max(int((seen.times[rows] <= horizon.time).sum()) - 1, 0)
        self._unexplained = (self._costs[last].sum(axis=0) > UNEXPLAINED) | horizon.in_gap
        self._chances = cache(self._priced)

    def __bool__(self) -> bool:
        """Can the turn end before the horizon at all?"""
        return bool(len(self._rows))

    def before(self, sequel: Sequel) -> Iterator[Edge]:
        """The cheapest first."""
        seen, state, rows = self._seen, self._state, self._rows
        if (otherwise := self._condition(sequel)).min() == np.inf:
            return
        paid, when = self._horizon.cost + sequel.cost, self._when(sequel)[rows]
        if state.spaces and not state.card:  # the settled turns have ended already
            if sequel.card:
                yield Edge(paid, State(state.look, state.spaces, sequel.card, sequel.waiting), state.spaces)
                return
            paid -= sequel.cost * sequel.open
        # One horse may be out of step with the others, if it was plainly seen there at some time near the end.
        most = np.where(self._sighted, sequel.timing.out_of_order, np.inf)
        totals = np.minimum(self._costs, most).sum(axis=1) + when[:, None] + self._begun
        chances, foreseen = self._chances(sequel.open)
        rest = otherwise - np.log(chances.sum(axis=0))
        least = totals.min(axis=0) + rest
        # An early end looks cheap until the next turn pays for the rest, so one that is on time is always kept.
        on_time = int(np.argmin(totals[when == when.min()].min(axis=0) + rest))
        for index in dict.fromkeys([*np.argsort(least)[:MOST_ENDS].tolist(), on_time]):
            if (cost := float(least[index])) == math.inf:
                return
            ended = int((totals[:, index] < totals[:, index].min() + 0.05).argmax())
            row, after, play, to = int(rows[ended]), tuple(self._ends[index].tolist()), None, None
            if state.card and state.spaces:
                cards, order = [*state.card.cards, None], np.argsort(-chances[:, index]).tolist()
                shares = (foreseen[:, index] / chances[:, index].sum()).tolist()
                ranked = tuple((cards[n], shares[n]) for n in order if n == order[0] or shares[n] > 1e-4)
                play = Play(state.card, ranked, state.spaces, after, state.look, seen.first + row, cost, sequel.open)
            if sequel.card:
                excused = tuple(EACH[self._costs[ended, :, index] > most[:, index]].tolist())
                guessed: tuple[int, ...] = ()
                if play and not sequel.card.landing and not seen.dark[row]:
                    guessed = tuple(EACH[(seen.seen[row] != after) & np.not_equal(play.before, after)].tolist())
                to = State(seen.first + row, after, sequel.card, sequel.waiting, excused, guessed)
            yield Edge(cost + paid, to, after, play, sequel.cleared)

    def _when(self, sequel: Sequel) -> Array:
        card = self._state.card
        return sequel.timing.costs + (0 if card and not card.landing else sequel.timing.rested)

    def _candidates(self, prime: Array) -> Array:
        """What was seen, what is legal, and each of those with one horse changed. So a foul is always among them."""
        seen, state, before = self._seen, self._state, self._state.spaces or STALLS
        if state.spaces and not state.card:
            return np.array([before])
        as_seen = np.where(seen.seen < 0, before, seen.seen)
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
        tables = np.concatenate([varied.ravel(), as_seen[self._rows] @ places, legal @ places])
        return np.array(sorted(set(tables.tolist())))[:, None] // places % (self._moves.finish + 1)

    def _priced(self, still_open: bool) -> tuple[Array, Array]:
        """By card and end: the chance that players come to it, and the part that the rules or a foul explain."""
        card, before = self._state.card, self._state.spaces
        if not (card and before):
            return (np.ones((1, len(self._ends))),) * 2
        explained, anything = self._moves.costs(card, before, self._ends, not still_open)
        # A card that was not seen may yet be laid.
        played = (
            min(card.played, self._p.move_first) if still_open and not (card.landing or card.sighted) else card.played
        )
        priors = played + card.priors[:, None]
        foreseen = np.exp(-priors - explained)
        return foreseen + np.exp(-priors - anything), foreseen

    def _condition(self, sequel: Sequel) -> Array:
        """For each end: what it costs that this sequel follows on it."""
        p, ends, finish = self._p, self._ends, self._moves.finish
        over = ends.min(axis=1) == finish
        if sequel.cleared:  # they have stopped early if a horse has gone back to its stall
            early = np.where(ends.max(axis=1) == finish, p.clearing_up, p.giving_up)
            early[~((ends > 0) & self._seen.in_stalls).any(axis=1)] = np.inf
            return np.where(over, p.race_over, early) if self._state.spaces else np.full(len(ends), np.inf)
        if sequel.card is None:
            return np.zeros(len(ends))
        return np.where(over | ~(self._unexplained | bool(sequel.card.landing)), np.inf, 0)

"""One step of the search: the tables with which the turn under way may end, and what each costs."""

import math
from collections.abc import Iterator

import numpy as np

from derby.referee.cards import CardOdds
from derby.referee.hypothesis import STALLS, Hypothesis, Play
from derby.referee.likelihood import EACH, Likelihood
from derby.referee.moves import Moves
from derby.referee.parameters import Parameters
from derby.referee.timing import Timing, Timings
from vision.reading import Array

MOST_ENDS = 6  # of one turn that are followed up
MOST_WORK = 100_000  # tables weighed against looks, about a tenth of a second, after which no unseen turn is tried
FEW_CARDS = 3  # of more, the legal moves are too many to vary
MOST_VARIED = 4  # of the tables that were seen, the latest
ALTERNATIVE = 5.0  # cost up to which a space is tried for a horse, whatever the card says


class Endings:
    """Follows up nothing that costs `width` more than the best history that it has been told of."""

    def __init__(self, seen: Likelihood, moves: Moves, timings: Timings, p: Parameters, width: float) -> None:
        self._seen, self._moves, self._timings, self._p, self._width = seen, moves, timings, p, width
        self.best, self._work = math.inf, 0
        self._known: dict[object, tuple[float, list[Play]]] = {}  # each with the room that it was searched in

    def noted(self, histories: list[Hypothesis]) -> list[Hypothesis]:
        self.best = min([self.best, *(each.cost for each in histories)])
        return histories

    def of(self, history: Hypothesis, timing: Timing, closed: bool = True, spare: float = 0) -> list[Hypothesis]:
        """The ways in which the turn under way may end, or stand as yet. With none, those in which the race starts."""
        room, card = min(self.best + self._width - history.cost - spare, 3 * self._p.anything_else), history.card
        unseen = card is not None and not card.landing
        if room < 0 or history.cost == math.inf or (unseen and self._work > MOST_WORK):
            return []
        came_from = history.plays[-1].before if history.plays and unseen else None
        key = history.spaces, came_from, history.since, history.excused, card, timing.costs.tobytes(), closed
        if key not in self._known or self._known[key][0] < room:
            self._known[key] = room, list(self._plays(history, timing, closed, room))
        ends = []
        for play in self._known[key][1]:
            if play.cost <= room:
                over = closed and card is not None and min(play.after) == self._moves.finish
                start, plays = (history.start, (*history.plays, play)) if card else (play.after, ())
                ends.append(Hypothesis(history.cost + play.cost, start, plays, play.ended, None, play.excused, over))
        return ends

    def _plays(self, history: Hypothesis, timing: Timing, closed: bool, room: float) -> Iterator[Play]:
        seen, card, before = self._seen, history.card, history.spaces
        landed = seen.look_at(card.landing.since) if card and card.landing else -1
        rows = np.flatnonzero((seen.looks >= max(history.since, landed)) & (timing.costs < self._width + 2))
        if not len(rows):
            return
        when = timing.costs[rows]
        ends, chances = self._likely(history, rows[when < when.min() + 0.5], rows, closed, room)
        if not len(ends):
            return
        self._work += len(ends) * (len(rows) + len(chances)) * bool(card and not card.landing)
        costs = seen.costs(ends, rows, before, history.since, history.excused, max(landed, 0))
        # One horse may be out of step with the others, if it was plainly seen there at some time near the end.
        excuse = timing.out_of_order if closed and card else math.inf
        most = np.where(seen.sighted(rows), excuse, np.inf)[EACH, ends].T
        totals = np.minimum(costs, most).sum(axis=1) + when[:, None] + self._beginning(history, ends, rows)
        least = totals.min(axis=0)
        ended, moving = (totals < least + 0.05).argmax(axis=0), -np.log(chances.sum(axis=0))
        # An early end looks cheap until the next turn pays for the rest, so one that is on time is always kept.
        on_time, least = np.argmin(totals[when == when.min()].min(axis=0) + moving), least + moving
        limit, cards = min(room, least.min() + self._width), [*(card.cards if card else ()), None]
        for index in dict.fromkeys([*np.argsort(least)[:MOST_ENDS].tolist(), int(on_time)]):
            if (cost := float(least[index])) <= limit:
                shares = zip(cards, (chances[:, index] * math.exp(moving[index])).tolist(), strict=True)
                ranked = tuple(sorted((each for each in shares if each[1] > 1e-4), key=lambda each: -each[1]))
                after, look = tuple(ends[index].tolist()), seen.first + int(rows[ended[index]])
                aside = tuple(EACH[costs[ended[index], :, index] > most[:, index]].tolist())
                odds = card or CardOdds({})
                yield Play(odds, ranked, before or STALLS, after, history.since, look, cost, not closed, aside)

    def _likely(self, history: Hypothesis, prime: Array, rows: Array, closed: bool, room: float) -> tuple[Array, Array]:
        """The ends that players might come to, and the chance of each with each card."""
        card, before, ends = history.card, history.spaces, self._candidates(history, prime, rows, closed)
        if not (card and before):
            return ends, np.ones((1, len(ends)))
        chances = np.exp(-card.priors[:, None] - self._moves.costs(card, before, ends, closed))
        likely = chances.sum(axis=0) > math.exp(-room)
        if not card.landing:  # no card and no move is no turn
            likely &= (ends != before).any(axis=1)
        return ends[likely], chances[:, likely]

    def _candidates(self, history: Hypothesis, prime: Array, rows: Array, closed: bool) -> Array:
        """What was seen, what is legal, and each of those with one horse changed. So a foul is always among them."""
        seen, before = self._seen, history.spaces or STALLS
        as_seen = np.where(seen.seen < 0, before, seen.seen)
        cards = history.card.likely if history.card else []
        few = len(cards) <= FEW_CARDS
        if not few and (not closed or seen.shows[prime].all()):
            cards = []  # the moves are there to be seen
        legal = np.array([before, *(end for card in cards for end in self._moves.legal(card, before))])
        bases = np.concatenate([as_seen[prime[-MOST_VARIED:]], legal[1:]]) if few else as_seen[prime[-1:]]
        options = ((seen.cost[prime] < ALTERNATIVE) & (seen.spots[prime, :, None] >= 0)).any(axis=0)
        options[EACH, bases] = options[EACH, before] = True
        horses, spaces = options.nonzero()
        places = (self._moves.finish + 1) ** EACH  # a table is one number, with a digit for each horse
        varied = (bases @ places)[:, None] + (spaces - bases[:, horses]) * places[horses]
        tables = np.concatenate([varied.ravel(), as_seen[rows] @ places, legal @ places])
        return np.array(sorted(set(tables.tolist())))[:, None] // places % (self._moves.finish + 1)

    def _beginning(self, history: Hypothesis, ends: Array, rows: Array) -> Array | float:
        """The cost of a race's or a turn's beginning as it must, if no card was seen to begin it."""
        seen, row = self._seen, history.since - self._seen.first
        if not history.card:
            return self._timings.starts[ends.any(axis=1).astype(int)][:, rows].T
        if history.card.landing or not history.plays or row < 0 or seen.dark[row]:
            return 0
        # Were it not for this, any wrong move could be two right ones, with a halt that nobody saw.
        last = history.plays[-1]
        guessed = (seen.seen[row] != last.after) & np.not_equal(last.before, last.after)
        return self._p.moved_again * ((ends != last.after) & guessed).sum(axis=1)

"""How a history goes on. The only place that decides where one turn ends and the next begins."""

import math
from collections.abc import Iterator

import numpy as np

from derby.referee.cards import CardOdds, Cards
from derby.referee.endings import Endings
from derby.referee.hypothesis import EXPLAINED, Hypothesis
from derby.referee.likelihood import Likelihood
from derby.referee.moves import Moves
from derby.referee.parameters import Parameters
from derby.referee.pieces import Pieces
from derby.referee.timing import Timing, Timings

MOST_PAUSES = 3  # that are tried as the start of a turn whose card was not seen
MOST_UNSEEN = 3  # such turns in a row, in a gap
ANY_CARD = 3.0  # what an unseen turn's moves cost at the least, as only a card or two of the deck fits them


class Transition:
    """Takes the beam one step: past a card, or up to some look. Each step needs one of its own."""

    def __init__(
        self, pieces: Pieces, cards: Cards, moves: Moves, seen: Likelihood, p: Parameters, width: float
    ) -> None:
        self._pieces, self._cards, self._finish, self._seen, self._p = pieces, cards, moves.finish, seen, p
        self._timings, self._width = Timings(seen, cards.landings, p), width
        self._ends = Endings(seen, moves, self._timings, p, width)

    def card_lands(self, beam: list[Hypothesis], card: CardOdds, unseen_turns: bool, latest: bool) -> list[Hypothesis]:
        """It was only shown; or it begins a turn, perhaps after some whose cards went unseen."""
        assert card.landing is not None
        ends, time, (timing, waiting) = self._ends, card.landing.time, self._timings.next_card(card.landing)
        # The latest card may also have been laid early, by a player who waits for the last to finish.
        shown = math.exp(-min(card.shown, waiting if latest else math.inf))
        found = [each.costing(-math.log(max(each.has_played(card), shown, 1e-300))) for each in beam]
        direct = [(each, ends.noted(self._turn_ends(each, timing))) for each in beam if not each.cleared]
        ended = [end for _, own in direct for end in own]
        # One that ends early has left moves to the next turn, and has yet to pay for them.
        early = self._seen.look_at(card.landing.since)
        ends.best = min((end.cost + self._p.wrong_distance * (end.since < early) for end in ended), default=math.inf)
        for pause in self._pauses(direct if unseen_turns else [], timing, time):
            ended += ends.noted(ends.of(self._unseen(pause, time), timing, spare=ANY_CARD))
        for end in ended:
            if chance := end.has_played(card):  # it has come into view at last
                found.append(end.costing(-math.log(chance)))
            played = card.played - math.log(max(1 - chance, math.exp(-2 * self._p.played_again)))
            found.append(end.costing(card.shown) if end.cleared else end.costing(played)._replace(card=card))
        return found

    def now(self, beam: list[Hypothesis], unfinished: float = 0.0) -> list[Hypothesis]:
        """How things stand in the last look. `unfinished` is the cost of a turn's being still open."""
        ends, now = self._ends, self._timings.now
        found = ends.noted([each for each in beam if each.cleared])
        direct = [(each, ends.noted(self._as_it_stands(each, unfinished))) for each in beam if not each.cleared]
        for pause in self._pauses(direct, now, math.inf):
            unseen = self._unseen(pause, math.inf)
            early = unseen._replace(cost=min(unseen.cost, pause.cost + self._p.move_first + unfinished))
            found += ends.noted([pause] if pause.cleared else ends.of(early, now, closed=False, spare=1))
            found += ends.noted(self._cleared_up(pause))
        return found + [end for _, own in direct for end in own]

    def outlook(self, beam: list[Hypothesis], time: float) -> list[Hypothesis]:
        """Those that can explain the table at that second. Until its turn ends, a history has not paid for it."""
        ends, then, costs = self._ends, self._timings.just(time), []
        for each in beam:
            paid = each.cleared or each.since >= self._seen.look_at(time) or (each.start and not each.card)
            own = [each] if paid else ends.of(each, then, closed=False)
            costs.append(min((end.cost for end in own), default=math.inf))
            ends.best = min(ends.best, costs[-1] + 1)
        likely = sorted(range(len(beam)), key=costs.__getitem__)[: self._p.most_histories]
        return [beam[i] for i in sorted(likely) if costs[i] <= ends.best + self._width] or beam[:1]

    def _as_it_stands(self, history: Hypothesis, unfinished: float) -> list[Hypothesis]:
        ends, now = self._ends, self._timings.now
        if history.card:
            closed = ends.noted(ends.of(history, now)) if unfinished else []
            return closed + ends.of(history.costing(unfinished), now, closed=False)
        if not (spaces := history.spaces):
            return ends.of(history, now)
        last = np.flatnonzero(now.costs == 0)
        costs = self._seen.costs(np.array([spaces]), last, spaces, history.since, history.excused)
        return [history.costing(float(costs.sum()))]

    def _turn_ends(self, history: Hypothesis, timing: Timing) -> list[Hypothesis]:
        return self._ends.of(history, timing) if history.card or history.start is None else [history]

    def _pauses(
        self, direct: list[tuple[Hypothesis, list[Hypothesis]]], timing: Timing, until: float
    ) -> Iterator[Hypothesis]:
        """The moments between two turns that no card marks, in the histories whose own ends leave something wanting."""
        for history in (each for each, ends in direct[:MOST_PAUSES] if self._wanting(each, ends, timing)):
            any_pause, spare = self._timings.any_pause(until), self._p.move_first + ANY_CARD
            pauses = self._turn_ends(history, any_pause)
            for _ in range(MOST_UNSEEN):
                yield from (pauses := sorted(pauses, key=lambda each: each.cost)[:MOST_PAUSES])
                later = [self._unseen(pause, math.inf) for pause in pauses]
                pauses = [end for each in later for end in self._ends.of(each, any_pause, spare=spare)]

    def _wanting(self, history: Hypothesis, ends: list[Hypothesis], timing: Timing) -> bool:
        """Is it worth looking for turns whose cards were not seen? Not if the one that was explains everything."""
        since, first = self._pieces.times[max(history.since, 0)], self._seen.first
        on_time = (end.cost for end in ends if end.since < first or not timing.costs[end.since - first])
        unexplained = min(on_time, default=math.inf) - history.cost > EXPLAINED
        if history.card is None and history.spaces:  # between two turns nothing has been paid for yet
            seen = self._seen.seen[timing.costs == 0]
            unexplained = bool(((seen >= 0) & (seen != history.spaces)).any())
        in_reach = history.cost + self._p.move_first + 1 < self._ends.best + self._width
        return in_reach and (unexplained or any(gap.time > since for gap in self._pieces.gaps[-1:]))

    def _unseen(self, pause: Hypothesis, until: float) -> Hypothesis:
        time = self._pieces.times[pause.since]
        in_gap = any(gap.time >= time and gap.since <= until for gap in self._pieces.gaps[-8:])
        cost = min(self._cards.unseen_cost, self._p.unseen_in_gap if in_gap else math.inf)
        return pause.costing(math.inf if pause.cleared else cost)._replace(card=self._cards.unseen(time))

    def _cleared_up(self, pause: Hypothesis) -> list[Hypothesis]:
        """The players have stopped early, if a horse has gone back to its stall."""
        spaces, seen = np.array(pause.spaces), self._seen
        if pause.cleared or not pause.plays or not ((spaces > 0) & (seen.seen[-1] == 0) & seen.shows[-1]).any():
            return []
        cost = self._p.clearing_up if spaces.max() == self._finish else self._p.giving_up
        return [pause.costing(cost)._replace(cleared=True)]

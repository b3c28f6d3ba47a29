"""Finds the likely histories of the race, best first, and sums over them by the forward-backward algorithm."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from heapq import heappop, heappush
from itertools import count
from operator import ne
from typing import NamedTuple

import numpy as np

from derby.referee.endings import Edge, Endings
from derby.referee.likelihood import Spaces
from derby.referee.play import Account, Play, State
from derby.referee.transitions import Horizon, Transitions

WIDTH = 7.0  # a history that costs this much more than the best is not followed up
NEGLIGIBLE = 1e-5  # probability
MOST_TRIES = 10  # at the turns that end before one card. Fewer if their cards are unseen, or others were only shown
MOST_WORK, FEW_TRIES = 70, 2  # tries in all, about a tenth of a second. After those each card gets only a few
THOROUGH = 2  # times as many of each, before anybody is accused
LOOKS_IN_A_TRY = 40  # that take as long to weigh as the rest of one


class Beliefs(NamedTuple):
    start: Spaces  # of the likeliest history
    plays: list[Play]
    cleared: bool  # in it the race is over, and the horses may go anywhere
    accounts: list[list[Account]]  # for each of those turns: its like in every history


class _Reached(NamedTuple):
    state: State
    cost: float  # by the likeliest way there
    unseen: int = 0  # turns since the last whose card landed


class Search:
    """A* with lazy edges: a turn's endings are worked out only when nothing cheaper is left to try."""

    def __init__(self, transitions: Transitions, endings: Callable[[State, Horizon], Endings], thorough: bool) -> None:
        self._transitions, self._endings, self._effort = transitions, endings, THOROUGH if thorough else 1
        self._edges: dict[State, list[Edge]] = {}
        self._tasks: list[tuple[float, int, Callable[[], None]]] = []  # a heap, by the least that each can cost
        self._serial, self._best, self._work = count(), math.inf, 0.0
        self._tries = Counter[tuple[float, int, int]]()

    def lattice(self, starts: Mapping[State, float]) -> dict[State, list[Edge]]:
        """`starts` has the cost of each state that the race may go on from."""
        for start, cost in starts.items():
            self._reach(_Reached(start, cost))
        while self._tasks and self._tasks[0][0] < self._best + WIDTH:
            heappop(self._tasks)[2]()
        self._tasks.clear()  # they refer back to this search, which would keep their arrays in memory
        return self._edges

    def _later(self, least: float, task: Callable[[], None]) -> None:
        heappush(self._tasks, (least, next(self._serial), task))

    def _reach(self, at: _Reached) -> None:
        self._edges[at.state] = []
        own = at.cost + self._transitions.least_cost(at.state.card, bool(at.state.waiting))
        for horizon in self._transitions.horizons(at.state.waiting):
            least = own + horizon.cost
            self._later(least + min(each.to_go for each in horizon.sequels), partial(self._try, at, horizon, least))

    def _try(self, at: _Reached, horizon: Horizon, least: float) -> None:
        # Tries compete only if they have paid for the same stretch of the race, and pass over as many cards.
        group = horizon.time, min(horizon.shown, 1), at.unseen
        if self._spent(*group) or not len((endings := self._endings(at.state, horizon)).rows):
            return
        self._tries[group] += 1
        self._work += 1 + len(endings.rows) / LOOKS_IN_A_TRY
        for sequel in horizon.sequels:
            if not sequel.card or sequel.card.landing or not self._spent(horizon.time, 0, at.unseen + 1):
                self._later(least + sequel.to_go, partial(self._offer, at, endings.before(sequel), sequel.to_go))

    def _spent(self, time: float, shown: int, unseen: int) -> bool:
        most = self._effort * (MOST_TRIES if self._work < self._effort * MOST_WORK else FEW_TRIES)
        return self._tries[time, shown, unseen] >= max(most // (1 + shown + unseen), time == math.inf)

    def _offer(self, at: _Reached, edges: Iterator[Edge], to_go: float) -> None:
        if edge := next(edges, None):
            self._later(at.cost + edge.cost + to_go, partial(self._follow, at, edge))
            self._later(at.cost + edge.cost + to_go, partial(self._offer, at, edges, to_go))

    def _follow(self, at: _Reached, edge: Edge) -> None:
        if edge.to is None:
            self._best = min(self._best, at.cost + edge.cost)
        elif _order(edge.to) <= _order(at.state):
            return
        elif edge.to not in self._edges:
            landed = edge.to.card and edge.to.card.landing
            self._reach(_Reached(edge.to, at.cost + edge.cost, 0 if landed else at.unseen + 1))
        self._edges[at.state].append(edge)


def summed(starts: Mapping[State, float], lattice: dict[State, list[Edge]]) -> Beliefs:
    edges = [(state, edge) for state in sorted(lattice, key=_order) for edge in lattice[state]]
    forward = defaultdict[State | None, float](float, {state: math.exp(-cost) for state, cost in starts.items()})
    backward = defaultdict[State | None, float](float, {None: 1.0})

    def onward(edge: Edge) -> float:
        return math.exp(-edge.cost) * backward[edge.to]

    for state, edge in edges:
        forward[edge.to] += forward[state] * math.exp(-edge.cost)
    for state, edge in reversed(edges):
        backward[state] += onward(edge)
    path = [max(lattice[max(starts, key=lambda state: forward[state] * backward[state])], key=onward)]
    while path[-1].to:
        path.append(max(lattice[path[-1].to], key=onward))
    plays = [edge.play for edge in path if edge.play]
    accounts: list[list[Account]] = [[] for _ in plays]
    for state, edge in edges:
        if plays and edge.play and (weight := forward[state] * onward(edge) / forward[None]) > NEGLIGIBLE:
            same_turn = np.argmin([_distance(edge.play, each) for each in plays])
            accounts[same_turn] += [(weight * share, card, edge.play) for card, share in edge.play.cards]
    return Beliefs(plays[0].before if plays else path[-1].spaces, plays, path[-1].cleared, accounts)


def _distance(one: Play, other: Play) -> int:
    """Roughly, in horses that move otherwise."""
    horses = sum(map(ne, zip(one.before, one.after, strict=True), zip(other.before, other.after, strict=True)))
    return horses + 4 * (one.cards[0][0] != other.cards[0][0]) + (one.odds is not other.odds)


def _order(state: State) -> tuple[bool, int, bool, int]:
    """Every edge leads to a later state: a turn uses up a card that landed, or else moves horses on."""
    return bool(state.card), -len(state.waiting), not (state.card and state.card.landing), sum(state.spaces or ())

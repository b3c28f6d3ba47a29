"""Finds the likely histories of the race, best first, and sums over them by the forward-backward algorithm."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from heapq import heappop, heappush
from itertools import count
from operator import ne
from typing import NamedTuple

from derby.referee.endings import Edge, Endings
from derby.referee.likelihood import Spaces
from derby.referee.play import Account, Play, State
from derby.referee.transitions import Horizon, Transitions

WIDTH = 7.0  # a history that costs this much more than the best is not followed up
NEGLIGIBLE = 1e-5  # probability
MOST_TRIES = 12  # at the turns that end before one card
MOST_WORK, FEW_TRIES = 70, 3  # tries in all, about a tenth of a second. After those each card gets only a few


class Beliefs(NamedTuple):
    start: Spaces  # of the likeliest history
    plays: list[Play]
    cleared: bool  # in it the race is over, and the horses may go anywhere
    accounts: list[list[Account]]  # for each of those turns: its like in every history


class Lattice:
    """A* with lazy edges: a turn's endings are worked out only when nothing cheaper is left to try."""

    def __init__(self, transitions: Transitions, endings: Callable[[State, Horizon], Endings]) -> None:
        self._transitions, self._endings = transitions, endings
        self._edges: dict[State, list[Edge]] = {}
        self._tasks: list[tuple[float, int, Callable[[], None]]] = []  # a heap, by the least that each can cost
        self._serial, self._best = count(), math.inf
        self._tries = Counter[tuple[float, int]]()

    def beliefs(self, starts: Mapping[State, float]) -> Beliefs:
        """`starts` has the cost of each state that the race may go on from."""
        for start, cost in starts.items():
            self._reach(start, cost, 0)
        while self._tasks and self._tasks[0][0] < self._best + WIDTH:
            heappop(self._tasks)[2]()
        edges, states = self._edges, sorted(self._edges, key=_order)
        forward = defaultdict[State | None, float](float, {state: math.exp(-cost) for state, cost in starts.items()})
        backward: dict[State | None, float] = {None: 1.0}

        def onward(edge: Edge) -> float:
            return math.exp(-edge.cost) * backward[edge.to]

        for state in states:
            for edge in edges[state]:
                forward[edge.to] += forward[state] * math.exp(-edge.cost)
        for state in reversed(states):
            backward[state] = sum(map(onward, edges[state]))
        path = [max(edges[max(starts, key=lambda state: forward[state] * backward[state])], key=onward)]
        while path[-1].to:
            path.append(max(edges[path[-1].to], key=onward))
        plays = [edge.play for edge in path if edge.play]
        accounts: list[list[Account]] = [[] for _ in plays]
        for state in states if plays else ():
            for edge in edges[state]:
                if edge.play and (weight := forward[state] * onward(edge) / forward[None]) > NEGLIGIBLE:
                    same_turn = accounts[
                        min(range(len(plays)), key=[_distance(edge.play, each) for each in plays].__getitem__)
                    ]
                    same_turn += [(weight * share, card, edge.play) for card, share in edge.play.cards]
        return Beliefs(plays[0].before if plays else path[-1].spaces, plays, path[-1].cleared, accounts)

    def _later(self, least: float, task: Callable[..., None], *arguments: object) -> None:
        later: Callable[[], None] = partial(task, *arguments)
        heappush(self._tasks, (least, next(self._serial), later))

    def _reach(self, state: State, cost: float, unseen: int) -> None:
        """`unseen` counts the turns since the last whose card landed."""
        self._edges[state] = []
        for horizon in self._transitions.horizons(state.waiting):
            least = cost + self._transitions.least_cost(state.card, bool(state.waiting)) + horizon.cost
            self._later(
                least + min(each.to_go for each in horizon.sequels), self._try, state, cost, unseen, horizon, least
            )

    def _try(self, state: State, cost: float, unseen: int, horizon: Horizon, least: float) -> None:
        if not self._spent(horizon, unseen) and (endings := self._endings(state, horizon)):
            self._tries[horizon.time, unseen] += 1
            for sequel in horizon.sequels:
                if not (sequel.card and not sequel.card.landing and self._spent(horizon, unseen + 1)):
                    self._later(
                        least + sequel.to_go, self._offer, state, cost, unseen, endings.before(sequel), sequel.to_go
                    )

    def _spent(self, horizon: Horizon, unseen: int) -> bool:
        """Only tries with the same horizon compete, as only those have paid for the same stretch of the race."""
        most = MOST_TRIES // (1 + unseen) if self._tries.total() < MOST_WORK else FEW_TRIES
        return self._tries[horizon.time, unseen] >= max(most, FEW_TRIES)

    def _offer(self, state: State, cost: float, unseen: int, edges: Iterator[Edge], to_go: float) -> None:
        if edge := next(edges, None):
            self._later(cost + edge.cost + to_go, self._follow, state, cost, unseen, edge)
            self._later(cost + edge.cost + to_go, self._offer, state, cost, unseen, edges, to_go)

    def _follow(self, state: State, cost: float, unseen: int, edge: Edge) -> None:
        if edge.to is None:
            self._best = min(self._best, cost + edge.cost)
        elif _order(edge.to) <= _order(state):
            return
        elif edge.to not in self._edges:
            self._reach(edge.to, cost + edge.cost, 0 if edge.to.card and edge.to.card.landing else unseen + 1)
        self._edges[state].append(edge)


def _distance(one: Play, other: Play) -> int:
    """Roughly, in horses that move otherwise."""
    horses = sum(map(ne, zip(one.before, one.after, strict=True), zip(other.before, other.after, strict=True)))
    return horses + 4 * (one.cards[0][0] != other.cards[0][0]) + (one.odds is not other.odds)


def _order(state: State) -> tuple[bool, int, bool, int]:
    """Every edge leads to a later state: a turn uses up a card that landed, or else moves horses on."""
    return bool(state.card), -len(state.waiting), not (state.card and state.card.landing), sum(state.spaces or ())

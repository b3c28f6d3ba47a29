"""What may follow a turn: a card that landed, one that was never seen, the end of the race, or nothing as yet."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from derby.observe.observations import Gap
from derby.referee.cards import CardOdds, Cards
from derby.referee.parameters import Parameters
from derby.referee.timing import Timing, Timings

FAIR_TURN = 1.0  # about what one costs at the least: the choice of the phantom's horse
ANY_CARD = 2.0  # and more on an unseen card, as only a few of the deck fit its moves
CARDS_AHEAD = 2  # of those that have landed, so many may be the next turn's


class Sequel(NamedTuple):
    timing: Timing  # of the end of the turn before it
    card: CardOdds | None = None  # None if no turn follows
    waiting: tuple[CardOdds, ...] = ()
    to_go: float = 0.0  # about the least that those cards will cost
    open: bool = False  # the turn before it is still being played
    cost: float = 0.0  # of its being so
    cleared: bool = False


class Horizon(NamedTuple):
    """The sequels up to one card's landing, or up to the present. The cards that landed earlier were only shown."""

    shown: int  # how many
    cost: float
    time: float
    in_gap: bool
    sequels: list[Sequel]


class Transitions:
    """`unfinished` is the cost of a turn's being still open. Until `denied`, people have said, no card went unseen."""

    def __init__(
        self, cards: Cards, gaps: list[Gap], timings: Timings, p: Parameters, unfinished: float, denied: float
    ) -> None:
        self._gaps, self._timings, self._p, self._unfinished, self._denied = gaps, timings, p, unfinished, denied
        self._unseen, self._seen_late = cards.unseen, cache(cards.seen_late)
        self._known: dict[tuple[CardOdds, ...], list[Horizon]] = {}

    def horizons(self, waiting: tuple[CardOdds, ...]) -> list[Horizon]:
        if waiting not in self._known:
            self._known[waiting] = list(self._horizons(waiting))
        return self._known[waiting]

    def least_cost(self, card: CardOdds | None, followed: bool) -> float:
        """Of a turn with that card, roughly. Unless it is `followed` by one that landed, it may yet be laid."""
        if card is None or card.landing:
            return card.played + FAIR_TURN if card else 0
        return FAIR_TURN + (card.played + ANY_CARD if followed else min(card.played, self._p.move_first))

    def _then(self, timing: Timing, card: CardOdds, waiting: tuple[CardOdds, ...] = ()) -> Sequel:
        to_go = sum(min(each.shown, each.played + FAIR_TURN) for each in waiting)
        return Sequel(timing, card, waiting, to_go=to_go + self.least_cost(card, bool(waiting)))

    def _horizons(self, waiting: tuple[CardOdds, ...]) -> Iterator[Horizon]:
        timings, shown, since = self._timings, 0.0, -math.inf
        for index, card in enumerate(waiting):
            assert card.landing is not None
            rest, time, (timing, laid_early) = waiting[index:], card.landing.time, timings.next_card(card.landing)
            pause, in_gap = timings.pause(since, time), self._in_gap(since, time)
            sequels = [self._then(timing, card, _without(rest, card))]
            if time > self._denied:
                sequels.append(self._then(pause, self._unseen(self._p.unseen_in_gap if in_gap else math.inf), rest))
                sequels.append(self._then(timing, self._unseen(self._p.covered_card), rest))
                for late in rest[:CARDS_AHEAD]:
                    sequels.append(self._then(pause, self._seen_late(late, card), _without(rest, late)))
            yield Horizon(index, shown, time, in_gap, sequels)
            # The latest card may also have been laid early, by a player who waits for the last to finish.
            shown += min(card.shown, laid_early if len(rest) == 1 and not self._unfinished else math.inf)
            since = time
        in_gap = self._in_gap(since, math.inf)
        unseen = self._then(timings.pause(since), self._unseen(self._p.unseen_in_gap if in_gap else math.inf))
        sequels = [Sequel(timings.now, open=True, cost=self._unfinished), unseen, Sequel(timings.pause(), cleared=True)]
        yield Horizon(len(waiting), shown, math.inf, in_gap, sequels + [Sequel(timings.now)] * bool(self._unfinished))

    def _in_gap(self, since: float, until: float) -> bool:
        return any(gap.time >= since and gap.since <= until for gap in self._gaps)


def _without(waiting: tuple[CardOdds, ...], card: CardOdds) -> tuple[CardOdds, ...]:
    """A card that lands again was picked up and laid back, or has been read at last."""
    return tuple(each for each in waiting if each is not card and not (card.best and each.best == card.best))

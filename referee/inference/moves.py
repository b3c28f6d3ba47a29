"""How likely players are to make a net move on a card: legal, each kind of foul at its prior, or anything else."""

from functools import lru_cache

import numpy as np

from engine import HORSES, Card, Foul, HouseRules, fouls_so_far, judge_turn, legal_outcomes
from referee.inference.cards import CardOdds
from referee.inference.hypothesis import positions
from referee.inference.likelihood import Spaces
from referee.inference.parameters import Parameters
from vision.reading import Array

REMEMBERED = 2000  # the engine's answers: those of the last few turns
PRICES_KEPT = 300  # tables of costs: most are asked for again with the next look
UNFINISHED = 0.8  # the cost of an open turn's still owing something
CARD_HORSES = 3  # that one card moves


class Moves:
    def __init__(self, finish: int, rules: HouseRules, parameters: Parameters) -> None:
        self.finish, self._rules, self._p = finish, rules, parameters
        self.legal = lru_cache(REMEMBERED)(self._legal)
        self.fouls = lru_cache(REMEMBERED)(self._fouls)
        self._priced: dict[object, Array] = {}

    def _legal(self, card: Card | None, before: Spaces) -> list[Spaces]:
        ends = legal_outcomes(card, positions(before), self.finish, self._rules) if card else []
        return [tuple(end[horse] for horse in HORSES) for end in ends]

    def _fouls(self, card: Card | None, before: Spaces, after: Spaces, closed: bool) -> tuple[Foul, ...]:
        judge = judge_turn if closed else fouls_so_far
        return judge(card, positions(before), positions(after), self.finish, self._rules) if card else ()

    def costs(self, odds: CardOdds, before: Spaces, ends: Array, closed: bool) -> Array:
        """For each of the cards and each of `ends`. Verdicts are the engine's; this only prices them, many at once."""
        key = odds.steps.tobytes(), odds.printed.tobytes(), before, ends.tobytes(), closed
        if key not in self._priced:
            self._priced = {} if len(self._priced) >= PRICES_KEPT else self._priced
            self._priced[key] = self._costs(odds, before, ends, closed)
        return self._priced[key]

    def _costs(self, odds: CardOdds, before: Spaces, ends: Array, closed: bool) -> Array:
        p, start = self._p, np.array(before)
        printed, steps, phantom = odds.printed[:, None], odds.steps[:, None], odds.phantoms[:, None]
        went, due = ends - start, np.minimum(start + steps, self.finish) - start
        off = np.abs(went - due)
        wrong = off > 0 if closed else (went > due) | (went < 0)
        taker = ~printed & (went != 0)
        takers = taker.sum(axis=2)
        choices = (~printed & (due > 0)).sum(axis=2)
        lapses = (choices == 0) | (self._rules.phantom_on_finished & (~printed & (start == self.finish)).any(axis=2))
        greedy = printed & wrong & (went == np.minimum(steps + phantom[..., None], self.finish - start))
        greedy &= (takers == 0)[..., None] & (greedy.cumsum(axis=2) == 1)
        counted = printed | (taker & (takers == 1)[..., None])
        distance = p.wrong_distance + p.each_space_more * (off - 1)
        cost = np.where(greedy, p.on_card_horse, distance * (counted & wrong)).sum(axis=2)
        shared, repeated = np.abs((went * taker).sum(axis=2) - phantom), (off * taker).sum(axis=2)
        split = p.split * (takers - 1) + p.each_space_split * np.minimum(shared, repeated)
        owing = (takers == 0) & ~lapses & ~greedy.any(axis=2)
        cost += split * (takers > 1) + np.log(np.maximum(choices + lapses, 1)) * ((takers > 0) | lapses)
        if closed:
            cost += p.skipped * owing
        else:
            short = counted & ~wrong & (off > 0)
            cost += UNFINISHED * (owing | short.any(axis=2)) + p.part_way * (short & (went > 0)).sum(axis=2)
        # The last row is for a card that the deck lacks: any three horses may go forward.
        cost = np.vstack([cost, np.where((went != 0).sum(axis=1) <= CARD_HORSES, 0, np.inf)])
        cost += p.backwards * (went < 0).sum(axis=1)
        # Nobody plays a card and moves nothing, unless both of its horses are home and they forget the phantom.
        forgettable = np.append(~(printed & (due > 0)).any(axis=(1, 2)) & ~lapses[:, 0], False)
        idle = closed & ~went.any(axis=1) & ~forgettable[:, None]
        impossible = ((start == self.finish) & (went < 0)).any(axis=1) | idle
        cost += p.idle * (closed & ~went.any(axis=1))
        floor = p.anything_else + p.each_horse_more * np.maximum((went != 0).sum(axis=1) - CARD_HORSES, 0)
        return np.where(impossible, floor, np.minimum(cost, floor))

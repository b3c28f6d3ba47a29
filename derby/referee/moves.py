"""How likely players are to make a net move on a card: legal, each kind of foul at its prior, or anything else."""

from functools import lru_cache

import numpy as np

from derby.referee.cards import CardOdds
from derby.referee.likelihood import Spaces
from derby.referee.parameters import Parameters
from derby.referee.play import positions
from engine import HORSES, Card, Foul, HouseRules, fouls_so_far, judge_turn, legal_outcomes
from vision.reading import Array

REMEMBERED = 2000  # the engine's answers: those of the last few turns
UNFINISHED = 0.8  # the cost of an open turn's still owing something
CARD_HORSES = 3  # that one card moves


class Moves:
    def __init__(self, finish: int, rules: HouseRules, parameters: Parameters) -> None:
        self.finish, self._rules, self._p = finish, rules, parameters
        self.legal = lru_cache(REMEMBERED)(self._legal)
        self.fouls = lru_cache(REMEMBERED)(self._fouls)

    def _legal(self, card: Card | None, before: Spaces) -> list[Spaces]:
        ends = legal_outcomes(card, positions(before), self.finish, self._rules) if card else []
        return [tuple(end[horse] for horse in HORSES) for end in ends]

    def _fouls(self, card: Card | None, before: Spaces, after: Spaces, closed: bool) -> tuple[Foul, ...]:
        judge = judge_turn if closed else fouls_so_far
        return judge(card, positions(before), positions(after), self.finish, self._rules) if card else ()

    def costs(self, odds: CardOdds, before: Spaces, ends: Array, closed: bool) -> tuple[Array, Array]:
        """For each card and end; and for each end, of "anything else". Verdicts are the engine's: this prices them."""
        p, start = self._p, np.array(before, np.int16)[:, None, None]  # arrays run over horses, cards and ends
        went, to_go = np.ascontiguousarray(ends.T[:, None], np.int16) - start, self.finish - start
        printed, steps, phantom = odds.numbers
        due, moved = np.minimum(steps, to_go), went != 0
        off = np.abs(went - due)
        wrong = off > 0 if closed else (went > due) | (went < 0)
        taker = ~printed & moved
        takers = _total(taker)
        choices = _total(~printed & (due > 0))
        lapses = (choices == 0) | (self._rules.phantom_on_finished & (~printed & (to_go == 0)).any(axis=0))
        greedy = printed & wrong & (went == np.minimum(steps + phantom, to_go)) & (takers == 0)
        counted = printed | (taker & (takers == 1))
        astray, took = counted & wrong, greedy.any(axis=0)
        excess = _total((off - 1) * astray) - ((off - 1) * greedy).max(axis=0)
        cost = p.on_card_horse * took + p.wrong_distance * (_total(astray) - took) + p.each_space_more * excess
        shared, repeated = np.abs(_total(went * taker) - phantom), _total(off * taker)
        missed = np.minimum(p.each_space_split * shared, p.each_space_split * repeated + p.given_twice)
        split = p.split * (takers - 1) + missed
        owing = (takers == 0) & ~lapses & ~took
        cost += split * (takers > 1) + np.log(np.maximum(choices + lapses, 1)) * ((takers > 0) | lapses)
        if closed:
            cost += p.skipped * owing
        else:
            short = counted & ~wrong & (off > 0)
            cost += UNFINISHED * (owing | short.any(axis=0)) + p.part_way * _total(short & moved)
        # The last row is for a card that the deck lacks: any three horses may go forward.
        movers = _total(moved)
        cost = np.concatenate([cost, np.where(movers <= CARD_HORSES, 0, np.inf)]) + p.backwards * _total(went < 0)
        cost += p.idle * (closed & (movers == 0)) + np.where(((to_go == 0) & moved).any(axis=0), np.inf, 0)
        return cost, p.anything_else + p.each_horse_more * np.maximum(movers - CARD_HORSES, 0)


def _total(of_each_horse: Array) -> Array:
    return np.add.reduce(of_each_horse, dtype=np.int16)

"""Where the model's probability is not believed. Each veto gives the factor that is left of it.

The beam holds too few of the ways in which hidden horses may have gone, and none of what the model lacks.
`python -m tools.benchmarks races score --without NAME` shows what a veto is for.
"""

import math
from collections.abc import Callable
from operator import ne
from typing import NamedTuple

import numpy as np

from derby.referee.hypothesis import Play, blamed
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import CARD_HORSES
from engine import Foul, FoulKind

GUESS = 0.5  # what is left of a turn that rests on something that nobody saw: enough to ask, too little to rule
ONE_FOUL, UNFORESEEN = 8.0, 21.0  # costs: of a turn with a plain foul, and of something that the model lacks
AT_THE_END_S = 1.0  # of a turn: too little to move a horse in
MOST_FOULS = 2  # and horses too many. More in one turn are likelier a wrong card, a missed turn or a jolted table


class Case(NamedTuple):
    """A turn's likeliest account."""

    seen: Likelihood
    play: Play
    previous: Play | None
    before: Spaces  # as the players were last told
    fouls: tuple[Foul, ...]
    called: bool  # those fouls are on show already, and a horse that is hidden since is no reason to take them back
    doubted: int | None  # the look that ended the last turn in question
    lifted_off: int | None  # the finish, if the board has no ranking table, so that a finisher is never seen again

    @property
    def seen_there(self) -> np.ndarray:
        """For each horse: has it shown on the space where it ends, during the turn or since?"""
        return self.seen.stood(self.play.after, self.play.began) | [
            space == self.lifted_off for space in self.play.after
        ]


def _poor_fit(case: Case) -> float:
    """The worse the best account of a turn and of the one before, the likelier that the truth is none of these."""
    strain = case.play.cost + (max(0, case.previous.cost - ONE_FOUL) if case.previous else 0)
    return 1 / (1 + math.exp(min(strain - UNFORESEEN, 50)))


def _unseen_move(case: Case) -> float:
    """A horse is said to have moved, and has not been seen since."""
    since = case.seen.shows[max(case.play.ended - case.seen.first, 0) :].any(axis=0)
    unseen = np.not_equal(case.before, case.play.after) & ~case.seen_there & ~since
    return GUESS if unseen.any() and not case.called else 1


def _unseen_foul(case: Case) -> float:
    """A horse that a foul concerns was not seen where it ended, or after a question, where it began."""
    seen, play = case.seen, case.play
    if not case.fouls or case.called or play.ended < seen.first:
        return 1
    # Of a horse that is said to have stayed, a sighting from the start of the turn says nothing.
    lately = seen.look_at(seen.times[play.ended - seen.first] - AT_THE_END_S)
    there = case.seen_there & (np.not_equal(case.before, play.after) | seen.stood(play.after, lately))
    if case.doubted is not None:
        there &= seen.stood(case.before, case.doubted, play.ended)
    return 1 if there[blamed(case.fouls)].all() else GUESS


def _foul_in_a_gap(case: Case) -> float:
    """Horses moved in a gap long enough for anything to have happened."""
    seen, play = case.seen, case.play
    gaps = [look for look in seen.long_gaps if play.began <= look <= play.ended and case.fouls and not case.called]
    unseen = (~seen.stood(play.after, play.began, gap) & ~seen.stood(play.before, gap) for gap in gaps)
    return GUESS if any((np.not_equal(play.before, play.after) & horses).any() for horses in unseen) else 1


def _many_fouls(case: Case) -> float:
    split = any(foul.kind is FoulKind.PHANTOM_SPLIT for foul in case.fouls)
    extra = max(sum(map(ne, case.before, case.play.after)) - CARD_HORSES, split)
    return float(len(case.fouls) + extra <= MOST_FOULS)


VETOES: dict[str, Callable[[Case], float]] = {
    "poor_fit": _poor_fit,
    "unseen_move": _unseen_move,
    "unseen_foul": _unseen_foul,
    "foul_in_a_gap": _foul_in_a_gap,
    "many_fouls": _many_fouls,
}

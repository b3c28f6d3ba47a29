"""Why a video gave no turns, or many questions: from what was observed, the likeliest cause and what to do."""

from collections.abc import Callable, Sequence

import numpy as np

from derby.language import stored
from derby.observe.latest_pieces import PLAIN
from derby.observe.observations import Landing, Look, Observation
from derby.observe.readiness import Advice
from derby.referee.race import Race
from engine import HORSES

MANY_QUESTIONS = 0.25  # share of the turns. A table that is seen well has a tenth of that
FEWEST_QUESTIONS = 3  # fewer are no pattern
MOVES_IN_A_TURN = 3
# Seconds for each horse moved, over a whole race. The briskest players take about 1.5.
HURRIED_S, TIME_LAPSE_S = 0.8, 0.4
FASTEST_TURN_S = 3.0  # on average over a race
MOSTLY = 0.5
NEVER_CLEAR = 0.9  # share of the time for which hands are at work


def has_many_questions(race: Race) -> bool:
    return len(race.questions) >= max(FEWEST_QUESTIONS, MANY_QUESTIONS * len(race.turns))


def is_time_lapse(race: Race, observations: Callable[[], Sequence[Observation]]) -> bool:
    """Whatever was read in one is chance, fouls too. The observations are only read if the turns look like it."""
    if race.turns and race.turns[-1].decided_at - race.turns[0].played_at > len(race.turns) * FASTEST_TURN_S:
        return False
    return _faster_than(TIME_LAPSE_S, [each for each in observations() if isinstance(each, Look)])


def cause(observations: Sequence[Observation], advice: Sequence[Advice]) -> str:
    """`advice` is the readiness check's, on the last picture."""
    looks = [each for each in observations if isinstance(each, Look)]
    cards = [each for each in observations if isinstance(each, Landing)]
    moves, lengths = _moves(looks), np.diff([look.time for look in looks])
    seen_badly = [each.text for each in advice if each.code not in ("horse_missing", "no_board")]
    if not moves:
        return seen_badly[0] if seen_badly and cards else stored.NOTHING_PLAYED
    if _faster_than(HURRIED_S, looks):
        return stored.TOO_FAST
    if seen_badly:
        return seen_badly[0]
    if len(cards) < MOSTLY * moves / MOVES_IN_A_TURN:
        return stored.NO_CARDS
    if sum(card.named for card in cards) < MOSTLY * len(cards):
        return stored.OTHER_CARDS
    at_work = lengths[[look.busy for look in looks[:-1]]].sum()
    return stored.HANDS if at_work > NEVER_CLEAR * lengths.sum() else stored.HORSES_UNSEEN


def _faster_than(seconds_a_move: float, looks: Sequence[Look]) -> bool:
    moves = _moves(looks)
    return moves > MOVES_IN_A_TURN and looks[-1].time - looks[0].time < moves * seconds_a_move


def _moves(looks: Sequence[Look]) -> int:
    """How often a horse was plainly seen further on than ever before."""
    furthest: dict[int, int] = {}
    count = 0
    for piece in (piece for look in looks for piece in look.read if piece.spaces):
        for horse in range(len(HORSES)):
            if piece.confidence * piece.colours[horse] >= PLAIN:
                count += piece.spaces[0] > furthest.setdefault(horse, piece.spaces[0])
                furthest[horse] = max(furthest[horse], piece.spaces[0])
    return count

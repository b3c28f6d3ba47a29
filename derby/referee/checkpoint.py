"""Which turns are settled. The passing of turns and a correction both come down to this."""

import math

from derby.referee.corrections import EventIndex
from derby.referee.inference import Checkpoint
from derby.referee.race import Race, Turn
from engine import HORSES

ROUNDING_S = 0.01  # of the second at which a card landed
OPEN_TO_REVISION = 4  # the latest turns, which later evidence may still change. Earlier ones only people can


def settled_turns(race: Race, index: EventIndex, watched_from: float, inherited: bool) -> int:
    """How many. Before `watched_from` there are no observations to go by. `inherited` turns are another version's."""
    turns = race.turns
    count = max(0, len(turns) - OPEN_TO_REVISION)
    for number, turn in enumerate(turns, 1):
        last = number == len(turns)
        unwatched = turn.seen is None or turn.decided_at <= watched_from
        if (unwatched and (not last or not turn.seen or (turn.complete and not turn.unsure))) or (
            inherited and not turn.open and not last
        ):
            count = max(count, number)
        elif turn.edited or turn.let_stand or turn.key in index.answered:
            # A turn of which only the card was given is worked out again: its moves were read without that card.
            revisable = turn.open or (turn.edited and not turn.placed and turn.key not in index.answered)
            count = max(count, number - revisable)
        if any(turn.key < key for key in index.removed) and not (last and turn.standing):
            count = max(count, number)
    return count


def checkpoint(race: Race, index: EventIndex, count: int, watched_from: float, now: float) -> Checkpoint:
    settled, following = race.turns[:count], race.turns[count:]

    def ended_at(turn: Turn | None) -> float:
        rest = [each.played_at for each in race.turns[turn.number if turn else 0 :] if each.seen]
        if turn and turn.seen:
            return min([turn.decided_at, *rest[:1]])
        return rest[0] if rest else index.said_at

    words = {}
    for number, horse in enumerate(HORSES):
        last = next((turn for turn in reversed(race.turns) if horse in turn.placed or horse in turn.moves), None)
        if (horse in last.placed and last.seen is not None) if last else horse in index.start_placed:
            words[number] = min(ended_at(last), now), race.positions[horse]
    first = following[0] if following else None
    certain = first and first.card and (first.edited or first.let_stand or first.played_at < watched_from - ROUNDING_S)
    begun = settled or (first and first.moves) or index.start_placed or certain
    spaces = first.before if first else race.positions
    until = min(first.played_at if first else ended_at(settled[-1] if settled else None), now)
    began = min(until, settled[-1].played_at) if settled and settled[-1].seen else until if settled else -math.inf
    removed = list(index.removed.values())
    return Checkpoint(
        tuple(spaces[horse] for horse in HORSES) if begun else None,
        (began, until) if begun else (-math.inf, -math.inf),
        frozenset([*(turn.played_at for turn in settled), *removed]),
        (first.played_at, first.card) if first and first.card and certain else None,
        words,
        tuple(turn.card for turn in settled),
        max(removed, default=-math.inf),
    )

"""Turns that are asked about, however likely the model finds them. Tests keep both."""

import numpy as np

from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.play import Play


def unseen_move(seen: Likelihood, play: Play, before: Spaces, lifted_off: int | None) -> bool:
    """A horse is said to have moved, and has not been seen since: only the rules speak for it.

    `lifted_off` is the finish, if the board has no ranking table, so that a finisher is never seen again.
    """
    since = seen.shows[max(play.ended - seen.first, 0) :].any(axis=0)
    there = seen.stood(play.after, play.began) | [space == lifted_off for space in play.after]
    return bool((np.not_equal(before, play.after) & ~there & ~since).any())


def in_a_gap(seen: Likelihood, play: Play) -> bool:
    """Horses moved in one long enough for anything to have happened, so that no foul can be laid at anybody's door."""
    gaps = (look for look in seen.long_gaps if play.began <= look <= play.ended)
    unseen = (~seen.stood(play.after, play.began, gap) & ~seen.stood(play.before, gap) for gap in gaps)
    return any((np.not_equal(play.before, play.after) & horses).any() for horses in unseen)

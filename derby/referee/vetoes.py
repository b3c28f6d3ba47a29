"""Turns that are asked about, however likely the model finds them. Tests keep each."""

import numpy as np

from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.play import Play

LIKE_A_HORSE = 20  # odds by its looks alone, as of a horse that is read poorly


def unseen_move(seen: Likelihood, play: Play, before: Spaces, lifted_off: int | None) -> bool:
    """A horse is said to have moved, and has not been seen since: only the rules speak for it.

    `lifted_off` is the finish, if the board has no ranking table, so that a finisher is never seen again.
    """
    since = seen.shows[max(play.ended - seen.first, 0) :].any(axis=0)
    there = seen.stood(play.after, play.began) | [space == lifted_off for space in play.after]
    return bool((np.not_equal(before, play.after) & ~there & ~since).any())


def second_piece(seen: Likelihood, play: Play) -> bool:
    """A piece that was taken for clutter came onto a new spot. It may be the horse, and the other a die or a sweet."""
    earlier = {stay.spot for stay in seen.stays if stay.first <= play.began}
    spare = (stay for stay in seen.stays if stay.spot not in earlier and stay.first <= play.ended <= stay.last)
    return any(stay.clutter > 0.5 and stay.looks_like * stay.colours.max() > LIKE_A_HORSE for stay in spare)


def in_a_gap(seen: Likelihood, play: Play) -> bool:
    """Horses moved in one long enough for anything to have happened, so that no foul can be laid at anybody's door."""
    gaps = (look for look in seen.long_gaps if play.began <= look <= play.ended)
    unseen = (~seen.stood(play.after, play.began, gap) & ~seen.stood(play.before, gap) for gap in gaps)
    return any((np.not_equal(play.before, play.after) & horses).any() for horses in unseen)

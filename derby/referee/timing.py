"""When a turn may have ended, or the race begun: the cost of each look's being that moment."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from derby.observe.observations import Landing
from derby.referee.likelihood import EACH, Likelihood
from derby.referee.parameters import Parameters
from vision.reading import Array

STRANGE_CARD = 1 / 3  # what a card that can't be named, and may be a bet, counts for as a sign that the race is on
REACH_S = 0.8  # for which the hand that brings a card may have been over the track before the card lands
ARM_SHARE = 0.2  # of the track. If so much more is hidden than at best, an arm has only paused over it
PAUSE_S = 1.8  # with no horse moved: a pause in play, though hands may never leave a lively table


class Timing(NamedTuple):
    costs: Array  # for each look
    out_of_order: float = math.inf  # the cost of one horse's being moved on the wrong side of that moment
    rested: Array | float = 0.0  # added to `costs` if the turn's card was seen, and its player then sat back


class Timings:
    def __init__(self, seen: Likelihood, landings: Sequence[Landing], p: Parameters) -> None:
        self._seen, self._landings, self._p = seen, landings, p
        self.now = Timing(np.where(seen.looks == seen.looks[-1], 0, np.inf))

    def pause(self, since: float = -math.inf, until: float = math.inf) -> Timing:
        """For the end of a turn that no card marks, between those seconds."""
        within = (self._seen.looks >= self._seen.look_at(since)) & (self._seen.times <= until)
        return Timing(np.where(within, self._pauses, np.inf), self._p.out_of_order_unmarked)

    def next_card(self, landing: Landing) -> tuple[Timing, float]:
        """Also the cost of the turn's going on even now."""
        p, seen, times = self._p, self._seen, self._seen.times
        late, reaching = times > landing.time, seen.looks >= seen.look_at(landing.since - REACH_S)
        # Once the last player has sat back, the next hand on the board is hardly theirs.
        laid = max((each.since for each in self._landings if each.since < landing.since), default=-math.inf)
        calm = (
            reaching & ~late & (times >= laid) & ~seen.busy & (seen.in_view >= seen.in_view[reaching].max() - ARM_SHARE)
        )
        rested = calm & (np.diff(times, append=times[-1]) >= REACH_S)
        calm = seen.looks[rested if rested.any() else calm]
        early = seen.looks < min([seen.look_at(landing.since), *calm[-1:]])
        sat_back = seen.looks > (calm[-1] if len(calm) else np.inf)
        lateness = p.move_late + p.late_per_s * (times - landing.time)
        costs = np.where(early, p.move_first + self._pauses, lateness * late)
        return Timing(costs, p.out_of_order, p.second_thought * sat_back), float(
            lateness[-1] + p.second_thought / 2 * len(calm[:1])
        )

    @cached_property
    def starts(self) -> Array:
        """(2, looks): the cost of a race's starting then from the stalls, and from elsewhere."""
        seen, times = self._seen.seen, self._seen.times
        in_stalls = (seen <= 0).all(axis=1) & ((seen < 0).sum(axis=1) <= 1)
        late = np.zeros(len(times))
        for each in self._landings:
            since = times > each.time
            since &= np.maximum.accumulate(since & (seen > 0).any(axis=1)) | ~in_stalls[~since].any()
            late = np.maximum(late, since * (1 if each.named else STRANGE_CARD))
        # Once the horses have been seen in their stalls, the race can hardly start elsewhere.
        return self._p.late_start * late + np.outer((0, self._p.mid_race), 1 + np.maximum.accumulate(in_stalls))

    @cached_property
    def _pauses(self) -> Array:
        seen = self._seen
        shown = seen.seen[np.maximum.accumulate(seen.shows * np.arange(len(seen.times))[:, None]), EACH]
        unmoved = (shown[1:] == shown[:-1]).all(axis=1)
        moved_at = np.maximum.accumulate(np.where(np.r_[False, unmoved], -np.inf, seen.times))
        at_work = seen.busy & (
            (np.r_[seen.times[1:], seen.times[-1]] - moved_at < PAUSE_S) | ((~seen.shows).sum(axis=1) > 1)
        )
        # Of a run of looks that all show the same, a turn need only end in the first or the last.
        same = (seen.seen[1:] == seen.seen[:-1]).all(axis=1) & (at_work[1:] == at_work[:-1])
        within = np.r_[False, same] & np.r_[same, False] & ~seen.dark & ~seen.shows.all(axis=1)
        return np.where(within, np.inf, self._p.no_pause * at_work)

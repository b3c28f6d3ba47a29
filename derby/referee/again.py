"""Referees a race again from its observations, with no video. What people said of it is left out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from derby.editions.edition import Track
from derby.journal.journal import Journal
from derby.journal.store import Store
from derby.observe.observations import Observation
from derby.observe.observer import FRAME_GAP_S
from derby.referee import events as ev
from derby.referee.parameters import FITTED, Parameters
from derby.referee.race import Race
from derby.referee.steward import Steward
from engine import DerbyError

PATIENCE_S = 15.0  # after an observation, by when the policy has said all that it will


def referee_again(
    events: Iterable[ev.Event],
    observations: Sequence[Observation],
    until: float = 0.0,
    p: Parameters = FITTED,
    on_frame: Callable[[float, Race], None] | None = None,
) -> Race:
    """Nothing is saved. `until` is the second at which the pictures ended, if later than the last observation."""
    known = {type(event): event for event in events}
    created, began = known.get(ev.Created), known.get(ev.Began)
    if not (observations and isinstance(created, ev.Created) and isinstance(began, ev.Began) and began.layout):
        raise DerbyError("This race has no observations: it was imported, or saved by an earlier version.")
    spaces, slots = (tuple(map(np.array, outlines)) for outlines in (began.layout.spaces, began.layout.ranking))
    track = Track(began.track, np.zeros((1, 1, 3), np.uint8), spaces, ranking=slots)
    journal = Journal(Store.in_memory())
    journal.add([created])
    steward, time = Steward(journal, track, created.deck, p), 0.0
    for time, news in as_frames(observations, until):
        steward.see(news, time)
        if on_frame:
            on_frame(time, journal.race())
        if steward.lined_up:
            break
    steward.end(time, cut_short=steward.lined_up)
    if steward.lined_up:
        journal.lined_up()
    return journal.race()


def as_frames(observations: Sequence[Observation], until: float = 0.0) -> Iterator[tuple[float, list[Observation]]]:
    """The observations frame by frame, with the frames in between that showed nothing new."""
    batches = [(time, list(news)) for time, news in groupby(observations, key=lambda each: each.time)]
    for (time, news), following in zip(batches, [*(time for time, _ in batches[1:]), until], strict=True):
        yield time, news
        for tick in np.arange(time + FRAME_GAP_S, min(following, time + PATIENCE_S), FRAME_GAP_S).tolist():
            yield tick, []

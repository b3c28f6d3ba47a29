"""Referees a race again from its journal, with no video."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import sub
from typing import NamedTuple, TypeAlias

from derby.observe.observations import Observation, Stop, Watching
from derby.referee import events as ev
from derby.referee.corrections import in_force
from derby.referee.parameters import FITTED, Parameters
from derby.referee.policy import Ruling
from derby.referee.projection import Projection
from derby.referee.race import Race
from derby.referee.steward import Steward
from engine import HORSES, Card, DerbyError, Horse

MOST_RIVALS = 5

Input: TypeAlias = Observation | ev.Event


def in_order(events: Iterable[ev.Event], observations: Sequence[Observation], first: int = 0) -> Iterator[Input]:
    """The observations from number `first` on, with each event that is no ruling in its place among them."""
    times, done = [each.time for each in observations], first
    for event in events:
        if isinstance(event, ev.Correction):
            place = max(done, bisect_right(times, event.at) if event.observed is None else event.observed)
            yield from observations[done:place]
            done = place
        if not isinstance(event, ev.Ruling):
            yield event
    yield from observations[done:]


def feed(steward: Steward, inputs: Iterable[Input]) -> list[ev.Event]:
    """Gives the journal's events as they would have been written: those of `inputs`, and the rulings between them."""
    events: list[ev.Event] = []
    for each in inputs:
        if isinstance(each, Observation | ev.AnyCorrection) and not isinstance(each, ev.EndedEarly):
            events += steward.step(each)
        if isinstance(each, ev.Event):
            events.append(each)
    return events


def referee_again(
    events: Iterable[ev.Event],
    observations: Sequence[Observation],
    until: float = 0.0,
    p: Parameters = FITTED,
    on_step: Callable[[float, Race], None] | None = None,
) -> tuple[Race, Steward]:
    """Nothing is saved. `until` is the second at which the pictures ended, if later than the last observation."""
    events = list(in_force(events).values())
    created = next((each for each in events if isinstance(each, ev.Created)), None)
    began = next((each for each in reversed(events) if isinstance(each, ev.Began)), None)
    if not (observations and created and began and began.layout):
        raise DerbyError("This race has no observations: it was imported, or saved by an earlier version.")
    steward = Steward([created], Watching(0, began.track, began.finish, bool(began.layout.ranking), created.deck), p=p)
    before_play = takewhile(lambda each: not isinstance(each, ev.Saw), events)
    first = max((each.observed for each in before_play if isinstance(each, ev.TakenOver)), default=0)
    ruled = []
    for each in in_order(events, observations, first):
        ruled += feed(steward, [each])
        if on_step and isinstance(each, Observation):
            on_step(each.time, steward.projection.race)
    ruled += steward.step(Stop(max(until, observations[-1].time)))
    return Projection("", ruled).race, steward


class Rival(NamedTuple):
    cost: float
    card: Card | None
    moves: dict[Horse, int]


def rival_accounts(ruling: Ruling | None) -> list[Rival]:
    """Of a turn as it was last weighed, the likeliest first."""
    chances: dict[tuple[Card | None, tuple[int, ...]], float] = defaultdict(float)
    for chance, card, play in ruling.accounts if ruling else ():
        chances[card, tuple(map(sub, play.after, play.before))] += chance
    return [
        Rival(round(abs(math.log(chance)), 2), card, {horse: n for horse, n in zip(HORSES, steps, strict=True) if n})
        for (card, steps), chance in sorted(chances.items(), key=lambda each: -each[1])[:MOST_RIVALS]
    ]

"""Keeps a journal's stored rulings the same as the steward's. They serve lists and replays, and not the steward."""

from collections.abc import Sequence
from dataclasses import replace

from derby.journal.buffer import WriteBuffer
from derby.observe.observations import Observation, Tick, Watching
from derby.referee import events as ev
from derby.referee.again import feed, in_order
from derby.referee.corrections import in_force
from derby.referee.steward import Steward

CHECKPOINTS = 3  # before the latest corrections. Undoing an older one referees the race again from its start


class Rulings:
    """Call its methods with the buffer's lock held, so that no word falls between an observation and its ruling."""

    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer, self._layout = buffer, buffer.index().began.layout
        self._checkpoints: dict[int, Steward] = {}  # by the correction's place among the events
        self._heard = 0  # events
        self._side: Watching | None = None
        self.steward: Steward | None = None

    def watch(self, side: Watching, layout: ev.TrackOutlines) -> None:
        """A camera has found the board, or has been taught a card."""
        self._side, self._layout, race = side, layout, self._buffer.race()
        if self.steward is None and (again := self._again(self._buffer.events())):
            self.steward, missing = again
            self._write(missing)
        turned_over = self.steward and not race.turns and self.steward.side.track != side.track
        if self.steward is None or turned_over:
            self._take_over(side)
        self.see([side])

    def see(self, news: Sequence[Observation]) -> None:
        """A `Tick` is kept only if it brings a ruling: without it, the next observation brings the same."""
        assert self.steward is not None
        for place, event in enumerate(self._buffer.events(self._heard), self._heard):
            if not isinstance(event, ev.AnyCorrection) or isinstance(event, ev.EndedEarly):
                continue
            if place in in_force(self._buffer.events()):  # it may be undone before the next frame
                self._checkpoints = dict([*self._checkpoints.items(), (place, self.steward.copy())][-CHECKPOINTS:])
                self._buffer.add(self._whole(self.steward.step(event)))
        rulings = [ruling for each in news for ruling in self.steward.step(each)]
        self._buffer.observe([each for each in news if rulings or not isinstance(each, Tick)], news[-1].time)
        self._write(rulings)

    def undo(self, place: int) -> None:
        """Drops the correction at that place with all that was ruled since, and rules again from before it."""
        undid = ev.Undid(skips_ending=True, rewinds=True)
        again = self._again([*self._buffer.events(), undid], place)
        self._buffer.commit(*([undid, *self._whole(again[1])] if again else [replace(undid, rewinds=False)]))
        if self._side and again:
            self.steward, self._heard = again[0], self._buffer.count
        elif self._side:
            self._take_over(self._side)
            self.see([replace(self._side, time=self._buffer.clock)])

    def _again(self, events: list[ev.Event], undone: int | None = None) -> tuple[Steward, list[ev.Event]] | None:
        """The steward that these events lead to, and its rulings that they lack. None if it rules otherwise."""
        held, observations = in_force(events), self._buffer.observations()
        start = max((place for place, each in held.items() if isinstance(each, ev.TakenOver)), default=0)
        first = getattr(held[start], "observed", 0)
        side = next(iter(observations[first:]), None)
        if not isinstance(side, Watching) or (undone is not None and undone < start):
            return None
        if undone in self._checkpoints:
            steward, start, first = self._checkpoints.pop(undone), undone, getattr(events[undone], "observed", 0)
        else:
            steward = Steward([each for place, each in held.items() if place <= start], side, observations[:first])
        later = [each for place, each in held.items() if place > start]
        ruled = feed(steward, [*in_order(later, observations, first), Tick(self._buffer.clock)])
        stored, anew = ([_bare(each) for each in some if isinstance(each, ev.Ruling)] for some in (later, ruled))
        ended = [ev.LinedUp()] * (steward.projection.race.lined_up and ev.LinedUp() not in later)
        return (steward, anew[len(stored) :] + ended) if anew[: len(stored)] == stored else None

    def _take_over(self, side: Watching) -> None:
        """Whatever has been ruled so far stands, and a new steward goes on from it."""
        observations = self._buffer.observations()
        self._write([ev.TakenOver(len(observations))] if observations or self._buffer.race().begun else [])
        self.steward, self._checkpoints = (
            Steward(list(in_force(self._buffer.events()).values()), side, observations),
            {},
        )

    def _write(self, rulings: Sequence[ev.Event]) -> None:
        if rulings:
            self._buffer.add(self._whole(rulings))
        self._heard = self._buffer.count

    def _whole(self, rulings: Sequence[ev.Event]) -> list[ev.Event]:
        """The steward knows no outlines."""
        return [replace(each, layout=self._layout) if isinstance(each, ev.Began) else each for each in rulings]


def _bare(ruling: ev.Event) -> ev.Event:
    return replace(ruling, layout=None) if isinstance(ruling, ev.Began) else ruling

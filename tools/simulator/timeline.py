"""Things on a table over time, as key poses with smooth movement between them."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, fields, replace
from typing import Any, Generic, TypeVar

from tools.simulator.render import Fan, Figure, Flat, Glare, Hand, Head, Scene, Shade
from vision.reading import Point

Thing = TypeVar("Thing")
SHUTTER_S = 1 / 60  # a hand smears by as far as it moves in this time


@dataclass(frozen=True)
class Exposure:
    """How the room's light and the camera's own adjustments stand, against the start of the race."""

    light: tuple[float, float, float] = (1.0, 1.0, 1.0)  # a gain on blue, green and red
    defocus: float = 0.0  # px
    shift: Point = (0.0, 0.0)  # mm by which the camera's aim has slipped


@dataclass(frozen=True)
class _Key(Generic[Thing]):
    time: float
    pose: Thing | None
    glide_s: float = 0  # how long before `time` it sets off from the pose before
    arc: float = 0  # mm that it is lifted on the way


class Actor(Generic[Thing]):
    """One thing's poses. It is absent before the first, and wherever the pose is None."""

    def __init__(self) -> None:
        self._keys: list[_Key[Thing]] = []
        self._times: list[float] = []

    def set(self, time: float, pose: Thing | None, glide_s: float = 0, arc: float = 0) -> None:
        index = bisect_right(self._times, time)
        self._times.insert(index, time)
        self._keys.insert(index, _Key(time, pose, glide_s, arc))

    def change(self, time: float, glide_s: float = 0, arc: float = 0, **changes: Any) -> None:
        """Arrive at `time` in the last pose, with these fields changed."""
        last: Any = self.last
        self.set(time, replace(last, **changes), glide_s, arc)

    @property
    def last(self) -> Thing:
        return next(key.pose for key in reversed(self._keys) if key.pose is not None)

    def at(self, time: float) -> Thing | None:
        if time >= self._times[-1]:
            return self._keys[-1].pose
        index = bisect_right(self._times, time)
        pose = self._keys[index - 1].pose if index else None
        if pose is None or time <= (goal := self._keys[index]).time - goal.glide_s:
            return pose
        share = 1 - (goal.time - time) / goal.glide_s
        moving = _between(pose, goal.pose, share * share * (3 - 2 * share))
        return replace(moving, lift=moving.lift + goal.arc * math.sin(math.pi * share)) if goal.arc else moving


def _between(start: Any, end: Any, share: float) -> Any:
    changes: dict[str, Any] = {}
    for field in fields(start):
        old, new = getattr(start, field.name), getattr(end, field.name)
        if old is new:
            continue
        if isinstance(old, tuple) and old != new:
            changes[field.name] = tuple(a + (b - a) * share for a, b in zip(old, new, strict=True))
        elif isinstance(old, int | float) and not isinstance(old, bool) and old != new:
            changes[field.name] = old + (new - old) * share
    return replace(start, **changes)


class Timeline:
    def __init__(self, board: Flat) -> None:
        self._actors: list[Actor[Any]] = []  # cards lie on those that were added before them
        self.board: Actor[Flat] = Actor()
        self.board.set(0, board)
        self.exposure: Actor[Exposure] = self.add(0, Exposure())
        self.dropouts: list[tuple[float, float]] = []  # spans of time from which no frame arrives

    def add(self, time: float, pose: Thing) -> Actor[Thing]:
        actor: Actor[Thing] = Actor()
        actor.set(time, pose)
        self._actors.append(actor)
        return actor

    def on_table(self, time: float) -> list[Actor[Any]]:
        """The cards, horses and clutter that are there at that time."""
        return [actor for actor in self._actors if isinstance(actor.at(time), Flat | Figure)]

    def scene_at(self, time: float) -> Scene:
        poses: dict[type, list[Any]] = defaultdict(list)
        for actor in self._actors:
            if pose := _smeared(actor, time):
                poses[type(pose)].append(pose)
        poses[Hand].sort(key=lambda hand: hand.lift)
        cards, pieces, hands, glare, shades = (tuple(poses[kind]) for kind in (Flat, Figure, Hand, Glare, Shade))
        (exposure,) = poses[Exposure]
        board, fans, heads = self.board.at(time), tuple(poses[Fan]), tuple(poses[Head])
        return Scene(board, cards, pieces, hands, glare, shades, exposure.light, exposure.defocus, fans, heads)


def _smeared(actor: Actor[Any], time: float) -> Any:
    pose = actor.at(time)
    if isinstance(pose, Hand) and (earlier := actor.at(time - SHUTTER_S)) and earlier is not pose:
        return replace(pose, smear=(pose.xy[0] - earlier.xy[0], pose.xy[1] - earlier.xy[1]))
    return pose

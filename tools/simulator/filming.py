"""Turns a staged race into timestamped frames."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from derby.editions.edition import Edition
from derby.editions.folder import save_edition
from tools.simulator.race import StagedRace
from tools.simulator.render import Renderer, Scene
from tools.simulator.video import write_video
from vision.reading import Frame, Picture

TAKES = 4  # frames take turns with this many sheets of noise, so a table at rest is drawn only so often
_QUARTER_TURNS = (None, cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


@dataclass(frozen=True)
class Recording:
    """What the camera does to the frames as a whole."""

    fps: int = 15
    mirrored: bool = False
    quarter_turns: int = 0  # clockwise; an odd number makes a portrait video
    uneven: bool = False  # frames come early, late or not at all


PLAIN = Recording()


def film(
    race: StagedRace, wanted: Callable[[float], bool] | None = None, recording: Recording = PLAIN
) -> Iterator[Frame]:
    """The race's frames, drawn one at a time and read-only. A frame whose time is not wanted is never drawn."""
    table, timeline = race.table, race.timeline
    renderer, aim = table.renderer, (0.0, 0.0)
    drawn: dict[int, tuple[Scene, Picture]] = {}
    times = filter(wanted, _frame_times(race, recording)) if wanted else _frame_times(race, recording)
    for time, take in zip(times, cycle(range(TAKES))):
        scene, exposure = timeline.scene_at(time), timeline.exposure.at(time)
        if exposure and exposure.shift != aim:
            aim = exposure.shift
            renderer, drawn = Renderer(table.room, table.view + aim), {}
        if table.room.shake or table.room.flicker or take not in drawn or drawn[take][0] != scene:
            drawn[take] = scene, _oriented(renderer.render(scene, take, time), recording)
        yield Frame(time, drawn[take][1])


def _frame_times(race: StagedRace, recording: Recording) -> Iterator[float]:
    rng = np.random.default_rng(race.table.room.seed)
    ticks = 0.0
    while (time := ticks / recording.fps) < race.now:
        if not any(start <= time < end for start, end in race.timeline.dropouts):
            yield time
        ticks += rng.uniform(0.5, 1.6) + 4 * (rng.random() < 0.05) if recording.uneven else 1


def _oriented(image: Picture, recording: Recording) -> Picture:
    if recording.mirrored:
        image = cv2.flip(image, 1)
    if (turn := _QUARTER_TURNS[recording.quarter_turns % 4]) is not None:
        image = cv2.rotate(image, turn)
    image.flags.writeable = False
    return image


def write_race(
    folder: Path, name: str, race: StagedRace, edition: Edition, recording: Recording = PLAIN, hard: bool = False
) -> None:
    """Write races/NAME.mp4 and its truth races/NAME.json, and the edition to referee it with under editions/."""
    save_edition(edition, folder / "editions" / edition.name)
    (folder / "races").mkdir(exist_ok=True)
    write_video(folder / "races" / f"{name}.mp4", film(race, recording=recording), recording.fps)
    (folder / "races" / f"{name}.json").write_text(json.dumps(race.truth(hard), indent=1), encoding="utf-8")

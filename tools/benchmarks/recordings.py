"""A race's observations and its truth in one small file, so that it is filmed once and refereed any number of times."""

import gzip
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from derby.editions.edition import Edition
from derby.journal.rows import from_row, to_row
from derby.journal.track_copy import keep_track
from derby.observe.observations import OBSERVATION_TYPES, Observation
from derby.observe.observer import Observer
from derby.referee import events as ev
from derby.referee.again import referee_again
from derby.referee.parameters import FITTED, Parameters
from derby.referee.race import Race
from derby.referee.steward import Steward
from engine import HORSES
from tools.simulator.scoring import Record
from vision.reading import Frame

SUFFIX = ".json.gz"


@dataclass(frozen=True)
class Recording:
    name: str
    created: ev.Created
    began: ev.Began
    observations: list[Observation]
    truth: Record

    def refereed(
        self, p: Parameters = FITTED, on_step: Callable[[float, Race], None] | None = None
    ) -> tuple[Race, Steward]:
        return referee_again([self.created, self.began], self.observations, self.truth.get("seconds", 0), p, on_step)

    def save(self, folder: Path) -> None:
        observations = [(type(each).__name__, each) for each in self.observations]
        text = json.dumps(to_row({**vars(self), "observations": observations}), separators=(",", ":"))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.name}{SUFFIX}").write_bytes(gzip.compress(text.encode(), mtime=0))


def record(
    name: str, edition: Edition, film: Callable[[Callable[[float], bool]], Iterable[Frame]], truth: Record
) -> Recording:
    """`film` gives the frames whose times are wanted."""
    observer = Observer(edition)
    observations = [each for frame in film(observer.wants) for each in observer.see(frame)] + observer.finish()
    track = observer.track or edition.tracks[0]
    began = ev.Began(track.name, track.finish, dict.fromkeys(HORSES, 0), (), keep_track(track)[0])
    return Recording(name, ev.Created(name, "", edition.name, edition.cards), began, observations, truth)


def load(path: Path) -> Recording:
    data = json.loads(gzip.decompress(path.read_bytes()))
    observations = [from_row(OBSERVATION_TYPES[kind], each) for kind, each in data["observations"]]
    created, began = from_row(ev.Created, data["created"]), from_row(ev.Began, data["began"])
    return Recording(data["name"], created, began, observations, data["truth"])


def load_all(folder: Path) -> list[Recording]:
    return [load(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]

"""Short staged races, shown to the real referee."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache, partial
from heapq import merge
from pathlib import Path

import numpy as np
import pytest

from derby.observe.observations import Tick
from derby.record.writer import to_record
from derby.referee.again import referee_again
from derby.referee.race import Race
from derby.replay.clips.keeping import set_clips_on
from tools.benchmarks import recordings
from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.filming import PLAIN, film
from tools.simulator.race import Pace, StagedRace
from tools.simulator.random_race import TUNING_SEEDS
from tools.simulator.refereeing import referee_race
from tools.simulator.scoring import Score, score_race
from tools.simulator.table import lay_table

# Quick hands keep the tests short; the pauses between turns are ordinary ones.
QUICK = Pace(hand_mm_s=1200, dwell_s=(0.08, 0.16), between_turns_s=(1.0, 1.4), stays=0.8)
# Everything else about the room is drawn from the seed. A scenario's own mishap should be its only hardship.
FAIR_ROOM = {"frame_wh": (960, 540), "exposure": 0.95, "noise": 2.0, "blur": 0.6, "tilt": 22, "board_angle": 3}
RECORDED = Path(__file__).parent / "recorded"
NAME_LENGTH = 80  # Windows limits a whole path

edition_of = lru_cache(maxsize=1)(random_edition)


@dataclass(repr=False)
class Outcome:
    played: list[dict]
    race: Race
    score: Score
    history: list[tuple[float, Race]]  # how the race stood after each frame

    def at(self, time):
        return next(race for when, race in self.history if when >= time)

    def assert_nobody_wrongly_blamed(self):
        assert (self.score.false_fouls, self.score.false_calls, self.score.needless_alarms) == (0, 0, 0), str(self)

    def assert_all_right(self):
        self.assert_nobody_wrongly_blamed()
        assert (self.score.missed, self.score.extra_turns, self.score.rankings) == ([], 0, 1), str(self)
        assert self.score.repairs_seen == self.score.repairs, str(self)

    def __str__(self):
        lines = [
            f"{turn.played_at:.1f} s {turn.card and turn.card.id} {list(turn.positions.values())} {turn.verdict}"
            f" {[foul.reason for foul in turn.fouls]} {turn.question.text if turn.question else ''}"
            for turn in self.race.turns
        ]
        played = [f"{turn['card']['id']} {list(turn['positions'].values())}" for turn in self.played]
        return "\n".join([f"Missed turns {self.score.missed}. Played: {', '.join(played)}. Refereed:", *lines])


@pytest.fixture(autouse=True)
def no_clips(derby_home):
    set_clips_on(False)


@pytest.fixture
def stage():
    """stage(n) is a race about to start, in the nth edition and room. Keywords go to `lay_table`."""

    def stage(number, start=None, edition=None, **setting):
        seed = TUNING_SEEDS + 500 + number
        edition = edition or edition_of(seed, tracks=1)
        return StagedRace(lay_table(edition, seed, **{**FAIR_ROOM, **setting}), start, QUICK)

    return stage


@pytest.fixture
def watch():
    """Films and referees a staged race, knowing its edition only from an owner's photos unless another is given."""

    def watch(race, recording=PLAIN, edition=None):
        race.wait(1)
        edition = edition or as_photographed(race.table.edition, race.table.room.seed)
        history = []
        seen = referee_race(race, edition, recording, lambda time, so_far: history.append((time, so_far)))
        return Outcome(race.turns, seen, score_race(race.truth(), to_record(seen)), history)

    return watch


@pytest.fixture
def recall(request):
    """As `watch`, but from the observations stored for this test, unless its race is no longer played as it was.

    For scenarios that are hard to judge but easy to see. `--scenarios=film` films them all the same.
    """
    mode, (test, _, case) = request.config.getoption("scenarios"), request.node.name.partition("[")
    name = re.sub(r"\W+", "_", f"{test.removeprefix('test_')[:NAME_LENGTH]} {case}").strip("_")
    path = RECORDED / f"{name}{recordings.SUFFIX}"

    def recall(race, edition=None):
        race.wait(1)
        truth = json.loads(json.dumps(race.truth()))
        stored = recordings.load(path) if mode == "stored" and path.exists() else None
        if stored is None or stored.truth != truth:
            edition = edition or as_photographed(race.table.edition, race.table.room.seed)
            stored = recordings.record(name, edition, partial(film, race), truth)
        if mode == "record":
            stored.save(RECORDED)
        history = []
        events, until = [stored.created, stored.began], race.now
        frames = merge(stored.observations, map(Tick, np.arange(0, until, 0.125).tolist()), key=lambda each: each.time)
        seen, _ = referee_again(events, list(frames), until, on_step=lambda *moment: history.append(moment))
        return Outcome(race.turns, seen, score_race(truth, to_record(seen)), history)

    return recall

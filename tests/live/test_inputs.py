"""Odd but ordinary videos."""

import json

import pytest

from derby.editions.library import default_edition
from derby.language import stored
from derby.live.scan import scan
from derby.record.writer import to_record
from tools.simulator.scoring import score_race

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "files"), [("chapter", ["chapter-1", "chapter-2"]), ("cover-art", ["cover-art"])])
def test_it_gives_the_clean_result(shared, name, files):
    truth = json.loads((shared / f"inputs/{name}.json").read_bytes())
    race = scan([shared / f"inputs/{file}.mp4" for file in files], default_edition())
    score = score_race(truth, to_record(race))
    assert (score.right, score.caught, score.false_calls, race.notes) == (score.turns, score.fouls, 0, ())


def test_a_video_that_ends_in_a_turn_says_so_and_accuses_nobody(shared):
    race = scan(shared / "inputs/chapter-1.mp4", default_edition())
    assert stored.ENDS_IN_A_TURN in race.notes and not race.calls

"""Simulated races whose observations were recorded once must be refereed no worse than their baseline."""

import json
from pathlib import Path

import pytest

from derby.record.writer import to_record
from tools.benchmarks import recordings
from tools.simulator.scoring import score_race

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parent / "recorded"
BASELINE = json.loads((FOLDER / "baseline.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", BASELINE)
def test_a_recorded_race_is_refereed_no_worse_than_before(name):
    recording = recordings.load(FOLDER / f"{name}{recordings.SUFFIX}")
    score, was = score_race(recording.truth, to_record(recording.refereed()[0])), BASELINE[name]
    assert score.right >= was["right"] and score.caught >= was["caught"], str(score)
    assert score.false_fouls <= was["false_fouls"] and score.false_calls <= was["false_calls"], str(score)
    assert score.misruled <= was["misruled"], str(score)


def test_the_gate_is_wide_enough_to_show_a_fall_of_one_in_a_hundred():
    assert sum(each["turns"] for each in BASELINE.values()) >= 600
    assert sum(each["fouls"] for each in BASELINE.values()) >= 40

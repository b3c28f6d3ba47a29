"""Video files, from end to end."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from derby import samples
from derby.cli import main
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.scan import scan
from derby.record.writer import to_record
from derby.referee.again import referee_again
from derby.replay.bundle import bundle_bytes, read_bundle
from engine import DerbyError
from tests import films
from tests.saved import saved_races
from tools.simulator.scoring import score_race

pytestmark = pytest.mark.slow


def test_the_sample_race_is_refereed_right_and_saved_with_pictures_and_observations(tmp_path):
    race = scan(samples.RACE, default_edition())
    score = score_race(json.loads(samples.RACE_TRUTH.read_text()), to_record(race))
    assert (score.missed, score.extra_turns, score.needless_alarms, score.rankings) == ([], 0, 0, 1)
    assert score.caught >= 1 and score.repairs_seen >= 1
    saved = Journal.open(race.id)
    assert saved.race().turns == race.turns
    assert all(saved.jpeg(turn.key, "before") != saved.jpeg(turn.key, "after") for turn in race.turns)
    assert all(saved.jpeg(turn.key, moment) for turn in race.turns for moment in ("before", "after", "card"))
    assert score.false_calls == 0 and len(race.calls) >= score.caught + score.repairs_seen
    (tmp_path / "report.zip").write_bytes(bundle_bytes(saved))
    again, _ = referee_again(*read_bundle(tmp_path / "report.zip"))
    assert [(t.card, t.positions, t.fouls) for t in again.turns] == [(t.card, t.positions, t.fouls) for t in race.turns]


def test_a_shared_race_scores_perfectly(shared):
    derby = shlex.join([sys.executable, "-c", "from derby.cli import main; main()"])
    command = [sys.executable, shared / "score.py", "races", "--only", "carnival-lanes", "--derby", derby]
    totals = json.loads(subprocess.check_output(command, text=True).splitlines()[-1])["ordinary"]
    assert totals["perfect"] == totals["races"] == 1
    assert totals["false_fouls"] == totals["needless_alarms"] == 0
    assert totals["repairs_seen"] == totals["repairs"] > 0


def test_a_shared_clip_from_a_hand_held_camera_scores_perfectly(shared):
    clip = shared / "tables" / "clips" / "handheld-11px.mp4"
    truth = json.loads(clip.with_suffix(".json").read_text())
    race = scan(clip, default_edition())
    score = score_race(truth, to_record(race))
    assert (score.missed, score.extra_turns, score.false_calls, race.notes) == ([], 0, 0, ())


@pytest.fixture
def two_races(tmp_path_factory):
    return films.two_races(tmp_path_factory.getbasetemp())


def test_all_gives_every_race_and_the_next_player_starts(two_races, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["scan", str(two_races), "--all", "--json", "--player", "Ana", "--player", "Bo"])
    first, second = json.loads(capsys.readouterr().out)
    assert [(t["player"], t["positions"]) for t in first["turns"]] == [("Ana", films.TURNS[-1]["positions"])]
    assert [(t["player"], t["positions"]) for t in second["turns"]] == [
        ("Bo", films.TURNS[0]["positions"]),
        ("Ana", films.TURNS[1]["positions"]),
    ]
    assert (first["calls"], len(second["calls"])) == ([], 1)
    assert {race.id for race in saved_races()[0]} == {first["id"], second["id"]}


def test_the_first_race_alone_says_that_another_follows_and_outlasts_its_home(two_races, derby_home):
    def delete_the_home(done, length):
        if any(derby_home.glob("races/*.sqlite")) and not deleted:
            deleted.append(shutil.rmtree(derby_home))

    deleted = []
    race = scan(two_races, default_edition(), delete_the_home)
    assert deleted and race.over and "Another race follows at 9 s" in race.notes[0]
    assert [(saved.id, saved.turns) for saved in saved_races()[0]] == [(race.id, race.turns)]


def test_a_video_in_which_nothing_is_played_says_so_and_is_not_kept(tmp_path):
    race = scan(films.cut(tmp_path / "still.mp4", (0, 1.5)), default_edition())
    assert (race.turns, race.notes, saved_races()) == (
        (),
        ("No turn was played: no horse moves in this video.",),
        ([], {}),
    )


def test_a_time_lapse_is_named(shared):
    with pytest.raises(DerbyError, match=r"No turn could be read.*time-lapse"):
        scan(shared / "inputs" / "timelapse-16x.mp4", default_edition())
    assert saved_races() == ([], {})


def test_a_bad_name_or_home_is_refused_before_the_video_is_watched(derby_home):
    def refused(cause, players=()):
        with pytest.raises(DerbyError, match=cause):
            scan(samples.RACE, default_edition(), lambda done, length: pytest.fail("it was watched"), players)

    refused("at most 10000 characters", ["x" * 10_001, "Bo"])
    assert not derby_home.exists()
    derby_home.write_text("a file where the folder should be")
    refused("Races can't be saved")

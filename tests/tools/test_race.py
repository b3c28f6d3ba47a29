import json
from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.folder import load_edition
from derby.editions.library import default_edition
from engine import HORSES, FoulKind, Horse, at_the_start, judge_turn
from tools.simulator import mishaps
from tools.simulator.artwork import random_edition
from tools.simulator.filming import Recording, film, write_race
from tools.simulator.race import BRISK, StagedRace
from tools.simulator.render import Renderer
from tools.simulator.table import lay_table


@pytest.fixture(scope="module")
def edition():
    return random_edition(7, tracks=1)


@pytest.fixture
def race(edition):
    return StagedRace(lay_table(edition, 7, frame_wh=(320, 180)), pace=BRISK)


def horses_on_show(race, time):
    """Where each horse is drawn at that time: its space, or the finish for a slot of the ranking table."""
    track, board = race.table.track, race.timeline.board.at(time)
    positions = {}
    for horse, piece in race.horses.items():
        foot = board.to_picture(piece.at(time).xy).tolist()
        outlines = (*track.spaces, *track.ranking)
        depths = [cv2.pointPolygonTest(outline.astype(np.float32), foot, True) for outline in outlines]
        assert max(depths) > 0
        positions[horse] = min(int(np.argmax(depths)), track.finish)
    return positions


@pytest.mark.parametrize("kind", FoulKind)
def test_a_foul_is_of_the_kind_asked_for(race, kind):
    race.turn(kind)
    assert [foul["kind"] for foul in race.turns[0]["fouls"]] == [kind]


def test_a_repaired_foul_rests_on_the_table_and_ends_as_a_fair_turn(race):
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE, repaired=True)
    (turn,) = race.turns
    card = race.table.edition.card(turn["card"]["id"])
    rests = [t for t in np.arange(turn["played_at"], turn["done_at"], 0.1) if not race.timeline.scene_at(t).hands]
    fouls = judge_turn(card, at_the_start(), horses_on_show(race, rests[-1]), race.finish)
    assert [foul.kind for foul in fouls] == [FoulKind.PHANTOM_ON_CARD_HORSE]
    assert (turn["fouls"], turn["note"]) == ([], "repaired_foul")


def test_a_turn_is_done_when_its_hand_leaves_the_picture(race):
    race.turn()
    done_at = race.turns[0]["done_at"]
    before, after = (race.table.renderer.truth(race.timeline.scene_at(done_at + late)) for late in (-0.1, 0.1))
    assert before.hand.any()
    assert not after.hand.any()


def test_horses_ride_along_when_the_board_is_bumped(race):
    race.turn()
    mishaps.bump_board(race, by=(40, 30), turn=10)
    assert horses_on_show(race, race.now) == race.positions


@pytest.mark.parametrize("horse", [Horse.RED, Horse.PURPLE])
def test_a_resting_hand_hides_its_horse(race, horse):
    with mishaps.resting_hand(race, horse):
        scene = race.timeline.scene_at(race.now)
    assert race.table.renderer.truth(scene).visible[scene.pieces.index(race.horses[horse].last)] == 0


def test_only_wanted_frames_are_drawn_and_a_table_at_rest_only_a_few_times(race, monkeypatch):
    drawn, render = [], Renderer.render
    monkeypatch.setattr(Renderer, "render", lambda *arguments: drawn.append(arguments) or render(*arguments))
    race.wait(20)
    frames = list(film(race, lambda time: time >= 13))
    assert (len(frames), len(drawn)) == (150, 4)
    assert not any(np.array_equal(one.image, other.image) for one, other in pairwise(frames))


def test_a_dropout_has_no_frames(race):
    with mishaps.dropout(race):
        race.wait(2)
    race.wait(1)
    assert max(np.diff([frame.time for frame in film(race)])) == pytest.approx(2, abs=0.1)


def test_a_written_race_keeps_its_uneven_times_its_shape_and_its_truth(race, edition, tmp_path):
    race.turn()
    recording = Recording(quarter_turns=1, uneven=True)
    write_race(tmp_path, "one", race, edition, recording)
    read = list(islice(VideoFile(tmp_path / "races" / "one.mp4").frames(None), 40))
    filmed = list(islice(film(race, recording=recording), 40))
    assert [frame.time for frame in read] == pytest.approx([frame.time for frame in filmed], abs=0.002)
    assert read[0].image.shape == (320, 180, 3)
    truth = json.loads((tmp_path / "races" / "one.json").read_text(encoding="utf-8"))
    assert truth == race.truth()
    assert load_edition(tmp_path / "editions" / truth["edition"]).cards == edition.cards


def test_the_sample_race_fits_the_built_in_edition_and_shows_a_foul_a_repair_and_a_finish():
    truth, edition = json.loads(samples.RACE_TRUTH.read_text(encoding="utf-8")), default_edition()
    assert edition.track(truth["track"]).finish == truth["finish"]
    before = at_the_start()
    for turn in truth["turns"]:
        fouls = judge_turn(edition.card(turn["card"]["id"]), before, turn["positions"], truth["finish"])
        assert [foul.kind for foul in fouls] == [foul["kind"] for foul in turn["fouls"]]
        before = turn["positions"]
    assert truth["turns"][1]["fouls"][0]["kind"] == "phantom_on_card_horse"
    assert truth["turns"][3]["note"] == "repaired_foul"
    assert len(truth["ranking"]) == len(HORSES)
    assert VideoFile(samples.RACE).duration == pytest.approx(truth["seconds"], abs=0.2)

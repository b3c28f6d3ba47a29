"""Light, shadows, bumps and cameras."""

from dataclasses import replace

import numpy as np
import pytest

from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from engine import FoulKind, Horse
from tools.simulator import mishaps
from tools.simulator.artwork import as_photographed
from tools.simulator.filming import PLAIN, Recording, film
from tools.simulator.race import StagedRace


def test_horses_never_swap_when_a_lamp_goes_on_the_exposure_swings_and_the_focus_hunts(stage, watch):
    race = stage(40, exposure=0.62)
    race.turn()
    mishaps.switch_lamp(race)
    with mishaps.exposure_swing(race):
        race.turn()
    mishaps.hunt_focus(race)
    race.turn()
    watch(race).assert_all_right()


def test_long_coloured_shadows_are_no_horses_and_a_players_shadow_is_no_hand(stage, watch):
    race = stage(41, pieces="pawn", lamp_height=20, shadow=(0.72, 0.48, 0.4), second_lamp=0.7)
    race.turn()
    with mishaps.players_shadow(race):
        race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
        race.wait(1)
    seen = watch(race)
    seen.assert_all_right()
    assert max(seen.score.delays) <= 1.5


@pytest.mark.parametrize("bump", [mishaps.bump_board, mishaps.bump_camera])
def test_the_board_is_found_again_after_a_bump(stage, watch, bump):
    race = stage(42, fill=0.86)
    race.turn()
    bump(race)
    race.turn(FoulKind.WRONG_DISTANCE)
    watch(race).assert_all_right()


def test_a_board_with_a_fold_and_curled_ends_is_read_right(stage, watch):
    race = stage(43, {"red": 3, "orange": 5, "yellow": 6, "green": 7, "blue": 8}, fold=7, curl=8, tilt=35)
    race.turn()
    race.turn()
    watch(race).assert_all_right()


@pytest.mark.parametrize(
    ("recording", "noise"),
    [
        pytest.param(Recording(mirrored=True), 2, id="mirrored"),
        pytest.param(Recording(quarter_turns=2), 2, id="upside down"),
        pytest.param(Recording(quarter_turns=1, uneven=True), 2, id="portrait, uneven frame rate"),
        pytest.param(PLAIN, 11, id="strong noise"),
    ],
)
def test_the_record_is_the_same_however_the_camera_delivers_it(stage, watch, recording, noise):
    race = stage(44, noise=noise)
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    watch(race, recording).assert_all_right()


def advice_before_the_race(race):
    edition = as_photographed(race.table.edition, 45)
    referee = Referee(edition, Journal.create(edition))
    for frame in film(race, referee.wants):
        referee.see(frame)
    return {advice.code: advice.text for advice in referee.view.advice}


def test_a_good_picture_gets_no_advice(stage):
    assert advice_before_the_race(stage(45)) == {}


@pytest.mark.parametrize(
    ("fault", "code", "remedy"),
    [
        ({"exposure": 0.13}, "too_dark", "lamp"),
        ({"fill": 0.36}, "too_far", "closer"),
        ({"blur": 3.2}, "blurred", "focus"),
    ],
)
def test_a_poor_picture_is_named_with_its_remedy_before_the_race(stage, fault, code, remedy):
    advice = advice_before_the_race(stage(45, **fault))
    assert remedy in advice.get(code, ""), advice
    assert not advice.keys() & {"too_dark", "too_far", "blurred", "cut_off"} - {code}


def test_a_board_partly_outside_is_named_with_the_side_before_the_race(stage):
    table = stage(45, turn=0).table
    advice = advice_before_the_race(StagedRace(replace(table, view=np.add(table.view, (0, 130)))))
    assert "top" in advice.get("cut_off", ""), advice


def test_a_missing_horse_is_named_before_the_race(stage):
    race = stage(45)
    race.horses[Horse.BLUE].set(0, None)
    assert advice_before_the_race(race)["horse_missing"].startswith("Blue is missing")


def test_glare_on_the_board_is_named_before_the_race(stage):
    race = stage(45, exposure=1.1, cast=(1, 1, 1))
    mishaps.glare(race, race.board.xy, radius=70, strength=1.6, speckle=0)
    assert "glare" in advice_before_the_race(race)

import numpy as np
import pytest

from engine import HORSES, at_the_start
from tools.simulator import habits, onlookers, preparation
from tools.simulator.artwork import random_edition
from tools.simulator.filming import film
from tools.simulator.race import StagedRace
from tools.simulator.render import Shake
from tools.simulator.table import lay_table


@pytest.fixture(scope="module")
def edition():
    return random_edition(7, tracks=1)


def stage(edition, **setting):
    return StagedRace(lay_table(edition, 7, frame_wh=(320, 180), **setting))


def hidden_horses(race, time):
    scene = race.timeline.scene_at(time)
    visible = race.table.renderer.truth(scene).visible
    return [horse for horse, piece in race.horses.items() if visible[scene.pieces.index(piece.at(time))] < 0.1]


def test_the_film_of_a_table_at_rest_shakes_with_its_camera(edition):
    def change(race):
        first, *_, last = film(race)
        return np.abs(first.image.astype(int) - last.image).mean()

    assert change(stage(edition, noise=0)) == 0
    assert change(stage(edition, noise=0, shake=Shake(hand_px=5))) > 1


def test_horses_have_no_space_until_they_are_set_up(edition):
    race = stage(edition)
    preparation.unpack_horses(race)
    assert race.spaces_at(1) == dict.fromkeys(HORSES)
    assert race.spaces_at(race.now) == at_the_start()


@pytest.mark.parametrize("by_hand", [False, True])
def test_all_bets_lie_on_the_table_before_the_first_card(edition, by_hand):
    race = stage(edition)
    before = len(race.timeline.scene_at(0).cards)
    preparation.lay_bets(race, 24, by_hand)
    assert [card.lift for card in race.timeline.scene_at(race.now).cards[before:]] == [0] * 24


def test_a_horse_can_move_half_a_minute_before_its_card(edition):
    race = stage(edition)
    habits.move_first(race, 1, pause_s=30)
    assert sum(map(bool, race.spaces_at(race.turns[0]["played_at"] - 29).values())) == 1


@pytest.mark.parametrize("laying", ["own", "row"])
def test_cards_are_laid_apart_and_in_the_picture(edition, laying):
    race = stage(edition, laying=laying)
    race.turn()
    race.turn()
    assert np.linalg.norm(np.subtract(*race.card_spots)) > 40
    assert all(race.table.in_picture(xy, margin=30) for xy in race.card_spots)


def test_a_head_hides_part_of_the_picture_and_goes_again(edition):
    race = stage(edition)
    gone = onlookers.lean_in(race, race.player, 1, 3)
    during, after = (race.table.renderer.truth(race.timeline.scene_at(time)).hand.mean() for time in (3, gone))
    assert during > 0.05
    assert after == 0


def test_held_cards_show_and_sway_and_hide_no_horse(edition):
    race = stage(edition, fill=0.7)
    assert onlookers.hold_cards(race) > 0
    early, late = (race.table.renderer.truth(race.timeline.scene_at(time)).hand for time in (0, 3))
    assert (early != late).any()
    assert hidden_horses(race, 0) == []

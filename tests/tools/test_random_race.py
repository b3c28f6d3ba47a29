from functools import cache

import numpy as np
import pytest

from engine import HORSES, at_the_start, judge_turn
from tools.simulator.clearance import depth_in
from tools.simulator.random_race import has_fouls, random_evening, random_race

SMALL = {"frame_wh": (320, 180)}
RACES = [(1, False, False), (3, True, False), (1_000_000, False, True), (1_000_001, False, True), (5, True, True)]


@cache
def staged(seed, hard, living):
    return random_race(seed, hard, living, **SMALL)[0]


@pytest.fixture(params=RACES, ids=str)
def race(request):
    return staged(*request.param)


def test_the_turns_add_up_to_the_race(race):
    truth, before = race.truth(), at_the_start()
    assert [horse for turn in truth["turns"] for horse in turn["finished"]] == truth["ranking"]
    assert sorted(truth["ranking"]) == sorted(HORSES)
    for turn in truth["turns"]:
        assert race.spaces_at(turn["done_at"]) == turn["positions"]
        fouls = judge_turn(race.table.edition.card(turn["card"]["id"]), before, turn["positions"], race.finish)
        assert [foul.kind for foul in fouls] == [foul["kind"] for foul in turn["fouls"]]
        before = turn["positions"]


def test_a_horse_is_drawn_where_the_truth_has_it(race):
    for time in np.arange(0, race.now, 1.0):
        board = race.timeline.board.at(time)
        for horse, space in race.spaces_at(time).items():
            piece = race.horses[horse].at(time)
            assert space is None or not piece.lift
            if space is not None and space < race.finish:
                foot = race.board.to_table(board.to_picture(piece.xy))[:2]
                assert depth_in(race, space, [foot])[0] > -1.5  # a horse on a line is 1 mm over it


def test_each_card_shows_before_the_next_is_played(race):
    landings = [turn["played_at"] for turn in race.turns]
    for turn, xy, end in zip(race.turns, race.card_spots, [*landings[1:], race.now], strict=True):
        top = race.timeline.scene_at(turn["played_at"] + 0.01).cards[-1]
        assert top.picture is race.table.edition.card_pictures[turn["card"]["id"]]
        x, y = race.table.camera.to_frame(xy).round().astype(int)
        times = np.arange(turn["played_at"], end, 0.25)[::-1]
        filmed = (time for time in times if not any(start <= time < stop for start, stop in race.timeline.dropouts))
        assert not all(race.table.renderer.truth(race.timeline.scene_at(time)).hand[y, x] for time in filmed)


def test_half_of_all_races_have_no_foul_at_all():
    assert sum(map(has_fouls, range(0, 400, 2))) == sum(map(has_fouls, range(1, 400, 2))) == 100
    for key in RACES:
        fouled = any(turn["fouls"] or turn["note"] == "repaired_foul" for turn in staged(*key).turns)
        assert fouled == has_fouls(key[0])


def test_an_evening_has_each_race_start_from_the_stalls_at_a_cleared_table():
    evening, _ = random_evening(5, races=2, **SMALL)
    first, second = evening.evening_truth()["races"]
    assert (len(first["ranking"]), len(second["ranking"])) == (3, 6)
    between = np.arange(first["turns"][-1]["done_at"], second["turns"][0]["played_at"], 0.5)
    ready = next(time for time in between if evening.spaces_at(time) == at_the_start())
    assert evening.timeline.scene_at(ready).cards == evening.timeline.scene_at(0).cards
    assert evening.spaces_at(second["turns"][0]["done_at"]) == second["turns"][0]["positions"]

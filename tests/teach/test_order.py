"""Adding a missed space, and turning the race round."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from derby.editions.edition import Edition
from derby.teach.draft import Draft
from derby.teach.track.marking import mark_side
from derby.teach.track.widening import track_width
from tools.benchmarks.boards import shares_given
from tools.simulator.artwork import random_track

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def oval():
    return random_track(np.random.default_rng(5), shape="oval")


def saved_with(track, spaces):
    return Draft.of(Edition("Mine", (replace(track, spaces=tuple(spaces)),)))


def assert_spaces_are(draft, track):
    found = draft.sides[0].as_track().spaces
    assert len(found) == len(track.spaces)
    assert shares_given(track.picture, found, track.spaces).min() > 0.8
    assert shares_given(track.picture, track.spaces, found).min() > 0.7


@pytest.mark.parametrize("missed", [-1, -2], ids=["the finish", "the space before it"])
@pytest.mark.parametrize("towards_start", [0, 0.3])
def test_a_space_added_near_an_ovals_finish_leaves_the_start_alone(oval, missed, towards_start):
    spaces = list(oval.spaces)
    outline = spaces.pop(missed)
    nearest = outline[np.linalg.norm(outline - spaces[0].mean(axis=0), axis=1).argmin()]
    draft = saved_with(oval, spaces)
    xy = outline.mean(axis=0) + towards_start * (nearest - outline.mean(axis=0))
    mark_side(draft, 0, {"do": "insert", "xy": xy.tolist()})
    assert_spaces_are(draft, oval)


@pytest.mark.parametrize("clicked", [4, 5])
def test_in_a_saved_edition_the_neighbour_gives_way_to_an_added_space(oval, clicked):
    both = cv2.convexHull(np.vstack(oval.spaces[4:6]).astype(np.float32))[:, 0]
    draft = saved_with(oval, [*oval.spaces[:4], both, *oval.spaces[6:]])
    far_away = draft.sides[0].spaces[8:]
    mark_side(draft, 0, {"do": "insert", "xy": oval.spaces[clicked].mean(axis=0).tolist()})
    assert_spaces_are(draft, oval)
    assert draft.sides[0].spaces[9:] == far_away


@pytest.mark.parametrize("stalls", [True, False], ids=["stalls", "no stalls"])
@pytest.mark.parametrize("removed", [[0], [-1], [0, -1], [0, 1]], ids=str)
@pytest.mark.parametrize("way", [1, -1], ids=["in order", "last first"])
def test_the_ends_of_an_oval_come_back_as_what_they_were(oval, stalls, removed, way):
    draft = saved_with(oval if stalls else replace(oval, stalls={}), oval.spaces)
    clicks = [space.click for space in draft.sides[0].spaces]
    for at in removed:
        index = [space.click for space in draft.sides[0].spaces].index(clicks[at])
        mark_side(draft, 0, {"do": "remove", "index": index})
    for at in removed[::way]:
        mark_side(draft, 0, {"do": "insert", "xy": clicks[at]})
    found = draft.sides[0].as_track().spaces
    assert [cv2.pointPolygonTest(space, xy, False) for space, xy in zip(found, clicks, strict=True)] == [1] * len(
        clicks
    )


def test_an_oval_that_was_saved_without_its_start_gets_it_back(oval):
    draft = saved_with(oval, oval.spaces[1:])
    mark_side(draft, 0, {"do": "insert", "xy": oval.spaces[0].mean(axis=0).tolist()})
    assert_spaces_are(draft, oval)


def test_any_space_of_an_oval_can_be_made_the_start(oval):
    draft = saved_with(replace(oval, stalls={}), [*oval.spaces[1:], oval.spaces[0]])
    mark_side(draft, 0, {"do": "start", "index": oval.finish})
    assert_spaces_are(draft, oval)


def test_an_oval_run_the_other_way_keeps_its_start(oval):
    draft = saved_with(oval, [oval.spaces[0], *oval.spaces[:0:-1]])
    mark_side(draft, 0, {"do": "reverse"})
    assert_spaces_are(draft, oval)


def test_a_straight_track_run_the_other_way_swaps_its_ends_and_finds_its_stalls():
    track = random_track(np.random.default_rng(5), shape="straight")
    draft = saved_with(replace(track, stalls={}), track.spaces[::-1])
    mark_side(draft, 0, {"do": "reverse"})
    assert_spaces_are(draft, track)
    assert draft.sides[0].stalls["red"] == pytest.approx(track.stalls["red"], abs=10)


def test_spaces_made_wider_hold_an_ovals_lanes_and_keep_that_width_when_one_is_added(oval):
    middles = [space.mean(axis=0) for space in oval.spaces]
    draft = saved_with(oval, [middle + 15 * np.float32([(-1, -1), (1, -1), (1, 1), (-1, 1)]) for middle in middles])
    clicks = [space.click for space in saved_with(oval, oval.spaces).sides[0].spaces]
    for space, click in zip(draft.sides[0].spaces, clicks, strict=True):
        space.click = click
    while track_width(draft.sides[0]) < track_width(saved_with(oval, oval.spaces).sides[0]):
        mark_side(draft, 0, {"do": "wider"})
    mark_side(draft, 0, {"do": "remove", "index": 5})
    mark_side(draft, 0, {"do": "insert", "xy": clicks[5]})
    assert shares_given(oval.picture, draft.sides[0].as_track().spaces, oval.spaces).mean() > 0.85

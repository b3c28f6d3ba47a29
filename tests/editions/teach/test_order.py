"""Adding a missed space, and turning the race round."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.outlines import shares_given
from editions.edition import Edition
from editions.teach.draft import Draft
from editions.teach.track.marking import mark_side
from simulator.artwork import random_track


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

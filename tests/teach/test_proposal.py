"""Tracks proposed with no click."""

from functools import partial

import cv2
import numpy as np
import pytest

from derby import samples
from derby.editions.library import default_edition
from derby.editions.pictures import read_picture
from derby.teach.track.proposal import doubts
from derby.teach.track.proposal.board import propose_board
from derby.teach.track.proposal.layout import propose_layout
from tools.benchmarks.boards import Case, moved, shared_cases, shares_given, stalls_right
from tools.benchmarks.tracks import RIGHT_SLOT, RIGHT_SPACE, wrong_parts
from tools.simulator.artwork import random_track
from tools.simulator.artwork.boards.board import illustrated_board
from tools.simulator.artwork.paths import random_path_track
from vision.geometry import corners_of


def assert_as_printed(layout, picture, truth):
    assert len(layout.spaces) == len(truth.spaces)
    assert shares_given(picture, layout.spaces, truth.spaces).min() > RIGHT_SPACE
    assert shares_given(picture, layout.slots, truth.ranking).min() > RIGHT_SLOT
    assert stalls_right(layout.stalls, truth)


def painted_over(track, outline):
    colour = np.median(
        track.picture[cv2.fillPoly(np.zeros(track.picture.shape[:2]), [np.int32(track.spaces[2])], 1) > 0], axis=0
    )
    return cv2.fillPoly(track.picture.copy(), [np.int32(outline)], colour.tolist())


@pytest.mark.parametrize(
    "photo",
    ["ivory/board-a.jpg", "harbour/board-a.jpg", "orchard/board-a.jpg"],
    ids=["lanes and a fold", "gates and no chequered line", "spots and a busy edge"],
)
def test_a_shared_board_is_proposed_from_its_photo(shared, photo):
    (case,) = shared_cases(shared, photo)
    proposal = propose_board(case.photo)
    assert (wrong_parts(case, proposal), proposal.layout.doubts) == ([], [])


@pytest.mark.parametrize(
    "draw",
    [
        partial(random_track, shape="straight"),
        partial(random_track, shape="winding"),
        partial(random_path_track, fields="tiles"),
    ],
    ids=["straight", "winding", "tiles"],
)
def test_other_artwork_is_proposed(draw):
    track = draw(np.random.default_rng(5))
    layout = propose_layout(track.picture)
    assert_as_printed(layout, track.picture, track)
    assert layout.doubts == []


@pytest.mark.parametrize("name", ["sprint", "classic"])
def test_the_printable_board_is_proposed(name):
    track = default_edition().track(name)
    layout = propose_layout(track.picture)
    assert_as_printed(layout, track.picture, track)
    assert layout.doubts == []


def test_the_numbers_say_which_way_a_ring_with_no_finish_line_runs():
    board = illustrated_board(np.random.default_rng(320), style="lines", shape="ring", finish="unmarked")
    layout = propose_layout(board.track.picture)
    assert board.numbers
    assert_as_printed(layout, board.track.picture, board.track)
    assert layout.doubts == []


def test_a_board_upside_down_keeps_its_direction_and_its_first_place():
    track = default_edition().track("sprint")
    picture = track.picture[::-1, ::-1].copy()
    assert_as_printed(propose_layout(picture), picture, moved(track, lambda xy: picture.shape[1::-1] - xy))


def test_a_scan_that_is_all_board_is_proposed_too():
    track = random_track(np.random.default_rng(5), shape="straight")
    board = propose_board(track.picture)
    truth = Case("scan", track.picture, corners_of(track.picture), track).squared(board.corners, board.picture)
    assert_as_printed(board.layout, board.picture, truth)


def test_a_line_lost_in_glare_makes_its_space_and_the_count_doubtful():
    track = default_edition().track("classic")
    both = cv2.convexHull(np.vstack(track.spaces[2:4]).astype(np.float32))[:, 0]
    layout = propose_layout(painted_over(track, both.mean(axis=0) + (both - both.mean(axis=0)) * (0.5, 0.98)))
    assert len(layout.spaces) == len(track.spaces) - 1
    assert layout.doubts[0].startswith("The printed numbers don't match")
    assert layout.doubts[1] in [f"Space {space} is unlike the others: check it." for space in (2, 3)]


def test_with_no_stalls_and_no_table_it_runs_to_the_chequered_line_and_says_what_is_missing():
    track = random_track(np.random.default_rng(5), shape="straight", surface="plain", ranking=False)
    middle = track.spaces[0].mean(axis=0)
    layout = propose_layout(painted_over(track, middle + (track.spaces[0] - middle) * (0.85, 0.98)))
    assert shares_given(track.picture, layout.spaces, track.spaces).min() > RIGHT_SPACE
    assert (layout.stalls, layout.slots) == ({}, []) and {doubts.START, doubts.NO_RANKING} <= set(layout.doubts)


@pytest.mark.parametrize("shape", [(300, 400, 3), (16, 2000, 3)], ids=["blank", "a sliver"])
def test_no_track_is_invented(shape):
    board = propose_board(np.full(shape, 128, np.uint8))
    assert board.as_track("a") is None
    assert board.layout.doubts == [doubts.NO_TRACK]


def test_rows_of_cards_are_no_track():
    assert propose_layout(read_picture(samples.DECK_PHOTOS[0])).doubts == [doubts.NO_TRACK]

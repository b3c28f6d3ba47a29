import cv2
import numpy as np
import pytest

from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.teach.track.corners import find_corners
from derby.teach.track.slots import outline_slots
from derby.teach.track.spaces import outline_spaces
from derby.teach.track.squaring import square_board
from derby.teach.track.stalls import propose_stalls
from tools.benchmarks.boards import painted, rough_click, shared_cases, shares_given, simulated_case, stalls_right
from tools.benchmarks.tracks import CORNER_SLIP, RIGHT_SPACE, clicked
from tools.simulator.artwork.boards.board import illustrated_board

BLANK = np.full((300, 400, 3), 128, np.uint8)


def iou(outline, other):
    masks = [cv2.fillPoly(np.zeros((1200, 1600), np.uint8), [np.int32(one)], 1) for one in (outline, other)]
    return (masks[0] & masks[1]).sum() / (masks[0] | masks[1]).sum()


def check(case):
    corners = find_corners(case.photo).xy
    height, width = square_board(case.photo, corners).shape[:2]
    assert case.corner_error(corners) < CORNER_SLIP
    assert width / height == pytest.approx(case.track.picture.shape[1] / case.track.picture.shape[0], rel=0.03)
    board = clicked(case)
    layout, truth = board.layout, case.squared(board.corners, board.picture)
    found, true = painted(board.picture, layout.spaces), painted(board.picture, truth.spaces)
    assert shares_given(board.picture, layout.spaces, truth.spaces).min() > RIGHT_SPACE
    assert ((found != true) & (found > 0))[true > 0].mean() < 0.02
    assert np.mean(list(map(iou, layout.slots, truth.ranking))) > 0.8 and stalls_right(layout.stalls, truth)


def test_a_shared_board_with_rainbow_lanes_is_outlined_from_clicks(shared):
    (case,) = shared_cases(shared, "carnival/board-a.jpg")
    check(case)


@pytest.mark.parametrize("seed", [8, 11], ids=["an oval with lanes", "thick lines"])
def test_other_artwork_is_taught(seed):
    check(simulated_case(seed))


def test_a_board_photographed_sideways():
    track, rng = default_edition().track("sprint"), np.random.default_rng(0)
    picture, height = np.rot90(track.picture, -1).copy(), track.picture.shape[0]

    def turned(xy):
        return np.column_stack([height - xy[:, 1], xy[:, 0]])

    spaces = outline_spaces(picture, [rough_click(turned(space), rng) for space in track.spaces])
    slots = outline_slots(picture, [rough_click(turned(slot), rng) for slot in track.ranking])
    for found, true in zip(spaces + slots, track.spaces + track.ranking, strict=True):
        assert iou(found[:, ::-1], turned(true)[:, ::-1]) > 0.8


def test_square_spaces_round_a_sharp_corner():
    cells = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (4, 1), (4, 2), (3, 2), (2, 2), (1, 2)]
    squares = [(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) + cell) * 180 + 100 for cell in cells]
    picture = cv2.fillPoly(np.full((800, 1200, 3), (90, 150, 90), np.uint8), squares, (170, 200, 220))
    cv2.polylines(picture, squares, True, (30, 30, 30), 2)
    outlines = outline_spaces(picture, [square.mean(axis=0) + 15 for square in squares])
    assert min(map(iou, outlines, squares)) > 0.88


@pytest.mark.parametrize(
    "clicks", [[], [(50, 50)], [(50, 50), (120, 60)], [(50, 50)] * 3, [(0, 0), (399, 0), (399, 299), (0, 0)]]
)
def test_every_click_gets_an_outline_even_with_no_print(clicks):
    outlines = outline_spaces(BLANK, clicks)
    assert len(outlines) == len(clicks)
    for outline, click in zip(outlines, clicks, strict=True):
        assert cv2.contourArea(outline) > 4 and cv2.pointPolygonTest(outline, click, True) > -2


def test_with_no_print_the_borders_are_midway_and_square_to_the_course_however_the_clicks_zigzag():
    clicks = [(60 + 30 * space, 150 + 12 * (-1) ** space) for space in range(10)]
    for outline, (x, _) in zip(outline_spaces(BLANK, clicks)[1:-1], clicks[1:-1], strict=True):
        assert iou(outline, np.array([(x - 15, 104), (x + 15, 104), (x + 15, 196), (x - 15, 196)])) > 0.75


def test_a_click_on_one_spot_gets_the_spots_of_all_six_horses():
    track = illustrated_board(np.random.default_rng(5), style="spots", shape="straight").track
    outlines = outline_spaces(track.picture, [rough_click(space, np.random.default_rng(0)) for space in track.spaces])
    assert shares_given(track.picture, outlines, track.spaces).min() > 0.8


def test_nothing_is_invented_on_a_blank_picture():
    assert propose_stalls(BLANK, np.array([(10, 10), (200, 10), (200, 200), (10, 200)])) == {}
    assert find_corners(BLANK) is None


def test_corners_given_anticlockwise_do_not_mirror_the_board():
    photo = np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8)
    corners = np.array([(20, 20), (380, 30), (370, 280), (30, 270)])
    assert np.array_equal(square_board(photo, corners), square_board(photo, corners[[0, 3, 2, 1]]))


def test_impossible_clicks_are_explained():
    with pytest.raises(EditionError, match="in order around it"):
        square_board(BLANK, np.array([(0, 0), (300, 200), (300, 0), (0, 250)]))
    with pytest.raises(EditionError, match="too close together"):
        outline_slots(BLANK, [(50, 50), (52, 50)])

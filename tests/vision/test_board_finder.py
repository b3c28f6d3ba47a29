import cv2
import numpy as np
import pytest

from derby.editions.library import default_edition
from tools.simulator.artwork import random_edition
from tools.simulator.render import Flat, PieceSet, Renderer, Room, Scene
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.board.guesses import corner_gap
from vision.geometry import corners_of, project

VIEW = [(-260, -200), (340, -200), (340, 200), (-260, 200)]


@pytest.fixture(scope="module")
def sides():
    return {track.name: track.picture for track in default_edition().tracks}


@pytest.fixture(scope="module")
def finder(sides):
    return BoardFinder(sides)


def photograph(picture, xy=(0, 0), fold=2, **room):
    """A frame, a grid of points on the picture, and where they truly are in the frame."""
    board = Flat(picture, xy=xy, width=440, fold=fold)
    renderer = Renderer(Room.random(1_000_001, frame_wh=(960, 540), **room), VIEW)
    height, width = picture.shape[:2]
    grid = np.array([(x * width, y * height) for x in (0.1, 0.3, 0.5, 0.9) for y in (0.1, 0.5, 0.9)])
    return renderer.render(Scene(board)), grid, renderer.camera.to_frame(board.to_table(grid))


def error_px(board, grid, truth):
    return np.linalg.norm(board.to_frame(grid) - truth, axis=1).max()


@pytest.mark.parametrize(("side", "tilt", "turn", "bend"), [(0, 0, 10, 0), (1, 45, 170, 0.06), (0, 40, 75, -0.02)])
def test_it_finds_the_side_that_is_up_through_a_bending_lens(sides, finder, side, tilt, turn, bend):
    name = list(sides)[side]
    image, grid, truth = photograph(sides[name], tilt=tilt, turn=turn, bend=bend)
    board = finder.find(image)
    assert (board.name, board.mirrored) == (name, False)
    assert error_px(board, grid, truth) < 2
    assert np.allclose(board.to_picture(board.to_frame(grid)), grid, atol=0.1)
    middle = corners_of(sides[name]).mean(axis=0)
    assert np.linalg.norm(board.lean(middle)) == pytest.approx(np.tan(np.radians(tilt)), abs=0.2)


def test_it_finds_a_mirrored_board(sides, finder):
    name = next(iter(sides))
    image, grid, truth = photograph(sides[name], tilt=25)
    board = finder.find(cv2.flip(image, 1))
    assert (board.name, board.mirrored) == (name, True)
    assert error_px(board, grid, np.column_stack([959 - truth[:, 0], truth[:, 1]])) < 2


def test_another_edition_or_a_blank_frame_is_no_board(finder):
    assert finder.find(photograph(random_edition(1_000_002, tracks=1).tracks[0].picture)[0]) is None
    assert finder.find(np.zeros((540, 960, 3), np.uint8)) is None


def test_it_follows_a_bump_and_otherwise_keeps_the_board(sides, finder):
    picture = next(iter(sides.values()))
    board = finder.find(photograph(picture, tilt=20)[0])
    assert finder.find(photograph(picture, tilt=20, exposure=0.5)[0], board) is board
    for shift in ((3, 2), (45, -20)):
        image, grid, truth = photograph(picture, xy=shift, tilt=20)
        assert error_px(finder.find(image, board), grid, truth) < 2


def test_a_chequered_print_is_not_caught_a_square_or_a_turn_away():
    squares = np.kron(np.indices((8, 8)).sum(axis=0) % 2, np.ones((90, 90)))
    picture = np.where(squares[..., None] > 0, (60, 90, 140), (200, 220, 230)).astype(np.uint8)
    picture = cv2.copyMakeBorder(picture, *[50] * 4, cv2.BORDER_CONSTANT, value=(200, 220, 230))
    for index, letter in enumerate("ABCDEFGH"):
        cv2.putText(picture, letter, (80 + 90 * index, 805), cv2.FONT_HERSHEY_SIMPLEX, 1.1, (30, 30, 30), 2)
    image, grid, truth = photograph(picture, tilt=30, turn=200, fill=0.8)
    assert error_px(BoardFinder({"a": picture}).find(image), grid, truth) < 3


def draughts(seed, **room):
    """A bare chequerboard's picture, cropped inside its margin; a frame with 24 stout pieces; the picture's corners."""
    rng, paper = np.random.default_rng(seed), (225, 230, 232)
    dark = np.indices((8, 8)).sum(axis=0) % 2
    picture = np.where(np.kron(dark, np.ones((80, 80)))[..., None] > 0, (50, 45, 60), paper).astype(np.uint8)
    sheet = Flat(cv2.copyMakeBorder(picture, *[60] * 4, cv2.BORDER_CONSTANT, value=paper), (0, 0), 400, curl=2)
    men = PieceSet.random(seed, shape="peg", size=34)
    squares = rng.permutation(np.argwhere(dark))[:24]
    pieces = [men.stand(("red", "yellow")[i % 2], sheet.to_table(xy * 80 + 100)) for i, xy in enumerate(squares)]
    renderer = Renderer(Room.random(seed, frame_wh=(800, 600), fill=0.85, **room), sheet.corners[:, :2])
    corners = renderer.camera.to_frame(sheet.to_table(corners_of(picture) + 60))
    return picture, renderer.render(Scene(sheet, pieces=tuple(pieces))), corners


@pytest.mark.parametrize(("tilt", "turn"), [(10, 5), (42, 50)])
def test_a_bare_chequerboard_is_found_under_its_pieces_and_not_in_mirror(tilt, turn):
    picture, image, corners = draughts(1_000_003, tilt=tilt, turn=turn, table="wood")
    board = BoardFinder({"a": picture}).find(image)
    assert corner_gap(board.corners_xy, corners) < 6
    assert not board.mirrored


def test_a_symmetric_board_keeps_its_way_round_when_bumped():
    picture, image, corners = draughts(1_000_003, tilt=42, turn=50, table="wood")
    finder = BoardFinder({"a": picture})
    for ring in (corners, np.roll(corners, 2, axis=0)):
        before = Board.fit("a", picture, corners_of(picture), ring + 4, (800, 600))
        assert np.abs(finder.find(image, before).corners_xy - ring).max() < 6


def test_a_pale_board_is_found_with_its_edge_out_of_the_frame():
    picture = np.full((600, 800, 3), 235, np.uint8)
    for x, y in np.ndindex(10, 8):
        shaded = (3 * x + y * y) % 11 == 0
        cv2.rectangle(picture, (150 + 50 * x, 100 + 50 * y), (200 + 50 * x, 150 + 50 * y), (175,) * 3, -shaded or 2)
    image, grid, truth = photograph(picture, tilt=15, turn=12, fold=0)
    left = int(truth[:, 0].min()) + 20
    board = BoardFinder({"a": picture}).find(image[:, left:])
    assert error_px(board, grid[4:8], truth[4:8] - (left, 0)) < 2


def test_tapped_corners_in_any_order_give_the_side_and_are_made_exact(sides, finder):
    name = list(sides)[1]
    image, grid, truth = photograph(sides[name], tilt=35, turn=160)
    corners = project(cv2.findHomography(grid, truth)[0], corners_of(sides[name]))
    board = finder.from_corners(image, corners[[2, 0, 1, 3]] + [(7, -5), (-6, 2), (3, 8), (-4, -7)])
    assert (board.name, board.mirrored) == (name, False)
    assert error_px(board, grid, truth) < 2


def test_tapped_corners_are_taken_as_they_are_on_a_board_with_no_landmarks():
    picture = cv2.resize(np.array([[(60, 160, 60), (90, 150, 200)]], np.uint8), (600, 400))
    image, grid, truth = photograph(picture, tilt=20, turn=185, fold=0, bend=0)
    corners = project(cv2.findHomography(grid, truth)[0], corners_of(picture))
    board = BoardFinder({"a": picture}).from_corners(image, corners[[1, 3, 0, 2]])
    assert np.abs(board.corners_xy - corners).max() < 0.1


@pytest.mark.parametrize(
    "taps", [[(9, 9)] * 4, [(0, 0), (300, 0), (0, 300)], [(0, 0), (400, 0), (0, 400), (50, 50)], np.eye(4, 2) + 7]
)
def test_taps_that_outline_no_board_are_refused(finder, taps):
    with pytest.raises(ValueError, match="do not outline a board"):
        finder.from_corners(np.zeros((540, 960, 3), np.uint8), taps)

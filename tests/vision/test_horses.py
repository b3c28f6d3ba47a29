import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from tools.simulator.render import Flat, Glare, Hand, HandLook, Shade, random_clutter
from tools.simulator.stills import random_still
from vision.board.finder import BoardFinder
from vision.board.geometry import Board
from vision.geometry import corners_of
from vision.horses.detector import CONFIDENT, read_horses
from vision.horses.overhead import CELL_PX, blank_view, overhead
from vision.reading import COLOURS

SEED = 1_500_000  # beyond training's seeds
ROOM = {"frame_wh": (800, 600), "fill": 0.9, "turn": 10, "tilt": 25, "exposure": 0.9}


@cache
def table(number=0, shape="pawn", in_stalls=False, **room):
    return random_still(SEED + number, shape, in_stalls, **ROOM | room).with_scene(glare=(), shades=())


def read(still):
    return read_horses(still.image, still.board)


def share(reading, mask):
    """Of the board."""
    return (getattr(reading, mask)[reading._view.layout[2] > 0] > 0.5).mean()


def confident(reading):
    return [piece for piece in reading.pieces if piece.confidence >= CONFIDENT]


def hidden_at(reading, still, table_xy):
    column, row = (blank_view(still.board).from_picture(still.in_picture(table_xy)) // CELL_PX).astype(int)
    return reading.hidden[row, column]


def assert_horses_found(stills):
    """Over several tables, so that a retrained model is not held to one lucky picture. Gives the readings."""
    readings, found = [read(still) for still in stills], 0
    for still, reading in zip(stills, readings, strict=True):
        near = [p for p in confident(reading) if np.hypot(*(p.foot_xy - still.feet[p.colour])) < 0.35 * still.base_px]
        found += len({piece.colour for piece in near})
    assert found >= 0.9 * len(COLOURS) * len(stills)
    assert sum(len(confident(reading)) for reading in readings) - found <= 0.1 * len(COLOURS) * len(stills)
    return readings


def test_finds_each_base_at_a_steep_tilt():
    shapes = ["pawn", "peg", "horse", "meeple", "card horse"]
    readings = assert_horses_found([table(number, shape, tilt=45) for number, shape in enumerate(shapes)])
    assert max(share(reading, "hand") for reading in readings) < 0.002


def test_finds_horses_on_their_own_stalls():
    assert_horses_found([table(number, in_stalls=True) for number in (1, 2)])


def test_printed_stalls_and_horses_are_not_pieces():
    reading = read(table(1, in_stalls=True).with_scene(pieces=()))
    assert not confident(reading)
    assert share(reading, "hidden") < 0.005


def test_finds_horses_in_small_dim_noisy_video():
    assert_horses_found([table(n, "peg", frame_wh=(520, 390), exposure=0.4, noise=4, jpeg=60) for n in (2, 3)])


@pytest.mark.parametrize("light", [(0.5, 0.65, 0.9), (1.1, 0.95, 0.75), (0.45, 0.45, 0.45)])
def test_a_change_of_light_changes_neither_colour_nor_paint(light):
    before = {piece.colour: piece.paint for piece in confident(read(table()))}
    for piece in confident(*assert_horses_found([table().with_scene(light=light)])):
        assert np.abs(piece.paint - before[piece.colour]).max() < 0.15


def test_shadows_are_neither_horse_nor_hand():
    still = table(3, lamp_height=22, shadow=(0.7, 0.5, 0.4))
    (reading,) = assert_horses_found([still.with_scene(shades=(Shade((0, 0), 30, depth=0.5, softness=8),))])
    assert share(reading, "hidden") < 0.005


def test_sweets_and_coins_are_not_horses():
    rng = np.random.default_rng(0)
    clutter = [random_clutter(rng, (x, 0), "coin") for x in (-120, 120)]
    clutter += [replace(random_clutter(rng, (x, 40), "sweet"), size=7) for x in (-100, -50, 0, 50, 100)]
    pieces = confident(read(table().with_scene(pieces=tuple(clutter))))
    assert not [piece for piece in pieces if piece.colour_odds.sum() > 0.5]


@pytest.mark.parametrize("skin", [(0.75, 0.8, 0.95), (0.16, 0.22, 0.34)])
@pytest.mark.parametrize("sleeve", [None, (0.15, 0.15, 0.8), (0.05, 0.05, 0.05)])
def test_a_hand_hides_what_is_under_it_and_is_no_horse(skin, sleeve):
    hand = Hand(HandLook(skin, sleeve, cuff=0), (-60, 0), (600, 0), lift=5)
    still = table().with_scene(pieces=(), hands=(hand,))
    reading = read(still)
    assert not confident(reading)
    assert 0.05 < share(reading, "hand") < 0.4
    assert hidden_at(reading, still, (60, -25)) > 0.9
    assert hidden_at(reading, still, (-140, 90)) < 0.1


@pytest.mark.parametrize(
    "cover",
    [
        {"glare": (Glare((0, 0), 70, 1.4),)},
        {"cards": (Flat(np.full((90, 60, 3), (200, 90, 160), np.uint8), (0, 0), 60, 20),)},
    ],
)
def test_glare_and_cards_hide_the_board(cover):
    still = table().with_scene(pieces=(), **cover)
    reading = read(still)
    assert hidden_at(reading, still, (0, 0)) > 0.5
    assert hidden_at(reading, still, (-150, 90)) < 0.1


def test_the_corners_of_bets_are_no_horses():
    still = table()
    edge = still.flat.corners[2, 1]
    backs = [np.full((90, 60, 3), np.multiply(piece.paint, 255), np.uint8) for piece in still.scene.pieces]
    bets = tuple(Flat(back, (60 * i - 150, edge + 14), 44, 35) for i, back in enumerate(backs))
    assert not confident(read(still.with_scene(pieces=(), cards=bets)))


def test_glare_is_no_hand():
    assert share(read(table().with_scene(glare=(Glare((0, 0), 70, 1.4),))), "hand") < 0.005


def test_what_is_outside_the_frame_is_hidden_but_no_hand():
    still = table()
    reading = read_horses(still.image[:, :400], replace(still.board, frame_wh=(400, 600)))
    assert hidden_at(reading, still, (150, 0)) == 1
    assert 0.35 < share(reading, "hidden") < 0.65
    assert share(reading, "hand") == 0


def test_a_black_frame_holds_no_horses():
    still = table()
    assert not confident(read_horses(np.zeros_like(still.image), still.board))


def test_the_rooms_light_is_taken_out_in_spite_of_an_arm():
    picture = cv2.resize(np.random.default_rng(0).integers(60, 220, (10, 15, 3), np.uint8), (600, 400))
    lit = (picture * np.linspace(0.4, 0.8, 600)[:, None] * (0.7, 0.9, 1.1)).astype(np.uint8)
    lit[:120] = (20, 20, 160)
    view = overhead(lit, Board("a", picture, np.eye(3), (600, 400)))
    assert np.abs(view.live.astype(int) - view.empty)[140:320, 30:480].mean() < 2


def test_real_pieces(shared):
    folder = shared / "photos" / "catan-pieces"
    finder = BoardFinder({"board": cv2.imread(str(folder / "edition" / "board.jpg"))})
    found = []
    for photo in json.loads((folder / "truth.json").read_text())["photos"]:
        image = cv2.imread(str(folder / photo["image"]))
        board = finder.find(image)
        reach = 0.02 * np.hypot(*(board.corners_xy[0] - board.corners_xy[2]))
        seen = [(piece.colour, board.to_frame(piece.foot_xy)[0]) for piece in confident(read_horses(image, board))]
        for pawn in (pawn for pawn in photo["pawns"] if pawn["colour"] in COLOURS):
            found.append(
                any(colour == pawn["colour"] and np.hypot(*(xy - pawn["foot"])) < reach for colour, xy in seen)
            )
    assert np.mean(found) >= 0.9


def test_real_hands(shared):
    folder = shared / "photos" / "hands-clip"
    spans = json.loads((folder / "spans.json").read_text())
    middles = {round(np.mean(span) * spans["fps"]): kind for kind in ("busy", "clear") for span in spans[kind]}
    video = cv2.VideoCapture(str(folder / "clip.avi"))
    frames = {number: video.retrieve()[1] for number in range(max(middles) + 1) if video.grab() and number in middles}
    clear = frames[sorted(number for number, kind in middles.items() if kind == "clear")[1]]
    height, width = clear.shape[:2]
    left = round(0.14 * width)
    picture = clear[: round(0.84 * height), left : round(0.63 * width)].copy()  # the chessboard
    board = Board.fit("chess", picture, corners_of(picture), corners_of(picture) + np.array([left, 0]), (width, height))
    for number, kind in middles.items():
        hands = share(read_horses(frames[number], board), "hand")
        assert hands > 0.004 if kind == "busy" else hands < 0.002, (number, kind)

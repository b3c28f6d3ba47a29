from dataclasses import replace

import cv2
import numpy as np
import pytest

from tools.simulator.render import (
    SHAPES,
    Camera,
    Fan,
    Flat,
    Glare,
    Hand,
    HandLook,
    Head,
    PieceSet,
    Renderer,
    Room,
    Scene,
    Shade,
    Shake,
)

PLAIN = Room(frame_wh=(480, 360), tilt=40, turn=25, bend=0.04, noise=0, vignette=0, unevenness=0)
BOARD = Flat(np.full((200, 300, 3), 200, np.uint8), (0, 0), 300)


@pytest.fixture
def renderer():
    return Renderer(PLAIN, BOARD.corners[:, :2])


def pixel(renderer, image, xyz):
    x, y = np.round(renderer.camera.to_frame(xyz)).astype(int)
    return image[y, x].astype(int)


@pytest.mark.parametrize("bend", [-0.02, 0, 0.06])
def test_a_ray_goes_back_to_its_point(bend):
    camera = Camera((640, 480), 45, 130, 4, 65, bend)
    xyz = np.random.default_rng(0).uniform((-200, -200, 0), (200, 200, 50), (20, 3))
    assert np.allclose(camera.to_table(camera.to_frame(xyz), xyz[:, 2]), xyz[:, :2])


def test_the_view_fills_the_frame(renderer):
    corners = renderer.camera.to_frame(BOARD.corners)
    assert (np.ptp(corners, axis=0) / PLAIN.frame_wh).max() == pytest.approx(PLAIN.fill, abs=0.01)
    assert cv2.contourArea(corners.astype(np.float32), oriented=True) > 0  # not mirrored


def test_print_on_a_folded_board_lands_where_the_truth_says(renderer):
    picture = BOARD.picture.copy()
    cv2.circle(picture, (110, 60), 5, (0, 0, 255), -1)
    board = replace(BOARD, picture=picture, angle=10, fold=8)
    image = renderer.render(Scene(board)).astype(int)
    spot = np.argwhere(image[..., 2] - image[..., 1] > 120).mean(axis=0)[::-1]
    assert np.allclose(spot, renderer.camera.to_frame(board.to_table((110, 60))), atol=0.5)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_stands_on_its_spot_in_its_paint(renderer, shape):
    horse = PieceSet.random(1, shape=shape, size=20).stand("blue", (30, 10), heading=25)
    image = renderer.render(Scene(BOARD, pieces=(horse,))).astype(int)
    empty = renderer.render(Scene(BOARD)).astype(int)
    painted = np.argwhere((image[..., 0] - image[..., 2] > 25) & (image != empty).any(axis=2))[:, ::-1]
    foot = renderer.camera.to_frame(horse.xy)
    assert len(painted) > 80
    assert abs(painted[:, 0].mean() - foot[0]) < 8
    assert painted[:, 1].mean() < foot[1] < painted[:, 1].max() + 3  # it leans away from the camera


def test_truth_says_what_hides_what(renderer):
    horses = PieceSet.random(1, shape="peg", size=14)
    hand = Hand(HandLook.random(1), (-60, 0), (-600, 0), lift=5, grip=0)
    pieces = (horses.stand("red", (100, 50)), horses.stand("blue", (-150, -10)))
    truth = renderer.truth(Scene(BOARD, pieces=pieces, hands=(hand,), glare=(Glare((60, -60), 30, 1.1),)))
    assert truth.visible.tolist() == [1, 0]
    assert pixel(renderer, truth.cover, (60, -60))
    assert not pixel(renderer, truth.hand, (60, -60))
    assert truth.hand.any()


def test_a_shade_darkens_only_its_side(renderer):
    image = renderer.render(Scene(BOARD, shades=(Shade((0, 0), heading=0, depth=0.5, softness=10),)))
    assert pixel(renderer, image, (100, 0))[1] == pytest.approx(100, abs=4)
    assert pixel(renderer, image, (-100, 0))[1] == pytest.approx(200, abs=4)


def test_kept_layers_never_show_an_earlier_scene(renderer):
    horses = PieceSet.random(2)
    first = Scene(BOARD, pieces=(horses.stand("red", (0, 0)),), hands=(Hand(HandLook.random(0), (0, 0), (0, 500)),))
    for scene in (
        first,
        replace(first, pieces=(horses.stand("red", (-80, -40)),)),
        replace(first, board=replace(BOARD, angle=3)),
        replace(first, hands=(), light=(0.5, 0.6, 0.7)),
    ):
        assert np.array_equal(renderer.render(scene), Renderer(PLAIN, BOARD.corners[:, :2]).render(scene))


def test_fixing_one_field_of_a_room_keeps_the_rest():
    assert Room.random(5, tilt=3) == replace(Room.random(5), tilt=3)
    assert Room.random(5) != Room.random(6)


@pytest.mark.parametrize("jpeg", [None, 80])
def test_a_video_drawn_in_patches_equals_its_frames_drawn_whole(jpeg):
    room = replace(PLAIN, noise=3, blur=1.1, sharpen=0.5, jpeg=jpeg)
    renderer, look = Renderer(room, BOARD.corners[:, :2]), HandLook.random(0)
    card = Flat(np.full((30, 20, 3), 60, np.uint8), (20, 90), 60, lift=30)
    fan = Fan(Hand(look, (20, 120), (20, 800)), (card,))
    for take, x in ((0, -90), (1, -20), (0, 60), (1, 60), (0, 70)):
        scene = Scene(
            BOARD,
            cards=(replace(card, xy=(x, -40), lift=0),),
            hands=(Hand(look, (x, 0), (-500, 400), smear=(9, 0)),),
            fans=(replace(fan, sway=(x / 4, -x / 3)),),
            heads=(Head(look, (0.1, 0.1, 0.1), (150 + x, 0), 0, 90),) if x < 70 else (),
        )
        assert np.array_equal(renderer.render(scene, take), Renderer(room, BOARD.corners[:, :2]).render(scene, take))


@pytest.mark.parametrize("amount", ["tremble_px", "drift_px", "hand_px", "breathing_px"])
def test_a_shaking_picture_is_where_its_homography_says(amount):
    picture = BOARD.picture.copy()
    cv2.circle(picture, (40, 40), 5, (0, 0, 255), -1)
    board, shake = replace(BOARD, picture=picture), Shake(**{amount: 20})
    renderer = Renderer(replace(PLAIN, shake=shake), BOARD.corners[:, :2])

    def dot(time):
        image = renderer.render(Scene(board), 0, time).astype(int)
        return np.argwhere(image[..., 2] - image[..., 1] > 120).mean(axis=0)[::-1]

    steady, times = dot(None), (0.3, 2.1, 47.0)
    expected = [cv2.perspectiveTransform(steady[None, None], shake.homography(t, PLAIN.frame_wh))[0, 0] for t in times]
    assert np.allclose([dot(time) for time in times], expected, atol=0.5)
    assert 2 < np.abs(expected - steady).max() <= 20


def test_flicker_is_bands_that_roll():
    renderer = Renderer(replace(PLAIN, flicker=0.2), BOARD.corners[:, :2])
    steady, one, other = (renderer.render(Scene(BOARD), 0, time).sum(axis=(1, 2)) for time in (None, 0, 0.3))
    assert ((one / steady).min(), (one / steady).max()) == pytest.approx((0.8, 1), abs=0.02)
    assert np.abs(one / other - 1).max() > 0.03

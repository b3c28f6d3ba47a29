import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import VideoFile
from vision.geometry import project
from vision.motion import Stillness
from vision.reading import Frame
from vision.steadying import Steadier


@pytest.fixture(scope="module")
def table():
    return next(VideoFile(samples.RACE).frames()).image


def test_a_camera_on_a_stand_is_left_alone_while_an_arm_crosses_the_table(table):
    steadier = Steadier()
    for tick in range(20):
        frame = Frame(tick / 8, cv2.line(table.copy(), (0, 300), (50 * tick, 300 + 9 * tick), (60, 40, 150), 130))
        assert steadier.steady(frame)[0] is frame


def test_a_board_that_has_been_pushed_does_not_pull_the_picture_to_and_fro(table):
    pushed, half = table.copy(), table.shape[1] // 2
    pushed[:, :half] = np.roll(table, 6, axis=0)[:, :half]
    steadier, shifts = Steadier(), []
    for tick in range(12):
        image = (pushed if tick else table).copy()
        if tick > 2:  # an arm hides the one and then the other
            image[:, half * (tick % 2) :][:, : half * 4 // 5] = 90
        steadier.steady(Frame(tick / 8, image))
        if tick == 2:
            steadier.take_as_fixed()
        shifts.append(project(steadier.to_camera, np.array([half, 300]))[0])
    assert np.ptp(shifts[2:], axis=0).max() < 1


def test_a_hand_held_camera_shows_a_table_that_holds_still(table):
    height, width = table.shape[:2]
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    steadier, stillness, rng = Steadier(), Stillness(), np.random.default_rng(0)
    inner = np.add(corners * 0.6, (0.2 * width, 0.2 * height))
    for tick in range(24):
        shake = cv2.getPerspectiveTransform(corners, corners + np.float32(rng.uniform(-20, 20, (4, 2)) * (tick > 0)))
        image = cv2.warpPerspective(table, shake, (width, height), borderMode=cv2.BORDER_REPLICATE)
        frame, small = steadier.steady(Frame(tick / 8, image))
        moving = stillness.update(frame, small, steadier.slack_px).still_for[10:-10, 10:-10] == 0
        assert np.abs(project(steadier.to_camera, inner) - project(shake, inner)).max() < 1.5
        assert tick == 0 or moving.mean() < 0.01
        assert cv2.absdiff(frame.around(inner, 0), table)[int(inner[0, 1]) : int(inner[2, 1]), width // 2].mean() < 6

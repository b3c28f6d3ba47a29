import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from tools.simulator.artwork import random_edition
from vision.board.finder import BoardFinder
from vision.board.watcher import BoardWatcher
from vision.geometry import project
from vision.motion import Stillness
from vision.reading import Frame
from vision.steadying import Steadier

FPS = 8


@pytest.fixture(scope="module")
def table():
    return next(VideoFile(samples.RACE).frames()).image


class CountingFinder(BoardFinder):
    def __init__(self, edition):
        super().__init__({track.name: track.picture for track in edition.tracks})
        self.searches = []

    def find(self, image, last=None, thorough=True):
        self.searches.append(thorough)
        return super().find(image, last, thorough)


def outlines(watcher, images):
    """For each picture, the board's corners in it, or None while it is lost."""
    steadier, stillness = Steadier(), Stillness()
    for tick, image in enumerate(images):
        frame, small = steadier.steady(Frame(tick / FPS, image))
        watcher.see(frame, stillness.update(frame, small, steadier.slack_px))
        yield None if watcher.lost else project(steadier.to_camera, watcher.board.corners_xy)


def carried(table, degrees):
    """The camera is walked round the table, too fast to be steadied: the pictures, and each one's homography."""
    height, width = table.shape[:2]
    turns = [np.vstack([cv2.getRotationMatrix2D((width / 2, height / 2), each, 1), (0, 0, 1)]) for each in degrees]
    return [cv2.warpPerspective(table, turn, (width, height), borderMode=cv2.BORDER_REFLECT) for turn in turns], turns


@pytest.mark.slow
def test_a_carried_camera_never_shows_a_stale_outline_and_finds_the_board_at_rest(table):
    images, turns = carried(table, [0] * 3 + list(range(15, 181, 15)) + [180] * 3 * FPS)
    seen = list(outlines(BoardWatcher(CountingFinder(default_edition())), images))
    errors = [np.abs(xy - project(turn, seen[0])).max() for xy, turn in zip(seen, turns, strict=True) if xy is not None]
    assert max(errors) < 12
    assert all(xy is not None for xy in seen[-FPS:])


def test_a_board_that_is_taken_away_is_lost_in_that_frame_and_back_as_soon_as_it_shows(table):
    watcher = BoardWatcher(CountingFinder(default_edition()))
    (corners,) = outlines(watcher, [table])
    covered = cv2.fillConvexPoly(table.copy(), corners.astype(np.int32), (70, 90, 120))
    seen = outlines(watcher, [table, covered, covered, table])
    assert [xy is not None for xy in seen] == [True, False, False, True]


def test_tapped_corners_are_dropped_when_the_camera_is_aimed_anew(table):
    (corners,) = outlines(BoardWatcher(CountingFinder(default_edition())), [table])
    plain = np.full((400, 600, 3), 200, np.uint8)
    watcher = BoardWatcher(BoardFinder({"a": plain}))
    watcher.pin(table, corners)
    images = [table, table, table // 2, *carried(table, [40, 40])[0]]
    assert [xy is not None for xy in outlines(watcher, images)] == [True, True, True, False, False]


@pytest.mark.slow
def test_a_failed_search_backs_off(table):
    finder = CountingFinder(random_edition(1_000_002, tracks=1))
    small = cv2.resize(table, (480, 270))
    assert not any(xy is not None for xy in outlines(BoardWatcher(finder), [small] * 45 * FPS))
    assert finder.searches.count(True) == 1 and finder.searches.count(False) <= 8


def test_a_board_that_is_laid_after_a_long_wait_is_found_within_seconds(table):
    small = cv2.resize(table, (640, 360))
    empty = np.full_like(small, 90)
    seen = list(outlines(BoardWatcher(CountingFinder(default_edition())), [empty] * 20 * FPS + [small] * 3 * FPS))
    assert seen[-1] is not None

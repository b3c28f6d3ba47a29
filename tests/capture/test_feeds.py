import queue
import threading
import time

import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture import feeds, streams
from derby.capture.feeds import BrowserFeed, CaptureFeed, FileFeed
from derby.capture.screen import Screen
from derby.capture.video import SourceError, VideoFile
from tools.simulator.phone import PhoneStream


def grey(level, height=48, width=64):
    return np.full((height, width, 3), level, np.uint8)


def jpeg(level):
    return cv2.imencode(".jpg", grey(level))[1].tobytes()


def read_until(feed, condition):
    """Keep reading, as the camera loop does, until condition(frame or None) holds."""
    deadline = time.monotonic() + 60
    while not condition(frame := feed.next(lambda time: True)):
        assert time.monotonic() < deadline, feed.status
    return frame


class Camera:
    """Gives one frame for each level put in `coming`, or with `repeats`, the same frame for ever."""

    def __init__(self, repeats=None):
        self.coming, self.repeats = queue.Queue(), repeats
        self.level, self.converted, self.released = repeats, 0, False
        self.waiting = threading.Semaphore(0)

    def grab(self):
        if self.repeats is None:
            self.waiting.release()
            self.level = self.coming.get()
        else:
            time.sleep(0.005)
        return self.level is not None

    def retrieve(self):
        self.converted += 1
        return True, grey(self.level)

    def release(self):
        self.released = True


@pytest.fixture
def capture_feed():
    opened = []

    def make(opener, frozen_after=1000.0):
        opened.append(CaptureFeed("Desk", opener, Screen(), frozen_after))
        return opened[-1]

    yield make
    for feed in opened:
        feed.close()


def test_a_slow_camera_shows_progress_and_a_busy_one_is_tried_again(capture_feed):
    answers = queue.Queue()

    def opener():
        if isinstance(answer := answers.get(), SourceError):
            raise answer
        return answer

    feed = capture_feed(opener)
    assert feed.status.state == "opening"
    assert feed.status.text.startswith("Desk is starting…")
    answers.put(SourceError("Desk is busy."))
    read_until(feed, lambda _: feed.status.text == "Desk is busy. Trying again…")
    answers.put(Camera(repeats=7))
    assert read_until(feed, bool).image[0, 0, 0] == 7


def test_a_camera_that_hangs_is_reported_and_used_if_it_answers_after_all(capture_feed, monkeypatch):
    answers = queue.Queue()
    feed = capture_feed(answers.get)
    monkeypatch.setattr(feeds, "OPEN_PATIENCE_S", 0.0)
    read_until(feed, lambda _: feed.status.text.startswith("Desk does not answer."))
    answers.put(Camera(repeats=7))
    read_until(feed, lambda frame: frame and feed.status.state == "live")


def test_a_camera_that_repeats_its_last_frame_is_reported_and_reopened(capture_feed):
    unplugged, replugged = Camera(repeats=1), queue.Queue()
    replugged.put(unplugged)
    feed = capture_feed(replugged.get, frozen_after=0.1)
    read_until(feed, lambda _: unplugged.released)
    assert feed.status.state in ("frozen", "lost")
    assert feed.status.text.startswith("Desk")
    working = Camera()
    replugged.put(working)

    def noisy(frame):
        working.coming.put(2 + working.converted % 200)
        return frame and frame.image[0, 0, 0] > 1 and feed.status.state == "live"

    read_until(feed, noisy)


def test_a_still_table_that_looks_frozen_is_still_read(capture_feed):
    feed = capture_feed(lambda: Camera(repeats=9), frozen_after=0.05)
    read_until(feed, lambda _: feed.status.state == "frozen")
    for _ in range(20):
        assert read_until(feed, bool).image[0, 0, 0] == 9


def test_a_stream_that_stalls_is_reported_and_comes_back(capture_feed, monkeypatch, capfd):
    monkeypatch.setattr(streams, "TIMEOUT_S", 2.0)
    monkeypatch.setattr(feeds, "STALL_S", 1.0)
    with PhoneStream(jpeg(50), fps=60) as phone:
        feed = capture_feed(lambda: streams.open_stream(f"http://me:hunter2@{phone.address}/video"))
        before = read_until(feed, bool)
        assert np.array_equal(before.image, grey(50))
        phone.stalled = True
        read_until(feed, lambda _: feed.status.state == "lost" and phone.connections > 1)
        assert "hunter2" not in feed.status.text
        phone.play([jpeg(200)])
        phone.stalled = False
        after = read_until(feed, lambda frame: frame and frame.image[0, 0, 0] == 200)
        feed.close()
    assert after.time - before.time > 2  # the referee can tell that there was a gap
    assert "hunter2" not in "".join(capfd.readouterr())


def test_frames_that_come_while_the_reader_is_busy_are_dropped_unconverted(capture_feed):
    camera = Camera()
    feed = capture_feed(lambda: camera)
    for level in range(100):
        camera.coming.put(level)
    for _ in range(101):
        assert camera.waiting.acquire(timeout=30)
    assert camera.converted == 0
    frame = read_until(feed, lambda frame: frame or camera.coming.put(200))
    assert frame.image[0, 0, 0] == 200


def test_only_one_tab_sends_its_camera(monkeypatch):
    screen = Screen()
    screen.look(0, 0)
    feed = BrowserFeed(screen)
    monkeypatch.setattr(screen, "wants_frame", lambda: True)
    monkeypatch.setattr(feeds, "SENDER_PATIENCE_S", 1000)
    assert feed.receive("first", jpeg(10))
    assert not feed.receive("second", jpeg(90))
    assert feed.receive("first", b"not a picture")
    assert screen.still()[0, 0, 0] == 10
    monkeypatch.setattr(feeds, "SENDER_PATIENCE_S", -1)
    assert feed.receive("second", jpeg(90))
    assert screen.still()[0, 0, 0] == 90


def test_a_file_waits_for_its_clock_but_skips_nothing_for_a_slow_reader(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(feeds, "monotonic", lambda: clock[0])
    monkeypatch.setattr(feeds, "sleep", lambda seconds: clock.append(clock.pop() + seconds))

    def play(reading_takes, speed=1.0):
        feed, times, clock[0] = FileFeed(VideoFile(samples.RACE), Screen()), [], 0.0
        feed.speed = speed
        while feed.position < 1.99:
            if frame := feed.next(lambda time: round(time * 15) % 3 == 0):
                times.append(frame.time)
                clock[0] += reading_takes if frame.time < 1.9 else 0
        feed.close()
        return times, clock[0]

    times, took = play(0.01)
    assert times == pytest.approx(np.arange(11) / 5)
    assert took == pytest.approx(2)
    assert play(0.01, speed=4) == (times, pytest.approx(0.5))
    assert play(3.0) == (times, pytest.approx(30))


def test_the_screen_keeps_one_picture_and_encodes_it_once():
    screen = Screen()
    assert not screen.wants_frame()
    for level in range(50):
        screen.show(grey(level, 1080, 1920))
    serial, first = screen.look(-1, 0)
    assert screen.look(-1, 0)[1] is first
    assert np.array_equal(cv2.imdecode(np.frombuffer(first, np.uint8), 1), grey(49, 540, 960))
    assert screen.look(serial, 0) == (serial, b"")

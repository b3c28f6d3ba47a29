"""Stand-ins for OpenCV's three camera back ends. Each behaves as its source does, on a clock that only they move."""

import math

import cv2
import numpy as np

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
WIDTH, HEIGHT, FPS, FOURCC = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS, cv2.CAP_PROP_FOURCC
UNCOMPRESSED_FPS = {640: 30, 1280: 10, 1920: 5}  # by width: what USB 2 carries


class UsbCamera:
    def __init__(self, compresses=True, opens=True, wakes_after=0.0):
        self.now = 0.0
        self.compresses, self.opens, self.awake_at = compresses, opens, wakes_after
        self.width, self.compressed, self.asked_fps = 640, False, 30
        self.plugged_in, self.released = True, False
        self.frames = 0

    @property
    def fps(self):
        return min(self.asked_fps, 30 if self.compressed else UNCOMPRESSED_FPS[self.width])

    def die(self):
        self.awake_at = math.inf

    def wait(self, timeout):
        due = max(self.awake_at, self.now + 1 / self.fps)
        came = due - self.now <= timeout
        self.now = due if came else self.now + timeout
        self.frames += came
        return came

    def isOpened(self):
        return self.opens

    def retrieve(self):
        return True, np.full((9, 16, 3), self.frames % 256, np.uint8)

    def release(self):
        self.released = True


class DirectShow(UsbCamera):
    """cap_dshow.cpp: each setting restarts the camera, uncompressed unless that setting is the FOURCC."""

    back_end = cv2.CAP_DSHOW

    def set(self, name, value):
        if name == WIDTH:
            self.next_width = value
            return
        self.width = self.next_width if name == HEIGHT else self.width
        self.asked_fps = value if name == FPS else self.asked_fps
        self.compressed = self.compresses and (name, value) == (FOURCC, MJPG)

    def get(self, name):
        return {FPS: self.asked_fps}[name]

    def grab(self):
        """Never waits, and tells of an unplugging only once."""
        if not self.plugged_in:
            self.plugged_in = True
            self.die()
            return False
        return True

    def retrieve(self):
        return super().retrieve() if self.wait(1.0) else (False, None)

    def read(self):
        return self.retrieve() if self.grab() else (False, None)


class AVFoundation(UsbCamera):
    """cap_avfoundation_mac.mm: the system chooses the compression, and `grab` gives up after a second."""

    back_end = cv2.CAP_AVFOUNDATION

    def set(self, name, value):
        self.width = value if name == WIDTH else self.width
        self.compressed = self.compresses

    def grab(self):
        return self.wait(1.0)


class V4L2(UsbCamera):
    """cap_v4l.cpp: after each setting it asks again for the rate that it was last granted."""

    back_end = cv2.CAP_V4L2

    def set(self, name, value):
        self.width = value if name == WIDTH else self.width
        self.compressed = self.compresses and value == MJPG if name == FOURCC else self.compressed
        self.asked_fps = value if name == FPS else self.asked_fps
        self.asked_fps = self.fps

    def grab(self):
        return self.plugged_in and self.wait(10.0)

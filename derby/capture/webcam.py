"""One of this computer's cameras, made to behave alike on each of OpenCV's back ends."""

from time import monotonic

import cv2

from vision.reading import Picture

SIZES_WH = ((1920, 1080), (1280, 720))  # the best first
ASKED_FPS = 30
MIN_FPS = 10  # uncompressed 1080p over USB 2 comes at 5, too few to tell a passing hand from a table at rest
TIMED_FRAMES = 8  # a quarter of a second at 30, and under two at 5
WARM_UP_FRAMES = 2  # the first may have waited in a buffer, and come at once
FRAME_PATIENCE_S = 5.0  # a camera that is waking up can take several seconds over its first frame
REFUSED_S = 0.5  # a failure sooner than this is a refusal; DirectShow and AVFoundation time out after 1 s
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class Webcam:
    """`grab` waits for a new frame, and fails only if the camera is gone or silent."""

    def __init__(self, index: int, back_end: int) -> None:
        self._capture = cv2.VideoCapture(index, back_end)
        self._direct_show = back_end == cv2.CAP_DSHOW
        self._image: Picture | None = None

    def start(self) -> bool:
        """Choose the largest size whose frames really come fast enough. False if none come."""
        fps = 0.0
        for width, height in SIZES_WH if self._capture.isOpened() else ():
            self._ask_for(width, height)
            if (fps := self._timed_fps()) >= MIN_FPS:
                break
        return fps > 0

    def grab(self) -> bool:
        deadline = monotonic() + FRAME_PATIENCE_S
        while (asked_at := monotonic()) < deadline:
            if self._wait_for_frame():
                return True
            if monotonic() - asked_at < REFUSED_S:
                break
        return False

    def retrieve(self) -> tuple[bool, Picture | None]:
        return (self._image is not None, self._image) if self._direct_show else self._capture.retrieve()

    def release(self) -> None:
        self._capture.release()

    def _wait_for_frame(self) -> bool:
        if not self._direct_show:
            return self._capture.grab()
        # DirectShow's `grab` only checks that the camera is plugged in. The waiting is done by `retrieve`.
        came, self._image = self._capture.read()
        return came

    def _ask_for(self, width: int, height: int) -> None:
        compression = [(cv2.CAP_PROP_FOURCC, MJPG)]
        mode = [(cv2.CAP_PROP_FRAME_WIDTH, width), (cv2.CAP_PROP_FRAME_HEIGHT, height), (cv2.CAP_PROP_FPS, ASKED_FPS)]
        # DirectShow forgets the compression at each change of size or rate. V4L2 remembers the rate that it was
        # granted, which would be the uncompressed one.
        for name, value in mode + compression if self._direct_show else compression + mode:
            self._capture.set(name, value)

    def _timed_fps(self) -> float:
        """0 if the frames stop. `CAP_PROP_FPS` is no use: DirectShow repeats the rate that was asked for."""
        if not all(self.grab() for _ in range(WARM_UP_FRAMES)):
            return 0.0
        began = monotonic()
        if not all(self.grab() for _ in range(TIMED_FRAMES)):
            return 0.0
        return TIMED_FRAMES / max(monotonic() - began, 1e-3)  # Windows' clock may not have ticked

"""The newest picture, for whoever is looking."""

import math
import threading
from time import monotonic

import cv2

from vision.reading import Picture

SHOWN_FPS = 15.0  # smooth enough for hands, at half the cost of a camera's 30
SHOWN_SIDE_PX = 1280  # larger frames are halved until they fit: the cheapest clean way to shrink
JPEG_QUALITY = 80
LINGER_S = 1.5  # frames are still converted for this long after the last look


class Screen:
    """Holds one picture, and encodes it at most once however many look. With nobody looking it costs nothing."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._encoding = threading.Lock()
        self._image: Picture | None = None
        self._serial = 0
        self._encoded = (0, b"")
        self._shown_at = -math.inf
        self._looked_at = -math.inf

    @property
    def unwatched_for(self) -> float:
        return monotonic() - self._looked_at

    def attend(self) -> None:
        """Somebody is looking, though not at this copy of the picture."""
        self._looked_at = monotonic()

    def wants_frame(self) -> bool:
        # Three quarters of the interval, or jitter would turn every second frame of 30 into every third.
        return self.unwatched_for < LINGER_S and monotonic() - self._shown_at > 0.75 / SHOWN_FPS

    def show(self, image: Picture | None) -> None:
        with self._changed:
            self._image, self._shown_at = image, monotonic()
            self._serial += 1
            self._changed.notify_all()

    def still(self) -> Picture | None:
        """The newest picture at full size."""
        image = self._image
        return None if image is None else image.copy()

    def look(self, after: int, timeout: float) -> tuple[int, bytes]:
        """The number and JPEG of the newest picture, once it is not number `after`. No bytes if there is none."""
        self.attend()
        with self._changed:
            self._changed.wait_for(lambda: self._serial != after, timeout)
            serial, image = self._serial, self._image
        if serial == after or image is None:
            return serial, b""
        with self._encoding:
            if self._encoded[0] < serial:
                while max(image.shape[:2]) > SHOWN_SIDE_PX:
                    image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
                self._encoded = (serial, jpeg.tobytes())
            return self._encoded

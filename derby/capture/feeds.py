"""Frames as they happen: from a camera, a stream, a browser, or a file played at its own speed."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Literal, Protocol

import cv2
import numpy as np

from derby.capture.screen import SHOWN_FPS, Screen
from derby.capture.video import Recording, SourceError
from derby.language import N_
from vision.reading import Array, Frame, Picture

Wanted = Callable[[float], bool]

WAIT_S = 0.2  # the longest that `next` keeps its caller from other work
STALL_S = 2.5  # without a frame for this long, a live source is reported as lost
RETRY_S = 1.0
OPEN_PATIENCE_S = 25.0  # DirectShow restarts a camera for each setting, and two sizes may be tried
SENDER_PATIENCE_S = 4.0  # after which another tab may send its camera instead
CATCH_UP_S = 0.5  # a file that fell further behind than this slows down instead of racing after the clock
HELD_FPS = 8.0


@dataclass(frozen=True)
class Status:
    state: Literal["opening", "live", "frozen", "lost", "ended"]
    text: str = ""


class Capture(Protocol):
    """As much of OpenCV's `VideoCapture` as a feed uses. `grab` must wait for a new frame."""

    def grab(self) -> bool: ...

    def retrieve(self) -> tuple[bool, Array | None]: ...

    def release(self) -> None: ...


def _decoded(data: Array | None) -> Picture | None:
    """A source gives either a picture or the bytes of a JPEG."""
    if data is None or data.size == 0:
        return None
    return data if data.ndim == 3 else cv2.imdecode(data, cv2.IMREAD_COLOR)


class Feed(ABC):
    """Gives frames to one reader, and shows them on a screen while anybody looks at it."""

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    @abstractmethod
    def position(self) -> float:
        """The time that a frame would have now."""

    @abstractmethod
    def next(self, wanted: Wanted) -> Frame | None:
        """The next frame whose time is wanted, or None if there is none for the moment."""

    @abstractmethod
    def close(self) -> None: ...


class LiveFeed(Feed):
    """A frame that comes while the reader is busy is dropped unconverted, so nothing queues and nothing lags."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._handover = threading.Condition()
        self._wanted: Wanted | None = None  # set only while the reader waits
        self._frame: Frame | None = None
        self._closed = threading.Event()
        self._began = monotonic()
        self._last_frame_at: float | None = None

    @property
    def position(self) -> float:
        return monotonic() - self._began

    def next(self, wanted: Wanted) -> Frame | None:
        with self._handover:
            self._wanted = wanted
            self._handover.wait_for(lambda: self._frame is not None, WAIT_S)
            frame, self._frame, self._wanted = self._frame, None, None
        return frame

    def close(self) -> None:
        self._closed.set()

    @property
    def _flowing(self) -> bool:
        return self._last_frame_at is not None and monotonic() - self._last_frame_at < STALL_S

    def _offer(self, convert: Callable[[], Picture | None]) -> Picture | None:
        """A frame has come. Convert it only if the reader or the screen has a use for it."""
        self._last_frame_at = monotonic()
        time = self._last_frame_at - self._began
        with self._handover:
            to_read = self._wanted is not None and self._wanted(time)
        if not (to_read or self._screen.wants_frame()) or (image := convert()) is None:
            return None
        if not self._closed.is_set():
            self._screen.show(image)
        if to_read:
            with self._handover:
                self._frame = Frame(time, image) if self._wanted else None  # the reader may have given up
                self._handover.notify()
        return image


class CaptureFeed(LiveFeed):
    """A camera or stream, reopened for as long as it takes whenever it fails.

    An unplugged camera may repeat its last frame. After `frozen_after` seconds of that it is reported and reopened,
    but its frames are still passed on: a compressed stream of a still table can look just the same.
    """

    def __init__(self, name: str, opener: Callable[[], Capture], screen: Screen, frozen_after: float) -> None:
        super().__init__(screen)
        self._name, self._opener, self._frozen_after = name, opener, frozen_after
        self.problem = ""  # why the last attempt to open it failed
        self._opening_since = math.inf
        self._sample: Picture | None = None
        self._changed_at = monotonic()
        self._reopened_frozen = False
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        if self._flowing and self._reopened_frozen:
            return Status(
                "frozen",
                N_("{source} keeps sending the very same picture. Is it still connected?").format(source=self._name),
            )
        if self._flowing:
            return Status("live")
        if monotonic() - self._opening_since > OPEN_PATIENCE_S:
            return Status(
                "lost",
                N_("{source} does not answer. Connect it again, or choose another source.").format(source=self._name),
            )
        if self.problem:
            return Status("lost", N_("{problem} Trying again…").format(problem=self.problem))
        if self._last_frame_at is None:
            starting = N_("{source} is starting… {count} s")
            return Status("opening", starting.format(source=self._name, count=round(monotonic() - self._began)))
        return Status("lost", N_("{source} has stopped sending pictures. Reconnecting…").format(source=self._name))

    def close(self) -> None:
        super().close()
        self._thread.join(RETRY_S)  # so that the device is free for whoever opens it next

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                capture = self._open()
            except SourceError as error:
                self.problem = str(error)
                self._closed.wait(RETRY_S)
                continue
            self.problem = ""
            try:
                failed = self._read(capture)
            except cv2.error:
                failed = True
            finally:
                capture.release()
            if failed:
                self._closed.wait(RETRY_S)

    def _open(self) -> Capture:
        """An attempt that hangs is waited for: DirectShow would share its state with a second one."""
        self._opening_since = monotonic()
        try:
            return self._opener()
        finally:
            self._opening_since = math.inf

    def _read(self, capture: Capture) -> bool:
        """Read until the capture fails (True), freezes or is closed."""
        opened_at = monotonic()
        while not self._closed.is_set():
            if not capture.grab():
                return True
            image = self._offer(lambda: _decoded(capture.retrieve()[1]))
            if image is None:
                continue
            sample, now = image[::8, ::8], monotonic()
            if self._sample is None or not np.array_equal(sample, self._sample):
                self._sample, self._changed_at, self._reopened_frozen = sample.copy(), now, False
            same_for = now - self._changed_at
            # Each reopening that changes nothing doubles the wait before the next.
            if same_for > max(self._frozen_after, 2 * (opened_at - self._changed_at)):
                self._reopened_frozen = True
                break
        return False


class BrowserFeed(LiveFeed):
    """JPEG frames sent by one browser tab at a time."""

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._sender = ""
        self._problem = ""

    @property
    def status(self) -> Status:
        if self._flowing:
            return Status("live")
        if self._problem:
            return Status("lost", self._problem)
        if self._last_frame_at is None:
            return Status("opening", N_("Allow this page to use the camera when the browser asks."))
        return Status("lost", N_("The browser's camera has stopped sending pictures. Reconnecting…"))

    @property
    def sender(self) -> str:
        """The tab whose frames are taken. Empty if any may start sending."""
        silent = self._last_frame_at is None or monotonic() - self._last_frame_at > SENDER_PATIENCE_S
        return "" if silent else self._sender

    def receive(self, sender: str, jpeg: bytes) -> bool:
        """Take in a frame. False tells the sender to stop."""
        if self._closed.is_set() or self.sender not in ("", sender):
            return False
        self._sender, self._problem = sender, ""
        self._offer(lambda: _decoded(np.frombuffer(jpeg, np.uint8)))
        return True

    def report(self, problem: str) -> None:
        self._problem = problem


class FileFeed(Feed):
    """A video at `speed` times its own pace. It slows down rather than skip a wanted frame, so that what is read
    never depends on how busy the computer is. With `hold`, it stays on its first picture."""

    def __init__(self, video: Recording, screen: Screen, start: float = 0.0, hold: bool = False) -> None:
        self.video = video
        self.speed = 1.0
        self._position = start
        self._screen, self._hold = screen, hold
        self._frames = video.frames(self._pace, start, 1 / SHOWN_FPS)
        self._wanted: Wanted = lambda time: False
        self._to_read = False
        self._due: float | None = None
        self._held: Frame | None = None
        self._ended = False

    @property
    def status(self) -> Status:
        if not self._ended:
            return Status("live")
        return Status("ended", N_("The video breaks off here.") if self.video.broke_off else N_("The video has ended."))

    @property
    def position(self) -> float:
        return self._position

    def next(self, wanted: Wanted) -> Frame | None:
        if self._held is not None:
            sleep(1 / HELD_FPS)
            self._held = Frame(self._held.time + 1 / HELD_FPS, self._held.image)
            self._screen.show(self._held.image)
            return self._held if wanted(self._held.time) else None
        self._wanted = wanted
        frame = next(self._frames, None)
        if frame is None:
            self._ended = True
            sleep(WAIT_S)
            return None
        self._screen.show(frame.image)
        if self._hold:
            self._held = frame
        return frame if self._to_read else None

    def close(self) -> None:
        self._frames.close()

    def _pace(self, time: float) -> bool:
        """Wait until the frame at `time` is due, and say whether to convert it."""
        now = monotonic()
        step = (time - self._position) / self.speed
        self._due = now if self._due is None else max(self._due + step, now - CATCH_UP_S)
        sleep(max(0.0, self._due - now))
        whole_second = int(time) > int(self._position)  # lets the reader take commands, even if it wants nothing
        self._position = time
        self._to_read = self._wanted(time)
        return self._to_read or self._hold or whole_second or self._screen.wants_frame()

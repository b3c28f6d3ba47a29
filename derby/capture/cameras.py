"""Finding and opening cameras. `feeds` keeps them running."""

import asyncio
import os
import sys
from collections import Counter
from contextlib import suppress

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from derby.capture.video import SourceError
from derby.capture.webcam import Webcam
from derby.language import N_

# OpenCV prints its own complaints. Ours are one clear line instead.
if "OPENCV_LOG_LEVEL" not in os.environ:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

# OpenCV's headless wheel for Windows is built without Media Foundation.
BACK_END = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
SYSTEM_NEWS_S = 0.5  # a camera that is plugged in is listed by the time a hand is back at the mouse


def list_cameras() -> list[str]:
    """The names of this computer's cameras. None is opened."""
    return list(_indices())


def _indices() -> dict[str, int]:
    """Indices change on replugging, so a camera is always looked up by name."""
    try:
        cameras = enumerate_cameras(BACK_END)
    except (OSError, RuntimeError):
        return {}
    seen: Counter[str] = Counter()
    indices = {}
    for camera in cameras:
        name = camera.name or "Camera"
        seen[name] += 1
        indices[name if seen[name] == 1 else f"{name} ({seen[name]})"] = camera.index
    return indices


def take_system_news() -> None:
    """Call from the main thread. Only then does macOS notice cameras come and go, and show its permission prompt."""
    if BACK_END == cv2.CAP_AVFOUNDATION:
        from derby.capture import macos

        macos.run_main_loop()


async def follow_system_news() -> None:
    """For an event loop that occupies the main thread."""
    while True:
        take_system_news()
        await asyncio.sleep(SYSTEM_NEWS_S)


def open_camera(name: str) -> Webcam:
    """Takes seconds, and can't be interrupted. On macOS, OpenCV asks for permission if it has never been asked."""
    index = _indices().get(name)
    if index is None:
        raise SourceError(N_("{name} is not connected. Plug it in, or choose another source.").format(name=name))
    with suppress(cv2.error):
        webcam = Webcam(index, BACK_END)
        started = False
        try:
            if started := webcam.start():
                return webcam
        finally:
            if not started:
                webcam.release()
    raise SourceError(_why_not(name))


def _why_not(name: str) -> str:
    if BACK_END == cv2.CAP_AVFOUNDATION:
        from derby.capture import macos

        silent = N_("{name} gives no picture. Close other programs that use it, or plug it in again.")
        return macos.refusal() or silent.format(name=name)
    if BACK_END == cv2.CAP_DSHOW:
        busy = N_(
            "{name} is busy or forbidden. Close other programs that use it,"
            " or allow desktop apps under Settings > Privacy > Camera."
        )
    else:
        busy = N_(
            "{name} is busy or forbidden. Close other programs that use it, or check that you are in the video group."
        )
    return busy.format(name=name)

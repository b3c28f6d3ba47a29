"""Finding and opening cameras and network streams. `feeds` keeps them running."""

import asyncio
import os
import re
import sys
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from derby.capture.video import SourceError
from derby.capture.webcam import MJPG, Webcam
from derby.language import N_

# FFmpeg and OpenCV print their own complaints, stream passwords included. Ours are one clear line instead.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
if "OPENCV_LOG_LEVEL" not in os.environ:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

# OpenCV's headless wheel for Windows is built without Media Foundation.
BACK_END = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
SYSTEM_NEWS_S = 0.5  # a camera that is plugged in is listed by the time a hand is back at the mouse
STREAM_TIMEOUT_MS = 5000  # longer than a Wi-Fi hiccup or the gap between key frames
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
USUAL_PATH = "/video"  # camera apps show the address of their home page, and keep the stream here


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


def stream_address(typed: str) -> str:
    """The address as FFmpeg wants it. Phone apps often show theirs without the `http://`."""
    url = typed.strip()
    scheme, found, rest = url.partition("://")
    url = f"{scheme.lower()}://{rest}" if found else f"http://{url}"
    try:
        parts = urlsplit(url)
        valid = parts.scheme in STREAM_SCHEMES and parts.hostname and parts.port != 0 and " " not in parts.hostname
    except ValueError:
        valid = False
    if not valid:
        raise SourceError(
            N_("That is not a stream address. It should start with http:// or rtsp:// and name a device.")
        )
    return url


def stream_name(url: str) -> str:
    """What may be shown of an address. Cameras take passwords before the host, in the path and in the query."""
    parts = urlsplit(url)
    if "@" in parts.path + parts.query + parts.fragment:  # what looks like the host may be half a password
        return N_("The stream")
    return N_("The stream at {address}").format(address=parts.netloc.rpartition("@")[2])


def address_to_store(url: str) -> str:
    """The scheme, host and port, if they are enough to open the stream again. Anything more may be a password."""
    bare = re.fullmatch(rf"(https?://[^/@?#]+)(?:/|{USUAL_PATH})?|(\w+://[^/@?#]+)/?", url)
    return bare[1] or bare[2] if bare else ""


def open_stream(url: str) -> cv2.VideoCapture:
    """A web address with no path is tried as it is, and then with `USUAL_PATH`."""
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each further decoder thread adds a frame of lag
    ]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, options)
    parts = urlsplit(url)
    if not capture.isOpened() and parts.scheme in ("http", "https") and parts.path in ("", "/"):
        capture.open(parts._replace(path=USUAL_PATH).geturl(), cv2.CAP_FFMPEG, options)
    if not capture.isOpened():
        capture.release()
        silent = N_("{source} gives no video. Check the address and password, and that the camera app is running.")
        raise SourceError(silent.format(source=stream_name(url)))
    # Each frame of Motion JPEG stands alone, so it can stay compressed until it turns out to be wanted.
    if int(capture.get(cv2.CAP_PROP_FOURCC)) == MJPG:
        capture.set(cv2.CAP_PROP_FORMAT, -1)
    return capture

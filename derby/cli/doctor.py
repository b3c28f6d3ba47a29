"""Whether the installation works. Nothing heavy is imported first, since that may be what is broken."""

import math
import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from derby.storage.files import try_writing
from derby.storage.home import derby_home, make_folder
from models import loader

MODELS = ("horses", "numbers", "places", "tracks", "cards")
TIMED_S = 2.0  # of frames from each camera: ten even from a slow one
LOW_DISK_MB = 100  # room for about ten races with their pictures


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def checks() -> list[Check]:
    return [
        _check("cameras", _cameras),
        _check("video", _video),
        *(_check(f"model {name}", partial(_model, name)) for name in MODELS),
        _check("own edition", _edition),
        _check("home folder", _home),
    ]


def _check(name: str, look: Callable[[], str]) -> Check:
    try:
        return Check(name, True, look())
    except Exception as error:  # whatever goes wrong is the finding
        return Check(name, False, " ".join(str(error).split()) or type(error).__name__)


def _cameras() -> str:
    from derby.capture.cameras import list_cameras

    timings = [_check(name, partial(_frame_rate, name)) for name in list_cameras()]
    report = "; ".join(f"{timing.name}: {timing.detail}" for timing in timings)
    if timings and not any(timing.ok for timing in timings):  # one is enough, and virtual cameras are often idle
        raise OSError(report)
    return report or "none found (a phone, a browser's camera or a video works too)"


def _frame_rate(camera: str) -> str:
    """Counts the frames that a race would be given."""
    from derby.capture import cameras, feeds, screen, webcam

    frames: list[tuple[float, tuple[int, ...]]] = []
    opener = partial(cameras.open_camera, camera)
    with closing(feeds.CaptureFeed(camera, opener, screen.Screen(), frozen_after=math.inf)) as feed:
        while not frames or frames[-1][0] - frames[0][0] < TIMED_S:
            if frame := feed.next(lambda time: True):
                frames.append((frame.time, frame.image.shape))
                continue
            if not frames:  # later it could cost a frame
                cameras.take_system_news()
            if feed.status.state == "lost" or feed.position > 2 * feeds.OPEN_PATIENCE_S:
                raise OSError(feed.problem or "It sends no pictures.")
    (first, _), (last, (height, width, _)) = frames[0], frames[-1]
    fps = (len(frames) - 1) / (last - first)
    advice = " (slow: try more light, or another USB socket)" if round(fps) < webcam.MIN_FPS else ""
    return f"{width} x {height} at {fps:.0f} frames a second{advice}"


def _video() -> str:
    from derby import samples
    from derby.capture.video import VideoFile

    with closing(VideoFile(samples.RACE).frames()) as frames:
        frame = next(frames, None)
    if frame is None or frame.image.min() == frame.image.max():
        raise OSError("The sample race opens, but decodes to no picture.")
    height, width, _ = frame.image.shape
    return f"decodes the sample, {width} x {height}"


def _model(name: str) -> str:
    megabytes = (loader.FOLDER / f"{name}.onnx").stat().st_size / 1e6
    loader.load(name)
    return f"loads, {megabytes:.1f} MB"


def _edition() -> str:
    from derby.editions.library import default_edition

    edition = default_edition()
    return f"{edition.name}, {len(edition.cards)} cards, {len(edition.tracks)} tracks"


def _home() -> str:
    home = derby_home()
    make_folder(home)
    try_writing(home)
    free_mb = shutil.disk_usage(home).free / 1e6
    if free_mb < LOW_DISK_MB:
        raise OSError(f"{home} has only {free_mb:.0f} MB free")
    return f"{home}, {free_mb / 1000:.1f} GB free"

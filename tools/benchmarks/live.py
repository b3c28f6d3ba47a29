"""The camera loop at 1080p and 30 frames a second, with no browser: its share of one core, and its lag.

The sample race is enlarged, given sensor noise, and sent as Motion JPEG: by a stand-in webcam, which like a real one
decodes only the frames that are asked for, and over loopback as a phone's stream.
Lag runs from the moment a frame was taken to the moment the referee has dealt with it.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from derby import samples
from derby.capture.feeds import CaptureFeed, Feed, Wanted
from derby.capture.screen import Screen
from derby.capture.streams import open_stream
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.loop import Live
from derby.live.sources import STREAM_FROZEN_S, Source
from derby.replay.clips.footage import Footage
from derby.replay.clips.keeping import set_clips_on
from tools.simulator.phone import PhoneStream
from vision.reading import Frame, Picture

FPS = 30
FRAME_WH = (1920, 1080)
NOISE = 3.0  # grey levels: a webcam under a living-room lamp


def footage(video: Path, seconds: float) -> list[bytes]:
    rng = np.random.default_rng(0)
    noises = [rng.normal(0, NOISE, (*FRAME_WH[::-1], 1)).repeat(3, axis=2).round().astype(np.int8) for _ in range(7)]
    jpegs: list[bytes] = []
    for count, frame in enumerate(VideoFile(video).frames()):
        if frame.time > seconds:
            break
        image = cv2.add(cv2.resize(frame.image, FRAME_WH), noises[count % len(noises)], dtype=cv2.CV_8U)
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
        jpegs += [jpeg] * (round(frame.time * FPS) + 1 - len(jpegs))
    return jpegs


class Webcam:
    """It never drops a frame, so a reader that falls behind shows as lag."""

    def __init__(self, jpegs: list[bytes]) -> None:
        self.began = time.monotonic()
        self._jpegs, self._index = jpegs, -1

    def grab(self) -> bool:
        self._index += 1
        time.sleep(max(0.0, self.began + self._index / FPS - time.monotonic()))
        return True

    def retrieve(self) -> tuple[bool, Picture]:
        jpeg = self._jpegs[min(self._index, len(self._jpegs) - 1)]
        return True, cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)

    def release(self) -> None:
        pass


class TimedFeed(CaptureFeed):
    """The reader's return for another frame marks the last one as dealt with."""

    def __init__(self, source: "TimedSource", screen: Screen) -> None:
        self._source, self._arrived = source, 0
        self._taken_at = 0.0
        self._in_hand: float | None = None
        super().__init__("Benchmark", source.opener, screen, STREAM_FROZEN_S)

    def _offer(self, convert: Callable[[], Picture | None]) -> Picture | None:
        def timed() -> Picture | None:
            self._taken_at = self._source.began() + (self._arrived - 1) / FPS
            return convert()

        self._arrived += 1
        return super()._offer(timed)

    def next(self, wanted: Wanted) -> Frame | None:
        if self._in_hand is not None:
            self._source.lags.append(time.monotonic() - self._in_hand)
        frame = super().next(wanted)
        self._in_hand = self._taken_at if frame else None
        return frame


@dataclass(frozen=True)
class TimedSource(Source):
    opener: Callable[[], Any] = object
    began: Callable[[], float] = time.monotonic
    lags: list[float] = field(default_factory=list)

    def open(self, screen: Screen, start: float = 0.0, hold: bool = False) -> Feed:
        return TimedFeed(self, screen)


def measure(source: TimedSource, seconds: float, senders_cpu: Callable[[], float] = float) -> None:
    edition, live = default_edition(), Live()
    journal = Journal.create(edition)
    began, cpu = time.monotonic(), time.process_time()
    live.referee(source, edition, journal)
    time.sleep(seconds)
    share = (time.process_time() - cpu - senders_cpu()) / (time.monotonic() - began)
    live.close()
    thirds = ", ".join(f"{np.median(third) * 1000:.0f}" for third in np.array_split(source.lags, 3))
    click.echo(
        f"{source.name}: {share:.0%} of one core; {len(source.lags) / seconds:.1f} frames read a second; "
        f"median lag by thirds {thirds} ms, 95th percentile {np.percentile(source.lags, 95) * 1000:.0f} ms; "
        f"{len(journal.race().turns)} turns; {Footage(journal).size / 1e6:.1f} MB of clips"
    )


@click.command()
@click.option("--seconds", default=60.0, type=click.FloatRange(5, 100))
@click.option("--clips/--no-clips", default=True)
@click.option("--only", type=click.Choice(["webcam", "stream"]))
@click.option("--video", type=Path, default=samples.RACE, help="One of another box shows the cost of seeing no board.")
def main(video: Path, seconds: float, clips: bool, only: str | None) -> None:
    jpegs = footage(video, seconds)
    set_clips_on(clips)
    if only != "stream":
        webcam = Webcam(jpegs)
        measure(TimedSource("camera", "Webcam", lambda: webcam, lambda: webcam.began), seconds)
    if only != "webcam":
        with PhoneStream(jpegs[0], FPS) as phone:
            phone.play(jpegs)
            url = f"http://{phone.address}/video"
            stream = TimedSource("camera", "Stream", lambda: open_stream(url), lambda: phone.connected_at)
            measure(stream, seconds, lambda: phone.cpu_seconds)

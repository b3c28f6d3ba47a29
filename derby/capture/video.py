"""Frames from a video file. See also `cameras` and `streams`."""

import math
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from derby.capture.decoded import LARGEST_SIDE_PX, frame_of, is_mirrored
from derby.language import N_
from vision.reading import Frame

MAX_SIDE_PX = 8192  # 8K video fits
USUAL_FPS = 30.0  # for a file that states no rate
DAMAGED_FRAMES = 3000  # unreadable ones in a row that are stepped over before the file counts as ended
MISSING_END_S = 1.0  # a stated length is a little off even in a whole file
BLOCK_HEAD = 32  # bytes that Matroska puts before a frame, at most
TEXT_CODECS = {"ansi", "bintext", "idf", "xbin"}  # FFmpeg "plays" a text file as a scrolling terminal
INDEXED = {"mp4", "matroska"}  # containers in which seeking is exact
MOST_THREADS = 2  # each holds whole pictures in memory: 40 MB at 4K
REALIGN_S = 1.0  # between chances for the wanted frames to slip onto those that must be decoded anyway
# PyAV 18, the last for Python 3.11, refuses a video whose title is not UTF-8 unless it is told not to.
ANY_TITLE: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}


class SourceError(Exception):
    """A video, camera or stream gives no pictures. Its text is one plain line."""


def printable(path: str | Path) -> str:
    """A file's name or path as text that can be shown and saved. One from an old system may not be UTF-8."""
    try:
        return os.fsencode(path).decode()
    except UnicodeDecodeError:
        return os.fsencode(path).decode("cp1252", "replace")


class VideoFile:
    """A video on disk, checked on opening. `duration` is in seconds, 0 if the file doesn't state it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.name = printable(self.path.name)
        self.broke_off, self.ended_at = False, 0.0
        with self._open() as container:
            stream = _main_stream(container)
            self._fps = float(stream.average_rate or stream.guessed_rate or USUAL_FPS)
            self._count = stream.frames
            self._tick_s = float(stream.time_base or 0)
            self._first_tick = stream.start_time or 0
            stated = (stream.duration or 0) * self._tick_s or (container.duration or 0) / av.time_base
            self.duration: float = max(stated, self._count / self._fps)
            self._check_pictures(container)

    def frames(
        self, wanted: Callable[[float], bool] | None = None, start: float = 0.0, gap_s: float = 0.0, offset: float = 0.0
    ) -> Generator[Frame, None, None]:
        """The frames from second `start` on whose time is `wanted`. The first frame's time is `offset`.

        If none is wanted within `gap_s` of the last, most of those between need not even be decoded.
        Frames share a converter, so only the thread that takes them may ask for their pictures.
        """
        self.broke_off = False
        time, reformatter, thinning = -1 / self._fps, VideoReformatter(), _Thinning(gap_s, self._fps)
        with self._open() as container:
            stream = _main_stream(container)
            _tune(stream.codec_context)
            matroska = "matroska" in container.format.name
            if start > offset and INDEXED & set(container.format.name.split(",")):
                container.seek(self._first_tick + int((start - offset) / self._tick_s), stream=stream)
            for decoded in self._decode(container, thinning):
                stamp = self._seconds(decoded.dts if decoded.pts is None else decoded.pts)
                if stamp is None or stamp <= time:  # raw streams have none
                    stamp = max(0.0, time + (decoded.duration * self._tick_s or 1 / self._fps))
                time = stamp
                if time + offset >= start and (wanted is None or wanted(time + offset)):
                    thinning.given_at = time
                    yield frame_of(decoded, time + offset, reformatter, self._mirrored)
        self.ended_at = offset + time + 1 / self._fps
        # With an uneven frame rate either of the two may be wrong alone.
        self.broke_off = self._read != self._count and time + 1 / self._fps < self.duration - MISSING_END_S
        # A recorder that is killed states no length, but leaves half a frame.
        self.broke_off |= matroska and not self.duration and self.path.stat().st_size - self._bytes_read > BLOCK_HEAD

    def _seconds(self, ticks: int | None) -> float | None:
        return None if ticks is None else (ticks - self._first_tick) * self._tick_s

    def _decode(self, container: InputContainer, thinning: "_Thinning | None" = None) -> Iterator[av.VideoFrame]:
        """Whatever can be read, stepping over damage."""
        stream = _main_stream(container)
        self._read = self._bytes_read = damaged = 0
        try:
            for packet in container.demux(stream) if self.duration else container.demux():
                self._bytes_read = max(self._bytes_read, (packet.pos or 0) + packet.size)
                if not packet.size or packet.stream is not stream:
                    continue
                spare = thinning is not None and thinning.spares(self._seconds(packet.pts))
                stream.codec_context.skip_frame = "NONREF" if spare else "DEFAULT"
                try:
                    yield from stream.decode(packet)
                    self._read, damaged = self._read + 1, 0
                except av.FFmpegError:
                    if (damaged := damaged + 1) > DAMAGED_FRAMES:
                        return
        except av.FFmpegError:
            pass  # the container is damaged from here on, but the decoder still holds frames
        try:
            yield from stream.decode(None)
        except av.FFmpegError:
            return

    def _open(self) -> InputContainer:
        name = self.name
        if self.path.is_dir():
            raise SourceError(N_("{name} is a folder, not a video.").format(name=name))
        if not self.path.is_file():
            raise SourceError(N_("There is no video file at {path}.").format(path=printable(self.path)))
        if not os.access(self.path, os.R_OK):
            raise SourceError(N_("There is no permission to read {name}.").format(name=name))
        if self.path.stat().st_size == 0:
            raise SourceError(N_("{name} is empty.").format(name=name))
        no_video = N_("{name} is not a video, or it was cut short before it was fully saved.").format(name=name)
        try:
            container = av.open(str(self.path.resolve()), **ANY_TITLE)  # an absolute path names no FFmpeg protocol
        except av.FFmpegError as error:
            raise SourceError(no_video) from error
        codec = _main_stream(container).codec_context if container.streams.video else None
        if codec is None or codec.name in TEXT_CODECS:
            container.close()
            raise SourceError(no_video)
        return container

    def _check_pictures(self, container: InputContainer) -> None:
        name, decoder = self.name, _main_stream(container).codec_context
        if max(decoder.width, decoder.height) > MAX_SIDE_PX:
            too_large = N_("{name} is {width} x {height} pixels; the limit is {limit} a side.")
            raise SourceError(
                too_large.format(name=name, width=decoder.width, height=decoder.height, limit=MAX_SIDE_PX)
            )
        pictures = list(islice(self._decode(container), 1 if self._count > 1 else 2))
        if not pictures:
            unreadable = N_("{name} holds no picture that can be read: it is damaged or cut short.")
            raise SourceError(unreadable.format(name=name))
        if len(pictures) == 1 and self._count <= 1:
            raise SourceError(N_("{name} is a single picture, not a video.").format(name=name))
        self._mirrored = is_mirrored(pictures[0])


def _main_stream(container: InputContainer) -> VideoStream:
    """The largest that is no cover art. Cameras may put a small preview first."""

    def merit(stream: VideoStream) -> tuple[bool, int]:
        codec, cover = stream.codec_context, av.stream.Disposition.attached_pic in stream.disposition
        return not cover and stream.frames != 1, codec.width * codec.height if codec else 0

    return max(container.streams.video, key=merit)


def _tune(decoder: VideoCodecContext) -> None:
    """For all but 4K and a phone's HEVC, more threads only cost more CPU time."""
    heavy = decoder.name == "hevc" or max(decoder.width, decoder.height) > LARGEST_SIDE_PX
    decoder.thread_type, decoder.thread_count = "AUTO", MOST_THREADS if heavy else 1


class _Thinning:
    """Tells, in the order of decoding, which frames will not be wanted. The decoder skips those that it can."""

    def __init__(self, gap_s: float, fps: float) -> None:
        self.given_at = 0.0
        self._fps, self._stride = fps, max(1, math.ceil(gap_s * fps - 0.01))
        self._newest = self._realigned_at = 0.0

    def spares(self, time: float | None) -> bool:
        if time is None or self._stride == 1:
            return False
        self._newest = max(self._newest, time)
        # Only with a later frame close by, since an uneven rate may leave this one alone in a long gap.
        if not 0 < round((self._newest - time) * self._fps) <= 2 * self._stride:
            return False
        if round((time - self.given_at) * self._fps) % self._stride:
            return True
        if self._stride % 2 or time - self._realigned_at < REALIGN_S:  # encoders make every second frame dispensable
            return False
        self._realigned_at = time
        return True


class Recording:
    """One video, or several that follow one another, as action cameras split a long one."""

    def __init__(self, paths: Sequence[str | Path]) -> None:
        self._files = [VideoFile(path) for path in paths]
        self.name = recording_name(paths)
        self.duration = sum(file.duration for file in self._files)

    @property
    def broke_off(self) -> bool:
        return self._files[-1].broke_off

    def frames(
        self, wanted: Callable[[float], bool] | None = None, start: float = 0.0, gap_s: float = 0.0
    ) -> Generator[Frame, None, None]:
        """As `VideoFile.frames`, on one clock."""
        offset = 0.0
        for file in self._files:
            yield from file.frames(wanted, start, gap_s, offset)
            offset = file.ended_at


def recording_name(paths: Sequence[str | Path]) -> str:
    return " + ".join(printable(Path(path).name) for path in paths)

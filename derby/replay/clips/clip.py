"""A turn's clip: its frames as an MP4, not encoded again, and where the board lies in each."""

import io
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np

from derby.journal.journal import Journal
from derby.referee.race import Turn
from derby.replay.clips.cutting import Cut, cut_of, shown_at_ms
from derby.replay.clips.footage import Footage, FootageError, Shot

PLACING_BYTES = 9 * 4
_MILLISECOND = Fraction(1, 1000)


@dataclass(frozen=True)
class Clip:
    cut: Cut
    shots: list[Shot]  # the first few may be from before the cut, since decoding has to start at a key frame
    shown_at_ms: list[int]  # each shot's place in the video, and last the video's end
    mp4: bytes

    def frame_at(self, time: float) -> int:
        """The first frame from this second of the race on, or the number of frames if there is none."""
        return sum(shot.time < time for shot in self.shots)

    @property
    def placings(self) -> list[list[float] | None]:
        return [
            np.frombuffer(s.placing, np.float32).tolist() if len(s.placing) == PLACING_BYTES else None
            for s in self.shots
        ]


def clip_of(journal: Journal, turn: Turn) -> Clip | None:
    """None if the turn was not filmed, or its footage is deleted or damaged."""
    cut = cut_of(journal, turn)
    try:
        if cut is None or not (shots := Footage(journal).shots(cut.start, cut.end)):
            return None
        places = shown_at_ms([shot.time for shot in shots])
        return Clip(cut, shots, places, _mp4(shots, places))
    except (FootageError, av.FFmpegError):
        return None


def _mp4(shots: list[Shot], places_ms: list[int]) -> bytes:
    file = io.BytesIO()
    with av.open(io.BytesIO(shots[0].h264), "r", "h264") as first, av.open(file, "w", "mp4") as video:
        stream = video.add_stream_from_template(first.streams.video[0])
        stream.time_base = _MILLISECOND
        for shot, (begins, ends) in zip(shots, pairwise(places_ms), strict=True):
            packet = av.Packet(shot.h264)
            packet.stream, packet.time_base, packet.is_keyframe = stream, _MILLISECOND, bool(shot.key)
            packet.pts, packet.dts, packet.duration = begins, begins, ends - begins
            video.mux(packet)
    return file.getvalue()

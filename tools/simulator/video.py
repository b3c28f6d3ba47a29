"""Writes frames as H.264, keeping their timestamps."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from vision.reading import Frame

_TICKS_PER_SECOND = 3000  # a whole number of ticks for a frame at every common rate


def write_video(path: Path, frames: Iterable[Frame], fps: int, crf: int = 24, preset: str = "veryfast") -> None:
    """`fps` is only the nominal rate, as in a phone's video. A higher `crf` gives a smaller, rougher file."""
    tick = Fraction(1, _TICKS_PER_SECOND)
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("libx264", rate=fps)
        stream.options = {"crf": str(crf), "preset": preset, "threads": "1", "g": str(20 * fps)}
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = tick
        for index, frame in enumerate(frames):
            if index == 0:
                stream.height, stream.width = frame.image.shape[:2]
            picture = av.VideoFrame.from_ndarray(frame.image, format="bgr24")
            picture.pts, picture.time_base = round(frame.time * _TICKS_PER_SECOND), tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode())

"""A copy of a video as an iPhone would have recorded it: 10-bit HLG HEVC at 30 frames a second."""

from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter

FPS = 30
BITS_A_SECOND = {1080: 9_000_000, 2160: 25_000_000}  # about what it writes. Decoding costs by the bit
NOISE = 14  # 10-bit levels, so that there is something to spend those bits on
BT2020_MATRIX = 9
SETTINGS = "log-level=none:pools=none:frame-threads=1:bframes=3:keyint=30:rc-lookahead=4"


def as_iphone(video: Path, target: Path, height: int, seconds: float) -> None:
    """FFmpeg converts the colours, so that the referee's own tone mapping is not checked against itself."""
    reformatter, rng = VideoReformatter(), np.random.default_rng(0)
    with av.open(str(video)) as source, av.open(str(target), "w") as out:
        original = source.streams.video[0].codec_context
        width = original.width * height // original.height // 2 * 2
        stream = out.add_stream("libx265", rate=FPS, options={"preset": "ultrafast", "x265-params": SETTINGS})
        coder = stream.codec_context
        coder.width, coder.height, coder.pix_fmt, coder.bit_rate = width, height, "yuv420p10le", BITS_A_SECOND[height]
        coder.colorspace = BT2020_MATRIX
        coder.color_primaries, coder.color_trc = ColorPrimaries.BT2020, ColorTrc.ARIB_STD_B67
        noises = cycle(rng.integers(0, 2 * NOISE, (5, height // 2, width // 2), np.uint16).repeat(2, 1).repeat(2, 2))
        count = 0
        for frame in source.decode(video=0):
            if frame.time >= seconds:
                break
            frame.color_primaries, frame.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
            hdr = reformatter.reformat(
                frame,
                format=coder.pix_fmt,
                dst_colorspace=Colorspace.BT2020,
                dst_color_trc=coder.color_trc,
                dst_color_primaries=coder.color_primaries,
            )
            while count <= frame.time * FPS:
                large = av.VideoFrame(width, height, "yuv420p10le")
                for plane, enlarged in zip(hdr.planes, large.planes, strict=True):
                    _levels(enlarged)[:] = cv2.resize(_levels(plane), (enlarged.width, enlarged.height))
                _levels(large.planes[0])[:] += next(noises) - NOISE
                large.pts, count = count, count + 1
                out.mux(stream.encode(large))
        out.mux(stream.encode())


def _levels(plane: av.video.plane.VideoPlane) -> np.ndarray:
    return np.frombuffer(memoryview(plane), np.uint16).reshape(plane.height, -1)[:, : plane.width]

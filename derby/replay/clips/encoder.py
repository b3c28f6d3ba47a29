"""Frames to H.264 that any browser plays, at the least cost in CPU time, and within a race's room on the disk."""

import math
from fractions import Fraction
from typing import Any

import cv2

from derby.replay.clips.footage import Shot
from vision.reading import Picture

RACE_BYTES = 22_000_000  # with the stills, about 25 MB
RUN_FRAMES = 24  # from one key frame to the next: three seconds
RUNS_TO_COME = 80  # a run may take this share of the room that is left, so a long race gets coarser and never fills it
# A fixed quantiser for each run takes half the time of x264's own rate control. Six more halve the size.
FINEST_QP, COARSEST_QP = 26, 48
_OPTIONS = {
    "preset": "ultrafast",
    "tune": "zerolatency",  # a packet for each frame, at once
    "x264-params": f"keyint={RUN_FRAMES}:stitchable=1",  # the same headers at any quantiser, so runs can be joined
}


class Encoder:
    """`used` is the bytes of footage that the race has already."""

    def __init__(self, used: int) -> None:
        self._used, self._qp = used, FINEST_QP
        self._codec: Any = None
        self._frames = self._run_bytes = 0

    def encode(self, time: float, image: Picture, placing: bytes) -> Shot:
        import av  # slow to import, and not needed with clips off

        height, width = image.shape[:2]
        qp = self._next_qp() if self._frames == RUN_FRAMES else self._qp
        if self._codec is None or (qp, width, height) != (self._qp, self._codec.width, self._codec.height):
            codec = self._codec = av.CodecContext.create("libx264", "w")
            codec.width, codec.height, codec.pix_fmt, codec.thread_count = width, height, "yuv420p", 1
            codec.colorspace = 6  # BT.601, as OpenCV converts; unlabelled, a browser takes 720p for BT.709
            codec.time_base, codec.options, self._qp = Fraction(1, 8), _OPTIONS | {"qp": str(qp)}, qp
        frame = av.VideoFrame.from_numpy_buffer(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), "yuv420p")
        (packet,) = self._codec.encode(frame)
        if packet.is_keyframe:
            self._frames = self._run_bytes = 0
        self._frames += 1
        self._run_bytes += packet.size
        self._used += packet.size
        return Shot(time, packet.is_keyframe, width, height, placing, bytes(packet))

    def _next_qp(self) -> int:
        allowed = max(RACE_BYTES - self._used, 1) / RUNS_TO_COME
        change = int(3 * math.log2(self._run_bytes / allowed))  # half the way, so that it doesn't swing
        return min(max(self._qp + change, FINEST_QP), COARSEST_QP)

"""From a video decoder's planes to upright pictures in ordinary colours, at the size that is asked for."""

from functools import cache, partial

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, VideoReformatter

from vision.capture.hdr import TRANSFERS, to_sdr
from vision.reading import Array, Frame, LazyFrame, Picture

LARGEST_SIDE_PX = 1920  # 4K is halved: nothing is read in finer detail than 1080p shows
PLANAR = {f"yuv{kind}p{depth}" for kind in ("420", "422", "444", "j420", "j422", "j444") for depth in ("", "10le")}
# The shares of red and blue in brightness, by H.273's number for the matrix. A video that names none has BT.601's.
LUMA_SHARES, BT601_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}, (0.299, 0.114)
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def frame_of(decoded: VideoFrame, time: float, reformatter: VideoReformatter) -> Frame:
    if decoded.format.name in PLANAR:
        return _PlanarFrame(decoded, time, reformatter)
    return Frame(time, _whole(decoded, reformatter))


class _PlanarFrame(LazyFrame):
    def __init__(self, decoded: VideoFrame, time: float, reformatter: VideoReformatter) -> None:
        width, height = _turned((decoded.width, decoded.height), decoded)
        while max(width, height) >= 2 * LARGEST_SIDE_PX:
            width, height = width // 2, max(1, height // 2)
        if max(width, height) == max(decoded.width, decoded.height) and decoded.format.components[0].bits == 8:
            super().__init__(time, (width, height), partial(_whole, decoded, reformatter))
        else:
            super().__init__(time, (width, height), partial(_from_planes, decoded, (width, height)))
        self.__dict__.update(_decoded=decoded, _sizes={})

    def resized(self, wh: tuple[int, int]) -> Picture:
        sizes = self.__dict__["_sizes"]
        if wh not in sizes:
            sizes[wh] = _from_planes(self.__dict__["_decoded"], wh)
        return sizes[wh]


def _whole(decoded: VideoFrame, reformatter: VideoReformatter) -> Picture:
    """FFmpeg is quick at 8 bits and full size only."""
    return _finished(reformatter.reformat(decoded, format="bgr24", threads=1).to_ndarray(), decoded)


def _from_planes(decoded: VideoFrame, wh: tuple[int, int]) -> Picture:
    wh, bits = _turned(wh, decoded), decoded.format.components[0].bits
    planes = []
    for plane in decoded.planes:
        levels = np.frombuffer(memoryview(plane), np.uint8 if bits == 8 else np.uint16)
        levels = levels.reshape(plane.height, -1)[:, : plane.width]
        if bits > 8:
            levels = cv2.convertScaleAbs(levels, alpha=2.0 ** (8 - bits))
        planes.append(levels if levels.shape[::-1] == wh else cv2.resize(levels, wh))
    matrix = _to_bgr(decoded.colorspace, decoded.color_range == ColorRange.JPEG)
    return _finished(cv2.transform(cv2.merge(planes), matrix), decoded)


@cache
def _to_bgr(colorspace: int, full_range: bool) -> Array:
    """(3, 4): from 8-bit Y, Cb, Cr and 1."""
    red, blue = LUMA_SHARES.get(colorspace, BT601_SHARES)
    green, cb, cr = 1 - red - blue, 2 - 2 * blue, 2 - 2 * red
    matrix = np.array([[1, cb, 0], [1, -cb * blue / green, -cr * red / green], [1, 0, cr]])
    black, spans = (0, (255, 255, 255)) if full_range else (16, (219, 224, 224))
    matrix *= np.divide(255, spans)
    return np.column_stack([matrix, -matrix @ (black, 128, 128)])


def _finished(image: Picture, decoded: VideoFrame) -> Picture:
    if decoded.color_trc in TRANSFERS:
        image = to_sdr(image, decoded.color_trc)
    turns = _quarter_turns(decoded)
    return cv2.rotate(image, _TURNS[turns]) if turns else np.ascontiguousarray(image)


def _quarter_turns(decoded: VideoFrame) -> int:
    """A phone stores its pictures as the sensor lies, and notes how it was held."""
    return round(decoded.rotation / 90) % 4


def _turned(wh: tuple[int, int], decoded: VideoFrame) -> tuple[int, int]:
    return (wh[1], wh[0]) if _quarter_turns(decoded) % 2 else wh

"""From a video decoder's planes to upright pictures in ordinary colours, at the size that is asked for."""

from dataclasses import dataclass
from functools import cache, cached_property, partial

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter

from derby.capture.hdr import TRANSFERS, to_sdr
from vision.reading import Array, Frame, LazyFrame, Picture, Window

LARGEST_SIDE_PX = 1920  # 4K is halved: nothing is read in finer detail than 1080p shows
PLANAR = {f"yuv{kind}p{depth}" for kind in ("420", "422", "444", "j420", "j422", "j444") for depth in ("", "10le")}
# The shares of red and blue in brightness, by H.273's number for the matrix. A video that names none has BT.601's.
LUMA_SHARES, BT601_SHARES = {1: (0.2126, 0.0722), 9: (0.2627, 0.0593)}, (0.299, 0.114)
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


def frame_of(decoded: VideoFrame, time: float, reformatter: VideoReformatter, mirrored: bool = False) -> Frame:
    finish = _Finish(decoded.color_trc, round(decoded.rotation / 90) % 4)
    if mirrored:  # FFmpeg gives a mirror as a turn, which leaves it upside down
        return Frame(time, cv2.flip(_whole(decoded, reformatter, finish), finish.quarter_turns % 2))
    if decoded.format.name in PLANAR:
        return _PlanarFrame(decoded, time, reformatter, finish)
    return Frame(time, _whole(decoded, reformatter, finish))


def is_mirrored(decoded: VideoFrame) -> bool:
    """A phone's front camera may note that it is to be shown so."""
    matrix = decoded.side_data.get("DISPLAYMATRIX")
    return matrix is not None and np.linalg.det(np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]) < 0


@dataclass(frozen=True)
class _Finish:
    transfer: int
    quarter_turns: int  # a phone stores its pictures as the sensor lies, and notes how it was held

    def apply(self, image: Picture) -> Picture:
        if self.transfer in TRANSFERS:
            image = to_sdr(image, self.transfer)
        return cv2.rotate(image, _TURNS[self.quarter_turns]) if self.quarter_turns else np.ascontiguousarray(image)

    def turned(self, wh: tuple[int, int]) -> tuple[int, int]:
        return (wh[1], wh[0]) if self.quarter_turns % 2 else wh


class _PlanarFrame(LazyFrame):
    def __init__(self, decoded: VideoFrame, time: float, reformatter: VideoReformatter, finish: _Finish) -> None:
        bits, shrink = decoded.format.components[0].bits, max(decoded.width, decoded.height) // LARGEST_SIDE_PX
        eight_bits = [_eight_bits(plane, bits, shrink) for plane in decoded.planes]
        planes = _Planes(eight_bits, _to_bgr(decoded.colorspace, decoded.color_range == ColorRange.JPEG), finish)
        if bits == 8 and shrink < 2:
            whole = cache(partial(_whole, decoded, reformatter, finish))
            super().__init__(time, planes.wh, lambda _: whole())
        else:  # this lets go of the decoder's large picture
            super().__init__(time, planes.wh, planes.paint)
        self.__dict__["_at_size"] = cache(planes.at_size)

    def resized(self, wh: tuple[int, int]) -> Picture:
        return self.__dict__["_at_size"](wh)


class _Planes:
    """Y, Cb and Cr, as the sensor lay."""

    def __init__(self, planes: list[Array], matrix: Array, finish: _Finish) -> None:
        self._planes, self._matrix, self._finish = planes, matrix, finish
        self.wh = finish.turned(planes[0].shape[::-1])

    def at_size(self, wh: tuple[int, int]) -> Picture:
        return self._in_colour(self._planes, wh)

    def paint(self, window: Window) -> Picture:
        (rows, columns), parts = window, []
        box = np.array([[rows.start, rows.stop], [columns.start, columns.stop]]) / [[self.wh[1]], [self.wh[0]]]
        for plane in self._planes:
            upright = np.rot90(plane, self._finish.quarter_turns)
            (top, bottom), (left, right) = (box * np.reshape(upright.shape, (2, 1)) + 1e-6).astype(int).tolist()
            part = upright[top : max(bottom, top + 1), left : max(right, left + 1)]
            parts.append(np.rot90(part, -self._finish.quarter_turns))
        self._canvas[window] = self._in_colour(parts, (columns.stop - columns.start, rows.stop - rows.start))
        return self._canvas

    @cached_property
    def _canvas(self) -> Picture:
        return np.zeros((self.wh[1], self.wh[0], 3), np.uint8)

    def _in_colour(self, planes: list[Array], wh: tuple[int, int]) -> Picture:
        wh = self._finish.turned(wh)
        sized = [plane if plane.shape[::-1] == wh else cv2.resize(plane, wh) for plane in planes]
        return self._finish.apply(cv2.transform(cv2.merge(sized), self._matrix))


def _whole(decoded: VideoFrame, reformatter: VideoReformatter, finish: _Finish) -> Picture:
    """FFmpeg is quick at 8 bits and full size only."""
    return finish.apply(reformatter.reformat(decoded, format="bgr24", threads=1).to_ndarray())


def _eight_bits(plane: VideoPlane, bits: int, shrink: int) -> Array:
    levels = np.frombuffer(memoryview(plane), np.uint8 if bits == 8 else np.uint16)
    levels = levels.reshape(plane.height, -1)[:, : plane.width]
    if shrink > 1:
        levels = cv2.resize(levels, (max(1, plane.width // shrink), max(1, plane.height // shrink)))
    return levels if bits == 8 else cv2.convertScaleAbs(levels, alpha=2.0 ** (8 - bits))


@cache
def _to_bgr(colorspace: int, full_range: bool) -> Array:
    """(3, 4): from 8-bit Y, Cb, Cr and 1."""
    red, blue = LUMA_SHARES.get(colorspace, BT601_SHARES)
    green, cb, cr = 1 - red - blue, 2 - 2 * blue, 2 - 2 * red
    matrix = np.array([[1, cb, 0], [1, -cb * blue / green, -cr * red / green], [1, 0, cr]])
    black, spans = (0, (255, 255, 255)) if full_range else (16, (219, 224, 224))
    matrix *= np.divide(255, spans)
    return np.column_stack([matrix, -matrix @ (black, 128, 128)])

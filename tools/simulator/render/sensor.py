"""From evenly lit colours to what the camera delivers."""

from functools import cached_property

import cv2
import numpy as np

from tools.simulator.render.canvas import Window, within
from tools.simulator.render.layers import merged
from tools.simulator.render.room import Room
from tools.simulator.render.surfaces import clouds
from vision.reading import Array, Picture

NOISE_ROWS = 64  # each frame's noise is cut from one sheet, which is this much taller than the frame
BANDS, BAND_ROLL_HZ = (1.5, 5.0), (0.2, 1.7)  # flicker: dark bands in a frame, and how many pass a point in a second
BLOCK_PX = 16  # a JPEG block; its colours bleed into the next one and no farther
UNIT_LIGHT = 160  # the uint8 value that stands for full light, leaving room for more


class Sensor:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._rng = np.random.default_rng([room.seed, 4])
        y, x = np.mgrid[-1:1:24j, -1:1:24j]
        uneven = np.exp(room.unevenness * 0.7 * clouds(self._rng, (24, 24), (24, 24)).clip(-1.5, 1.5))
        self._light = (uneven * (1 - room.vignette * (x**2 + y**2) / 2))[..., None] * room.cast * room.exposure
        self._tones = np.round(255 * np.linspace(0, 1, 256) ** room.gamma).astype(np.uint8)
        width, height = room.frame_wh
        grain = self._rng.standard_normal((height + NOISE_ROWS, width, 1), np.float32)
        blotches = self._rng.standard_normal(((height + NOISE_ROWS) // 2, width // 2, 3), np.float32)
        noise = 0.8 * grain + 0.8 * cv2.resize(blotches, (width, height + NOISE_ROWS))
        # Adding one sheet and taking away another is several times as fast as adding a signed one.
        self._brighter, self._darker = (
            np.clip(np.round(sign * noise * room.noise), 0, 127).astype(np.uint8) for sign in (1, -1)
        )
        self._focused = np.empty((height, width, 3), np.uint8)
        self._focused_with: tuple[Picture | None, float] = None, 0.0
        self._takes: dict[int, tuple[Picture, list[Window]]] = {}  # the last frame, and where it is out of date

    def light(self, tint: Array, shade: Array) -> Picture:
        """The light over the frame, given a gain per channel and the share (rows, columns) that shadows leave."""
        light = cv2.resize(self._light, shade.shape[::-1]) * tint * shade[..., None]
        return cv2.resize(np.clip(light * UNIT_LIGHT, 0, 255).astype(np.uint8), self._room.frame_wh)

    def expose(self, image: Picture, changed: list[Window], light: Picture, defocus: float) -> None:
        """Takes in an image that differs from the last one only in those windows."""
        if self._focused_with[0] is not light or self._focused_with[1] != defocus:
            self._focused, self._focused_with = self._focus(image, light, defocus), (light, defocus)
            self._takes = {}
            return
        reach = _blur_radius(float(np.hypot(self._room.blur, defocus))) + 2 * bool(self._room.sharpen)
        for window in changed:
            inner, outer = self._grown(window, reach), self._grown(window, 2 * reach)
            self._focused[inner] = self._focus(image[outer], light[outer], defocus)[within(inner, outer)]
            for _, stale in self._takes.values():
                stale.append(inner)

    def read(self, take: int | None, time: float | None) -> Picture:
        """A new frame. Those of one `take` share their noise; shake and flicker need a `time`."""
        room, image = self._room, self._focused
        if room.shake and time is not None:
            image = room.shake.apply(image, time)
        if room.flicker and time is not None:
            bands, period, hertz = self._bands
            image = cv2.multiply(image, bands[int(time * hertz % 1 * period) :][: len(image)], scale=1 / 255)
        top = int(self._rng.integers(NOISE_ROWS)) if take is None else take * 13 % NOISE_ROWS
        whole = slice(0, image.shape[0]), slice(0, image.shape[1])
        if take is None or not room.jpeg or image is not self._focused:
            return self._deliver(image, whole, top)
        if take in self._takes:  # JPEG is so slow that a steady picture is worth patching
            frame, stale = self._takes[take][0].copy(), self._takes[take][1]
            for window in merged([self._grown(_blocks(window), BLOCK_PX) for window in stale]):
                outer = self._grown(window, BLOCK_PX)
                frame[window] = self._deliver(image, outer, top)[within(window, outer)]
        else:
            frame = self._deliver(image, whole, top)
        self._takes[take] = frame, []
        return frame

    def _deliver(self, image: Picture, window: Window, noise_top: int) -> Picture:
        image = cv2.add(image[window], self._brighter[noise_top:][window])
        cv2.subtract(image, self._darker[noise_top:][window], image)
        if quality := self._room.jpeg:
            image = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
        return image

    @cached_property
    def _bands(self) -> tuple[Picture, int, float]:
        """A sheet of light that is one band taller than the frame, a band's height, and how fast they roll."""
        rng, (width, height) = np.random.default_rng([self._room.seed, 7]), self._room.frame_wh
        period = round(height / rng.uniform(*BANDS))
        rows = 255 * (1 - self._room.flicker * np.sin(np.pi * np.arange(height + period) / period) ** 2)
        return np.tile(rows.round().astype(np.uint8)[:, None, None], (1, width, 3)), period, rng.uniform(*BAND_ROLL_HZ)

    def _grown(self, window: Window, by: int) -> Window:
        (rows, columns), (width, height) = window, self._room.frame_wh
        return (
            slice(max(rows.start - by, 0), min(rows.stop + by, height)),
            slice(max(columns.start - by, 0), min(columns.stop + by, width)),
        )

    def _focus(self, image: Picture, light: Picture, defocus: float) -> Picture:
        room = self._room
        image = cv2.multiply(image, light, scale=1 / UNIT_LIGHT)
        if room.saturation != 1:
            image = cv2.transform(
                image, room.saturation * np.eye(3) + (1 - room.saturation) * np.array([0.11, 0.59, 0.3])
            )
        if room.gamma != 1:
            image = cv2.LUT(image, self._tones)
        if sigma := float(np.hypot(room.blur, defocus)):
            image = cv2.GaussianBlur(image, (2 * _blur_radius(sigma) + 1,) * 2, sigma)
        if room.sharpen:
            image = cv2.addWeighted(image, 1 + room.sharpen, cv2.blur(image, (5, 5)), -room.sharpen, 0)
        return image


def _blocks(window: Window) -> Window:
    rows, columns = (slice(span.start - span.start % BLOCK_PX, span.stop + -span.stop % BLOCK_PX) for span in window)
    return rows, columns


def _blur_radius(sigma: float) -> int:
    return int(2 * sigma + 0.6)

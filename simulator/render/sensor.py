"""From evenly lit colours to what the camera delivers."""

import cv2
import numpy as np

from simulator.render.room import Room
from simulator.render.surfaces import clouds
from vision.reading import Array, Picture

NOISE_ROWS = 64  # each frame's noise is cut from one sheet, which is this much taller than the frame
BLOCK_PX = 16  # a JPEG block; no blur of a sharp frame reaches farther
UNIT_LIGHT = 160  # the uint8 value that stands for full light, leaving room for more


def _blocks(start: int, end: int, margin: int) -> slice:
    return slice(max(start // BLOCK_PX - margin, 0) * BLOCK_PX, (end // BLOCK_PX + 1 + margin) * BLOCK_PX)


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
        self._takes: dict[int, tuple[Picture, Picture, Picture]] = {}  # what went in, its light, and what came out
        self._noise = np.clip(np.round(noise * room.noise), -127, 127).astype(np.int8)

    def light(self, tint: Array, shade: Array) -> Picture:
        """The light over the frame, given a gain per channel and the share (rows, columns) that shadows leave."""
        light = cv2.resize(self._light, shade.shape[::-1]) * tint * shade[..., None]
        return cv2.resize(np.clip(light * UNIT_LIGHT, 0, 255).astype(np.uint8), self._room.frame_wh)

    def capture(self, image: Picture, light: Picture, defocus: float, take: int | None = None) -> Picture:
        """Frames of one `take` share their noise, so only what changed since the last of them is worked out."""
        noise = self._noise[self._rng.integers(NOISE_ROWS) if take is None else take * 13 % NOISE_ROWS :][: len(image)]
        if take is None or defocus:
            return self._develop(image, light, noise, defocus)
        if take in self._takes and self._takes[take][1] is light:
            before, _, frame = self._takes[take]
            frame = frame.copy()
            left, top, width, height = cv2.boundingRect(cv2.absdiff(image, before).reshape(len(image), -1))
            if width:
                spans = (top, top + height), (left // 3, (left + width) // 3)
                changed, around = (tuple(_blocks(*span, margin) for span in spans) for margin in (1, 2))
                patch = self._develop(image[around], light[around], noise[around], 0)
                inner = tuple(slice(c.start - a.start, c.stop - a.start) for c, a in zip(changed, around, strict=True))
                frame[changed] = patch[inner]
        else:
            frame = self._develop(image, light, noise, 0)
        self._takes[take] = image, light, frame
        return frame

    def _develop(self, image: Picture, light: Picture, noise: Array, defocus: float) -> Picture:
        room = self._room
        image = cv2.multiply(image, light, scale=1 / UNIT_LIGHT)
        if room.saturation != 1:
            image = cv2.transform(
                image, room.saturation * np.eye(3) + (1 - room.saturation) * np.array([0.11, 0.59, 0.3])
            )
        if room.gamma != 1:
            image = cv2.LUT(image, self._tones)
        if sigma := float(np.hypot(room.blur, defocus)):
            image = cv2.GaussianBlur(image, (2 * int(2 * sigma + 0.6) + 1,) * 2, sigma)
        if room.sharpen:
            image = cv2.addWeighted(image, 1 + room.sharpen, cv2.blur(image, (5, 5)), -room.sharpen, 0)
        if room.noise:
            image = cv2.add(image, noise, dtype=cv2.CV_8U)
        if room.jpeg:
            image = cv2.imdecode(
                cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, room.jpeg])[1], cv2.IMREAD_COLOR
            )
        return image

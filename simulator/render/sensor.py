"""From evenly lit colours to what the camera delivers."""

import cv2
import numpy as np

from simulator.render.room import Room
from simulator.render.surfaces import clouds
from vision.reading import Array, Picture

NOISE_ROWS = 64  # each frame's noise is cut from one sheet, which is this much taller than the frame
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
        self._noise = np.clip(np.round(noise * room.noise), -127, 127).astype(np.int8)

    def light(self, tint: Array, shade: Array) -> Picture:
        """The light over the frame, given a gain per channel and the share (rows, columns) that shadows leave."""
        light = cv2.resize(self._light, shade.shape[::-1]) * tint * shade[..., None]
        return cv2.resize(np.clip(light * UNIT_LIGHT, 0, 255).astype(np.uint8), self._room.frame_wh)

    def capture(self, image: Picture, light: Picture, defocus: float) -> Picture:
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
            top = self._rng.integers(NOISE_ROWS)
            image = cv2.add(image, self._noise[top : top + len(image)], dtype=cv2.CV_8U)
        if room.jpeg:
            image = cv2.imdecode(
                cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, room.jpeg])[1], cv2.IMREAD_COLOR
            )
        return image

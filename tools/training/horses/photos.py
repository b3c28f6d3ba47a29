"""A board's picture as a careless owner would take it."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.other_boards import any_ink, print_spot
from tools.simulator.render.surfaces import clouds
from vision.reading import Array, Picture


def warm_lamp(rng: Generator) -> Array:
    """The gain on each channel that a camera leaves of a household bulb."""
    return np.exp(-rng.uniform(0.1, 0.7) * np.array([1, rng.uniform(0.25, 0.5), 0]))


def owners_photo(picture: Picture, rng: Generator) -> Picture:
    """The print in other light, softer, a little warped, and sometimes with a glare or a thing of its own."""
    wh = picture.shape[1::-1]
    slip = min(rng.exponential(0.55), 2.0)
    grain = (rng.uniform(60, 400),) * 2
    where = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in wh)))
    where += np.dstack([clouds(rng, wh, grain), clouds(rng, wh, grain)]) * np.float32(slip)
    photo = cv2.remap(picture, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.3:  # something was left on the board, or a loose tile has moved since
        for _ in range(rng.integers(2, 12)):
            print_spot(photo, rng, rng.random(2) * wh, rng.uniform(6, 20), any_ink(rng))
            x, y = (rng.random(2) * np.subtract(wh, 70) + 5).astype(int)
            dx, dy = rng.integers(-5, 6, 2)
            photo[y : y + 60, x : x + 60] = photo[y + dy : y + dy + 60, x + dx : x + dx + 60].copy()
    if rng.random() < 0.3:  # spots that caught the light, or lay in shade, only then
        spotted = photo.copy()
        for _ in range(rng.integers(4, 20)):
            print_spot(spotted, rng, rng.random(2) * wh, rng.uniform(6, 24), [float(rng.choice([20, 255]))] * 3)
        share = rng.uniform(0.1, 0.4)
        photo = cv2.addWeighted(photo, 1 - share, cv2.blur(spotted, (5, 5)), share, 0)
    if rng.random() < 0.4:  # the crop took in a sliver of the owner's table
        crop = np.array([(0, 0), (wh[0], 0), wh, (0, wh[1])]) + rng.normal(0, 4, (4, 2))
        cv2.polylines(photo, [crop.astype(np.int32)], True, any_ink(rng), 8, cv2.LINE_AA)
    photo = cv2.GaussianBlur(photo, (0, 0), 0.3 + min(rng.exponential(0.5), 1.6))
    saturation = rng.uniform(0.78, 1.2)
    photo = cv2.transform(photo, saturation * np.eye(3) + (1 - saturation) / 3)
    photo = cv2.LUT(photo, (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.13))).astype(np.uint8))
    cast = rng.uniform(0.72, 1.08) * np.exp(rng.normal(0, 0.045, 3))
    if rng.random() < 0.3:
        cast *= warm_lamp(rng) * rng.uniform(0.75, 1)
    light = cast * np.exp(rng.normal(0, rng.uniform(0, 0.1), (3, 4, 1)))
    photo = cv2.multiply(photo, cv2.resize(light.astype(np.float32), wh), dtype=cv2.CV_8U)
    sheen = np.maximum(rng.normal(0, 1, (4, 5, 1)), 0) * (rng.uniform(0, 35) if rng.random() < 0.3 else 0)
    haze = np.repeat(sheen + rng.uniform(0, 10), 3, axis=2).astype(np.uint8)
    photo = cv2.add(cv2.multiply(photo, 255 - cv2.resize(haze, wh), scale=1 / 255), cv2.resize(haze, wh))
    return cv2.imdecode(cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95))])[1], 1)

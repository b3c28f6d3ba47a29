"""Heads, shoulders and pointing fingers, painted over a finished frame in far more looks than a race needs."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.render import Flat, HandLook, Renderer
from tools.simulator.render.camera import rotation
from tools.simulator.render.surfaces import clouds, from_hsv
from tools.training.horses.cards import at_edge
from vision.reading import Array, Picture, Point

Part = tuple[Array, Array, float, Array, float]  # two ends on the table, radius (mm), BGR from 0 to 1, and roughness


def leaning_in(rng: Generator, board: Flat) -> list[Part]:
    """Shoulders, and a head of hair or a bald one."""
    edge, outwards = at_edge(rng, board)
    outwards = rotation(rng.normal(0, 25)) @ outwards
    radius, across = rng.uniform(65, 120), outwards[::-1] * (1, -1)
    head = edge + outwards * radius * rng.uniform(-0.35, 0.85)
    hair = from_hsv(rng.uniform(12, 45), rng.uniform(0, 0.7), rng.uniform(0.25, 0.92) ** 2)
    shirt = from_hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.1, 0.95))
    neck = head + outwards * radius * rng.uniform(0.8, 1.4)
    crown = (_skin(rng), 0.03) if rng.random() < 0.15 else (hair, rng.uniform(0.03, 0.25))
    return [
        (neck - 1.5 * radius * across, neck + 1.5 * radius * across, radius, shirt, rng.uniform(0.02, 0.15)),
        (head, head + outwards * radius / 3, radius, *crown),
    ]


def pointing(rng: Generator, board: Flat) -> list[Part]:
    """A forefinger from a fist. Often no more than its tip is over the board."""
    edge, outwards = at_edge(rng, board)
    outwards = rotation(rng.normal(0, 25)) @ outwards
    tip, skin, size = edge - outwards * (10 + rng.exponential(60)), _skin(rng), rng.uniform(0.75, 1.9)
    axes = np.array([outwards, outwards[::-1] * (1, -1) * rng.choice([-1, 1])]) * size
    nail = skin + (1 - skin) * rng.uniform(0, 0.35)
    parts: list[tuple[Point, Point, float, Array]] = [((150, 20), (700, 30), 29, skin)]
    parts += [((98, 22), (135, 22), 36, skin), ((60, -24), (110, -12), 10, skin)]
    parts += [((rng.uniform(52, 70), 17 * i), (95, 16 * i), 9, skin * 0.93) for i in (3, 2, 1)]
    parts += [((0, 0), (90, 0), 8, skin), ((-1, 0), (4, 0), 5, nail)]
    return [(tip + a @ axes, tip + b @ axes, radius * size, colour, 0.04) for a, b, radius, colour in parts]


def _skin(rng: Generator) -> Array:
    flush = np.array([1, rng.uniform(0.8, 1), 1])
    return np.array(HandLook.random(int(rng.integers(2**31))).skin) * flush * rng.uniform(0.7, 1.05)


def paint_over(rng: Generator, image: Picture, parts: list[Part], renderer: Renderer) -> tuple[Picture, Array]:
    """The frame with these parts on top, the last uppermost, and where they hide it."""
    camera, room, wh = renderer.camera, renderer.room, image.shape[1::-1]
    sprite = np.zeros((*image.shape[:2], 5), np.float32)  # colour, roughness and opacity
    for start, end, radius, colour, roughness in parts:
        ends = [tuple(xy) for xy in camera.to_frame([start, end]).clip(-9000, 9000).astype(int).tolist()]
        thickness = max(2, round(2 * radius * float(camera.scale_at([*start, 0]))))
        mask = cv2.line(np.zeros(image.shape[:2], np.uint8), *ends, (1,), thickness)
        inside = mask > 0
        depth = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3)[inside] * 2 / thickness, 1)
        lit = (0.6 + 0.4 * np.sqrt(depth))[:, None] * colour * room.cast * room.exposure
        sprite[inside] = np.c_[255 * lit, np.tile((roughness, 1), (len(lit), 1))]
    softness = (int(rng.choice([3, 3, 5, 9])),) * 2
    colours, (rough, alpha) = cv2.blur(sprite[..., :3], softness), cv2.split(cv2.blur(sprite[..., 3:], softness))
    strands = clouds(rng, wh, tuple(rng.permutation([rng.uniform(2, 6), rng.uniform(4, 40)])))
    shadow = np.roll(cv2.blur(alpha, (31, 31)), rng.integers(-20, 21, 2), (0, 1)) * (1 - room.shadow[1])
    mixed = image * ((1 - alpha) * (1 - shadow))[..., None] + colours * (1 + rough * strands)[..., None]
    return np.clip(mixed, 0, 255).astype(np.uint8), alpha > 0.5

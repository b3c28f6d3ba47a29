"""An owner's photos of a deck spread out on a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tools.simulator.render import Flat, Renderer, Room, Scene, Shade
from vision.reading import Array, Picture

CARD_LENGTH = 88.0  # mm


def photograph_spread(
    pictures: Sequence[Picture], seed: int, gap: float = 14.0, **room: Any
) -> tuple[Picture, list[Array]]:
    """Cards in untidy rows about `gap` mm apart, some turned. Gives the photo and each card's corners in it."""
    rng = np.random.default_rng([seed, 9])
    size = np.array(pictures[0].shape[1::-1]) * CARD_LENGTH / max(pictures[0].shape[:2])
    sideways = rng.random() < 0.3
    cell = (np.full(2, CARD_LENGTH) if sideways else size) + gap
    columns = max(1, round(np.sqrt(len(pictures) * 1.33 * cell[1] / cell[0])))
    cards = []
    for index, picture in enumerate(pictures):
        x, y = cell * divmod(index, columns)[::-1] + rng.uniform(-0.15, 0.15, 2) * gap
        angle = rng.normal(0, 0.25 * gap) + rng.choice((0, 90, 180, 270) if sideways else (0, 0, 0, 180))
        cards.append(Flat(picture, (x, y), size[0], angle, curl=rng.uniform(0, 1), rounding=3.5))
    corners = np.concatenate([card.corners[:, :2] for card in cards])
    turn = rng.choice((0, 0, 180)) + rng.normal(0, 6)
    usual = {"frame_wh": (1600, 1200), "tilt": rng.uniform(0, 32), "turn": turn, "fill": 0.88, "jpeg": 85}
    renderer = Renderer(Room.random(seed, **(usual | room)), corners)
    shadow = Shade(tuple(corners.mean(0)), rng.uniform(0, 360), rng.uniform(0.15, 0.4), width=rng.uniform(80, 400))
    photo = renderer.render(Scene(cards=tuple(cards), shades=(shadow,) if rng.random() < 0.3 else ()))
    return photo, [renderer.camera.to_frame(card.corners) for card in cards]

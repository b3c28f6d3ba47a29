"""Horses and clutter: their paints, their poses, and how a solid is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tools.simulator.render import shapes
from tools.simulator.render.camera import Camera, rotation
from tools.simulator.render.canvas import Canvas, Window, corner_and_size
from tools.simulator.render.room import Colour, Room
from tools.simulator.render.shapes import SHAPES, STEP, Solid
from tools.simulator.render.surfaces import from_hsv
from vision.reading import Array, Point

# What makers sell under each name: ranges of hue (degrees), saturation and value.
PAINTS = {
    "red": ((-16, 7), (0.7, 0.97), (0.5, 0.95)),
    "orange": ((17, 34), (0.62, 1.0), (0.82, 1.0)),
    "yellow": ((43, 58), (0.6, 1.0), (0.78, 1.0)),
    "green": ((90, 168), (0.55, 0.97), (0.3, 0.8)),
    "blue": ((198, 232), (0.55, 0.98), (0.25, 0.92)),
    "purple": ((262, 312), (0.42, 0.88), (0.35, 0.8)),
}
SPRITE_PX = 0.7  # surface points land this far apart on the sprite, which leaves no holes between them


@dataclass(frozen=True)
class Figure:
    """A solid on the table: a horse, or clutter."""

    solid: Solid
    paint: Colour
    size: float  # mm for 1 of the solid's units
    xy: Point  # the centre of its base
    heading: float = 0.0
    lift: float = 0.0  # mm above the board, while it is carried
    fallen: bool = False  # knocked over: it lies on its side, centred on xy
    gloss: float = 0.2


@dataclass(frozen=True)
class PieceSet:
    shape: str
    solids: Mapping[str, Solid]
    paints: Mapping[str, Colour]
    size: float  # mm: the width of the base, or a horse's length
    gloss: float

    @classmethod
    def random(
        cls, seed: int, board_mm: float = 420, shape: str | None = None, size: float | None = None
    ) -> "PieceSet":
        """Six horses of one of SHAPES, 2.3% to 6% as wide as the board's long side unless `size` says otherwise."""
        rng = np.random.default_rng([seed, 2])
        paints = {
            name: tuple(from_hsv(*(rng.uniform(*span) for span in spans)).tolist()) for name, spans in PAINTS.items()
        }
        shape = shape or str(rng.choice(SHAPES))
        smallest, largest = (0.032, 0.06) if shape in ("horse", "card horse") else (0.023, 0.05)
        size = size or board_mm * float(np.exp(rng.uniform(np.log(smallest), np.log(largest))))
        gloss = 0.03 if shape == "card horse" else rng.uniform(0, 0.8) ** 2
        return cls(shape, dict.fromkeys(paints, shapes.random_shape(shape, rng)), paints, size, gloss)

    def printed(self, solids: Mapping[str, Solid]) -> "PieceSet":
        """This set with a solid of its own for each colour, as from `folded_card`."""
        return replace(self, shape="card horse", solids=solids, gloss=0.03)

    def stand(
        self, colour: str, xy: ArrayLike, heading: float = 0.0, lift: float = 0.0, fallen: bool = False
    ) -> Figure:
        x, y = np.asarray(xy, float)[:2].tolist()
        return Figure(self.solids[colour], self.paints[colour], self.size, (x, y), heading, lift, fallen, self.gloss)


def random_clutter(rng: np.random.Generator, xy: Point, kind: str | None = None) -> Figure:
    """A "sweet", "die", "stick", "coin" or "mug", often in a horse's colour."""
    kind = kind or str(rng.choice(["sweet", "sweet", "die", "stick", "coin"]))
    paint = from_hsv(*(rng.uniform(*span) for span in list(PAINTS.values())[rng.integers(len(PAINTS))]))
    if kind == "sweet":
        squash = rng.uniform(0.45, 1.0)
        solid, size = shapes.turned(shapes.ball(0.5, squash / 2, squash)), rng.uniform(6, 12)
    elif kind == "die":
        solid, size = shapes.die(rng), rng.uniform(9, 16)
        paint = paint if rng.random() < 0.6 else np.full(3, 0.9)
    elif kind == "stick":
        solid, size = shapes.stick(rng), rng.uniform(16, 42)
    elif kind == "coin":
        solid, size = shapes.turned([(0, 0), (0.5, 0), (0.5, 0.06), (0, 0.06)]), rng.uniform(14, 26)
        paint = from_hsv(rng.uniform(20, 50), rng.uniform(0, 0.5), rng.uniform(0.4, 0.75))
    elif kind == "mug":
        solid, size = shapes.turned([(0, 0), (0.45, 0), (0.5, 1.1), (0.44, 1.1), (0.42, 0.4), (0, 0.4)]), 75.0
    else:
        raise ValueError(f"no clutter is called {kind!r}")
    return Figure(solid, tuple(paint.tolist()), size, xy, rng.uniform(0, 360), gloss=rng.uniform(0.05, 0.7))


def pose(figure: Figure, ground: float) -> tuple[Array, Array]:
    """Its surface points on the table and their normals, both (n, 3)."""
    turn = np.eye(3)
    turn[:2, :2] = rotation(figure.heading)
    xyz = figure.solid.xyz
    if figure.fallen:
        turn = turn @ np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
        xyz = xyz - (0, xyz[:, 1].min(), xyz[:, 2].max() / 2)
    return xyz @ (turn.T * figure.size) + (*figure.xy, ground + figure.lift), figure.solid.normals @ turn.T


def _splat(canvas: Canvas, frame_xy: Array, values: Array, zoom: float, blur: float) -> tuple[Window, Array] | None:
    """Paints points (later ones on top) on a sprite `zoom` times as fine as the frame; gives its window and pixels."""
    window = canvas.window(frame_xy, 2.5 * blur + 2)
    if window is None:
        return None
    corner, size = corner_and_size(window)
    width, height = max(round(size[0] * zoom), 1), max(round(size[1] * zoom), 1)
    # The sprite has a rim, where points outside the frame land.
    x = np.clip((frame_xy[:, 0] - corner[0] + 0.5) * (width / size[0]) + 1, 0, width + 1).astype(np.intp)
    y = np.clip((frame_xy[:, 1] - corner[1] + 0.5) * (height / size[1]) + 1, 0, height + 1).astype(np.intp)
    sprite = np.zeros((height + 2, width + 2), values.dtype)
    sprite[y, x] = values
    sprite = sprite.view(np.uint8).reshape(height + 2, width + 2, -1)[1:-1, 1:-1]
    if blur:
        sprite = cv2.GaussianBlur(sprite, (0, 0), blur * zoom)
    return window, cv2.resize(sprite, size, interpolation=cv2.INTER_AREA if zoom > 1 else cv2.INTER_LINEAR)


def _projection(camera: Camera, at: Array) -> tuple[Array, Array]:
    """The matrix (3, 2) and offset that project points near `at`: a piece is small beside its distance."""
    origin, *steps = camera.to_frame(at + np.vstack([np.zeros(3), np.eye(3)]))
    matrix = np.array(steps) - origin
    return matrix, origin - at @ matrix


def draw_shadow(canvas: Canvas, figure: Figure, ground: float, camera: Camera, room: Room) -> None:
    xyz = pose(figure, ground)[0][::3]
    foot = np.array([*figure.xy, ground])
    scale, (matrix, offset) = float(camera.scale_at(foot)), _projection(camera, foot)
    zoom = SPRITE_PX / (2 * STEP * figure.size * scale)
    height = xyz[:, 2:] - ground
    shadows = [(xyz - lamp / lamp[2] * height, taken, room.shadow_softness) for lamp, taken in room.lamps]
    touching = xyz[height[:, 0] < 0.25 * figure.size]
    if len(touching):  # little light reaches the board right beside a piece
        shadows.append(
            (touching * (1, 1, 0) + (0, 0, ground), np.full(3, 0.8 - 0.6 * room.shadow[1]), figure.size / 12)
        )
    for points, taken, softness in shadows:
        drawn = _splat(canvas, points @ matrix + offset, np.array(255, np.uint8), zoom, softness * scale)
        if drawn:
            window, alpha = drawn
            canvas.darken(window, alpha, taken)


def draw_figure(canvas: Canvas, figure: Figure, ground: float, camera: Camera, room: Room) -> None:
    xyz, normals = pose(figure, ground)
    middle = np.array([*figure.xy, ground + figure.lift + figure.size / 4])
    to_eye = (camera.position - middle) / np.linalg.norm(camera.position - middle)
    facing = np.flatnonzero(normals @ to_eye > -0.15)
    order = facing[np.argsort(xyz[facing] @ to_eye)]
    xyz, normals = xyz[order], normals[order]

    lamp = room.lamps[0][0]
    ambient = room.shadow[1] * 0.95
    low = np.minimum(0.8 + 0.4 * (xyz[:, 2] - ground) / figure.size, 1)
    direct = np.maximum(normals @ lamp, 0) / max(lamp[2], 0.6)
    light = ambient * low * (0.78 + 0.22 * normals[:, 2]) + (1 - ambient) * direct
    halfway = (lamp + to_eye) / np.linalg.norm(lamp + to_eye)
    sheen = np.maximum(normals @ halfway, 0) ** 8
    shine = figure.gloss * (0.3 * sheen + 0.8 * sheen ** (3 + 10 * figure.gloss))
    colour = (figure.solid.painted[order] * figure.paint + figure.solid.printed[order]) * light[:, None]
    bgra = np.full((len(order), 4), 255, np.uint8)
    bgra[:, :3] = np.clip(255 * (colour + (1 - colour) * shine[:, None]), 0, 255)

    matrix, offset = _projection(camera, middle)
    zoom = SPRITE_PX / (STEP * figure.size * float(camera.scale_at(middle)))
    drawn = _splat(canvas, xyz @ matrix + offset, bgra.view(np.uint32)[:, 0], zoom, 0.6 / zoom)
    if drawn:
        window, sprite = drawn
        canvas.lay(window, sprite[..., :3].copy(), sprite[..., 3].copy())

"""Puts a scene together in layers, and redraws only those that changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from simulator.render.camera import Camera, rotation
from simulator.render.canvas import COVER, HAND, Canvas, coarse_grid, corner_and_size
from simulator.render.flats import Flat, draw_flat
from simulator.render.hands import Hand, draw_hand
from simulator.render.pieces import Figure, draw_figure, draw_shadow
from simulator.render.room import Colour, Glare, Room, Shade
from simulator.render.sensor import Sensor
from simulator.render.surfaces import TABLE_PX, clouds, table_top
from vision.reading import Array, Picture

GRID_PX = 8  # smooth things are worked out this far apart
WIPED_OUT = 0.8  # glare that replaces more than this share of the print hides it


@dataclass(frozen=True)
class Scene:
    """One moment. Cards and pieces with a `lift` are in the air, and cost little to move from frame to frame."""

    board: Flat | None = None
    cards: tuple[Flat, ...] = ()  # the lowest first
    pieces: tuple[Figure, ...] = ()  # horses and clutter
    hands: tuple[Hand, ...] = ()
    glare: tuple[Glare, ...] = ()
    shades: tuple[Shade, ...] = ()
    light: Colour = (1.0, 1.0, 1.0)  # a gain on the room's light: a lamp goes on, or the camera's exposure swings
    defocus: float = 0.0  # px, on top of the room's: the focus hunts


@dataclass(frozen=True, eq=False)
class Truth:
    """What hides what in a frame."""

    hand: Array  # (h, w) bool: hands and sleeves
    cover: Array  # (h, w) bool: cards, and glare that wipes out the print
    visible: Array  # for each of the scene's pieces, the share of it that nothing stands in front of


class Renderer:
    """The room's camera, aimed so that the table points `view` (n, 2) fill its frame.

    To bump the camera, make another renderer with the view a little moved.
    """

    def __init__(self, room: Room, view: ArrayLike) -> None:
        self.room = room
        self.camera = Camera(room.frame_wh, room.tilt, room.turn, room.roll, room.field, room.bend).framing(
            view, room.fill
        )
        self._sensor = Sensor(room)
        width, height = room.frame_wh
        self._grid_xy = self.camera.to_table(coarse_grid((slice(0, height), slice(0, width)), GRID_PX))
        top = table_top(room.table, np.random.default_rng([room.seed, 5]))
        where = cv2.resize((self._grid_xy @ rotation(room.seed % 7) + TABLE_PX / 2).astype(np.float32), room.frame_wh)
        image = cv2.remap(top, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        self._table = Canvas(image, np.zeros((height, width), np.uint8))
        self._kept: dict[str, tuple[Any, Any]] = {}
        self._areas: dict[int, int] = {}

    def render(self, scene: Scene, take: int | None = None) -> Picture:
        """The frame, with fresh sensor noise, or with that of a numbered `take`, which is cheaper in a video."""
        light = self._keep("light", (scene.light, scene.shades), lambda: self._light(scene))
        return self._sensor.capture(self._compose(scene).image, light, scene.defocus, take)

    def truth(self, scene: Scene) -> Truth:
        owner = self._compose(scene).owner
        showing = np.bincount(owner.ravel(), minlength=256)
        visible = [showing[i + 1] / max(self._areas[i], 1) for i in range(len(scene.pieces))]
        return Truth(owner == HAND, owner == COVER, np.array(visible))

    def _keep(self, name: str, key: Any, make: Callable[[], Any]) -> Any:
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = (key, make())
        return self._kept[name][1]

    def _compose(self, scene: Scene) -> Canvas:
        lying = [card for card in scene.cards if not card.lift]
        carried = [card for card in scene.cards if card.lift]
        standing = [(i, piece) for i, piece in enumerate(scene.pieces) if not piece.lift]
        lifted = [(i, piece) for i, piece in enumerate(scene.pieces) if piece.lift]
        layers: list[tuple[str, Any, Callable[[Canvas], None]]] = [
            ("board", [scene.board] if scene.board else [], lambda c: self._draw_flats(c, [scene.board], 0)),
            ("cards", lying, lambda c: self._draw_flats(c, lying, COVER)),
            ("glare", scene.glare, lambda c: self._draw_glare(c, scene.glare)),
            ("pieces", standing, lambda c: self._draw_pieces(c, standing, scene.board)),
            ("lifted", lifted, lambda c: self._draw_pieces(c, lifted, scene.board)),
            ("carried", carried, lambda c: self._draw_flats(c, carried, COVER)),
            ("hands", scene.hands, lambda c: self._draw_hands(c, scene.hands)),
        ]
        canvas = self._table
        for name, things, draw in layers:
            if things:
                if name not in self._kept or self._kept[name][0] != (canvas, things):
                    drawn = canvas.copy()
                    draw(drawn)
                    self._kept[name] = ((canvas, things), drawn)
                canvas = self._kept[name][1]
        return canvas

    def _draw_flats(self, canvas: Canvas, flats: list, owner: int) -> None:
        for flat in flats:
            draw_flat(canvas, flat, self.camera, self.room.lamps, owner)

    def _draw_hands(self, canvas: Canvas, hands: tuple[Hand, ...]) -> None:
        for hand in hands:
            draw_hand(canvas, hand, self.camera, self.room)

    def _draw_pieces(self, canvas: Canvas, pieces: list[tuple[int, Figure]], board: Flat | None) -> None:
        far_first = sorted(pieces, key=lambda item: -np.hypot(*(self.camera.position[:2] - item[1].xy)))
        grounds = [float(board.height_at(piece.xy)) if board else 0.0 for _, piece in far_first]
        for (_, piece), ground in zip(far_first, grounds, strict=True):
            draw_shadow(canvas, piece, ground, self.camera, self.room)
        for (i, piece), ground in zip(far_first, grounds, strict=True):
            self._areas[i] = draw_figure(canvas, piece, ground, self.camera, self.room, i + 1)

    def _draw_glare(self, canvas: Canvas, glares: tuple[Glare, ...]) -> None:
        for glare in glares:
            reach = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 2.2 * glare.radius
            window = canvas.window(self.camera.to_frame(reach + glare.xy), 0)
            if window is None:
                continue
            size = corner_and_size(window)[1]
            away = (self.camera.to_table(coarse_grid(window, GRID_PX)) - glare.xy) / glare.radius
            smooth = cv2.resize((glare.strength * np.exp(-(away**2).sum(axis=-1))).astype(np.float32), size)
            glitter = clouds(np.random.default_rng(self.room.seed), size, (1.7, 1.7))
            alpha = cv2.convertScaleAbs(np.maximum(smooth * (1 + 0.6 * glare.speckle * glitter), 0), alpha=255)
            owner = canvas.owner[window].copy()
            canvas.lay(window, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), alpha, COVER)
            canvas.owner[window] = np.where(smooth > WIPED_OUT, COVER, owner)

    def _light(self, scene: Scene) -> Picture:
        left = np.ones(self._grid_xy.shape[:2])
        for shade in scene.shades:
            ahead, aside = np.moveaxis((self._grid_xy - shade.xy) @ rotation(shade.heading), -1, 0)
            radius = shade.width / 2
            inside = radius - np.hypot(np.maximum(radius - ahead, 0), aside)
            left *= 1 - shade.depth * (0.5 + 0.5 * np.tanh(inside / shade.softness))
        return self._sensor.light(np.array(scene.light), left)

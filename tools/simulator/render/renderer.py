"""Puts a scene together in layers, and redraws only what changed."""

import math
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tools.simulator.render.camera import Camera, rotation
from tools.simulator.render.canvas import Canvas, Stamp, coarse_grid, corner_and_size
from tools.simulator.render.flats import Flat, draw_flat
from tools.simulator.render.hands import Hand, draw_hand
from tools.simulator.render.layers import Layer, flattened
from tools.simulator.render.people import Fan, Head, draw_head
from tools.simulator.render.pieces import Figure, draw_figure, draw_shadow
from tools.simulator.render.room import Colour, Glare, Room, Shade
from tools.simulator.render.sensor import Sensor
from tools.simulator.render.surfaces import TABLE_PX, clouds, table_top
from vision.reading import Array, Picture

GRID_PX = 8  # smooth things are worked out this far apart
WIPED_OUT = 0.8  # glare that replaces more than this share of the print hides it
SWAY_PX = 96  # a fan is drawn this far beyond the frame, since it may sway into it
SMEARED_SHRINK = 3  # in a video, moving hands, and heads, which are out of focus, are drawn so many times smaller
COVER, HAND = 254, 255  # what lies on top at a pixel; 0 is the board or the table, and the pieces count from 1

_Drawn = list[tuple[int, Stamp]]  # stamps, the lowest first, each with its owner
_Job = tuple[Any, ...]  # an owner, the method that draws, the thing, and the method's further arguments
_Kept = dict[
    Any, tuple[Any, list[Stamp]]
]  # stamps by the id of their thing, which is kept so that the id stays its own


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
    fans: tuple[Fan, ...] = ()
    heads: tuple[Head, ...] = ()


@dataclass(frozen=True, eq=False)
class Truth:
    """What hides what in a frame."""

    hand: Array  # (h, w) bool: hands, sleeves and heads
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
        self._resting = Layer(image)
        self._moving = Layer(self._resting.image)
        self._lying: _Kept = {}
        self._flying: _Kept = {}
        self._held: _Kept = {}
        self._at_rest: tuple[Any, _Drawn] = None, []
        self._lit: tuple[Any, Picture] | None = None
        self._board: Flat | None = None

    def render(self, scene: Scene, take: int | None = None, time: float | None = None) -> Picture:
        """A still, with fresh sensor noise; or a video's frame, with the noise of a numbered `take`, at a `time`."""
        if self._lit is None or self._lit[0] != (scene.light, scene.shades):
            self._lit = (scene.light, scene.shades), self._light(scene)
        resting, moving = self._draw(scene, 1 if take is None else SMEARED_SHRINK)
        changed = self._resting.update([stamp for _, stamp in resting], [])
        changed = self._moving.update([stamp for _, stamp in moving], changed)
        self._sensor.expose(self._moving.image, changed, self._lit[1], scene.defocus)
        return self._sensor.read(take, time)

    def truth(self, scene: Scene) -> Truth:
        owners, areas = np.zeros(self.room.frame_wh[::-1], np.uint8), np.zeros(HAND + 1, int)
        for owner, stamp in chain(*self._draw(scene, 1)):
            if stamp.alpha is not None:
                hidden = stamp.alpha > 127
                owners[stamp.window][hidden] = owner
                areas[owner] += hidden.sum()
        visible = np.bincount(owners.ravel(), minlength=HAND + 1) / np.maximum(areas, 1)
        return Truth(owners == HAND, owners == COVER, visible[1 : len(scene.pieces) + 1])

    def _draw(self, scene: Scene, shrink: int) -> tuple[_Drawn, _Drawn]:
        """What lies on the table, and what is in the air. Things that were in the last scene are not drawn again."""
        if scene.board != self._board:  # pieces stand on it
            self._board, self._lying, self._flying, self._at_rest = scene.board, {}, {}, (None, [])
        lying = [card for card in scene.cards if not card.lift]
        standing = [(i, piece) for i, piece in enumerate(scene.pieces) if not piece.lift]
        if self._at_rest[0] != (lying, scene.glare, standing):
            jobs: list[_Job] = [(0, self._flat, self._board)] if self._board else []
            jobs += [(COVER, self._flat, card) for card in lying] + [(COVER, self._glare, each) for each in scene.glare]
            self._at_rest = (lying, scene.glare, standing), self._run(jobs + self._pieces(standing), self._lying)
        jobs = self._pieces([(i, piece) for i, piece in enumerate(scene.pieces) if piece.lift])
        jobs += [(COVER, self._flat, card) for card in scene.cards if card.lift]
        for fan in scene.fans:
            still, swayed = self.camera.to_frame(np.array([(0, 0), fan.sway]) + fan.hand.xy)
            right, down = np.clip(swayed - still, -SWAY_PX, SWAY_PX).round().astype(int).tolist()
            jobs += [(COVER, self._swayed, fan.cards, right, down), (HAND, self._swayed, fan.hand, right, down)]
        jobs += [(HAND, self._hand, hand, shrink if any(hand.smear) else min(shrink, 2)) for hand in scene.hands]
        jobs += [(HAND, self._head, head, shrink) for head in scene.heads]
        return self._at_rest[1], self._run(jobs, self._flying)

    def _run(self, jobs: list[_Job], kept: _Kept) -> _Drawn:
        before, drawn = kept.copy(), []
        kept.clear()
        for owner, draw, thing, *more in jobs:
            key = (draw.__name__, id(thing), *more)
            if key not in before:
                canvas = Canvas(self.room.frame_wh)
                draw(canvas, thing, *more)
                before[key] = thing, canvas.stamps
            stamps = before[key][1] if key not in kept else [replace(each) for each in before[key][1]]
            kept[key] = before[key]
            drawn += [(owner, stamp) for stamp in stamps]
        return drawn

    def _pieces(self, pieces: list[tuple[int, Figure]]) -> list[_Job]:
        far_first = sorted(pieces, key=lambda item: -math.dist(self.camera.position[:2], item[1].xy))
        shadows: list[_Job] = [(0, self._shadow, piece) for _, piece in far_first]
        return shadows + [(i + 1, self._figure, piece) for i, piece in far_first]

    def _ground(self, piece: Figure) -> float:
        return float(self._board.height_at(piece.xy)) if self._board else 0.0

    def _shadow(self, canvas: Canvas, piece: Figure) -> None:
        draw_shadow(canvas, piece, self._ground(piece), self.camera, self.room)

    def _figure(self, canvas: Canvas, piece: Figure) -> None:
        draw_figure(canvas, piece, self._ground(piece), self.camera, self.room)

    def _flat(self, canvas: Canvas, flat: Flat) -> None:
        draw_flat(canvas, flat, self.camera, self.room.lamps)

    def _hand(self, canvas: Canvas, hand: Hand, shrink: int) -> None:
        draw_hand(canvas, hand, self.camera, self.room, shrink)

    def _head(self, canvas: Canvas, head: Head, shrink: int) -> None:
        draw_head(canvas, head, self.camera, self.room, shrink)

    def _swayed(self, canvas: Canvas, part: Hand | tuple[Flat, ...], right: int, down: int) -> None:
        if id(part) not in self._held:
            wide = Canvas(self.room.frame_wh, SWAY_PX)
            if isinstance(part, Hand):
                self._hand(wide, part, 1)
            else:
                for card in part:
                    self._flat(wide, card)
            self._held[id(part)] = part, flattened(wide.stamps)
        canvas.slide(self._held[id(part)][1], right, down)

    def _glare(self, canvas: Canvas, glare: Glare) -> None:
        reach = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 2.2 * glare.radius
        window = canvas.window(self.camera.to_frame(reach + glare.xy), 0)
        if window is None:
            return
        size = corner_and_size(window)[1]
        away = (self.camera.to_table(coarse_grid(window, GRID_PX)) - glare.xy) / glare.radius
        smooth = cv2.resize((glare.strength * np.exp(-(away**2).sum(axis=-1))).astype(np.float32), size)
        glitter = clouds(np.random.default_rng(self.room.seed), size, (1.7, 1.7))
        alpha = cv2.convertScaleAbs(np.maximum(smooth * (1 + 0.6 * glare.speckle * glitter), 0), alpha=255)
        canvas.lay(window, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), alpha, 255 * (smooth > WIPED_OUT))

    def _light(self, scene: Scene) -> Picture:
        left = np.ones(self._grid_xy.shape[:2])
        for shade in scene.shades:
            ahead, aside = np.moveaxis((self._grid_xy - shade.xy) @ rotation(shade.heading), -1, 0)
            radius = shade.width / 2
            inside = radius - np.hypot(np.maximum(radius - ahead, 0), aside)
            left *= 1 - shade.depth * (0.5 + 0.5 * np.tanh(inside / shade.softness))
        return self._sensor.light(np.array(scene.light), left)

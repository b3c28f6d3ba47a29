"""One picture of a race in progress, with the board already found: for testing and measuring the horse model."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from derby.editions.edition import Track
from tools.simulator.artwork import PIXELS_PER_MM, as_photographed, random_edition
from tools.simulator.render import Flat, Glare, PieceSet, Renderer, Room, Scene, Shade
from vision.board.geometry import Board
from vision.geometry import project
from vision.reading import COLOURS, Array, Picture


@dataclass(frozen=True, eq=False)
class Still:
    renderer: Renderer
    scene: Scene  # its pieces are the six horses, in the order of COLOURS
    flat: Flat  # the scene's board
    track: Track  # as its owner photographed it
    board: Board
    outlines: dict[str, Array]  # of the space or ranking slot that each horse stands in, in the track's picture

    @property
    def image(self) -> Picture:
        return self.renderer.render(self.scene)

    @property
    def feet(self) -> dict[str, Array]:
        return {colour: self.in_picture(piece.xy) for colour, piece in zip(COLOURS, self.scene.pieces, strict=False)}

    @property
    def base_px(self) -> float:
        """The width of a horse's base in the track's picture."""
        return self.scene.pieces[0].size * PIXELS_PER_MM

    def in_picture(self, table_xy: Any) -> Array:
        """Where a spot on the board lies in the track's picture."""
        frame_xy = self.renderer.camera.to_frame(self.flat.to_table(self.flat.to_picture(table_xy)))
        return self.board.to_picture(frame_xy)[0]

    def with_scene(self, **changes: Any) -> "Still":
        return replace(self, scene=replace(self.scene, **changes))


def random_still(seed: int, shape: str | None = None, in_stalls: bool | None = None, **room: Any) -> Still:
    """Random artwork, pieces and room, with horses in their stalls or bunched on the track. Keywords fix the Room."""
    rng = np.random.default_rng([seed, 20])
    edition = random_edition(seed, tracks=1)
    printed, track = edition.tracks[0], as_photographed(replace(edition, card_pictures={}), seed).tracks[0]
    flat = Flat(printed.picture, (0, 0), printed.picture.shape[1] / PIXELS_PER_MM, fold=rng.choice([0.0, 2.0]))
    defaults = {"frame_wh": (1280, 720), "fill": rng.uniform(0.62, 0.92), "jpeg": int(rng.integers(60, 92))}
    renderer = Renderer(Room.random(seed, **defaults | room), flat.corners[:, :2])
    horses = PieceSet.random(seed, flat.width, shape)
    horses = replace(horses, size=min(horses.size, _stall_pitch(printed) / PIXELS_PER_MM))

    stalled = rng.random() < 0.15 if in_stalls is None else in_stalls
    places, photographed = (*printed.spaces, *printed.ranking), (*track.spaces, *track.ranking)
    leader, outlines = int(rng.integers(3, len(places))), {}
    spots: list[Array] = []
    for colour, stall_xy in zip(COLOURS, printed.stalls.values(), strict=True):
        place, spot = 0, np.array(stall_xy) + rng.normal(0, 2, 2) if stalled else None
        while spot is None:
            place = (leader - rng.geometric(0.4) + 1) % len(places)
            spot = _free_spot(rng, places[place], horses.size * PIXELS_PER_MM, spots)
        spots.append(spot)
        outlines[colour] = photographed[place]
    pieces = [horses.stand(c, flat.to_table(xy), rng.uniform(0, 360)) for c, xy in zip(COLOURS, spots, strict=True)]
    glare = Glare(tuple(rng.normal(0, 100, 2)), rng.uniform(30, 100), rng.uniform(0.2, 0.7), rng.choice([0, 0.8]))
    shade = Shade(tuple(rng.normal(0, 80, 2)), rng.uniform(0, 360), rng.uniform(0.2, 0.5))
    scene = Scene(flat, (), tuple(pieces), (), (glare,) * (rng.random() < 0.3), (shade,) * (rng.random() < 0.3))

    photo_warp, _ = cv2.findHomography(np.vstack(printed.spaces), np.vstack(track.spaces), cv2.LMEDS)
    points = rng.random((80, 2)) * printed.picture.shape[1::-1]
    seen = renderer.camera.to_frame(flat.to_table(points)) + rng.normal(0, 0.5, points.shape)
    in_photo = project(photo_warp, points)
    board = Board.fit(track.name, track.picture, in_photo, seen, renderer.room.frame_wh)
    return Still(renderer, scene, flat, track, board, outlines)


def _stall_pitch(track: Track) -> float:
    """No box holds horses too wide to stand side by side in their stalls."""
    stalls = np.array(list(track.stalls.values()))
    return float(np.linalg.norm(stalls[1:] - stalls[0], axis=1).min())


def _free_spot(rng: Generator, outline: Array, base_px: float, taken: list[Array]) -> Array | None:
    """A spot where the base is mostly inside the outline and touches no other, if there is room."""
    for xy in rng.uniform(outline.min(axis=0), outline.max(axis=0), (30, 2)):
        inside = cv2.pointPolygonTest(outline.astype(np.float32), xy.tolist(), True) > 0.3 * base_px
        if inside and all(np.hypot(*(xy - other)) > 1.05 * base_px for other in taken):
            return xy
    return None

"""Printed card lying on the table: the board and the cards."""

from dataclasses import dataclass, fields

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tools.simulator.render.camera import Camera, rotation
from tools.simulator.render.canvas import Canvas, coarse_grid, corner_and_size
from vision.reading import Array, Picture, Point

GRID_PX = 4  # the exact mapping is worked out this far apart, and interpolated between


@dataclass(frozen=True, eq=False)
class Flat:
    """Two are equal when they hold the very same picture object in the same pose."""

    picture: Picture
    xy: Point  # its centre
    width: float  # mm, along the picture's x
    angle: float = 0.0  # clockwise
    curl: float = 0.0  # mm by which the two short edges rise
    fold: float = 0.0  # mm by which a crease across the middle of its long side rises
    lift: float = 0.0  # mm above the table, while it is carried
    rounding: float = 0.0  # mm, the radius of its corners

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Flat) or self.picture is not other.picture:
            return False
        return self is other or all(
            np.array_equal(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)[1:]
        )

    @property
    def _size(self) -> Array:
        return np.array(self.picture.shape[1::-1])

    @property
    def corners(self) -> Array:
        """Table points (4, 3), from the picture's top left, clockwise."""
        return self.to_table(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self._size - 0.5)

    def to_table(self, picture_xy: ArrayLike) -> Array:
        """Table points (..., 3), height included, of the picture's pixels (..., 2)."""
        own = (np.asarray(picture_xy, float) - (self._size - 1) / 2) * self.width / self._size[0]
        xy = own @ rotation(self.angle).T + self.xy
        return np.concatenate([xy, self.height_at(xy)[..., None]], axis=-1)

    def to_picture(self, table_xy: ArrayLike) -> Array:
        own = (np.asarray(table_xy, float) - self.xy) @ rotation(self.angle)
        return own * self._size[0] / self.width + (self._size - 1) / 2

    def height_at(self, table_xy: ArrayLike) -> Array:
        long = self._size.argmax()
        along = np.minimum(np.abs((self.to_picture(table_xy)[..., long] + 0.5) * 2 / self._size[long] - 1), 1)
        return self.lift + self.curl * along**2 + self.fold * (1 - along)


def draw_flat(canvas: Canvas, flat: Flat, camera: Camera, lamps: list[tuple[Array, Array]]) -> None:
    corners = flat.corners
    scale = float(camera.scale_at(corners.mean(axis=0)))
    lamp, taken = lamps[0]
    outline = camera.to_frame(np.vstack([corners, (corners + np.roll(corners, 1, axis=0)) / 2]))
    shadow_xy = camera.to_frame(corners[:, :2] - lamp[:2] / lamp[2] * (corners[:, 2:] + 0.4))
    softness = scale * (0.5 + flat.lift / 12)
    window = canvas.window(np.vstack([outline, shadow_xy]), 3 * softness + 2 * GRID_PX)
    if window is None:
        return
    corner, size = corner_and_size(window)
    shadow = np.zeros(size[::-1], np.uint8)
    cv2.fillConvexPoly(shadow, np.round((shadow_xy - corner) * 8).astype(np.int32), 200, cv2.LINE_AA, 3)
    canvas.darken(window, cv2.blur(shadow, (int(softness) * 2 + 1,) * 2), taken)

    grid = coarse_grid(window, GRID_PX)
    table_xy = camera.to_table(grid, flat.lift)
    if flat.curl or flat.fold:
        table_xy = camera.to_table(grid, flat.height_at(table_xy))
    sheet = _sheet(flat, scale)
    shrink = np.array(sheet.shape[1::-1]) / flat.picture.shape[1::-1]
    where = cv2.resize(((flat.to_picture(table_xy) + 0.5) * shrink - 0.5).astype(np.float32), size)
    seen = cv2.remap(sheet, where, None, cv2.INTER_LINEAR)
    canvas.lay(window, cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR), cv2.extractChannel(seen, 3))


def _sheet(flat: Flat, scale: float) -> Array:
    """The print as BGRA, a little finer than the frame, so that it neither shimmers nor blurs."""
    shrink = min(1.0, 1.25 * scale * flat.width / flat.picture.shape[1])
    picture = cv2.resize(flat.picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    if flat.fold:
        lengthwise = picture if picture.shape[1] >= picture.shape[0] else picture.swapaxes(0, 1)
        middle = lengthwise.shape[1] // 2
        lengthwise[:, middle] = lengthwise[:, middle] * 0.7
        lengthwise[:, middle + 1 :] = lengthwise[:, middle + 1 :] * max(0.85, 1 - 0.015 * flat.fold)
    sheet = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    radius = round(flat.rounding * sheet.shape[1] / flat.width)
    if radius:
        beyond = np.hypot(*np.mgrid[radius:0:-1, radius:0:-1]) > radius + 0.5
        for view in (sheet, sheet[::-1], sheet[:, ::-1], sheet[::-1, ::-1]):
            view[:radius, :radius][beyond] = 0
    return sheet

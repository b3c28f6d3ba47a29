"""A pinhole camera with a bending lens, above a table."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from vision.reading import Array, Point


def rotation(degrees: float) -> Array:
    """The (2, 2) matrix that turns clockwise as seen from above."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


@dataclass(frozen=True)
class Camera:
    frame_wh: tuple[int, int]
    tilt: float  # from straight down
    turn: float  # about the vertical; at 0 it stands on the table's +y side
    roll: float  # about its own axis
    field: float  # the angle of view across the frame's diagonal
    bend: float  # the share by which the frame's corners are pulled in (barrel), or pushed out if negative
    target: Point = (0.0, 0.0)
    distance: float = 700.0

    @cached_property
    def _axes(self) -> Array:
        """Rows: the frame's right, its down, and the way the camera looks."""
        cos, sin = np.cos(np.radians(self.tilt)), np.sin(np.radians(self.tilt))
        axes = np.array([[1, 0, 0], [0, cos, -sin], [0, -sin, -cos]])
        axes[:, :2] = axes[:, :2] @ rotation(self.turn)
        axes[:2] = rotation(self.roll) @ axes[:2]
        return axes

    @cached_property
    def position(self) -> Array:
        return np.array([*self.target, 0.0]) - self.distance * self._axes[2]

    @cached_property
    def _radius(self) -> float:
        return float(np.hypot(*self.frame_wh)) / 2

    @cached_property
    def _focal(self) -> float:
        """In units of half the frame's diagonal."""
        return float(1 / np.tan(np.radians(self.field) / 2))

    def to_frame(self, points: ArrayLike) -> Array:
        """Frame pixels (..., 2) of table points, (..., 3) or, lying on the table, (..., 2)."""
        xyz = np.asarray(points, float)
        if xyz.shape[-1] == 2:
            xyz = np.concatenate([xyz, np.zeros_like(xyz[..., :1])], axis=-1)
        seen = (xyz - self.position) @ self._axes.T
        ideal = self._focal * seen[..., :2] / np.maximum(seen[..., 2:], self.distance / 10)
        squared = ideal[..., :1] ** 2 + ideal[..., 1:] ** 2
        bent = ideal * (2 / (1 + np.sqrt(np.maximum(1 + 4 * self.bend * squared, 0))))
        return bent * self._radius + (np.array(self.frame_wh) - 1) / 2

    def to_table(self, frame_xy: ArrayLike, height: ArrayLike = 0.0) -> Array:
        """Where (..., 2) the rays through these pixels pass the given height."""
        bent = (np.asarray(frame_xy, float) - (np.array(self.frame_wh) - 1) / 2) / self._radius
        ideal = bent / (1 - self.bend * (bent[..., :1] ** 2 + bent[..., 1:] ** 2))
        rays = ideal @ self._axes[:2] + self._focal * self._axes[2]
        reach = (self.position[2] - np.asarray(height)) / np.maximum(-rays[..., 2], 0.05)
        return self.position[:2] + rays[..., :2] * reach[..., None]

    def scale_at(self, xyz: ArrayLike) -> Array:
        """Frame pixels per millimetre at points (..., 3)."""
        depth = (np.asarray(xyz, float) - self.position) @ self._axes[2]
        return self._focal * self._radius / np.maximum(depth, self.distance / 10)

    def framing(self, view: ArrayLike, fill: float) -> "Camera":
        """This camera, moved so that the table points (n, 2) span that share of the frame, in its middle."""
        points = np.asarray(view, float)
        camera = replace(self, target=tuple(points.mean(axis=0)), distance=2 * float(np.ptp(points)))
        for _ in range(8):
            seen = camera.to_frame(points)
            middle = camera.to_table((seen.min(axis=0) + seen.max(axis=0)) / 2)
            span = (np.ptp(seen, axis=0) / self.frame_wh).max()
            camera = replace(camera, target=tuple(middle), distance=camera.distance * (span / fill) ** 0.8)
        return camera

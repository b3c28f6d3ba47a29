"""The plane that the cards lie in."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.geometry import project, size
from vision.reading import Array, Quad

# The table may seem this many times nearer or farther than the board's centre. Beyond lies the horizon.
MOST_DEPTH_RATIO = 2.0
# The barrel distortions that are tried, as in `Lens`: from none to an action camera's.
BARRELS = np.linspace(0, 0.7, 15)
# A lens must leave less than this share of the board's bend unexplained. Otherwise the bend is the board's own fold.
MOST_UNEXPLAINED = 0.5
# The board's bend is measured at so many points each way.
GRID = 7


@dataclass(frozen=True, eq=False)
class Lens:
    """The division model: a point at r, in half diagonals from the centre, belongs at r / (1 - barrel * r ** 2)."""

    centre_xy: Array
    barrel: float

    def straightened(self, xy: Array) -> Array:
        return self.centre_xy + (xy - self.centre_xy) / (1 - self._strength(xy).clip(max=BARRELS[-1]))

    def bent(self, xy: Array) -> Array:
        return self.centre_xy + (xy - self.centre_xy) * 2 / (1 + np.sqrt(1 + 4 * self._strength(xy)))

    def slopes(self, xy: Array) -> Array:
        """(n, 2, 2): what `bent` does to a small step at each point."""
        return np.stack([self.bent(xy + step) - self.bent(xy) for step in np.eye(2)], axis=2)

    def _strength(self, xy: Array) -> Array:
        return self.barrel * ((xy - self.centre_xy) ** 2).sum(axis=-1, keepdims=True) / (self.centre_xy**2).sum()


@dataclass(frozen=True, eq=False)
class Plane:
    """Lengths on the table are in board lengths, so they outlast a bump of the camera."""

    homography: Array  # from the table, with the board's centre at the origin, to the straightened frame
    lens: Lens = Lens(np.ones(2), 0.0)
    board_wh: Array | tuple[float, float] = (0.0, 0.0)

    @staticmethod
    @lru_cache(maxsize=1)
    def under(board: Board) -> "Plane":
        """The board's bend is known only on the board. As a lens's, it holds for the table beside it too."""
        wh = np.array(board.picture.shape[1::-1])
        shares = np.indices((GRID, GRID)).reshape(2, -1).T / (GRID - 1)
        table_xy, frame_xy = (shares - 0.5) * wh / wh.max(), board.to_frame(shares * wh)
        lenses = (Lens(np.divide(board.frame_wh, 2), barrel) for barrel in BARRELS)
        planes = [
            Plane(cv2.findHomography(table_xy, lens.straightened(frame_xy))[0], lens, wh / wh.max()) for lens in lenses
        ]
        misses = np.array([np.linalg.norm(plane.to_frame(table_xy) - frame_xy) for plane in planes])
        return planes[int(misses.argmin()) if misses.min() < MOST_UNEXPLAINED * misses[0] else 0]

    @classmethod
    def around(cls, quad: Quad, aspect: float) -> "Plane":
        """With no board to go by: as it slants near one card, whose length is its unit."""
        a, b, c, d = quad
        homography = np.eye(3)
        homography[:2, 0], homography[:2, 1] = (b - a + c - d) / 2, (d - a + c - b) / (2 * aspect)
        return cls(homography)

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    @cached_property
    def unit_px(self) -> float:
        """Frame px in a board length, at the board's centre."""
        return float(np.sqrt(abs(np.linalg.det(self.homography))))

    @cached_property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.homography) < 0)

    def to_frame(self, xy: Array) -> Array:
        return self.lens.bent(project(self.homography, xy))

    def from_frame(self, xy: Array) -> Array:
        return project(self._inverse, self.lens.straightened(xy))

    def on_board(self, xy: Array) -> bool:
        return bool((2 * np.abs(self.from_frame(xy)) < self.board_wh).all())

    def size(self, quad: Quad) -> tuple[float, float]:
        return size(self.from_frame(quad))

    def axes(self, xy: Array) -> Array:
        """(n, 2, 2): what takes a small step on the table to one in the frame, at the frame points `xy`."""
        straight, to_frame = self.lens.straightened(xy), self.homography
        nearness = straight @ self._inverse[2, :2] + self._inverse[2, 2]
        nearness = nearness.clip(1 / MOST_DEPTH_RATIO, MOST_DEPTH_RATIO)[:, None, None]
        axes = (to_frame[:2, :2] - straight[:, :, None] * to_frame[2, :2]) * nearness
        return self.lens.slopes(straight) @ axes if self.lens.barrel else axes

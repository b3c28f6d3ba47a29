"""Where a track's picture lies in the frame."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from vision.geometry import USUAL_FOCAL, area, corners_of, project
from vision.reading import Array, Picture, Point, Quad, Window

BEND_TERMS = 12
# Ridge weight, in point pairs: where the print gives few points, the board is taken to be flat.
BEND_STIFFNESS = 0.02
# Flattened pixels between exactly mapped points. The mapping is smooth, so the rest are interpolated.
MAP_STEP_PX = 8


def _bend_terms(picture: Picture, xy: Array) -> Array:
    """(n, BEND_TERMS): a cubic for the lens and curl, and a crease each way for the fold. Constant beyond the edge."""
    height, width = picture.shape[:2]
    x, y = np.clip(xy / (width / 2, height / 2) - 1, -1, 1).T
    cubic = [np.ones_like(x), x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y]
    return np.stack([*cubic, np.abs(x), np.abs(y)], axis=1)


@dataclass(frozen=True, eq=False)
class Board:
    """One side of the board as the camera sees it: a plane, and a small bend for the lens and the fold."""

    name: str
    picture: Picture
    homography: Array  # picture to frame; it holds for the table around the board too
    frame_wh: tuple[int, int]
    bend: Array = field(default_factory=lambda: np.zeros((BEND_TERMS, 2)))  # picture px, added before the homography
    _maps: dict[tuple[float, int, int], tuple[Array, Array]] = field(default_factory=dict, repr=False, init=False)

    @classmethod
    def fit(cls, name: str, picture: Picture, picture_xy: Array, frame_xy: Array, frame_wh: tuple[int, int]) -> "Board":
        """The board that takes `picture_xy` to `frame_xy`, both (n, 2) and free of outliers."""
        picture_xy, frame_xy = np.asarray(picture_xy, np.float64), np.asarray(frame_xy, np.float64)
        homography, _ = cv2.findHomography(picture_xy, frame_xy, 0)
        if homography is None:
            raise ValueError("the points do not span a plane")
        left_over = project(np.linalg.inv(homography), frame_xy) - picture_xy
        terms = _bend_terms(picture, picture_xy)
        bend = np.linalg.solve(terms.T @ terms + BEND_STIFFNESS * np.eye(BEND_TERMS), terms.T @ left_over)
        return cls(name, picture, homography, frame_wh, bend)

    def to_frame(self, xy: Array | Point) -> Array:
        xy = np.asarray(xy, np.float64).reshape(-1, 2)
        return project(self.homography, xy + _bend_terms(self.picture, xy) @ self.bend)

    def to_picture(self, xy: Array) -> Array:
        bent = flat = project(np.linalg.inv(self.homography), np.reshape(xy, (-1, 2)))
        for _ in range(3):  # the bend is slight, so this converges at once
            flat = bent - _bend_terms(self.picture, flat) @ self.bend
        return flat

    @cached_property
    def corners_xy(self) -> Quad:
        """The picture's corners in the frame, from its top left, clockwise on the print."""
        return self.to_frame(corners_of(self.picture))

    @cached_property
    def mirrored(self) -> bool:
        return bool(cv2.contourArea(self.corners_xy.astype(np.float32), oriented=True) < 0)

    @cached_property
    def magnification(self) -> float:
        """Frame px for each picture px, over the whole board."""
        height, width = self.picture.shape[:2]
        return float(np.sqrt(area(self.corners_xy) / (width * height)))

    @cached_property
    def _camera_xyz(self) -> Array:
        """The camera's place over the board, in picture px, for the lens that best explains the perspective."""
        width, height = self.frame_wh
        centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]) @ self.homography
        poses = []
        for stretch in np.linspace(-0.7, 0.9, 33):
            focal = USUAL_FOCAL * max(width, height) * np.exp(stretch)
            across, down, origin = (centred / [[focal], [focal], [1]]).T
            a, b = np.linalg.norm(across), np.linalg.norm(down)
            # From overhead every lens fits, so the usual one is slightly preferred.
            skew = (across @ down / (a * b)) ** 2 + np.log(a / b) ** 2 + (0.03 * stretch) ** 2
            poses.append((skew, across / a, down / b, origin / np.sqrt(a * b)))
        _, across, down, origin = min(poses, key=lambda pose: pose[0])
        return np.linalg.solve(np.stack([across, down, np.cross(across, down)], axis=1), -origin)

    def lean(self, xy: Array) -> Array:
        """(n, 2): how far a point 1 picture px above the board at `xy` seems shifted once the frame is flattened."""
        camera = self._camera_xyz
        return (np.asarray(xy, np.float64).reshape(-1, 2) - camera[:2]) / abs(camera[2])

    def flatten(self, image: Array, scale: float, margin: int = 0, window: Window = np.s_[:, :]) -> Array:
        """The frame as the track's picture resized by `scale`, with `margin` px of table. Black outside the frame."""
        halvings = 0
        while self.magnification / scale > 1.9 * 2**halvings:  # sampling a much finer frame would alias
            image, halvings = cv2.pyrDown(image), halvings + 1
        key = (scale, margin, halvings)
        if key not in self._maps:
            self._maps[key] = self._map(scale, margin, halvings)
        whole, fraction = self._maps[key]
        return cv2.remap(image, whole[window], fraction[window], cv2.INTER_LINEAR)

    def _map(self, scale: float, margin: int, halvings: int) -> tuple[Array, Array]:
        height, width = (round(side * scale) + 2 * margin for side in self.picture.shape[:2])
        rows, columns = height // MAP_STEP_PX + 3, width // MAP_STEP_PX + 3
        # Cell centres, with a spare cell all round, as cv2.resize takes them.
        cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) - 0.5
        coarse = self.to_frame((cells * MAP_STEP_PX - margin) / scale - 0.5) / 2**halvings
        fine = cv2.resize(coarse.reshape(rows, columns, 2).astype(np.float32), None, fx=MAP_STEP_PX, fy=MAP_STEP_PX)
        fine = fine[MAP_STEP_PX : MAP_STEP_PX + height, MAP_STEP_PX : MAP_STEP_PX + width]
        return cv2.convertMaps(fine, None, cv2.CV_16SC2)  # to 1/32 px, which is twice as fast

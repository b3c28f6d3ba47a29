"""Photos of empty boards with their true tracks, and how a taught track is compared with those."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from derby.editions.edition import Track
from derby.editions.folder import load_edition
from derby.editions.pictures import read_picture
from engine import HORSES, Horse
from tools.simulator.artwork import random_track
from tools.simulator.artwork.boards.board import HELD_OUT_STYLES, illustrated_board
from tools.simulator.artwork.ink import pick
from tools.simulator.artwork.paths import random_path_track
from tools.simulator.render import Flat, Renderer, Room, Scene
from vision.geometry import corners_of, homography, project
from vision.reading import Array, Picture, Point, Quad

CLICK_SLIP = 0.2  # of a space's length and width: how far from its middle a click may land

KINDS: dict[str, Callable[[np.random.Generator], Track]] = {
    "ruled": random_track,
    "paths": random_path_track,
    "illustrated": lambda rng: illustrated_board(rng).track,
    "held-out": lambda rng: illustrated_board(rng, style=pick(rng, HELD_OUT_STYLES)).track,
}


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    photo: Picture
    corners: Quad  # the truth, in the photo
    track: Track  # the truth, with its outlines in the photo

    def corner_error(self, corners: Quad) -> float:
        """The worst, as a share of the board's diagonal."""
        diagonal = np.linalg.norm(self.corners[2] - self.corners[0])
        return float(np.linalg.norm(corners - self.corners, axis=1).max() / diagonal)

    def squared(self, corners: Quad, picture: Picture) -> Track:
        """The true outlines in the picture that was cut from the photo along these corners."""
        return moved(self.track, partial(project, homography(corners, corners_of(picture) - 0.5)))


def simulated_case(seed: int, draw: Callable[[np.random.Generator], Track] = random_track) -> Case:
    rng = np.random.default_rng(seed)
    track = draw(rng)
    room = Room.random(
        seed, frame_wh=(2000, 1500), tilt=rng.uniform(0, 30), turn=rng.normal(0, 6), fill=rng.uniform(0.7, 0.92), bend=0
    )
    board = Flat(track.picture, (0, 0), track.picture.shape[1] / 3, fold=rng.choice([0, 2]))
    renderer = Renderer(room, board.corners[:, :2])

    def in_photo(xy: Array) -> Array:
        return renderer.camera.to_frame(board.to_table(xy))

    photo = renderer.render(Scene(board))
    return Case(f"seed {seed}", photo, renderer.camera.to_frame(board.corners), moved(track, in_photo))


def shared_cases(shared: Path, photos: str = "*/board-*.jpg") -> Iterator[Case]:
    for file in sorted(shared.glob(f"tables/teach/{photos}")):
        track = load_edition(shared / "tables/editions" / file.parent.name).track(file.stem.removeprefix("board-"))
        photo = read_picture(file)
        warp = _match(track.picture, photo)
        corners = project(warp, corners_of(track.picture) - 0.5)
        yield Case(f"{file.parent.name} {track.name}", photo, corners, moved(track, partial(project, warp)))


def shares_given(picture: Picture, found: Sequence[Array], true: Sequence[Array]) -> Array:
    """For each true outline, the share of its area that lies in the found one of the same number."""
    ours, theirs = painted(picture, found), painted(picture, true)
    given, whole = (np.bincount(labels, minlength=len(true) + 1) for labels in (theirs[ours == theirs], theirs.ravel()))
    return given[1:] / whole[1:].clip(1)


def stalls_right(stalls: dict[Horse, Point], truth: Track) -> bool:
    """Each is nearest to its own."""
    true = np.array([truth.stalls[horse] for horse in HORSES])
    return [HORSES[np.linalg.norm(true - stalls[horse], axis=1).argmin()] for horse in stalls] == list(HORSES)


def rough_click(outline: Array, rng: np.random.Generator) -> Array:
    """Somewhere in the outline shrunk about its centre."""
    outline = outline.astype(np.float32)
    moments = cv2.moments(outline)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    while True:
        point = rng.uniform(outline.min(axis=0), outline.max(axis=0))
        if cv2.pointPolygonTest(outline, point.tolist(), False) > 0:
            return centre + 2 * CLICK_SLIP * (point - centre)


def moved(track: Track, move: Callable[[Array], Array]) -> Track:
    stalls = {horse: tuple(move(np.array([xy]))[0]) for horse, xy in track.stalls.items()}
    return Track(track.name, track.picture, tuple(map(move, track.spaces)), stalls, tuple(map(move, track.ranking)))


def painted(picture: Picture, outlines: Sequence[Array]) -> Array:
    """Each pixel's outline, counting from 1."""
    labels = np.zeros(picture.shape[:2], np.uint8)
    for number, outline in enumerate(outlines, 1):
        cv2.fillPoly(labels, [np.round(outline).astype(np.int32)], number)
    return labels


def _match(picture: Picture, photo: Picture) -> Array:
    """The homography from an edition's picture to a photo of the same board."""
    sift = cv2.SIFT_create(3000)
    (points, features), (photo_points, photo_features) = (sift.detectAndCompute(one, None) for one in (picture, photo))
    pairs = cv2.BFMatcher().knnMatch(features, photo_features, k=2)
    good = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    source = np.array([points[match.queryIdx].pt for match in good])
    return cv2.findHomography(
        source, np.array([photo_points[match.trainIdx].pt for match in good]), cv2.USAC_MAGSAC, 2
    )[0]

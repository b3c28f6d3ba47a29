"""How well a track is taught from one photo and a rough click on each space.

python -m tools.benchmarks.outlines [--each N] [--only KIND] [--first-seed S] [--shared DIR] [--overlays DIR]
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np

from derby.editions.edition import Track
from derby.editions.folder import load_edition
from derby.editions.pictures import read_picture
from derby.teach.track.corners import find_corners
from derby.teach.track.slots import outline_slots
from derby.teach.track.spaces import outline_spaces
from derby.teach.track.squaring import square_board
from derby.teach.track.stalls import propose_stalls
from engine import HORSES, Horse
from tools.simulator.artwork import random_track
from tools.simulator.artwork.boards.board import HELD_OUT_STYLES, illustrated_board
from tools.simulator.artwork.ink import pick
from tools.simulator.artwork.paths import random_path_track
from tools.simulator.render import Flat, Renderer, Room, Scene
from vision.reading import Array, Picture, Point

CLICK_SLIP = 0.2  # of a space's length and width: how far from its middle a click may land
CORNER_SLIP = 0.01  # of the board's diagonal: a corner further off must be moved by the owner
GOOD_SPACE = 0.9  # the share of its area that a space needs to be usable without fixing


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    photo: Picture
    corners: Array  # the truth, in the photo
    track: Track  # the truth, with its outlines in the photo


@dataclass(frozen=True, eq=False)
class Result:
    corner_error: float  # the worst, as a share of the board's diagonal
    aspect_error: float  # a share of the true proportions
    spaces: Array  # for each, the share of its true area that is given to it
    misplaced: float  # the share of the track's area given to a wrong space
    slots: Array  # for each, the overlap of found and true, as a share of their union
    stalls: str  # "right", "none" or "wrong"
    seconds: float  # of CPU, for the spaces
    overlay: Picture


KINDS: dict[str, Callable[[np.random.Generator], Track]] = {
    "ruled": random_track,
    "paths": random_path_track,
    "illustrated": lambda rng: illustrated_board(rng).track,
    "held-out": lambda rng: illustrated_board(rng, style=pick(rng, HELD_OUT_STYLES)).track,
}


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
        corners = warped(_corners_of(track.picture), warp)
        yield Case(f"{file.parent.name} {track.name}", photo, corners, moved(track, partial(warped, warp=warp)))


def teach(case: Case, rng: np.random.Generator) -> Result:
    found_corners = find_corners(case.photo)
    corner_error = worst_corner(found_corners.xy, case) if found_corners else np.inf
    corners = found_corners.xy if found_corners and corner_error <= CORNER_SLIP else case.corners
    picture = square_board(case.photo, corners)
    truth = squared_truth(case, corners, picture)
    clicks = np.array([rough_click(space, rng) for space in truth.spaces])
    started = time.process_time()
    spaces = outline_spaces(picture, clicks)
    seconds = time.process_time() - started
    slots = outline_slots(picture, np.array([rough_click(truth.ranking[place], rng) for place in (0, -1)]))
    stalls = propose_stalls(picture, spaces[0])

    found, true = painted(picture, spaces), painted(picture, truth.spaces)
    found_slots, true_slots = painted(picture, slots), painted(picture, truth.ranking)
    overlay = cv2.polylines(
        picture.copy(), [np.int32(outline) for outline in (*spaces, *slots)], True, (255, 0, 255), 3
    )
    for xy in (*clicks, *stalls.values()):
        cv2.circle(overlay, np.array(xy, np.int32), 7, (255, 255, 0), -1)
    return Result(
        corner_error,
        abs(picture.shape[1] / picture.shape[0] * case.track.picture.shape[0] / case.track.picture.shape[1] - 1),
        shares_given(picture, spaces, truth.spaces),
        float(((found != true) & (found > 0))[true > 0].mean()),
        np.array(
            [
                ((found_slots == n) & (true_slots == n)).sum() / ((found_slots == n) | (true_slots == n)).sum()
                for n in range(1, 7)
            ]
        ),
        judge_stalls(stalls, truth),
        seconds,
        overlay,
    )


def worst_corner(corners: Array, case: Case) -> float:
    """Its distance from the truth, as a share of the board's diagonal."""
    return float(
        np.linalg.norm(corners - case.corners, axis=1).max() / np.linalg.norm(case.corners[2] - case.corners[0])
    )


def squared_truth(case: Case, corners: Array, picture: Picture) -> Track:
    """The true outlines in the picture that was cut from the photo along these corners."""
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), _corners_of(picture))
    return moved(case.track, partial(warped, warp=warp))


def shares_given(picture: Picture, found: Sequence[Array], true: Sequence[Array]) -> Array:
    """For each true outline, the share of its area that lies in the found one of the same number."""
    ours, theirs = painted(picture, found), painted(picture, true)
    return np.bincount(theirs[ours == theirs], minlength=len(true) + 1)[1:] / np.bincount(
        theirs.ravel(), minlength=len(true) + 1
    )[1:].clip(1)


def judge_stalls(stalls: dict[Horse, Point], truth: Track) -> str:
    """Whether they are "right", "wrong" or "none"."""
    if not stalls:
        return "none"
    away = np.linalg.norm(
        np.array([stalls[horse] for horse in HORSES])[:, None] - [truth.stalls[horse] for horse in HORSES], axis=2
    )
    return "right" if (away.argmin(axis=1) == np.arange(len(HORSES))).all() else "wrong"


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


def warped(xy: Array, warp: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(xy, np.float32)[None], warp)[0]


def _corners_of(picture: Picture) -> Array:
    return (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * picture.shape[1::-1] - 0.5).astype(np.float32)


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


def report(title: str, cases: Iterable[Case], overlays: Path | None) -> None:
    results = []
    for number, case in enumerate(cases):
        result = teach(case, np.random.default_rng(number))
        print(
            f"{case.name:12} corners {result.corner_error:6.1%}  aspect {result.aspect_error:5.1%}"
            f"  spaces {result.spaces.mean():6.1%}, worst {result.spaces.min():4.0%} (space {result.spaces.argmin():2})"
            f"  slots {result.slots.mean():4.0%}  stalls {result.stalls}"
        )
        if overlays:
            overlays.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(overlays / f"{title} {case.name}.jpg"), result.overlay)
        results.append(replace(result, overlay=result.overlay[:0].copy()))
    if not results:
        return
    spaces = np.concatenate([result.spaces for result in results])
    stalls = Counter(result.stalls for result in results)
    print(
        f"{title}, {len(results)} boards: corners right on {sum(r.corner_error <= CORNER_SLIP for r in results)};"
        f" {spaces.mean():.1%} of a space's area is given to it,"
        f" {np.mean([r.misplaced for r in results]):.1%} to another;"
        f" {(spaces < GOOD_SPACE).sum()} of {len(spaces)} spaces are under {GOOD_SPACE:.0%};"
        f" slots overlap {np.mean([r.slots for r in results]):.0%};"
        f" stalls right on {stalls['right']}, wrong on {stalls['wrong']};"
        f" {np.mean([r.seconds for r in results]):.2f} s of CPU a track\n"
    )


def command(report: Callable[[str, Iterable[Case], Path | None], None], about: str | None) -> click.Command:
    """One that reports on the shared boards, and on some of each simulated kind."""

    @click.command(help=about)
    @click.option("--each", default=20, help="How many random boards of each kind.")
    @click.option("--only", type=click.Choice(["shared", *KINDS]), multiple=True, help="May be given several times.")
    @click.option("--first-seed", default=5000)
    @click.option("--shared", type=Path, default=Path(__file__).parents[3] / "shared", help="The shared test material.")
    @click.option("--overlays", type=Path, help="Draw what was found into this folder.")
    def main(each: int, only: tuple[str, ...], first_seed: int, shared: Path, overlays: Path | None) -> None:
        cv2.setNumThreads(1)
        for kind in only or ("shared", *KINDS):
            simulated = (simulated_case(first_seed + number, KINDS[kind]) for number in range(each))
            report(kind, shared_cases(shared) if kind == "shared" else simulated, overlays)

    return main


if __name__ == "__main__":
    command(report, __doc__)()

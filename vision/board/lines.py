"""Guesses where a plain print lies, from straight lines alone.

Its edges and ruled lines run two ways. Their vanishing points square the frame up, which leaves a stretch and a shift
along each axis, and those are found one axis at a time, from where the lines fall.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import cv2
import numpy as np

from vision.board.geometry import Board
from vision.board.guesses import corner_gap
from vision.board.landmarks import plausible
from vision.geometry import USUAL_FOCAL, project
from vision.reading import Array, Picture

FRAME_PX = 800  # the long side of the frame in which lines are sought
SQUARED_PX = 560  # each side of the squared frame
THUMB_PX = 64  # each side of the pictures by which guesses are ranked
SHORTEST_LINE_PX = 12
MOST_LINES = 600
POINTS_AT = np.sin(np.radians(1.5))  # a line that misses a vanishing point by less than this runs towards it
DIRECTIONS, PAIRS = 5, 3  # a tiled floor or the table's grain may have more lines than the board has
# Cosine between two directions on the table. It is loose because the lens is only taken to be the usual one.
SQUARE_ENOUGH = 0.35
MOST_DEPTH_RATIO = 2.0  # lines that much nearer or farther than most are not on the board
SPANS_PX = np.geomspace(0.2 * SQUARED_PX, 1.25 * SQUARED_PX, 150).round().astype(int)  # that a print may have there
FITS_PER_AXIS = 7
PROFILE_PX = 1024  # a profile is padded to this length, since the board may be partly out of the frame
RANKED = 200  # guesses that are looked at, of the thousands made
SAME_GUESS = 0.02  # of the frame's long side, between corners


@dataclass(frozen=True, eq=False)
class _Ruling:
    """Where a picture's lines fall."""

    size_wh: tuple[int, int]
    spectra: list[Array]  # for x and for y: of its profile at each of SPANS_PX, centred on 0
    looks: Array

    @classmethod
    def of(cls, picture: Picture) -> "_Ruling":
        small = cv2.resize(picture, (SQUARED_PX // 2,) * 2, interpolation=cv2.INTER_AREA)
        spectra = []
        for profile in _profiles(small):
            bank = np.zeros((len(SPANS_PX), PROFILE_PX), np.float32)
            for row, span in zip(bank, SPANS_PX, strict=True):
                peaks = _peaks(cv2.resize(profile[None], (span, 1), interpolation=cv2.INTER_AREA)[0])
                row[np.arange(span) - span // 2] = peaks / (np.linalg.norm(peaks) + 1e-6)
            spectra.append(np.fft.rfft(bank))
        thumb = cv2.resize(small, (THUMB_PX,) * 2, interpolation=cv2.INTER_AREA)
        return cls(picture.shape[1::-1], spectra, _looks(thumb))


def from_lines(image: Picture, pictures: dict[str, Picture], most: int) -> list[tuple[str, Array]]:
    """The likeliest guesses: a picture's name, and the homography from it to the frame."""
    zoom = FRAME_PX / max(image.shape[:2])
    small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    prints = {name: _Ruling.of(picture) for name, picture in pictures.items()}
    ranked = []
    for squaring in _squarings(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)):
        squared = cv2.warpPerspective(small, squaring, (SQUARED_PX,) * 2, borderValue=cv2.mean(small))
        to_frame = np.linalg.inv(squaring @ np.diag([zoom, zoom, 1]))
        for name, ruling in prints.items():
            ranked += [(score, name, to_frame @ plane) for score, plane in _placings(ruling, squared)]
    guesses: list[Board] = []
    for _, name, plane in sorted(ranked, key=lambda guess: -guess[0])[:RANKED]:
        board = Board(name, pictures[name], plane, image.shape[1::-1])
        # Turns of one guess are left to the finder's look-alikes, so that they don't crowd out other places.
        if len(guesses) < most and plausible(board) and not any(_same_place(board, other) for other in guesses):
            guesses.append(board)
    return [(board.name, board.homography) for board in guesses]


def _same_place(one: Board, other: Board) -> bool:
    return one.name == other.name and corner_gap(one.corners_xy, other.corners_xy) < SAME_GUESS * max(one.frame_wh)


def _squarings(grey: Array) -> Iterator[Array]:
    """Homographies under which one family of lines runs across and another down."""
    found = cv2.createLineSegmentDetector().detect(cv2.createCLAHE(2.0, (4, 4)).apply(grey))[0]
    if found is None:
        return
    focal, (height, width) = USUAL_FOCAL * FRAME_PX, grey.shape
    to_rays = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, focal]]) / focal
    ends = project(to_rays, found.reshape(-1, 2, 2))
    lengths = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
    longest = np.argsort(-lengths)[: min(MOST_LINES, (lengths * focal > SHORTEST_LINE_PX).sum())]
    ends, lengths = ends[longest], lengths[longest]
    pairs = [
        (lengths[a].sum() * lengths[b].sum(), across, down, a | b)
        for (across, a), (down, b) in combinations(_directions(ends, lengths), 2)
        if abs(across @ down) < SQUARE_ENOUGH
    ]
    for _, across, down, lines in sorted(pairs, key=lambda pair: -pair[0])[:PAIRS]:
        xy = ends[lines].reshape(-1, 2)
        onto_table = np.linalg.pinv(np.column_stack([across, down, [*np.median(xy, axis=0), 1]]))
        nearness = xy @ onto_table[2, :2] + onto_table[2, 2]
        xy = project(onto_table, xy[(nearness > 1 / MOST_DEPTH_RATIO) & (nearness < MOST_DEPTH_RATIO)])
        if len(xy) and (extent := 1.1 * np.ptp(xy, axis=0)).all():
            left, top = xy.min(axis=0) - extent / 22
            framing = np.diag([*SQUARED_PX / extent, 1]) @ [[1, 0, -left], [0, 1, -top], [0, 0, 1]]
            yield framing @ onto_table @ to_rays


def _directions(ends: Array, lengths: Array) -> Iterator[tuple[Array, Array]]:
    """Vanishing points as unit rays, the best backed first, each with a mask of its lines."""
    rays = np.dstack([ends, np.ones((len(ends), 2))])
    lines, middles = np.cross(rays[:, 0], rays[:, 1]) / lengths[:, None], ends.mean(axis=1)

    def misses(points: Array) -> Array:
        away = np.linalg.norm(points[:, None, :2] - points[:, None, 2:] * middles, axis=2)
        return np.abs(points @ lines.T) / (away + 1e-9) / POINTS_AT

    rng, free = np.random.default_rng(0), lengths.copy()
    for _ in range(DIRECTIONS):
        if np.count_nonzero(free) < 2:
            return
        one, other = rng.choice(len(free), (2, 300), p=free / free.sum())
        points = np.cross(lines[one], lines[other])
        backing = np.maximum(1 - misses(points) ** 2, 0) @ free * (np.linalg.norm(points, axis=1) > 1e-3)
        point = points[backing.argmax()]
        for _ in range(3):
            weights = free * np.maximum(1 - misses(point[None])[0] ** 2, 0)
            point = np.linalg.eigh(lines.T * weights @ lines)[1][:, 0]
        miss = misses(point[None])[0]
        yield point, (miss < 1) & (free > 0)
        free = free * (miss > 1.5)


def _placings(ruling: _Ruling, squared: Picture) -> Iterator[tuple[float, Array]]:
    """Maps from the picture to the squared frame, each with how alike the two then look."""
    seen, soft = _profiles(squared), cv2.blur(squared, (5, 5))
    for axes in ((0, 1), (1, 0)):
        for fits in product(*(_fits(ruling.spectra[axis], profile) for axis, profile in zip(axes, seen, strict=True))):
            from_unit = np.diag([0.0, 0.0, 1.0])
            from_unit[(0, 1), axes], from_unit[:2, 2] = np.transpose(fits)
            from_thumb = from_unit @ [[1 / THUMB_PX, 0, 0.5 / THUMB_PX], [0, 1 / THUMB_PX, 0.5 / THUMB_PX], [0, 0, 1]]
            cut = cv2.warpAffine(soft, from_thumb[:2], (THUMB_PX,) * 2, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
            yield float(_looks(cut) @ ruling.looks), from_unit / (*ruling.size_wh, 1)


def _profiles(picture: Picture) -> list[Array]:
    """How much of a line there is at each x, and at each y."""
    light = np.log(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 20)
    across, down = (np.abs(cv2.Sobel(light, -1, *order)) for order in ((1, 0), (0, 1)))
    # The root keeps a faint ruled line from being drowned by the edge of a dark table.
    return [np.sqrt(np.maximum(a - 2 * b, 0)).mean(axis=i) for i, (a, b) in enumerate([(across, down), (down, across)])]


def _fits(spectra: Array, seen: Array) -> Iterator[tuple[float, float]]:
    """The best ways to lay a print's profile along this one: its signed length there, and where it starts."""
    spectrum = np.fft.rfft(_peaks(seen), PROFILE_PX)
    for way, own in ((1, spectra.conj()), (-1, spectra)):
        scores = np.fft.irfft(spectrum * own)[:, :SQUARED_PX].astype(np.float32)  # by span, and place of its middle
        best = np.argwhere(scores == cv2.dilate(scores, np.ones((7, 11), np.uint8)))
        for index, middle in best[np.argsort(-scores[tuple(best.T)])[:FITS_PER_AXIS]]:
            yield way * SPANS_PX[index], middle - way * SPANS_PX[index] / 2


def _peaks(profile: Array) -> Array:
    return (cv2.GaussianBlur(profile[None], (11, 1), 1.8) - cv2.blur(profile[None], (21, 1)))[0]


def _looks(thumb: Picture) -> Array:
    """A unit vector of its colours' pattern, whatever the light."""
    light = np.log(thumb.astype(np.float32) + 20)
    pattern = np.clip(light - cv2.blur(light, (13, 13)), -0.25, 0.25).ravel()
    return pattern / (np.linalg.norm(pattern) + 1e-6)

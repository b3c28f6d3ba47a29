"""The outlines of the ranking table's slots."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from editions.edition import EditionError
from editions.teach.track.edges import Edges, as_complex, as_xy
from engine import HORSES
from language import N_
from vision.reading import Array, Picture, Point

PITCH = 48  # px from one slot to the next, in the picture that is searched
SLACK = 17  # px by which a click may miss its slot's middle
FRAME = 2  # px
MAX_SKEW = np.radians(10)  # clicks this near to level or upright mean a table that is square to the board
PRINTED = 0.35  # the share of an outline that must be found in the print


def outline_slots(picture: Picture, clicks: Sequence[Point] | Array) -> list[Array]:
    """Six like boxes or discs, from a click on each, or on the first and the last of an even row."""
    points = as_complex(clicks)
    if len(points) == 2:
        points = np.linspace(points[0], points[1], len(HORSES))
    if len(points) != len(HORSES):
        raise EditionError(N_("Click the ranking table's first and last places, or all six."))
    pitch = float(np.median(abs(np.diff(points))))
    if pitch < 0.01 * max(picture.shape):
        raise EditionError(N_("Those places are too close together. Click the middle of each."))
    turn = (np.angle(points[-1] - points[0]) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    in_a_row = abs(points[-1] - points[0]) > 0.95 * abs(np.diff(points)).sum()
    axis = np.exp(1j * turn) if in_a_row and abs(turn) > MAX_SKEW else 1
    # A level copy of the table, at a fixed size: picture point = origin + step * copy point.
    step = axis * pitch / PITCH
    level = points / step
    corner = complex(level.real.min(), level.imag.min()) - 2 * PITCH * (1 + 1j)
    origin, level = corner * step, level - corner
    to_picture = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    size = (int(level.real.max()) + 2 * PITCH, int(level.imag.max()) + 2 * PITCH)
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.35 * abs(step))
    copy = cv2.warpAffine(smooth, to_picture, size, flags=cv2.WARP_INVERSE_MAP | 1, borderMode=cv2.BORDER_REPLICATE)
    return [as_xy(origin + step * slot) for slot in _best_slots(Edges(copy), level)]


def _best_slots(edges: Edges, clicks: Array) -> list[Array]:
    offsets = np.arange(-SLACK, SLACK + 1)
    centres = np.round(clicks)[:, None] + (offsets + 1j * offsets[:, None]).ravel()
    rows, columns = centres.imag.astype(int), centres.real.astype(int)
    missed = 0.1 * (abs(centres - clicks[:, None]) / SLACK) ** 2
    best = PRINTED, [click + _box(0.48 * PITCH, 0.48 * PITCH) for click in clicks]
    for shape, printed in _shapes(edges, rows, columns):
        score = printed - missed
        # Of two frames that are equally clear, the larger: a slot's number may sit in a frame of its own.
        total = score.max(axis=1).mean() + 0.1 * min(shape.real.max(), shape.imag.max()) / PITCH
        if total > best[0]:
            best = total, [centres[slot, at] + shape for slot, at in enumerate(score.argmax(axis=1))]
    return best[1]


def _shapes(edges: Edges, rows: Array, columns: Array) -> Iterator[tuple[Array, Array]]:
    """Each outline around 0, with the share of it that is printed around each centre."""
    doubled = edges.strength * np.exp(2j * edges.angle)
    smallest, largest = PITCH // 4, round(0.9 * PITCH)
    level = np.cumsum(doubled.real.clip(0) ** 2, axis=1)
    upright = np.cumsum((-doubled.real).clip(0) ** 2, axis=0)
    for across in range(smallest, largest + 1):
        for down in range(smallest, largest + 1):
            if min(across, down) <= PITCH // 2 + 1:
                sides = sum(level[y, columns + across] - level[y, columns - across] for y in (rows - down, rows + down))
                ends = sum(
                    upright[rows + down, x] - upright[rows - down, x] for x in (columns - across, columns + across)
                )
                yield _box(_with_frame(across), _with_frame(down)), np.add(sides / across, ends / down) / 8
    ring = np.exp(2j * np.pi * np.arange(24) / 24)
    for radius in range(smallest, PITCH // 2 + 2):
        yield (
            _with_frame(radius) * ring,
            edges.support((columns + 1j * rows)[..., None] + radius * ring, 1j * ring).mean(axis=-1),
        )


def _with_frame(reach: int) -> float:
    """What is found is the inside of a slot's frame. Take in the frame too, but not the next slot."""
    return max(reach, min(reach + FRAME, PITCH / 2))


def _box(across: float, down: float) -> Array:
    return across * np.array([-1, 1, 1, -1]) + 1j * down * np.array([-1, -1, 1, 1])

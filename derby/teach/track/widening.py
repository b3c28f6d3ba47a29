"""Outlines of a given width round the owner's clicks, for a print that shows no edge to its track."""

import cv2
import numpy as np

from derby.teach.draft import Mark, Side, points
from derby.teach.draft_folder import kept_picture
from engine import HORSES
from vision.reading import Array

TOO_NARROW = 0.6  # of the row of stalls: spaces that are narrower were outlined round one lane, or by guess
WIDTHS = (0.02, 1.0)  # the least and the most, of the picture's long side


def track_width(side: Side) -> float:
    """In px: as it was set, or else the usual space's area over the usual step."""
    steps = np.linalg.norm(np.diff([space.click for space in side.spaces], axis=0), axis=1)
    areas = [cv2.contourArea(np.array(space.outline, np.float32)) for space in side.spaces]
    return side.width or float(np.median(areas) / max(1, np.median(steps)))


def widen_to_stalls(side: Side) -> bool:
    """Six horses may run abreast, as they start. False if there is room for that, or the owner has set the width."""
    if len(side.stalls) < len(HORSES) or not side.usable or side.width or any(space.fixed for space in side.spaces):
        return False
    stalls = np.array(list(side.stalls.values()))
    row = np.linalg.norm(stalls - stalls[:, None], axis=2).max() * len(HORSES) / (len(HORSES) - 1)
    if track_width(side) > TOO_NARROW * row:
        return False
    side.spaces[0].click = points(stalls.mean(axis=0))
    set_width(side, row)
    return True


def set_width(side: Side, width: float) -> None:
    """Borders lie midway between the clicks. Outlines that the owner has drawn stay, unless all were saved so."""
    size = kept_picture(side.picture).shape[1::-1]
    side.width = float(np.clip(width, *np.multiply(WIDTHS, max(size))))
    path = _smoothed(np.array([space.click for space in side.spaces]) @ (1, 1j))
    path = np.concatenate([[2 * path[0] - path[1]], path, [2 * path[-1] - path[-2]]])  # a step beyond each end
    redo_all = all(space.fixed for space in side.spaces)
    for at, space in enumerate(side.spaces):
        if redo_all or not space.fixed:
            outline = _cell(path, at + 1, side.width)
            side.spaces[at] = Mark(space.click, points(np.column_stack([outline.real, outline.imag]).clip(0, size)))


def _smoothed(path: Array) -> Array:
    """Each click halfway towards the line between its neighbours, so that a zigzag does not slant the borders."""
    across = 1j * np.exp(1j * np.angle(path[2:] - path[:-2]))
    aside = (((path[2:] + path[:-2]) / 2 - path[1:-1]) / across).real
    return path + np.pad(across * aside / 2, 1)


def _cell(path: Array, at: int, width: float) -> Array:
    """The part of a strip along the path that is nearer to this point than to any other. Points are complex."""
    here, along = path[at], path[at + 1] - path[at - 1]
    length = abs(along) + width
    outline = (
        here
        + np.exp(1j * np.angle(along)) * (length * np.array([-1, 1, 1, -1]) + 1j * width * np.array([-1, -1, 1, 1])) / 2
    )
    beyond_the_ends = {0, len(path) - 1} - {at - 1, at + 1}
    for other in np.delete(path, [at, *beyond_the_ends]):
        over = ((outline - (here + other) / 2) * np.conj(other - here)).real
        kept = []
        for start, end, a, b in zip(outline, np.roll(outline, -1), over, np.roll(over, -1), strict=True):
            kept += [start] * int(a <= 0) + ([start + (end - start) * a / (a - b)] if a * b < 0 else [])
        outline = np.array(kept)
    return outline

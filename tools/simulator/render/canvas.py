"""Things are drawn as stamps: patches that can be laid on a frame again without drawing them again."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.reading import Array, Picture

Window = tuple[slice, slice]
STRIP_PX = 120  # a large patch is cut into strips this high, so that a slanting arm leaves most of its box alone


@dataclass(frozen=True, eq=False)
class Stamp:
    window: Window
    left: Picture  # how much of each channel below is left, of 255
    colour: Picture | None = None  # added to that; a shadow has none
    alpha: Array | None = None  # above 127, it hides what is below


@dataclass(frozen=True, eq=False)
class Canvas:
    """Collects the stamps of one thing."""

    frame_wh: tuple[int, int]
    margin: int = 0  # px beyond the frame that are drawn too
    stamps: list[Stamp] = field(default_factory=list)

    def window(self, frame_xy: Array, pad: float) -> Window | None:
        """The rows and columns round the points (n, 2), or None if they miss the frame."""
        width, height = self.frame_wh
        x, y = frame_xy[:, 0], frame_xy[:, 1]
        left, right = max(int(x.min() - pad), -self.margin), min(int(x.max() + pad) + 1, width + self.margin)
        top, bottom = max(int(y.min() - pad), -self.margin), min(int(y.max() + pad) + 1, height + self.margin)
        return (slice(top, bottom), slice(left, right)) if right - left > 1 and bottom - top > 1 else None

    def lay(self, window: Window, colour: Picture, alpha: Array, hides: Array | None = None) -> None:
        """Lays on a colour that is already multiplied by its uint8 alpha. `hides` stands for that in the truth."""
        for part in _strips(window, alpha):
            own = within(part, window)
            left = cv2.cvtColor(cv2.bitwise_not(alpha[own]), cv2.COLOR_GRAY2BGR)
            self.stamps.append(Stamp(part, left, colour[own], (alpha if hides is None else hides)[own]))

    def darken(self, window: Window, alpha: Array, taken: Array) -> None:
        """Takes away that share of each channel, as far as the uint8 alpha says."""
        for part in _strips(window, alpha):
            own = alpha[within(part, window)]
            left = cv2.merge([cv2.convertScaleAbs(own, alpha=-share, beta=255) for share in taken.tolist()])
            self.stamps.append(Stamp(part, left))

    def slide(self, stamps: list[Stamp], right: int, down: int) -> None:
        """Takes over stamps, moved by whole pixels and cut to the frame."""
        frame = slice(0, self.frame_wh[1]), slice(0, self.frame_wh[0])
        for stamp in stamps:
            rows, columns = stamp.window
            moved = slice(rows.start + down, rows.stop + down), slice(columns.start + right, columns.stop + right)
            if part := intersection(moved, frame):
                own = within(part, moved)
                colour, alpha = (None if each is None else each[own] for each in (stamp.colour, stamp.alpha))
                self.stamps.append(Stamp(part, stamp.left[own], colour, alpha))


def _strips(window: Window, alpha: Array) -> list[Window]:
    rows, columns = window
    if len(alpha) <= STRIP_PX:
        return [window]
    strips = []
    for line in range(rows.start - rows.start % STRIP_PX, rows.stop, STRIP_PX):
        top = max(line, rows.start)
        x, y, width, height = cv2.boundingRect(alpha[top - rows.start : line + STRIP_PX - rows.start])
        if width:
            strips.append((slice(top + y, top + y + height), slice(columns.start + x, columns.start + x + width)))
    return strips


def intersection(one: Window, other: Window) -> Window | None:
    top, bottom = max(one[0].start, other[0].start), min(one[0].stop, other[0].stop)
    if top >= bottom:
        return None
    left, right = max(one[1].start, other[1].start), min(one[1].stop, other[1].stop)
    return (slice(top, bottom), slice(left, right)) if left < right else None


def within(part: Window, whole: Window) -> Window:
    """The part, counted from the corner of the whole."""
    top, left = whole[0].start, whole[1].start
    return slice(part[0].start - top, part[0].stop - top), slice(part[1].start - left, part[1].stop - left)


def corner_and_size(window: Window) -> tuple[Array, tuple[int, int]]:
    rows, columns = window
    return np.array([columns.start, rows.start]), (columns.stop - columns.start, rows.stop - rows.start)


def coarse_grid(window: Window, step: int) -> Array:
    """Frame points (rows, columns, 2), about `step` apart, whose values cv2.resize spreads over the window."""
    corner, size = corner_and_size(window)
    counts = [-(-length // step) for length in size]
    axes = [(np.arange(count) + 0.5) * length / count - 0.5 for count, length in zip(counts, size, strict=True)]
    return np.stack(np.meshgrid(*axes), axis=-1) + corner

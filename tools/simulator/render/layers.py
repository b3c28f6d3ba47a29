"""A picture that is kept up to date by drawing again only where its stamps have changed."""

from dataclasses import replace
from functools import reduce

import cv2
import numpy as np

from tools.simulator.render.canvas import Stamp, Window, corner_and_size, intersection, within
from vision.reading import Picture

CALL_PX = 6000  # working on one more window takes as long as this many more pixels


class Layer:
    """Stamps on top of the picture `below`, which its owner may change in place."""

    def __init__(self, below: Picture) -> None:
        self.image = below.copy()
        self.stamps: list[Stamp] = []
        self._below = below

    def update(self, stamps: list[Stamp], changed_below: list[Window]) -> list[Window]:
        """Shows these stamps, the lowest first, and says where the image has changed."""
        if stamps == self.stamps and not changed_below:
            return []
        old, new = set(self.stamps), set(stamps)
        kept = zip((each for each in self.stamps if each in new), (each for each in stamps if each in old), strict=True)
        reordered = [after for before, after in kept if before is not after]
        come_or_gone = [each for each in (*self.stamps, *stamps) if each not in old or each not in new]
        changed = merged(changed_below + [stamp.window for stamp in come_or_gone + reordered])
        for window in changed:
            self.image[window] = self._below[window]
            for stamp in stamps:
                if part := intersection(window, stamp.window):
                    view, own = self.image[part], within(part, stamp.window)
                    cv2.multiply(view, stamp.left[own], view, scale=1 / 255)
                    if stamp.colour is not None:
                        cv2.add(view, stamp.colour[own], view)
        self.stamps = stamps
        return changed


def flattened(stamps: list[Stamp]) -> list[Stamp]:
    """One stamp that does what these do, if there are any."""
    if not stamps:
        return []
    window = reduce(_around, (stamp.window for stamp in stamps))
    shape = corner_and_size(window)[1][::-1]
    stamps = [replace(stamp, window=within(stamp.window, window)) for stamp in stamps]
    left, colour = Layer(np.full((*shape, 3), 255, np.uint8)), Layer(np.zeros((*shape, 3), np.uint8))
    left.update([replace(stamp, colour=None) for stamp in stamps], [])
    colour.update(stamps, [])
    alpha = np.zeros(shape, np.uint8)
    for stamp in stamps:
        if stamp.alpha is not None:
            alpha[stamp.window] = np.maximum(alpha[stamp.window], stamp.alpha)
    return [Stamp(window, left.image, colour.image, alpha)]


def merged(windows: list[Window]) -> list[Window]:
    """Fewer windows that cover the same pixels, and not many more."""
    fewer: list[Window] = []
    for window in sorted(windows, key=_area, reverse=True):
        for index, other in enumerate(fewer):
            if _area(both := _around(window, other)) <= _area(window) + _area(other) + CALL_PX:
                fewer[index] = both
                break
        else:
            fewer.append(window)
    return fewer


def _around(one: Window, other: Window) -> Window:
    return (
        slice(min(one[0].start, other[0].start), max(one[0].stop, other[0].stop)),
        slice(min(one[1].start, other[1].start), max(one[1].stop, other[1].stop)),
    )


def _area(window: Window) -> int:
    rows, columns = window
    return (rows.stop - rows.start) * (columns.stop - columns.start)

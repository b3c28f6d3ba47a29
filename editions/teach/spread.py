"""Picks out the race cards that are spread out in one photo."""

from dataclasses import dataclass

import numpy as np

from editions.teach.cutting import cut, squared_up, table_plane, warp
from editions.teach.quads import area, find_quads, shared_area, sides
from editions.teach.reader import SIDE_BY_SIDE, STACKED, read, turned
from vision.reading import Array, Picture

GLANCE_WH = (144, 144)  # px, for asking the reader whether something is a race card at all
CARD_LIKE = 0.15  # the reader's chance above which it is taken for one
SAME_SIZE = 0.24  # natural log; a printed frame, or the part above a band, is this near to its card's size
MAX_COVERED = 0.2  # the share of a card that another may overlap


@dataclass(frozen=True, eq=False)
class Spread:
    """The cards in a photo, in reading order. Corners run clockwise, starting along a long side."""

    quads: Array  # (n, 4, 2) in the photo
    flat: Array  # (n, 4, 2) as seen from straight above, in card lengths
    aspect: float  # long side over short


def find_spread(photo: Picture) -> Spread | None:
    quads = find_quads(photo)
    chances = _chances(photo, quads) if quads else np.zeros(0)
    ranked = [quads[index] for index in np.argsort(-chances) if chances[index] > CARD_LIKE]
    sure = _apart(ranked)
    if not sure:
        return None
    # Whatever else has their size is a card too, however badly it reads.
    plane = table_plane(np.array(sure), (photo.shape[1], photo.shape[0]))
    sizes, sure_sizes = (np.log(np.sort(sides(warp(np.array(some), plane)), 1)) for some in (quads, sure))
    alike = np.abs(sure_sizes[:, None] - sure_sizes).max(2) < SAME_SIZE
    usual = np.percentile(sure_sizes[alike[(alike.sum(1) + sure_sizes.sum(1) / 10).argmax()]], 65, 0)
    misfit = np.abs(sizes - usual).max(1)
    fitting = np.flatnonzero((misfit < SAME_SIZE) | ((misfit < 2 * SAME_SIZE) & (chances > 0.5)))
    cards = _apart([quads[index] for index in sorted(fitting, key=lambda index: misfit[index] - chances[index] / 4)])
    return Spread(*squared_up(photo, _in_reading_order(cards))) if cards else None


def _chances(photo: Picture, quads: list[Array]) -> Array:
    """For each outline, the chance that it holds a race card, any way up."""
    glances = [turned(glance, turn) for glance in (cut(photo, quad, GLANCE_WH) for quad in quads) for turn in range(4)]
    chances = np.exp(read(glances, SIDE_BY_SIDE).likeness)
    if (chances > 0.5).sum() < len(quads) / 4:
        chances = np.maximum(chances, np.exp(read(glances, STACKED).likeness))
    return chances.reshape(-1, 4).max(1)


def _apart(quads: list[Array]) -> list[Array]:
    """Those that don't overlap an earlier one."""
    kept: list[Array] = []
    for quad in quads:
        if all(shared_area(quad, other) < MAX_COVERED * min(area(quad), area(other)) for other in kept):
            kept.append(quad)
    return kept


def _in_reading_order(quads: list[Array]) -> list[Array]:
    rows: list[list[Array]] = []
    for quad in sorted(quads, key=lambda quad: quad[:, 1].mean()):
        if rows and quad[:, 1].mean() - rows[-1][-1][:, 1].mean() < 0.45 * np.ptp(quad[:, 1]):
            rows[-1].append(quad)
        else:
            rows.append([quad])
    return [quad for row in rows for quad in sorted(row, key=lambda quad: quad[:, 0].mean())]

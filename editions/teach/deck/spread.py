"""Picks out the race cards that are spread out in one photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from editions.teach.deck.cutting import cut, from_above, squared_up, table_plane, warp
from editions.teach.deck.missed import Print
from editions.teach.deck.quads import area, find_quads, shared_area, sides
from editions.teach.deck.reader import SIDE_BY_SIDE, STACKED, read, turned
from editions.teach.deck.straightening import straightened
from editions.teach.deck.strips import Arrangement
from vision.reading import Array, Picture

GLANCE_WH = (144, 144)  # px, for asking the reader whether something is a race card at all
GLANCES = (SIDE_BY_SIDE, Arrangement(0.29, 0.17, 0.83), STACKED)  # tried until several things read as cards
SECOND_GLANCES = (Arrangement(0.29, 0.0, 0.8), Arrangement(0.29, 0.2, 1.0))  # without lettering below, or above
CARD_LIKE = 0.15  # the reader's chance above which it is taken for one
SOME_CARDS = 0.6  # the sum of those chances that shows a photo to be of race cards
FAINT, MANY_FAINT = 0.015, 4  # failing that, so many things with this chance are cards in artwork that reads badly
SAME_SIZE = 0.24  # natural log; a printed frame, or the part above a band, is this near to its card's size
WELL_CUT = 0.78  # the match with the photo's other cards above which an outline is left as it is
MAX_COVERED = 0.2  # the share of a card that another may overlap


@dataclass(frozen=True, eq=False)
class Spread:
    """The cards in a photo, in reading order. Corners run clockwise, starting along a long side."""

    quads: Array  # (n, 4, 2) in the photo
    flat: Array  # (n, 4, 2) as seen from straight above, in card lengths
    aspect: float  # long side over short
    askew: Array  # (n,) whether the outline may have missed the card's edge


def find_spread(photo: Picture) -> Spread | None:
    quads = find_quads(photo)
    return _spread_in(photo, quads, GLANCES) or _spread_in(photo, quads, SECOND_GLANCES)


def _spread_in(photo: Picture, quads: list[Array], layouts: Sequence[Arrangement]) -> Spread | None:
    quads, chances = _glanced(photo, quads, layouts)
    ranked = np.argsort(-chances)
    if chances[chances > CARD_LIKE].sum() >= SOME_CARDS:
        sure = _apart([quads[index] for index in ranked if chances[index] > CARD_LIKE])
    elif len(sure := _apart([quads[index] for index in ranked if chances[index] > FAINT])) < MANY_FAINT:
        return None
    plane = table_plane(np.array(sure), (photo.shape[1], photo.shape[0]))
    sizes, sure_sizes = (np.log(np.sort(sides(warp(np.array(some), plane)), 1)) for some in (quads, sure))
    alike = np.abs(sure_sizes[:, None] - sure_sizes).max(2) < SAME_SIZE
    usual = np.percentile(sure_sizes[alike[(alike.sum(1) + sure_sizes.sum(1) / 10).argmax()]], 65, 0)
    misfit = np.abs(sizes - usual).max(1)
    fitting = np.flatnonzero((misfit < SAME_SIZE) | ((misfit < 2 * SAME_SIZE) & (chances > 0.5)))
    cards = _apart([quads[index] for index in sorted(fitting, key=lambda index: misfit[index] - chances[index] / 4)])
    cards = _completed(photo, list(squared_up(photo, cards)), layouts) if cards else []
    if not cards:
        return None
    upright = _glanced(photo, list(squared_up(photo, _in_reading_order(cards))), layouts)[0]
    straight, askew = straightened(photo, np.array(upright))
    return Spread(*from_above(photo, straight), askew)


def _completed(photo: Picture, quads: list[Array], layouts: Sequence[Arrangement]) -> list[Array]:
    """Compares card-sized things with one another: drops what is no card, and finds cards cut badly or not at all."""
    quads, chances = _glanced(photo, quads, layouts)
    known = [quad for quad, chance in zip(quads, chances, strict=True) if chance >= min(0.5, np.median(chances))]
    usual = Print(photo, known)
    matches = [max(usual.match(np.roll(quad, turn, 0)) for turn in range(4)) for quad in quads]
    good = [quad for quad, match in zip(quads, matches, strict=True) if match > WELL_CUT]
    found, found_chances = _glanced(photo, usual.search(good), layouts)
    rest = [
        *zip(quads, chances, matches, strict=True),
        *zip(found, found_chances, map(usual.match, found), strict=True),
    ]
    rest.sort(key=lambda candidate: -candidate[2])
    return _apart(good + [quad for quad, chance, match in rest if chance > CARD_LIKE or match > WELL_CUT])


def _glanced(photo: Picture, quads: list[Array], layouts: Sequence[Arrangement]) -> tuple[list[Array], Array]:
    """Each outline started from its likeliest top left, and the chance that it holds a race card."""
    if not quads:
        return [], np.zeros(0)
    glances = [turned(glance, turn) for glance in (cut(photo, quad, GLANCE_WH) for quad in quads) for turn in range(4)]
    chances = np.zeros((len(quads), 4))
    for layout in layouts:
        chances = np.maximum(chances, np.exp(read(glances, layout).likeness).reshape(-1, 4))
        if (chances.max(1) > 0.5).sum() >= min(len(quads) / 2, 5):
            break
    return [np.roll(quad, -turn, 0) for quad, turn in zip(quads, chances.argmax(1), strict=True)], chances.max(1)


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

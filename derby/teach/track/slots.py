"""The ranking table's slots: proposed, or outlined from clicks."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from derby.editions.edition import EditionError
from derby.language import N_
from derby.teach.track.complex_points import as_complex, as_xy
from derby.teach.track.maps import PLACES, Map, Maps, read_board
from derby.teach.track.regions import grown, means, middle, outline, split
from engine import HORSES
from vision.reading import Array, Picture, Point

RIM = 0.12  # the depth at which a slot is sure to have begun
RIM_WIDTH = 3  # px of a map from there to its outline
UNEVEN = 1.8  # slots are alike: none has this many times the area of the usual one, or as much less
FAR_APART = 2.0  # times the usual distance from a slot to the nearest: this one is no part of the table
IN_ORDER = 1.0  # the log of how much likelier it is that the next place is a neighbouring slot
NEIGHBOURS = 1.25  # times that usual distance
CLEAR_LEAD = 2.0  # the log of how much likelier the best order must be than the next
MIN_PITCH = 0.01  # of the picture, from one click to the next
PLAIN_BOX = 0.48 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])  # of that pitch, round a click on no printed slot


def find_slots(maps: Maps) -> tuple[list[Array], bool]:
    """Six outlines or none, first place first, and whether that order is clear."""
    labels = _regions(maps)
    areas = np.bincount(labels.ravel())[1:]
    if len(areas) < len(HORSES):
        return [], False
    clearest = np.argsort(-means(labels, maps[Map.SLOT])[1:] * np.minimum(areas, np.median(areas)))[: len(HORSES)]
    regions = [labels == index + 1 for index in clearest]
    middles = np.array([middle(region) for region in regions])
    apart = np.linalg.norm(middles - middles[:, None], axis=2)
    nearest = np.sort(apart, axis=1)[:, 1]
    sizes = areas[clearest] / np.median(areas[clearest])
    if abs(np.log(sizes)).max() > np.log(UNEVEN) or nearest.max() > FAR_APART * np.median(nearest):
        return [], False
    fits = np.log([maps.at(np.argwhere(region)[:, ::-1])[:, PLACES].mean(axis=0) for region in regions])
    orders = np.array(list(permutations(range(len(HORSES)))))
    scores = fits[orders, np.arange(len(HORSES))].sum(axis=1)
    scores += IN_ORDER * (apart[orders[:, :-1], orders[:, 1:]] < NEIGHBOURS * np.median(nearest)).sum(axis=1)
    second, best = np.argsort(scores)[-2:]
    return [maps.to_picture(outline(regions[at])) for at in orders[best]], scores[best] - scores[second] > CLEAR_LEAD


def outline_slots(picture: Picture, clicks: Sequence[Point] | Array) -> list[Array]:
    """From a click on each, or on the first and the last of an even row."""
    points = as_complex(clicks)
    if len(points) == 2:
        points = np.linspace(points[0], points[1], len(HORSES))
    if len(points) != len(HORSES):
        raise EditionError(N_("Click the ranking table's first and last places, or all six."))
    pitch = float(np.median(np.sort(abs(points - points[:, None]), axis=1)[:, 1]))
    if pitch < MIN_PITCH * max(picture.shape):
        raise EditionError(N_("Those places are too close together. Click the middle of each."))
    maps = read_board(picture)
    labels = _regions(maps)
    clicked = [labels[y, x] for x, y in maps.from_picture(as_xy(points)).astype(int)]
    return [
        maps.to_picture(outline(labels == label))
        if label and clicked.count(label) == 1
        else as_xy(point + pitch * PLAIN_BOX).clip(0, np.subtract(maps.picture_wh, 1))
        for label, point in zip(clicked, points, strict=True)
    ]


def _regions(maps: Maps) -> Array:
    depth = maps[Map.SLOT]
    return grown(split(depth, depth > RIM), RIM_WIDTH)

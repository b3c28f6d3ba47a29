"""From one click on each space to the spaces' outlines."""

from collections.abc import Sequence

import numpy as np

from derby.teach.track.complex_points import as_complex, as_xy
from derby.teach.track.maps import Map, Maps, read_board
from derby.teach.track.regions import grown, outline, split
from vision.reading import Array, Picture, Point

MARGIN = 3  # px of a map beyond each rail: a horse that stands on the rail is still on its space
UNDERSTOOD = 0.5  # the share of clicks that must have a region to themselves, or the model has misread this print
REACH = 0.12  # of the picture, to each side of a click where no space is seen: room for six horses abreast
STRAIGHTENINGS = 3  # rounds of moving each click sideways, into line with its neighbours
LONE_SPACE = 0.02 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])  # of the picture, for a space that is clicked twice
MIN_AREA = 100  # square px of a map: what is left for such a click


def space_regions(maps: Maps) -> Array:
    """Each pixel's space, counting from 1 in no order."""
    return grown(split(maps[Map.DEPTH], maps[Map.TRACK] > 0.5), MARGIN)


def outline_spaces(picture: Picture, clicks: Sequence[Point] | Array) -> list[Array]:
    """An (n, 2) outline for each click. Clicks are in race order, each somewhere near the middle of its space.

    A click gets the space that the model sees there. Where it sees none, or one for two clicks, the borders are midway.
    """
    maps = read_board(picture)
    points, labels = as_complex(maps.from_picture(clicks)), space_regions(maps)
    owners = _owners(labels, points) if len(points) > 1 else np.zeros_like(labels)
    regions = (owners == number for number in range(1, len(points) + 1))
    return [
        maps.to_picture(outline(region) if region.sum() > MIN_AREA else as_xy(point + LONE_SPACE * maps.size.max()))
        for region, point in zip(regions, points, strict=True)
    ]


def _owners(labels: Array, clicks: Array) -> Array:
    """Each pixel's click, counting from 1: the nearest of those that have a claim to it."""

    def under(points: Array) -> Array:
        return labels[points.imag.astype(int), points.real.astype(int)]

    clicked = under(clicks)
    if np.mean((np.bincount(clicked)[clicked] == 1) & (clicked > 0)) < UNDERSTOOD:
        labels, clicked = np.zeros_like(labels), np.zeros_like(clicked)
    rows, columns = np.indices(labels.shape, np.float32)
    pixels, spare = columns + 1j * rows, ~np.isin(labels, clicked[clicked > 0])
    owners, nearest = np.zeros_like(labels), np.full(labels.shape, np.inf, np.float32)
    for index, point in enumerate(_straightened(clicks, REACH * max(labels.shape) / 2)):
        beside = clicks[max(0, index - 1) : index + 2]
        away = np.abs(pixels - np.complex64(point))
        if clicked[index]:  # with what lies unclicked on the way to its neighbours
            passed = under(np.linspace(clicks[index], beside, 20))
            claim = (labels == clicked[index]) | (np.isin(labels, passed[passed > 0]) & spare)
        else:
            claim = spare & (away < max(REACH * max(labels.shape), abs(beside - clicks[index]).max() / 2))
            if index in (0, len(clicks) - 1) and (step := beside.sum() - 2 * clicks[index]):
                claim &= ((pixels - np.complex64(point)) / np.complex64(step)).real > -0.5  # as far back as forward
        claim &= away < nearest
        owners[claim], nearest[claim] = index + 1, away[claim]
    return owners


def _straightened(clicks: Array, most: float) -> Array:
    """Clicks zigzag across a wide track, and borders midway between them would slant. None moves more than `most`."""
    points = clicks.copy()
    for _ in range(STRAIGHTENINGS if len(points) > 3 else 0):
        ahead = np.exp(1j * np.angle(np.gradient(points)))
        ahead[[0, -1]] = ahead[[1, -2]]
        between = np.concatenate([points[1:2], (points[:-2] + points[2:]) / 2, points[-2:-1]])
        points += 0.5j * ahead * ((between - points) / ahead).imag
    return clicks + (points - clicks) / np.maximum(abs(points - clicks) / most, 1)

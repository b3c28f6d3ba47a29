"""Finds the six coloured stalls on the start."""

from itertools import permutations

import cv2
import numpy as np

from derby.teach.track.maps import COLOURS, Map, Maps, read_board
from derby.teach.track.regions import peaks
from engine import HORSES, Horse
from vision.reading import Array, Picture, Point

FAINTEST = 0.15  # the lowest peak that may be a stall
SPOTS_TRIED = 7
INK_SQUARE = 0.6  # of the way from one stall to the next: the side of the square whose colours name it
HUES = np.array([0, 28, 51, 130, 215, 282])  # degrees, in the order of HORSES
HUE_SPREADS = np.array([14, 11, 11, 35, 22, 28])  # degrees by which printers and lamps move each
MIN_CHROMA = 6  # levels between the strongest channel and the weakest, below which a hue says nothing
CLEAR_LEAD = 1.5  # the log of how much likelier the best naming of the stalls must be than the next


def propose_stalls(picture: Picture, start: Array) -> dict[Horse, Point]:
    """All six stalls inside the start's outline, or none if the print does not clearly show them."""
    return find_stalls(picture, read_board(picture), start)


def find_stalls(picture: Picture, maps: Maps, start: Array) -> dict[Horse, Point]:
    heat = maps[Map.STALL]
    inside = cv2.fillPoly(np.zeros_like(heat), [np.round(maps.from_picture(start)).astype(np.int32)], 1)
    spots = peaks(heat * inside, FAINTEST)[:SPOTS_TRIED]
    if len(spots) < len(HORSES):
        return {}
    places = maps.to_picture(spots)
    fits = np.log(_by_hue(picture, places) * maps.at(spots)[:, COLOURS] * heat[spots[:, 1], spots[:, 0], None] ** 2)
    namings = np.array(list(permutations(range(len(spots)), len(HORSES))))
    scores = fits[namings, np.arange(len(HORSES))].sum(axis=1)
    second, best = np.argsort(scores)[-2:]
    if scores[best] - scores[second] < CLEAR_LEAD:
        return {}
    return {horse: (x, y) for horse, (x, y) in zip(HORSES, places[namings[best]].tolist(), strict=True)}


def _by_hue(picture: Picture, places: Array) -> Array:
    """(places, horses): the chance of each horse, from the vivid hues at a place that the other places lack."""
    pitch = np.median(np.sort(np.linalg.norm(places - places[:, None], axis=2), axis=1)[:, 1])
    side = max(1, round(INK_SQUARE * pitch))
    squares = np.array([cv2.getRectSubPix(picture, (side, side), xy).reshape(-1, 3) for xy in places.tolist()])
    hues = cv2.cvtColor(squares.astype(np.float32), cv2.COLOR_BGR2HSV)[..., :1]
    likeness = np.exp(-0.5 * (((hues - HUES + 180) % 360 - 180) / HUE_SPREADS) ** 2)
    votes = (likeness * np.ptp(squares, axis=2, keepdims=True).astype(float) ** 2).mean(axis=1)
    votes = (votes - np.median(votes, axis=0)).clip(0) + MIN_CHROMA**2
    return votes / votes.sum(axis=1, keepdims=True)

"""Lays a deck's cards on top of one another, all the same way round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import corners_of, project
from vision.reading import Array, Picture

PRINT_LENGTH = 112  # px: a card's long side while it is compared with the others
EDGE = 4  # px of that, left out all round: a cut may have caught some table
SQUARISH = 1.12  # long side over short, below which a card's shape says nothing about which way is up
MAX_SLIP = 0.14  # of the card's length: an alignment that moves a corner further has gone astray
OTHER_PRINT = 0.7  # of the usual likeness to the deck's print, below which a picture is not one of its cards


class Pose(NamedTuple):
    """What is done to a picture: mirrored or not, and then given quarter turns anticlockwise."""

    mirrored: bool = False
    turns: int = 0

    def of(self, picture: Array) -> Array:
        return np.ascontiguousarray(np.rot90(picture[:, ::-1] if self.mirrored else picture, self.turns))

    def corners(self, quad: Array) -> Array:
        """A cut's corners, in the order that cuts the posed picture."""
        return np.roll(quad[[1, 0, 3, 2]] if self.mirrored else quad, -self.turns, 0)


POSES = [Pose(mirrored, turns) for mirrored in (False, True) for turns in range(4)]


@dataclass(frozen=True, eq=False)
class Stack:
    cards: Array  # (n, height, width, 3), aligned
    likeness: Array  # of each to the print that they share, up to 1
    shared: Array  # that print

    @property
    def members(self) -> Array:
        """Which pictures are cards of the deck, unlike backs and betting cards."""
        return self.likeness >= OTHER_PRINT * np.median(self.likeness)


def poses_onto(picture: Picture, shape: Sequence[int]) -> list[Pose]:
    """Those that leave the picture standing or lying as a picture of that shape does."""
    if max(shape[:2]) < SQUARISH * min(shape[:2]):
        return POSES
    crosswise = (picture.shape[0] > picture.shape[1]) != (shape[0] > shape[1])
    return [pose for pose in POSES if pose.turns % 2 == crosswise]


def stacked(pictures: Sequence[Picture]) -> Stack:
    """Of pictures that are the same way round already."""
    return _stacked([[picture] for picture in pictures])


def stacked_any_way(pictures: Sequence[Picture]) -> Stack:
    """Each picture is turned or mirrored to match the rest. The whole stack may be any way up, or mirrored."""
    return _stacked([[pose.of(picture) for pose in poses_onto(picture, pictures[0].shape)] for picture in pictures])


def laid_on(shared: Array, picture: Picture, wh: tuple[int, int]) -> tuple[Picture, float]:
    """The picture aligned with a deck's print, at the size `wh`, and its likeness to that print."""
    warp, likeness = _fit(shared, _print(picture, wh))
    return _warped(picture, warp, wh), likeness


def _stacked(choices: list[list[Picture]]) -> Stack:
    """`choices` has, for each card, the ways round that it may lie."""
    height, width = np.median([ways[0].shape[:2] for ways in choices], 0).astype(int).tolist()
    wh = width, height
    prints = [[_print(way, wh) for way in ways] for ways in choices]
    rough = np.array([[_unit(cv2.GaussianBlur(one, (0, 0), 1.5)) for one in ways] for ways in prints])
    alike = (rough @ rough[:, 0].T).max(1)
    shared = prints[int(np.sort(alike, 0)[len(alike) // 3].argmax())][0]  # of a card like most of the others
    for _ in range(2):
        best = [
            max(((*_fit(shared, one), way) for way, one in enumerate(ways)), key=lambda fit: fit[1]) for ways in prints
        ]
        likeness = np.array([fit[1] for fit in best])
        cards = np.array([_warped(ways[way], warp, wh) for ways, (warp, _, way) in zip(choices, best, strict=True)])
        shared = np.mean([_print(card, wh) for card in cards[likeness >= OTHER_PRINT * np.median(likeness)]], 0)
    return Stack(cards, likeness, shared)


def _print_wh(wh: tuple[int, int]) -> tuple[int, int]:
    return max(4 * EDGE, round(wh[0] * PRINT_LENGTH / max(wh))), max(4 * EDGE, round(wh[1] * PRINT_LENGTH / max(wh)))


def _print(card: Picture, wh: tuple[int, int]) -> Array:
    """Where the card has edges, whatever their colours."""
    small = cv2.resize(card, _print_wh(wh), interpolation=cv2.INTER_AREA)
    steps = cv2.split(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    return np.sqrt(np.maximum.reduce(steps).astype(np.float32) + 4)


def _unit(one: Array) -> Array:
    inner = one[EDGE:-EDGE, EDGE:-EDGE].ravel()
    return (inner - inner.mean()) / (inner.std() * np.sqrt(inner.size) + 1e-6)


def _fit(shared: Array, one: Array) -> tuple[Array, float]:
    """The homography from the shared print to this one, and their correlation under it."""
    inset = np.array([[1, 0, EDGE], [0, 1, EDGE], [0, 0, 1]], np.float32)
    inner, stop = shared[EDGE:-EDGE, EDGE:-EDGE].copy(), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
    corners = corners_of(shared)
    try:
        likeness, found = cv2.findTransformECC(inner, one, inset.copy(), cv2.MOTION_HOMOGRAPHY, stop, None, 3)
    except cv2.error:  # nothing in common
        return np.eye(3), 0.0
    warp = found @ np.linalg.inv(inset)
    if not np.abs(project(warp, corners) - corners).max() < MAX_SLIP * PRINT_LENGTH:
        return np.eye(3), max(0.0, float(_unit(shared) @ _unit(one)))
    return warp, likeness


def _warped(picture: Picture, warp: Array, wh: tuple[int, int]) -> Picture:
    def from_print(size: Sequence[int]) -> Array:
        x, y = np.divide(size, _print_wh(wh))
        return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])

    whole = from_print(picture.shape[1::-1]) @ warp @ np.linalg.inv(from_print(wh))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, whole, wh, flags=flags, borderMode=cv2.BORDER_REPLICATE)

"""Boards to learn from, each with the maps that the model should answer."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from derby.teach.track.maps import Map
from engine import HORSES
from tools.simulator.artwork import random_track
from tools.simulator.artwork.boards.board import Board, illustrated_board
from tools.simulator.artwork.paths import FIELDS, random_path_track
from vision.reading import Array, Picture

STORED_SIDE = 576  # px; a little more than the model is given, since patches are scaled both ways
MAP_STEP = 3  # px of a stored picture to each of its maps' cells
FULL_DEPTH = 26  # px from its outline at which even a large space is as deep as can be
BORDER_BLUR, PEAK_BLUR = 2.6, 4.0  # px
STALL_RADIUS = 9  # px within which a colour is asked for
FIRST_SEED = 1_000_000  # those of tests and benchmarks are lower


@dataclass(frozen=True, eq=False)
class Example:
    picture: Picture
    maps: Array  # (rows, columns, len(Map)) uint8
    classes: Array  # (rows, columns, 2) uint8: a stall's horse and a slot's place, from 1, or 0
    numbers_known: bool  # the older kinds of board don't say where they print numbers


def example(number: int) -> Example:
    board, numbers_known = _board(FIRST_SEED + number)
    track = board.track
    cells = np.round(np.array(track.picture.shape[1::-1]) * STORED_SIDE / max(track.picture.shape) / MAP_STEP)
    width, height = cells.astype(int) * MAP_STEP
    scale = np.divide((width, height), track.picture.shape[1::-1])

    def placed(xy: Array) -> Array:
        return (np.asarray(xy) + 0.5) * scale - 0.5

    maps = np.zeros((len(Map), height, width), np.float32)
    spaces = _painted([placed(outline) for outline in track.spaces], maps[Map.DEPTH])
    slots = _painted([placed(outline) for outline in track.ranking], maps[Map.SLOT])
    maps[Map.TRACK], maps[Map.START], maps[Map.FINISH] = spaces > 0, spaces == 1, spaces == len(track.spaces)
    following = (cv2.dilate(spaces, np.ones((3, 3))) == spaces + 1) & (spaces > 0)
    following |= (cv2.erode(spaces, np.ones((3, 3))) == spaces - 1) & (spaces > 1)
    away = cv2.distanceTransform((~following).astype(np.uint8), cv2.DIST_L2, 3) + 0.5
    maps[Map.BORDER], maps[Map.BOARD] = np.exp(-0.5 * np.minimum(away / BORDER_BLUR, 5) ** 2), 1
    horses = np.zeros_like(spaces)
    for index, horse in enumerate(HORSES, 1):
        xy = placed(np.array(track.stalls[horse]))
        _add_peak(maps[Map.STALL], xy)
        cv2.circle(horses, np.round(xy).astype(int), STALL_RADIUS, index, -1)
    for space, xy in board.numbers.items():
        _add_peak(maps[Map.ONE_DIGIT if space < 10 else Map.TWO_DIGITS], placed(xy))
    small = [cv2.resize(one, cells.astype(int), interpolation=cv2.INTER_AREA) for one in maps]
    return Example(
        cv2.resize(track.picture, (width, height), interpolation=cv2.INTER_AREA),
        np.round(np.dstack(small).clip(0, 1) * 255).astype(np.uint8),
        np.dstack([horses, slots])[1::MAP_STEP, 1::MAP_STEP].copy(),
        numbers_known,
    )


def _board(seed: int) -> tuple[Board, bool]:
    if seed % 10 == 0:
        return Board(random_track(np.random.default_rng(seed)), {}), False
    if seed % 20 == 1:
        fields = FIELDS[seed // 20 % len(FIELDS)]
        track = random_path_track(np.random.default_rng(seed), fields)
        if fields in ("tiles", "stones"):  # a space reaches to the next, as on the illustrated boards
            track = replace(track, spaces=random_path_track(np.random.default_rng(seed), "squares").spaces)
        return Board(track, {}), False
    return illustrated_board(np.random.default_rng(seed)), True


def _painted(outlines: list[Array], depth: Array) -> Array:
    """Each pixel's outline, counting from 1. Also fills `depth`."""
    labels = np.zeros(depth.shape, np.uint8)
    for number, outline in enumerate(outlines, 1):
        # Filling takes in the pixels on both sides of an edge, so it is done finer and then sampled.
        x, y, width, height = cv2.boundingRect(np.round(outline.clip(0)).astype(np.int32))
        box = np.s_[y : y + height, x : x + width]
        fine = np.zeros(np.multiply(labels[box].shape, 3), np.uint8)
        inside = cv2.fillPoly(fine, [np.round((outline - (x, y)) * 3 + 1).astype(np.int32)], 1)[1::3, 1::3]
        away = (cv2.distanceTransform(np.pad(inside, 1), cv2.DIST_L2, 5)[1:-1, 1:-1] - 0.5).clip(0)
        labels[box][inside > 0] = number
        depth[box] = np.maximum(depth[box], (away / min(away.max(), FULL_DEPTH)).clip(0, 1))
    return labels


def _add_peak(heat: Array, xy: Array) -> None:
    across, down = (
        np.minimum(abs(np.arange(size) - at) / PEAK_BLUR, 6) for size, at in zip(heat.shape[::-1], xy, strict=True)
    )
    heat += np.outer(np.exp(-0.5 * down**2).astype(np.float32), np.exp(-0.5 * across**2).astype(np.float32))

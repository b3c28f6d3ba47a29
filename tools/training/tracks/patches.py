"""What the model is shown: part of a squared board, or a whole photo of a board on a table."""

import cv2
import numpy as np
from numpy.random import Generator

from derby.teach.track.maps import BOARD_SIDE, PHOTO_SQUARE, STRIDE, Map
from tools.simulator.artwork.boards.clip_art import mottle
from tools.simulator.artwork.ink import box_xy, fill, hsv, pick, random_ground, ring_xy, stroke
from tools.simulator.artwork.scenery import backdrop
from tools.simulator.render.surfaces import TABLE_PX, TABLES, table_top
from tools.training.tracks.boards import MAP_STEP, STORED_SIDE, Example
from vision.geometry import corners_of, homography, project
from vision.reading import Array, Picture

SIDE = PHOTO_SQUARE
CELLS = SIDE // STRIDE
PHOTOS = 0.2  # of the patches
TABLE_COUNT = 300
OVERHANG = 36  # px of table that a patch may show beyond the board


def random_table(rng: Generator) -> Picture:
    kind = pick(rng, (*TABLES, "wood", "wood", "stone", "patterned"))
    top = backdrop(rng, TABLE_PX, TABLE_PX, random_ground(rng)) if kind == "patterned" else table_top(kind, rng)
    for _ in range(pick(rng, (0, 0, 1, 3))):
        mottle(top, rng)
    if kind == "wood" and rng.random() < 0.5:  # planks
        for y in range(0, TABLE_PX, pitch := int(rng.integers(30, 120))):
            top[y : y + pitch] = cv2.convertScaleAbs(top[y : y + pitch], alpha=rng.uniform(0.85, 1.1))
            top[y] = top[y] * rng.uniform(0.4, 1)
    return top


def patch(board: Example, tables: list[Picture], rng: Generator) -> dict[str, Array]:
    """`counts` says which maps are asked for: of a whole photo, only where the board is."""
    is_photo = rng.random() < PHOTOS
    warp = _as_photo(board, rng) if is_photo else _as_squared(board, rng)
    picture = _table(tables, rng, is_photo)
    corners = project(warp, corners_of(board.picture) - 0.5)
    if rng.random() < 0.5:  # the board's shadow, or its cut edge
        fill(picture, corners + rng.normal(0, 0.8, 2), hsv(30, 0.2, rng.uniform(0.05, 0.6)))
    source, from_source = board.picture, warp
    if is_photo:  # warping can't average pixels
        source = cv2.resize(source, None, fx=1 / MAP_STEP, fy=1 / MAP_STEP, interpolation=cv2.INTER_AREA)
        from_source = warp @ _finer(MAP_STEP)
    printed = cv2.warpPerspective(source, from_source, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(np.ones(source.shape[:2], np.float32), from_source, (SIDE, SIDE))
    picture = cv2.blendLinear(printed, picture, cover, 1 - cover)

    to_cells = np.linalg.inv(_finer(STRIDE)) @ warp @ _finer(MAP_STEP)
    maps = np.dstack([cv2.warpPerspective(board.maps[..., at : at + 4], to_cells, (CELLS, CELLS)) for at in (0, 4, 8)])
    maps = maps.astype(np.float32) / 255
    maps[..., Map.BOARD] = cv2.resize(cover, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    classes = cv2.warpPerspective(board.classes, to_cells, (CELLS, CELLS), flags=cv2.INTER_NEAREST) * (not is_photo)
    counts = np.full(len(Map), not is_photo, np.float32)
    counts[[Map.ONE_DIGIT, Map.TWO_DIGITS]] *= board.numbers_known
    counts[Map.BOARD] = 3 if is_photo else 1
    if rng.random() < 0.25:  # other colours, which no longer name the horses
        picture, classes[..., 0] = cv2.transform(picture, np.eye(3)[rng.permutation(3)]), 0
    return {"picture": _photographed(picture, rng), "maps": maps, "classes": classes, "counts": counts}


def _finer(step: int) -> Array:
    """From cells to the pixels in their middles."""
    return np.array([[step, 0, (step - 1) / 2], [0, step, (step - 1) / 2], [0, 0, 1]])


def _turned(rng: Generator, slant: float) -> Array:
    """Mostly upright, as owners take it."""
    angle = pick(rng, (0, 0, 0, 0, 0, 90, 180, 270)) + rng.normal(0, slant) * pick(rng, (1, 1, 1, 4))
    return cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2]


def _as_squared(board: Example, rng: Generator) -> Array:
    size = np.array(board.picture.shape[1::-1])
    linear = _turned(rng, 1.2) * BOARD_SIDE / STORED_SIDE * np.exp(rng.normal(0, 0.09) + rng.normal(0, 0.03, 2))
    middle = rng.random(2) * size
    if rng.random() < 0.3:  # the stalls and the ranking table are small, and have the most to learn
        cells = np.argwhere(board.classes[..., int(rng.integers(2))])
        middle = cells[rng.integers(len(cells)), ::-1] * MAP_STEP + rng.normal(0, 40, 2)
    reach = SIDE / 2 * STORED_SIDE / BOARD_SIDE - OVERHANG
    middle = middle.clip(reach, size - reach)
    return np.vstack([np.column_stack([linear, SIDE / 2 - linear @ middle]), (0, 0, 1)])


def _as_photo(board: Example, rng: Generator) -> Array:
    own = corners_of(board.picture) - 0.5
    if rng.random() < 0.08:  # a scan, which is all board or nearly so
        margins = pick(rng, (0, 0, 8)) * rng.random(4) * (1, 1, -1, -1)
        corners = np.roll(box_xy(*np.add(margins, (0, 0, SIDE, SIDE))) - 0.5, pick(rng, (0, 0, 1, 2, 3)), axis=0)
    else:
        corners = (own - own.mean(axis=0)) @ _turned(rng, 5).T / STORED_SIDE
        corners /= 1 + corners @ np.array([[rng.normal(0, 0.08)], [rng.uniform(-0.5, 0.1)]])
        corners *= pick(rng, ((3, 4), (3, 4), (3, 4), (9, 16), (4, 3), (1, 1)))
        corners = (corners - corners.min(axis=0)) * SIDE * rng.uniform(0.25, 1) ** 0.5 / np.ptp(corners, axis=0).max()
        corners += rng.beta(2, 2, 2) * (SIDE - corners.max(axis=0))
    return homography(own, corners)


def _table(tables: list[Picture], rng: Generator, is_photo: bool) -> Picture:
    def top() -> Picture:
        zoom = rng.uniform(0.4, 1) if is_photo else rng.uniform(0.6, 1.6)
        warp = np.column_stack([_turned(rng, 10) * zoom, -rng.random(2) * SIDE])
        return cv2.warpAffine(pick(rng, tables), warp, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)

    if not is_photo and rng.random() < 0.3:
        return np.full((SIDE, SIDE, 3), 128, np.uint8)
    picture = top()
    if is_photo and rng.random() < 0.3:  # the table's edge, and the floor beyond it
        beyond = ring_xy(SIDE / 2 + rng.normal(0, 25, 2), SIDE * rng.uniform(0.65, 0.8), 4, rng.normal(np.pi / 4, 0.1))
        cv2.copyTo(top(), cv2.fillPoly(np.ones((SIDE, SIDE), np.uint8), [beyond.astype(np.int32)], 0), picture)
    for xy in rng.random((pick(rng, (0, 0, 3, 10)), 2)) * SIDE:  # cards and cups
        thing = ring_xy(xy, rng.uniform(5, 24), pick(rng, (4, 4, 20)), rng.random())
        fill(picture, thing, random_ground(rng))
        stroke(picture, xy + (thing - xy) * rng.random(), random_ground(rng), 2, closed=True)
    return picture


def _photographed(picture: Picture, rng: Generator) -> Picture:
    """Soft focus, a colour cast, uneven light, glare and noise."""
    light = picture.astype(np.float32)
    if rng.random() < 0.5:
        light = cv2.GaussianBlur(light, (5, 5), rng.uniform(0.3, 0.9))
    saturation, cast = (
        rng.uniform(0.7, 1.15),
        np.exp(rng.normal(0.04, 0.09) * np.array([-1, 0, 1]) + rng.normal(0, 0.03, 3)),
    )
    light = cv2.transform(
        light, (np.eye(3) * saturation + (1 - saturation) / 3) * cast[:, None] * rng.uniform(0.7, 1.1)
    )
    shade = np.exp(rng.normal(0, rng.uniform(0.02, 0.14), (3, 3))).astype(np.float32)
    shade = cv2.resize(shade, (SIDE, SIDE))
    if rng.random() < 0.15:  # the owner's shadow
        shadow = ring_xy(rng.random(2) * SIDE, rng.uniform(40, 140), 5, rng.random()).astype(np.int32)
        dimmed = cv2.fillPoly(np.ones_like(shade), [shadow], rng.uniform(0.55, 0.9))
        shade *= cv2.blur(dimmed, (int(rng.integers(5, 40)),) * 2)
    glare = (rng.normal(0, 1, (4, 4)).clip(0) ** 2 * pick(rng, (0, 3, 14))).astype(np.float32) + rng.uniform(0, 12)
    glare = cv2.resize(glare, (SIDE, SIDE)) + (rng.random((SIDE, SIDE), np.float32) - 0.5) * rng.uniform(0, 10)
    light = light * cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR) + cv2.cvtColor(glare, cv2.COLOR_GRAY2BGR)
    return cv2.convertScaleAbs(light)

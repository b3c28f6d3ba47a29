"""One side of the board."""

from random import Random

import cv2
import numpy as np

from derby.editions.library import BUILT_IN_NAME
from derby.kit.artwork import scenery
from derby.kit.artwork.cards import draw_colour_name
from derby.kit.artwork.colours import GOLD, INK, PAINTS, PAPER, SLATE, WHITE, mix
from derby.kit.artwork.course import BOARD_MM, SLOT_MM, SLOT_PITCH, SPRINT, TRACK_WIDTH, Course
from derby.kit.artwork.horse import draw_horse
from derby.kit.artwork.pen import BOLD, TITLE, Pen, Rectangle
from vision.reading import Array

BLEED = 3.0  # mm of grass beyond the board's edge, for a cut that strays

_SAND = ("#e9dcc0", "#dfd0b0")
_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_RAIL = 2.6  # mm beyond the track's edge


def draw_board(pen: Pen, course: Course) -> None:
    rng = Random(course.name)
    leaves: tuple[str, ...]
    if course is SPRINT:
        grass, leaves, landmarks = "#8fae7e", ("#5f8a62", "#739a66", "#4f7a63"), _summer
    else:
        grass, leaves, landmarks = "#a3ab84", ("#a58a56", "#9a7352", "#6d8560", "#587464"), _autumn
    width, height = BOARD_MM
    pen.box((-BLEED, -BLEED, width + 2 * BLEED, height + 2 * BLEED), grass)
    for _ in range(70):
        patch = scenery.blob(
            rng, rng.uniform(0, width), rng.uniform(0, height), rng.uniform(20, 50), rng.uniform(8, 18)
        )
        pen.shape(patch, mix(grass, rng.choice((PAPER, leaves[-1])), rng.uniform(0.08, 0.2)))
    _track(pen, rng, course)
    _plant(pen, rng, course, [*landmarks(pen, rng, course), _ranking_table(pen, course)], leaves)


def _summer(pen: Pen, rng: Random, course: Course) -> list[Rectangle]:
    with pen.at(372, 7):
        scenery.grandstand(pen, rng, 136)
    scenery.pond(pen, rng, 152, 146, 34, 20)
    scenery.marquee(pen, 492, 74, 32)
    scenery.marquee(pen, 128, 194, 28)
    scenery.stable(pen, 490, 360, 42)
    pen.box((169, 170, 218, 42), SLATE, PAPER, 0.9, r=5)
    draw_horse(pen, 201, 191, 52, WHITE, GOLD)
    pen.text(305, 185, BUILT_IN_NAME, 20, PAPER, TITLE)
    pen.text(305, 203, f"{course.title}  ·  {course.finish} lengths".upper(), 6, GOLD, BOLD)
    return [
        *((370, 6, 140, 43), (117, 125, 70, 42), (475, 56, 34, 32), (113, 178, 30, 29)),
        *((468, 344, 44, 30), (168, 169, 220, 44)),
    ]


def _autumn(pen: Pen, rng: Random, course: Course) -> list[Rectangle]:
    scenery.windmill(pen, 27, 26, 42)
    scenery.pond(pen, rng, 383, 240, 30, 24)
    scenery.stable(pen, 380, 196, 52)
    scenery.marquee(pen, 497, 24, 28)
    scenery.marquee(pen, 24, 265, 26)
    pen.box((146, 102, 220, 19), PAPER, SLATE, 0.7, r=4)
    draw_horse(pen, 165, 111.5, 25, SLATE, INK)
    pen.text(234, 111, BUILT_IN_NAME, 13.5, INK, TITLE)
    pen.text(326, 111.5, f"{course.title}  ·  {course.finish} lengths".upper(), 4.4, scenery.WOOD, BOLD)
    return [
        *((8, 4, 38, 44), (352, 215, 62, 50), (353, 176, 54, 37), (482, 8, 30, 29)),
        *((10, 250, 28, 27), (145, 101, 222, 21)),
    ]


def _track(pen: Pen, rng: Random, course: Course) -> None:
    borders, half = course.borders, TRACK_WIDTH / 2
    pen.shape(course.stretch(0, borders[-1]), None, WHITE, 2 * _RAIL)
    for number, outline in enumerate(course.spaces()):
        pen.shape(outline, _SAND[number % 2])
    for number in range(1, course.finish):
        start, end = borders[number : number + 2]
        _hoofprints(pen, rng, course, start, end, mix(_SAND[number % 2], scenery.WOOD, 0.17))
        x, y = course.at((start + end) / 2, half - 10.5)
        pen.text(x, y, str(number), 12, scenery.WOOD)
    _finish(pen, course)
    for outline in course.spaces():
        pen.shape(outline, None, scenery.WOOD, 0.9)
    for side in (-1, 1):
        distance = 4.0
        while distance < borders[-1]:
            x, y = course.at(distance, side * (half + _RAIL))
            pen.disc(x, y, 1.15, SLATE, WHITE, 0.5)
            distance += rng.uniform(11, 24)
    for horse, (x, y) in course.stalls().items():
        pen.box((x - 15.5, y - 11, 31, 22), PAPER, PAINTS[horse], 1.6, r=4)
        draw_horse(pen, x, y - 3, 17, PAINTS[horse], mix(PAINTS[horse], INK, 0.3))
        draw_colour_name(pen, horse, x, y + 6.3, 3.8, INK)


def _hoofprints(pen: Pen, rng: Random, course: Course, start: float, end: float, colour: str) -> None:
    shoe = np.radians(np.linspace(-125, 125, 11))
    for lane in (-31, -18, -5, 8, 19):
        distance = rng.uniform(start + 8, end - 8)
        x, y = course.at(distance, lane + rng.uniform(-3, 3))
        with pen.at(x, y, turn=course.bearing(distance) + rng.uniform(-25, 25)):
            pen.line(np.column_stack([2.1 * np.cos(shoe), 1.7 * np.sin(shoe)]), colour, 0.8)


def _finish(pen: Pen, course: Course) -> None:
    start = course.borders[-2]
    squares = 14
    side = TRACK_WIDTH / squares
    x, y = course.at(start)
    with pen.at(x, y, turn=course.bearing(start)):
        for row in range(2):
            for column in range(squares):
                pen.box((row * side, (column - squares / 2) * side, side, side), INK if (row + column) % 2 else WHITE)
    x, y = course.at(start + 43)
    pen.text(x, y, "FINISH", 14, scenery.WOOD)


def _ranking_table(pen: Pen, course: Course) -> Rectangle:
    left, top = course.ranking_xy
    width, height = SLOT_MM
    table = (left - 4, top - 4, len(_PLACES) * SLOT_PITCH + 4, height + 8)
    pen.box(table, scenery.WOOD, PAPER, 0.9, r=4)
    for place, slot in enumerate(course.slots()):
        x, y = slot.mean(axis=0)
        pen.shape(slot, "#f1e9d4")
        colour = ("#b8984e", "#9aa1a6", "#b08a6e")[place] if place < 3 else "#cbbf9f"
        for side in (False, True):
            for turn in range(14, 150 - 14 * place, 19):
                with pen.at(x, y, turn=-turn if side else turn, mirror=side):
                    pen.shape([(1.8, 15), (-1.2, 17.6), (-4.2, 16.6), (-1.8, 14.6), (-3.4, 12.6), (0, 13)], colour)
        pen.text(x, y, _PLACES[place], 0.29 * width, scenery.WOOD)
    return table


def _plant(pen: Pen, rng: Random, course: Course, taken: list[Rectangle], leaves: tuple[str, ...]) -> None:
    """Fill the grass that is left, largest things first, on a map with one cell a millimetre."""
    free: Array = np.zeros((int(BOARD_MM[1]), int(BOARD_MM[0])), np.uint8)
    free[2:-2, 2:-2] = 1
    track = np.round(course.stretch(0, course.borders[-1])).astype(np.int32)
    cv2.fillPoly(free, [track], 0)
    cv2.polylines(free, [track], True, 0, round(2 * _RAIL))
    for left, top, width, height in taken:
        free[int(top) : int(top + height), int(left) : int(left + width)] = 0
    room = cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    planted: list[tuple[int, int, float]] = []
    for kinds, smallest, largest, tries in (
        ((scenery.tree, scenery.tree, scenery.pine), 8, 13, 1500),
        ((scenery.tree, scenery.pine, scenery.sheep, scenery.larkspur), 5, 7, 1500),
        ((scenery.larkspur, scenery.larkspur, scenery.sheep), 3.4, 4.6, 1500),
        ((scenery.tuft,), 1.8, 2.6, 1800),
    ):
        for _ in range(tries):
            x, y, r = rng.randrange(free.shape[1]), rng.randrange(free.shape[0]), rng.uniform(smallest, largest)
            if room[y, x] >= r and all((x - px) ** 2 + (y - py) ** 2 > (r + pr) ** 2 for px, py, pr in planted):
                planted.append((x, y, r))
                rng.choice(kinds)(pen, rng, x, y, r, rng.choice(leaves))

"""Prints one side of a board."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

from derby.editions.edition import Track
from engine import HORSES, Horse
from tools.simulator.artwork.courses import SHAPES, STALL_PITCH_MM, Course, random_course
from tools.simulator.artwork.figures import draw_figure, random_figure
from tools.simulator.artwork.ink import (
    BLACK,
    FONTS,
    PIXELS_PER_MM,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    lettering,
    mix,
    on_paper,
    pick,
    random_ground,
    random_inks,
    ring_xy,
    stamp,
    stroke,
)
from tools.simulator.artwork.scenery import backdrop, decorate
from vision.reading import Array, Picture, Point

MM = PIXELS_PER_MM
SURFACES = ("plain", "alternating", "alternating", "rainbow lanes", "coloured", "fifths", "shaded")
_TITLES = ("DERBY", "Grand Prix", "GALLOP", "Gold Cup", "PADDOCK", "Furlong", "Photo Finish", "THE OAKS", "Steeple")


def random_theme(rng: Generator) -> Theme:
    return Theme(random_inks(rng), pick(rng, FONTS), random_figure(rng))


def random_track(
    rng: Generator,
    name: str = "a",
    *,
    theme: Theme | None = None,
    shape: str | None = None,
    spaces: int | None = None,
    surface: str | None = None,
    ranking: bool = True,
) -> Track:
    """One side of a board. `spaces` counts the start and the finish, and is lowered if the shape has no room."""
    theme = theme or random_theme(rng)
    course = random_course(rng, shape or pick(rng, SHAPES))
    cuts = course.cuts(rng, spaces)
    ground, turf = random_ground(rng), random_ground(rng)
    picture = backdrop(rng, round(course.board_wh[0] * MM), round(course.board_wh[1] * MM), ground)
    decorate(picture, rng, theme, int(rng.integers(8, 130)))
    _surface(picture, rng, theme, course, cuts, turf, surface or pick(rng, SURFACES))
    if rng.random() < 0.25:  # some scenery spills over the track
        decorate(picture, rng, theme, int(rng.integers(3, 12)))
    _markings(picture, rng, theme, course, cuts, turf)
    _finish_line(picture, rng, course, cuts)
    stalls = _stalls(picture, rng, theme, course, cuts)
    slots = ranking_table(picture, rng, theme, course) if ranking else ()
    if rng.random() < 0.9:
        title = lettering(pick(rng, _TITLES), theme.font, rng.uniform(12, 20) * MM, 130 * MM)
        stamp(picture, title, np.multiply(course.title_xy, MM), contrasting(ground), (ground, 2))
    if rng.random() < 0.3:
        border = box_xy(6, 6, picture.shape[1] - 7, picture.shape[0] - 7)
        stroke(picture, border, random_ground(rng), int(rng.integers(4, 16)), closed=True)
    if rng.random() < 0.4:
        crease(picture, rng)
    outlines = tuple(cv2.approxPolyDP(_pixels(course, *span), 0.5, True)[:, 0].astype(float) for span in pairwise(cuts))
    return Track(name, on_paper(picture, rng, rng.uniform(0.5, 4)), outlines, stalls, slots)


def _pixels(course: Course, start: float, end: float) -> Array:
    return (course.patch(start, end, points=12) * MM).astype(np.float32)


def _surface(
    picture: Picture, rng: Generator, theme: Theme, course: Course, cuts: Array, turf: Colour, look: str
) -> None:
    inks, strength = list(theme.inks.values()), rng.uniform(0.3, 0.95)
    second = mix(turf, pick(rng, (WHITE, BLACK, random_ground(rng))), rng.uniform(0.07, 0.3))
    if look == "rainbow lanes":
        for lane, ink in enumerate(inks):
            fill(picture, course.patch(0, 1, lane / 6 - 0.5, (lane + 1) / 6 - 0.5, 300) * MM, mix(WHITE, ink, strength))
    else:
        for index, span in enumerate(pairwise(cuts)):
            colours = {
                "alternating": second if index % 2 else turf,
                "coloured": mix(turf, inks[(index * 5 + 2) % 6], strength),
                "fifths": turf if index % 5 else mix(turf, inks[2], 0.6),
                "shaded": mix(turf, second, span[0]),
            }
            fill(picture, _pixels(course, *span), colours.get(look, turf))
    if course.width > 80 and rng.random() < 0.5:
        lane_line, dashed = mix(turf, contrasting(turf), rng.uniform(0.15, 0.6)), rng.random() < 0.3
        for lane in range(1, 6):
            line = course.at(np.linspace(0, 1, 300), lane / 6 - 0.5) * MM
            for part in line.reshape(-1, 4, 2)[:, :3] if dashed else [line]:
                stroke(picture, part, lane_line, 1)


def _markings(picture: Picture, rng: Generator, theme: Theme, course: Course, cuts: Array, turf: Colour) -> None:
    line = mix(turf, contrasting(turf), rng.uniform(0.5, 1))
    if rng.random() < 0.15 and 90 < sum(turf) / 3 < 200:
        line = contrasting(contrasting(turf))
    weight = pick(rng, (1, 2, 2, 3, 3, 4, 6, 9))
    for span in pairwise(cuts):
        stroke(picture, _pixels(course, *span), line, weight, closed=True)
    if rng.random() < 0.4:
        rail = pick(rng, (WHITE, BLACK, random_ground(rng)))
        stroke(picture, course.patch(0, 1, points=300) * MM, rail, weight + 4, closed=True)
    every, across = pick(rng, (0, 1, 1, 1, 1, 5)), pick(rng, (0, 0, -0.36, 0.36))
    size, ink = rng.uniform(4, 10) * MM, mix(turf, contrasting(turf), rng.uniform(0.45, 1))
    badge = rng.random() < 0.2
    for index in range(every, len(cuts) - 2, every) if every else ():
        centre_xy = course.at((cuts[index] + cuts[index + 1]) / 2, across) * MM
        if badge:
            fill(picture, ring_xy(centre_xy, min(size, 8 * MM)), contrasting(ink))
        stamp(picture, lettering(str(index), theme.font, size, 13 * MM), centre_xy, ink)


def _finish_line(picture: Picture, rng: Generator, course: Course, cuts: Array) -> None:
    across = int(course.width / rng.uniform(4.5, 9))
    step = course.width / across / course.length
    most = int((1 - cuts[-2]) / step)
    rows = min(most, pick(rng, (0, 2, 2, 3, most)))
    for row, column in np.ndindex(rows, across):
        start = cuts[-2] + row * step
        square = course.patch(start, start + step, column / across - 0.5, (column + 1) / across - 0.5, 2)
        fill(picture, square * MM, WHITE if (row + column) % 2 else BLACK)
    if not rows:
        stroke(picture, course.at(np.full(2, cuts[-2]), np.array([-0.5, 0.5])) * MM, (40, 40, 200), 3 * MM)


def _stalls(picture: Picture, rng: Generator, theme: Theme, course: Course, cuts: Array) -> dict[Horse, Point]:
    rows, look = course.stall_rows, pick(rng, ("disc", "disc", "disc", "ring", "square", "horse"))
    radius, rim = rng.uniform(6, STALL_PITCH_MM / 2 - 0.5) * MM, pick(rng, (WHITE, BLACK))
    stalls = {}
    for index, horse in enumerate(HORSES):
        column, row = divmod(index, rows)
        x, y = course.at(cuts[1] * (row + 0.5) / rows, (column + 0.5) * rows / 6 - 0.5) * MM
        stalls[horse] = (float(x), float(y))
        ink = theme.inks[horse]
        spot = box_xy(x - radius, y - radius, x + radius, y + radius) if look == "square" else ring_xy((x, y), radius)
        if look == "horse":
            draw_figure(picture, theme.figure, (x, y), (2.2 * radius, 2.2 * radius), ink, (rim, 1))
        elif look == "ring":
            stroke(picture, spot, ink, 2 * MM, closed=True)
        else:
            fill(picture, spot, ink)
            stroke(picture, spot, rim, 2, closed=True)
    return stalls


def ranking_table(picture: Picture, rng: Generator, theme: Theme, course: Course) -> tuple[Array, ...]:
    pitch, paper = course.ranking_length / 6 * MM, random_ground(rng)
    half_width, half_height = pitch * rng.uniform(0.44, 0.5), rng.uniform(14, 17) * MM
    labels = pick(rng, ("123456", "123456", ("1st", "2nd", "3rd", "4th", "5th", "6th")))
    medals = ((60, 190, 230), (200, 196, 192), (70, 125, 190)) if rng.random() < 0.3 else ()
    is_round, size = rng.random() < 0.25, rng.uniform(7, 15) * MM
    slots = []
    for place, label in enumerate(labels):
        x, y = course.ranking_xy[0] * MM + (place - 2.5) * pitch, course.ranking_xy[1] * MM
        slot = box_xy(x - half_width, y - half_height, x + half_width, y + half_height)
        if is_round:
            slot = ring_xy((x, y), min(half_width, half_height), 16)
        colour = medals[place] if place < len(medals) else paper
        fill(picture, slot, colour)
        stroke(picture, slot, contrasting(paper), 2, closed=True)
        stamp(picture, lettering(label, theme.font, size, half_width * 1.4), (x, y), contrasting(colour))
        slots.append(slot)
    return tuple(slots)


def crease(picture: Picture, rng: Generator) -> None:
    """The worn line where the board folds."""
    middle = picture.shape[1] // 2
    for offset, shade in ((-2, 0), (0, 255)):
        strip = picture[:, middle + offset : middle + offset + 2]
        strip[:] = strip + rng.uniform(0.1, 0.4) * (float(shade) - strip)

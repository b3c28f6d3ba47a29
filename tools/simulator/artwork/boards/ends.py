"""Prints the start, the finish and the ranking table."""

import numpy as np
from numpy.random import Generator

from engine import HORSES, Horse
from tools.simulator.artwork.boards.clip_art import MM, any_colour, panel, shape_xy
from tools.simulator.artwork.boards.layouts import Spaces
from tools.simulator.artwork.boards.surface import line_colour
from tools.simulator.artwork.courses import Course
from tools.simulator.artwork.figures import draw_figure
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    box_xy,
    contrasting,
    fill,
    lettering,
    mix,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from vision.reading import Array, Picture, Point

FINISHES = ("chequered", "chequered", "chequered", "word", "word", "word", "line", "colour", "unmarked")
_STALLS = ("gate", "gate", "gate", "disc", "disc", "square", "ring", "horse", "sign")
_MEDALS = ((50, 180, 220), (200, 192, 188), (70, 120, 185))
_LABELS = ("123456", "123456", "123456", ("1st", "2nd", "3rd", "4th", "5th", "6th"), tuple(f"{n}." for n in "123456"))


def print_stalls(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, rows: int) -> dict[Horse, Point]:
    course, look, rim = spaces.course, pick(rng, _STALLS), pick(rng, (WHITE, BLACK))
    abreast, depth = len(HORSES) // rows, spaces.cuts[1] / rows
    radius = min(course.width / abreast, depth * course.length, 26) * rng.uniform(0.3, 0.47) * MM
    numbered, weight, inset = rng.random() < 0.5, pick(rng, (0, 1, 2, 3)), pick(rng, (0, 0, rng.uniform(0.04, 0.14)))
    order = pick(rng, (range(6), range(6), range(5, -1, -1), rng.permutation(6).tolist()))
    by_rows, stalls = rng.random() < 0.5, {}
    if rng.random() < 0.2:
        fill(picture, spaces.outline(0) * MM, random_ground(rng))
    for number, (horse, place) in enumerate(zip(HORSES, order, strict=True), 1):
        row, lane = divmod(place, abreast) if by_rows else divmod(place, rows)[::-1]
        xy, ink = course.at(depth * (row + 0.5), (lane + 0.5) / abreast - 0.5) * MM, theme.inks[horse]
        stalls[horse] = x, y = float(xy[0]), float(xy[1])
        margins = np.array([inset, 1 - inset]) if look != "sign" else np.array([0.08, 0.92])
        (back, front), (near, far) = depth * (row + margins), (lane + margins) / abreast - 0.5
        gate = course.patch(back, front, near, far, 3) * MM
        if look == "sign":
            panel(picture, gate, WHITE, ink, 4)
        if look in ("horse", "sign"):
            size = radius * (2.2 if look == "horse" else 1.7)
            draw_figure(picture, theme.figure, (x, y), (size, size), ink, (rim, int(look == "horse")))
        elif look == "ring":
            stroke(picture, ring_xy(xy, radius), ink, 2 * MM, closed=True)
        else:
            panel(picture, gate if look == "gate" else shape_xy(look, xy, radius), ink, rim, weight)
            if numbered:
                stamp(picture, lettering(str(number), theme.font, min(radius * 1.1, 9 * MM)), xy, contrasting(ink))
    return stalls


def print_finish(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, look: str, turf: Colour) -> None:
    course, last = spaces.course, spaces.count - 1
    begins = spaces.cuts[last]
    if look == "colour" or (look != "unmarked" and rng.random() < 0.15):
        turf = any_colour(rng)
        fill(picture, spaces.outline(last) * MM, turf)
    if look == "chequered":
        abreast = int(course.width / rng.uniform(4, 10))
        step = course.width / abreast / course.length
        most = int((1 - begins) / step)
        for row, lane in np.ndindex(min(most, pick(rng, (2, 2, 2, 3, most))), abreast):
            near, far = lane / abreast - 0.5, (lane + 1) / abreast - 0.5
            square = course.patch(begins + step * row, begins + step * (row + 1), near, far, 2)
            fill(picture, square * MM, WHITE if (row + lane) % 2 else BLACK)
    elif look == "line" or (look == "word" and rng.random() < 0.8):
        ink = pick(rng, ((40, 35, 200), (40, 35, 200), contrasting(turf), any_colour(rng)))
        stroke(picture, spaces.border(last) * MM, ink, int(rng.integers(6, 14)))
    if look in ("word", "colour") or (look == "chequered" and spaces.length(last) > 45 and rng.random() < 0.6):
        word, ink = pick(rng, ("GOAL", "FINISH", "ZIEL", "META", "HOME", "WIN", "Finish")), line_colour(rng, turf)
        rim = pick(rng, (contrasting(ink), (40, 35, 200))), pick(rng, (0, 1, 2))
        room, (across_x, across_y) = spaces.length(last), spaces.at(last, 0.5) - spaces.at(last, -0.5)
        if rng.random() < 0.55:  # one upright letter after another
            spread = rng.uniform(0.25, 0.38) * np.sign(across_x + across_y)
            size = min(course.width * 0.7 / len(word), room * 0.5, rng.uniform(8, 15))
            for letter, across in zip(word, np.linspace(-spread, spread, len(word)), strict=True):
                stamp(picture, lettering(letter, theme.font, size * MM), spaces.at(last, across, 0.55) * MM, ink, rim)
        else:
            turned = abs(across_y) > abs(across_x) and (room < 45 or rng.random() < 0.3)
            longest = course.width if turned or abs(across_x) > abs(across_y) else room
            text = lettering(word, theme.font, min(room * 0.5, 16) * MM, 0.7 * longest * MM)
            stamp(picture, np.rot90(text, turned * pick(rng, (1, 3))).copy(), spaces.at(last, 0, 0.58) * MM, ink, rim)


def print_ranking(picture: Picture, rng: Generator, theme: Theme, course: Course) -> tuple[Array, ...]:
    """A row, two rows, or a podium with the winner in the middle."""
    form, pitch = pick(rng, ("row", "row", "row", "row", "two rows", "podium")), course.ranking_length / 6
    half = np.array([pitch * rng.uniform(0.38, 0.5), rng.uniform(13, 18)])
    cells = np.array([(place - 2.5, 0) for place in range(6)]) * pitch
    if form == "two rows":
        half[1] = rng.uniform(10.5, 12.5)
        cells = np.array([((place % 3 - 1) * pitch, (place // 3 - 0.5) * 25) for place in range(6)])
    elif form == "podium":
        half[1], order = 13, pick(rng, ((1, 0, 2, 3, 4, 5), (2, 1, 3, 0, 4, 5), (2, 1, 3, 0, 4, 5), range(6)))
        cells = np.array([((at - 2.5) * pitch, min(place, 3) * 6 - 11) for place, at in enumerate(order)])
    middles, half = (cells + course.ranking_xy) * MM, half * MM
    paper, weight, labels = pick(rng, (WHITE, random_ground(rng))), pick(rng, (0, 1, 2, 2, 3, 5)), pick(rng, _LABELS)
    line, medals = pick(rng, (contrasting(paper), BLACK, any_colour(rng))), _MEDALS if rng.random() < 0.45 else ()
    size, is_round, wreath = half[1] * rng.uniform(0.5, 1.1), rng.random() < 0.2, rng.random() < 0.2
    if rng.random() < 0.3:
        frame = box_xy(*(middles.min(axis=0) - half - 3 * MM), *(middles.max(axis=0) + half + 3 * MM))
        fill(picture, frame, mix(line, contrasting(paper), 0.5))
    slots = []
    for place, (xy, label) in enumerate(zip(middles, labels, strict=True)):
        slot = ring_xy(xy, half.min(), 20) if is_round else box_xy(*(xy - half), *(xy + half))
        colour = medals[place] if place < len(medals) else paper
        if form == "podium":
            fill(
                picture,
                box_xy(xy[0] - half[0], xy[1] + half[1], xy[0] + half[0], middles[:, 1].max() + half[1] + 9),
                line,
            )
        panel(picture, slot, colour, line, weight or 2 * (half[0] > 0.46 * pitch * MM))
        for leaf in ring_xy(xy, 0.75 * half.min(), 16, -1.2)[:15] if wreath else ():
            fill(picture, ring_xy(leaf, 4, 6), _MEDALS[min(place, 2)])
        stamp(picture, lettering(label, theme.font, size, half[0] * 1.2), xy, contrasting(colour))
        slots.append(slot)
    return tuple(slots)

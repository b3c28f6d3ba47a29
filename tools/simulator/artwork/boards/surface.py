"""Prints the spaces: their ground, what parts them, and their numbers."""

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.boards.clip_art import MM, any_colour, mottle, panel, shape_xy
from tools.simulator.artwork.boards.layouts import LANES, Spaces
from tools.simulator.artwork.ink import (
    BLACK,
    WHITE,
    Colour,
    Theme,
    contrasting,
    fill,
    grey,
    lettering,
    mix,
    pick,
    random_ground,
    ring_xy,
    stamp,
    stroke,
)
from vision.reading import Array, Picture

SPOTTED = ("spots", "horseshoes")
_PAINTS = ("plain", "plain", "plain", "alternating", "alternating", "rainbow lanes", "lanes", "coloured", "fifths")


def line_colour(rng: Generator, turf: Colour) -> Colour:
    ink = pick(rng, (WHITE, BLACK)) if 80 < grey(turf) < 185 else contrasting(turf)
    return mix(turf, mix(ink, any_colour(rng), rng.uniform(0, 0.25)), rng.uniform(0.35, 1) ** 0.7)


def print_spaces(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, style: str, turf: Colour) -> None:
    course, line = spaces.course, line_colour(rng, turf)
    weight = pick(rng, (1, 1, 2, 2, 2, 3, 3, 4, 6))
    separate = style in ("stones", "hexagons", "tiles", "cells")
    has_band = rng.random() < (0.4 if separate else 0.85 if style in SPOTTED else 1)
    if has_band:
        _band(picture, rng, theme, spaces, style, random_ground(rng) if separate else turf)
    if style in SPOTTED:
        _spots(picture, rng, theme, spaces, style, turf)
    elif separate:
        _fields(picture, rng, theme, spaces, style, turf, line, weight)
    if not separate and course.width > 75 and (style == "staggered" or rng.random() < 0.5):
        lane_line, dashed = mix(turf, line, rng.uniform(0.25, 1)), rng.random() < 0.25
        lane_weight = pick(rng, (1, 1, min(weight, 3)))
        for lane in range(1, LANES):
            points = course.at(np.linspace(0, 1, 300), lane / LANES - 0.5) * MM
            for part in points.reshape(-1, 4, 2)[:, :3] if dashed else [points]:
                stroke(picture, part, lane_line, lane_weight)
    if not separate and style not in (*SPOTTED, "colours"):
        for cut in range(1, spaces.count):
            border = spaces.border(cut) * MM
            for part in border[:24].reshape(-1, 2, 2) if style == "dashes" else [border]:
                stroke(picture, part, line, weight)
    if has_band and rng.random() < 0.85:
        edge = course.patch(0, 1, points=300) * MM
        if rng.random() < 0.4:
            stroke(picture, edge, pick(rng, (WHITE, WHITE, BLACK, any_colour(rng))), int(rng.integers(3, 12)), True)
        if rng.random() < 0.8:
            stroke(picture, edge, line, weight, closed=True)


def _band(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, style: str, turf: Colour) -> None:
    course, inks = spaces.course, list(theme.inks.values())
    paint = pick(rng, ("plain", "plain", "plain", "lanes", "rainbow lanes") if style in SPOTTED else _PAINTS)
    strength, contrast = rng.uniform(0.25, 0.95), rng.uniform(0.04, 0.25)
    if style == "colours":  # nothing else parts the spaces
        paint, strength, contrast = pick(rng, ("alternating", "coloured")), max(strength, 0.5), contrast + 0.12
    second, layer = mix(turf, contrasting(turf), contrast), picture.copy()
    fill(layer, course.patch(0, 1, points=300) * MM, turf)
    if "lanes" in paint:
        for lane, ink in enumerate(inks):
            colour = mix(turf, ink, strength) if paint == "rainbow lanes" else (turf, second)[lane % 2]
            fill(layer, course.patch(0, 1, lane / LANES - 0.5, (lane + 1) / LANES - 0.5, 300) * MM, colour)
    elif paint != "plain":
        for space in range(spaces.count):
            colours = {
                "alternating": second if space % 2 else turf,
                "coloured": mix(turf, inks[space * 5 % 6], strength),
                "fifths": turf if space % 5 else second,
            }
            fill(layer, spaces.outline(space) * MM, colours[paint])
    if rng.random() < 0.25:  # hoofprints and pebbles
        for xy in course.at(rng.random(120), rng.uniform(-0.45, 0.45, 120)) * MM:
            stroke(layer, ring_xy(xy, rng.uniform(2, 7), 8, rng.uniform(0, 6))[:7], second, 2)
    if rng.random() < 0.55:
        mottle(layer, rng)
    inside = np.zeros(picture.shape[:2], np.uint8)
    for space in range(spaces.count):
        cv2.fillPoly(inside, [np.round(spaces.outline(space) * MM).astype(np.int32)], 1)
    cv2.copyTo(layer, inside, picture)


def _spots(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, style: str, turf: Colour) -> None:
    """A row of spots for each horse, or fewer rows on a narrow track, and no borders."""
    width, inks = spaces.course.width, list(theme.inks.values())
    rows = LANES if width > 85 else pick(rng, (LANES, LANES, 4, 3, 2, 1))
    radius = min(width / rows, spaces.length(1), 30) * rng.uniform(0.18, 0.44)
    kind = "horseshoe" if style == "horseshoes" else pick(rng, ("disc", "disc", "disc", "disc", "square", "diamond"))
    plain, pale = line_colour(rng, turf), rng.uniform(0, 0.7)
    coloured, hollow, weight = rng.random() < 0.6, rng.random() < 0.15, pick(rng, (0, 1, 2, 2, 3))
    rim, joined = pick(rng, (None, WHITE, BLACK)), rng.random() < 0.15
    for row in range(rows):
        across, ink = (row + 0.5) / rows - 0.5, inks[row] if coloured else plain
        if joined:
            stroke(picture, spaces.course.at(np.linspace(spaces.cuts[1], spaces.cuts[-2], 200), across) * MM, ink, 2)
        for space in range(1, spaces.count - 1):
            spot = shape_xy(kind, spaces.at(space, across) * MM, radius * MM)
            if hollow:
                panel(picture, spot, None, ink, weight + 2)
            else:
                panel(picture, spot, mix(ink, WHITE, pale * coloured), rim or ink, weight)


def _fields(
    picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, style: str, turf: Colour, line: Colour, weight: int
) -> None:
    """Spaces that are shapes of their own, with the ground showing between them."""
    course, inks, tint = spaces.course, list(theme.inks.values()), pick(rng, (0, 0, rng.uniform(0.2, 0.9)))
    gap, rough = rng.uniform(1, 3), pick(rng, (0, 0.05))
    for space in range(spaces.count):
        colour = mix(turf, inks[space % 6], tint)
        if style in ("stones", "hexagons") and 0 < space < spaces.count - 1:
            middle = spaces.at(space, 0)
            ahead = (spaces.at(space, 0, 1) - spaces.at(space, 0, 0)) / spaces.length(space)
            axes = np.array([ahead * (spaces.length(space) / 2 - gap), ahead[::-1] * (-1, 1) * (course.width / 2 - 1)])
            ring = ring_xy((0, 0), 1, 6, np.pi / 6) if style == "hexagons" else ring_xy((0, 0), 1, 18)
            ring *= 1 - abs(rng.normal(0, rough, (len(ring), 1)))
            panel(picture, (middle + ring @ axes) * MM, colour, line, weight)
            continue
        lanes = LANES if style == "cells" and 0 < space < spaces.count - 1 else 1
        first, last = spaces.cuts[space : space + 2] + np.array([gap, -gap]) / course.length
        for lane in range(lanes):
            near, far = np.array([lane, lane + 1]) / lanes - 0.5 + np.array([0.6, -0.6]) * gap / course.width
            paper = mix(turf, inks[lane], tint) if lanes > 1 else colour
            panel(picture, course.patch(first, last, near, far) * MM, paper, line, min(weight, 3))


def print_numbers(picture: Picture, rng: Generator, theme: Theme, spaces: Spaces, turf: Colour) -> dict[int, Array]:
    """In or beside every space, every fifth or none. Gives where each number is, in pixels."""
    every, size = pick(rng, (0, 1, 1, 1, 1, 5, 5)), rng.uniform(4, 10)
    beside = 0.5 + (size / 2 + rng.uniform(1, 4)) / spaces.course.width
    across = pick(rng, (0, 0, rng.uniform(0.25, 0.42), beside)) * pick(rng, (-1, 1))
    ink, badge = line_colour(rng, turf), rng.random() < 0.15
    rim = contrasting(ink), 2 if abs(across) > 0.5 or rng.random() < 0.2 else 0
    places = {}
    for space in range(every, spaces.count - 1, every) if every else ():
        places[space] = xy = spaces.at(space, across) * MM
        if badge:
            fill(picture, ring_xy(xy, min(size, 8) * MM), contrasting(ink))
        stamp(picture, lettering(str(space), theme.font, size * MM, 14 * MM), xy, ink, rim)
    return places

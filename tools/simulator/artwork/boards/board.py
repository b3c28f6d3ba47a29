"""Prints one side of an illustrated board."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from derby.editions.edition import Track
from tools.simulator.artwork.boards.clip_art import MM, any_colour, mottle, scatter_cartoons, scatter_features, title
from tools.simulator.artwork.boards.ends import FINISHES, print_finish, print_ranking, print_stalls
from tools.simulator.artwork.boards.layouts import ALL_SHAPES, cut_up, random_layout
from tools.simulator.artwork.boards.surface import print_numbers, print_spaces
from tools.simulator.artwork.ink import box_xy, mix, pick, random_ground, stroke
from tools.simulator.artwork.scenery import backdrop, decorate
from tools.simulator.artwork.tracks import crease, random_theme
from vision.reading import Array

# What parts one space from the next. The commoner are listed more often.
STYLES = (
    *["lines"] * 8,
    *["spots"] * 6,
    *("staggered", "stones", "tiles", "cells", "arrows", "curves", "slanted", "dashes", "colours"),
)
HELD_OUT_STYLES = ("hexagons", "horseshoes", "waves")  # never trained on, so that they measure what is new to a model
_NARROW_SHAPES = ("winding", "rows", "columns", "spiral", "ring")
_WIDE_SHAPES = ("straight", "straight", "oval", "wave", "horseshoe")


@dataclass(frozen=True, eq=False)
class Board:
    track: Track
    numbers: dict[int, Array]  # where each space's number is printed, if it is


def illustrated_board(
    rng: Generator, *, style: str | None = None, shape: str | None = None, finish: str | None = None
) -> Board:
    """Options left at None are drawn from `rng`."""
    theme, style = random_theme(rng), style or pick(rng, STYLES)
    shapes = {"stones": _NARROW_SHAPES, "hexagons": _NARROW_SHAPES, "staggered": _WIDE_SHAPES, "cells": _WIDE_SHAPES}
    course = random_layout(rng, shape or pick(rng, shapes.get(style, ALL_SHAPES)))
    stall_rows = 1 if course.width > rng.uniform(85, 108) else pick(rng, (2, 2, 2, 3))
    spaces = cut_up(rng, course, style, stall_rows)
    ground, turf = random_ground(rng), random_ground(rng)
    if rng.random() < 0.15:
        turf = mix(ground, turf, rng.uniform(0, 0.3))
    picture = backdrop(rng, round(course.board_wh[0] * MM), round(course.board_wh[1] * MM), ground)
    if rng.random() < 0.6:
        mottle(picture, rng)
    scatter_features(picture, rng)
    decorate(picture, rng, theme, int(rng.integers(50)))
    scatter_cartoons(picture, rng, pick(rng, (0, 40, 100, 180)))
    if rng.random() < 0.2:
        inset = rng.uniform(0, 5) * MM
        frame = box_xy(inset, inset, picture.shape[1] - inset, picture.shape[0] - inset)
        stroke(picture, frame, any_colour(rng), int(rng.integers(3, 18)), closed=True)
    title(picture, rng, theme, np.multiply(course.title_xy, MM))
    print_spaces(picture, rng, theme, spaces, style, turf)
    if rng.random() < 0.15:  # some scenery spills over the track
        decorate(picture, rng, theme, int(rng.integers(2, 8)))
    numbers = print_numbers(picture, rng, theme, spaces, turf)
    print_finish(picture, rng, theme, spaces, finish or pick(rng, FINISHES), turf)
    stalls = print_stalls(picture, rng, theme, spaces, stall_rows)
    slots = print_ranking(picture, rng, theme, course)
    if rng.random() < 0.5:
        crease(picture, rng)
    outlines = tuple(
        cv2.approxPolyDP((spaces.outline(space) * MM).astype(np.float32), 0.5, True)[:, 0].astype(float)
        for space in range(spaces.count)
    )
    return Board(Track("a", picture, outlines, stalls, slots), numbers)

"""Sets of pieces, in more paints, shapes and sizes than the simulator's races use."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tools.simulator.render import SHAPES, Figure, PieceSet, Solid, shapes
from tools.simulator.render.pieces import PAINTS
from tools.simulator.render.room import Colour
from tools.simulator.render.surfaces import from_hsv
from vision.reading import COLOURS, Point

# Horses, pawns and pegs are what most boxes hold.
SHAPE_POOL = (*SHAPES, "pawn", "pawn", "pawn", "horse", "horse", "peg", "figurine", "card horse", "meeple")
# Ranges of hue, saturation and value, beyond the simulator's. People call a dark teal green, and a bright one blue.
DARK_PAINTS = {
    "red": (((-20, 6), (0.65, 1), (0.28, 0.55)),),
    "orange": (((14, 30), (0.8, 1), (0.66, 0.85)),),
    "yellow": (((42, 58), (0.65, 1), (0.6, 0.82)),),
    "green": (
        ((160, 194), (0.5, 1), (0.15, 0.46)),
        ((150, 186), (0.5, 1), (0.2, 0.55)),
        ((95, 165), (0.3, 0.9), (0.14, 0.4)),
    ),
    "blue": (((209, 238), (0.6, 1), (0.18, 0.55)),),
    "purple": (((252, 285), (0.35, 0.85), (0.2, 0.55)), ((270, 322), (0.3, 0.85), (0.17, 0.5))),
}
BRIGHT_PAINTS = {
    "green": ((150, 174), (0.5, 1), (0.5, 0.8)),
    "blue": ((189, 204), (0.5, 1), (0.7, 1)),
    "purple": ((252, 275), (0.35, 0.8), (0.5, 0.85)),
}


def random_paints(rng: Generator) -> dict[str, Colour]:
    pastel, glow = rng.random() < 0.1, rng.uniform(0.92, 1.25)  # plastic glows more than print does
    paints = {}
    for name, spans in PAINTS.items():
        kind = rng.random()
        if pastel:
            spans = spans[0], (0.4 if name in ("orange", "yellow") else 0.28, 0.58), (0.75, 0.95)
        elif kind < (0.45 if name in BRIGHT_PAINTS else 0.17):
            spans = DARK_PAINTS[name][rng.integers(len(DARK_PAINTS[name]))]
        elif kind > 0.86:
            spans = BRIGHT_PAINTS.get(name, spans)
        paint = from_hsv(*(rng.uniform(*span) for span in spans))
        paints[name] = tuple(paint * min(glow, 1.15 / paint.max()))
    return paints


def random_set(rng: Generator, board_mm: float) -> PieceSet:
    size = board_mm * rng.uniform(0.05, 0.09) if rng.random() < 0.15 else None
    horses = PieceSet.random(int(rng.integers(2**31)), board_mm, str(rng.choice(SHAPE_POOL)), size)
    kind = rng.random()
    if kind < 0.08:
        horses = replace(horses, shape="cap", solids=dict.fromkeys(COLOURS, _cap(rng)), gloss=rng.uniform(0.2, 0.9))
    elif kind < (0.4 if size else 0.14):
        horses = replace(horses, shape="horse", solids=dict.fromkeys(COLOURS, _block_horse(rng)))
    return replace(horses, paints=random_paints(rng))


def _cap(rng: Generator) -> Solid:
    """Hollow side up, or a dome with a knob."""
    height, wall = rng.uniform(0.3, 0.9), rng.uniform(0.05, 0.16)
    if rng.random() < 0.5:
        return shapes.turned([(0, 0), (0.45, 0), (0.5, height), (0.5 - wall, height), (0.42 - wall, 0.1), (0, 0.1)])
    dome = [(0, 0), (0.5, 0), (0.47, height / 3), (0.3, height * 0.8), (wall, height)]
    return shapes.turned(dome + shapes.ball(wall + 0.08, height + wall))


def _block_horse(rng: Generator) -> Solid:
    back, head, neck, nose = rng.uniform((0.35, 0.8, 0, 0.5), (0.65, 1.3, 0.25, 0.7))
    side = [(-0.5, 0), (0.5, 0), (0.45, head - 0.25), (nose, head - 0.25), (nose, head), (neck, head), (neck, back)]
    return shapes.sawn([*side, (-0.5, back)], rng.uniform(0.35, 0.7))


def no_horses_paint(rng: Generator) -> Colour:
    """Brown, bare wood, white, grey or black."""
    kind = rng.random()
    if kind < 0.18:
        return _brown(rng)
    if kind < 0.36:
        return tuple(from_hsv(rng.uniform(26, 42), rng.uniform(0.22, 0.46), rng.uniform(0.6, 0.92)))
    value = rng.choice([0.06, 0.1, 0.16, 0.35, 0.6, 0.85, 1.0, 1.1]) * rng.uniform(0.9, 1.1)
    return tuple(from_hsv(rng.choice([30, 45, 215]), rng.uniform(0, 0.16), value))


def _brown(rng: Generator) -> Colour:
    return tuple(from_hsv(rng.uniform(14, 38), rng.uniform(0.35, 0.75), rng.uniform(0.18, 0.52)))


def stray(rng: Generator, board_mm: float, xy: Point) -> Figure:
    """A white die, a brown counter or a coin, as large as a horse. It is a piece, since it may stand in for one."""
    kind = rng.random()
    if kind < 0.3:
        solid, size = shapes.die(rng), rng.uniform(0.028, 0.06)
        paint = tuple(from_hsv(rng.choice([40, 205]), rng.uniform(0, 0.2), rng.uniform(0.85, 1.15)))
    else:
        height = rng.uniform(0.06, 0.3) if kind < 0.55 else rng.uniform(0.05, 0.1)
        solid, size = shapes.turned([(0, 0), (0.5, 0), (0.5, height), (0, height)]), rng.uniform(0.03, 0.07)
        metal = from_hsv(rng.uniform(20, 50), rng.uniform(0, 0.5), rng.uniform(0.4, 0.8))
        paint = _brown(rng) if kind < 0.55 else tuple(metal)
    return Figure(solid, paint, size * board_mm, xy, rng.uniform(0, 360), gloss=float(np.square(rng.uniform(0, 0.7))))

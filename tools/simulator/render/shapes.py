"""The shapes of pieces, as clouds of surface points. A shape is about 1 wide and stands on the origin."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.reading import Array, Picture

SHAPES = ("pawn", "peg", "tall peg", "horse", "knight", "meeple", "cube", "house", "disc", "figurine", "card horse")
STEP = 1 / 36  # between surface points, in widths

# Side views: x along the piece, y up.
_HORSE = [(-.42, 0), (-.2, 0), (-.17, .3), (.14, .3), (.17, 0), (.38, 0), (.38, .52), (.44, .66), (.6, .58), (.68, .7),
          (.46, .94), (.4, 1.04), (.3, .92), (.1, .66), (-.34, .66), (-.56, .56), (-.6, .28), (-.44, .44)]  # fmt: skip
_KNIGHT = [(-.42, 0), (.42, 0), (.36, .3), (.1, .72), (.44, .68), (.56, .86), (.2, 1.24), (.08, 1.44), (-.06, 1.28),
           (-.34, 1.06), (-.46, .6)]  # fmt: skip
_HALF_MEEPLE = [(0, .22), (.12, 0), (.5, 0), (.27, .5), (.52, .54), (.5, .68), (.18, .76), (.2, .94),
                (.1, 1.06)]  # fmt: skip
_BOX = [(-0.5, 0), (0.5, 0), (0.5, 1), (-0.5, 1)]
_HOUSE = [(-0.5, 0), (0.5, 0), (0.5, 0.6), (0, 1.05), (-0.5, 0.6)]


@dataclass(frozen=True, eq=False)
class Solid:
    """A point's colour is `paint * painted + printed`."""

    xyz: Array  # (n, 3)
    normals: Array  # (n, 3)
    painted: Array  # (n, 1)
    printed: Array  # (n, 3), BGR from 0 to 1


def _plain(xyz: Array, normals: Array) -> Solid:
    unit = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-6)
    return Solid(xyz, unit, np.ones((len(xyz), 1)), np.zeros((len(xyz), 3)))


def _join(*solids: Solid) -> Solid:
    parts = ("xyz", "normals", "painted", "printed")
    return Solid(*(np.concatenate([getattr(solid, part) for solid in solids]) for part in parts))


def _trace(line: ArrayLike) -> tuple[Array, Array]:
    """Points a step apart along a line, and the normals to its right, which round its corners a little."""
    knots = np.asarray(line, float)
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1))]
    at = np.arange(0, along[-1], STEP)

    def points(offset: float) -> Array:
        return np.stack([np.interp(at + offset, along, knots[:, axis]) for axis in (0, 1)], axis=1)

    ahead = points(2 * STEP) - points(-2 * STEP)
    return points(0), ahead[:, ::-1] * (1, -1)


def turned(profile: ArrayLike) -> Solid:
    """As from a lathe. The profile is (radius, height), from the bottom up."""
    points, normals = _trace(profile)
    counts = (2 * np.pi * points[:, 0] / STEP).astype(int) + 1
    ring = np.repeat(np.arange(len(points)), counts)
    angle = 2 * np.pi * np.arange(len(ring)) / counts[ring]
    around = np.stack([np.cos(angle), np.sin(angle), np.ones_like(angle)], axis=1)
    return _plain(points[ring][:, [0, 0, 1]] * around, normals[ring][:, [0, 0, 1]] * around)


def sawn(outline: ArrayLike, thickness: float) -> Solid:
    """As from a fret saw. The outline is the side view, anticlockwise."""
    knots = np.asarray(outline, float)
    rim, normals = _trace(np.vstack([knots, knots[:1]]))
    across = np.linspace(-thickness / 2, thickness / 2, int(thickness / STEP) + 2)
    y, bevel = np.repeat(across, len(rim)), np.repeat((2 * across / thickness) ** 7 * 2 * STEP, len(rim))
    rim, normals = np.tile(rim, (len(across), 1)), np.tile(normals, (len(across), 1))
    edge = _plain(np.c_[rim[:, 0], y, rim[:, 1]], np.c_[normals[:, 0], bevel, normals[:, 1]])
    low = knots.min(axis=0)
    mask = np.zeros((np.ptp(knots, axis=0)[::-1] / STEP + 2).astype(int), np.uint8)
    cv2.fillPoly(mask, [np.round((knots - low) / STEP).astype(np.int32)], 1)
    face = np.argwhere(mask)[:, ::-1] * STEP + low
    faces = [
        _plain(np.insert(face, 1, side * thickness / 2, axis=1), np.tile((0.0, side, 0.0), (len(face), 1)))
        for side in (-1, 1)
    ]
    return _join(edge, *faces)


def ball(radius: float, height: float, squash: float = 1.0) -> list[tuple[float, float]]:
    """The profile of a ball whose centre is at that height."""
    return [(radius * np.cos(a), height + squash * radius * np.sin(a)) for a in np.linspace(-1.2, np.pi / 2, 10)]


def folded_card(side: Picture, spread: float = 0.5) -> Solid:
    """A tent of card, 1 long and `spread` wide at its feet, with this picture on both slopes."""
    slope = side.shape[0] / side.shape[1]
    height = np.sqrt(max(slope**2 - (spread / 2) ** 2, 0.01))
    columns, rows = round(1 / STEP) + 1, round(slope / STEP) + 1
    printed = cv2.resize(side, (columns, rows), interpolation=cv2.INTER_AREA).reshape(-1, 3) / 255
    x, down = (axis.ravel() for axis in np.meshgrid(np.linspace(-0.5, 0.5, columns), np.linspace(0, 1, rows)))
    faces = []
    for sign in (-1, 1):
        xyz = np.c_[x, sign * down * spread / 2, height * (1 - down)]
        normals = np.tile(np.array([0, sign * height, spread / 2]) / np.hypot(height, spread / 2), (len(x), 1))
        faces.append(Solid(xyz, normals, np.zeros((len(x), 1)), printed))
        faces.append(Solid(xyz - normals * STEP, -normals, np.zeros((len(x), 1)), np.full_like(printed, 0.7)))
    return _join(*faces)


def _card_horse(rng: np.random.Generator) -> Solid:
    """Drawn in two inks: red stands for the horse's paint, and blue for white paper."""
    paint, paper, black = (0, 0, 255), (235, 0, 0), (25, 0, 0)
    height = int(rng.uniform(70, 130))
    ground, figure = [(paint, paper), (paint, paper), (paint, black), (paint, paint), (paper, paint)][rng.integers(5)]
    side = np.full((height, 100, 3), ground, np.uint8)
    outline = np.array(_HORSE) * (1, -1) * height * rng.uniform(0.45, 0.65) + (48, height * 0.82)
    cv2.fillPoly(side, [outline.astype(np.int32)], figure)
    if ground == paper:
        cv2.rectangle(side, (0, 0), (99, height - 1), paint, int(rng.integers(20, 34)))
    elif rng.random() < 0.4:
        cv2.rectangle(side, (0, 0), (99, height - 1), paper, int(rng.integers(3, 10)))
    tent = folded_card(side, rng.uniform(0.35, 0.75))
    white = tent.printed[:, :1]
    inside = tent.printed[:, 1:2] > 0
    return Solid(tent.xyz, tent.normals, tent.printed[:, 2:] * ~inside, np.repeat(white, 3, axis=1))


def _figurine(rng: np.random.Generator) -> Solid:
    """Blocks and knobs on a base, with the dark creases of a moulded model."""
    plinth = rng.uniform(0.12, 0.5)
    disc = turned([(0, 0), (0.5, 0), (0.5, plinth), (0, plinth)])
    parts = [disc if rng.random() < 0.6 else sawn(np.array(_BOX) * (1.1, plinth), rng.uniform(0.5, 0.9))]
    for _ in range(rng.integers(2, 5)):
        width, height = rng.uniform(0.25, 0.55), rng.uniform(0.25, 0.9)
        block = sawn(np.array(_HOUSE if rng.random() < 0.5 else _BOX) * (width, height), rng.uniform(0.25, 0.5))
        part = block if rng.random() < 0.7 else turned([(width / 3, 0), *ball(width / 2, height)])
        parts.append(replace(part, xyz=part.xyz + np.append(rng.uniform(-0.27, 0.27, 2), plinth)))
    whole = _join(*parts)
    creases = np.sin(whole.xyz @ rng.normal(0, 12, (3, 4))).mean(axis=1, keepdims=True)
    return replace(whole, painted=1 - rng.uniform(0.1, 0.7) * np.maximum(creases, 0))


def random_shape(name: str, rng: np.random.Generator) -> Solid:
    """One of SHAPES, in proportions of its own."""
    between = rng.uniform
    if name == "pawn":
        height, head, neck = between(1.3, 2.1), between(0.24, 0.38), between(0.11, 0.2)
        waist = (between(0.2, 0.36), height * 0.35)
        body = [(0, 0), (0.5, 0), (0.5, between(0.05, 0.2)), waist, (neck, height - 2 * head)]
        return turned(body + ball(head, height - head))
    if name in ("peg", "tall peg", "disc"):
        height = between(*{"peg": (0.6, 1.3), "tall peg": (1.4, 2.4), "disc": (0.22, 0.55)}[name])
        top, bevel = 0.5 * min(1, between(0.6, 1.5)), between(0.02, 0.15)
        return turned([(0, 0), (0.5, 0), (top, height - bevel), (top - bevel, height), (0, height)])
    if name == "card horse":
        return _card_horse(rng)
    if name == "figurine":
        return _figurine(rng)
    meeple = _HALF_MEEPLE + [(-x, y) for x, y in _HALF_MEEPLE[:0:-1]]
    outline, thickness = {
        "horse": (_HORSE, between(0.25, 0.55)),
        "knight": (_KNIGHT, between(0.3, 0.6)),
        "meeple": (meeple, between(0.4, 0.65)),
        "cube": (_BOX, between(0.85, 1.0)),
        "house": (_HOUSE, between(0.75, 1.2)),
    }[name]
    knots = np.array(outline) * (1, between(0.8, 1.2))
    if name not in ("horse", "knight"):
        return sawn(knots, thickness)
    knots += rng.normal(0, 0.02, knots.shape) * (knots[:, 1:] > 0)
    if rng.random() < 0.5:
        return sawn(knots, thickness)
    plinth = between(0.08, 0.25)
    round_base = turned([(0, 0), (0.5, 0), (0.5, plinth), (0, plinth)])
    base = round_base if rng.random() < 0.6 else sawn(np.array(_BOX) * (1.05, plinth), thickness + 0.2)
    return _join(base, sawn(knots + np.array([0, plinth]), thickness * 0.8))


def stick(rng: np.random.Generator) -> Solid:
    """A low bar, 1 long."""
    side = rng.uniform(0.14, 0.27)
    return sawn(np.array(_BOX) * (1, side), side)


def die(rng: np.random.Generator) -> Solid:
    cube = sawn(_BOX, 1.0)
    on_face = cube.xyz - (0, 0, 0.5)
    across = np.sort(np.abs(on_face), axis=1)[:, :2]
    spots = np.array([(0, 0), (0.26, 0.26), (0, 0.26)])[[[0], [1], [0, 1], [1, 2]][rng.integers(4)]]
    pips = (np.linalg.norm(across[:, None] - spots, axis=2).min(axis=1) < 0.11)[:, None]
    return Solid(cube.xyz, cube.normals, 1.0 * ~pips, np.repeat(pips * rng.choice([0.05, 0.95]), 3, axis=1))

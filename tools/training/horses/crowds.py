"""Fills a board with pieces in the arrangements that are hardest to read, and prints their own colours under them."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tools.simulator.artwork.other_boards import print_spot, print_stall
from tools.simulator.render import Figure, Flat, PieceSet, random_clutter
from tools.simulator.render.camera import rotation
from tools.training.horses.sets import no_horses_paint, random_set, stray
from vision.reading import COLOURS, Array

OTHER = len(COLOURS)  # the class of white, black, grey and bare wooden pieces
CLUTTER = -1
STAND_INS = 0.1  # the share of pieces in such a paint
TOPPLING = ("pawn", "tall peg", "horse", "knight", "meeple", "card horse")  # the rest look the same lying down
CLUTTER_BOARD_MM = 560  # clutter is scaled as if to a board this long, so that a sweet is smaller than any horse

Placed = list[tuple[Figure, int]]  # each with its class


def crowd(rng: Generator, flat: Flat, camera_xy: Array, littered: bool) -> Placed:
    """Several sets and some clutter; half are knocked over if `littered`. It prints on the flat's picture."""
    placed: Placed = []
    for layout in sorted(
        rng.choice(4, rng.integers(4, 9), p=(0.15, 0, 0, 0.85) if littered else (0.25, 0.15, 0.2, 0.4))
    ):
        horses = random_set(rng, flat.width)
        if layout < 2:
            _row(rng, flat, placed, horses, camera_xy, stalls=layout == 0)
        else:
            _scatter(rng, flat, placed, horses, bunched=layout == 2, toppled=0.55 if littered else 0.12)
    for _ in range(rng.integers(0, 12)):
        beside = placed[rng.integers(len(placed))][0]
        clutter = random_clutter(rng, tuple(_anywhere(rng, flat)), str(rng.choice(["sweet", "sweet", "die", "stick"])))
        clutter = replace(clutter, size=clutter.size * flat.width / CLUTTER_BOARD_MM)
        if rng.random() < 0.25:  # touching a piece, in its colour
            xy = beside.xy + rotation(clutter.heading)[:, 0] * (beside.size + clutter.size) * 0.52
            clutter = replace(clutter, xy=tuple(xy), paint=beside.paint)
        if _fits(clutter, flat, placed):
            placed.append((clutter, CLUTTER))
    for _ in range(rng.integers(0, 5)):
        other = stray(rng, flat.width, tuple(_anywhere(rng, flat)))
        if _fits(other, flat, placed):
            placed.append((other, OTHER))
    return placed


def _anywhere(rng: Generator, flat: Flat) -> Array:
    return rng.uniform(-1, 1, 2) * flat.corners[0, :2]


def _fits(figure: Figure, flat: Flat, placed: Placed) -> bool:
    taken = np.array([(*other.xy, other.size) for other, _ in placed]).reshape(-1, 3)
    free = (np.hypot(*(taken[:, :2] - figure.xy).T) > (taken[:, 2] + figure.size) / 2).all()
    return bool(free and (np.abs(figure.xy) < np.abs(flat.corners[0, :2]) - 3).all())


def _row(rng: Generator, flat: Flat, placed: Placed, horses: PieceSet, camera_xy: Array, stalls: bool) -> None:
    """Side by side, often in single file as the camera sees them. Some stalls are left empty."""
    centre = _anywhere(rng, flat) * 0.85
    x, y = camera_xy - centre
    along = np.degrees(np.arctan2(y, x)) + rng.normal(0, 10) if rng.random() < 0.5 else rng.uniform(0, 360)
    breadth = max(np.ptp(horses.solids["red"].xyz[:, 1]) * horses.size, 0.023 * flat.width)
    pitch = breadth * (1.03 + 0.9 * rng.random() ** 1.5)
    px_per_mm = flat.picture.shape[1] / flat.width
    radius = min(horses.size * rng.uniform(0.42, 0.8), pitch * 0.46) * px_per_mm
    rim, rim_px, slip = int(rng.choice([30, 240, 240])), int(rng.integers(0, 3)), rng.uniform(0, 1.5)
    earlier, taken = list(placed), rng.choice([0.35, 0.8, 1, 1])
    lanes, gates = rng.random() < 0.2, rng.random() < 0.3
    for i, colour in enumerate(COLOURS if rng.random() < 0.5 else rng.permutation(COLOURS)):
        xy = centre + rotation(along)[:, 0] * (i - 2.5) * pitch
        figure = horses.stand(str(colour), xy + rng.normal(0, slip, 2), along + 90 + rng.normal(0, 6))
        if lanes:
            ends = [flat.to_picture(xy + rotation(along)[:, 1] * mm).astype(int) for mm in (-30, 110)]
            cv2.line(flat.picture, *ends, _ink_like(rng, figure), int(pitch * px_per_mm) + 1, cv2.LINE_AA)
        if stalls and gates:
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (pitch / 2, max(pitch, horses.size) * 0.6)
            outline = [flat.to_picture(xy + corners @ rotation(along).T).astype(np.int32)]
            cv2.fillPoly(flat.picture, outline, _ink_like(rng, figure), cv2.LINE_AA)
            cv2.polylines(flat.picture, outline, True, (rim,) * 3, rim_px + 1, cv2.LINE_AA)
        elif stalls:
            print_stall(flat.picture, flat.to_picture(xy), radius, _ink_like(rng, figure), rim, rim_px)
        kind = COLOURS.index(colour)
        if rng.random() < STAND_INS:
            figure, kind = replace(figure, paint=no_horses_paint(rng)), OTHER
        elif rng.random() < STAND_INS:  # in another's stall
            kind = int(rng.integers(len(COLOURS)))
            figure = replace(figure, paint=horses.paints[COLOURS[kind]])
        if _fits(figure, flat, earlier) and rng.random() < taken:
            placed.append((figure, kind))


def _scatter(rng: Generator, flat: Flat, placed: Placed, horses: PieceSet, bunched: bool, toppled: float) -> None:
    centre, spread = _anywhere(rng, flat) * 0.9, horses.size * rng.uniform(0.9, 1.5)
    for kind, colour in enumerate(COLOURS):
        fallen = horses.shape in TOPPLING and not bunched and rng.random() < toppled
        spots = (centre + rng.normal(0, spread, 2) if bunched else _anywhere(rng, flat) for _ in range(6))
        figures = (horses.stand(colour, xy, rng.uniform(0, 360), fallen=fallen) for xy in spots)
        figure = next((figure for figure in figures if _fits(figure, flat, placed)), None)
        if figure is None:
            continue
        if rng.random() < STAND_INS:
            figure, kind = replace(figure, paint=no_horses_paint(rng)), OTHER
        placed.append((figure, CLUTTER if fallen else kind))
        if rng.random() < 0.2:
            _print_lookalike(rng, flat, figure)


def _ink_like(rng: Generator, figure: Figure) -> list[float]:
    ink = 255 * np.array(figure.paint) * rng.uniform(0.75, 1.1) + rng.normal(0, 7, 3) + rng.uniform(0, 20)
    return np.clip(ink, 0, 255).tolist()


def _print_lookalike(rng: Generator, flat: Flat, figure: Figure) -> None:
    """A lane or a blot in the piece's own paint under it, and the blot again where nothing stands."""
    ink, xy = _ink_like(rng, figure), flat.to_picture(figure.xy)
    radius = figure.size / 2 * flat.picture.shape[1] / flat.width
    if rng.random() < 0.5:
        along = rotation(rng.uniform(0, 360))[0] * rng.uniform(30, 140)
        ends = (xy - along).astype(int), (xy + along).astype(int)
        cv2.line(flat.picture, *ends, ink, int(radius * rng.uniform(2.5, 6)), cv2.LINE_AA)
    else:
        for spot in (xy + rng.normal(0, radius / 4, 2), flat.to_picture(_anywhere(rng, flat))):
            print_spot(flat.picture, rng, spot, radius * rng.uniform(0.85, 1.7), ink)

"""A galloping horse, facing right. Its own units run from 0 to 200 along it, nose last."""

import numpy as np

from derby.kit.artwork.colours import INK, PAINTS, WHITE, draw_symbol, mix
from derby.kit.artwork.pen import Pen, curve, tapered
from engine import Horse
from vision.reading import Array

_LENGTH = 196
_CENTRE = (97, 62)


def _points(text: str) -> Array:
    return np.array([point.split(",") for point in text.split()], float)


def _leg(joints: str) -> list[Array]:
    """The limb, and the hoof that carries on from its last joint."""
    spine = _points(joints)
    end, along = spine[-1, :2], spine[-1, :2] - spine[-2, :2]
    along /= np.linalg.norm(along)
    across = np.array([-along[1], along[0]])
    hoof = [end + a * along + b * across for a, b in ((-0.6, -2.8), (7.4, -4), (5, 3.8), (-0.6, 2.8))]
    return [tapered(spine), np.array(hoof)]


_BODY = curve(
    _points(
        "163,14 172,19 181,31 190,42 190,47 186,50 181,49 177,45 170,42 163,39 159,33 159,33 151,42 144,55 140,67"
        " 131,78 115,82 99,80 84,73 70,74 56,68 49,56 53,44 66,38 82,40 97,42 110,37 124,25 141,15 154,12"
    )
)
_EARS = [
    curve(_points(ear)) for ear in ("156,15 154,8 154,2 154,2 160,7 163,16", "161,15 161,8 163,3 163,3 166,9 166,17")
]
_NEAR_LEGS = [
    _leg("124,60,12 136,71,8.5 149,73,5.2 159,73,3.6 163,74.5,3.9 171,81,2.5 179,88,3.3 184,90,2.6"),
    _leg("69,53,14 62,67,13.5 49,78,6.6 39,81,4.3 34,83,4.7 27,92,2.7 19,101,3.4 14,104,2.6"),
]
_FAR_LEGS = [
    _leg("120,66,10 129,80,6.8 139,88,4.3 144,93,3.9 142,97,3.2 135,102,2.4 128,106,3.2 122,105,2.6"),
    _leg("73,58,12 76,74,9.5 67,86,5.4 58,92,4 54,96,4.4 51,105,2.6 48,113,3.3 44,117,2.6"),
]
_TAIL = curve(
    _points(
        "58,43 47,35 33,32 19,35 6,31 6,31 12,39 21,42 21,42 11,46 1,45 1,45 11,52 25,50 25,50 19,56 11,59 11,59"
        " 26,59 38,50 46,45 53,49"
    )
)
_MANE = curve(
    _points(
        "158,14 149,7 137,5 137,5 141,9 141,9 131,10 122,11 122,11 128,15 128,15 118,18 109,19 109,19 116,23 116,23"
        " 108,28 99,30 99,30 106,33 106,33 104,39 104,39 115,37 129,27 144,19"
    )
)
_CLOTH = curve(_points("82,40 82,40 97,42 110,38 110,38 113,52 112,64 108,67 88,67 83,64 81,52"))


def draw_horse(pen: Pen, x: float, y: float, length: float, coat: str, hair: str, outline: str | None = None) -> None:
    """Centred on (x, y). `hair` colours the mane, tail and hooves."""
    with pen.at(x, y, length / _LENGTH), pen.at(-_CENTRE[0], -_CENTRE[1]):
        far_coat = mix(coat, hair, 0.45)
        parts = [
            *(part for limb, hoof in _FAR_LEGS for part in ((limb, far_coat), (hoof, hair))),
            (_TAIL, hair),
            (_EARS[1], far_coat),
            (_BODY, coat),
            *(part for limb, hoof in _NEAR_LEGS for part in ((limb, coat), (hoof, hair))),
            (_MANE, hair),
            (_EARS[0], coat),
        ]
        if outline:
            for points, _ in parts:
                pen.shape(points, None, outline, 2.6)
        for points, colour in parts:
            pen.shape(points, colour)
        pen.disc(171, 25, 1.7, outline or hair)
        pen.disc(186, 43, 1.1, outline or hair)


def draw_racehorse(pen: Pen, horse: Horse, x: float, y: float, length: float) -> None:
    """In its own paint, with its symbol on the saddle cloth."""
    paint = PAINTS[horse]
    dark = mix(paint, "#000000", 0.4)
    draw_horse(pen, x, y, length, paint, dark, mix(dark, INK, 0.4))
    with pen.at(x, y, length / _LENGTH), pen.at(-_CENTRE[0], -_CENTRE[1]):
        pen.shape(_CLOTH, WHITE, dark, 1.2)
        draw_symbol(pen, horse, 97, 54.5, 8.5, dark)

"""What shows of players besides the hand that plays: the cards that they hold, and a head and shoulders."""

from dataclasses import dataclass

import numpy as np

from tools.simulator.render.camera import Camera, rotation
from tools.simulator.render.canvas import Canvas
from tools.simulator.render.flats import Flat
from tools.simulator.render.hands import Hand, HandLook, draw_limbs
from tools.simulator.render.room import Colour, Room
from vision.reading import Point


@dataclass(frozen=True)
class Fan:
    """Cards in a hand. It is drawn once, and slid over the picture as it sways."""

    hand: Hand
    cards: tuple[Flat, ...]
    sway: Point = (0.0, 0.0)  # mm


@dataclass(frozen=True)
class Head:
    """Someone leans over the table."""

    look: HandLook
    hair: Colour
    xy: Point
    seat: float  # the heading from the head to the body
    lift: float  # mm from the table to the middle of the head


def draw_head(canvas: Canvas, head: Head, camera: Camera, room: Room, shrink: int) -> None:
    skin, shirt = head.look.skin, head.look.sleeve or head.hair[::-1]
    parts = (  # two ends, with x towards the body; their radii; a colour
        (((-22, 0, -30), (120, 0, -20)), (62, 46), skin),  # face and neck
        (((0, -76, -10), (0, 76, -10)), (13, 13), skin),  # ears
        (((260, 0, -30), (800, 0, -90)), (140, 160), shirt),
        (((165, -150, -20), (165, 150, -20)), (66, 66), shirt),
        (((-8, 0, 0), (24, 0, 0)), (70, 76), head.hair),
    )
    ends, radii, colours = (np.array(each, float) for each in zip(*parts, strict=True))
    ends[..., :2] = ends[..., :2] @ rotation(head.seat).T
    limbs = ends * head.look.size + (*head.xy, head.lift), radii * head.look.size, colours
    draw_limbs(canvas, limbs, (2, 4), Hand(head.look, head.xy, head.xy), camera, room, shrink)

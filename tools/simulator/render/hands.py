"""A hand on an arm, built from tapered limbs."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product

import cv2
import numpy as np

from tools.simulator.render.camera import Camera
from tools.simulator.render.canvas import Canvas, corner_and_size
from tools.simulator.render.room import Colour, Room
from tools.simulator.render.surfaces import clouds, from_hsv
from vision.reading import Array, Point

SKINS = np.array([(0.78, 0.82, 0.96), (0.6, 0.7, 0.9), (0.42, 0.56, 0.78), (0.26, 0.38, 0.56), (0.14, 0.19, 0.3)])
SHADOW_SHRINK = 6  # its shadow is soft, so it is drawn this many times smaller
_ROUNDNESS = ((1.0, 0.66), (0.86, 0.8), (0.66, 0.91), (0.4, 1.0))  # a limb is nested strokes: (width, brightness)
_SMEARED_ROUNDNESS = ((1.0, 0.72), (0.66, 0.96))

Limbs = tuple[Array, Array, Array]  # ends (n, 2, 3) and their radii (n, 2) in mm, and BGR (n, 3) from 0 to 1


@dataclass(frozen=True)
class HandLook:
    """One player's hand."""

    skin: Colour
    sleeve: Colour | None
    cuff: float = 40.0  # mm from the wrist to the sleeve
    size: float = 1.0  # 0.75 is a child's
    left: bool = False
    seed: int = 0  # of its texture and the set of its fingers
    mottle: float | None = 4.0  # grey levels of texture; None, for stills, is anything from smooth to coarse knitting

    @classmethod
    def random(cls, seed: int) -> "HandLook":
        rng = np.random.default_rng([seed, 3])
        tone = rng.uniform(0, len(SKINS) - 1)
        skin = [np.interp(tone, range(len(SKINS)), channel) * rng.uniform(0.95, 1.04) for channel in SKINS.T]
        dyed = from_hsv(rng.uniform(0, 360), rng.uniform(0.3, 0.95), rng.uniform(0.2, 0.9))
        sleeve = [None, tuple(dyed.tolist()), (rng.uniform(0.15, 0.97) ** 2,) * 3][rng.choice(3, p=(0.3, 0.45, 0.25))]
        cuff, size, left = rng.uniform(0, 110), rng.uniform(0.68, 1.02), rng.random() < 0.3
        return cls(tuple(np.array(skin).tolist()), sleeve, cuff, size, left, seed, rng.uniform(3, 9))


@dataclass(frozen=True)
class Hand:
    look: HandLook
    xy: Point  # between the tips of thumb and forefinger
    shoulder_xy: Point  # the arm runs towards this point, and on out of the picture
    lift: float = 20.0  # mm from the table to the fingertips
    grip: float = 0.7  # 0 is flat and spread; 1 pinches a piece
    smear: Point = (0.0, 0.0)  # mm that it moves while the shutter is open
    pointing: bool = False  # only the forefinger is stretched out


@lru_cache(maxsize=256)
def _skeleton(look: HandLook, grip: float, pointing: bool) -> tuple[Array, Array, Array]:
    """Limbs from the lowest to the highest, with x towards the shoulder and y away from the thumb."""
    rng = np.random.default_rng(look.seed)
    skin = np.array(look.skin)
    limbs: list[tuple] = []

    def chain(joints: list, radii: list[float], colour: Array) -> None:
        limbs.extend((ends, widths, colour) for ends, widths in zip(pairwise(joints), pairwise(radii), strict=True))

    reach, arch = 88 - 28 * grip, 12 + 30 * grip
    wrist = np.array([reach + 85, 22, arch + 8])
    thumb = [(42 - 38 * grip, -48 + 36 * grip, 0), (reach - 5, -36 + 8 * grip, arch / 2), wrist - (22, 18, 8)]
    chain(thumb, [8.5, 11, 17], skin)
    knuckles = [np.array([reach + (0, -3, 2, 12)[finger], 19 * finger - 4, arch]) for finger in range(4)]
    for finger in (3, 2, 1, 0):
        spread = (finger - 0.8) * (12 - 14 * grip) + rng.normal(0, 3)
        tucked = (0, -8, 2, 24)[finger] + grip * finger * rng.uniform(0, 12)
        tucked = 62 if pointing and finger else tucked
        tip = np.array([tucked, knuckles[finger][1] + spread + 10 * grip, 0])
        bend = (tip + knuckles[finger]) / 2 + (-6 * grip, 0, arch / 3)
        chain([tip, bend, knuckles[finger]], [7, 8.5, 10], skin * rng.uniform(0.94, 1.0))
    for knuckle in knuckles:
        chain([knuckle, wrist + (knuckle - wrist) * (0, 1 / 3, 0)], [11.5, 18], skin)
    elbow, shoulder = wrist + np.array([250, 10, 45]), wrist + np.array([900, 10, 110])
    chain([wrist - (55, 0, 0), wrist, elbow, shoulder], [30, 27, 40, 48], skin)
    if look.sleeve is not None:
        chain([wrist + (elbow - wrist) * (look.cuff + 30) / 250, elbow, shoulder], [38, 50, 58], np.array(look.sleeve))
    ends, radii, colours = (np.array(part, float) for part in zip(*limbs, strict=True))
    return ends * look.size, radii * look.size, colours


def _strokes(image: Array, ends_xy: Array, radii: Array, colours: Array) -> None:
    """Tapered lines with round ends: (n, 2, 2) ends, (n, 2) radii and (n, channels) colours."""
    along = ends_xy[:, 1] - ends_xy[:, 0]
    across = along[:, ::-1] * (-1, 1) / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-6)
    quads = ends_xy[:, [0, 1, 1, 0]] + across[:, None] * (radii[:, [0, 1, 1, 0]] * (1, 1, -1, -1))[..., None]
    caps = np.dstack([ends_xy, radii]).round().astype(int).tolist()
    for quad, ends, colour in zip((quads * 4).astype(np.int32, order="C"), caps, colours.tolist(), strict=True):
        cv2.fillConvexPoly(image, quad, colour, cv2.LINE_8, 2)
        for x, y, radius in ends:
            cv2.circle(image, (x, y), radius, colour, -1)


def draw_hand(canvas: Canvas, hand: Hand, camera: Camera, room: Room, shrink: int = 1) -> None:
    """It is drawn `shrink` times smaller and enlarged, which is quicker and hardly shows on a blurred hand."""
    grip = hand.grip if shrink == 1 else round(hand.grip, 1)
    ends, radii, colours = _skeleton(hand.look, grip, hand.pointing)
    back = np.subtract(hand.shoulder_xy, hand.xy) / max(np.hypot(*np.subtract(hand.shoulder_xy, hand.xy)), 1e-6)
    side = np.array([back[1], -back[0]]) * (-1 if hand.look.left else 1)
    ends = ends @ np.array([[*back, 0], [*side, 0], [0, 0, 1]]) + (*hand.xy, hand.lift)
    sleeve = () if hand.look.sleeve is None else (len(ends) - 2,)
    draw_limbs(canvas, (ends, radii, colours), sleeve, hand, camera, room, shrink)


def draw_limbs(
    canvas: Canvas, limbs: Limbs, joins: tuple[int, ...], hand: Hand, camera: Camera, room: Room, shrink: int
) -> None:
    """Limbs melt into each other, except across `joins`. The hand gives their place, smear and texture."""
    ends, radii, colours = limbs
    radii = radii * camera.scale_at(ends)
    ends_xy = camera.to_frame(ends)
    _draw_shadow(canvas, ends, radii, camera, room)
    rims = (ends_xy[..., None, :] + radii[..., None, None] * np.array([(-1, -1), (1, 1)])).reshape(-1, 2)
    here, smeared, lit = camera.to_frame(np.array([(0, 0), hand.smear, room.lamps[0][0][:2]]) + hand.xy)
    smear, to_lamp = np.abs(smeared - here), (lit - here) / float(camera.scale_at((*hand.xy, 0)))
    window = canvas.window(rims, 4 + smear.max())
    if window is None:
        return
    corner, size = corner_and_size(window)
    drawn = -(-size[0] // shrink), -(-size[1] // shrink)
    ends_xy, radii = (ends_xy - corner) / shrink, radii / shrink
    sprite = np.zeros((drawn[1], drawn[0], 4), np.uint8)
    colours = np.hstack([colours, np.ones((len(colours), 1))]) * 255
    roundness = _SMEARED_ROUNDNESS if smear.max() > 2 * shrink > 2 else _ROUNDNESS
    for (first, last), (width, brightness) in product(pairwise((0, *joins, len(ends))), roundness):
        part = slice(first, last)
        lit = ends_xy[part] + 0.7 * (1 - width) * radii[part, :, None] * to_lamp
        _strokes(sprite, lit, radii[part] * width, colours[part] * (brightness, brightness, brightness, 1))
    sprite = cv2.blur(sprite, tuple((3 - (shrink > 1) + 2 * (smear / shrink // 2)).astype(int).tolist()))
    rng = np.random.default_rng(hand.look.seed)
    small = (size[0] // 4 + 1, size[1] // 4 + 1)
    creases = clouds(rng, small, (rng.uniform(1.5, 8), rng.uniform(1.5, 8)))
    creases = 235 + creases * (rng.uniform(2, 5) ** 2 if hand.look.mottle is None else hand.look.mottle)
    texture = cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(creases), drawn), cv2.COLOR_GRAY2BGR)
    colour = cv2.multiply(cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR), texture, scale=1 / 240)
    alpha = cv2.extractChannel(sprite, 3)
    if shrink > 1:
        colour, alpha = cv2.resize(colour, size), cv2.resize(alpha, size)
    canvas.lay(window, colour, alpha)


def _draw_shadow(canvas: Canvas, ends: Array, radii: Array, camera: Camera, room: Room) -> None:
    lamp, taken = room.lamps[0]
    ends_xy = camera.to_frame(ends - lamp / lamp[2] * ends[..., 2:])
    softness = (2 + 2.5 * room.shadow_softness) * float(camera.scale_at(ends[0, 0]))
    window = canvas.window(
        ends_xy.reshape(-1, 2), sum(np.sort(radii, axis=None)[len(radii) - 1 :][:2]) * 2 + 3 * softness
    )
    if window is None:
        return
    corner, size = corner_and_size(window)
    small = np.zeros((size[1] // SHADOW_SHRINK + 1, size[0] // SHADOW_SHRINK + 1), np.uint8)
    _strokes(small, (ends_xy - corner) / SHADOW_SHRINK, radii / SHADOW_SHRINK, np.full((len(ends), 1), 255))
    canvas.darken(window, cv2.resize(cv2.GaussianBlur(small, (0, 0), softness / SHADOW_SHRINK), size), taken)

"""Everything about a picture that is not on the table: camera, light, table top and sensor."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tools.simulator.render.shake import Shake
from tools.simulator.render.surfaces import TABLES
from vision.reading import Array, Point

Colour = tuple[float, float, float]  # BGR, 0 to 1


@dataclass(frozen=True)
class Glare:
    """A lamp mirrored in the print."""

    xy: Point
    radius: float  # mm
    strength: float  # 1 wipes out the print in its middle
    speckle: float = 0.0  # 0 is a smooth patch; 1 is the glitter of linen-finish card


@dataclass(frozen=True)
class Shade:
    """A player's shadow: it covers the side of `xy` that `heading` points to."""

    xy: Point
    heading: float
    depth: float = 0.4  # the share of the light that it takes
    softness: float = 25.0  # mm
    width: float = 2000.0  # mm; narrow for the shadow of a head or an arm


@dataclass(frozen=True)
class Room:
    seed: int = 0
    frame_wh: tuple[int, int] = (1280, 720)
    tilt: float = 20.0  # these five are described in Camera
    turn: float = 0.0
    roll: float = 0.0
    field: float = 65.0
    bend: float = 0.0
    fill: float = 0.94  # the share of the frame that the view spans
    table: str = "wood"  # one of surfaces.TABLES
    lamp_heading: float = 225.0
    lamp_height: float = 55.0  # degrees above the table; a low lamp throws long shadows
    shadow: Colour = (0.62, 0.6, 0.6)  # what is left of the light in a shadow
    shadow_softness: float = 1.5  # mm
    second_lamp: float = 0.0  # the strength, against the first, of a lamp that throws shadows another way
    exposure: float = 1.0  # 0.4 is a dim room
    cast: Colour = (1.0, 1.0, 1.0)
    unevenness: float = 0.1  # the share by which the light changes across the frame
    vignette: float = 0.15  # the share of the light lost in the corners
    gamma: float = 1.0
    saturation: float = 1.0
    blur: float = 0.6  # px of defocus
    sharpen: float = 0.0  # the strength of the halo that webcams draw round edges
    noise: float = 2.0  # grey levels
    flicker: float = 0.0  # the share of the light lost in the dark bands that a lamp sends rolling down a video
    shake: Shake | None = None  # how the camera moves in a video
    jpeg: int | None = None  # the quality that frames are compressed with; leave None when encoding a video

    @classmethod
    def random(cls, seed: int, **fixed: Any) -> "Room":
        """A room anywhere from bright to dim and from overhead to 45°. Keywords fix fields; the rest stay the same."""
        rng = np.random.default_rng([seed, 1])
        warmth, tint = rng.normal(0.05, 0.1), rng.normal(0, 0.03)
        cast = np.exp([-warmth, tint, warmth])
        shadow = np.clip(rng.uniform(0.45, 0.85) * np.exp(rng.normal(0, 0.07) * np.array([1, 0, -1])), 0, 0.95)
        exposure = rng.uniform(0.38, 0.75) if rng.random() < 0.3 else rng.uniform(0.75, 1.15)
        room = cls(
            seed=seed,
            tilt=rng.uniform(0, 45),
            turn=rng.uniform(0, 360),
            roll=rng.normal(0, 3),
            field=rng.uniform(48, 80),
            bend=rng.uniform(-0.01, 0.05),
            table=str(rng.choice(TABLES)),
            lamp_heading=rng.uniform(0, 360),
            lamp_height=rng.uniform(22, 80),
            shadow=tuple(shadow),
            shadow_softness=float(np.exp(rng.uniform(-0.7, 1.3))),
            second_lamp=rng.uniform(0.3, 0.8) if rng.random() < 0.3 else 0.0,
            exposure=exposure,
            cast=tuple(cast / cast.max()),
            unevenness=rng.uniform(0.02, 0.25),
            vignette=rng.uniform(0, 0.35),
            gamma=float(np.exp(rng.normal(0, 0.1))),
            saturation=rng.uniform(0.8, 1.15),
            blur=0.45 + min(rng.exponential(0.3), 1.0),
            sharpen=rng.uniform(0.2, 0.9) if rng.random() < 0.3 else 0.0,
            noise=rng.uniform(0.5, 3.0) / exposure**0.7,
        )
        return replace(room, **fixed)

    @cached_property
    def lamps(self) -> list[tuple[Array, Array]]:
        """For each lamp, the unit vector towards it and the share of each channel that its shadow takes."""
        taken = 1 - np.array(self.shadow)
        lamps = [(_towards(self.lamp_heading, self.lamp_height), taken)]
        if self.second_lamp:
            lamps.append((_towards(self.lamp_heading + 110, 40), taken[::-1] * self.second_lamp))
        return lamps


def _towards(heading: float, height: float) -> Array:
    heading, height = np.radians([heading, height])
    return np.array([np.cos(heading) * np.cos(height), np.sin(heading) * np.cos(height), np.sin(height)])

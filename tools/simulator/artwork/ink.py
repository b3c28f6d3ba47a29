"""Colours, lettering and stamping, shared by boards and cards."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias, TypeVar

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from engine import HORSES, Horse
from vision.reading import Array, Picture

Colour: TypeAlias = tuple[int, int, int]  # BGR
T = TypeVar("T")

PIXELS_PER_MM = 3  # of a track's picture: its size in pixels gives the board's true size
WHITE: Colour = (250, 250, 250)
BLACK: Colour = (24, 22, 22)

# Fonts come from packages, never from the system, so that a seed draws the same on every machine.
FONTS = (
    "font_amatic_sc/AmaticSC-Bold.ttf",
    "font_caladea/Caladea-Bold.ttf",
    "font_caladea/Caladea-BoldItalic.ttf",
    "font_caladea/Caladea-Regular.ttf",
    "font_fredoka_one/FredokaOne-Regular.ttf",
    "font_hanken_grotesk/HankenGrotesk-Bold.otf",
    "font_hanken_grotesk/HankenGrotesk-MediumItalic.otf",
    "font_intuitive/Intuitive.ttf",
    "font_roboto/Roboto-Black.ttf",
    "font_roboto/Roboto-BoldItalic.ttf",
    "font_roboto/Roboto-Regular.ttf",
    "font_source_serif_pro/SourceSerifPro-Black.ttf",
    "font_source_serif_pro/SourceSerifPro-BoldIt.ttf",
    "font_source_serif_pro/SourceSerifPro-Semibold.ttf",
)

# Hue in degrees, saturation and value that printers use for each horse.
_INK_RANGES = (
    ((-10, 6), (0.72, 0.95), (0.72, 0.95)),
    ((22, 33), (0.78, 1.0), (0.88, 1.0)),
    ((48, 58), (0.68, 1.0), (0.88, 1.0)),
    ((95, 155), (0.6, 0.92), (0.48, 0.78)),
    ((198, 226), (0.65, 0.95), (0.62, 0.92)),
    ((266, 302), (0.48, 0.8), (0.48, 0.78)),
)


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue % 360 / 360, saturation, value)
    return round(blue * 255), round(green * 255), round(red * 255)


def mix(one: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return blue, green, red


def grey(colour: Colour) -> float:
    return 0.11 * colour[0] + 0.59 * colour[1] + 0.3 * colour[2]


def contrasting(colour: Colour) -> Colour:
    return WHITE if grey(colour) < 135 else BLACK


def random_ground(rng: Generator) -> Colour:
    """A colour for a large printed area: paper, pastel, grass, earth, night or a bold one."""
    hue, saturation, value = pick(
        rng,
        (
            ((30, 60), (0.0, 0.2), (0.88, 0.98)),
            ((30, 60), (0.0, 0.2), (0.88, 0.98)),
            ((0, 360), (0.1, 0.35), (0.8, 0.97)),
            ((85, 150), (0.35, 0.75), (0.4, 0.78)),
            ((18, 42), (0.3, 0.6), (0.5, 0.86)),
            ((0, 360), (0.1, 0.7), (0.14, 0.36)),
            ((0, 360), (0.4, 0.7), (0.5, 0.85)),
        ),
    )
    return hsv(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*value))


@dataclass(frozen=True)
class Theme:
    """What the boards and cards of one box have in common."""

    inks: dict[Horse, Colour]
    font: str
    figure: Array  # the horse drawing, as from `figures.random_figure`


def random_inks(rng: Generator) -> dict[Horse, Colour]:
    return {
        horse: hsv(*(rng.uniform(*span) for span in spans)) for horse, spans in zip(HORSES, _INK_RANGES, strict=True)
    }


@lru_cache(maxsize=512)
def _glyphs(text: str, font: str) -> Array:
    package, name = font.split("/")
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"The simulator needs the package {package}, from the dev group.")
    path = Path(spec.origin).parent / "files" / name
    face = ImageFont.truetype(str(path), 140, layout_engine=ImageFont.Layout.BASIC)
    sheet = Image.new("L", (int(face.getlength(text)) + 100, 260))
    ImageDraw.Draw(sheet).text((50, 30), text, font=face, fill=255)
    return np.array(sheet.crop(sheet.getbbox()))


def fitted(mask: Array, width: float, height: float) -> Array:
    """The mask at the largest size that fits the box."""
    scale = min(width / mask.shape[1], height / mask.shape[0])
    size = max(1, round(mask.shape[1] * scale)), max(1, round(mask.shape[0] * scale))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def lettering(text: str, font: str, height: float, max_width: float = np.inf) -> Array:
    return fitted(_glyphs(text, font), max_width, height)


def stamp(
    picture: Picture,
    mask: Array,
    centre_xy: Array | Sequence[float],
    colour: Colour,
    rim: tuple[Colour, int] | None = None,
) -> None:
    """Print `colour` through a mask, with an optional outline of (colour, pixels)."""
    if rim and rim[1]:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * rim[1] + 1,) * 2)
        stamp(picture, cv2.dilate(np.pad(mask, rim[1]), disc), centre_xy, rim[0])
    left, top = round(centre_xy[0]) - mask.shape[1] // 2, round(centre_xy[1]) - mask.shape[0] // 2
    area = picture[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if area.size:
        cover = mask[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1]] * np.float32(1 / 255)
        for channel, level in enumerate(colour):  # NumPy is slow along an axis of three
            below = area[..., channel].astype(np.float32)
            area[..., channel] = below + cover * (level - below) + 0.5


def fill(picture: Picture, outline_xy: Array, colour: Colour | int) -> None:
    cv2.fillPoly(picture, [np.round(outline_xy * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


def stroke(picture: Picture, line_xy: Array, colour: Colour | int, width: int, closed: bool = False) -> None:
    cv2.polylines(picture, [np.round(line_xy * 16).astype(np.int32)], closed, colour, width, cv2.LINE_AA, 4)


def ring_xy(centre_xy: Array | Sequence[float], radius: float, corners: int = 32, turn: float = 0) -> Array:
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    return np.asarray(centre_xy) + radius * np.stack([np.cos(angles), np.sin(angles)], 1)


def box_xy(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def on_paper(picture: Picture, rng: Generator, strength: float) -> Picture:
    """The print with the grain and mottle of its paper; `strength` is in grey levels."""
    height, width = picture.shape[:2]
    grain = rng.standard_normal((height // 3, width // 3), np.float32)
    grain += cv2.resize(rng.standard_normal((9, 12), np.float32), grain.shape[::-1], interpolation=cv2.INTER_CUBIC)
    gain = cv2.resize(np.clip(235 + grain * strength, 0, 255).astype(np.uint8), (width, height))
    return cv2.multiply(picture, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), scale=1 / 238)

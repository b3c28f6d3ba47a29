"""One line of bold text in a picture, which may mix Hungarian and Japanese: neither font has the other's letters."""

import unicodedata
from itertools import groupby

from PIL.ImageDraw import ImageDraw
from PIL.ImageFont import FreeTypeFont

from derby.language.fonts import font_for, is_japanese

LONGEST_TEXT = 200  # characters: more would not fit at any size
# Shares of the font's size.
BASELINE = 0.35  # below the middle of a capital
THICKENING = 0.018  # of Japanese, which has no bold


def write(
    draw: ImageDraw, xy: tuple[float, float], text: str, size: int, width: float, colour: str, left: bool = False
) -> None:
    """Centred on `xy`, or from there on. If it is too wide it is made smaller, down to half, and then cut short."""
    text = "".join(letter for letter in " ".join(text[:LONGEST_TEXT].split()) if unicodedata.category(letter)[0] != "C")
    size = max(1, size // 2, min(size, int(size * width / max(_width(text, size), 1))))
    while (excess := _width(text, size) - width) > 1 and len(text) > 1:
        text = f"{text[: -2 - int(excess / size / 2)]}…"
    x, y = xy[0] - (0 if left else _width(text, size) / 2), xy[1] + BASELINE * size
    for part, font in _parts(text, size):
        draw.text((x, y), part, colour, font, "ls", stroke_width=THICKENING * size * is_japanese(part))
        x += font.getlength(part)


def _parts(text: str, size: int) -> list[tuple[str, FreeTypeFont]]:
    parts = ("".join(letters) for _japanese, letters in groupby(text, is_japanese))
    return [(part, font_for(part, size, bold=True)) for part in parts]


def _width(text: str, size: int) -> float:
    return sum(font.getlength(part) for part, font in _parts(text, size))

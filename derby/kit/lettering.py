"""Words to read in the kit, in any of the languages. The artwork's own font has neither ő nor Japanese."""

import functools
import re
from importlib.resources import files

from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from derby.kit.artwork.pen import CAP_HEIGHT, Pen, text_width
from derby.language.fonts import font_for, is_japanese

PLAIN, STRONG = "SourceSansPro-Regular", "SourceSansPro-Bold"
PX_PER_MM = 24  # 600 dots to the inch
JAPANESE_SCALE = 0.88  # its letters fill their squares, so it looks larger at one size
# A Japanese line may break anywhere but inside a Latin word, after an opening bracket or before these.
_UNBREAKABLE = re.compile(r"[「（]?(?:[!-~°]+|.)[、。」）！？ーっゃゅょッャュョァィゥェォ]*")


def write(
    pen: Pen, x: float, y: float, text: str, size: float, colour: str, font: str = PLAIN, anchor: float = 0
) -> None:
    """As `Pen.text`. Japanese goes in as a picture, since ReportLab can't embed the outlines that its font has."""
    _register_fonts()
    if not is_japanese(text):
        pen.text(x, y, text.replace("'", "’"), size, colour, font, anchor)
        return
    face = font_for(text, _japanese_px(size))
    left, top, right, bottom = face.getbbox(text, anchor="ls")
    picture = Image.new("RGBA", (int(right - left), int(bottom - top)), f"{colour}00")
    ImageDraw.Draw(picture).text((-left, -top), text, colour, face, anchor="ls")
    width, height = picture.width / PX_PER_MM, picture.height / PX_PER_MM
    with pen.at(x + left / PX_PER_MM - anchor * width, y + size * CAP_HEIGHT / 2 + bottom / PX_PER_MM):
        pen.canvas.scale(1, -1)
        pen.canvas.drawImage(ImageReader(picture), 0, 0, width, height, mask="auto")


def width_of(text: str, size: float) -> float:
    _register_fonts()
    if is_japanese(text):
        return font_for(text, _japanese_px(size)).getlength(text) / PX_PER_MM
    return text_width(text, size, STRONG)


def wrapped(text: str, size: float, width: float) -> list[str]:
    _register_fonts()
    if not is_japanese(text):
        return list(simpleSplit(text, PLAIN, size, width))
    face, lines = font_for(text, _japanese_px(size)), [""]
    for piece in _UNBREAKABLE.findall(text):
        if face.getlength(lines[-1] + piece) > width * PX_PER_MM:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return lines


def _japanese_px(size: float) -> int:
    return round(size * JAPANESE_SCALE * PX_PER_MM)


@functools.cache
def _register_fonts() -> None:
    for font in (PLAIN, STRONG):
        pdfmetrics.registerFont(TTFont(font, str(files("font_source_sans_pro") / "files" / f"{font}.ttf")))

"""The fonts that training cards are lettered in. Running this module lists their Debian packages."""

from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.simulator.artwork.numerals import SIDE, Font
from vision.reading import Array

# Each is named fonts-NAME, and unpacked into a folder of that name. None is among the simulator's own.
TRAINING = (
    "adf-accanthis adf-berenis adf-gillius allerta averia-gwf b612 bebas-neue cabin cabinsketch cherrybomb comfortaa "
    "comic-neue courier-prime crosextra-carlito dancingscript dejavu-core dejavu-extra dosis ebgaramond "
    "fantasque-sans freefont-ttf go humor-sans jura kaushanscript lato league-spartan leckerli-one liberation "
    "linuxlibertine lobster lobstertwo national-park oldstandard open-sans paratype play quicksand sil-andika "
    "urw-base35 vollkorn yanone-kaffeesatz"
)
JAPANESE = "ipafont-gothic ipafont-mincho kiloji motoya-l-maruberi vlgothic"
HELD_OUT = "karla lemonada roboto-slab sora tuffy"
NOT_NUMERALS = ("D050000L", "StandardSymbols", "Initials", "LinBiolinum_K", "LinLibertine_I", "Hairline", "Thin")
TRAINING_HORSES, HELD_OUT_HORSES = "🐎🐴🏇♞♘🦄🐕🐐🦌", "🎠🦓"  # in Symbola


def families(folder: Path, packages: str) -> list[list[Font]]:
    found = []
    for package in packages.split():
        files = sorted(file for file in (folder / f"fonts-{package}").rglob("*.[ot]tf") if file.is_file())
        if not files:
            raise FileNotFoundError(f"the package fonts-{package} is not unpacked in {folder}")
        found.append([partial(_mask, file) for file in files if not any(word in file.name for word in NOT_NUMERALS)])
    return [list(family) for family in found]


def glyph_figures(folder: Path, glyphs: str) -> list[Array]:
    """Animals from a symbol font, facing each way, in the form of `tools.simulator.artwork.figures`."""
    figures = []
    for ink in map(families(folder, "symbola")[0][0], glyphs):
        closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        outside, _ = cv2.findContours((closed > 60).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        body = cv2.drawContours(ink.copy(), outside, -1, 255, -1)
        inside = cv2.erode(body, np.ones((5, 5), np.uint8), borderValue=0)
        figure = np.dstack([body, cv2.min(inside, ink if ink.mean() < body.mean() / 2 else ~ink)])
        figures += [figure, figure[:, ::-1].copy()]
    return figures


@cache
def _mask(file: Path, text: str) -> Array:
    sheet = Image.new("L", (SIDE * (len(text) + 2), SIDE * 3))
    ImageDraw.Draw(sheet).text((SIDE // 2, SIDE // 2), text, 255, ImageFont.truetype(str(file), SIDE))
    return np.array(sheet.crop(sheet.getbbox()))


if __name__ == "__main__":
    print(*(f"fonts-{name}" for name in f"{TRAINING} {JAPANESE} {HELD_OUT} symbola".split()))

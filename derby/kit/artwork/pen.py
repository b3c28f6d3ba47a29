"""Drawing on a PDF page in millimetres, x right and y down."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import numpy as np
from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from vision.reading import Array

BOLD, BLACK, TITLE = "Lato-Bold", "Lato-Black", "Caladea-BoldItalic"
CAP_HEIGHT = 0.72  # of the font's size

Rectangle = tuple[float, float, float, float]  # left, top, width, height


class Pen:
    """Colours are "#rrggbb", angles are degrees clockwise, and None leaves a fill or an outline out."""

    def __init__(self, canvas: Canvas) -> None:
        _register_fonts()
        self.canvas = canvas

    @contextmanager
    def page(self, width: float, height: float) -> Iterator[None]:
        self.canvas.setPageSize((width * mm, height * mm))
        self.canvas.transform(mm, 0, 0, -mm, 0, height * mm)
        yield
        self.canvas.showPage()

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, mirror: bool = False) -> Iterator[None]:
        """Move the origin. A clip made inside ends with it."""
        self.canvas.saveState()
        self.canvas.translate(x, y)
        self.canvas.rotate(turn)
        self.canvas.scale(-scale if mirror else scale, scale)
        yield
        self.canvas.restoreState()

    def clip(self, x: float, y: float, width: float, height: float, radius: float = 0) -> None:
        path = self.canvas.beginPath()
        path.roundRect(x, y, width, height, radius)
        self.canvas.clipPath(path, stroke=0)

    def shape(self, points: Any, fill: str | None, line: str | None = None, width: float = 0.3) -> None:
        path = self._path(points)
        path.close()
        self.canvas.drawPath(path, fillMode=FILL_NON_ZERO, **self._paint(fill, line, width))

    def line(self, points: Any, colour: str, width: float = 0.3, dash: float = 0) -> None:
        self.canvas.setDash([dash, dash] if dash else [])
        self.canvas.drawPath(self._path(points), **self._paint(None, colour, width))
        self.canvas.setDash([])

    def box(
        self, rectangle: Rectangle, fill: str | None, line: str | None = None, width: float = 0.3, r: float = 0
    ) -> None:
        """`r` rounds its corners."""
        self.canvas.roundRect(*rectangle, r, **self._paint(fill, line, width))

    def disc(self, x: float, y: float, r: float, fill: str | None, line: str | None = None, width: float = 0.3) -> None:
        self.canvas.circle(x, y, r, **self._paint(fill, line, width))

    def text(
        self, x: float, y: float, text: str, size: float, colour: str, font: str = BLACK, anchor: float = 0.5
    ) -> None:
        """Capitals are centred on y. `anchor` is the share of the text that lies left of x."""
        with self.at(x - anchor * text_width(text, size, font), y + size * CAP_HEIGHT / 2):
            self.canvas.scale(1, -1)
            self.canvas.setFont(font, size)
            self.canvas.setFillColor(HexColor(colour))
            self.canvas.drawString(0, 0, text)

    def _path(self, points: Any) -> Any:
        path = self.canvas.beginPath()
        first, *rest = np.round(np.asarray(points, float), 2).tolist()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        return path

    def _paint(self, fill: str | None, line: str | None, width: float) -> dict[str, int]:
        if fill:
            self.canvas.setFillColor(HexColor(fill))
        if line:
            self.canvas.setStrokeColor(HexColor(line))
            self.canvas.setLineWidth(width)
            self.canvas.setLineJoin(1)
            self.canvas.setLineCap(1)
        return {"fill": int(bool(fill)), "stroke": int(bool(line))}


def text_width(text: str, size: float, font: str) -> float:
    return pdfmetrics.stringWidth(text, font, size)


def curve(points: Any, closed: bool = True, steps: int = 6) -> Array:
    """A smooth (Catmull-Rom) curve through the points. A point given twice makes a corner."""
    knots = np.asarray(points, float)
    knots = np.vstack([knots[-1], knots, knots[:2]] if closed else [knots[0], knots, knots[-1]])
    t = np.linspace(0, 1, steps, endpoint=False)[None, :, None]
    a, b, c, d = (knots[start : len(knots) - 3 + start, None] for start in range(4))
    spans = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    spans = spans[(b != c).any(axis=(1, 2))]
    return np.vstack([*spans, knots[-2]])


def normals(line: Array) -> Array:
    """Unit vectors to the right of travel along a line."""
    along = np.gradient(line, axis=0)
    return along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)


def tapered(joints: Any) -> Array:
    """The outline of a stroke through (x, y, half width) joints."""
    spine = curve(joints, closed=False)
    side = normals(spine[:, :2]) * spine[:, 2:]
    return np.vstack([spine[:, :2] + side, (spine[:, :2] - side)[::-1]])


@functools.cache
def _register_fonts() -> None:
    for font in (BOLD, BLACK, TITLE):
        package = f"font_{font.partition('-')[0].lower()}"
        pdfmetrics.registerFont(TTFont(font, str(files(package) / "files" / f"{font}.ttf")))

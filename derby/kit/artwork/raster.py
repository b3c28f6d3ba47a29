"""The drawings as an Edition. `python -m derby.kit.artwork.raster` rewrites the copy that ships with the package."""

import io
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from derby.editions.edition import Edition, Track
from derby.editions.folder import save_edition
from derby.editions.library import BUILT_IN_FOLDER, BUILT_IN_NAME
from derby.kit.artwork.board import draw_board
from derby.kit.artwork.cards import CARD_MM, draw_race_card, race_cards
from derby.kit.artwork.course import BOARD_MM, COURSES, Course
from derby.kit.artwork.pen import Pen
from vision.reading import Array, Picture

BOARD_PX_PER_MM = 3.0  # about what a 1080p camera sees
CARD_PX_PER_MM = 5.0
_OUTLINE_TOLERANCE = 0.4  # px


def draw_edition(board_px_per_mm: float = BOARD_PX_PER_MM, card_px_per_mm: float = CARD_PX_PER_MM) -> Edition:
    cards = race_cards()
    pictures = {str(card.id): rasterise(partial(draw_race_card, card=card), CARD_MM, card_px_per_mm) for card in cards}
    return Edition(BUILT_IN_NAME, tuple(_track(course, board_px_per_mm) for course in COURSES), cards, pictures)


def rasterise(draw: Callable[[Pen], None], size_mm: tuple[float, float], px_per_mm: float) -> Picture:
    pdf = io.BytesIO()
    pen = Pen(Canvas(pdf))
    with pen.page(*size_mm):
        draw(pen)
    pen.canvas.save()
    with pypdfium2.PdfDocument(pdf.getvalue()) as document:
        twice = document[0].render(scale=2 * px_per_mm * 25.4 / 72).to_numpy()[..., :3]
        return cv2.resize(twice, [round(side * px_per_mm) for side in size_mm], interpolation=cv2.INTER_AREA)


def _track(course: Course, px_per_mm: float) -> Track:
    def in_pixels(outline: Array) -> Array:
        return cv2.approxPolyDP((outline * px_per_mm).astype(np.float32), _OUTLINE_TOLERANCE, True).reshape(-1, 2)

    return Track(
        course.name,
        rasterise(partial(draw_board, course=course), BOARD_MM, px_per_mm),
        tuple(map(in_pixels, course.spaces())),
        {horse: (float(x * px_per_mm), float(y * px_per_mm)) for horse, (x, y) in course.stalls().items()},
        tuple(map(in_pixels, course.slots())),
    )


if __name__ == "__main__":
    save_edition(draw_edition(), BUILT_IN_FOLDER)

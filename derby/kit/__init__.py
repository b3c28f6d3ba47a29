"""The project's own edition as a PDF to print, cut and play."""

import io
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from derby.editions.edition import EditionError
from derby.editions.library import BUILT_IN_NAME
from derby.kit.artwork.pen import Pen
from derby.kit.guide import draw_assembly, draw_rules
from derby.kit.layout import HORSES_PAGE, RULES_PAGE, kit_parts, page_size
from derby.kit.sheets import draw_sheet, store_boards
from derby.language import N_, _
from derby.storage.files import cause, write_bytes


def kit_pdf(paper: str = "a4") -> bytes:
    """`paper` is "a4" or "letter". The parts are the same size on both, and the same in every language."""
    parts = kit_parts(paper)
    pdf = io.BytesIO()
    pen = Pen(Canvas(pdf, invariant=True, pageCompression=True))
    pen.canvas.setTitle(_("{name}: print and play").format(name=BUILT_IN_NAME))
    pen.canvas.setAuthor("Derby Referee")
    pen.canvas.setViewerPreference("PrintScaling", "None")
    store_boards(pen)
    for page in range(max(part.page for part in parts) + 1):
        size = page_size(paper, page)
        with pen.page(*size):
            if page == RULES_PAGE:
                draw_rules(pen, size[0])
            else:
                draw_sheet(pen, [part for part in parts if part.page == page])
            if page == HORSES_PAGE:
                draw_assembly(pen, size[0])
    pen.canvas.save()
    return pdf.getvalue()


def write_kit(path: Path | str, paper: str = "a4") -> None:
    try:
        write_bytes(Path(path), kit_pdf(paper))
    except (OSError, ValueError) as error:
        raise EditionError(N_("Can't write {name}: {cause}.").format(name=path, cause=cause(error))) from None

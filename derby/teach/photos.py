"""An owner's photos for teaching: picture files, and the pages of a scanner's PDF or TIFF."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from derby.editions.edition import EditionError
from derby.editions.pictures import MIN_PICTURE_SIDE, count_pages, picture_bytes, read_picture
from derby.language import N_
from vision.reading import Picture

PHOTO_SIDE = 3200  # px: even with the whole deck in one photo, a card keeps all the detail that is stored
MAX_PHOTOS = 40  # one for each card, and some to spare
PDF_MARK_WITHIN = 1024  # bytes from the start; readers allow other matter before it

_rendering = threading.Lock()  # PDFium is not safe for threads, and each tab is one


def read_photos(source: Path | str | bytes, name: str | None = None) -> Iterator[tuple[str, Picture]]:
    """The one photo in a picture file, or each page of a scan, with what to call it in a message."""
    name = name or (N_("The picture") if isinstance(source, bytes) else str(source))
    data = picture_bytes(source, name)
    is_pdf = b"%PDF-" in data[:PDF_MARK_WITHIN]
    if is_pdf:
        with _pdf(data, name) as document:
            count = len(document)
    else:
        count = count_pages(data, name)
    if count > MAX_PHOTOS:
        raise EditionError(N_("{what} has more than the limit of {count} pages.").format(what=name, count=MAX_PHOTOS))
    for index in range(count):  # one at a time, to spare memory
        called = N_("{name}, page {count}").format(name=name, count=index + 1) if count > 1 else name
        yield called, _pdf_page(data, name, index) if is_pdf else read_picture(data, called, PHOTO_SIDE, index)


def _pdf_page(data: bytes, name: str, index: int) -> Picture:
    with _pdf(data, name) as document:
        page = document[index]
        scale = (PHOTO_SIDE - 1) / max(page.get_size())  # sizes round up
        if not min(page.get_size()) * scale >= MIN_PICTURE_SIDE:
            raise EditionError(N_("{what} has a page that is too narrow to hold a photo.").format(what=name))
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_numpy()[..., :3].copy()


@contextmanager
def _pdf(data: bytes, name: str) -> Iterator[Any]:
    import pypdfium2 as pdfium  # slow to import, and only scans need it

    try:
        with _rendering, closing(pdfium.PdfDocument(data)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise EditionError(N_("{what} is locked with a password.").format(what=name)) from None
        raise EditionError(N_("{what} is damaged or cut short.").format(what=name)) from None

"""An owner's photos for teaching: picture files, and the pages of a scanner's PDF."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from editions.edition import EditionError
from editions.pictures import picture_bytes, read_picture
from language import N_
from vision.reading import Picture

PHOTO_SIDE = 3200  # px: even with the whole deck in one photo, a card keeps all the detail that is stored
MAX_PHOTOS = 40  # one for each card, and some to spare
PDF_MARK_WITHIN = 1024  # bytes from the start; readers allow other matter before it

_rendering = threading.Lock()  # PDFium is not safe for threads, and each tab is one


def read_photos(source: Path | str | bytes, name: str | None = None) -> Iterator[tuple[str, Picture]]:
    """The one photo in a picture file, or each page of a PDF, with what to call it in a message."""
    name = name or (N_("The picture") if isinstance(source, bytes) else str(source))
    data = picture_bytes(source, name)
    if b"%PDF-" not in data[:PDF_MARK_WITHIN]:
        yield name, read_picture(data, name, PHOTO_SIDE)
        return
    first, count = _page(data, name, 0)
    for index in range(count):
        called = N_("{name}, page {count}").format(name=name, count=index + 1) if count > 1 else name
        yield called, _page(data, name, index)[0] if index else first


def _page(data: bytes, name: str, index: int) -> tuple[Picture, int]:
    """One page at a time, to spare memory, with the number of pages."""
    import pypdfium2 as pdfium  # slow to import, and only scans need it

    try:
        with _rendering, closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PHOTOS:
                sentence = N_("{what} has more than the limit of {count} pages.")
                raise EditionError(sentence.format(what=name, count=MAX_PHOTOS))
            page = document[index]
            with closing(page.render(scale=(PHOTO_SIDE - 1) / max(page.get_size()))) as bitmap:  # sizes round up
                return bitmap.to_numpy()[..., :3].copy(), len(document)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise EditionError(N_("{what} is locked with a password.").format(what=name)) from None
        raise EditionError(N_("{what} is damaged or cut short.").format(what=name)) from None

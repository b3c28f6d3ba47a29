"""The message catalogue of each language."""

import gettext
import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from derby.language.choice import ENGLISH

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent / "locales"
# `engine` and the JSON keep their documented sentences. Players read these, which tell a space from a number of steps.
PLAINER = {
    "put {horse} back on {space}": "put {horse} back on space {space}",
    "move {horse} on to {space}": "move {horse} on to space {space}",
    "move {horses} {steps}": "give the phantom's {steps} to {horses}",
}


class _English(gettext.NullTranslations):
    def gettext(self, message: str) -> str:
        return PLAINER.get(message, message)


def po_file(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / "messages.po"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no compiled file can be out of date."""
    if language == ENGLISH:
        return _English()
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, messages(language))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@cache
def messages(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # slow to import, and the command line has no use for it

    return read_po(io.BytesIO(po_file(language).read_bytes()))

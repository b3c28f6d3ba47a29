"""Looks sentences up in the message catalogue of whoever is being spoken to."""

import gettext
import io
from functools import cache
from pathlib import Path

from language.choice import ENGLISH, current_language
from language.sentence import Sentence

FOLDER = Path(__file__).parent / "locales"


def po_file(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / "messages.po"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no compiled file can be out of date."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile  # slow to import, and the command line has no use for it

    compiled = io.BytesIO()
    mofile.write_mo(compiled, pofile.read_po(io.BytesIO(po_file(language).read_bytes())))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(sentence: str) -> Sentence:
    return Sentence(sentence and catalogue(current_language()).gettext(sentence))  # "" names a catalogue's header


def ngettext(one: str, many: str, count: int) -> Sentence:
    return Sentence(catalogue(current_language()).ngettext(one, many, count))


def pgettext(context: str, sentence: str) -> Sentence:
    return Sentence(catalogue(current_language()).pgettext(context, sentence))


def N_(sentence: str) -> str:
    """Marks a sentence that is kept in English, for `_` to translate later, or `translated` once it is filled in."""
    return sentence

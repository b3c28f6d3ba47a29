"""Looks sentences up in the message catalogue of whoever is being spoken to."""

import gettext
import io
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from language.choice import ENGLISH, current_language
from language.sentence import Sentence

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent / "locales"
KEPT = "Also recognised in English text."  # the comment on such a message


def po_file(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / "messages.po"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    """Compiled on first use, so that no compiled file can be out of date."""
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    compiled = io.BytesIO()
    write_mo(compiled, messages(language))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


@cache
def messages(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # slow to import, and the command line has no use for it

    return read_po(io.BytesIO(po_file(language).read_bytes()))


def kept_in_english(language: str) -> list[str]:
    """The sentences that are marked with `N_`."""
    return [str(message.id) for message in messages(language) if KEPT in message.auto_comments]


def _(sentence: str) -> Sentence:
    return Sentence(sentence and catalogue(current_language()).gettext(sentence))  # "" names a catalogue's header


def ngettext(one: str, many: str, count: int) -> Sentence:
    return Sentence(catalogue(current_language()).ngettext(one, many, count))


def pgettext(context: str, sentence: str) -> Sentence:
    return Sentence(catalogue(current_language()).pgettext(context, sentence))


def N_(sentence: str) -> str:
    """Marks a sentence that is kept in English, for `_` to translate later, or `translated` once it is filled in."""
    return sentence

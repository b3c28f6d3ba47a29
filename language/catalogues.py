"""Looks sentences up in the message catalogue of whoever is being spoken to."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _catalogue() -> gettext.NullTranslations:
    return gettext.NullTranslations()


def _(sentence: str) -> str:
    return _catalogue().gettext(sentence)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue().ngettext(one, many, count)


def pgettext(context: str, sentence: str) -> str:
    return _catalogue().pgettext(context, sentence)


def N_(sentence: str) -> str:
    """Marks a sentence that is kept now, and translated by `_` when it is shown."""
    return sentence

"""Which language is being spoken just now."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "hu": "Magyar", "ja": "日本語"}  # each by its own name
_VOICES = {"hu": "hu-HU", "ja": "ja-JP"}

P = ParamSpec("P")
T = TypeVar("T")

_spoken: ContextVar[str | None] = ContextVar("language", default=None)
_viewer: Callable[[], str | None] = _spoken.get


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def follow(viewer: Callable[[], str | None]) -> None:
    """Outside `speaking`, asks `viewer`. Streamlit runs fragments and callbacks with no code of ours around them."""
    global _viewer
    _viewer = viewer


def current_language() -> str:
    return _spoken.get() or _viewer() or ENGLISH


def preferred(accept_language: str) -> str:
    """The first of ours among a browser's languages, which it lists best first: "de-AT,hu;q=0.8,en;q=0.5"."""
    wanted = (re.split("[-;]", entry)[0].strip().lower() for entry in accept_language.split(","))
    return next((language for language in wanted if language in LANGUAGES), ENGLISH)


def in_this_language(work: Callable[P, T]) -> Callable[P, T]:
    """For work that is done later on another thread, such as a download's."""
    language = current_language()

    def spoken(*args: P.args, **kwargs: P.kwargs) -> T:
        with speaking(language):
            return work(*args, **kwargs)

    return spoken


def voice() -> str:
    """The `lang` of a browser's speech. English has no region, so that the browser keeps its own accent."""
    return _VOICES.get(current_language(), ENGLISH)

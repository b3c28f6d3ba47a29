"""Each browser's language: the one chosen on a page, which a cookie keeps, or else the browser's own."""

from collections.abc import Mapping
from functools import lru_cache

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime.scriptrunner import get_script_run_ctx

from derby.language import LANGUAGES, speaking
from derby.language.choice import preferred

COOKIE = "derby-language"  # as in assets/language.js


def language_of(cookies: Mapping[str, str], headers: Mapping[str, str]) -> str:
    chosen = cookies.get(COOKIE, "")
    return chosen if chosen in LANGUAGES else preferred(headers.get("accept-language", ""))


class InTheirLanguage:
    """Answers each plain request in the language of the browser that sent it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        with speaking(language_of(request.cookies, request.headers)):
            await self.app(scope, receive, send)


def page_language() -> str | None:
    """Of the page that this thread draws, if it draws one."""
    context = get_script_run_ctx(suppress_warning=True)
    return _session_language(context.session_id) if context else None


@lru_cache(maxsize=64)
def _session_language(session_id: str) -> str:
    """It never changes. A new choice loads the page again, since widgets hold their values by their labels."""
    return language_of(st.context.cookies, st.context.headers)

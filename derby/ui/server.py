"""The web server around the pages: its settings, the live picture's routes, and who may talk to it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config, logger

from derby.capture import cameras
from derby.language.choice import follow
from derby.live.loop import the_live
from derby.ui import routes, theme, viewer
from derby.ui.race.choices import choices
from derby.ui.remote.camera import CAMERA
from derby.ui.remote.scoreboard import SCOREBOARD
from engine import DerbyError

ADDRESS = "127.0.0.1"
LOCAL_NAMES = (ADDRESS, "localhost")
MAX_UPLOAD_MB = 2000  # half an hour of 1080p from a phone

OPTIONS = {
    "server.address": ADDRESS,
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_UPLOAD_MB,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "runner.fastReruns": False,  # runs that overlap can drop each other's fragments, and the page stops updating
    "runner.postScriptGC": False,  # a full collection after each update would stall the camera loop
    **theme.OPTIONS,
}


class LocalOnly:
    """Serves only this computer's own pages, and has the browser refuse any request of theirs to elsewhere.

    Any website can make a browser call 127.0.0.1. Such a call must not see the camera, nor reach Streamlit, which
    would look up this computer's public address to decide about it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host.partition(":")[0] not in LOCAL_NAMES or headers.get("origin") not in (None, f"http://{host}"):
            if scope["type"] == "websocket":
                await send({"type": "websocket.close"})
            else:
                await PlainTextResponse("Derby Referee serves this computer only.", 403)(scope, receive, send)
            return

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = (
                    f"default-src 'self' ws://{host} data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"
                )
            await send(message)

        await self.app(scope, receive, send_with_policy)


@asynccontextmanager
async def _lifespan(app: st.App) -> AsyncIterator[None]:
    news = asyncio.create_task(cameras.follow_system_news())  # here, because this event loop has the main thread
    if port := choices().scoreboard_port:
        SCOREBOARD.ports = sorted(SCOREBOARD.ports, key=lambda each: each != port)  # where the TV is looking for it
        with suppress(DerbyError):  # its panel then offers to start it, and says why it can't
            SCOREBOARD.start(choices().network)
    yield
    news.cancel()
    CAMERA.stop()
    SCOREBOARD.stop()
    the_live().close()


def configure() -> dict[str, Any]:
    """Sets Streamlit's options, and gives the further arguments of `st.App`."""
    for name, value in OPTIONS.items():
        config.set_option(name, value)
    logger.set_log_level("warning")
    follow(viewer.page_language)
    middleware = [Middleware(LocalOnly), Middleware(viewer.InTheirLanguage)]
    return {"routes": routes.ROUTES, "middleware": middleware, "lifespan": _lifespan}

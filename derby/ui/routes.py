"""Pictures travel over plain HTTP beside Streamlit, so that no frame costs a rerun of the page.

The browser asks for one picture at a time and is given the newest, so nothing can queue on the way.
"""

import asyncio
import json
import re
from time import monotonic
from typing import Any

import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from derby.capture.feeds import BrowserFeed
from derby.capture.screen import SHOWN_FPS
from derby.journal.journal import Journal
from derby.language import N_, _, translated
from derby.live.loop import the_live
from derby.replay.clips.clip import clip_of
from derby.ui.components.clip_marks import clip_marks
from derby.ui.components.overlay import overlay
from derby.ui.race.caller import CALLER
from derby.ui.theme import asset
from engine import DerbyError, Horse

WAIT_S = 0.4  # with no new picture, the page still hears of other changes this often
CALL_EVERY_S, IDLE_S = 0.25, 1.0  # between the caller's looks at a race, and for one
FRAME_GAP_S = 0.75 / SHOWN_FPS  # the rest of a frame's time goes on encoding and sending it
MAX_FRAME_BYTES = 8_000_000  # a 1080p JPEG has about 300 kB
BROWSER_PROBLEMS = {
    "NotAllowedError": N_("The browser may not use the camera. Allow it with the icon in the address bar."),
    "NotFoundError": N_("The browser finds no such camera. Plug it in, or choose another source."),
}
BROWSER_CAMERA_BUSY = N_("The browser can't start the camera. Close other programs that use it.")


async def picture(request: Request) -> Response:
    """One line of JSON that says what to draw, then the JPEG, if there is a new one."""
    after = _whole_number(request.query_params.get("after", ""))
    serial, jpeg = await run_in_threadpool(the_live().screen.look, -1 if after is None else after, WAIT_S)
    return await run_in_threadpool(_reply, serial, jpeg)


async def news(request: Request) -> Response:
    """The same without the picture, for a hidden tab."""
    await asyncio.sleep(WAIT_S)
    return await run_in_threadpool(_reply, None, b"")


async def caller(request: Request) -> Response:
    now = await run_in_threadpool(the_live().snapshot)
    await asyncio.sleep(CALL_EVERY_S if now.race else IDLE_S)
    screen, wish = request.query_params.get("screen", ""), int(request.query_params.get("wish") == "1")
    if await request.is_disconnected():  # or what is called now would be lost with a page that is being reloaded
        return Response(status_code=204)
    news = await run_in_threadpool(lambda: CALLER.news(the_live().snapshot(), screen, wish))
    return JSONResponse(news, headers={"cache-control": "no-store"})


def caller_script(request: Request) -> Response:
    return Response(asset("sound.js") + asset("caller.js"), media_type="text/javascript")


def _whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else None


def _browser_feed() -> BrowserFeed | None:
    feed = the_live().feed
    return feed if type(feed) is BrowserFeed else None  # a phone's is one too, but takes nothing from this browser


def _reply(serial: int | None, jpeg: bytes) -> Response:
    live = the_live()
    feed, source = _browser_feed(), live.source
    said = {"serial": serial, "sender": feed and feed.sender, "camera": source.where if feed and source else None}
    return _with_news(said | overlay(live.snapshot()), jpeg)


def _with_news(said: dict[str, Any], media: bytes) -> Response:
    body = json.dumps(said).encode() + b"\n" + media
    # Labelled as a picture, it isn't compressed again.
    return Response(body, media_type="image/jpeg", headers={"cache-control": "no-store"})


async def frame(request: Request) -> Response:
    """A frame from the browser's camera, or its reason for having none. 410 tells it to switch the camera off."""
    began = monotonic()
    feed, source = _browser_feed(), the_live().source
    if feed is None or source is None or source.where != request.query_params.get("camera", ""):
        return Response(status_code=410)
    if problem := request.query_params.get("problem"):
        feed.report(BROWSER_PROBLEMS.get(problem, BROWSER_CAMERA_BUSY))
        return Response(status_code=204)
    if int(request.headers.get("content-length", MAX_FRAME_BYTES)) >= MAX_FRAME_BYTES:
        return Response(status_code=413)
    try:
        jpeg = await request.body()
    except ClientDisconnect:
        return Response(status_code=400)
    taken = await run_in_threadpool(feed.receive, request.query_params.get("sender", ""), jpeg)
    # The reply sets the pace, because a hidden tab's own timers slow to one a second.
    await asyncio.sleep(began + FRAME_GAP_S - monotonic())
    return Response(status_code=204 if taken else 410)


async def corners(request: Request) -> Response:
    """The board's four corners as a player tapped them, in the frame's pixels."""
    try:
        corners_xy = np.array(await request.json(), np.float32).reshape(4, 2)
        await run_in_threadpool(the_live().set_corners, corners_xy)
    except (ValueError, TypeError):
        return PlainTextResponse(_("Those do not outline a board."), 400)
    except DerbyError as error:
        return PlainTextResponse(translated(error), 400)
    return Response(status_code=204)


async def horse(request: Request) -> Response:
    """A player has tapped a piece, and said which horse it is."""
    try:
        said = await request.json()
        serial, named = int(said["piece"]), Horse(said["horse"])
        await run_in_threadpool(the_live().name_piece, serial, named)
    except (ValueError, TypeError, KeyError, OverflowError):
        return PlainTextResponse(_("That piece has moved. Tap it again."), 400)
    return Response(status_code=204)


def clip(request: Request) -> Response:
    """One line of JSON that says what to draw, then the MP4 of a turn."""
    key = _whole_number(request.path_params["key"])
    try:
        journal = Journal.open(request.path_params["race"])
        turn = None if key is None else journal.race().turn(key)
        if turn and (found := clip_of(journal, turn)):
            return _with_news(clip_marks(journal, turn, found), found.mp4)
    except DerbyError:
        pass  # the race was deleted in another tab
    return Response(status_code=404)


ROUTES = [
    Route("/clips/{race}/{key}", clip),
    Route("/live/picture", picture),
    Route("/live/news", news),
    Route("/live/caller", caller),
    Route("/live/caller.js", caller_script),
    Route("/live/frame", frame, methods=["POST"]),
    Route("/live/corners", corners, methods=["POST"]),
    Route("/live/horse", horse, methods=["POST"]),
]

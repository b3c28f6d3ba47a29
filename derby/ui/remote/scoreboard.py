"""The scoreboard's server. It is plain HTTP, since a TV can't accept a certificate, and so it is given no pictures."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from derby.language import _, translated
from derby.live.loop import the_live
from derby.ui.race.answers import give
from derby.ui.race.caller import CALLER
from derby.ui.race.choices import choices
from derby.ui.remote.files import html_route, page_routes
from derby.ui.remote.pairing import Pairing
from derby.ui.remote.scoreboard_parts import scoreboard_parts
from derby.ui.remote.site import Site
from engine import DerbyError

PORTS = range(8600, 8610)
PAIRING = Pairing()


def news(request: Request) -> Response:
    now, asked = the_live().snapshot(), request.query_params
    calls = CALLER.news(now, asked.get("screen", ""), 2 * (asked.get("sound") == "here"))
    return JSONResponse({"parts": scoreboard_parts(now), "calls": calls, "off": choices().muted})


async def answer(request: Request) -> Response:
    journal = (await run_in_threadpool(the_live().snapshot)).journal
    if journal is None:
        return PlainTextResponse(_("No race is being refereed."), 409)
    try:
        await run_in_threadpool(give, journal, *(request.query_params.get(key, "") for key in ("prompt", "answer")))
    except DerbyError as error:
        return PlainTextResponse(translated(error), 409)
    return Response(status_code=204)


async def pair(request: Request) -> Response:
    try:
        applicant = PAIRING.ask(request.client.host if request.client else "", request.query_params.get("ticket", ""))
    except DerbyError as error:
        return PlainTextResponse(translated(error), 429)
    return JSONResponse({"code": applicant.code, "ticket": applicant.ticket, "secret": applicant.secret})


def _script_texts() -> dict[str, str]:
    return {
        "silent": _("The laptop does not answer."),
        "reconnecting": _("The laptop does not answer. Reconnecting…"),
        "unmute": _("Sound here"),
        "mute": _("Sound on the laptop"),
        "off": _("The caller is switched off on the laptop."),
        "notSent": _("That did not arrive. Try again."),
    }


SCOREBOARD = Site(
    "scoreboard",
    "http",
    PORTS,
    [
        html_route("/", "scoreboard", _script_texts),
        *page_routes("scoreboard", _script_texts, ["style", "race", "people", "walkthrough", "languages"], ["sound"]),
        Route("/pair", pair, methods=["POST"]),
        Route("/{secret}/news", news),
        Route("/{secret}/answer", answer, methods=["POST"]),
    ],
)

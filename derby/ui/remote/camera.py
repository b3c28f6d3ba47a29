"""The phone's page. It makes plain requests, since iOS refuses a WebSocket on a certificate that is made at home."""

import io
import math
from dataclasses import asdict
from time import monotonic

from PIL import JpegImagePlugin
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from derby.capture.phone import PhoneFeed
from derby.editions.pictures import MAX_PICTURE_BYTES
from derby.language import N_, _, translated
from derby.live.loop import Snapshot, the_live
from derby.ui.components.overlay import overlay
from derby.ui.race.calls import Notice, readiness
from derby.ui.remote.files import page_routes
from derby.ui.remote.photos import INBOX
from derby.ui.remote.site import Site
from engine import DerbyError

PORTS = range(8643, 8653)
MAX_FRAME_BYTES = 2_000_000  # a 720p JPEG has about 150 kB
FRAME_SIDES_PX = range(120, 2049)  # a small file can unpack to a huge picture
SILENT_S = 6.0  # after which the phone counts as gone
NO_CAMERA = N_("The phone can't use its camera. Its screen says why.")

_heard = ("", -math.inf)  # under which secret, and when


def phone_is_connected() -> bool:
    secret, heard_at = _heard
    return secret == CAMERA.secret and monotonic() - heard_at < SILENT_S


async def front_door(request: Request) -> Response:
    return PlainTextResponse(_("Scan the code that the laptop shows under “Use a phone”."))


async def news(request: Request) -> Response:
    """What the phone is wanted for. It asks when it has no frame to send."""
    if "problem" in request.query_params and isinstance(feed := the_live().feed, PhoneFeed):
        feed.report(NO_CAMERA)
    return await run_in_threadpool(_reply, request.query_params.get("sender", ""))


async def frame(request: Request) -> Response:
    sender, jpeg = request.query_params.get("sender", ""), await request.body()
    try:
        size = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)).size  # from its header alone
    except (SyntaxError, OSError, ValueError):
        return PlainTextResponse("A frame must be a JPEG.", 415)
    if not all(side in FRAME_SIDES_PX for side in size):
        return PlainTextResponse(f"A frame's sides must be {FRAME_SIDES_PX[0]} to {FRAME_SIDES_PX[-1]} pixels.", 413)
    if isinstance(feed := the_live().feed, PhoneFeed):
        await run_in_threadpool(feed.receive, sender, jpeg)
    return await run_in_threadpool(_reply, sender)


async def photo(request: Request) -> Response:
    try:
        INBOX.put(request.query_params.get("of", ""), await request.body())
    except DerbyError as error:
        return PlainTextResponse(translated(error), 409)
    return Response(status_code=204)


def _reply(sender: str) -> Response:
    global _heard
    _heard = (CAMERA.secret, monotonic())
    live = the_live()
    now, feed = live.snapshot(), live.feed
    wants, seen = "nothing", None
    if label := INBOX.wanted:
        wants = "photo"
        word = Notice("plain", translated(label), _("Hold the phone level above the table, and avoid glare."))
    elif now.source is None or now.source.kind != "phone":
        word = Notice("plain", _("Connected"), _("Choose “Use a phone” on the laptop."))
    elif isinstance(feed, PhoneFeed) and feed.sender not in ("", sender):
        word = Notice("trouble", _("Another phone is the camera"), _("Close its page, and this one takes over."))
    else:
        live.screen.attend()  # the phone shows what is seen, so it counts as an open page
        drawn = overlay(now)
        wants, word, seen = "frames", _advice(now, drawn["caption"]), drawn["seen"]
    return JSONResponse({"wants": wants, "seen": seen, "photoOf": label, **asdict(word)})


def _advice(now: Snapshot, trouble: str) -> Notice:
    if now.race and not now.racing:
        return Notice("plain", _("The race is over"), _("Leave this page open for the next one."))
    if now.status.state != "live":
        return Notice("plain", _("Connecting…"))
    if now.race is None or not now.race.begun:
        return readiness(now.view)
    if trouble:
        return Notice("trouble", _("Check the picture"), trouble)
    return Notice("good", _("Refereeing"), _("Leave this page open."))


def _script_texts() -> dict[str, str]:
    return {
        "notAllowed": _("Allow the camera for this page, under the icon beside its address. Then reload it."),
        "notFound": _("This device has no camera."),
        "notOffered": _("This browser offers no camera. Open the page in Safari or Chrome."),
        "busy": _("Close other apps that use the camera."),
        "noCamera": _("No camera"),
        "sleepy": _("The screen may switch off. Tap it. If this note stays, switch off auto-lock."),
        "startAgain": _("Start again"),
        "revoked": _("This code is not valid any more"),
        "scanAgain": _("Scan the one that the laptop shows now."),
        "gone": _("The laptop is gone"),
        "off": _("The camera is off."),
        "reconnecting": _("Reconnecting…"),
        "sameWifi": _("Stay on the same Wi-Fi as the laptop."),
        "stopped": _("Stopped"),
        "stop": _("Stop"),
        "sending": _("Sending the photo…"),
        "sent": _("Sent. Look at the laptop."),
        "notSent": _("It did not arrive. Take it again."),
    }


CAMERA = Site(
    "camera",
    "https",
    PORTS,
    [
        Route("/", front_door),
        *page_routes("camera", _script_texts, [], ["overlay", "awake"]),
        Route("/{secret}/news", news),
        Route("/{secret}/frame", frame, methods=["POST"]),
        Route("/{secret}/photo", photo, methods=["POST"]),
    ],
    {"frame": MAX_FRAME_BYTES, "photo": MAX_PICTURE_BYTES},
)

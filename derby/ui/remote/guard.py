"""Who may talk to a page on the home network. Refusals are made from the headers, before any body is read."""

import asyncio
from collections.abc import Callable, Mapping
from hmac import compare_digest
from time import monotonic

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from derby.language import _

# These hold nothing of the table. Every other path begins with the secret.
OPEN_PATHS = ("/", "/pair", "/page.css", "/page.js", "/horse.svg")
MAX_BODY_BYTES = 1000  # unless a route is allowed more
TRUSTED_PER_S = 30.0  # a phone sends ten frames a second, and a scoreboard asks three times
STRANGER_PER_S = 4.0  # a TV that waits to be paired asks once a second
BURST_S = 8.0
BODY_S, SLOWEST_BYTES_PER_S = 10.0, 100_000  # a body may take so long, and as long again as it needs at that rate
MAX_CLIENTS = 512  # whose rates are remembered; a home network has at most 254

HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class RateLimit:
    """A token bucket for each client."""

    def __init__(self, per_second: float) -> None:
        self._interval = 1 / per_second
        self._full_at: dict[str, float] = {}

    def allows(self, client: str) -> bool:
        now = monotonic()
        full_at = max(self._full_at.pop(client, now), now)
        allowed = full_at - now < BURST_S
        self._full_at[client] = full_at + self._interval * allowed
        if len(self._full_at) > MAX_CLIENTS:
            del self._full_at[next(iter(self._full_at))]
        return allowed


class Guard:
    """`body_limits` gives the most bytes by the last part of a path."""

    def __init__(self, app: ASGIApp, origin: str, secret: Callable[[], str], body_limits: Mapping[str, int]) -> None:
        self._app, self._origin, self._secret, self._body_limits = app, origin, secret, body_limits
        # Apart, so that a flood without the secret takes nothing from those who have it.
        self._rates = {True: RateLimit(TRUSTED_PER_S), False: RateLimit(STRANGER_PER_S)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        async def receive_in_time() -> Message:
            async with asyncio.timeout(deadline - monotonic()):
                message = await receive()
            if self._secret() != secret:
                raise PermissionError
            return message

        app, secret, length = self._app, self._secret(), int(Headers(scope=scope).get("content-length", 0))
        deadline = monotonic() + BODY_S + min(length, max(self._body_limits.values(), default=0)) / SLOWEST_BYTES_PER_S
        if refusal := self._refusal(scope):
            status, reason = refusal
            # Hanging up on a phone that is still sending would reset the link before it hears why.
            hear_out = status == 413 and scope["path"] not in OPEN_PATHS
            app = PlainTextResponse(reason, status, {} if hear_out else {"connection": "close"})
        try:
            await app(scope, receive_in_time, send_with_headers)
        except (TimeoutError, PermissionError) as error:  # too slow, or New code was pressed meanwhile
            status = 408 if isinstance(error, TimeoutError) else 403
            await Response(None, status, {"connection": "close"})(scope, receive, send_with_headers)
        except ClientDisconnect:
            return  # the Wi-Fi dropped half-way through a frame

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, path = Headers(scope=scope), scope["path"]
        secret, given = self._secret(), path.removeprefix("/").partition("/")[0]
        trusted = bool(secret) and compare_digest(given.encode(), secret.encode())
        if not self._rates[trusted].allows(scope["client"][0] if scope["client"] else ""):
            return 429, _("Too many requests.")
        # The host is checked too, since a website can point its own name at this address.
        if {f"{scope['scheme']}://{headers.get('host')}", headers.get("origin", self._origin)} != {self._origin}:
            return 403, "Derby Referee serves its own pages only."
        if not trusted and path not in OPEN_PATHS:
            return 403, _("This code is not valid any more. Scan the one that the laptop shows now.")
        if "transfer-encoding" in headers:
            return 411, "The length must be given."
        limit = self._body_limits.get(path.rpartition("/")[2], MAX_BODY_BYTES)
        if int(headers.get("content-length", 0)) > limit:
            return 413, _("That is too large.")
        return None

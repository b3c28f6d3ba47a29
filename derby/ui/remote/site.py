"""A small web server on the home network. It is off until started, and has a thread of its own."""

import socket
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import uvicorn
from starlette.routing import BaseRoute, Router

from derby.language import _
from derby.ui.listening import EVENT_LOOP, FairListener, listen
from derby.ui.remote import credentials
from derby.ui.remote.addresses import home_addresses
from derby.ui.remote.guard import Guard
from derby.ui.viewer import InTheirLanguage
from engine import DerbyError

STOP_S = 3.0
BACKLOG = 32  # connections that are taken in at one go, before any that they push out is closed


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Stopping waits for nobody."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


@dataclass(frozen=True)
class _Serving:
    address: str
    origin: str
    server: _Server
    thread: threading.Thread


class Site:
    def __init__(
        self,
        name: str,
        scheme: str,
        ports: Sequence[int],
        routes: Sequence[BaseRoute],
        body_limits: Mapping[str, int] | None = None,
    ) -> None:
        self.name, self.ports = name, ports
        self.secret = ""
        self._scheme, self._routes, self._body_limits = scheme, routes, body_limits or {}
        self._serving: _Serving | None = None
        self._changing = threading.RLock()

    @property
    def address(self) -> str | None:
        """None while it is off."""
        return serving.address if (serving := self._serving) else None

    @property
    def origin(self) -> str | None:
        return serving.origin if (serving := self._serving) else None

    @property
    def link(self) -> str | None:
        """What the QR code holds."""
        return f"{origin}/{self.secret}/" if (origin := self.origin) else None

    def start(self, preferred: str = "") -> None:
        """Listen on the preferred address if this computer has it, and else on the likeliest."""
        addresses = home_addresses()
        if not addresses:
            raise DerbyError(_("This computer is not on a home network. Join the same Wi-Fi as the phone or TV."))
        with self._changing:
            if self.address in addresses and (self.address == preferred or preferred not in addresses):
                return
            self.stop()
            address, listener = self._listen(sorted(addresses, key=lambda address: address != preferred))
            try:
                self.secret = credentials.kept_secret(self.name)
                pem = credentials.certificate(address) if self._scheme == "https" else None
            except DerbyError:
                listener.close()
                raise
            origin = f"{self._scheme}://{address}:{listener.getsockname()[1]}"
            settings = uvicorn.Config(
                InTheirLanguage(Guard(Router(self._routes), origin, lambda: self.secret, self._body_limits)),
                http="h11",
                loop=EVENT_LOOP,
                backlog=BACKLOG,
                ws="none",
                lifespan="off",
                ssl_certfile=pem,
                proxy_headers=False,  # or a client could name itself, and dodge its rate limit
                server_header=False,
                log_config=None,
                access_log=False,  # paths hold the secret
            )
            server = _Server(settings)
            thread = threading.Thread(target=server.run, args=([listener],), name=self.name, daemon=True)
            thread.start()
            self._serving = _Serving(address, origin, server, thread)

    def _listen(self, addresses: Sequence[str]) -> tuple[str, socket.socket]:
        """On the first that works: Windows also lists the addresses of adapters that are unplugged."""
        failures = []
        for address in addresses:
            try:
                return address, FairListener(listen(address, self.ports))
            except DerbyError as error:
                failures.append(error)
        raise failures[0]

    def stop(self) -> None:
        with self._changing:
            serving, self._serving, self.secret = self._serving, None, ""
            if serving:
                serving.server.should_exit = True
                serving.thread.join(STOP_S)

    def revoke(self) -> None:
        """Shut out whoever has the old code."""
        with self._changing:
            self.secret = ""  # even if no new one can be saved
            try:
                self.secret = credentials.new_secret(self.name)
            except DerbyError:
                self.stop()
                raise

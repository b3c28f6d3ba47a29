"""Opening a port."""

import os
import socket
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from derby.language import N_
from engine import DerbyError

# Windows's default loop closes the listening socket if a client drops out while it is accepted: python/cpython#93821.
EVENT_LOOP = "asyncio:SelectorEventLoop"
CONNECTIONS_EACH = 12  # a browser opens up to six
CONNECTIONS_IN_ALL = 48  # for each port: a Mac allows a program 256 open files, and races need some


class FairListener(socket.socket):
    """Nobody can use up the program's sockets, even by connections that never say anything.

    Past a limit, the busiest device loses its oldest connection, which after a Wi-Fi drop is a dead one.
    """

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(fileno=listener.detach())
        self._open: list[tuple[str, socket.socket]] = []

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._open = [*(each for each in self._open if each[1].fileno() >= 0), (address[0], connection)]
        busiest, count = Counter(device for device, _ in self._open).most_common(1)[0]
        if count > CONNECTIONS_EACH or len(self._open) > CONNECTIONS_IN_ALL:
            self._open.remove(oldest := next(each for each in self._open if each[0] == busiest))
            with suppress(OSError):
                oldest[1].shutdown(socket.SHUT_RDWR)  # the server then closes it
        return connection, address


def listen(address: str, ports: Iterable[int]) -> socket.socket:
    """On the first of the ports that is free."""
    for port in ports:
        try:
            listener = socket.create_server((address, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
            return listener
    raise DerbyError(
        N_("Can't listen on port {port} of {address}: {cause}.").format(port=port, address=address, cause=cause)
    )

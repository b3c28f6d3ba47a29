"""Opening a port."""

import os
import socket
from collections.abc import Iterable

from derby.language import N_
from engine import DerbyError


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

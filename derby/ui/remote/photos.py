"""Photos for teaching, on their way from the phone to the page that asked for them."""

import math
import threading
from time import monotonic

from derby.language import N_
from engine import DerbyError

ASKING_S = 15.0  # the page asks again every second, except while it reads photos
TAKING_S = 600.0  # a photo that was begun is still taken in this long after the page last asked
MAX_WAITING = 6


class PhotoInbox:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._label, self._asked_at = "", -math.inf
        self._waiting: list[bytes] = []

    @property
    def wanted(self) -> str:
        """What the laptop asks for now, if anything."""
        return self._label if monotonic() - self._asked_at < ASKING_S else ""

    def ask(self, label: str) -> bool:
        """True if a photo waits. Those that were taken for something else are dropped."""
        with self._lock:
            self._waiting = self._waiting if label == self._label else []
            self._label, self._asked_at = label, monotonic()
            return bool(self._waiting)

    def stop_asking(self) -> None:
        self._asked_at = -math.inf

    def put(self, label: str, photo: bytes) -> None:
        with self._lock:
            if label != self._label or monotonic() - self._asked_at > TAKING_S:
                raise DerbyError(N_("The laptop is not asking for this photo now."))
            if len(self._waiting) >= MAX_WAITING:
                raise DerbyError(N_("The laptop has not read the last photos yet. Wait a moment."))
            self._waiting.append(photo)

    def take(self) -> list[bytes]:
        with self._lock:
            photos, self._waiting = self._waiting, []
            return photos


INBOX = PhotoInbox()

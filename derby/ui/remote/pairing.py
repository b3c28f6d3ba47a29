"""A TV can't scan a code. It shows a short one, and is let in once that is typed on the laptop."""

import secrets
import threading
from dataclasses import dataclass, field
from time import monotonic

from derby.language import _
from engine import DerbyError

DIGITS = 4  # they only tell screens apart: what lets one in is its ticket, which is unguessable
GONE_S = 30.0  # a screen that has not asked for this long is forgotten
WAITING_EACH = 3  # for one address, so that no device can hold the code that a slip of the finger would give


@dataclass
class Applicant:
    client: str
    code: str
    ticket: str = field(default_factory=secrets.token_urlsafe, repr=False)
    secret: str = field(default="", repr=False)  # once confirmed. If it is revoked meanwhile, it opens nothing
    asked_at: float = 0.0


class Pairing:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._applicants: list[Applicant] = []

    def ask(self, client: str, ticket: str) -> Applicant:
        """The screen with this ticket, or else a new one."""
        with self._lock:
            own = [each for each in self._waiting() if each.client == client]
            applicant = next((a for a in own if secrets.compare_digest(a.ticket.encode(), ticket.encode())), None)
            if applicant is None:
                if len(own) >= WAITING_EACH:
                    raise DerbyError(_("This device is already waiting to be paired. Try again in half a minute."))
                applicant = Applicant(client, self._free_code())
                self._applicants.append(applicant)
            applicant.asked_at = monotonic()
            return applicant

    def confirm(self, code: str, secret: str) -> None:
        with self._lock:
            applicant = next((each for each in self._waiting() if each.code == "".join(code.split())), None)
            if applicant is None:
                raise DerbyError(_("No screen is showing that code."))
            applicant.secret = secret

    def _waiting(self) -> list[Applicant]:
        self._applicants = [each for each in self._applicants if monotonic() - each.asked_at < GONE_S]
        return self._applicants

    def _free_code(self) -> str:
        taken = {int(each.code) for each in self._applicants}
        return str(secrets.choice([code for code in range(10 ** (DIGITS - 1), 10**DIGITS) if code not in taken]))

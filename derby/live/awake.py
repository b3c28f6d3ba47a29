"""Keeps the computer from sleeping. A page's wake lock can't: it ends whenever the tab is hidden."""

import logging
from contextlib import ExitStack

from wakepy import keep

_log = logging.getLogger(__name__)


class Awake:
    """For use by one thread."""

    def __init__(self) -> None:
        self._held: ExitStack | None = None

    def set(self, wanted: bool) -> None:
        try:
            if wanted and self._held is None:
                self._held = ExitStack()
                # The screen stays on too: it shows the calls, and many laptops doze as soon as it is off.
                self._held.enter_context(keep.presenting(on_fail="error"))
            elif not wanted and self._held is not None:
                held, self._held = self._held, None
                held.close()
        except RuntimeError as error:  # no reason to stop a race
            _log.warning("This computer's sleep can't be controlled. Turn it off in the settings while you play.")
            _log.debug(error)

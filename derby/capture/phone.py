"""A phone's camera, whose page sends its frames over the home network."""

from derby.capture.feeds import BrowserFeed, Status
from derby.language import N_


class PhoneFeed(BrowserFeed):
    @property
    def status(self) -> Status:
        if self._flowing or self._problem:
            return super().status
        if self._last_frame_at is None:
            return Status("opening", N_("Waiting for the phone. Scan the code with its camera."))
        return Status(
            "lost", N_("The phone has stopped sending pictures. Keep its page open: it reconnects by itself.")
        )

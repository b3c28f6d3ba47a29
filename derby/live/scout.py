"""While the chosen edition's board is not found, looks for the others', now and then."""

from collections.abc import Iterator

import cv2

from derby.editions.edition import Edition
from derby.observe.other_editions import search_other_editions
from vision.motion import changed
from vision.reading import Frame, Picture

FIRST_WAIT_S = 1.0  # the chosen board may only be under an arm
WAIT_S = (4.0, 30.0)  # between searches, doubling: they are costly
NEW_SCENE = 0.05  # share of the picture that must have changed for another search to be worth it
THUMBNAIL_WH = (160, 90)


class Scout:
    def __init__(self, chosen: Edition) -> None:
        self.found: Edition | None = None
        self.unknown = False  # every edition has been tried, and the board is none of theirs
        self._chosen = chosen
        self._search: Iterator[Edition | None] | None = None
        self._searched: Picture | None = None
        self._due_at: float | None = None
        self._wait = WAIT_S[0]

    def see(self, frame: Frame, board_found: bool) -> None:
        """It tries one edition for each frame, so that the camera loop is never held up for long."""
        if board_found:
            self.found = self._search = self._searched = self._due_at = None
            self.unknown, self._wait = False, WAIT_S[0]
        elif self._due_at is None:
            self._due_at = frame.time + FIRST_WAIT_S
        elif self._search:
            try:
                self.found = self.found or next(self._search)
            except StopIteration:
                self.unknown, self._search, self._due_at = True, None, frame.time + self._wait
                self._wait = min(2 * self._wait, WAIT_S[1])
        elif frame.time >= self._due_at:
            small = cv2.resize(frame.image, THUMBNAIL_WH, interpolation=cv2.INTER_AREA)
            if self._searched is None or changed(self._searched, small).mean() > NEW_SCENE:
                self._search, self._searched = search_other_editions(frame.image, self._chosen), small
            self._due_at = frame.time + FIRST_WAIT_S

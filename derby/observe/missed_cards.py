"""Notices when horses are moved with no card to show for it, so that the table is searched more closely."""

import math

from vision.horses.watcher import Standing

MOVED_CONFIDENCE = 0.7  # from which a new piece is a horse that was moved, and no speck of print
TOO_MANY_MOVES = 4  # for one card, so that it is time to search though hands are still at work
SECOND_SEARCH_S = 0.8  # after the first, in which the hand that has just left the board may have hidden the card


class MissedCards:
    def __init__(self) -> None:
        self.landed_at = 0.0  # the second at which the last card was named
        self._moves = 0  # since then, or since the last search
        self._has_card = False  # the moves that are being made, or are about to be
        self._again_at = math.inf

    def card_landed(self, time: float) -> None:
        self.landed_at, self._moves, self._has_card, self._again_at = time, 0, True, math.inf

    def pieces_read(self, read: list[Standing]) -> None:
        self._moves += sum(each.readings == 1 and each.piece.confidence >= MOVED_CONFIDENCE for each in read)

    def search_due(self, time: float, busy: bool) -> bool:
        if self._moves >= TOO_MANY_MOVES or (self._moves and not busy):
            missed = self._moves >= TOO_MANY_MOVES or not self._has_card
            self._moves, self._has_card = 0, False
            if missed:
                self._again_at = time + SECOND_SEARCH_S
                return True
        if time < self._again_at:
            return False
        self._again_at = math.inf
        return True

"""Notices when horses move faster than any hand can, as where a recording was paused."""

from collections.abc import Sequence

from derby.observe.missed_cards import MOVED_CONFIDENCE
from vision.horses.watcher import PieceWatcher, Standing
from vision.reading import Array

JUMP_S, JUMPING = 0.55, 3  # nobody moves so many horses in so many seconds; brisk players do in one


class Jumps:
    def __init__(self) -> None:
        self._shown: dict[int, tuple[float, Standing]] = {}  # by serial: when each last stood untouched

    def see(self, pieces: PieceWatcher, read: Sequence[Standing], spaces: Array, time: float) -> bool:
        """Have they jumped just now? `spaces` has the space of each cell."""
        standing = {each.serial for each in pieces.standing}
        self._shown = {serial: was for serial, was in self._shown.items() if time - was[0] < JUMP_S}
        gone = {(old.piece.colour, spaces[old.cell]) for _, old in self._shown.values() if old.serial not in standing}
        new = [each for each in read if each.serial not in self._shown and each.piece.confidence >= MOVED_CONFIDENCE]
        jumped = {
            colour
            for colour, left in gone
            for each in new
            if each.piece.colour == colour and spaces[each.cell] > left >= 0  # back is how horses are put away
        }
        self._shown |= {each.serial: (time, each) for each in pieces.standing if pieces.untouched(each)}
        return len(jumped) >= JUMPING

"""Where pieces stood, and from when until when. It tells which pictures show a move; it never judges one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from derby.observe.observations import Gap, Look, Observation, Sighting
from engine import HORSES, Horse

LEAST_CONFIDENCE = 0.3  # below this it is a finger tip or the print more often than a horse
LEAST_CLAIM, PLAIN_CLAIM = 0.1, 0.6  # confidence times colour odds: it may be that horse; it surely is
ON_THE_LINE = 0.015  # share of the board's size, a third of a base: a foot no further outside a space may be on it


@dataclass(eq=False)
class RestingPiece:
    """One piece on one spot."""

    since: float
    foot_xy: tuple[float, ...]  # in shares of the board's size
    spaces: tuple[int, ...]  # two if it stands on a line
    claims: tuple[float, ...]  # for each horse, that it is this piece
    until: float = math.inf  # when it was covered or gone, and did not show again

    def claim(self, horse: Horse) -> float:
        return self.claims[HORSES.index(horse)]

    def may_be(self, horse: Horse, space: int) -> bool:
        return space in self.spaces and self.claim(horse) >= LEAST_CLAIM

    def is_elsewhere(self, horse: Horse, space: int) -> bool:
        return space not in self.spaces and self.claim(horse) >= PLAIN_CLAIM


class RestingPieces:
    def __init__(self) -> None:
        self.revised: set[RestingPiece] = set()  # for whoever saves them to empty
        self._by_serial: dict[int, RestingPiece] = {}

    @property
    def showing(self) -> tuple[RestingPiece, ...]:
        return tuple(piece for piece in self._by_serial.values() if piece.until == math.inf)

    def see(self, news: Iterable[Observation]) -> bool:
        """True if a piece has come to a new spot, or gone from one."""
        before = set(self._by_serial.values())
        for each in news:
            if isinstance(each, Gap) and each.restart:
                self._by_serial = {}
            elif isinstance(each, Look):
                self._look(each)
        return before != set(self._by_serial.values())

    def _look(self, look: Look) -> None:
        for sighting in look.read:
            if sighting.confidence >= LEAST_CONFIDENCE:
                self._read(sighting, look.time)
        showing = {*look.unchanged, *(sighting.serial for sighting in look.read)}
        for serial, piece in list(self._by_serial.items()):
            until = math.inf if serial in showing else min(piece.until, look.time)
            if until != piece.until:
                piece.until = until
                self.revised.add(piece)
            if serial not in showing and serial not in look.covered:
                del self._by_serial[serial]

    def _read(self, sighting: Sighting, time: float) -> None:
        piece = self._by_serial.setdefault(sighting.serial, RestingPiece(time, sighting.foot_xy, (), ()))
        depths = zip(sighting.spaces, sighting.depths, strict=True)
        piece.spaces = tuple(space for space, depth in depths if depth > min(0, sighting.depths[0]) - ON_THE_LINE)
        piece.claims = tuple(round(sighting.confidence * odds, 2) for odds in sighting.colours)
        self.revised.add(piece)

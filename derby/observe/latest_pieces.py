"""The pieces as they were last read. They outlast a race, and the next one is told of them."""

from collections.abc import Sequence
from dataclasses import replace

from derby.observe.observations import Look, Observation, Sighting
from engine import HORSES
from vision.horses.appearance import Appearance

PLAIN = 0.5  # confidence times the odds of its colour, from which a piece is taken for that horse at a glance
FEWEST_IN_STALLS = 4  # they stand so close that one or two are often hidden behind the others


class LatestPieces:
    def __init__(self) -> None:
        self._look: Look | None = None
        self._pieces: dict[int, Sighting] = {}  # by serial
        self._horses: tuple[Appearance | None, ...] = ()
        self._untold: set[int] = set()  # those that were read before this race, and not since

    def see(self, news: Sequence[Observation]) -> list[Observation]:
        """Gives the same news as this race must hear it: a piece that is new to it comes with its reading."""
        return [self._told(each) if isinstance(each, Look) else each for each in news]

    def first_look(self, time: float) -> list[Observation]:
        """For a race that begins now."""
        self._untold = set(self._pieces)
        if self._look is None:
            return []
        showing = (*self._look.unchanged, *(each.serial for each in self._look.read))
        return [self._told(replace(self._look, time=time, read=(), unchanged=showing, horses=self._horses))]

    @property
    def busy(self) -> bool:
        return self._look is not None and self._look.busy

    @property
    def lined_up(self) -> bool:
        """At a glance, the horses are in their stalls. Only to be asked while no race is being played."""
        if self._look is None or self._look.busy:
            return False
        seen = {
            (horse, piece.spaces[0] == 0)
            for serial, piece in self._pieces.items()
            for horse, odds in zip(HORSES, piece.colours, strict=True)
            if piece.spaces and piece.confidence * odds >= PLAIN and serial not in self._look.covered
        }
        in_stalls = {horse for horse, in_stall in seen if in_stall}
        return len(in_stalls) >= FEWEST_IN_STALLS and all(horse in in_stalls for horse, _ in seen)

    def _told(self, look: Look) -> Look:
        kept = {serial: self._pieces[serial] for serial in (*look.unchanged, *look.covered) if serial in self._pieces}
        if look.horses:
            self._horses, kept = look.horses, {serial: each.named(look.horses) for serial, each in kept.items()}
        self._look, self._pieces = look, kept | {each.serial: each for each in look.read}
        self._untold &= kept.keys()
        new = [serial for serial in look.unchanged if serial in self._untold]
        if not new:
            return look
        self._untold -= set(new)
        unchanged = tuple(serial for serial in look.unchanged if serial not in new)
        return replace(look, read=(*look.read, *(kept[serial] for serial in new)), unchanged=unchanged)

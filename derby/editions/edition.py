"""An edition: one printing of the game, with its tracks and cards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from derby.language import N_
from engine import Card, DerbyError, Horse
from vision.horses.appearance import Appearance
from vision.reading import Array, Picture, Point


class EditionError(DerbyError):
    """An edition, or a picture for one, can't be read or saved."""


@dataclass(frozen=True, eq=False)
class Track:
    """One side of the board. Coordinates are pixels of its picture."""

    name: str
    picture: Picture
    spaces: tuple[Array, ...]  # (n, 2) outlines in race order, from the start to the finish
    stalls: dict[Horse, Point] = field(default_factory=dict)
    ranking: tuple[Array, ...] = ()  # the ranking table's six slots, first place first, or none

    @property
    def finish(self) -> int:
        return len(self.spaces) - 1


@dataclass(frozen=True, eq=False)
class Edition:
    """While it is being taught, an edition may have no tracks and any number of cards."""

    name: str
    tracks: tuple[Track, ...] = ()
    cards: tuple[Card, ...] = ()
    card_pictures: Mapping[str, Picture] = field(default_factory=dict)  # by card id
    horses: Mapping[Horse, Appearance] = field(default_factory=dict)  # as they looked when it was last played with
    folder: Path | None = None  # from which it was read

    def track(self, name: str) -> Track:
        for track in self.tracks:
            if track.name == name:
                return track
        raise EditionError(
            N_("The edition {name} has no track {track}.").format(name=repr(self.name), track=repr(name))
        )

    def card(self, id: str) -> Card:
        for card in self.cards:
            if card.id == id:
                return card
        raise EditionError(N_("The edition {name} has no card {card}.").format(name=repr(self.name), card=repr(id)))

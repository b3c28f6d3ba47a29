"""The pieces in one picture, with no race to go on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from derby.editions.edition import Track
from derby.observe.lineup import Lineup
from derby.observe.observations import Look, Sighting
from derby.observe.observer import sighting
from engine import HORSES, Horse
from vision.horses.appearance import Appearance
from vision.horses.naming import compared, other_colour
from vision.reading import Piece

PIECE_CONFIDENCE = 0.4  # from which a piece is listed
HORSE_COLOURED = 0.5  # the odds from which a piece has plainly that colour
STAND_IN = 0.2  # sum of its odds below which it is listed as no horse: stand-ins are rare, and dark paints are not


def named_pieces(
    pieces: Sequence[Piece], track: Track, remembered: Mapping[Horse, Appearance]
) -> list[tuple[Piece, str]]:
    """Each with its horse, or with a word for its colour if it is none."""
    pieces = [piece for piece in pieces if piece.confidence >= PIECE_CONFIDENCE]
    seen = [sighting(piece, track, serial) for serial, piece in enumerate(pieces)]
    if track.stalls and sum(each.spaces[:1] == (0,) for each in seen) == len(HORSES):
        lineup = Lineup(remembered)
        lineup.set_track(track)
        seen = list(lineup.see(Look(0.0, tuple(seen), (), (), (), ())).read)
    else:
        odds, known = compared([each.appearance for each in seen]), _still_true(remembered, seen)
        seen = [replace(each, colours=tuple(own)).named(known) for each, own in zip(seen, odds, strict=True)]
    return [(piece, _name(each)) for piece, each in zip(pieces, seen, strict=True)]


def _still_true(remembered: Mapping[Horse, Appearance], seen: Sequence[Sighting]) -> list[Appearance | None]:
    """A stand-in is forgotten once its horse is back."""
    back = {horse for each in seen for horse, odds in zip(HORSES, each.colours, strict=True) if odds > HORSE_COLOURED}
    stand_ins = {horse for horse, known in remembered.items() if known.other_colour > HORSE_COLOURED}
    return [None if horse in back & stand_ins else remembered.get(horse) for horse in HORSES]


def _name(piece: Sighting) -> str:
    if sum(piece.colours) < STAND_IN:
        return other_colour(piece.appearance)
    return HORSES[int(np.argmax(piece.colours))].value

"""Learns which piece is which horse tonight, from the stalls, from the names of colours, and from what people say."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from derby.editions.edition import Track
from derby.observe.observations import Look, Observation, Sighting
from derby.observe.spaces import BESIDE_THE_TRACK, board_size
from engine import HORSES, Horse, Positions
from vision.horses.appearance import SAME_PAINT, Appearance, likeness, paint_likeness, typical
from vision.horses.matching import match_chances
from vision.reading import Array

CLEAR_PIECE, CLEAR_ON_START = 0.7, 0.45  # confidence from which a piece counts. Stalls are crowded and gaudy
CLEAR_OF_HANDS = 0.1  # the most of its surroundings that a hand may cover
SAME_SPOT = 0.016  # of the board's size: a third of a base
LINED_UP, RACING = 4, 2  # pieces on the start, at least and at most. One or two often hide behind the others
SAMPLES_KEPT = 8  # for each horse, each from another spot
LEARNT = 0.85  # the chance, over all pairings, from which a piece is taken for a horse
UNLIKE = 0.05  # likeness below which a horse's piece is another than it was
POSSIBLE_NAME = 0.04  # share of the odds of the six colours, from which a name is not ruled out
STALL_TRUST = 0.1  # in another colour's name for a horse that has only been seen on the start
RENAMED = 0.4  # change in a piece's odds from which earlier looks are to be read again

PIECE = 5000.0  # odds that a clear piece in a horse's colour is that horse, against its being clutter
# Factors on those odds. Two clear colours in each other's stalls keep their names: MISNAMED * IN_ITS_STALL² < 1.
# A stand-in follows its stall, whatever it was last time: STAND_IN * IN_ITS_STALL > FORMER_STAND_IN.
IN_ITS_STALL = 20.0
NAME_ONLY = 0.05  # it has that horse's colour, but is unlike the piece that has been that horse tonight
REMEMBERED = 4.0  # it looks just as that horse's piece did in an earlier race
STAND_IN = 0.07  # it has no horse's colour
FORMER_STAND_IN = 0.5  # and stood in for this horse in an earlier race
MISNAMED = 0.002  # it has the colour of another horse
ASTRAY = 0.01  # it lay on the course while the horses were lined up
SAID = 1e4  # a person has named it

_BESIDE = np.roll(np.eye(len(HORSES)), 1, axis=0) + np.roll(np.eye(len(HORSES)), -1, axis=0)  # on the colour wheel


class Lineup:
    """Gives each sighting the odds of being each horse. Horses are numbered in the order of HORSES.

    `remembered` only helps to pair tonight's pieces with the horses: no piece is named by it alone.
    """

    def __init__(self, remembered: Mapping[Horse, Appearance]) -> None:
        self._remembered = [remembered.get(horse) for horse in HORSES]
        self._samples: list[list[Sighting]] = [[] for _ in HORSES]
        self._known: tuple[Appearance | None, ...] = (None,) * len(HORSES)
        self._said: list[tuple[Sighting, int]] = []  # pieces that people have named, with their horses
        self._astray: list[Sighting] = []
        self._pieces: dict[int, Sighting] = {}  # on the board, by serial
        self._stalls: dict[int, Array] = {}
        self._lined_up = self._unweighed = False
        self.has_news = False  # a person has spoken since the last look

    @property
    def learnt(self) -> dict[Horse, Appearance]:
        """What is worth remembering: a piece that has never moved may be a die."""
        sure = {horse for _, horse in self._said} | {h for h, samples in enumerate(self._samples) if len(samples) > 1}
        latest = [self._known[horse] if horse in sure else earlier for horse, earlier in enumerate(self._remembered)]
        return {horse: each for horse, each in zip(HORSES, latest, strict=True) if each}

    @property
    def pieces(self) -> Mapping[int, Sighting]:
        """Those on the board, by serial, as they were last named."""
        return self._pieces

    def set_track(self, track: Track) -> None:
        self._stalls = {HORSES.index(horse): np.divide(xy, board_size(track)) for horse, xy in track.stalls.items()}

    def resume(self, observations: Iterable[Observation]) -> None:
        """Takes up what an earlier observer of the same race had learnt, as surely as from two spots."""
        for look in (each for each in observations if isinstance(each, Look)):
            if look.horses:
                self._samples = [[_sample(known)] * 2 if known else [] for known in look.horses]
                self._known, self._lined_up = look.horses, True

    def see(self, look: Look) -> Look:
        """The look with its pieces named. It says how the horses look if that has changed what any piece is."""
        kept = {serial: self._pieces[serial] for serial in (*look.unchanged, *look.covered) if serial in self._pieces}
        was, before = self._known, kept | {each.serial: each.named(self._known) for each in look.read}
        self._unweighed, self.has_news = self._unweighed or self.has_news or bool(look.read), False
        if self._unweighed and not look.busy:
            self._learn([each for each in before.values() if _is_clear(each)])
            self._unweighed = False
        self._known = tuple(self._typical(samples, horse) for horse, samples in enumerate(self._samples))
        self._pieces = before if self._known == was else {n: each.named(self._known) for n, each in before.items()}
        changes = (np.subtract(each.colours, before[n].colours) for n, each in self._pieces.items())
        renamed = self._known != was and any(np.abs(change).max() > RENAMED for change in changes)
        read = tuple(self._pieces[each.serial] for each in look.read)
        return replace(look, read=read, horses=self._known if renamed else ())

    def say(self, piece: Sighting, horse: Horse) -> None:
        """A person's word, which counts from the next look on. A horse that loses its piece is looked for afresh."""
        number = HORSES.index(horse)
        self._said = [(p, h) for p, h in self._said if h != number and not _same_spot(p, piece)] + [(piece, number)]
        for other, known in enumerate(self._known):
            if known and paint_likeness(piece.appearance, known) > SAME_PAINT:
                self._samples[other] = []
        self._samples[number], self.has_news = [piece], True

    def piece_placed(self, horse: Horse, positions: Positions) -> Sighting | None:
        """A person has given this horse's space. The piece that they must mean, if the camera took it for another."""
        clear = [each for each in self._pieces.values() if _is_clear(each)]
        taken_for = {each: [h for h, odds in zip(HORSES, each.colours, strict=True) if odds > 0.5] for each in clear}
        odd = [each for each in clear if not any(positions[h] in each.spaces[:2] for h in taken_for[each])]
        meant = [each for each in odd if each.spaces[0] == positions[horse]]
        # If the horse's own piece shows, it was only given the wrong space, unless it stands where another should.
        own = [each for each in clear if horse in taken_for[each]]
        if len(meant) != 1:
            return None
        swapped_to = [positions[h] for h in taken_for[meant[0]]]
        return meant[0] if all(each in odd and each.spaces[0] in swapped_to for each in own) else None

    def unsay(self, piece: Sighting, horse: Horse) -> None:
        """What was learnt from that word goes with it."""
        self._said = [said for said in self._said if said != (piece, HORSES.index(horse))]
        self._forget()
        self.has_news = True

    def _learn(self, pieces: Sequence[Sighting]) -> None:
        on_start = sum(map(_on_start, pieces))
        if on_start >= LINED_UP and not self._lined_up:
            self._begin_a_race()
        self._lined_up = on_start >= LINED_UP or (self._lined_up and on_start > RACING)
        if not pieces:
            return
        stalls = self._in_stalls(pieces)
        odds = [[self._odds(piece, horse, on_start) for horse in range(len(HORSES))] for piece in pieces]
        chances = match_chances(PIECE * np.array(odds) * np.where(stalls, IN_ITS_STALL, 1))
        pairs = [(pieces[row], horse) for row, horse in np.argwhere(chances > LEARNT).tolist()]
        for piece, horse in pairs:
            twin = any(p is not piece and paint_likeness(p.appearance, piece.appearance) > SAME_PAINT for p, _ in pairs)
            # One piece that is read twice must not pass for a horse that is hidden.
            if _may_be_called(piece, horse) or not twin:
                self._take(piece, horse)
        if on_start >= LINED_UP:
            spare = [each for each, row in zip(pieces, chances, strict=True) if row.sum() < 1 - LEARNT]
            self._astray += [each for each in spare if not _on_start(each) and not self._is_astray(each)]

    def _begin_a_race(self) -> None:
        """The pieces may have been changed since the last one."""
        self._remembered = list(map(self.learnt.get, HORSES))
        self._said = [(piece, horse) for piece, horse in self._said if piece.serial in self._pieces]
        self._forget()

    def _forget(self) -> None:
        self._samples = [[piece for piece, named in self._said if named == horse] for horse in range(len(HORSES))]
        self._astray = []

    def _in_stalls(self, pieces: Sequence[Sighting]) -> Array:
        """By piece and horse: is that horse's stall the nearest to it, on the start?"""
        inside = np.zeros((len(pieces), len(HORSES)), bool)
        for row, piece in enumerate(pieces):
            if len(self._stalls) == len(HORSES) and _on_start(piece):
                inside[row, min(self._stalls, key=lambda horse: math.dist(self._stalls[horse], piece.foot_xy))] = True
        return inside

    def _odds(self, piece: Sighting, horse: int, on_start: int) -> float:
        """The factor on PIECE for this pair, whatever the stalls say."""
        look, samples = piece.appearance, self._samples[horse]
        said = next((each for each, named in self._said if named == horse), None)
        if said and _same_spot(said, piece) and paint_likeness(said.appearance, look) > SAME_PAINT:
            return SAID
        # A piece can't vouch for itself: a die would then stay the horse that it was once taken for.
        others = self._typical([each for each in samples if not _same_spot(each, piece) or each is said], horse)
        known = likeness(look, horse, others) if others else 0.0
        if said or any(paint_likeness(each.appearance, look) > SAME_PAINT for each, _ in self._said):
            return known + MISNAMED * (not said)
        guess = look.colours[horse] * (NAME_ONLY if others else 1)
        if not others and (earlier := self._remembered[horse]):
            weight = FORMER_STAND_IN if earlier.other_colour > 0.5 else REMEMBERED
            guess = max(guess, weight * likeness(look, horse, earlier))
        found = len(samples) > 1 or any(_surest_name(each) == horse for each in samples)
        if (on_start >= len(HORSES) or not found) and (_on_start(piece) or on_start < LINED_UP):
            misnamed = sum(look.colours) if _on_start(piece) or self._said else _BESIDE[horse] @ look.colours
            guess += STAND_IN * look.other_colour + MISNAMED * misnamed
        if self._is_astray(piece):
            return ASTRAY * look.colours[horse]
        return max(known, guess * (ASTRAY if on_start >= LINED_UP and not _on_start(piece) else 1))

    def _typical(self, samples: Sequence[Sighting], horse: int) -> Appearance | None:
        """In the stalls a horse takes on the colour of the one in front, so other samples go first."""
        said = [piece for piece, _ in self._said]
        if trusted := tuple(each.appearance for each in samples if not _on_start(each) or each in said):
            return typical(trusted)
        if not samples:
            return None
        seen = typical(tuple(each.appearance for each in samples))
        colours = [odds * STALL_TRUST for odds in seen.colours]
        colours[horse] += sum(seen.colours) - sum(colours)
        return replace(seen, colours=tuple(round(min(odds, 1), 3) for odds in colours))

    def _is_astray(self, piece: Sighting) -> bool:
        return any(_same_spot(each, piece) and _surest_name(each) == _surest_name(piece) for each in self._astray)

    def _take(self, piece: Sighting, horse: int) -> None:
        samples, known = self._samples[horse], self._known[horse]
        if any(each.serial == piece.serial and each.appearance == piece.appearance for each in samples):
            return
        if len(samples) == 1 and known and likeness(piece.appearance, horse, known) < UNLIKE:
            self._samples[horse] = []
        self._samples = [[each for each in kept if not _same_reading(each, piece)] for kept in self._samples]
        self._samples[horse] = [*self._samples[horse], piece][-SAMPLES_KEPT:]


def in_their_stalls(showing: Iterable[Sighting]) -> bool:
    """At a glance. While a race is being played, only the referee can tell."""
    seen = {(horse, _on_start(piece)) for piece in showing for horse in piece.plainly}
    in_stalls = {horse for horse, in_stall in seen if in_stall}
    return len(in_stalls) >= LINED_UP and all(horse in in_stalls for horse, _ in seen)


def _sample(appearance: Appearance) -> Sighting:
    """Of a piece that stood nowhere in particular."""
    return Sighting(-1, (math.inf, math.inf), (), (), 1.0, appearance.colours, appearance.paint)


def _is_clear(piece: Sighting) -> bool:
    on_track = bool(piece.spaces) and piece.depths[0] >= -BESIDE_THE_TRACK
    least = CLEAR_ON_START if _on_start(piece) else CLEAR_PIECE
    return on_track and piece.confidence >= least and piece.hand <= CLEAR_OF_HANDS


def _on_start(piece: Sighting) -> bool:
    return piece.spaces[:1] == (0,)


def _same_spot(one: Sighting, other: Sighting) -> bool:
    return math.dist(one.foot_xy, other.foot_xy) < SAME_SPOT


def _same_reading(one: Sighting, other: Sighting) -> bool:
    """Of one piece on one spot."""
    return _same_spot(one, other) and paint_likeness(one.appearance, other.appearance) > UNLIKE


def _may_be_called(piece: Sighting, horse: int) -> bool:
    return piece.appearance.colours[horse] >= POSSIBLE_NAME * sum(piece.appearance.colours)


def _surest_name(piece: Sighting) -> int | None:
    """None for a colour that is no horse's."""
    look = piece.appearance
    return look.colours.index(max(look.colours)) if max(look.colours) > look.other_colour else None

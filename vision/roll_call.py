"""Says which piece is which horse, from its colour, from tonight's paints and from where it last stood."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vision.reading import COLOURS, Array, Piece, Point

# Scores are natural logarithms of odds. A horse is reported missing rather than given a piece that scores below this.
MISSING = -4.2
STAYED = 2.0  # for a piece standing where that horse last stood
IN_ITS_STALL = 1.5
# Share of the board's size (the root of its area) within which a foot counts as not having moved: a third of a base.
SAME_SPOT = 0.015
# How far a paint's reading wanders with shade and background, in log colour.
PAINT_SPREAD = 0.22
PAINT_MEMORY = 8  # readings averaged into a horse's paint
SURE_PIECE = 0.5  # confidence from which a piece teaches us its paint
MOST_PIECES = 14


@dataclass(frozen=True)
class Sighting:
    foot_xy: Point  # in the track's picture
    confidence: float


def _hue(paint: Array) -> Array:
    """Log colour, with brightness counting for little: shade changes it most."""
    logs = np.log(np.clip(paint, 0, 1) + 0.08)
    return logs - 0.7 * logs.mean()


class RollCall:
    """There is one horse of each colour, so the six are settled together: a doubtful orange is not a second red."""

    def __init__(self, stalls: Mapping[str, Point], board_size_px: float) -> None:
        self._stalls = stalls
        self._same_spot_px = SAME_SPOT * board_size_px
        self._paints: dict[str, list[Array]] = {}
        self.last_foot: dict[str, Point] = {}

    def call(self, pieces: Sequence[Piece], learn: bool) -> dict[str, Sighting]:
        """The horses that answer. `learn` when no hand is in the way to tint or hide them."""
        pieces = sorted(pieces, key=lambda piece: -piece.confidence)[:MOST_PIECES]
        chosen = _assign([self._scores(piece) for piece in pieces])
        present = {COLOURS[colour]: pieces[index] for colour, index in chosen.items()}
        for colour, piece in present.items():
            if learn or colour not in self.last_foot or piece.confidence >= SURE_PIECE:
                self.last_foot[colour] = piece.foot_xy
            if learn and len(present) == len(COLOURS) and piece.confidence >= SURE_PIECE:
                self._paints[colour] = [*self._paints.get(colour, []), _hue(piece.paint)][-PAINT_MEMORY:]
        return {colour: Sighting(piece.foot_xy, piece.confidence) for colour, piece in present.items()}

    def _scores(self, piece: Piece) -> Array:
        odds = np.asarray(piece.colour_odds, np.float64)
        if len(self._paints) == len(COLOURS):
            paints = np.array([np.median(self._paints[colour], axis=0) for colour in COLOURS])
            alike = np.exp(-0.5 * ((paints - _hue(piece.paint)) ** 2).sum(axis=1) / PAINT_SPREAD**2)
            odds = 0.5 * odds + 0.5 * alike / max(alike.sum(), 0.3) + 0.004
        else:
            odds = odds + 0.03  # until the paints are known, any piece may be the one horse that is left
        scores = np.log(odds) + 1.5 * math.log(max(piece.confidence, 1e-3))
        for index, colour in enumerate(COLOURS):
            if colour in self.last_foot and math.dist(self.last_foot[colour], piece.foot_xy) < self._same_spot_px:
                scores[index] += STAYED
            if colour in self._stalls and math.dist(self._stalls[colour], piece.foot_xy) < 2 * self._same_spot_px:
                scores[index] += IN_ITS_STALL
        return scores


def _assign(scores: Sequence[Array]) -> dict[int, int]:
    """The piece for each colour that gives the best total, by dynamic programming over the colours taken."""
    best: dict[int, tuple[float, dict[int, int]]] = {0: (0.0, {})}
    for index, row in enumerate(scores):
        gains = [(colour, float(score) - MISSING) for colour, score in enumerate(row) if score > MISSING]
        for taken, (total, chosen) in list(best.items()):
            for colour, gain in gains:
                more = taken | 1 << colour
                if more != taken and (more not in best or best[more][0] < total + gain):
                    best[more] = (total + gain, {**chosen, colour: index})
    return max(best.values(), key=lambda option: option[0])[1]

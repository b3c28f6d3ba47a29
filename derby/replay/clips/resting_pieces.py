"""Where pieces stood, and from when until when. It tells which pictures show a move; it never judges one."""

import math
from dataclasses import dataclass, field

from derby.referee.pieces import Pieces, Stay
from engine import HORSES, Horse

LEAST_CONFIDENCE = 0.3  # below this it is a finger tip or the print more often than a horse
LEAST_CLAIM, PLAIN_CLAIM = 0.1, 0.6  # confidence times colour odds: it may be that horse; it surely is
ON_THE_LINE = 0.015  # share of the board's size, a third of a base: a foot no further outside a space may be on it


@dataclass(frozen=True)
class RestingPiece:
    """One piece on one spot."""

    since: float
    foot_xy: tuple[float, ...]  # in shares of the board's size
    spaces: tuple[int, ...]  # two if it stands on a line
    claims: tuple[float, ...] = field(compare=False)  # for each horse, that it is this piece
    until: float = math.inf  # when it was covered or gone, and did not show again

    def claim(self, horse: Horse) -> float:
        return self.claims[HORSES.index(horse)]

    def may_be(self, horse: Horse, space: int) -> bool:
        return space in self.spaces and self.claim(horse) >= LEAST_CLAIM

    def is_elsewhere(self, horse: Horse, space: int) -> bool:
        return space not in self.spaces and self.claim(horse) >= PLAIN_CLAIM


def resting_pieces(tracked: Pieces, look: int) -> list[RestingPiece]:
    """Those of the referee's pieces that had not gone before that look."""
    stays = (stay for stay in tracked.stays if stay.gone is None or stay.gone >= look)
    return [_resting(stay, tracked.times) for stay in stays if stay.confidence >= LEAST_CONFIDENCE]


def _resting(stay: Stay, times: list[float]) -> RestingPiece:
    seen = stay.latest
    depths = zip(seen.spaces, seen.depths, strict=True)
    return RestingPiece(
        times[stay.first],
        stay.foot_xy,
        tuple(space for space, depth in depths if depth > min(0, seen.depths[0]) - ON_THE_LINE),
        tuple(round(seen.confidence * odds, 2) for odds in seen.colours),
        times[stay.last + 1] if stay.last + 1 < len(times) else math.inf,
    )

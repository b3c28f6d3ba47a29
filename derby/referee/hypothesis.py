"""One history of the race since the last settled turn."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from derby.referee.cards import CardOdds
from derby.referee.likelihood import Spaces
from engine import HORSES, Card, Foul, Horse

STALLS: Spaces = (0,) * len(HORSES)
EXPLAINED = 3.2  # a fair turn in full view costs less than this


class Play(NamedTuple):
    """A turn as one history has it."""

    odds: CardOdds
    cards: tuple[tuple[Card | None, float], ...]  # the chance of each card given the moves, the likeliest first
    before: Spaces
    after: Spaces
    began: int  # the looks in which the table stood so
    ended: int
    cost: float = 0.0  # of its moves, of what was seen of them, and of when they ended
    open: bool = False
    excused: tuple[int, ...] = ()


Account: TypeAlias = tuple[float, Card | None, Play]  # one version of a turn: its probability, its card, its moves


class Hypothesis(NamedTuple):
    cost: float
    start: Spaces | None = None  # None until the first turn begins
    plays: tuple[Play, ...] = ()
    since: int = -1  # the look in which the last turn ended
    card: CardOdds | None = None  # of the turn under way, whose moves are not settled yet
    excused: tuple[int, ...] = ()  # horses that were out of step with the others in the look `since`
    cleared: bool = False  # the race is over, and the horses may go anywhere

    @property
    def spaces(self) -> Spaces | None:
        return self.plays[-1].after if self.plays else self.start

    def has_played(self, card: CardOdds) -> float:
        """The chance that it is the card of a turn already: it has come into view at last, or was picked up again."""
        played = dict(play.cards[0] for play in self.plays)
        return played.get(card.landing.matches[0], 0.0) if card.landing and card.landing.matches else 0.0

    def costing(self, more: float) -> "Hypothesis":
        return self._replace(cost=self.cost + more)


def blamed(fouls: Iterable[Foul]) -> list[int]:
    """The horses that stand wrong, or of which one should have moved."""
    return [HORSES.index(target.horse) for foul in fouls for target in (*foul.targets, *foul.choices)]


def positions(spaces: Spaces) -> dict[Horse, int]:
    return dict(zip(HORSES, spaces, strict=True))

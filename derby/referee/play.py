"""The model's terms: a moment between two turns, and one account of a turn."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from derby.referee.cards import CardOdds
from derby.referee.likelihood import Spaces
from engine import HORSES, Card, Foul, Horse

STALLS: Spaces = (0,) * len(HORSES)


@dataclass(frozen=True)
class State:
    """All that the rest of the race depends on. Histories that come to the same state are summed."""

    look: int = field(compare=False)  # in which the last turn ended, in the likeliest of them
    spaces: Spaces | None  # None until the race begins
    card: CardOdds | None = None  # of the turn that begins here
    waiting: tuple[CardOdds, ...] = ()  # cards that have landed, and are not accounted for yet
    excused: tuple[int, ...] = ()  # horses that were out of step with the others in that look
    guessed: tuple[int, ...] = ()  # horses that the last turn is said to have moved, and that did not show then


class Play(NamedTuple):
    """A turn as one history has it."""

    odds: CardOdds
    cards: tuple[tuple[Card | None, float], ...]  # the likeliest first. What their chances leave is "anything else"
    before: Spaces
    after: Spaces
    began: int  # the looks in which the table stood so
    ended: int
    cost: float = 0.0  # of its card, its moves, what was seen of them, and when they ended
    open: bool = False


Account: TypeAlias = tuple[float, Card | None, Play]  # one version of a turn: its probability, its card, its moves


def blamed(fouls: Iterable[Foul]) -> list[int]:
    """The horses that stand wrong, or of which one should have moved."""
    return [HORSES.index(target.horse) for foul in fouls for target in (*foul.targets, *foul.choices)]


def positions(spaces: Spaces) -> dict[Horse, int]:
    return dict(zip(HORSES, spaces, strict=True))

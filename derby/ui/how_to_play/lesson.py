"""The worked examples. The rules themselves judge them, so a picture can't disagree with the referee."""

from collections.abc import Sequence
from dataclasses import dataclass

from derby.language import pgettext
from engine import HORSES, Bet, BetFate, Card, Foul, Horse, HouseRules, judge_turn, settle_bets
from engine.cards import Move

START = dict(zip(HORSES, (2, 1, 3, 0, 2, 1), strict=True))  # a little way into a race
SHORTEST_TRACK = 12
# For an edition that has no card yet on which all three horses move.
PLAIN_CARD = Card(None, Move(Horse.RED, 3), 2, Move(Horse.GREEN, 1))
RESULT = (Horse.BLUE, Horse.RED, Horse.YELLOW, Horse.GREEN, Horse.PURPLE, Horse.ORANGE)


@dataclass(frozen=True)
class Play:
    """A card, played from START with the phantom's steps given to `taker`."""

    card: Card
    taker: Horse

    @property
    def finish(self) -> int:
        """Far enough for no horse to reach it, whichever takes the phantom."""
        longest = max(move.steps for move in self.card.printed) + self.card.phantom
        return max(SHORTEST_TRACK, max(START.values()) + longest + 1)

    @property
    def after(self) -> dict[Horse, int]:
        after = dict(START)
        for move in (*self.card.printed, Move(self.taker, self.card.phantom)):
            after[move.horse] += move.steps
        return after

    @property
    def fouls(self) -> tuple[Foul, ...]:
        return judge_turn(self.card, START, self.after, self.finish)


def teaching_cards(deck: Sequence[Card]) -> list[Card]:
    """Those on which all three horses move, and first those whose three numbers can't be mixed up."""

    def numbers(card: Card) -> set[int]:
        return {card.left.steps, card.phantom, card.right.steps}

    moving = [card for card in deck if 0 not in numbers(card)]
    return sorted(moving, key=lambda card: -len(numbers(card))) or [PLAIN_CARD]


def settled_bets(rules: HouseRules) -> tuple[BetFate, ...]:
    """One that wins, one that is beaten, and one that a wrong winner ruins."""
    first, second, third, fourth = RESULT[:4]
    bets = (
        Bet(pgettext("a player in an example", "Ana"), first, second),
        Bet(pgettext("a player in an example", "Ben"), first, fourth, third),
        Bet(pgettext("a player in an example", "Cleo"), fourth, second, third),
    )
    return settle_bets(bets, {horse: place for place, horse in enumerate(RESULT, 1)}, rules)

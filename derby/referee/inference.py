"""What is believed of the race since the last settled turn, given all that was observed."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import numpy as np

from derby.observe.observations import CardGone, Gap, Landing, Look, Observation
from derby.referee.cards import CardOdds, Cards
from derby.referee.endings import Endings
from derby.referee.lattice import Beliefs, Search, summed
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import Moves
from derby.referee.parameters import Parameters
from derby.referee.pieces import Pieces
from derby.referee.play import State
from derby.referee.timing import Timings
from derby.referee.transitions import Transitions
from engine import Card, HouseRules

MOST_LOOKS = 400  # that are weighed at once: over a minute of the liveliest table at which no card is played
CARDS_AT_ONCE = 3  # that may all be turns, as when an arm has hidden them
MOST_CARDS = 12  # that are weighed at once: three times the turns that are open to revision
LATE_S = 5.0  # for which a turn may have gone on after the next card landed
MISTAKEN_START = 5.0  # the cost of the settled turns' having left a horse elsewhere than the camera had it


@dataclass(frozen=True)
class Checkpoint:
    """What is settled, by the passing of turns or by a person's word. Inference goes on from here."""

    spaces: Spaces | None = None  # None before the race has begun
    between: tuple[float, float] = (-math.inf, -math.inf)  # the seconds within which the table stood so
    spent: frozenset[float] = frozenset()  # the `since` of landings that are settled, as turns or as none
    card: tuple[float, Card] | None = None  # of the next turn, and when it was played, if that is beyond question
    words: dict[int, tuple[float, int]] = field(default_factory=dict)  # by horse: when a person placed it, and where
    played: tuple[Card | None, ...] = ()  # the cards of the settled turns
    no_turn_at: float = -math.inf  # when a person said that no card had been played


class Inference:
    def __init__(self, finish: int, ranked: bool, rules: HouseRules, deck: Sequence[Card], p: Parameters) -> None:
        self.pieces, self.cards, self.moves = Pieces(finish, p), Cards(deck, p), Moves(finish, rules, p)
        self._ranked, self._p = ranked, p
        self.checkpoint = Checkpoint()

    def see(self, observation: Observation) -> None:
        if isinstance(observation, Look):
            self.pieces.see(observation)
        elif isinstance(observation, Gap):
            self.pieces.gap(observation)
        elif isinstance(observation, Landing | CardGone):
            self.cards.see(observation)

    @property
    def oldest_look(self) -> int:
        return max(len(self.pieces.looks) - MOST_LOOKS, 0)

    def beliefs(self, thorough: bool, unfinished: float = 0.0) -> tuple[Beliefs, Likelihood]:
        """`unfinished` is the cost of a turn's being still open."""
        p, point, landings = self._p, self.checkpoint, self.cards.landings
        first = max(self.pieces.look_at(point.between[0]), self.oldest_look)
        seen = Likelihood(self.pieces, first, self._ranked, p, self._placed())
        self.cards.settle(point.played)
        look, tables = self._starts(seen)
        since = self.pieces.times[look] if look >= 0 else point.between[0]
        card, waiting = self._cards_since(min(since, point.between[1]))
        denied = next((each.time for each in landings if each.since > point.no_turn_at > -math.inf), -math.inf)
        timings = Timings(seen, landings, p)
        gaps = [gap for gap in self.pieces.gaps if look < 0 or gap.time > since]
        transitions = Transitions(self.cards, gaps, timings, p, unfinished, denied)
        starts = {State(look, spaces, card, waiting): cost for spaces, cost in tables.items()}
        search = Search(transitions, partial(Endings, seen, self.moves, timings, p), thorough)
        return summed(starts, search.lattice(starts)), seen

    def _placed(self) -> dict[int, tuple[int, int]]:
        """By horse: the spot of the piece that a person spoke of, and its true space."""
        words, pieces = {}, self.pieces
        for horse, (time, space) in self.checkpoint.words.items():
            look = pieces.look_at(time)
            # A race from before observations were kept has none of that time, and then the first must do.
            look = look if look >= 0 else next((i for i, each in enumerate(pieces.looks) if each.read), 0)
            words[horse] = int(Likelihood(pieces, look, self._ranked, self._p, {}).spots[0, horse]), space
        return words

    def _cards_since(self, began: float) -> tuple[CardOdds | None, tuple[CardOdds, ...]]:
        """The next turn's card if that is beyond question, and those that have landed and are not settled."""
        point, landings = self.checkpoint, self.cards.landings
        unspent = [i for i, each in enumerate(landings) if each.time >= began and each.since not in point.spent]
        cards = list(map(self.cards.landed, self._playable(unspent)))
        if point.card is None:
            return None, tuple(cards)
        time, card = point.card
        known = next((each for each in landings if each.since == time), Landing(time, time))
        later = (each for each in cards if each.landing and each.landing.time > known.time)
        # Once it has been taught, the camera reports the same card again.
        return CardOdds({card: 0.0}, frozenset([card]), known), tuple(each for each in later if each.best != card)

    def _playable(self, landings: list[int]) -> list[int]:
        """Of many cards that land while no horse moves, as in a deal, only the first and the last few can be turns."""
        moved_at = [self.pieces.times[stay.first] for stay in self.pieces.stays if stay.horse is not None]
        runs = groupby(landings, key=lambda index: bisect_right(moved_at, self.cards.landings[index].time))
        kept = (dict.fromkeys([*run[:1], *run[-CARDS_AT_ONCE:]]) for run in (list(run) for _, run in runs))
        return [index for run in kept for index in run][-MOST_CARDS:]

    def _starts(self, seen: Likelihood) -> tuple[int, dict[Spaces | None, float]]:
        """The look that best bears the settled table out. Also the costs of that table, and of the camera's."""
        spaces, (_, until) = self.checkpoint.spaces, self.checkpoint.between
        rows = np.flatnonzero(seen.times <= until + LATE_S)
        if spaces is None or not len(rows) or seen.times[0] > until:
            return -1, {spaces: 0.0}
        costs = seen.costs(np.array([spaces]), rows, None, -1).sum(axis=(1, 2)) + (seen.times[rows] > until)
        row = int(np.flatnonzero(costs < costs.min() + 0.5)[-1])
        as_seen = tuple(np.where(seen.shows[row], seen.seen[row], spaces).tolist())
        return seen.first + row, {as_seen: MISTAKEN_START, spaces: 0.0}

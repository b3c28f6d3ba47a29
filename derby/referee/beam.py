"""Keeps the likely histories since the last settled turn, and brings them up to the latest look."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from derby.observe.observations import CardGone, Gap, Landing, Look, Observation
from derby.referee.cards import CardOdds, Cards
from derby.referee.hypothesis import Hypothesis
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import Moves
from derby.referee.parameters import Parameters
from derby.referee.pieces import Pieces
from derby.referee.timing import REACH_S
from derby.referee.transitions import Transition
from engine import Card, HouseRules

MOST_LOOKS = 400  # that are weighed at once: over a minute of the liveliest table at which no card is played
CARDS_AT_ONCE = 3  # that may all be turns, as when an arm has hidden them
MOST_CARDS = 12  # that are weighed at once: three times the turns that are open to revision
FAIR_TURN = 2.0  # about what one costs in full view
WIDEN_BY = 2.5  # the least that is worth a second search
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
    no_turn_at: float = -math.inf  # when a person said that no card had been played


class Beam:
    def __init__(self, finish: int, ranked: bool, rules: HouseRules, deck: Sequence[Card], p: Parameters) -> None:
        self.pieces, self.cards, self.moves = Pieces(finish, p), Cards(deck, p), Moves(finish, rules, p)
        self._ranked, self._p = ranked, p
        self._checkpoint = Checkpoint()
        self._words: dict[int, tuple[int, int]] = {}
        self._settled: list[Hypothesis] | None = None  # before the latest card, whose turn is still taking shape
        self._latest: CardOdds | None = None
        self._width = self._needed = p.beam

    def see(self, observation: Observation) -> None:
        if isinstance(observation, Look):
            self.pieces.see(observation)
            self._settled = None if observation.horses else self._settled
        elif isinstance(observation, Gap):
            self.pieces.gap(observation)
        elif isinstance(observation, Landing | CardGone):
            self.cards.see(observation)
            self._settled = None

    @property
    def oldest_look(self) -> int:
        return max(len(self.pieces.looks) - MOST_LOOKS, 0)

    def start_from(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self._settled = checkpoint, None

    def histories(self, unfinished: float = 0.0) -> tuple[list[tuple[float, Hypothesis]], Likelihood]:
        """Each history with its probability, the likeliest first."""
        if self._settled is None:
            self._width, self._words = self._needed, self._placed()
        first = max(self.pieces.look_at(self._checkpoint.between[0]), self.oldest_look)
        seen = Likelihood(self.pieces, first, self._ranked, self._p, self._words)
        while True:
            beam = self._settled = self._settled or self._from_the_checkpoint(seen)
            beam = self._land(seen, beam, self._latest, latest=not unfinished) if self._latest else beam
            beam = self._pruned(self._step(seen).now(beam, unfinished))
            # A history that was dropped can have won only by as much as the best has since had to pay.
            excess = beam[0].cost - FAIR_TURN * len(beam[0].plays) if beam else math.inf
            self._needed = min(self._p.beam + max(excess, 0), self._p.widest_beam) if beam else 2 * self._width
            if beam and self._needed < self._width + WIDEN_BY:
                break
            self._settled, self._width = None, self._needed + WIDEN_BY / 2
        chances = np.exp([beam[0].cost - each.cost for each in beam])
        return list(zip((chances / chances.sum()).tolist(), beam, strict=True)), seen

    def _step(self, seen: Likelihood) -> Transition:
        return Transition(self.pieces, self.cards, self.moves, seen, self._p, self._width)

    def _placed(self) -> dict[int, tuple[int, int]]:
        """By horse: the spot of the piece that a person spoke of, and its true space."""
        words, pieces = {}, self.pieces
        for horse, (time, space) in self._checkpoint.words.items():
            look = pieces.look_at(time)
            # A race from before observations were kept has none of that time, and then the first must do.
            look = look if look >= 0 else next((i for i, each in enumerate(pieces.looks) if each.read), 0)
            words[horse] = int(Likelihood(pieces, look, self._ranked, self._p, {}).spots[0, horse]), space
        return words

    def _from_the_checkpoint(self, seen: Likelihood) -> list[Hypothesis]:
        point, pieces = self._checkpoint, self.pieces
        beam = self._starts(seen)
        began = min(pieces.times[beam[0].since] if beam[0].since >= 0 else point.between[0], point.between[1])
        landings = enumerate(self.cards.landings)
        unspent = [i for i, each in landings if each.time >= began and each.since not in point.spent]
        cards = list(map(self.cards.landed, self._playable(unspent)))
        if point.card:
            time, card = point.card
            known = next((each for each in self.cards.landings if each.since == time), Landing(time, time))
            told = CardOdds({card: 0.0}, frozenset([card]), known)
            cards = [each for each in cards if each.landing and each.landing.time > known.time]
            # Once it has been taught, the camera reports the same card again.
            cards = [
                replace(each, shown=0.0) if card in each.sighted and not each.costs[card] else each for each in cards
            ]
            beam = [each._replace(card=told) for each in beam]
        for card_odds in cards[:-1]:
            assert card_odds.landing is not None
            beam = self._step(seen).outlook(self._land(seen, beam, card_odds), card_odds.landing.time)
        self._latest = cards[-1] if cards else None
        return beam

    def _playable(self, landings: list[int]) -> list[int]:
        """Of many cards that land while no horse moves, as in a deal, only the first and the last few can be turns."""
        moved_at = [self.pieces.times[stay.first] for stay in self.pieces.stays if stay.horse is not None]
        runs = groupby(landings, key=lambda index: bisect_right(moved_at, self.cards.landings[index].time))
        kept = (dict.fromkeys([*run[:1], *run[-CARDS_AT_ONCE:]]) for run in (list(run) for _, run in runs))
        return [index for run in kept for index in run][-MOST_CARDS:]

    def _starts(self, seen: Likelihood) -> list[Hypothesis]:
        """From the look that best bears the settled table out, and also from how the camera had it then."""
        spaces, (_, until) = self._checkpoint.spaces, self._checkpoint.between
        rows = np.flatnonzero(seen.times <= until + LATE_S)
        if spaces is None or not len(rows) or seen.times[0] > until:
            return [Hypothesis(0.0, spaces)]
        costs = seen.costs(np.array([spaces]), rows, None, -1).sum(axis=(1, 2)) + (seen.times[rows] > until)
        row = int(np.flatnonzero(costs < costs.min() + 0.5)[-1])
        as_seen = tuple(np.where(seen.shows[row], seen.seen[row], spaces).tolist())
        starts = {as_seen: MISTAKEN_START, spaces: 0.0}
        return sorted(Hypothesis(cost, start, since=seen.first + row) for start, cost in starts.items())

    def _land(self, seen: Likelihood, beam: list[Hypothesis], card: CardOdds, latest: bool = False) -> list[Hypothesis]:
        assert card.landing is not None
        denied = self._checkpoint.no_turn_at
        first_since = not any(denied < each.since < card.landing.since for each in self.cards.landings)
        found = self._step(seen).card_lands(beam, card, not (denied > -math.inf and first_since), latest)
        # Those that have paid for the table as the card found it must not be crowded out by those that have yet to.
        paid = self.pieces.look_at(card.landing.since - REACH_S)
        groups = [self._pruned([each for each in found if (each.since >= paid) == up]) for up in (True, False)]
        return sorted(groups[0] + groups[1], key=lambda each: each.cost)

    def _pruned(self, histories: list[Hypothesis]) -> list[Hypothesis]:
        """Histories that differ only in when things happened are one, with the sum of their chances."""
        merged: dict[object, Hypothesis] = {}
        for each in sorted(histories, key=lambda each: each.cost):
            plays = tuple((play.odds.since, play.after, play.open) for play in each.plays)
            key = (each.start, plays, each.card, each.excused, each.cleared)
            same = merged.get(key)
            merged[key] = same._replace(cost=-float(np.logaddexp(-same.cost, -each.cost))) if same else each
        kept = sorted(merged.values(), key=lambda each: each.cost)[: self._p.most_histories]
        return [each for each in kept if each.cost <= kept[0].cost + self._width]

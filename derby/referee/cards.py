"""What the cards that landed say: whether each was played, and which card it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from derby.observe.observations import CardGone, Landing
from derby.referee.parameters import Parameters
from derby.referee.race import same_values
from engine import HORSES, Card
from vision.reading import Array

LIKELY = 5.0  # cost up to which a card's legal moves are tried, even where no horse is seen to make them
SAME_PILE, SAME_PLACE = 0.6, 0.1  # card lengths between two cards of one pile, and two readings of one card
SAME_ROW = 1.1  # and between two that are laid side by side
TOGETHER_S = 2.0  # within which two cards may have landed in either order, or gone at once
TAKEN_BACK_S = 6.0  # a card that is gone again this soon was most likely only shown
USUAL_TURNS = 6  # what is known of tables in general counts as so many turns at this one
NEAR_A_NEW_DEAL = 6  # turns: four may be unsettled, and two cards are put away with four players
LIKE_THE_DECK = 0.75  # likeness from which a card that can't be named is at least in this deck's style


@dataclass(frozen=True, eq=False)
class CardOdds:
    """A card as the model sees it, landed or not. Costs of None are of a card that is not in the deck."""

    costs: dict[Card | None, float]
    sighted: frozenset[Card] = frozenset()  # those that the picture speaks for
    landing: Landing | None = None
    played: float = 0.0  # the cost of its being a turn's card
    shown: float = math.inf  # and of its not being one

    @property
    def since(self) -> float | None:
        """Names its landing."""
        return self.landing.since if self.landing else None

    @property
    def best(self) -> Card | None:
        """The one that its picture is most like."""
        return next(iter(self.landing.matches), None) if self.landing else None

    @cached_property
    def cards(self) -> list[Card]:
        return [card for card in self.costs if card]

    @cached_property
    def likely(self) -> list[Card]:
        return [card for card in self.cards if self.costs[card] < LIKELY]

    @cached_property
    def priors(self) -> Array:
        """The costs of `cards`, and last that of a card that the deck lacks."""
        return np.array([*(self.costs[card] for card in self.cards), self.costs.get(None, math.inf)])

    @cached_property
    def numbers(self) -> tuple[Array, Array, Array]:
        """By horse and card: is it on the card, and its number there or else the phantom's. Then the phantoms."""
        own = np.full((len(HORSES), len(self.cards), 1), -1, np.int16)
        for index, card in enumerate(self.cards):
            for move in card.printed:
                own[HORSES.index(move.horse), index] = move.steps
        phantoms = np.array([card.phantom for card in self.cards], np.int16).reshape(-1, 1)
        return own >= 0, np.where(own >= 0, own, phantoms), phantoms


class Cards:
    def __init__(self, deck: Sequence[Card], parameters: Parameters) -> None:
        self.deck, self._p = deck, parameters
        self.landings: list[Landing] = []
        self._settled: Sequence[Card | None] = ()  # of the settled turns, whether or not they were seen to land
        self.unseen_cost = parameters.unseen_card  # of a turn's card not being seen
        self._gone: list[CardGone] = []
        self._unseen: dict[float, CardOdds] = {}  # by its cost, until another card lands

    def clear(self) -> None:
        """They are gathered, and dealt again."""
        self.landings, self._gone, self._unseen = [], [], {}

    def see(self, seen: Landing | CardGone) -> None:
        self._unseen = {}
        if isinstance(seen, CardGone):
            self._gone.append(seen)
            return
        pile = [i for i, each in enumerate(self.landings) if math.dist(each.middle_xy, seen.middle_xy) < SAME_PILE]
        top = self.landings[pile[-1]] if pile else None
        same = top and not top.named and math.dist(top.middle_xy, seen.middle_xy) < SAME_PLACE
        if top and same and seen.named and seen.matches[0] in top.matches:  # it has been read at last
            self.landings[pile[-1]] = replace(seen, time=top.time, since=top.since)
        else:
            self.landings.append(seen)

    def was_named(self, card: Card, since: float) -> bool:
        """On landing at about that second, or when it came into view later."""
        later = takewhile(lambda each: each.time >= since - TOGETHER_S, reversed(self.landings))
        return any(each.named and same_values(each.matches[0], card) for each in later)

    def _lying(self, before: float) -> set[Card]:
        """The cards that lay on the table by then, and those that were played earlier in this deal."""
        earlier = (each for each in reversed(self.landings) if each.named and each.time < before)
        named = list(islice(earlier, max(len(self.deck) - 1, 0)))
        deals = (len(self._settled) + NEAR_A_NEW_DEAL) // max(len(self.deck), 1)
        this_deal = self._settled[deals * len(self.deck) :]
        return {each.matches[0] for each in named if self._gone_at(each) > before} | set(filter(None, this_deal))

    def _gone_at(self, landing: Landing) -> float:
        times = (
            gone.time
            for gone in self._gone[-len(self.deck) :]
            if gone.time > landing.time and gone.card_id == landing.matches[0].id
        )
        return next(times, math.inf) if landing.matches else math.inf

    def _gone_with(self, time: float, landing: Landing) -> list[Landing]:
        """Cards that had lain there for long, and went at the same time: the table was cleared."""
        old = [each for each in self.landings[-8:] if each.time < landing.time - TAKEN_BACK_S]
        return [each for each in old if abs(self._gone_at(each) - time) < TOGETHER_S]

    def _any_card(self, time: float) -> dict[Card | None, float]:
        lying = self._lying(time)
        left = math.log(max(1, len(self.deck) - len(lying)))
        return {
            None: self._p.stranger + 2,
            **{card: left + self._p.played_again * (card in lying) for card in self.deck},
        }

    def settle(self, cards: Sequence[Card | None]) -> None:
        """At a table where some cards were missed, more will be."""
        if cards is self._settled:
            return
        named, self._unseen = {each.matches[0] for each in self.landings if each.named}, {}
        self._settled, missed = cards, sum(card not in named for card in cards) if named else 0
        self.unseen_cost = -math.log(math.exp(-self._p.unseen_card) + missed / (len(cards) + USUAL_TURNS))

    def unseen(self, most: float) -> CardOdds:
        """A card that was played and never reported. It costs `most` at most."""
        if (cost := min(self.unseen_cost, most)) not in self._unseen:
            self._unseen[cost] = CardOdds(self._any_card(math.inf), played=cost)
        return self._unseen[cost]

    def seen_late(self, card: CardOdds, next_card: CardOdds) -> CardOdds:
        """A card that came into view only after its turn, when `next_card` had landed or was about to."""
        assert card.landing is not None and next_card.landing is not None
        own, other = card.landing, next_card.landing
        # One that lies on top came later, and so did one whose place seemed bare until well after.
        later = math.dist(own.middle_xy, other.middle_xy) < SAME_PILE or own.since > other.since + TOGETHER_S
        cost = card.played + self.unseen_cost + self._p.reported_late + self._p.absorbed * later
        return CardOdds(card.costs, card.sighted, played=cost)

    def _on_pile(self, index: int) -> bool:
        earlier, xy = (each for each in reversed(self.landings[:index]) if each.named), self.landings[index].middle_xy
        return any(math.dist(each.middle_xy, xy) < SAME_ROW for each in earlier)

    def landed(self, index: int) -> CardOdds:
        p, landing = self._p, self.landings[index]
        near = [each for each in self.landings if math.dist(each.middle_xy, landing.middle_xy) < SAME_PILE]
        on_pile, latest = self._on_pile(index), range(max(index - USUAL_TURNS, 1), index)
        # The more cards have gone onto piles at this table, the likelier that one elsewhere is only shown.
        apart = (1 + sum(not self._on_pile(each) for each in latest)) / (1 + len(latest))
        shown, played = (p.shown_on_pile if on_pile else p.shown_elsewhere + math.log(apart)), 0.0
        costs: dict[Card | None, float] = {None: p.stranger + p.misnamed * landing.likeness**2}
        if not landing.named:
            unlike = p.unlike if landing.matches else 0
            costs = {card: cost + unlike * (card is not None) for card, cost in self._any_card(landing.time).items()}
            costs[None] = p.stranger + p.misnamed / 2 * min(1, max(0, landing.likeness - LIKE_THE_DECK) / 0.15)
            shown = p.unnamed_shown if on_pile or landing.likeness > LIKE_THE_DECK else 0
            played = 0.0 if shown else 1.0
        elif landing.matches[0] in self._lying(landing.time):  # most likely it was nudged, or uncovered
            shown, played = 0.0, p.played_again
        gone_at = self._gone_at(landing)
        if gone_at - landing.time < TAKEN_BACK_S and not self._gone_with(gone_at, landing):
            shown, played = 0.0, max(played, p.taken_back)
        sighted = {card: p.runner_up * max(lead, 0) for card, lead in zip(landing.matches, landing.leads, strict=False)}
        for other in self.landings[index + 1 : index + 3]:
            if other.named and not landing.named and other in near:  # it may have been read at last
                sighted[other.matches[0]] = min(0.5, sighted.get(other.matches[0], 0.5))
        earlier = self.landings[index - 1] if index else None
        if landing.named and earlier and not earlier.named and earlier in near:
            shown = min(
                shown, 0.5 if landing.matches[0] in earlier.matches else 2.0
            )  # it may be that one, read at last
        costs |= {card: min(cost, costs.get(card, cost)) for card, cost in sighted.items()}
        return CardOdds(costs, frozenset(sighted), landing, played, shown)

"""Dealing, and whose turn it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from engine.cards import DECK_SIZE, Card
from engine.errors import RuleError
from engine.horses import HORSES
from engine.messages import N_, listing

MIN_PLAYERS, MAX_PLAYERS = 2, 6


@dataclass(frozen=True)
class Deal:
    players: int
    cards_each: int
    put_away: int
    colours_each: int

    @property
    def turns(self) -> int:
        """How many turns are played before the cards run out."""
        return self.players * self.cards_each

    @property
    def sentence(self) -> str:
        some_put_away = N_("Deal {count} cards each and put {number} away unseen.")
        cards = some_put_away if self.put_away else N_("Deal {count} cards each.")
        cards = cards.format(count=self.cards_each, number=self.put_away)
        colours = N_("Each player takes {count} colours.").format(count=self.colours_each)
        return listing((cards, colours), " ") if self.colours_each > 1 else cards


def deal_for(players: int, deck_size: int = DECK_SIZE) -> Deal:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        refusal = N_("the game is for {least} to {most} players, not {count}")
        raise RuleError(refusal.format(least=MIN_PLAYERS, most=MAX_PLAYERS, count=players))
    return Deal(players, deck_size // players, deck_size % players, len(HORSES) // players)


def deal(cards: Sequence[Card], players: int, rng: Random) -> tuple[tuple[Card, ...], ...]:
    """Shuffle and deal: one hand for each player, in seating order."""
    dealt = rng.sample(cards, deal_for(players, len(cards)).turns)
    return tuple(tuple(dealt[seat::players]) for seat in range(players))


def turns_in_a_deal(players: int, deck_size: int) -> int:
    """With the number of players unknown (0), the whole deck is taken to be dealt."""
    return deal_for(players, deck_size).turns if MIN_PLAYERS <= players <= MAX_PLAYERS else deck_size


def whose_turn(players: Sequence[str], number: int) -> str | None:
    """Who plays turn `number`, counted from 1: the starting player, then round the table."""
    return players[(number - 1) % len(players)] if players else None

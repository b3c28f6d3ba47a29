"""Who plays a race, and what each has bet, as a journal's events leave it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from derby.referee.names import as_spelt, seat_or_name
from engine import Bet


class Seating:
    def __init__(self, players: tuple[str, ...] = ()) -> None:
        self.players = tuple(map(seat_or_name, players))
        self.bets: dict[tuple[str, int], Bet] = {}  # by player and number, so that emptying one moves no other
        self.revealed = False

    def show(self, bets: Iterable[Bet]) -> None:
        held: Counter[str] = Counter()
        self.bets = {}
        for bet in with_names_as_spelt(bets, self.players):
            self.bets[bet.player, held[bet.player]] = bet
            held[bet.player] += 1

    def place(self, bet: Bet, number: int) -> None:
        self.bets[bet.player, number] = replace(bet, player=seat_or_name(bet.player))
        if not any(bet.picks):
            del self.bets[bet.player, number]

    def seat(self, players: tuple[str, ...], bets_each: int) -> dict[str, str]:
        """Gives the new name of each earlier player who is still at the table."""
        players = tuple(map(seat_or_name, players))
        earlier = self.players or tuple(dict.fromkeys(player for player, _ in self.bets))
        names = {old: new for old in earlier if (new := as_spelt(old, players))}
        left, came = [old for old in earlier if old not in names], [new for new in players if new not in names.values()]
        if len(left) == len(came):
            names |= zip(left, came, strict=True)
        self.players = players
        self.bets = {
            (names[player], number): replace(bet, player=names[player])
            for (player, number), bet in self.bets.items()
            if player in names and number < bets_each
        }
        return names


def with_names_as_spelt(bets: Iterable[Bet], players: Sequence[str]) -> tuple[Bet, ...]:
    """Each person's bets under one spelling: that in the list of players, or else that of their first bet."""
    known, spelt = list(players), []
    for bet in bets:
        name = as_spelt(bet.player, known)
        known += [bet.player] if name is None else []
        spelt.append(bet if name is None else replace(bet, player=name))
    return tuple(spelt)

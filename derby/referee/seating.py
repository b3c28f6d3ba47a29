"""Who plays a race, and what each has bet, as a journal's events leave it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from derby.referee.colours import shared_out
from derby.referee.events import CardsFound, Created
from derby.referee.names import as_spelt, seat_or_name
from derby.referee.short_bets import Asked, Slip
from engine import Bet, Horse, bets_each


class Seating:
    def __init__(self, created: Created) -> None:
        self.players, self._rules = tuple(map(seat_or_name, created.players)), created.rules
        self.colours = shared_out(self.players, dict(zip(self.players, created.colours, strict=False)))
        self.bets: dict[Slip, Bet] = {}  # so that emptying one moves no other
        self.revealed = False
        self.short = False  # only the cards that decide the winner are entered
        self.answered: list[Asked] = []  # the questions of the short bets

    @property
    def slips(self) -> dict[Horse, Slip]:
        """The bet that each colour's cards make."""
        most = bets_each(len(self.players), self._rules)
        return {colour: (player, n % most) for player, own in self.colours.items() for n, colour in enumerate(own)}

    def show(self, bets: Iterable[Bet], in_full: bool) -> None:
        held: Counter[str] = Counter()
        self.bets = {}
        for bet in with_names_as_spelt(bets, self.players):
            self.bets[bet.player, held[bet.player]] = bet
            held[bet.player] += 1
        self.short = not in_full

    def place(self, bet: Bet, number: int) -> None:
        self._put(bet, number)
        self.short, self.answered = False, []

    def find(self, found: CardsFound) -> None:
        chosen = {slip for colour, slip in self.slips.items() if colour in found.colours}
        for slip in self.slips.values():
            picks = list(self.bets.get(slip, Bet(slip[0])).picks)
            if slip in chosen or picks[found.place - 1] == found.horse:
                picks[found.place - 1] = found.horse if slip in chosen else None
                self._put(Bet(slip[0], *picks), slip[1])
        self.short = True
        self.answered = self.answered[: found.step] + [(found.place, found.horse)] * found.complete

    def seat(self, players: tuple[str, ...]) -> dict[str, str]:
        """Gives the new name of each earlier player who is still at the table."""
        players = tuple(map(seat_or_name, players))
        names = new_names(self.players or tuple(dict.fromkeys(player for player, _ in self.bets)), players)
        self.answered = self.answered if len(names) == len(self.players) == len(players) else []
        self.players = players
        self.colours = shared_out(players, {names[old]: own for old, own in self.colours.items() if old in names})
        self.bets = {
            (names[player], number): replace(bet, player=names[player])
            for (player, number), bet in self.bets.items()
            if player in names and number < bets_each(len(players), self._rules)
        }
        return names

    def _put(self, bet: Bet, number: int) -> None:
        self.bets[bet.player, number] = replace(bet, player=seat_or_name(bet.player))
        if not any(bet.picks):
            del self.bets[bet.player, number]


def new_names(earlier: Sequence[str], players: Sequence[str]) -> dict[str, str]:
    """Newcomers who take the place of as many leavers are the same people, renamed."""
    names = {old: new for old in earlier if (new := as_spelt(old, players))}
    left, came = [old for old in earlier if old not in names], [new for new in players if new not in names.values()]
    return names | dict(zip(left, came, strict=True)) if len(left) == len(came) else names


def with_names_as_spelt(bets: Iterable[Bet], players: Sequence[str]) -> tuple[Bet, ...]:
    """Each person's bets under one spelling: that in the list of players, or else that of their first bet."""
    known, spelt = list(players), []
    for bet in bets:
        name = as_spelt(bet.player, known)
        known += [bet.player] if name is None else []
        spelt.append(bet if name is None else replace(bet, player=name))
    return tuple(spelt)

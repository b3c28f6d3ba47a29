"""What can be said of a race afterwards: who was likely to win, when that changed, and who fouled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from derby.journal.summary import Summary
from derby.language import _, percent
from derby.referee.race import Race, count_fouls
from derby.replay import words
from derby.replay.progress import Progress, reporting
from engine import HORSES, Card, Horse, HouseRules, Positions, turns_in_a_deal, win_chances

Chances = dict[Horse, float]


@dataclass(frozen=True)
class TurningPoint:
    number: int
    horse: Horse
    before: float
    after: float

    @property
    def sentence(self) -> str:
        return _("Turn {turn} took {horse}'s chance from {before} to {after}.").format(
            turn=self.number, horse=self.horse, before=percent(self.before), after=percent(self.after)
        )


@dataclass(frozen=True)
class Conduct:
    player: str
    turns: int
    standing: int
    repaired: int


def title(race: Race) -> str:
    return race.name if race.named else words.when(race)


def headline(race: Race | Summary) -> str:
    """The person who won, or else the horse."""
    return (words.winners(race) if race.winners else words.outcome(race)).rstrip(".。")


def chances_by_turn(race: Race, progress: Progress | None = None) -> list[Chances]:
    """Each horse's chance of winning at the start, then after each turn.

    A record that lists no deck is played out with the cards that it shows. Ending a race early changes no chance:
    that was the players' doing, and not the last turn's.
    """
    deck = race.deck or tuple(dict.fromkeys(turn.card for turn in race.turns if turn.card))
    per_deal = turns_in_a_deal(len(race.players), len(deck))
    put_away = len(deck) - per_deal
    unseen, played = list(deck), 0

    def chances(positions: Positions, ranking: Sequence[Horse]) -> Chances:
        if ranking:
            return {horse: float(horse == ranking[0]) for horse in HORSES}
        spaces = tuple(positions[horse] for horse in HORSES)
        return _simulated(spaces, race.finish, tuple(unseen), deck, race.rules, put_away)

    found = [chances(race.start, race.start_ranking)]
    for turn in reporting(race.turns, progress):
        if played == per_deal:
            unseen, played = list(deck), 0
        played += 1
        if turn.card in unseen:
            unseen.remove(turn.card)
        found.append(chances(turn.positions, turn.ranking))
    return found


def turning_point(chances: Sequence[Chances]) -> TurningPoint | None:
    """The turn that did most for the winner or, if no horse came home, for the favourite."""
    horse = max(HORSES, key=chances[-1].__getitem__)
    points = [TurningPoint(n, horse, chances[n - 1][horse], chances[n][horse]) for n in range(1, len(chances))]
    return max((p for p in points if p.after > p.before), key=lambda p: p.after - p.before, default=None)


def fouls_by_player(race: Race) -> list[Conduct]:
    """In seating order. A race without names has one row, for the whole table."""
    rows = []
    for player in dict.fromkeys(race.players) or (None,):
        turns = [turn for turn in race.turns if turn.player == player]
        rows.append(Conduct(player or _("Everyone"), len(turns), *count_fouls(turns)))
    return rows


@lru_cache(maxsize=1024)  # the view asks again with every step through a replay
def _simulated(
    spaces: tuple[int, ...], finish: int, unseen: tuple[Card, ...], deck: tuple[Card, ...], rules: HouseRules, away: int
) -> Chances:
    return win_chances(dict(zip(HORSES, spaces, strict=True)), finish, unseen, deck, rules, put_away=away)

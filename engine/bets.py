"""Bets, and who wins with them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.dealing import MAX_PLAYERS, MIN_PLAYERS, deal_for
from engine.errors import RuleError
from engine.horses import Horse
from engine.house_rules import DEFAULT_RULES, HouseRules
from engine.messages import N_, listing
from engine.ranking import ordinal

_PLACES = (N_("first"), N_("second"), N_("third"))
_Score = tuple[bool, ...]  # whether first, second and third count, compared in that order


@dataclass(frozen=True)
class Bet:
    """Any place may be left out. The bluff card means nothing, so it is not recorded."""

    player: str
    first: Horse | None = None
    second: Horse | None = None
    third: Horse | None = None

    @property
    def picks(self) -> tuple[Horse | None, Horse | None, Horse | None]:
        return self.first, self.second, self.third

    def __str__(self) -> str:
        return ", ".join(f"{ordinal(n)} {horse}" for n, horse in enumerate(self.picks, 1) if horse) or "no horse"


@dataclass(frozen=True)
class BetFate:
    bet: Bet
    won: bool
    sentence: str  # never holds a player's name


def bets_each(players: int, rules: HouseRules = DEFAULT_RULES) -> int:
    """A player may bet once with each colour held. With the number of players unknown, the most there can be."""
    if rules.one_bet_each:
        return 1
    return deal_for(players if MIN_PLAYERS <= players <= MAX_PLAYERS else MIN_PLAYERS).colours_each


def check_bets(bets: Sequence[Bet], players: int, rules: HouseRules = DEFAULT_RULES) -> None:
    allowed = bets_each(players, rules)
    for player, count in Counter(bet.player for bet in bets).items():
        if count > allowed:
            too_many = N_("{player} has {count} bets, but a player may have only {number}")
            raise RuleError(too_many.format(player=player, count=count, number=allowed))


def settle_bets(
    bets: Sequence[Bet], places: Mapping[Horse, int], rules: HouseRules = DEFAULT_RULES
) -> tuple[BetFate, ...]:
    """Each bet's fate, given every horse's final place."""
    scores = [_score(bet, places, rules) for bet in bets]
    best = max(scores, default=())
    shared = len({bet.player for bet, score in zip(bets, scores, strict=True) if score == best}) > 1
    return tuple(
        BetFate(bet, any(score) and score == best, _explain(bet, score, best, shared, places))
        for bet, score in zip(bets, scores, strict=True)
    )


def winners(fates: Sequence[BetFate]) -> tuple[str, ...]:
    """A player's best bet counts. Equal best bets share the win; with no bet left, nobody wins."""
    return tuple(dict.fromkeys(fate.bet.player for fate in fates if fate.won))


def _score(bet: Bet, places: Mapping[Horse, int], rules: HouseRules) -> _Score:
    first, second, third = (horse is not None and places[horse] == n for n, horse in enumerate(bet.picks, 1))
    # A wrong first place is worth nothing, whatever else was right.
    if bet.first and not first:
        return False, False, False
    if rules.third_needs_second and bet.second and not second:
        third = False
    return first, second, third


def _explain(bet: Bet, score: _Score, best: _Score, shared: bool, places: Mapping[Horse, int]) -> str:
    if bet.first and not score[0]:
        wrong_winner = N_("Out: it names {horse} to win, and {horse} came {rank}.")
        return wrong_winner.format(horse=bet.first, rank=ordinal(places[bet.first]))
    struck = bet.third is not None and places[bet.third] == 3 and not score[2]
    right = [place for place, counts in zip(_PLACES, score, strict=True) if counts]
    if not right:
        fate = N_("Out.") if struck else N_("Out: it has nothing right.")
    elif score == best:
        fate = N_("Shares the win, with {places} place right.") if shared else N_("Wins, with {places} place right.")
        fate = fate.format(places=listing(right))
    else:
        decider = next(place for place, ours, theirs in zip(_PLACES, score, best, strict=True) if theirs and not ours)
        fate = N_("Has {places} place right, but is beaten by a bet with {decider} place right.")
        fate = fate.format(places=listing(right), decider=decider)
    return listing((fate, N_("Its right third counts for nothing after a wrong second.")), " ") if struck else fate

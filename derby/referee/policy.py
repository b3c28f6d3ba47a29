"""The one place that decides: call a foul, ask, or stay silent."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import ne
from typing import TypeAlias

import numpy as np

from derby.referee import questions
from derby.referee.hypothesis import Account, Hypothesis, Play, blamed
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import CARD_HORSES, Moves
from derby.referee.race import Question, Turn
from engine import Card, Foul, FoulKind, Horse

CALL, UPHOLD = 0.99, 0.6  # the probability that a foul needs to be called, and any verdict to stay on show
MISCHARGED = 0.04  # chance that may go to other fouls of the same turn, if some foul is thrice as sure as a call needs
SURE = 0.9  # a fair turn's best account needs this, or it is asked about
ONE_FOUL, UNFORESEEN = 8.0, 21.0  # costs: of a turn with a plain foul, and of something that the model lacks
GUESS = 0.5  # the most that a turn gets if it rests on a horse that nobody has seen there, or a foul in a long gap
AT_THE_END_S = 1.0  # of a turn: too little to move a horse in
MOST_FOULS = 2  # and horses too many. More in one turn are likelier a wrong card, a missed turn or a jolted table
# Seconds for which a foul must have stood, with no hand at work and with some: the hand may be about to put it right.
CONFIRM_S, CONFIRM_BUSY_S = 0.3, 2.5
# Seconds without news before a question is put: about what was seen, and about a card that may yet be laid.
ASK_AFTER_S, CARD_TO_FOLLOW_S = 5.0, 12.0

Charge: TypeAlias = tuple[FoulKind, Horse | None]


@dataclass(frozen=True)
class Ruling:
    play: Play
    card: Card | None = None
    open: bool = True
    fouls: tuple[Foul, ...] = ()
    question: Question | None = None
    chance: float = 0.0  # that it is so
    accounts: Sequence[Account] = ()
    held: bool = False  # nothing new may be shown of this turn yet, nor of any after it


def _values(card: Card | None) -> object:
    return card and (frozenset(card.printed), card.phantom)


def _charges(fouls: Iterable[Foul]) -> frozenset[Charge]:
    return frozenset((foul.kind, foul.horse) for foul in fouls)


@dataclass
class Policy:
    moves: Moves
    ranked: bool  # the board has a ranking table
    denied: int = -1  # the look from which a person has said that horses moved with no card were no turn
    doubted: bool = False  # a settled turn is still in question
    waiting: bool = False  # something is held back that the mere passing of time may release
    _standing_since: dict[object, float] = field(default_factory=dict)
    _news: tuple[object, float] = (None, 0.0)
    due_at: float = math.inf  # the second at which it may say something else, with no news

    def rest(self) -> None:
        self.due_at = math.inf

    def rule(
        self,
        histories: list[tuple[float, Hypothesis]],
        seen: Likelihood,
        before: Spaces,
        shown: Sequence[Turn],
        time: float,
        calm_since: float,
        final: bool = False,
    ) -> list[Ruling]:
        """On the turns of the likeliest history. `before` is the table as the players were last told that it stood.

        `shown` are the turns that they have been told of since.
        """
        on_show: set[object] = {(turn.card, (f.kind, f.horse)) for turn in shown for f in turn.standing}
        on_show |= {(turn.card, tuple(turn.positions.values())) for turn in shown if turn.complete and not turn.unsure}
        plays = every_play = histories[0][1].plays
        news = [(play.odds.since, play.after) for play in plays[-2:]]
        self._news = self._news if news == self._news[0] else (news, time)
        quiet_s = time - self._news[1] + 1e-6
        patience = min((self._news[1] + s for s in (ASK_AFTER_S, CARD_TO_FOLLOW_S) if quiet_s < s), default=math.inf)
        if plays and plays[-1].open and not self._is_a_turn(plays[-1], quiet_s, final):
            plays = plays[:-1]
        standing, self._standing_since, self.waiting = self._standing_since, {}, len(plays) < len(every_play)
        self.due_at = patience if self.waiting else math.inf
        rulings, doubted = [], seen.first if self.doubted else None
        for index, play in enumerate(plays):
            later = plays[index + 1 :]
            ruling = self._likeliest(play, before, closed=final or bool(later) or histories[0][1].cleared)
            card, fouls, charges = ruling.card, ruling.fouls, _charges(ruling.fouls)
            accounts = _accounts(histories, play)
            chance = self._chance(accounts, card, play.after, charges)
            told = all((card, each) in on_show for each in charges or [play.after])
            guessed = not (told and fouls) and self._guessed(seen, ruling, before, doubted)
            chance = min(chance * _foreseen(plays[: index + 1]), GUESS if guessed else 1)
            following = later if play.odds.landing else every_play[index + 1 :]
            ripe = final or any(self.done(each) for each in following) or quiet_s >= ASK_AFTER_S
            sure = card is not None and chance >= (CALL if fouls else SURE)
            if told:
                sure = chance >= UPHOLD
            elif fouls and sure and not final:
                since = self._standing_since[card, charges] = standing.get((card, charges), time)
                if time < (confirmed_at := min(max(since, calm_since) + CONFIRM_S, since + CONFIRM_BUSY_S)):
                    sure, ripe, self.due_at = False, False, confirmed_at
            played_out = not ruling.open or bool(fouls) or self.done(play)
            if sure and not _muddled(ruling, before):
                rulings.append(replace(ruling, chance=chance, accounts=accounts))
            elif ripe and played_out and (final or not later or later[0].after != play.after):
                rulings.append(replace(self._asking(ruling, seen, before, accounts), chance=chance, accounts=accounts))
                doubted = play.ended
            else:
                self.waiting, self.due_at = True, min(self.due_at, patience)
                return [*rulings, Ruling(play, card, held=not ruling.open or card is not None)]
            before = play.after
        return rulings

    def _likeliest(self, play: Play, before: Spaces, closed: bool) -> Ruling:
        """What would be said of a turn if its best account were certain."""
        card = play.cards[0][0]
        fair = play.after in self.moves.legal(card, before)
        if card not in play.odds.sighted and not fair:
            card = None  # a card may be told from fair moves, but nobody is accused on one that was not seen
        closed |= fair and min(play.after) == self.moves.finish
        return Ruling(play, card, not closed, self.moves.fouls(card, before, play.after, closed))

    def _asking(self, ruling: Ruling, seen: Likelihood, before: Spaces, accounts: list[Account]) -> Ruling:
        play, doubt = ruling.play, None if _muddled(ruling, before) else ruling.card
        question = questions.about(self.moves, seen, play, doubt, before, ruling.fouls, accounts)
        named = question.kind != "card" or (play.odds.landing and play.odds.landing.named)
        return Ruling(play, ruling.card if named else None, ruling.open, question=question)

    def _is_a_turn(self, play: Play, quiet_s: float, final: bool) -> bool:
        """Horses that are moved with no card are nobody's turn until all three have moved and no card follows."""
        if play.odds.landing:
            return not (final and play.after == play.before)
        return play.began > self.denied and self.done(play) and (final or quiet_s >= CARD_TO_FOLLOW_S)

    def _guessed(self, seen: Likelihood, ruling: Ruling, before: Spaces, doubted: int | None) -> bool:
        """Does it rest on a horse that was not seen? `doubted` is the look that ended the last turn in question."""
        play = ruling.play
        # One that is lifted off at the finish is never seen again.
        there = seen.stood(play.after, play.began) | (np.equal(play.after, self.moves.finish) & (not self.ranked))
        since = seen.shows[max(play.ended - seen.first, 0) :].any(axis=0)
        if (np.not_equal(before, play.after) & ~there & ~since).any():
            return True
        if not ruling.fouls or play.ended < seen.first:
            return False
        # The beam holds too few of the ways in which hidden horses may have gone to accuse anyone on its word alone.
        # Of a horse that is said to have stayed, a sighting from the start of the turn says nothing.
        lately = seen.look_at(seen.times[play.ended - seen.first] - AT_THE_END_S)
        there &= np.not_equal(before, play.after) | seen.stood(play.after, lately)
        if doubted is not None:
            there &= seen.stood(before, doubted, play.ended)
        return _blind(seen, play) or not there[blamed(ruling.fouls)].all()

    def done(self, play: Play) -> bool:
        all_moved = sum(map(ne, play.before, play.after)) >= CARD_HORSES
        return not play.open or all_moved or play.after in self.moves.legal(play.cards[0][0], play.before)

    def _chance(self, accounts: list[Account], card: Card | None, after: Spaces, charges: frozenset[Charge]) -> float:
        """The probability of these fouls, or with none, of a fair turn that ends just so."""
        exact = some_foul = 0.0
        for chance, theirs, play in accounts:
            if theirs is card or _values(theirs) == _values(card):
                fouls = _charges(self.moves.fouls(theirs, play.before, play.after, not play.open))
                exact += chance * (charges <= fouls if charges else play.after == after and not fouls)
                some_foul += chance * bool(fouls)
        return max(exact, min(some_foul**3, exact + MISCHARGED)) if charges else exact


def _foreseen(plays: Sequence[Play]) -> float:
    """The worse the best account of a turn and of the one before, the likelier that the truth is none of these."""
    strain = plays[-1].cost + sum(max(0, play.cost - ONE_FOUL) for play in plays[-2:-1])
    return 1 / (1 + math.exp(min(strain - UNFORESEEN, 50)))


def _muddled(ruling: Ruling, before: Spaces) -> bool:
    split = any(foul.kind is FoulKind.PHANTOM_SPLIT for foul in ruling.fouls)
    extra = max(sum(map(ne, before, ruling.play.after)) - CARD_HORSES, split)
    return len(ruling.fouls) + extra > MOST_FOULS


def _blind(seen: Likelihood, play: Play) -> bool:
    """Did horses move in a gap long enough for anything to have happened?"""
    gaps = (look for look in seen.long_gaps if play.began <= look <= play.ended)
    moved = np.not_equal(play.before, play.after)
    return any((moved & ~seen.stood(play.after, play.began, gap) & ~seen.stood(play.before, gap)).any() for gap in gaps)


def _accounts(histories: list[tuple[float, Hypothesis]], play: Play) -> list[Account]:
    """The same turn in every history."""

    def distance(other: Play) -> int:
        horses = sum(map(ne, zip(play.before, play.after, strict=True), zip(other.before, other.after, strict=True)))
        return horses + 4 * (other.cards[0][0] != play.cards[0][0]) + (other.odds is not play.odds)

    weights: dict[int, tuple[float, Play]] = {}
    for weight, history in histories:
        if history.plays:
            rival = play if any(each is play for each in history.plays) else min(history.plays, key=distance)
            weights[id(rival)] = weights.get(id(rival), (0.0,))[0] + weight, rival
    return [(weight * share, card, rival) for weight, rival in weights.values() for card, share in rival.cards]

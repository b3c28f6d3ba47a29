"""The one place that decides: call a foul, ask, or stay silent."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import ne
from typing import TypeAlias

from derby.referee import questions
from derby.referee.hypothesis import Account, Hypothesis, Play
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import CARD_HORSES, Moves
from derby.referee.race import Question, Turn
from derby.referee.vetoes import VETOES, Case
from engine import Card, Foul, FoulKind, Horse

CALL, UPHOLD = 0.99, 0.6  # the probability that a foul or a place needs, and any verdict to stay on show
MISCHARGED = 0.04  # chance that may go to other fouls of the same turn, if some foul is thrice as sure as a call needs
SURE = 0.9  # a fair turn's best account needs this, or it is asked about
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
    lifted_off: int | None  # the finish, if the board has no ranking table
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
            accounts, previous = _accounts(histories, play), plays[index - 1] if index else None
            told = all((card, each) in on_show for each in charges or [play.after])
            case = Case(seen, play, previous, before, fouls, told and bool(fouls), doubted, self.lifted_off)
            left = math.prod(veto(case) for veto in VETOES.values())
            ruling = replace(ruling, chance=left * self._chance(accounts, card, play.after, charges), accounts=accounts)
            following = later if play.odds.landing else every_play[index + 1 :]
            ripe = final or any(self.done(each) for each in following) or quiet_s >= ASK_AFTER_S
            sure = card is not None and ruling.chance >= (CALL if fouls else SURE) and self._placed(accounts, play)
            if told:
                sure = ruling.chance >= UPHOLD
            elif fouls and sure and not final:
                since = self._standing_since[card, charges] = standing.get((card, charges), time)
                if time < (confirmed_at := min(max(since, calm_since) + CONFIRM_S, since + CONFIRM_BUSY_S)):
                    sure, ripe, self.due_at = False, False, confirmed_at
            played_out = not ruling.open or bool(fouls) or self.done(play)
            if sure:
                rulings.append(ruling)
            elif ripe and played_out and (final or not later or later[0].after != play.after):
                rulings.append(self._asking(ruling, seen, before, card if left else None))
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

    def _asking(self, ruling: Ruling, seen: Likelihood, before: Spaces, card: Card | None) -> Ruling:
        """`card` is None if it is in doubt anyway."""
        play = ruling.play
        question = questions.about(self.moves, seen, play, card, before, ruling.fouls, ruling.accounts)
        named = question.kind != "card" or (play.odds.landing and play.odds.landing.named)
        return replace(ruling, card=ruling.card if named else None, fouls=(), question=question)

    def _is_a_turn(self, play: Play, quiet_s: float, final: bool) -> bool:
        """Horses that are moved with no card are nobody's turn until all three have moved and no card follows."""
        if play.odds.landing:
            return not (final and play.after == play.before)
        return play.began > self.denied and self.done(play) and (final or quiet_s >= CARD_TO_FOLLOW_S)

    def _placed(self, accounts: list[Account], play: Play) -> bool:
        """Is it as sure as a foul must be that just these horses are home?"""

        def home(play: Play) -> list[bool]:
            return [space == self.moves.finish for space in play.after]

        return sum(chance for chance, _, rival in accounts if home(rival) != home(play)) <= 1 - CALL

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

"""The one place that decides: call a foul, ask, or stay silent."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import ne
from typing import TypeAlias

from derby.referee import questions, vetoes
from derby.referee.lattice import Beliefs
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import CARD_HORSES, Moves
from derby.referee.play import Account, Play
from derby.referee.race import Question, Turn, same_values
from engine import HORSES, Card, Foul, FoulKind, Horse

CALL, UPHOLD = 0.99, 0.6  # the probability that a foul or a place needs, and any verdict to stay on show
CERTAIN, THESE_FOULS = 0.997, 0.95  # a foul is also called if there is one so surely, and it is so likely this one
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
    any_foul: float = 0.0  # the chance that some foul was made with this card
    accounts: Sequence[Account] = ()
    held: bool = False  # nothing new may be shown of this turn yet, nor of any after it


def _charges(fouls: Iterable[Foul]) -> frozenset[Charge]:
    return frozenset((foul.kind, foul.horse) for foul in fouls)


@dataclass
class Policy:
    moves: Moves
    lifted_off: int | None  # the finish, if the board has no ranking table
    denied: int = -1  # the look from which a person has said that horses moved with no card were no turn
    waiting: bool = False  # something is held back that the mere passing of time may release
    _standing_since: dict[object, float] = field(default_factory=dict)
    _news: tuple[object, float] = (None, 0.0)
    due_at: float = math.inf  # the second at which it may say something else, with no news

    @property
    def about_to_call(self) -> bool:
        return bool(self._standing_since)

    def rest(self) -> None:
        self.due_at = math.inf

    def rule(
        self,
        beliefs: Beliefs,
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
        plays = every_play = beliefs.plays
        news = [(play.odds.since, play.after) for play in plays[-2:]]
        self._news = self._news if news == self._news[0] else (news, time)
        quiet_s = time - self._news[1] + 1e-6
        patience = min((self._news[1] + s for s in (ASK_AFTER_S, CARD_TO_FOLLOW_S) if quiet_s < s), default=math.inf)
        if plays and plays[-1].open and not self._is_a_turn(plays[-1], quiet_s, final):
            plays = plays[:-1]
        standing, self._standing_since, self.waiting = self._standing_since, {}, len(plays) < len(every_play)
        self.due_at = patience if self.waiting else math.inf
        rulings = []
        for index, (play, accounts) in enumerate(zip(plays, beliefs.accounts, strict=False)):
            later = plays[index + 1 :]
            ruling = self._likeliest(play, accounts, before, closed=final or bool(later) or beliefs.cleared)
            card, charges = ruling.card, _charges(ruling.fouls)
            told = all((card, each) in on_show for each in charges or [play.after])
            sure = self._is_sure(ruling, seen, before, told)
            following = later if play.odds.landing else every_play[index + 1 :]
            ripe = final or any(self.done(each) for each in following) or quiet_s >= ASK_AFTER_S
            if charges and sure and not (told or final):
                since = self._standing_since[card, charges] = standing.get((card, charges), time)
                if time < (confirmed_at := min(max(since, calm_since) + CONFIRM_S, since + CONFIRM_BUSY_S)):
                    sure, ripe, self.due_at = False, False, confirmed_at
            played_out = not ruling.open or bool(charges) or self.done(play)
            if sure:
                rulings.append(ruling)
            elif ripe and played_out and (final or not later or later[0].after != play.after):
                rulings.append(self._asking(ruling, seen, before))
            else:
                self.waiting, self.due_at = True, min(self.due_at, patience)
                return [*rulings, Ruling(play, card, held=not ruling.open or card is not None)]
            before = play.after
        return rulings

    def _likeliest(self, play: Play, accounts: Sequence[Account], before: Spaces, closed: bool) -> Ruling:
        """A turn's best account. Its chance is that of these fouls or, with none, of a fair turn that ends just so."""
        card = play.cards[0][0]
        fair = play.after in self.moves.legal(card, before)
        if card not in play.odds.sighted and not fair:
            card = None  # a card may be told from fair moves, but nobody is accused on one that was not seen
        closed |= fair and min(play.after) == self.moves.finish
        charges, total, any_foul = _charges(fouls := self.moves.fouls(card, before, play.after, closed)), 0.0, 0.0
        for chance, theirs, rival in accounts:
            if card and theirs and same_values(theirs, card):
                its = _charges(self.moves.fouls(theirs, rival.before, rival.after, not rival.open))
                total += chance * (charges <= its if charges else rival.after == play.after and not its)
                any_foul += chance * bool(its)
        return Ruling(play, card, not closed, fouls, chance=total, any_foul=any_foul, accounts=accounts)

    def _is_sure(self, ruling: Ruling, seen: Likelihood, before: Spaces, told: bool) -> bool:
        """`told`: the players have been shown this verdict already."""
        play, finish = ruling.play, self.moves.finish
        if told and ruling.fouls:  # a horse that is hidden since is no reason to take the call back
            return ruling.chance >= UPHOLD
        if vetoes.unseen_move(seen, play, before, self.lifted_off):
            return False
        if ruling.fouls and (vetoes.in_a_gap(seen, play) or vetoes.second_piece(seen, play)):
            return False
        if told:
            return ruling.chance >= UPHOLD
        # Which horses are home must be as sure as a foul, but for those that show on the ranking table.
        stays = (seen.stay(seen.looks[-1], horse) for horse in range(len(HORSES)))
        unranked = [horse for horse, stay in enumerate(stays) if not stay or stay.latest.slot is None]
        misplaced = sum(
            chance
            for chance, _, rival in ruling.accounts
            if any((rival.after[horse] == finish) != (play.after[horse] == finish) for horse in unranked)
        )
        needed = SURE if not ruling.fouls else THESE_FOULS if ruling.any_foul >= CERTAIN else CALL
        return ruling.chance >= needed and misplaced <= 1 - CALL

    def _asking(self, ruling: Ruling, seen: Likelihood, before: Spaces) -> Ruling:
        play = ruling.play
        question = questions.about(self.moves, seen, play, ruling.card, before, ruling.fouls, ruling.accounts)
        named = question.kind != "card" or (play.odds.landing and play.odds.landing.named)
        return replace(ruling, card=ruling.card if named else None, fouls=(), question=question)

    def _is_a_turn(self, play: Play, quiet_s: float, final: bool) -> bool:
        """Horses that are moved with no card are nobody's turn until all three have moved and no card follows."""
        if play.odds.landing:
            return not (final and play.after == play.before)
        return play.began > self.denied and self.done(play) and (final or quiet_s >= CARD_TO_FOLLOW_S)

    def done(self, play: Play) -> bool:
        all_moved = sum(map(ne, play.before, play.after)) >= CARD_HORSES
        return not play.open or all_moved or play.after in self.moves.legal(play.cards[0][0], play.before)

"""Judging a turn by each horse's net change, and saying how to put it right."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from engine.cards import Card, Move
from engine.horses import Horse, Positions, Target
from engine.house_rules import DEFAULT_RULES, HouseRules
from engine.messages import N_, listing
from engine.moves import landing, phantom_choices, phantom_may_lapse


class FoulKind(StrEnum):
    PHANTOM_ON_CARD_HORSE = "phantom_on_card_horse"
    PHANTOM_SKIPPED = "phantom_skipped"
    PHANTOM_WRONG_DISTANCE = "phantom_wrong_distance"
    PHANTOM_SPLIT = "phantom_split"
    WRONG_DISTANCE = "wrong_distance"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    FoulKind.PHANTOM_ON_CARD_HORSE: N_("Phantom on a card horse"),
    FoulKind.PHANTOM_SKIPPED: N_("Phantom skipped"),
    FoulKind.PHANTOM_WRONG_DISTANCE: N_("Phantom's distance wrong"),
    FoulKind.PHANTOM_SPLIT: N_("Phantom split"),
    FoulKind.WRONG_DISTANCE: N_("Wrong distance"),
}
_ON_THE_CARD = N_("{horse} is on this card, so it can't take the phantom's {steps}.", "on_the_card")
_SKIPPED = N_("No horse took the phantom's {steps}.", "skipped")
_BOTH_MOVED = N_("{horses} both moved, but the phantom's {steps} goes to one horse.", "both_moved")
_ALL_MOVED = N_("{horses} all moved, but the phantom's {steps} goes to one horse.", "all_moved")
_ALREADY_HOME = N_("{horse} had already finished.", "already_home")
# Each for a horse on the card, and for the phantom's.
_FINISHED_EARLY = (
    N_("{horse} finished from {steps} away, but the card says {number}.", "finished_early"),
    N_("{horse} finished from {steps} away, but the phantom's number is {number}.", "phantom_finished_early"),
)
_STOOD_STILL = (
    N_("{horse} did not move, but the card says {number}.", "stood_still"),
    N_("{horse} did not move, but the phantom's number is {number}.", "phantom_stood_still"),
)
_MOVED = (
    N_("{horse} moved {steps}, but the card says {number}.", "moved"),
    N_("{horse} moved {steps}, but the phantom's number is {number}.", "phantom_moved"),
)
_MOVED_BACK = (
    N_("{horse} moved back {steps}, but the card says {number}.", "moved_back"),
    N_("{horse} moved back {steps}, but the phantom's number is {number}.", "phantom_moved_back"),
)


@dataclass(frozen=True)
class Foul:
    """To repair it, put every horse of `targets` on its space, then make any one of the `choices`."""

    kind: FoulKind
    horse: Horse | None
    reason: str
    repair: str
    corrected: bool = False
    targets: tuple[Target, ...] = ()
    choices: tuple[Target, ...] = ()


def judge_turn(
    card: Card, before: Positions, after: Positions, finish: int, rules: HouseRules = DEFAULT_RULES
) -> tuple[Foul, ...]:
    """The fewest fouls that explain a finished turn. None if it was legal."""
    return _TurnCheck(card, before, after, finish, rules, turn_over=True).fouls()


def fouls_so_far(
    card: Card, before: Positions, now: Positions, finish: int, rules: HouseRules = DEFAULT_RULES
) -> tuple[Foul, ...]:
    """The fouls in a turn still being played: a move that is only short may yet be completed, so it is none."""
    return _TurnCheck(card, before, now, finish, rules, turn_over=False).fouls()


@dataclass(frozen=True)
class _TurnCheck:
    card: Card
    before: Positions
    now: Positions
    finish: int
    rules: HouseRules
    turn_over: bool

    def fouls(self) -> tuple[Foul, ...]:
        wrong = [move for move in self.card.printed if self._is_wrong(move.horse, move.steps)]
        moved = [horse for horse in self.card.others if self.now[horse] != self.before[horse]]
        phantom: Foul | None = None
        if len(moved) > 1:
            phantom = self._split(moved)
        elif moved:
            if self._is_wrong(moved[0], self.card.phantom):
                phantom = self._phantom_wrong_distance(moved[0])
        elif greedy := next((move for move in wrong if self._took_phantom(move)), None):
            # One foul explains both the horse that went too far and the phantom that nobody else took.
            wrong.remove(greedy)
            phantom = self._on_card_horse(greedy)
        elif self.turn_over and self._phantom_due():
            phantom = self._skipped()
        return (*map(self._wrong_distance, wrong), *([phantom] if phantom else []))

    def _landing(self, horse: Horse, steps: int) -> int:
        return landing(self.before[horse], steps, self.finish)

    def _is_wrong(self, horse: Horse, steps: int) -> bool:
        right = self._landing(horse, steps)
        return not (right if self.turn_over else self.before[horse]) <= self.now[horse] <= right

    def _took_phantom(self, move: Move) -> bool:
        return self.now[move.horse] == self._landing(move.horse, move.steps + self.card.phantom)

    def _phantom_due(self) -> tuple[Target, ...]:
        """The choices, if the phantom has to be given to a running horse."""
        if phantom_may_lapse(self.card, self.before, self.finish, self.rules):
            return ()
        return phantom_choices(self.card, self.before, self.finish)

    def _wrong_distance(self, move: Move) -> Foul:
        reason = self._went(move.horse, move.steps)
        target = Target(move.horse, self._landing(move.horse, move.steps))
        return self._foul(FoulKind.WRONG_DISTANCE, move.horse, reason, [target])

    def _on_card_horse(self, move: Move) -> Foul:
        reason = _ON_THE_CARD.format(horse=move.horse, steps=self.card.phantom)
        target = Target(move.horse, self._landing(move.horse, move.steps))
        return self._foul(FoulKind.PHANTOM_ON_CARD_HORSE, move.horse, reason, [target], self._phantom_due())

    def _skipped(self) -> Foul:
        reason = _SKIPPED.format(steps=self.card.phantom)
        return self._foul(FoulKind.PHANTOM_SKIPPED, None, reason, [], self._phantom_due())

    def _phantom_wrong_distance(self, horse: Horse) -> Foul:
        reason = self._went(horse, self.card.phantom)
        target = Target(horse, self._landing(horse, self.card.phantom))
        choices = self._phantom_due() if self.before[horse] >= self.finish else ()
        return self._foul(FoulKind.PHANTOM_WRONG_DISTANCE, horse, reason, [target], choices)

    def _split(self, moved: list[Horse]) -> Foul:
        reason = (_BOTH_MOVED if len(moved) == 2 else _ALL_MOVED).format(horses=listing(moved), steps=self.card.phantom)
        # If exactly one of them went the phantom's distance, that was surely the move that was meant.
        right = [horse for horse in moved if self.now[horse] == self._landing(horse, self.card.phantom)]
        kept = right[0] if len(right) == 1 else None
        targets = [Target(horse, self.before[horse]) for horse in moved if horse != kept]
        return self._foul(FoulKind.PHANTOM_SPLIT, None, reason, targets, () if kept else self._phantom_due())

    def _went(self, horse: Horse, number: int) -> str:
        steps = self.now[horse] - self.before[horse]
        if self.before[horse] >= self.finish:
            return _ALREADY_HOME.format(horse=horse)
        went = _STOOD_STILL if steps == 0 else _MOVED if steps > 0 else _MOVED_BACK
        reason = (_FINISHED_EARLY if self.now[horse] >= self.finish else went)[horse in self.card.others]
        return reason.format(horse=horse, steps=abs(steps), number=number)

    def _foul(
        self,
        kind: FoulKind,
        horse: Horse | None,
        reason: str,
        targets: Iterable[Target],
        choices: tuple[Target, ...] = (),
    ) -> Foul:
        targets = tuple(targets)
        steps = [self._put(target) for target in targets]
        if choices:
            horses = listing((choice.horse for choice in choices), "or")
            steps.append(N_("move {horses} {steps}").format(horses=horses, steps=self.card.phantom))
        *most, last = steps
        repair = N_("{actions} and {last}").format(actions=listing(most, ","), last=last) if most else last
        return Foul(kind, horse, reason, N_("{actions}.").format(actions=repair), targets=targets, choices=choices)

    def _put(self, target: Target) -> str:
        horse, space = target
        if space < self.now[horse]:
            step = N_("put {horse} back on {space}") if space else N_("put {horse} back on the start")
        else:
            step = N_("move {horse} on to the finish") if space == self.finish else N_("move {horse} on to {space}")
        return step.format(horse=horse, space=space)

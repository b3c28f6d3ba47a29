"""What players do with a card, in the game's terms: fair turns, fouls, and the detours on the way."""

from collections.abc import Iterator
from dataclasses import dataclass

from numpy.random import Generator

from engine import Card, FoulKind, Horse, Positions, judge_turn, legal_outcomes
from tools.simulator.artwork.ink import pick


@dataclass(frozen=True)
class Step:
    """One horse is picked up and put down on a space."""

    horse: Horse
    space: int


def steps_between(before: Positions, after: Positions, rng: Generator) -> list[Step]:
    """One step for each horse that has to move, in any order."""
    steps = [Step(horse, space) for horse, space in after.items() if space != before[horse]]
    return [steps[index] for index in rng.permutation(len(steps))]


def fair_outcome(card: Card, before: Positions, finish: int, rng: Generator) -> dict[Horse, int]:
    return pick(rng, legal_outcomes(card, before, finish))


def foul_outcome(card: Card, before: Positions, finish: int, kind: FoulKind, rng: Generator) -> dict[Horse, int] | None:
    """Positions that hold just that foul, or None if the table allows none. No horse finishes by a foul."""
    outcomes = [
        after
        for after in _slips(card, before, fair_outcome(card, before, finish, rng), kind)
        if all(space == before[horse] or before[horse] < finish > space >= 0 for horse, space in after.items())
        and [foul.kind for foul in judge_turn(card, before, after, finish)] == [kind]
    ]
    return pick(rng, outcomes) if outcomes else None


def _slips(card: Card, before: Positions, fair: Positions, kind: FoulKind) -> Iterator[dict[Horse, int]]:
    printed = {**fair, **{horse: before[horse] for horse in card.others}}
    if kind is FoulKind.PHANTOM_SKIPPED:
        yield printed
    for move in card.printed:
        if kind is FoulKind.PHANTOM_ON_CARD_HORSE:
            yield {**printed, move.horse: printed[move.horse] + card.phantom}
        elif kind is FoulKind.WRONG_DISTANCE:
            yield from ({**fair, move.horse: fair[move.horse] + slip} for slip in (-1, 1, 2))
    for horse in card.others:
        if kind is FoulKind.PHANTOM_WRONG_DISTANCE:
            yield from ({**printed, horse: before[horse] + card.phantom + slip} for slip in (-1, 1))
        elif kind is FoulKind.PHANTOM_SPLIT:
            for other in card.others:
                yield {**printed, horse: before[horse] + 1, other: before[other] + card.phantom - 1}


def counted_in_two(steps: list[Step], before: Positions, rng: Generator) -> list[Step] | None:
    """The same turn with one horse put down part of the way, if any goes far enough."""
    for index, step in enumerate(steps):
        if step.space - before[step.horse] > 1:
            halfway = Step(step.horse, int(rng.integers(before[step.horse] + 1, step.space)))
            return [*steps[:index], halfway, *steps[index:]]
    return None


def changed_mind(steps: list[Step], card: Card, before: Positions, finish: int, rng: Generator) -> list[Step] | None:
    """The same turn, after the phantom's steps were given to another horse and taken back."""
    moving = {step.horse for step in steps}
    others = [horse for horse in card.others if horse not in moving and before[horse] + card.phantom < finish]
    if not others or not card.phantom:
        return None
    horse = pick(rng, others)
    return [Step(horse, before[horse] + card.phantom), Step(horse, before[horse]), *steps]

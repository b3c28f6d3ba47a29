"""What a card allows, and what is still owed on it."""

from dataclasses import dataclass

from engine.cards import Card, Move
from engine.horses import Horse, Positions, Target
from engine.house_rules import DEFAULT_RULES, HouseRules
from engine.messages import N_, listing


def landing(space: int, steps: int, finish: int) -> int:
    # Reaching or passing the finish finishes, so a finished horse's move lapses.
    return min(space + steps, finish)


def phantom_choices(card: Card, before: Positions, finish: int) -> tuple[Target, ...]:
    """Each running horse that the phantom can move, and where it would land."""
    if card.phantom == 0:
        return ()
    return tuple(Target(h, landing(before[h], card.phantom, finish)) for h in card.others if before[h] < finish)


def phantom_may_lapse(card: Card, before: Positions, finish: int, rules: HouseRules) -> bool:
    # The phantom must go to a running horse if there is one, unless the table lets it be spent on a finished one.
    if not phantom_choices(card, before, finish):
        return True
    return rules.phantom_on_finished and any(before[horse] >= finish for horse in card.others)


def legal_outcomes(
    card: Card, before: Positions, finish: int, rules: HouseRules = DEFAULT_RULES
) -> list[dict[Horse, int]]:
    """Every way the table may stand after this card. There is always at least one."""
    printed = {**before, **{move.horse: landing(before[move.horse], move.steps, finish) for move in card.printed}}
    outcomes = [{**printed, horse: space} for horse, space in phantom_choices(card, before, finish)]
    if phantom_may_lapse(card, before, finish, rules):
        outcomes.append(printed)
    return outcomes


@dataclass(frozen=True)
class Owed:
    """The moves still to be made in a turn. False when the turn could end here."""

    moves: tuple[Move, ...] = ()
    phantom: int = 0  # steps that must still be made
    phantom_horses: tuple[Horse, ...] = ()  # who may take them; also filled where the phantom is optional

    def __bool__(self) -> bool:
        return bool(self.moves or self.phantom)

    @property
    def sentence(self) -> str:
        moves = [str(move) for move in self.moves]
        if not self.phantom:
            return N_("Still to move: {moves}.").format(moves=listing(moves)) if moves else ""
        phantom = {"steps": self.phantom, "horses": listing(self.phantom_horses, "or")}
        if not moves:
            return N_("Still to move: the phantom's {steps} on {horses}.").format(**phantom)
        both = N_("Still to move: {moves} and the phantom's {steps} on {horses}.")
        return both.format(moves=listing(moves, ","), **phantom)


def owed(card: Card, before: Positions, now: Positions, finish: int, rules: HouseRules = DEFAULT_RULES) -> Owed:
    """What is left of the card. A horse that went too far or backwards is a foul's business, not a debt."""

    def left(horse: Horse, steps: int) -> int:
        return max(0, landing(before[horse], steps, finish) - now[horse]) if now[horse] >= before[horse] else 0

    moves = tuple(Move(move.horse, steps) for move in card.printed if (steps := left(move.horse, move.steps)))
    moved = [horse for horse in card.others if now[horse] != before[horse]]
    if not moved:
        horses = tuple(choice.horse for choice in phantom_choices(card, before, finish))
        return Owed(moves, 0 if phantom_may_lapse(card, before, finish, rules) else card.phantom, horses)
    if len(moved) == 1 and (steps := left(moved[0], card.phantom)):
        return Owed(moves, steps, (moved[0],))
    return Owed(moves)

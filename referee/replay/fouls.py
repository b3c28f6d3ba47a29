"""What a foul was and how to put it right, built from its data. In English these are the sentences of `engine`."""

from engine import Card, Foul, FoulKind, Horse, Target
from language import N_, _, capitalised, listed, pgettext, translated
from referee.race import Turn

# By whether the horse ran for the phantom. They are kept in English too, in the record of a foul that was repaired.
_FINISHED_EARLY = (
    N_("{horse} finished from {steps} away, but the card says {number}."),
    N_("{horse} finished from {steps} away, but the phantom's number is {number}."),
)
_STOOD_STILL = (
    N_("{horse} did not move, but the card says {number}."),
    N_("{horse} did not move, but the phantom's number is {number}."),
)
_MOVED = (
    N_("{horse} moved {steps}, but the card says {number}."),
    N_("{horse} moved {steps}, but the phantom's number is {number}."),
)
_MOVED_BACK = (
    N_("{horse} moved back {steps}, but the card says {number}."),
    N_("{horse} moved back {steps}, but the phantom's number is {number}."),
)
_ALREADY_HOME = N_("{horse} had already finished.")
_ON_THE_CARD = N_("{horse} is on this card, so it can't take the phantom's {steps}.")
_SKIPPED = N_("No horse took the phantom's {steps}.")
_BOTH_MOVED = N_("{horses} both moved, but the phantom's {steps} goes to one horse.")
_ALL_MOVED = N_("{horses} all moved, but the phantom's {steps} goes to one horse.")


def reason(turn: Turn, foul: Foul) -> str:
    card = turn.card
    if foul.corrected or card is None:  # the table that it was called on is gone, and only its sentence tells of it
        return translated(foul.reason)
    if foul.kind is FoulKind.PHANTOM_SPLIT:
        moved = [horse for horse in card.others if horse in turn.moves]
        return _(_BOTH_MOVED if len(moved) == 2 else _ALL_MOVED).format(horses=listed(moved), steps=card.phantom)
    if foul.horse is None:
        return _(_SKIPPED).format(steps=card.phantom)
    if foul.kind is FoulKind.PHANTOM_ON_CARD_HORSE:
        return _(_ON_THE_CARD).format(horse=foul.horse, steps=card.phantom)
    return _wrong_distance(turn, card, foul.horse)


def repair(turn: Turn, foul: Foul) -> str:
    """For a foul that stands."""
    steps = [_put(turn, target) for target in foul.targets]
    if foul.choices and turn.card:
        horses = listed((choice.horse for choice in foul.choices), "or")
        steps.append(pgettext("repair", "move {horses} {steps}").format(horses=horses, steps=turn.card.phantom))
    *most, said = steps or [""]
    if most:
        said = pgettext("repair", "{most} and {last}").format(most=listed(most, ","), last=said)
    return said and capitalised(pgettext("repair", "{actions}.").format(actions=said))


def _wrong_distance(turn: Turn, card: Card, horse: Horse) -> str:
    if turn.before[horse] >= turn.finish:
        return _(_ALREADY_HOME).format(horse=horse)
    printed = {move.horse: move.steps for move in card.printed}
    steps = turn.positions[horse] - turn.before[horse]
    went = _MOVED if steps > 0 else _MOVED_BACK if steps < 0 else _STOOD_STILL
    sentence = (_FINISHED_EARLY if turn.positions[horse] >= turn.finish else went)[horse not in printed]
    return _(sentence).format(horse=horse, steps=abs(steps), number=printed.get(horse, card.phantom))


def _put(turn: Turn, target: Target) -> str:
    horse, space = target
    if space == 0:
        clause = pgettext("repair", "put {horse} back on the start")
    elif space == turn.finish:
        clause = pgettext("repair", "move {horse} on to the finish")
    elif space < turn.positions[horse]:
        clause = pgettext("repair", "put {horse} back on {space}")
    else:
        clause = pgettext("repair", "move {horse} on to {space}")
    return clause.format(horse=horse, space=space)

"""What the referee asks instead of ruling. The answers on offer are the runners-up."""

from collections import Counter
from collections.abc import Sequence

from derby.language import stored
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import Moves
from derby.referee.play import Account, Play, blamed
from derby.referee.race import Question, about_the_order
from engine import HORSES, Card, Foul, Horse

MOST_ANSWERS = 4
WORTH_OFFERING = 0.002  # probability


def about(
    moves: Moves,
    seen: Likelihood,
    play: Play,
    card: Card | None,
    before: Spaces,
    fouls: Sequence[Foul],
    accounts: Sequence[Account],
) -> Question:
    """About whatever the likeliest other account differs in. `card` is None if none was seen and none fits."""
    chances = Counter[tuple[Card | None, Spaces]]()
    for chance, theirs, rival in accounts:
        chances.update({(theirs, rival.after): chance})  # type: ignore[dict-item]
    ranked = [account for account, chance in chances.most_common() if chance > WORTH_OFFERING]
    other_card, other_end = next((each for each in ranked if each != (card, play.after)), (card, play.after))
    if card is None or other_card != card:
        landing = play.odds.landing
        offered = [*(each for each, _ in ranked), *(landing.matches if landing else ())]
        glare = landing and landing.glare
        text = stored.GLARE_ON_CARD.format(where=glare) if glare else stored.WHICH_CARD
        return Question("card", text, cards=tuple(dict.fromkeys(filter(None, offered)))[:MOST_ANSWERS])
    amiss, witnessed = blamed(fouls), seen.stood(play.after, play.ended)
    differing = [h for h in range(len(HORSES)) if other_end[h] != play.after[h]]
    row = max(play.ended - seen.first, 0)
    moved = [h for h in range(len(HORSES)) if play.after[h] != before[h]]
    horse = min(differing or amiss or moved or [0], key=lambda h: (witnessed[h], seen.shows[row, h], h not in amiss))
    spaces = [play.after, *(end for _, end in ranked), *moves.legal(card, before), before]
    name = HORSES[horse]
    text = (stored.UNCLEAR_MOVE if seen.shows[row, horse] else stored.HIDDEN_HORSE).format(horse=name)
    offered_spaces = tuple(dict.fromkeys(end[horse] for end in spaces))[:MOST_ANSWERS]
    return Question("position", text, name, spaces=offered_spaces)


def finishing_order(
    seen: Likelihood, play: Play, before: Spaces, finish: int
) -> tuple[tuple[Horse, ...], Question | None]:
    """The order of the horses that finished in a turn, and a question if it can't be told."""
    finished = [h for h in range(len(HORSES)) if before[h] < finish == play.after[h]]
    if len(finished) < 2:
        return tuple(HORSES[h] for h in finished), None
    began, last = max(play.began, seen.first), seen.first + len(seen.times) - 1
    slots: dict[int, int] = {}
    arrived: dict[int, int] = {}
    for horse in finished:
        stays = filter(None, (seen.stay(look, horse) for look in range(last, began - 1, -1)))
        for slot, _ in Counter(stay.latest.slot for stay in stays if stay.latest.slot is not None).most_common(1):
            slots[horse] = slot
        running = (seen.seen[:, horse] >= before[horse]) & (seen.seen[:, horse] < finish)
        arrived[horse] = int(running[: play.ended - seen.first + 1].nonzero()[0].max(initial=-1))
    if len(set(slots.values())) == len(finished):
        return tuple(HORSES[h] for h in sorted(finished, key=slots.__getitem__)), None
    free = range(before.count(finish), before.count(finish) + len(finished))
    placed = {slot: horse for horse, slot in slots.items() if slot in free}
    rest = sorted((horse for horse in finished if horse not in placed.values()), key=arrived.__getitem__)
    known = len({arrived[horse] for horse in rest}) == len(rest)
    order = tuple(HORSES[placed[slot] if slot in placed else rest.pop(0)] for slot in free)
    return order, None if known else about_the_order(order)

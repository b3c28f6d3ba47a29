"""What must hold for any fair play, and for a restart at any moment. Each seed is one described race."""

import random
from functools import partial

import pytest

from engine import HORSES, legal_outcomes
from tests.referee.described import ELSEWHERE, PILE, DescribedTable, random_deck

FINISH, TURNS = 40, 6


def fair_race(seed):
    """The table, its play as small steps, and each turn's card and true end."""
    rng = random.Random(seed)
    deck = random_deck(rng, 12)
    table, steps, truth, now = DescribedTable(FINISH, deck=deck), [], [], dict.fromkeys(HORSES, 0)
    for card in deck[:TURNS]:
        after = rng.choice(legal_outcomes(card, now, FINISH))
        moves = [(horse, after[horse] - now[horse]) for horse in rng.sample(HORSES, 6) if after[horse] > now[horse]]
        early = rng.choice([0, 0, 0, 1, 1, 2, 3])
        late = moves[early:]
        if late and late[0][1] > 1 and rng.random() < 0.25:  # counted out in two
            late = [(late[0][0], 1), (late[0][0], late[0][1] - 1), *late[1:]]
        if not early and rng.random() < 0.2:  # the phantom goes to another horse first, and is taken back
            other = rng.choice([horse for horse in card.others if after[horse] == now[horse]])
            late = [(other, card.phantom), (other, -card.phantom), *late]
        for move in [*moves[:early], None, *late]:
            if move is None:
                steps.append(partial(table.lay, card, rng.choice([PILE, PILE, ELSEWHERE])))
            else:
                steps.append(lambda move=move: table.reach(**dict([move])))
                steps += [lambda: table.leave().wait(0.5)] * (rng.random() < 0.7)
            if rng.random() < 0.15:
                steps.append(partial(lambda seconds: table.leave().wait(seconds), rng.choice([3, 7, 30])))
        steps.append(lambda: table.leave().wait(1))
        truth.append((card, now := after))
    return table, steps, truth


def played(table):
    return [(turn.card, turn.positions) for turn in table.race.turns]


@pytest.mark.parametrize("seed", range(20))
def test_fair_play_never_draws_a_call_whatever_the_order_and_the_pauses(seed):
    table, steps, truth = fair_race(seed)
    for step in steps:
        step()
    table.end()
    assert table.race.calls == ()
    assert played(table) == truth


@pytest.mark.parametrize("corrected", [False, True])
@pytest.mark.parametrize("seed", range(100, 110))
def test_a_restart_at_any_moment_changes_no_settled_turn_and_invents_none(seed, corrected):
    table, steps, truth = fair_race(seed)
    rng = random.Random(seed)
    cut = rng.randrange(len(steps) // 3, len(steps))
    for step in steps[:cut]:
        step()
    if corrected and table.race.turns:
        turn = rng.choice(table.race.turns)
        horse = rng.choice(HORSES)
        table.journal.correct(turn.key, turn.card, {horse: turn.positions[horse]})
        table.wait(rng.choice([0, 1]))
    settled = [turn for turn in table.race.turns if not turn.open]
    table.restart(after=rng.choice([0, 2, 20])).wait(rng.choice([0.25, 6]))
    for step in steps[cut:]:
        step()
    table.end()
    assert list(table.race.turns[: len(settled)]) == settled
    assert (played(table), table.race.calls) == (truth, ())

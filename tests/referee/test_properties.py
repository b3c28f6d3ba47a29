"""What must hold for any fair play, for a restart at any moment, and for Undo. Each seed is one described race."""

import random
from collections import Counter
from functools import partial

import pytest

from derby.record.writer import to_record
from derby.referee.again import referee_again
from derby.ui.race.calls import current_call
from engine import HORSES, legal_outcomes
from tests.referee.described import ELSEWHERE, PILE, DescribedTable, random_deck

FINISH, TURNS = 40, 6


def fair_race(seed, fouls=0.0):
    """The table, its play as small steps, and each turn's card and true end."""
    rng = random.Random(seed)
    deck = random_deck(rng, 12)
    table, steps, truth, now = DescribedTable(FINISH, deck=deck), [], [], dict.fromkeys(HORSES, 0)
    for card in deck[:TURNS]:
        after = rng.choice(legal_outcomes(card, now, FINISH))
        if fouls and rng.random() < fouls:
            after = after | {card.left.horse: after[card.left.horse] + rng.choice([1, card.phantom])}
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


def say_something(table, rng):
    journal, turn, horse = table.journal, rng.choice(table.race.turns), rng.choice(HORSES)
    card = rng.choice(table.race.deck)
    rng.choice(
        [
            lambda: journal.correct(turn.key, card=card),
            lambda: journal.correct(turn.key, positions={horse: turn.positions[horse] + rng.choice([1, 3])}),
            lambda: journal.correct(turn.key, positions=turn.before),
            lambda: journal.remove(turn.key),
            lambda: journal.insert(turn.key, card),
            lambda: journal.correct_start({horse: 2}),
        ]
    )()


def play(seed, say=(), undo=(), restart=()):
    """Before the steps with those numbers. After the last step comes the end, and then one more."""
    table, steps, _ = fair_race(seed, fouls=0.3)
    rng, said = random.Random(seed), 0
    for number, step in enumerate([*steps, table.end, lambda: None]):
        if number in restart:
            table.restart(after=2).wait(0.5)
        if number in say and table.race.turns:
            revision = table.journal.revision
            say_something(table, rng)
            said += table.journal.revision - revision
        for _ in range(said if number in undo else 0):
            table.journal.undo()
        step()
    return table, said


def record(race):
    return to_record(race) | {"id": "", "keys": [turn.key for turn in race.turns]}


@pytest.mark.parametrize("seed", range(200, 216))
@pytest.mark.slow
def test_corrections_with_their_undo_leave_no_trace_however_late_and_across_a_restart(seed):
    rng, count = random.Random(seed), len(fair_race(seed, fouls=0.3)[1])
    say = rng.sample(range(count // 4, count - 2), rng.choice([1, 1, 2, 4]))
    undo = rng.choice([max(say) + 1, rng.randrange(max(say), count), count + 1])
    restart = rng.choice([(), (rng.randrange(min(say), count),)])
    table, said = play(seed, say, [undo], restart)
    assert said and record(table.race) == record(play(seed, restart=restart)[0].race)


@pytest.mark.parametrize("seed", range(300, 306))
@pytest.mark.slow
def test_the_journal_alone_gives_the_same_race_with_its_corrections_and_restarts(seed):
    rng, count = random.Random(seed), len(fair_race(seed, fouls=0.3)[1])
    table, _ = play(seed, rng.sample(range(count // 4, count), 2), restart=rng.sample(range(count), 2))
    again, _ = referee_again(table.journal.events(), table.journal.observations())
    assert record(again) == record(table.race)
    assert "TakenOver" not in {type(event).__name__ for event in table.journal.events()}


@pytest.mark.parametrize("seed", range(400, 406))
@pytest.mark.slow
def test_every_foul_that_is_scored_was_on_show_for_long_enough_to_read(seed):
    table, steps, _ = fair_race(seed, fouls=0.6)
    shown, see = Counter(), table.referee.see

    def see_and_show(frame):
        see(frame)
        shown.update([call.turn.key] if (call := current_call(table.race, frame.time)) else [])

    table.referee.see = see_and_show
    for step in [*steps, lambda: table.wait(30)]:
        step()
    scored = [turn.key for turn in table.race.turns if turn.standing]
    assert scored and min(shown[key] for key in scored) >= 5 * 8  # frames

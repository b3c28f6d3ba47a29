"""The prices of net moves must agree with the engine about what is a foul."""

import random

import numpy as np
import pytest

from derby.referee.cards import CardOdds
from derby.referee.moves import UNFINISHED, Moves
from derby.referee.parameters import FITTED
from engine import HORSES, Card, HouseRules, Move


@pytest.mark.parametrize("rules", [HouseRules(), HouseRules(phantom_on_finished=True)])
@pytest.mark.parametrize("closed", [True, False])
def test_a_move_costs_as_much_as_a_foul_just_when_the_engine_finds_one(rules, closed):
    rng, moves = random.Random(1), Moves(9, rules, FITTED)
    fair = 0
    for _ in range(1500):
        left, right = rng.sample(HORSES, 2)
        card = Card(None, Move(left, rng.randint(1, 3)), rng.randint(1, 3), Move(right, rng.randint(1, 3)))
        before = tuple(rng.choice([0, 3, 7, 8, 9]) for _ in HORSES)
        after = tuple(
            min(9, max(0, s + rng.choice([0] * 9 + [-1, 1, 2]))) for s in rng.choice(moves.legal(card, before))
        )
        cost = moves.costs(CardOdds({card: 0.0}), before, np.array([after]), closed)[0][0, 0]
        if moves.fouls(card, before, after, closed):
            assert cost >= FITTED.on_card_horse, (card, before, after)
        elif after in moves.legal(card, before) and after != before:
            fair += 1
            assert cost == pytest.approx(np.log(len(moves.legal(card, before)))), (card, before, after)
        elif after != before:
            assert cost <= np.log(5) + UNFINISHED + 3 * FITTED.part_way
    assert fair > 200

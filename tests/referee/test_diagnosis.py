import pytest

from derby.observe.observations import Landing, Look
from derby.observe.readiness import Advice
from derby.referee import diagnosis
from tests.referee.described import RED, Piece

MOVES = 12


def observed(seconds_a_move=3.0, cards=4, named=True, busy=False, step=1):
    looks = [
        Look(move * seconds_a_move, (Piece(RED, (move * step,)).sighting(),), (), (), (), (), busy)
        for move in range(MOVES + 1)
    ]
    return [*looks, *[Landing(1, 1, named=named)] * cards]


@pytest.mark.parametrize(
    ("table", "advice", "said"),
    [
        ({"step": 0, "cards": 0}, [], "No turn was played"),
        ({"seconds_a_move": 0.2, "cards": 1}, [], "time-lapse"),
        ({"cards": 1}, [], "Few cards or none were seen"),
        ({"named": False}, [], "not recognised"),
        ({"busy": True}, [], "Hands are over the board"),
        ({"named": False}, [Advice("too_dark", "It is too dark.")], "It is too dark."),
        ({}, [Advice("horse_missing", "Red is missing.")], "The horses often can't be made out"),
    ],
)
def test_the_likeliest_cause_is_named(table, advice, said):
    assert said in diagnosis.cause(observed(**table), advice)

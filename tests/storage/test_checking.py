from typing import Annotated

import pytest
from pydantic import Field

from derby.storage.checking import ShapeError, checked
from derby.storage.lenient import BLANK_IS_NONE, TIDY_KEYS, Colour, Lenient, Text, Truth, Whole, between
from engine import Horse


class Turn(Lenient):
    positions: Annotated[dict[Colour, Annotated[Whole, between(0, 9)]], TIDY_KEYS]
    leader: Annotated[Colour | None, BLANK_IS_NONE] = None
    unsure: Truth = False


class Race(Lenient):
    turns: Annotated[tuple[Turn, ...], Field(max_length=2)]
    name: Text = ""


def test_spelling_is_forgiven():
    turn = {"Positions ": {" RED": "3", "blue": 2.0}, "leader": " ", "unsure": "True", "own": 1}
    race = checked(Race, {"turns": [turn], "name": None})
    assert race.model_dump() == {
        "turns": ({"positions": {Horse.RED: 3, Horse.BLUE: 2}, "leader": None, "unsure": True},),
        "name": "",
    }


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        (None, "turns is missing"),
        ("x", "turns should be a list, not 'x'"),
        ([7], "turn 1 should be an object, not 7"),
        ([{"positions": {}}] * 3, "turns has more than the limit of 2 entries"),
        ([{"positions": {"red": 1.5}}], "turn 1: positions: red should be a whole number, not 1.5"),
        ([{"positions": {"red": True}}], "turn 1: positions: red should be a number, not True"),
        ([{"positions": {"red": 10}}], "turn 1: positions: red should be from 0 to 9, not 10"),
        ([{"positions": {"red": 1, "Red": 2}}], "turn 1: positions has the same key twice, in different spellings"),
        (
            [{"positions": {"{pi\nnk}": 1}}],
            "turn 1: positions should be one of red, orange, yellow, green, blue, purple, not '{pi\\nnk}'",
        ),
    ],
)
def test_an_error_is_one_line_with_the_place_and_the_cause(turns, message):
    with pytest.raises(ShapeError) as raised:
        checked(Race, {"turns": turns})
    assert str(raised.value) == message

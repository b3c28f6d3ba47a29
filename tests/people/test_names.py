import json

import pytest

from derby.journal.journal import Journal
from derby.people.regulars import add_regulars, forget_regular, regulars
from derby.record.reader import judge
from derby.referee.names import MAX_NAME, person
from engine import Bet, DerbyError
from tests.saved import EDITION, RED, table


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", " ANA"),
        ("Zoë", "ZOE\u0308"),
        ("Weiß", "WEISS"),
        ("Ｋｅｎ", "ken"),
        ("ﾊﾅｺ", "ハナコ"),
        ("A b", "\u200ea\u00a0 B"),
    ],
)
def test_one_person_in_two_spellings(one, other):
    assert person(one) == person(other)


@pytest.mark.parametrize(("one", "other"), [("Zoë", "Zoe"), ("Éva", "Eva"), ("はな", "ばな")])
def test_an_accent_makes_another_name(one, other):
    assert person(one) != person(other)


@pytest.mark.parametrize(("file", "winner"), [("name-case.json", "Ana"), ("name-accent.json", "Zoë")])
def test_nobody_shares_a_win_with_themselves(shared, file, winner):
    race, record = judge(shared / "inputs" / file)
    assert record["winners"] == [winner] and race.fates[0].sentence.startswith("Wins")


def record(players, *bettors):
    bets = [{"player": player, "first": "red"} for player in bettors]
    start = table(red=3)
    return json.dumps({"finish": 9, "turns": [], "start": start, "ended_early": True, "players": players, "bets": bets})


def test_a_second_spelling_is_no_second_bet():
    assert judge(record([], "Ana", "ANA").encode())[0].winners == ("Ana",)
    with pytest.raises(DerbyError, match="Ana has 2 bets"):
        judge(record(["Ana", "B", "C", "D"], "Ana", "ANA").encode())


def test_a_record_that_seats_both_spellings_keeps_them_apart():
    race = judge(record(["Ana", "ana", "C", "D"], "Ana", "ana").encode())[0]
    assert race.bets == (Bet("Ana", RED), Bet("ana", RED))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x" * (MAX_NAME + 1), "at most"), (" \u200b", "empty"), ("ANA", "twice"), ("Jos\udce9", "Unicode")],
    ids=["long", "empty", "twice", "latin-1"],
)
def test_a_name_is_checked_before_anything_is_saved(derby_home, name, cause):
    with pytest.raises(DerbyError, match=cause):
        Journal.create(EDITION, ["Ana", name])
    assert not derby_home.exists()


def test_the_regulars_are_kept_once_each():
    add_regulars(["Zoe\u0308", "Ben"])
    add_regulars(["ZOË", "Cy"])
    forget_regular("ben")
    forget_regular("ben")
    assert regulars() == ("Zoë", "Cy")


@pytest.mark.parametrize(("text", "cause"), [('{"format": 2}', "newer"), ('{"players": 3}', "a list"), ("{", "JSON")])
def test_a_list_of_regulars_that_cannot_be_read_is_left_alone(derby_home, text, cause):
    derby_home.mkdir()
    (derby_home / "players.json").write_text(text)
    with pytest.raises(DerbyError, match=cause):
        add_regulars(["Ana"])
    assert (derby_home / "players.json").read_text() == text

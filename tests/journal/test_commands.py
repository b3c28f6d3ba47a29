"""What people say of players and bets, undo, and sending anything twice."""

from dataclasses import replace

import pytest

from derby.journal.journal import Journal
from derby.record.reader import import_record, judge
from derby.record.writer import record_bytes, to_record
from derby.referee import events as ev
from derby.referee.events import Withdrew
from derby.referee.race import Question, SeenTurn
from engine import Bet, DerbyError, judge_turn
from tests.saved import BLUE, DECK, FINISH, GREEN, ORANGE, RED, YELLOW, begun, card, saw, set_bets, table

PLAYERS = ("Ana", "Ben", "Cy")
RED_GREEN, FIRST = card(RED, GREEN), table(red=3, green=1, blue=2)
GREEDY = judge_turn(RED_GREEN, table(), table(red=5, green=1), FINISH)


def three_turns():
    """A repaired foul, a foul that stands, and a question."""
    journal = begun(players=PLAYERS)
    second = FIRST | {YELLOW: 5, ORANGE: 1}
    saw(journal, SeenTurn(1, RED_GREEN, FIRST, corrected=GREEDY))
    saw(journal, SeenTurn(2, card(YELLOW, ORANGE), second))
    asks = Question("position", "Where is blue?", BLUE)
    saw(journal, SeenTurn(3, card(RED, ORANGE), second | {RED: 6, ORANGE: 2, BLUE: 4}, question=asks))
    return journal


def order_of_play(journal):
    race = journal.race()
    return [*(turn.player for turn in race.turns), race.whose_turn]


@pytest.mark.parametrize(
    ("command", "arguments", "undo"),
    [
        ("correct", (2, card(YELLOW, BLUE)), "Undo the card of turn 2"),
        ("correct", (2, None, {YELLOW: 3}), "Undo the correction of turn 2"),
        ("confirm", (3,), "Undo the answer on turn 3"),
        ("correct_start", ({BLUE: 0},), "Undo the starting positions"),
        ("let_stand", (2,), "Undo letting the foul of turn 2 stand"),
        ("insert", (1, DECK[9]), "Undo inserting turn 2"),
        ("remove", (2,), "Undo removing turn 2"),
        ("set_players", (("Ben", "Di"),), "Undo the change of players"),
        ("set_player", (2, "cy"), "Undo who plays turn 2"),
        ("set_whose_turn", ("Cy",), "Undo who plays turn 4"),
        ("set_pick", ("BEN", 1, 2, RED), "Undo the change to Ben's bet"),
        ("reveal", (), "Undo revealing the winner"),
        ("reopen", (), None),
        ("end_early", (), None),
        ("rename", ("Sunday",), None),
    ],
)
def test_a_command_sent_twice_is_done_once_and_undo_says_what_it_was(command, arguments, undo):
    journal = three_turns()
    if command != "end_early":
        journal.end_early()
    before, count = journal.race(), len(journal.events())
    for tab in (Journal.open(journal.id), Journal.open(journal.id)):
        getattr(tab, command)(*arguments)
    assert len(journal.events()) == count + 1
    assert (journal.race().undo and journal.race().undo.sentence) == undo
    if undo:
        journal.undo()
        assert journal.race() == before


def test_an_undo_sent_twice_takes_back_one_thing():
    journal = three_turns()
    journal.let_stand(2)
    journal.remove(3)
    step = journal.race().undo.step
    journal.undo(step)
    journal.undo(step)
    assert [turn.let_stand for turn in journal.race().turns] == [False, True, False]


@pytest.mark.parametrize("end", [Journal.end_early, Journal.lined_up])
def test_undo_takes_back_a_wrong_bet_and_never_the_end_of_the_race(end):
    journal = three_turns()
    journal.let_stand(2)
    end(journal)
    journal.set_pick("Ana", 0, 0, BLUE)
    journal.undo()
    assert journal.race().bets == () and journal.race().turns[1].let_stand
    journal.undo()
    assert journal.race().ended_early and not journal.race().turns[1].let_stand
    assert import_record(record_bytes(journal.race())).race().undo is None
    journal.reopen()
    assert journal.race().over == (end is Journal.lined_up)


def test_an_ending_that_an_earlier_version_undid_stays_undone():
    journal = three_turns()
    journal.let_stand(2)
    journal.add([ev.EndedEarly(), ev.Undid()])
    assert not journal.race().over and journal.race().turns[1].let_stand


@pytest.mark.parametrize(
    "cards",
    [
        [RED_GREEN],
        [replace(RED_GREEN, id=None)],
        [replace(RED_GREEN, id="twin", left=RED_GREEN.right, right=RED_GREEN.left)],
        [card(GREEN, RED), card(RED, BLUE), RED_GREEN],
    ],
)
def test_a_turns_own_card_entered_again_keeps_its_repaired_foul(cards):
    journal = three_turns()
    for given in cards:
        journal.correct(1, card=given)
    assert journal.race().turns[0].verdict == "corrected"


def test_whose_turn_it_really_is_then_or_later():
    journal = three_turns()
    journal.set_whose_turn("Cy")
    assert order_of_play(journal) == ["Ana", "Ben", "Cy", "Cy"]
    saw(journal, SeenTurn(4, RED_GREEN, journal.race().positions, open=True))
    journal.add([Withdrew(4)])
    saw(journal, SeenTurn(5, RED_GREEN, journal.race().positions, open=True))
    assert order_of_play(journal) == ["Ana", "Ben", "Cy", "Cy", "Cy"]
    journal.set_player(1, "Ben")
    journal.set_whose_turn("Ana")
    assert order_of_play(journal) == ["Ben", "Cy", "Ana", "Ana", "Ana"]
    race = journal.race()
    assert race.next_players == ("Cy", "Ana", "Ben")
    assert judge(record_bytes(race))[1] == to_record(race)
    with pytest.raises(DerbyError, match="Di is not playing"):
        journal.set_player(1, "Di")


def test_a_horse_has_one_place_in_a_bet():
    journal = three_turns()
    for place in range(3):
        journal.set_pick("Ana", 0, place, RED)
    assert journal.race().bets == (Bet("Ana", third=RED),)
    with pytest.raises(DerbyError, match="that many bets"):
        journal.set_pick("Ana", 2, 0, RED)
    journal.add([ev.BetsShown((Bet("Ana", RED, RED),))])  # as an earlier version allowed
    assert "one horse for two places" in judge(record_bytes(journal.race()))[0].notes[0]


def test_the_winner_is_kept_back_until_revealed():
    journal = three_turns()
    journal.set_pick("Ben", 0, 0, RED)
    with pytest.raises(DerbyError, match="when the race is over"):
        journal.reveal()
    journal.end_early()
    record = record_bytes(journal.race())
    assert journal.race().awaits_bets and to_record(journal.race())["winners"] == []
    assert import_record(record).race().awaits_bets and judge(record)[1]["winners"] == ["Ben"]
    journal.reveal()
    journal.set_pick("Cy", 0, 0, RED)
    assert journal.race().winners == ("Ben", "Cy")
    journal.reopen()
    journal.end_early()
    assert journal.race().winners == ()


def test_changing_the_players_keeps_the_bets_of_those_who_stay_or_are_renamed():
    journal = three_turns()
    set_bets(journal, [Bet("Ana", RED), Bet("Ben", BLUE), Bet("Cy", GREEN)])
    journal.set_player(2, "Ana")
    journal.set_players(("CY", "Ben", "Anna"))
    assert journal.race().bets == (Bet("Anna", RED), Bet("Ben", BLUE), Bet("CY", GREEN))
    assert order_of_play(journal) == ["CY", "Anna", "CY", "Ben"]
    journal.set_players(("CY", "Ben"))
    assert journal.race().bets == (Bet("Ben", BLUE), Bet("CY", GREEN))

from dataclasses import replace

import pytest

from derby.journal.journal import Journal, JournalError
from derby.referee.events import Withdrew
from derby.referee.race import Question, SeenTurn
from engine import Bet, HouseRules, judge_turn
from tests.saved import BLUE, DECK, FINISH, GREEN, ORANGE, RED, YELLOW, begun, card, saw, set_bets, table, whole_race

RED_GREEN, YELLOW_ORANGE = card(RED, GREEN), card(YELLOW, ORANGE)
FIRST = table(red=3, green=1, blue=2)
SECOND = table(red=3, green=1, blue=2, yellow=3, orange=1, purple=2)


def watched(*turns, **more):
    journal = begun(**more)
    for key, (played, positions, *options) in enumerate(turns, 1):
        saw(journal, SeenTurn(key, played, positions, **(options[0] if options else {})))
    return journal


def verdicts(journal):
    return [turn.verdict for turn in journal.race().turns]


def test_the_last_sighting_of_a_turn_counts():
    journal = watched((RED_GREEN, table(red=3), {"open": True}))
    assert verdicts(journal) == ["playing"]
    assert journal.race().whose_turn == "<b>Á</b>"
    saw(journal, SeenTurn(1, RED_GREEN, FIRST, open=True))
    assert verdicts(journal) == ["legal"]
    assert journal.race().whose_turn == "=1+1"
    journal.add([Withdrew(1)])
    assert (verdicts(journal), journal.index().keys, journal.revision) == ([], {1}, 0)


def test_a_corrected_card_is_judged_again_and_survives_the_camera():
    misread = card(GREEN, RED)
    journal = watched((misread, FIRST, {"open": True}))
    called = journal.race().turns[0].fouls
    journal.correct(1, card=RED_GREEN)
    saw(journal, SeenTurn(1, misread, FIRST, corrected=called))
    (turn,) = journal.race().turns
    assert called
    assert (turn.card, turn.seen.card, turn.fouls, turn.edited) == (RED_GREEN, misread, (), True)


def test_a_position_carries_forward_until_the_horse_is_seen_to_move():
    journal = watched(
        (RED_GREEN, FIRST | {BLUE: 3}),
        (YELLOW_ORANGE, SECOND | {BLUE: 3}),
        (RED_GREEN, SECOND | {RED: 6, GREEN: 2, BLUE: 4}),
    )
    assert verdicts(journal) == ["foul", "legal", "foul"]
    journal.correct(1, positions={BLUE: 2})
    assert verdicts(journal) == ["legal"] * 3
    assert [turn.positions[BLUE] for turn in journal.race().turns] == [2, 2, 4]
    journal.undo()
    assert (verdicts(journal), journal.revision) == (["foul", "legal", "foul"], 2)


def test_a_corrected_horse_may_move_on_to_where_the_camera_had_it():
    journal = watched((RED_GREEN, FIRST | {BLUE: 3}), (card(YELLOW, BLUE), SECOND | {ORANGE: 0, BLUE: 3}))
    journal.correct(1, positions={BLUE: 2})
    assert verdicts(journal) == ["legal", "legal"]
    assert journal.race().positions[BLUE] == 3


def test_a_correction_does_not_hide_a_later_foul():
    journal = watched((RED_GREEN, FIRST | {BLUE: 3}), (card(BLUE, YELLOW), SECOND | {ORANGE: 0, YELLOW: 1, BLUE: 3}))
    journal.correct(1, positions={BLUE: 2})
    assert verdicts(journal) == ["legal", "foul"]


def test_on_an_open_turn_a_correction_holds_until_that_horse_moves_again():
    journal = watched((RED_GREEN, table(red=2), {"open": True}))
    journal.correct(1, positions={RED: 1})
    saw(journal, SeenTurn(1, RED_GREEN, table(red=2, green=1), open=True))
    assert journal.race().positions == table(red=1, green=1)
    saw(journal, SeenTurn(1, RED_GREEN, FIRST, open=True))
    assert journal.race().positions == FIRST


def test_on_a_settled_turn_a_correction_holds_for_good():
    journal = watched((RED_GREEN, FIRST | {RED: 4}))
    journal.correct(1, positions={RED: 3})
    saw(journal, SeenTurn(1, RED_GREEN, FIRST | {RED: 5}))
    assert journal.race().positions == FIRST


def test_a_misreading_is_not_recorded_as_a_repaired_foul():
    journal = watched((RED_GREEN, FIRST | {RED: 4}, {"open": True}))
    called = journal.race().turns[0].fouls
    journal.correct(1, positions={RED: 3})
    saw(journal, SeenTurn(1, RED_GREEN, FIRST, corrected=called))
    assert verdicts(journal) == ["legal"]


def test_a_foul_that_is_let_stand_is_recorded_once_and_play_goes_on_from_the_table():
    foul = table(red=5, green=1)
    journal = watched((RED_GREEN, foul, {"open": True}))
    called = journal.race().turns[0].fouls
    assert not journal.race().turns[0].complete
    journal.let_stand(1)
    journal.let_stand(1)
    assert journal.race().turns[0].complete
    saw(journal, SeenTurn(1, RED_GREEN, foul, corrected=called * 2))
    saw(journal, SeenTurn(2, YELLOW_ORANGE, SECOND | {RED: 5, BLUE: 0}))
    first, second = journal.race().turns
    assert (first.fouls, first.let_stand, second.verdict, journal.revision) == (called, True, "legal", 1)


def test_letting_one_foul_stand_does_not_excuse_the_next():
    journal = watched((RED_GREEN, table(red=4), {"open": True}))
    journal.let_stand(1)
    assert not journal.race().turns[0].complete  # green and the phantom are still owed
    saw(journal, SeenTurn(1, RED_GREEN, table(red=4, blue=3), open=True))
    assert not journal.race().turns[0].let_stand


def test_a_repaired_foul_is_kept():
    called = judge_turn(RED_GREEN, table(), table(red=5, green=1), FINISH)
    journal = watched((RED_GREEN, FIRST, {"corrected": called}))
    assert journal.race().turns[0].fouls == (replace(called[0], corrected=True),)


def test_a_missed_turn_is_inserted_in_the_way_that_fits_the_next():
    journal = watched((YELLOW_ORANGE, SECOND))
    key = journal.insert(None, RED_GREEN)
    assert verdicts(journal) == ["legal", "legal"]
    assert [(turn.key, turn.number, turn.seen is None) for turn in journal.race().turns] == [
        (key, 1, True),
        (1, 2, False),
    ]
    assert journal.index().keys == {1} and key < 0


def test_inserted_turns_keep_their_place_and_their_keys_are_never_reused():
    journal = watched((RED_GREEN, FIRST))
    undone = journal.insert(1, YELLOW_ORANGE, SECOND)
    journal.undo()
    second = journal.insert(1, YELLOW_ORANGE, SECOND)
    third = journal.insert(second, RED_GREEN)
    saw(journal, SeenTurn(2, RED_GREEN, FIRST, open=True))
    journal.remove(1)
    assert [turn.key for turn in journal.race().turns] == [second, third, 2]
    assert len({undone, second, third}) == 3


def test_a_removed_turn_stays_removed_until_undone():
    journal = watched((RED_GREEN, FIRST), (RED_GREEN, FIRST), (YELLOW_ORANGE, SECOND))
    journal.remove(2)
    saw(journal, SeenTurn(2, RED_GREEN, FIRST))
    assert (verdicts(journal), journal.race().undo.sentence) == (["legal", "legal"], "Undo removing turn 2")
    with pytest.raises(JournalError, match="no longer"):
        journal.correct(2, card=RED_GREEN)
    journal.undo()
    journal.undo()
    assert (verdicts(journal), journal.race().undo) == (["legal", "foul", "legal"], None)


def test_the_finishing_order_can_be_asked_and_given():
    asks = {"finished": (RED, GREEN), "question": Question("order", "Who was first?")}
    journal = watched((RED_GREEN, table(red=12, green=12, blue=2), asks), start=table(red=10, green=11))
    assert verdicts(journal) == ["unsure"]
    journal.correct(1, order=(GREEN, RED))
    assert (verdicts(journal), journal.race().ranking) == (["legal"], (GREEN, RED))
    journal.correct(1, positions={GREEN: 11})
    assert journal.race().ranking == (RED,)


def test_a_turn_without_a_card_asks_for_it():
    journal = watched((None, FIRST))
    assert journal.race().questions[0].question.kind == "card"
    with pytest.raises(JournalError, match="no card"):
        journal.confirm(1)
    journal.correct(1, card=RED_GREEN)
    assert verdicts(journal) == ["legal"]


def hidden_blue():
    """Blue took the phantom unseen in turn 1, and is next seen when it moves in turn 3."""
    return watched(
        (RED_GREEN, FIRST | {BLUE: 0}, {"question": Question("position", "Where is blue?", BLUE, spaces=(0, 2))}),
        (YELLOW_ORANGE, SECOND | {BLUE: 0}),
        (RED_GREEN, SECOND | {RED: 6, GREEN: 2, BLUE: 4}),
    )


def test_nobody_is_accused_from_a_position_in_question():
    journal = hidden_blue()
    assert verdicts(journal) == ["unsure", "legal", "unsure"]
    assert [(turn.fouls, turn.waits_for) for turn in journal.race().turns] == [((), None), ((), None), ((), 1)]
    journal.correct(1, positions={BLUE: 2})
    assert verdicts(journal) == ["legal"] * 3
    journal.undo()
    journal.confirm(1)
    assert verdicts(journal) == ["foul", "legal", "foul"]


def test_a_foul_that_does_not_rest_on_the_question_is_still_called():
    journal = hidden_blue()
    saw(journal, SeenTurn(3, RED_GREEN, SECOND | {RED: 7, GREEN: 2, BLUE: 4}))
    assert [foul.horse for foul in journal.race().turns[2].fouls] == [RED]


def test_watching_from_mid_race_and_correcting_the_start():
    start = table(red=12, yellow=4, blue=6)
    journal = watched((YELLOW_ORANGE, start | {YELLOW: 8, ORANGE: 1, GREEN: 2}), start=start, ranking=(RED,))
    journal.correct_start({YELLOW: 5, BLUE: 7})
    race = journal.race()
    assert (verdicts(journal), race.ranking, race.turns[0].finished, race.positions[BLUE]) == (["legal"], (RED,), (), 7)


def test_a_space_off_the_track_is_refused():
    with pytest.raises(JournalError, match="0 to 12"):
        watched((RED_GREEN, FIRST)).correct(1, positions={RED: 13})


@pytest.mark.parametrize("rank_the_rest", [False, True])
def test_when_the_cards_run_out(rank_the_rest):
    rules = HouseRules(rank_when_cards_run_out=rank_the_rest)
    journal = watched(*((played, FIRST) for played in DECK[:27]), players="ABCD", rules=rules)
    set_bets(journal, [Bet("A", RED), Bet("B", GREEN)])
    assert not journal.race().cards_ran_out and not journal.race().over
    saw(journal, SeenTurn(28, DECK[27], FIRST))
    race = journal.race()
    assert (race.cards_ran_out, race.over, race.winners) == (True, rank_the_rest, ("A",) * rank_the_rest)


def test_bets_wait_for_the_end_of_the_race():
    journal = watched((RED_GREEN, FIRST))
    set_bets(journal, [Bet("花子", RED)])
    assert journal.race().winners == ()
    journal.end_early()
    assert journal.race().winners == ("花子",)
    with pytest.raises(JournalError, match="that many bets"):
        journal.set_pick("花子", 2, 0, RED)


def test_corrections_are_saved_and_reach_whoever_else_has_the_race_open():
    camera = whole_race()
    page = Journal.open(camera.id)
    page.correct(3, card=RED_GREEN, positions={RED: 1}, order=(RED,))
    page.let_stand(2)
    page.insert(5, YELLOW_ORANGE)
    page.remove(7)
    page.rename("  Sunday\n'; DROP TABLE events --")
    assert camera.revision == 4
    assert camera.race() == page.race() == Journal.open(camera.id).race()
    assert camera.race().name == "Sunday '; DROP TABLE events --"


def test_a_correction_that_brings_two_horses_home_on_one_card_asks_for_their_order():
    start = table(red=9, green=11)
    journal = begun(start)
    saw(journal, SeenTurn(1, RED_GREEN, {**start, RED: 11, GREEN: 12, BLUE: 2}, finished=(GREEN,)))
    journal.correct(1, positions={RED: 12})
    assert set(journal.race().turns[0].question.orders) == {(RED, GREEN), (GREEN, RED)}
    journal.correct(1, order=(RED, GREEN))
    assert (verdicts(journal), journal.race().ranking) == (["legal"], (RED, GREEN))

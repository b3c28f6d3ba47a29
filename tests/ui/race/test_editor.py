"""Correcting turns from the Race page."""

from derby.referee.race import SeenTurn
from tests.saved import saw
from tests.ui.race.showing import BLUE, CARD, NEXT_CARD, PLAYERS, at, ended, new_journal, pick, tap


def test_correcting_an_earlier_turn_works_later_verdicts_out_again(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=1)))
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=3, green=1, blue=3, yellow=1, purple=1)))
    assert [turn.verdict for turn in journal.race().turns] == ["foul", "foul"]
    app = show(journal)
    tap(app, "Change a turn")
    pick(app, "editor-turn", 1)
    pick(app, "editor-blue", 2)
    assert [turn.verdict for turn in journal.race().turns] == ["legal", "legal"]


def test_a_turn_can_be_inserted_given_another_card_and_removed(show, journal):
    saw(journal, SeenTurn(1, NEXT_CARD, at(red=3, green=1, blue=3, yellow=1, purple=1)))
    app = show(journal)
    tap(app, "Change a turn")
    pick(app, "editor-missed", CARD)
    tap(app, "Before turn 1")
    assert [(turn.card, turn.verdict) for turn in journal.race().turns] == [(CARD, "legal"), (NEXT_CARD, "legal")]
    pick(app, "editor-card", NEXT_CARD)
    assert journal.race().turns[0].card == NEXT_CARD
    next(box for box in app.selectbox if box.label == "Phantom's number").set_value(9)
    tap(app, "Use these values")
    assert journal.race().turns[0].card.phantom == 9
    tap(app, "Remove turn")
    assert [turn.key for turn in journal.race().turns] == [1]
    assert not any("Remove turn" in button.label for button in app.button), "a second press would take another turn"
    tap(app, "Undo removing turn 1")
    assert len(journal.race().turns) == 2


def test_the_editor_stays_with_its_race_when_the_next_begins(show, journal):
    app = show(ended(journal))
    tap(app, "Change a turn")
    following = new_journal()
    saw(following, SeenTurn(1, NEXT_CARD, at(yellow=1, purple=1, red=1)))
    show(following)
    pick(app.run(), "editor-blue", 5)
    assert (journal.race().positions[BLUE], following.race().positions[BLUE]) == (5, 0)


def test_a_tap_says_whose_turn_it_really_is_then_or_later(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    app = show(journal)
    pick(app, "whose-turn", PLAYERS[0])
    assert journal.race().whose_turn == PLAYERS[0]
    tap(app, "Change a turn")
    pick(app, f"whose-turn-{journal.id}-1", PLAYERS[1])
    assert journal.race().turns[0].player == PLAYERS[1]


def test_a_dialog_whose_race_was_left_in_another_tab_does_not_open_over_the_next(show, asked, journal):
    tap(app := show(journal), "Change a turn")
    assert any(button.label == "Done" for button in app.button)
    show(None)
    app.run()
    show(new_journal())
    assert not any(button.label == "Done" for button in app.run().button)

"""A race in progress: its calls, and the answers to them."""

import pytest

from derby import samples
from derby.editions.library import default_edition
from derby.live import loop as live
from derby.referee.race import Question, SeenTurn
from derby.ui.race.calls import current_call, notice
from derby.ui.race.choices import choices
from derby.ui.teach import missing_card
from engine import HouseRules
from tests.saved import begin, saw
from tests.ui.race.showing import BLUE, CARD, NEXT_CARD, RED, at, new_journal, pick, snapshot, tap, text


def test_a_foul_gives_reason_and_repair_and_clears_once_repaired(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=5, green=1), open=True))
    app = show(journal)
    assert 'role="alert"' in text(app)
    assert "Put red back on space 3 and give the phantom&#39;s 2 to" in text(app)
    assert "&lt;b&gt;Á&lt;/b&gt;" in text(app)
    called = journal.race().turns[0].fouls
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=2), open=True, corrected=called))
    assert 'role="alert"' not in text(app.run())
    assert "Put right. 花子 to play." in text(app)


def test_one_tap_corrects_a_misread_horse_and_undo_takes_it_back(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=4, green=1, blue=2), open=True))
    app = show(journal)
    tap(app, "It was fair")
    turn = journal.race().turns[0]
    assert (turn.verdict, turn.positions[RED], turn.seen.positions[RED]) == ("legal", 3, 4)
    tap(app, "Undo")
    assert 'role="alert"' in text(app)


@pytest.mark.parametrize(
    ("spaces", "still_open"),
    [({"red": 5, "green": 1}, True), ({"red": 3, "green": 1}, False)],
    ids=["taken", "skipped"],
)
def test_a_misread_phantom_asks_which_horse_took_it_and_is_one_step_to_undo(show, journal, spaces, still_open):
    saw(journal, SeenTurn(1, CARD, at(**spaces), open=still_open))
    app = show(journal)
    tap(app, "It was fair")
    assert "Which horse took the phantom&#39;s 2?" in text(app)
    assert journal.revision == 0
    tap(app, "Back")
    tap(app, "It was fair")
    tap(app, "Blue")
    saw(journal, SeenTurn(1, CARD, at(**spaces)))  # the next card closes the turn
    turn = journal.race().turns[0]
    assert (turn.verdict, turn.positions) == ("legal", at(red=3, green=1, blue=2))
    tap(app.run(), "Undo")
    assert (journal.race().turns[0].positions, journal.race().undo) == (at(**spaces), None)
    assert 'role="alert"' in text(app)


def test_a_fair_move_is_said_beside_a_question_that_was_left_open(show, journal):
    saw(journal, SeenTurn(1, None, at(red=3, green=1, blue=2), question=Question("card", "Which card?")))
    assert "dr-banner" not in text(app := show(journal))
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=4, green=1, blue=2, yellow=1, purple=1), open=True))
    saw(journal, SeenTurn(3, CARD, at(red=7, green=2, blue=4, yellow=1, purple=1), open=True))
    assert "Which card?" in text(app.run()) and "Fair move." in text(app)


def test_what_is_still_to_move_gets_no_banner_under_a_foul(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=4), open=True))
    said = text(show(journal, dawdling=True))
    assert 'role="alert"' in said and "dr-banner" not in said


def test_a_foul_let_stand_is_recorded_once_and_play_goes_on(show, journal):
    saw(journal, SeenTurn(1, CARD, at(red=5, green=1), open=True))
    app = show(journal)
    tap(app, "Let it stand")
    assert "The foul stands" in text(app)
    saw(journal, SeenTurn(1, CARD, at(red=5, green=1)))
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=6, green=1, yellow=1, purple=1), open=True))
    assert [len(turn.fouls) for turn in journal.race().turns] == [1, 0]
    assert 'role="alert"' not in text(app.run())


@pytest.mark.parametrize(("spaces", "called"), [({"red": 3, "green": 1}, True), ({"red": 5, "green": 1}, False)])
def test_the_next_card_calls_a_shortfall_but_not_a_foul_already_called(journal, spaces, called):
    saw(journal, SeenTurn(1, CARD, at(**spaces)))
    saw(journal, SeenTurn(2, NEXT_CARD, at(**spaces), open=True))
    assert (current_call(journal.race()) is not None) == called


@pytest.mark.parametrize(
    ("card", "blue", "question", "answer"),
    [
        (
            None,
            2,
            Question("card", "Which card?", cards=(NEXT_CARD, CARD)),
            "![red 3, phantom 2, green 1](data:image/svg",
        ),
        (CARD, 0, Question("position", "Where is blue?", BLUE, spaces=(0, 2)), "Blue on **2**"),
    ],
)
def test_a_question_is_answered_in_one_tap_while_play_goes_on(show, journal, card, blue, question, answer):
    saw(journal, SeenTurn(1, card, at(red=3, green=1, blue=blue), question=question))
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=3, green=1, blue=blue), open=True))
    app = show(journal)
    assert question.text in text(app)
    assert "Still to move" in text(app)
    tap(app, answer)
    assert journal.race().turns[0].verdict == "legal"
    assert question.text not in text(app)


def test_an_unknown_card_is_taught_on_the_spot(show, journal, monkeypatch):
    given, taught_edition = [], object()
    monkeypatch.setattr(missing_card, "teach_card", lambda name, picture, on_taught: on_taught(taught_edition, CARD))
    monkeypatch.setattr(live.Live, "set_edition", lambda self, edition: given.append(edition))
    saw(journal, SeenTurn(1, None, at(red=3, green=1, blue=2), question=Question("card", "Which card?")))
    journal.picture(1, "card", samples.TABLE_PHOTO.read_bytes())
    tap(show(journal), "Teach this card")
    assert given == [taught_edition]
    assert journal.race().turns[0].verdict == "legal"


def test_a_race_that_is_under_way_is_picked_up_with_no_walk_through(show, journal):
    begin(journal, default_edition().tracks[0], at(red=4))
    said = text(show(journal))
    assert "Picking the race up from here" in said and "dr-walkthrough" not in said


def test_the_callers_level_is_remembered(show, journal):
    pick(app := show(journal), "caller", "off")
    assert choices().muted
    pick(app, "caller", "referee")
    assert (choices().muted, choices().commentary) == (False, False)


def test_what_is_owed_is_only_said_after_a_pause(journal):
    saw(journal, SeenTurn(1, CARD, at(red=3), open=True))
    assert notice(snapshot(journal), journal.race()).title == "<b>Á</b> is moving"
    assert notice(snapshot(journal, dawdling=True), journal.race()).title.startswith("Still to move: green 1 and")


@pytest.mark.parametrize(("rank", "said"), [(False, "The cards have run out"), (True, "Red wins the race!")])
def test_when_the_cards_run_out(show, rank, said):
    journal = new_journal(HouseRules(rank_when_cards_run_out=rank))
    saw(journal, SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    saw(journal, SeenTurn(2, NEXT_CARD, at(red=4, green=1, blue=2, yellow=1, purple=1), open=True))
    assert said in text(show(journal))

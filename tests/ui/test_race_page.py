"""The race page's calls and answers, on a journal written by hand and with no camera."""

from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import samples
from editions.library import default_edition, delete_edition, rename_edition, store_edition
from engine import Bet, Card, Horse, HouseRules, Move, at_the_start
from referee.journal.journal import Journal
from referee.live import loop as live
from referee.live.loop import Snapshot
from referee.live.sources import Source
from referee.observe.view import TableView
from referee.people.regulars import add_regulars
from referee.race import Question, SeenTurn
from ui.race import finish, lobby, running, start
from ui.race.calls import current_call, notice
from ui.race.choices import choices, remember
from ui.teach import missing_card
from vision.capture import cameras
from vision.capture.feeds import Status

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = Horse
CARD = Card("a", Move(RED, 3), 2, Move(GREEN, 1))
NEXT_CARD = Card("b", Move(YELLOW, 1), 1, Move(PURPLE, 1))
PLAYERS = ("<b>Á</b>", "花子")


def at(**spaces):
    return at_the_start() | {Horse(name): space for name, space in spaces.items()}


def new_journal(rules=None):
    edition = replace(default_edition(), cards=(CARD, NEXT_CARD))
    journal = Journal.create(edition, PLAYERS, rules or HouseRules())
    journal.begin(edition.tracks[0], at())
    return journal


def snapshot(journal, **more):
    return Snapshot(Source("camera", "Desk"), Status("live"), TableView(), journal, journal and journal.race(), **more)


@pytest.fixture
def journal():
    return new_journal()


@pytest.fixture
def show(monkeypatch):
    def script():
        from ui.race.page import page

        page()

    def run(journal, **more):
        monkeypatch.setattr(live.Live, "snapshot", lambda self: snapshot(journal, **more))
        return AppTest.from_function(script, default_timeout=90).run()

    for module in (start, running, finish):
        monkeypatch.setattr(module, "live_picture", lambda *args: None)
    monkeypatch.setattr(cameras, "list_cameras", lambda: ["Desk"])
    return run


@pytest.fixture
def asked(monkeypatch):
    """What the camera loop is asked to do."""
    calls = []
    for name in ("referee", "leave_race"):
        monkeypatch.setattr(live.Live, name, lambda self, *args, name=name: calls.append((name, *args)))
    monkeypatch.setattr(live.Live, "preview", lambda *args, **more: None)
    monkeypatch.setattr(live.Live, "racing", property(lambda self: self.snapshot().racing))
    return calls


def ended(journal):
    journal.saw(SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    journal.end_early()
    return journal


def text(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def tap(app, label):
    next(button for button in app.button if label in button.label).click().run()


def pick(app, key, value):
    widgets = [*app.selectbox, *app.button_group]
    next(widget for widget in widgets if (widget.key or "").startswith(key)).set_value(value).run()


def test_a_foul_gives_reason_and_repair_and_clears_once_repaired(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=5, green=1), open=True))
    app = show(journal)
    assert 'role="alert"' in text(app)
    assert "Put red back on 3" in text(app)
    assert "&lt;b&gt;Á&lt;/b&gt;" in text(app)
    called = journal.race().turns[0].fouls
    journal.saw(SeenTurn(1, CARD, at(red=3, green=1, blue=2), open=True, corrected=called))
    assert 'role="alert"' not in text(app.run())
    assert "Put right. 花子 to play." in text(app)


def test_scenario_2_one_tap_corrects_a_misread_horse_and_undo_takes_it_back(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=4, green=1, blue=2), open=True))
    app = show(journal)
    tap(app, "You misread")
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
    journal.saw(SeenTurn(1, CARD, at(**spaces), open=still_open))
    app = show(journal)
    tap(app, "You misread")
    assert "Which horse took the phantom&#39;s 2?" in text(app)
    assert journal.revision == 0
    tap(app, "Back")
    tap(app, "You misread")
    tap(app, "Blue")
    journal.saw(SeenTurn(1, CARD, at(**spaces)))  # the next card closes the turn
    turn = journal.race().turns[0]
    assert (turn.verdict, turn.positions) == ("legal", at(red=3, green=1, blue=2))
    tap(app.run(), "Undo")
    assert (journal.race().turns[0].positions, journal.race().undoable) == (at(**spaces), None)
    assert 'role="alert"' in text(app)


def test_scenario_2_correcting_an_earlier_turn_works_later_verdicts_out_again(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=3, green=1, blue=1)))
    journal.saw(SeenTurn(2, NEXT_CARD, at(red=3, green=1, blue=3, yellow=1, purple=1)))
    assert [turn.verdict for turn in journal.race().turns] == ["foul", "foul"]
    app = show(journal)
    tap(app, "Correct")
    pick(app, "editor-turn", 1)
    pick(app, "editor-blue", 2)
    assert [turn.verdict for turn in journal.race().turns] == ["legal", "legal"]


def test_a_turn_can_be_inserted_given_another_card_and_removed(show, journal):
    journal.saw(SeenTurn(1, NEXT_CARD, at(red=3, green=1, blue=3, yellow=1, purple=1)))
    app = show(journal)
    tap(app, "Correct")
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
    tap(app, "Correct")
    following = new_journal()
    following.saw(SeenTurn(1, NEXT_CARD, at(yellow=1, purple=1, red=1)))
    show(following)
    pick(app.run(), "editor-blue", 5)
    assert (journal.race().positions[BLUE], following.race().positions[BLUE]) == (5, 0)


def test_a_tap_says_whose_turn_it_really_is_then_or_later(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    app = show(journal)
    pick(app, "whose-turn", PLAYERS[0])
    assert journal.race().whose_turn == PLAYERS[0]
    tap(app, "Correct")
    pick(app, f"whose-turn-{journal.id}-1", PLAYERS[1])
    assert journal.race().turns[0].player == PLAYERS[1]


def test_a_fair_move_is_said_beside_a_question_that_was_left_open(show, journal):
    journal.saw(SeenTurn(1, None, at(red=3, green=1, blue=2), question=Question("card", "Which card?")))
    assert "dr-banner" not in text(app := show(journal))
    journal.saw(SeenTurn(2, NEXT_CARD, at(red=4, green=1, blue=2, yellow=1, purple=1), open=True))
    journal.saw(SeenTurn(3, CARD, at(red=7, green=2, blue=4, yellow=1, purple=1), open=True))
    assert "Which card?" in text(app.run()) and "Fair move." in text(app)


def test_what_is_still_to_move_gets_no_banner_under_a_foul(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=4), open=True))
    said = text(show(journal, dawdling=True))
    assert 'role="alert"' in said and "dr-banner" not in said


def test_scenario_7_a_foul_let_stand_is_recorded_once_and_play_goes_on(show, journal):
    journal.saw(SeenTurn(1, CARD, at(red=5, green=1), open=True))
    app = show(journal)
    tap(app, "Let it stand")
    assert "The foul stands" in text(app)
    journal.saw(SeenTurn(1, CARD, at(red=5, green=1)))
    journal.saw(SeenTurn(2, NEXT_CARD, at(red=6, green=1, yellow=1, purple=1), open=True))
    assert [len(turn.fouls) for turn in journal.race().turns] == [1, 0]
    assert 'role="alert"' not in text(app.run())


@pytest.mark.parametrize(("spaces", "called"), [({"red": 3, "green": 1}, True), ({"red": 5, "green": 1}, False)])
def test_the_next_card_calls_a_shortfall_but_not_a_foul_already_called(journal, spaces, called):
    journal.saw(SeenTurn(1, CARD, at(**spaces)))
    journal.saw(SeenTurn(2, NEXT_CARD, at(**spaces), open=True))
    assert (current_call(journal.race()) is not None) == called


@pytest.mark.parametrize(
    ("card", "blue", "question", "answer"),
    [
        (None, 2, Question("card", "Which card?", cards=(NEXT_CARD, CARD)), "Red **3**"),
        (CARD, 0, Question("position", "Where is blue?", BLUE, spaces=(0, 2)), "Blue on **2**"),
    ],
)
def test_a_question_is_answered_in_one_tap_while_play_goes_on(show, journal, card, blue, question, answer):
    journal.saw(SeenTurn(1, card, at(red=3, green=1, blue=blue), question=question))
    journal.saw(SeenTurn(2, NEXT_CARD, at(red=3, green=1, blue=blue), open=True))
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
    journal.saw(SeenTurn(1, None, at(red=3, green=1, blue=2), question=Question("card", "Which card?")))
    journal.picture(1, "card", samples.TABLE_PHOTO.read_bytes())
    tap(show(journal), "Teach this card")
    assert given == [taught_edition]
    assert journal.race().turns[0].verdict == "legal"


def test_scenario_10_a_race_that_is_under_way_is_picked_up_with_no_walk_through(show, journal):
    journal.begin(default_edition().tracks[0], at(red=4))
    said = text(show(journal))
    assert "Picking the race up from here" in said and "dr-walkthrough" not in said


def test_mute_is_remembered(show, journal):
    tap(app := show(journal), "Mute")
    assert choices().muted
    tap(app, "Unmute")
    assert not choices().muted


def test_what_is_owed_is_only_said_after_a_pause(journal):
    journal.saw(SeenTurn(1, CARD, at(red=3), open=True))
    assert notice(snapshot(journal), journal.race()).title == "<b>Á</b> is moving"
    assert notice(snapshot(journal, dawdling=True), journal.race()).title.startswith("Still to move: green 1 and")


@pytest.mark.parametrize(("rank", "said"), [(False, "The cards have run out"), (True, "Red wins the race!")])
def test_when_the_cards_run_out(show, rank, said):
    journal = new_journal(HouseRules(rank_when_cards_run_out=rank))
    journal.saw(SeenTurn(1, CARD, at(red=3, green=1, blue=2)))
    journal.saw(SeenTurn(2, NEXT_CARD, at(red=4, green=1, blue=2, yellow=1, purple=1), open=True))
    assert said in text(show(journal))


def test_nobody_is_announced_until_the_winner_is_revealed_and_then_tonights_score_counts_it(show, journal):
    app = show(ended(journal))
    assert "ended early" in app.caption[0].value
    pick(app, "pick-1-0-0", GREEN)
    pick(app, "pick-1-1-0", RED)
    pick(app, "pick-0-0-0", BLUE)
    assert "Red wins the race!" in text(app) and "dr-leads" not in text(app)
    tap(app, "Reveal the winner")
    assert "花子 wins!" in text(app) and "it names green to win" in text(app) and "dr-leads" in text(app)
    journal.set_bets([Bet(player, GREEN) for player in PLAYERS])
    assert "Nobody wins" in text(app.run())
    tap(app, "Play on")
    assert not journal.race().over


def test_bets_can_be_entered_before_the_first_turn(show, journal, monkeypatch):
    monkeypatch.setattr(live.Live, "journal_of", lambda self, race_id: journal)
    tap(app := show(journal), "Bets")
    pick(app, "pick-1-0-0", GREEN)
    assert journal.race().bets == (Bet(PLAYERS[1], GREEN),)


def test_the_table_is_walked_through_a_race_that_is_lined_up(show, journal):
    assert "Deal 1 card" in text(show(journal))
    assert "it begins by itself. 花子 starts." in text(show(ended(journal)))
    following = Journal.create(default_edition(), journal.race().next_players)
    said = text(show(journal, next_race=following.race()))
    assert "The next race is lined up" in said and "Deal 15 cards" in said and "dr-podium" in said


def test_resuming_an_old_race_stops_the_running_one_only_once_that_is_confirmed(show, asked, journal, monkeypatch):
    def press_resume(app):
        monkeypatch.setattr(lobby, "go_to", lambda page: None)
        with monkeypatch.context() as patch:
            patch.setattr(lobby.st, "session_state", state := {})
            lobby.resume_race("an-old-race")
        app.session_state["instead"] = state.pop("instead")
        assert not state
        return app.run()

    app = show(journal)
    tap(press_resume(app), "Keep playing")
    left_open = press_resume(show(journal))
    show(later := new_journal())
    assert not any("Resume" in button.label for button in left_open.run().button)
    assert asked == []
    tap(press_resume(left_open), "Resume the other race")
    assert asked == [("leave_race", later.id)]


def test_the_start_page_seats_the_regulars_in_their_order(show, asked):
    add_regulars(["Ana", "Bo", "Cy"])
    app = show(None)
    pick(app, "players-ticked", ["Cy"])
    pick(app, "players-ticked", ["Ana", "Cy"])
    pick(app, "player-count", 3)
    tap(app, "Start the race")
    assert asked[0][3].race().players == ("Cy", "Ana", "Player 3")


def test_the_chosen_edition_outlasts_a_new_name_and_is_not_dropped_in_silence(show, asked):
    edition = default_edition()
    store_edition(replace(edition, name="Ours", tracks=edition.tracks[:1], cards=edition.cards[:2]))
    remember(edition="Ours")
    rename_edition("Ours", "Granny's")
    tap(app := show(None), "Start the race")
    assert asked[0][2].name == "Granny's"
    delete_edition("Granny's")
    assert "no longer on this computer" in app.run().warning[0].value


def test_the_start_page_follows_the_board_on_the_table(show, asked, monkeypatch):
    remember(edition="Gone")
    app = show(None, other_edition="Larkspur Downs")
    assert choices().edition == "Larkspur Downs" and "sees the board of Larkspur Downs" in app.info[0].value
    assert any(button.label == "New board? Teach it" for button in show(None, unknown_board=True).button)


def test_after_a_crash_the_race_that_followed_by_itself_is_offered(journal):
    remember(racing=ended(journal).id)
    assert lobby.interrupted_race() is None
    following = new_journal()
    following.saw(SeenTurn(1, CARD, at(red=3), open=True))
    assert lobby.interrupted_race().id == following.id

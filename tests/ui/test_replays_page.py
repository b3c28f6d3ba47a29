"""The Replays page with no browser. What needs one is in `test_replays.py`."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from derby.journal.journal import Journal, delete_race
from derby.record.writer import record_bytes
from derby.referee.race import SeenTurn
from derby.ui.replays import listing, replay
from engine import Bet
from tests.saved import GREEN, ORANGE, RED, YELLOW, card, saw, short_race, table

SCRIPT = """
from derby.ui.components.fields import finish_drawing
from derby.ui.replays.page import page
page()
finish_drawing()
"""
AB = ("Ana", "Ben")
NAME = "Race of <b>champions</b> *=1+1* 花子"


@pytest.fixture
def show(monkeypatch):
    monkeypatch.setattr(replay, "_clickable", lambda *args, **more: None)

    def run(journal=None):
        app = AppTest.from_string(SCRIPT, default_timeout=90)
        app.query_params.update({"race": journal.id} if journal else {})
        assert not app.run().exception
        return app

    return run


def texts(app, kind):
    """Of the pieces of HTML with that class."""
    bodies = [element.proto.body for element in app.get("html")]
    shown = [body for body in bodies if re.search(rf'class="[^"]*\b{kind}\b', body)]
    return [" ".join(re.sub(r"<[^>]*>", " ", body).split()) for body in shown]


def tap(app, label, which=0):
    assert (
        not [button for button in app.button if button.label.replace("\\", "") == label][which].click().run().exception
    )


def two_turns():
    journal = short_race("2027-01-02T19:00", AB, over=False)
    saw(journal, SeenTurn(2, card(YELLOW, ORANGE), table(red=5, green=1, yellow=3, orange=1, blue=2)))
    return journal


def test_races_are_grouped_by_evening_in_order_of_play_and_name_the_winner(show):
    short_race("2027-01-02T20:00", AB, Bet("Ana", RED), revealed=False)
    short_race("2027-01-09T19:00", ("ana", "Zoë"), Bet("Zoë", RED))
    short_race("2027-01-02T19:00", AB, Bet("Ben", RED), Bet("Ana", GREEN))
    app = show()
    assert texts(app, "dr-evening") == ["Saturday 9 January 2027", "Saturday 2 January 2027"]
    rows = [re.match(r"(Race \d) (\S+) .* Ended early (\w+ \w+)", row).groups() for row in texts(app, "dr-saved")]
    assert rows == [("Race 1", "19:00", "Zoë wins"), ("Race 1", "19:00", "Ben wins"), ("Race 2", "20:00", "Red won")]
    assert "1 Ben 1 1 100% 1 0 1 Zoë 1 1 100% 1 0 3 ana 2 0 0% 0 3" in texts(app, "dr-score")[-1]
    for query, found in (("ZOE", 1), ("ben jan", 2), ("9 january", 1), ("2027-01-02", 2), ("na", 0), ("(", 0)):
        assert len(texts(app.text_input[0].set_value(query).run(), "dr-saved")) == found, query


def test_a_long_list_comes_a_few_evenings_at_a_time(show, monkeypatch):
    monkeypatch.setattr(listing, "RACES_AT_A_TIME", 1)
    for when in ("01T19", "02T19", "02T20", "02T21"):
        short_race(f"2027-01-{when}:00", AB)
    app = show()
    assert [row[:6] for row in texts(app, "dr-saved")] == ["Race 2", "Race 3"]
    tap(app, "Show earlier races")
    tap(app, "Show earlier races")
    assert len(texts(app, "dr-saved")) == 4 and "Show earlier races" not in [button.label for button in app.button]


def test_the_bets_of_a_saved_race_are_entered_from_the_list(show):
    short_race("2027-01-02T19:00", AB)
    app = show()
    tap(app, "Enter the bets")
    next(button for button in app.button if "Ben" in button.label).click().run()
    assert "wins" not in texts(app, "dr-saved")[0]
    tap(app, "That is all")
    assert "Ben wins" in texts(app, "dr-saved")[0]


def test_a_settled_win_is_taken_back_only_once_that_is_confirmed_and_can_be_ended_again(show):
    journal = short_race("2027-01-02T19:00", AB, Bet("Ben", RED), over=False)
    journal.end_early()
    tap(app := show(journal), "It is not over")
    assert journal.race().winners == ("Ben",)
    app.button(next(button.key for button in app.button if "confirm-reopen" in button.key)).click().run()
    assert not journal.race().over
    tap(app, "Rank the horses as they stand")
    assert journal.race().winners == ("Ben",)


def test_renaming_keeps_the_date_and_outlasts_playback(show, monkeypatch):
    app = show(two_turns())
    tap(app, "Play all")
    tap(app, "Rename")
    monkeypatch.setattr(replay, "SECONDS_A_TURN", -1)
    app.run().run().text_input[0].set_value(NAME)
    tap(app, "Save")
    (title,) = texts(app, "dr-title")
    assert title.startswith("Race of &lt;b&gt;champions") and "2 Jan 2027, 19:00" in title and not app.text_input


def test_playback_stops_at_the_last_turn(show, monkeypatch):
    monkeypatch.setattr(replay, "SECONDS_A_TURN", -1)
    app = show(two_turns())
    tap(app, "Play all")
    assert "Turn 2 · Ben" in texts(app, "dr-ruling")[0] and "Play all" in [button.label for button in app.button]


def test_a_race_ended_early_says_so_and_undo_keeps_the_header_true(show):
    journal = two_turns()
    journal.remove(1)
    journal.end_early()
    app = show(journal)
    assert "ended early" in app.markdown[0].value and "1 turn" in texts(app, "dr-title")[0]
    tap(app, "Undo removing turn 1")
    assert "2 turns, 1 foul · Ended early" in texts(app, "dr-title")[0]
    tap(app, "It is not over")
    assert "Resume" in [button.label for button in app.button]


def test_the_header_follows_a_correction_at_once(show):
    app = show(two_turns())
    tap(app, "Change this turn")
    tap(app, "Remove turn")
    assert "1 turn" in texts(app, "dr-title")[0]


def test_a_correction_to_a_race_that_was_deleted_says_so(show):
    journal = two_turns()
    app = show(journal)
    delete_race(journal.id)
    app.get("button_group")[0].set_value("Ben").run()
    assert "deleted" in app.toast[0].value and "no saved race" in app.warning[0].value


def test_a_race_is_deleted_only_once_that_is_confirmed(show):
    kept, other = short_race("2027-01-02T19:00", AB), short_race("2027-01-02T20:00", AB)
    app = show()
    tap(app, "Delete", 0)
    tap(app, "Keep it")
    tap(app, "Delete", 1)
    assert "20\\:" in app.markdown[0].value and other.file.exists()
    tap(app, "Delete it")
    assert kept.file.exists() and not other.file.exists() and len(texts(app, "dr-saved")) == 1


def test_a_record_is_imported_once_and_opened(show):
    record = record_bytes(two_turns().race())
    app = show()
    app.file_uploader[0].set_value(("race.json", b'{"format": 9}', "application/json")).run()
    assert "newer than" in app.error[0].value
    app.file_uploader[0].set_value(("race.json", record, "application/json")).run()
    assert texts(app, "dr-moments")[0].count("No picture was kept.") == 2
    assert Journal.open(app.query_params["race"]).race().turns
    tap(app, "All races")
    assert len(texts(app, "dr-saved")) == 2

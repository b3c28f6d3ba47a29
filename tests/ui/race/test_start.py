"""The start page, and resuming a race."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from derby import samples
from derby.editions.library import default_edition, delete_edition, rename_edition, store_edition
from derby.people.regulars import add_regulars, colours_of
from derby.referee.race import SeenTurn
from derby.ui.race import lobby
from derby.ui.race.choices import choices, remember
from engine import Horse
from tests.saved import saw
from tests.ui.race.showing import (
    CARD,
    at,
    ended,
    new_journal,
    pick,
    tap,
)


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
    remember(racing=ended(journal).id, racing_since=datetime.now().isoformat())
    assert lobby.interrupted_race().awaits_bets
    following = new_journal()
    saw(following, SeenTurn(1, CARD, at(red=3), open=True))
    assert lobby.interrupted_race().id == following.id


def test_an_uploaded_video_is_kept_on_the_disk_and_not_in_memory(show, asked, monkeypatch):
    released = []
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda self, *ids: released.append(ids))
    remember(kind="video")
    video = samples.RACE.read_bytes()
    assert not show(None).file_uploader[0].set_value(("race.mp4", video, "video/mp4")).run().exception
    assert Path(choices().video).read_bytes() == video and len(released) == 1


def test_a_race_is_offered_though_the_one_that_was_started_was_never_saved_or_is_deleted(journal):
    remember(racing="20200101-000000-0000", racing_since=datetime.now().isoformat())
    saw(following := new_journal(), SeenTurn(1, CARD, at(red=3), open=True))
    assert lobby.interrupted_race().id == following.id


def test_reordering_the_names_keeps_the_number_of_players(show, asked):
    remember(names=("Ana", "Bo"), player_count=5)
    tap(show(None), "**2** Bo")
    assert (choices().names, choices().player_count) == (("Bo", "Ana"), 5)


def test_colours_are_swapped_remembered_and_handed_to_the_race(show, asked):
    remember(names=tuple("ABCD"))
    pick(app := show(None), "pick-colours-0", [Horse.RED, Horse.GREEN])
    tap(app, "Start the race")
    assert asked[0][3].race().colours["A"] == (Horse.GREEN,)
    assert colours_of(["D", "E", "F", "a"]) == {"D": ("red",), "E": ("orange",), "F": ("yellow",), "a": ("green",)}

"""The ways into and out of teaching, without a browser."""

from contextlib import nullcontext
from dataclasses import replace
from threading import Event, Thread

import pytest
from streamlit.testing.v1 import AppTest

from derby.editions.library import (
    BUILT_IN_NAME,
    default_edition,
    delete_edition,
    find_edition,
    open_edition,
    store_edition,
)
from derby.live.loop import Live
from derby.teach.draft_file import DRAFT_LOCK, changing_draft, load_draft
from derby.teach.editing import begin_editing
from engine import Horse


@pytest.fixture(scope="module")
def small():
    whole = default_edition()
    return replace(whole, name="Mine", tracks=whole.tracks[:1], cards=whole.cards[:2])


@pytest.fixture
def previewed(small, monkeypatch):
    store_edition(small)
    sources = []
    monkeypatch.setattr("derby.capture.cameras.list_cameras", list)
    monkeypatch.setattr(Live, "preview", lambda self, source, *_, **__: sources.append(source))
    for step in ("deck_step", "track_step"):  # their scripts need a browser
        monkeypatch.setattr(f"derby.ui.teach.steps.{step}", lambda *_: None)
    return sources


def show_the_page():
    from derby.ui.teach import page

    page()


def visit(**query):
    app = AppTest.from_function(show_the_page, default_timeout=120)
    app.query_params.update(query)
    assert not app.run().exception
    return app


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def change(**changes):
    with changing_draft() as draft:
        vars(draft).update(changes)


def test_an_edit_that_was_only_opened_does_not_take_over_teaching_a_new_box(previewed):
    assert visit(edit="Mine").header[0].value == "Editing Mine"
    assert visit().header[0].value == "Teach your box"
    assert not load_draft().begun


@pytest.mark.parametrize(("query", "edits"), [({}, ""), ({"edit": BUILT_IN_NAME}, BUILT_IN_NAME)])
def test_unsaved_work_is_replaced_only_after_asking(previewed, query, edits):
    visit(edit="Mine")
    change(name="Mine too")
    app = visit(**query)
    assert "unsaved changes to Mine" in app.warning[0].value
    press(app, "Carry on")
    assert (app.header[0].value, load_draft().name) == ("Editing Mine", "Mine too")
    press(visit(**query), "Throw that away")
    assert load_draft().edits == edits


def test_with_no_camera_the_trial_plays_nothing_and_the_edition_is_saved_with_its_names(previewed):
    visit(edit="Mine")
    change(step=3)
    app = visit(edit="Mine")
    assert previewed == [None]
    app.text_input[1].set_value("<b>Á</b>")
    press(app, "Save the edition")
    assert app.header[0].value == "Mine is saved"
    assert open_edition("Mine").tracks[0].name == "<b>Á</b>"
    delete_edition("Mine")
    assert app.run().header[0].value == "Teach your box"


@pytest.mark.parametrize(
    ("query", "label"),
    [({"edit": "Mine"}, "Throw it away"), ({"edit": "Mine"}, "Save the edition"), ({}, "Throw that away")],
)
def test_a_tab_that_was_left_open_does_not_touch_the_work_begun_since(previewed, query, label):
    visit(edit="Mine")
    change(name="Old", step=3)
    left_open = visit(**query)
    begin_editing(find_edition("Mine"))
    change(name="New")
    for name in left_open.text_input:
        name.set_value("Stale")
    press(left_open, label)
    assert (load_draft().name, load_draft().sides[0].name) == ("New", "sprint")


def test_a_damaged_draft_is_thrown_away_but_not_the_one_begun_after_it(previewed, derby_home):
    visit(edit="Mine")
    (derby_home / "teaching" / "draft.json").write_text("{")
    first, second = visit(), visit()
    press(first, "Throw it away and start again")
    visit(edit="Mine")
    change(name="New")
    press(second, "Throw it away and start again")
    assert load_draft().name == "New"


@pytest.mark.parametrize(
    ("edits", "label", "said", "both"),
    [
        ("Mine", "Save the edition", "It was called Mine before.", False),
        ("Mine", "Save as a copy", "It is a copy, and Mine stays as it was.", True),
        (BUILT_IN_NAME, "Save the edition", f"It is a copy, and {BUILT_IN_NAME} stays as it was.", True),
    ],
)
def test_a_name_typed_just_before_saving_renames_or_copies_and_says_which(previewed, edits, label, said, both):
    visit(edit=edits)
    change(step=3)
    app = visit(edit=edits)
    app.text_input[0].set_value("Wee")
    press(app, label)
    assert (app.header[0].value, app.markdown[0].value.replace("\\", "")) == ("Wee is saved", said)
    assert find_edition("Wee") and bool(find_edition(edits)) == both


def test_it_no_longer_says_saved_once_something_else_was_begun(previewed):
    app = visit(saved="Mine")
    assert app.header[0].value == "Mine is saved"
    visit(edit="Mine")
    assert app.run().header[0].value == app.run().header[0].value == "Teach your box"


def teach_the_first_card():
    import streamlit as st

    from derby.editions.library import default_edition
    from derby.ui.teach.missing_card import teach_card

    edition = default_edition()
    upside_down = edition.card_pictures[edition.cards[0].id][::-1, ::-1].copy()
    if "taught" not in st.session_state:
        teach_card(edition.name, upside_down, lambda _, card: st.session_state.update(taught=card))


def test_a_missing_card_is_taught_with_one_tap():
    app = AppTest.from_function(teach_the_first_card, default_timeout=120).run()
    assert "already has a card with these values" in app.warning[0].value
    app.button[0].click().run()
    taught, true = app.session_state["taught"], default_edition().cards[0]
    assert (taught.left, taught.phantom, taught.right) == (true.left, true.phantom, true.right)
    assert isinstance(taught.left.horse, Horse)
    assert open_edition(BUILT_IN_NAME).cards[30] == taught


def test_a_page_that_opens_while_photos_are_read_shows_a_spinner_and_then_their_problems(previewed, monkeypatch):
    """The reading ends only once the spinner is there."""
    reading, waited = Event(), Event()

    def read():
        with DRAFT_LOCK:
            reading.set()
            waited.wait(60)

    monkeypatch.setattr("streamlit.spinner", lambda text: nullcontext(waited.set()))
    monkeypatch.setattr("derby.ui.teach.photos._last_outcome", {"label": ["notes.txt is empty."]})
    Thread(target=read).start()
    reading.wait()
    app = visit()
    assert waited.is_set() and app.session_state["teach-photo-problems"] == {"label": ["notes.txt is empty."]}

from types import SimpleNamespace

import pytest

from derby.ui.components import fields
from engine import DerbyError


@pytest.fixture
def st(monkeypatch):
    """Streamlit keeps every widget's callback for good, so any that was ever drawn can still be called."""
    fake = SimpleNamespace(session_state={}, buttons=[], toasts=[], redraws=[])
    fake.button = lambda label, key, on_click: fake.buttons.append(SimpleNamespace(key=key, press=on_click))
    fake.toast = lambda text, icon: fake.toasts.append(text)
    fake.rerun = lambda: fake.redraws.append(True)

    def browser_sends(widget, value):
        fake.session_state[widget["key"]] = value
        widget["on_change"]()

    fake.browser_sends = browser_sends
    monkeypatch.setattr(fields, "st", fake)
    return fake


def test_old_values_from_the_browser_do_not_pass_for_changes(st):
    heard = []
    first = fields.field("green", 6, heard.append)
    st.browser_sends(first, 6)
    st.browser_sends(first, 4)
    corrected = fields.field("green", 4, heard.append)
    undone = fields.field("green", 6, heard.append)
    st.browser_sends(first, 4)
    st.browser_sends(corrected, 4)
    assert heard == [4]
    assert undone["key"] != first["key"]
    st.browser_sends(undone, 5)
    assert heard == [4, 5]


@pytest.mark.parametrize(("clearable", "expected"), [(False, []), (True, [None])])
def test_a_widget_that_reports_nothing_changes_only_what_can_be_cleared(st, clearable, expected):
    heard = []
    st.browser_sends(fields.field("speed", 1.0, heard.append, clearable), None)
    assert heard == expected


def test_a_command_acts_once_for_each_time_that_it_is_drawn(st):
    done = []
    fields.command("Undo", "undo", done.append, "first")
    st.buttons[0].press()
    st.buttons[0].press()
    fields.command("Undo", "undo", done.append, "second")
    st.buttons[0].press()
    assert (done, st.redraws) == (["first"], [True])
    assert st.buttons[1].key != st.buttons[0].key
    st.buttons[1].press()
    assert done == ["first", "second"]


def test_a_refused_command_says_why(st):
    def refuse():
        raise DerbyError("Too late")

    fields.command("Undo", "undo", refuse)
    st.buttons[0].press()
    assert not st.toasts and st.redraws  # from a fragment's callback it would replace the page's styles
    fields.finish_drawing()
    assert st.toasts == ["Too late"]


def test_a_button_is_heard_for_a_little_while_after_it_has_left_the_page(st):
    done = []
    for name in ("late", "too late"):
        fields.command("Undo", name, done.append, name)
    for _ in range(fields.HEARD_FOR_REDRAWS):
        fields.finish_drawing()
    st.buttons[0].press()
    fields.finish_drawing()
    st.buttons[1].press()
    assert done == ["late"]

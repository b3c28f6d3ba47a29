"""Buttons and widgets that are safe on pages that redraw by themselves.

A redraw can cut any run short, so nothing may act from the script's body, as `if st.button():` does. And Streamlit
goes on calling the callbacks of widgets that have left the page, with None or an old value. So all that acts does so
in a callback, and each widget has its say once: after that it is a new widget, and the old one is not listened to.

Streamlit also keeps those callbacks for as long as the tab is open, and with them every race that they act on. So it
is given only a key, and the callbacks are kept here until their widgets have left the page.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import streamlit as st

from derby.ui.components.text import md
from engine import DerbyError

HEARD_FOR_REDRAWS = 3  # of the whole page without a widget: a press may still be on its way from the browser


def attempt(change: Callable[..., object], *args: Any, **kwargs: Any) -> None:
    """For callbacks, which may come after the race has moved on: a refusal is shown, not raised."""
    try:
        change(*args, **kwargs)
    except DerbyError as error:
        toast(md(error), ":material/error:")


def toast(text: str, icon: str) -> NoReturn:
    """For callbacks. From a fragment's, `st.toast` would take the place of the page's styles."""
    st.session_state["toast"] = text, icon
    st.rerun()


def command(label: str, name: str, action: Callable[..., object], *args: Any, **look: Any) -> None:
    """A button that acts once however it is pressed, and then has the whole page redrawn.

    `name` says what it acts on, so that a late press can't reach whatever has taken its place.
    """
    says = _says()
    count = says.get(name, 0)

    def act() -> None:
        action(*args)
        st.rerun()

    def pressed() -> None:
        if says.get(name, 0) == count:
            says[name] = count + 1
            attempt(act)

    key = f"do-{name}-{count}"  # `assets/commands.js` knows commands by this
    st.button(label, key, on_click=_kept(key, pressed), **look)


def field(name: str, value: object, on_pick: Callable[[Any], object], clearable: bool = False) -> dict[str, Any]:
    """The `key` and `on_change` for a widget whose default is `value`. `on_pick` hears once of each real change."""
    says = _says()
    count = says.get(name, 0)
    key = f"{name}-{value}-{count}"

    def changed() -> None:
        picked = st.session_state.get(key, value)
        if picked != value and (clearable or picked is not None) and says.get(name, 0) == count:
            says[name] = count + 1
            attempt(on_pick, picked)

    return {"key": key, "on_change": _kept(key, changed)}


def finish_drawing() -> None:
    """Call it once the whole page is drawn. It shows a toast that waits, and forgets old widgets."""
    if waiting := st.session_state.pop("toast", None):
        st.toast(waiting[0], icon=waiting[1])
    callbacks = _callbacks()
    for key, (callback, redraws) in list(callbacks.items()):
        if redraws < HEARD_FOR_REDRAWS:
            callbacks[key] = callback, redraws + 1
        else:
            del callbacks[key]


def _kept(key: str, callback: Callable[[], None]) -> Callable[[], None]:
    _callbacks()[key] = callback, 0
    return partial(_call, key)


def _call(key: str) -> None:
    if kept := _callbacks().get(key):
        kept[0]()


def _callbacks() -> dict[str, tuple[Callable[[], None], int]]:
    """By each widget's key, its callback and how often the whole page has been drawn since it was."""
    return st.session_state.setdefault("callbacks", {})


def _says() -> dict[str, int]:
    """How often each button and widget has had its say."""
    return st.session_state.setdefault("says", {})

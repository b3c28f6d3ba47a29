"""The pages, and the ways from one to another."""

from importlib import import_module
from typing import Any, NoReturn

import streamlit as st

from derby.language import N_, _
from derby.ui.components.fields import finish_drawing
from derby.ui.components.text import md
from engine import DerbyError

# Address: title, icon, and the module whose `page()` draws it. Modules are imported when first shown.
PAGES = {
    "race": (N_("Race"), ":material/flag:", "derby.ui.race.page"),
    "replays": (N_("Replays"), ":material/history:", "derby.ui.replays.page"),
    "how-to-play": (N_("How to play"), ":material/menu_book:", "derby.ui.how_to_play.page"),
    "teach": (N_("Teach your box"), ":material/school:", "derby.ui.teach"),
    "editions": (N_("Editions"), ":material/style:", "derby.ui.editions_page"),
}


def page(name: str) -> Any:
    """For `st.navigation` and `st.page_link`."""
    title, icon, module = PAGES[name]

    def draw() -> None:
        try:
            import_module(module).page()
        except DerbyError as error:
            st.error(md(error))
        finish_drawing()

    return st.Page(draw, title=_(title), icon=icon, url_path=name, default=name == "race")


def go_to(name: str, **query: str) -> NoReturn:
    st.switch_page(page(name), query_params=query)

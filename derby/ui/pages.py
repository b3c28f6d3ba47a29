"""What every page has around it."""

import streamlit as st

from derby.ui import navigation, theme
from derby.ui.components.language_menu import language_menu
from derby.ui.remote.panels import release_the_phone


def pages() -> None:
    theme.dress_page()
    language_menu()
    shown = st.navigation([navigation.page(name) for name in navigation.PAGES], position="top")
    if shown.url_path != "teach":
        release_the_phone()
    shown.run()

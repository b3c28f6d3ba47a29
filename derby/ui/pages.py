"""What every page has around it."""

import streamlit as st

from derby.ui import navigation, theme
from derby.ui.components.language_menu import language_menu


def pages() -> None:
    theme.dress_page()
    language_menu()
    st.navigation([navigation.page(name) for name in navigation.PAGES], position="top").run()

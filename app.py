"""The Streamlit entry. `derby app` serves it."""

import streamlit as st

from ui import navigation, server, theme
from ui.components.language_menu import language_menu


def main() -> None:
    theme.dress_page()
    language_menu()
    st.navigation([navigation.page(name) for name in navigation.PAGES], position="top").run()


app = server.make_app(main)

"""The Streamlit entry. `derby app` serves it."""

import streamlit as st

from ui import navigation, server, theme


def main() -> None:
    theme.dress_page()
    st.navigation([navigation.page(name) for name in navigation.PAGES], position="top").run()


app = server.make_app(main)

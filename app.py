"""For `streamlit run app.py`, which finds the app by this very assignment. `derby app` serves the same."""

import streamlit as st

from ui import server
from ui.pages import pages

app = st.App(pages, **server.configure())

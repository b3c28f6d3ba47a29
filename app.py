"""For `streamlit run app.py`, which finds the app by this very assignment. `derby app` serves the same."""

import streamlit as st

from derby.ui import server
from derby.ui.pages import pages

app = st.App(pages, **server.configure())

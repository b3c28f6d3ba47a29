"""The Replays page: the saved races, or one of them."""

import streamlit as st

from derby.journal.journal import Journal, JournalError
from derby.replay.charts import asset as chart_asset
from derby.ui.components.text import md
from derby.ui.replays import actions
from derby.ui.replays.listing import race_list
from derby.ui.replays.replay import replay
from derby.ui.theme import asset


def page() -> None:
    st.html(f"<style>{asset('replays.css')}{chart_asset('charts.css')}</style>")
    journal = _asked_for()
    if journal:
        replay(journal)
    else:
        with st.container(key="replays"):
            race_list()
    actions.dialog(journal)


def _asked_for() -> Journal | None:
    try:
        return Journal.open(race_id) if (race_id := st.query_params.get("race")) else None
    except JournalError as error:
        st.warning(md(error))
        actions.show(None)
        return None

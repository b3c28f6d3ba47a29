"""The Race page: the start, the race itself or its result, whichever the camera loop is at."""

import streamlit as st

from derby.live.loop import the_live
from derby.referee.race import TABLE_TEST
from derby.ui.race import dialogs
from derby.ui.race.finish import finish_page
from derby.ui.race.running import race_page
from derby.ui.race.start import start_page
from derby.ui.race.table_test import table_test_page


def page() -> None:
    now = the_live().snapshot()
    if now.journal is None:
        dialogs.close_all()
        start_page()
        return
    for key in ("resuming", "paused"):  # a race is on, so the offer is over, even if another tab took it
        st.session_state.pop(key, None)
    if now.race and now.race.source == TABLE_TEST:
        table_test_page(now.journal)
    elif now.racing:
        race_page(now.journal)
    else:
        finish_page(now.journal)
    dialogs.show(now.journal)

"""What opens over the Race page. Each stays with the race that it was opened for, whatever happens at the table."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from derby.editions.edition import Edition
from derby.editions.pictures import read_picture
from derby.journal.journal import Journal
from derby.language import _
from derby.live.loop import the_live
from derby.ui.components.bets import bets_are_open, bets_dialog
from derby.ui.components.clip_player import clip_player, has_clip
from derby.ui.components.fields import attempt, command
from derby.ui.components.text import md
from derby.ui.components.turn_editor import close_editor, editor_dialog, editor_is_open
from derby.ui.race import lobby
from engine import Card


def show(journal: Journal) -> None:
    """Call it on every full run, outside any fragment. Streamlit allows one dialog at a time."""
    if editor_is_open():
        editor_dialog(journal)
    elif bets_are_open():
        bets_dialog()
    elif asked := st.session_state.pop("teaching", None):
        _teach(*asked)
    elif asked := st.session_state.get("showing"):
        _open("showing", _("Instant replay"), partial(_clip, *asked))
    elif (asked := st.session_state.get("instead")) and asked[0] == journal.id:
        _open("instead", _("Leave this race?"), partial(_instead, journal, asked[1]), wide=False)


def close_all() -> None:
    """For when the race has been left, perhaps in another tab. They would open again over the next."""
    close_editor()
    for name in ("teaching", "showing", "instead"):
        _close(name)


def show_me(journal: Journal, key: int) -> None:
    st.session_state["showing"] = journal, key


def teach_card(journal: Journal, key: int) -> None:
    st.session_state["teaching"] = journal, key


def _open(name: str, title: str, draw: Callable[[], None], wide: bool = True) -> None:
    @st.dialog(title, width="large" if wide else "small", on_dismiss=partial(_close, name))
    def dialog() -> None:
        if name not in st.session_state:
            st.rerun()
        draw()

    dialog()


def _close(name: str) -> None:
    st.session_state.pop(name, None)


def _clip(journal: Journal, key: int) -> None:
    if (turn := journal.race().turn(key)) and has_clip(journal, turn):
        clip_player(journal, turn, "instant-replay")
    else:
        st.write(_("This turn was not filmed."))
    with st.container(horizontal_alignment="right"):
        command(_("Back to the race"), "replay-done", _close, "showing", type="primary")


def _instead(running: Journal, wanted_id: str) -> None:
    def leave() -> None:
        lobby.leave_race(running.id)
        lobby.set_aside(wanted_id)
        _close("instead")

    st.markdown(md(_("A race is being refereed. If you resume another, this one stays under Replays as it is.")))
    with st.container(horizontal=True, horizontal_alignment="right"):
        command(_("Keep playing"), "keep-playing", _close, "instead", type="primary")
        command(_("Resume the other race"), f"instead-{running.id}-{wanted_id}", leave)


def _teach(journal: Journal, key: int) -> None:
    if (jpeg := journal.jpeg(key, "card")) is None:
        return
    from derby.ui.teach import missing_card

    def taught(edition: Edition, card: Card) -> None:
        the_live().set_edition(edition)
        attempt(journal.correct, key, card=card)

    missing_card.teach_card(journal.race().edition, read_picture(jpeg), taught)

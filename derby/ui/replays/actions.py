"""What can be done with a saved race as a whole."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st

from derby.journal.journal import MAX_NAME, Journal, delete_race
from derby.journal.summary import Summary
from derby.language import _
from derby.live.loop import the_live
from derby.referee.race import Race
from derby.ui.components.bets import bets_are_open, bets_dialog, open_bets
from derby.ui.components.fields import attempt, command
from derby.ui.components.text import md
from derby.ui.components.turn_editor import editor_dialog, editor_is_open
from derby.ui.race.lobby import resume_race

_ASKING = "replays-dialog"


@dataclass(frozen=True)
class _Asking:
    """A dialog stays open for as long as this is in the session, however often the page is redrawn."""

    what: Literal["rename", "delete", "reopen"]
    race_id: str
    name: str


def show(race_id: str | None) -> None:
    """That race's replay, or the list."""
    st.query_params.from_dict({"race": race_id} if race_id else {})


def resume_button(race: Summary) -> None:
    if not race.over:
        command(_("Resume"), f"resume-{race.id}", resume_race, race.id)


def bets_button(race: Summary) -> None:
    command(_("Enter the bets") if race.awaits_bets else _("Bets"), f"bets-{race.id}", open_bets, race.id)


def rename_button(race: Summary) -> None:
    asking = _Asking("rename", race.id, race.name if race.named else "")
    command(_("Rename"), f"rename-{race.id}", _ask, asking, icon=":material/edit:")


def delete_button(race_id: str, name: str) -> None:
    command(_("Delete"), f"delete-{race_id}", _ask, _Asking("delete", race_id, name), icon=":material/delete:")


def reopen_button(journal: Journal, race: Race) -> None:
    action = partial(_ask, _Asking("reopen", race.id, "")) if race.settled else journal.reopen
    command(_("It is not over"), f"reopen-{race.id}", action)


def end_button(journal: Journal, race: Race) -> None:
    def end() -> None:
        if the_live().journal_of(race.id):
            the_live().end_race(race.id)
        else:
            journal.end_early()

    command(_("Rank the horses as they stand"), f"end-{race.id}", end)


def dialog_is_open() -> bool:
    return _ASKING in st.session_state or bets_are_open() or editor_is_open()


def dialog(journal: Journal | None) -> None:
    """Whichever one has been asked for. `journal` is the race on show."""
    if asking := st.session_state.get(_ASKING):
        title, draw = {
            "rename": (_("Rename this race"), _rename),
            "delete": (_("Delete this race?"), _delete),
            "reopen": (_("Take the result back?"), _reopen),
        }[asking.what]
        st.dialog(title, on_dismiss=_close)(draw)(asking)
    elif bets_are_open():
        bets_dialog()
    elif journal:
        editor_dialog(journal)


def _ask(asking: _Asking) -> None:
    st.session_state[_ASKING] = asking


def _close() -> None:
    st.session_state.pop(_ASKING, None)


def _rename(asking: _Asking) -> None:
    key = f"new-name-{asking.race_id}"

    def save() -> None:
        Journal.open(asking.race_id).rename(st.session_state[key])
        _close()
        st.rerun()

    with st.form("rename", border=False):
        st.text_input(_("Name"), asking.name[:MAX_NAME], MAX_NAME, key)
        st.form_submit_button(_("Save"), type="primary", on_click=attempt, args=(save,))


def _reopen(asking: _Asking) -> None:
    def reopen() -> None:
        Journal.open(asking.race_id).reopen()
        _close()

    st.markdown(_("The win is taken off the score until the race is ended again. The bets are kept."))
    with st.container(horizontal=True, horizontal_alignment="right"):
        command(_("Keep the result"), f"keep-{asking.race_id}", _close)
        command(_("It is not over"), f"confirm-reopen-{asking.race_id}", reopen, type="primary")


def _delete(asking: _Asking) -> None:
    def delete() -> None:
        the_live().let_go(asking.race_id)
        delete_race(asking.race_id)
        _close()

    st.markdown(md(_("{name} will be gone for good, with its pictures, clips and bets.").format(name=asking.name)))
    with st.container(horizontal=True, horizontal_alignment="right"):
        command(_("Keep it"), f"keep-{asking.race_id}", _close)
        command(_("Delete it"), f"confirm-delete-{asking.race_id}", delete, type="primary")

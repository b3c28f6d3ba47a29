"""Test my table: three cards, every horse and one foul, and then a pass or the one thing to do."""

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, translated
from derby.language.markup import macros
from derby.live.loop import Snapshot, the_live
from derby.live.table_test import CARDS, TableTest
from derby.ui.components.drawings import chips
from derby.ui.components.fields import command
from derby.ui.components.picture import live_picture
from derby.ui.race import dialogs, lobby
from derby.ui.race.calls import Notice, current_call
from derby.ui.race.choices import remember
from derby.ui.race.markup import notice_html
from engine import HORSES


@st.fragment
def table_test_page(journal: Journal) -> None:
    now = the_live().snapshot()
    if now.journal is not journal or now.race is None:
        st.rerun()
    test, state = TableTest(now.race, now.view), st.session_state.setdefault(f"test-{now.race.created_at}", {})
    fault = test.fault
    state["passed"] = state.get("passed") or fault is None  # putting the horses back does not take it away
    judged = state.get("done") or now.status.state == "ended" or (now.dawdling and len(now.race.turns) >= CARDS)
    if state["passed"]:
        word = Notice("good", _("Your table passes"), _("Stand the horses in their stalls, and start a race."))
    elif judged and fault:
        word = Notice("trouble", translated(fault.what), translated(fault.remedy))
    else:
        word = _progress(now)
    st.container(key="banners", horizontal=True).html(notice_html(word))
    table, side = st.container(key="race").columns([3, 2])
    with table:
        live_picture("test-picture", now)
    with side:
        if not state["passed"]:
            st.html(_checklist(test))
        with st.container(horizontal=True, gap="xsmall"):
            if state["passed"]:
                command(_("To the start page"), "go-after-test", _leave, type="primary", width="stretch")
                return
            if not judged:
                command(_("I have done all that"), "test-done", state.update, {"done": True}, type="primary")
            elif fault and fault.card and journal.jpeg(fault.card.key, "card"):
                command(_("Teach this card"), "test-teach", dialogs.teach_card, journal, fault.card.key, type="primary")
            if now.unknown_board:
                command(_("New board? Teach it"), "test-teach-box", lobby.teach_instead, journal.id)
            command(_("Stop the test"), "test-stop", _leave)


def _leave() -> None:
    lobby.leave_race("")
    remember(guide="done")


def _progress(now: Snapshot) -> Notice:
    if now.race and (call := current_call(now.race, now.clock)):
        return Notice("plain", _("Foul."), call.reason)
    return Notice("plain", _("Test my table"), _("It takes a minute. Nothing is saved or scored."))


def _checklist(test: TableTest) -> str:
    seen, cards = list(test.view.horses), min(test.cards_read, CARDS)
    still = [horse for horse in HORSES if horse not in test.moved]
    steps = [
        (len(seen) == len(HORSES), _("Stand the six horses in their stalls."), ""),
        (cards == CARDS, _("Play three cards, one at a time, beside the board."), f"{cards}/{CARDS}"),
        (bool(test.fouls), _("On one of them, give the phantom's steps to a horse that is on the card."), ""),
        (not still, _("Last, move any horse that has not moved yet."), chips(still)),
    ]
    return str(macros("ui/race/parts.html").table_test(steps))

"""The last step: watch the referee see the new edition on the table, then save it."""

import streamlit as st

from derby.editions.edition import Edition
from derby.language import _, place_name, translated
from derby.language.markup import render
from derby.live.loop import the_live
from derby.observe.view import HorseSeen, TableView
from derby.teach.draft import Draft
from derby.teach.draft_file import changing_draft
from derby.teach.editing import use_drags
from derby.ui.components.drawings import card_html, chip
from derby.ui.components.picture import live_picture
from derby.ui.race.source_chooser import choose_source
from derby.ui.teach.photos import RACE_IS_ON
from derby.ui.teach.saving import save_form
from engine import HORSES


def trial_step(draft: Draft) -> None:
    if not draft.deck and not any(side.photo for side in draft.sides):
        st.info(_("There is nothing to try yet. Begin with the deck."))
        return
    if draft.dragged or any(side.corners_moved for side in draft.sides):
        with changing_draft() as draft:
            use_drags(draft)
    form, table = st.columns([2, 3], gap="medium")
    with form:
        save_form(draft)
    with table:
        st.subheader(_("Try it: move a horse, lay a card"))
        if the_live().racing:
            st.info(_(RACE_IS_ON))
            return
        st.write(_("Point the camera at your table, and see that the referee follows."))
        source = choose_source()
        the_live().preview(source, _edition(draft) if source else None)
        if source:
            _seen()


def _edition(draft: Draft) -> Edition:
    """The same object for as long as the draft is the same, so that the camera loop keeps what it has learnt."""
    taught = (draft.cards, draft.sides)
    if st.session_state.get("teach-trial", (None,))[0] != taught:
        st.session_state["teach-trial"] = (taught, draft.as_edition("Trial"))
    return st.session_state["teach-trial"][1]


@st.fragment
def _seen() -> None:
    now = the_live().snapshot()
    live_picture("teach-trial-picture", now)
    if now.status.state in ("live", "frozen", "ended"):
        st.html(_seen_html(now.view))


def _seen_html(view: TableView) -> str:
    def where(seen: HorseSeen) -> str:
        if seen.place is not None:
            return place_name(seen.place + 1)
        if seen.space is None:
            return _("off the track")
        return _("on {space}").format(space=seen.space) if seen.space else _("at the start")

    return render(
        "ui/teach/seen.html",
        track=view.track,
        horses=[chip(horse, where(view.horses[horse])) for horse in HORSES if horse in view.horses],
        advice=[translated(advice.text) for advice in view.advice],
        card=card_html(view.card, small=True),
    )

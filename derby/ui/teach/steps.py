"""The frame around the steps: which one is open, and which edition is being taught.

The address says what is meant: `?edit=NAME` edits an edition, `?saved=NAME` follows saving, and neither is a new box.
"""

import streamlit as st

from derby.editions.edition import EditionError
from derby.editions.library import Listed, follow_edition
from derby.language import _
from derby.teach.draft import Draft
from derby.teach.draft_file import discard_draft, unless_replaced
from derby.teach.editing import begin_editing, current_draft, has_work
from derby.ui.components.fields import command, field
from derby.ui.components.text import md
from derby.ui.navigation import go_to
from derby.ui.race.choices import choices
from derby.ui.teach.deck_step import deck_step
from derby.ui.teach.photos import wait_for_photos
from derby.ui.teach.saving import offer_to_finish_saved, open_step, saved_notice
from derby.ui.teach.taps import take_in_taps
from derby.ui.teach.track_step import track_step
from derby.ui.teach.trial_step import trial_step
from engine import DECK_SIZE


def page() -> None:
    wait_for_photos()
    try:
        take_in_taps()
        draft = current_draft()
    except EditionError as error:
        st.error(md(error))
        command(_("Throw it away and start again"), "discard-damaged", _throw_away_if_damaged)
        return
    if not draft.begun and saved_notice():
        return
    for said in ("saved", "copied", "renamed"):
        st.query_params.pop(said, None)
    wanted = follow_edition(st.query_params["edit"]) if "edit" in st.query_params else None
    if (wanted.name if wanted else "") != draft.edits:
        if has_work(draft):
            _ask_before_replacing(draft, wanted)
            return
        _begin(wanted)
        take_in_taps()
        draft = current_draft()
    st.session_state["teach-shown"] = draft
    _heading(draft)
    if not draft.begun and not draft.edits and choices().edition:
        offer_to_finish_saved(choices().edition)
    if draft.step == 0:
        deck_step(draft)
    elif draft.step <= len(draft.sides):
        track_step(draft, draft.step - 1)
    else:
        trial_step(draft)


def _heading(draft: Draft) -> None:
    more = (_("Track {count}").format(count=number) for number in range(3, len(draft.sides) + 1))
    names = [_("Deck"), _("Track"), _("Other side"), *more]
    done = [len(draft.deck) == DECK_SIZE, *(side.usable and not side.doubts for side in draft.sides)]
    labels = [f"{':material/check:' if ready else ''} {name}".strip() for name, ready in zip(names, done, strict=False)]
    labels.append(_("Try it and save"))
    step = min(draft.step, len(labels) - 1)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(md(_("Editing {name}").format(name=draft.edits)) if draft.edits else _("Teach your box"))
        st.segmented_control(
            _("Step"),
            range(len(labels)),
            default=step,
            format_func=labels.__getitem__,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **field("teach-step", step, open_step),
        )
        if draft.begun:
            with st.popover(_("Stop editing") if draft.edits else _("Start from scratch"), type="tertiary"):
                st.write(_("Everything here that is not saved will be lost."))
                command(_("Throw it away"), f"discard-{draft.stamp}", unless_replaced(draft, _throw_away))


def _throw_away() -> None:
    discard_draft()
    st.session_state.pop("teach-shown", None)
    if "edit" in st.query_params:
        go_to("editions")


def _throw_away_if_damaged() -> None:
    """Another tab may have started again already."""
    try:
        current_draft()
    except EditionError:
        _throw_away()


def _begin(wanted: Listed | None) -> None:
    if wanted:
        begin_editing(wanted, st.session_state.get("teach-shown"))
    else:
        discard_draft()


def _ask_before_replacing(draft: Draft, wanted: Listed | None) -> None:
    def carry_on() -> None:
        st.query_params.from_dict({"edit": draft.edits} if draft.edits else {})

    if draft.edits:
        st.warning(md(_("You have unsaved changes to {name}.").format(name=draft.edits)))
    else:
        st.warning(_("You have unfinished teaching."))
    instead = (
        md(_("Throw that away and edit {name}").format(name=wanted.name))
        if wanted
        else _("Throw that away and teach a new box")
    )
    with st.container(horizontal=True):
        command(_("Carry on with that"), f"carry-on-{draft.stamp}", carry_on, type="primary")
        command(instead, f"replace-{draft.stamp}", unless_replaced(draft, _begin), wanted)

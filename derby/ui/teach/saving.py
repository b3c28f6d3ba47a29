"""Naming the edition and its tracks, and saving it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from derby.editions.edition import EditionError
from derby.editions.library import BUILT_IN_NAME, follow_edition, free_name, same_name
from derby.editions.schema import MAX_NAME_LENGTH
from derby.language import _, ngettext, sentences, translated
from derby.teach.deck.checking import to_check
from derby.teach.deck.proposal import count_note
from derby.teach.draft import Draft, Side
from derby.teach.draft_file import changing_draft, load_draft, unless_replaced
from derby.teach.editing import finish
from derby.ui.components.fields import command, field
from derby.ui.components.text import md
from derby.ui.components.unfinished import offer_to_finish
from derby.ui.navigation import go_to
from derby.ui.race.choices import choices, remember
from derby.ui.race.lobby import edition_called

Typed = dict[str, Callable[[str], None]]  # by a text field's key, what takes its text in


def save_form(draft: Draft) -> None:
    st.subheader(_("Save it"))
    for gap in _gaps(draft):
        st.warning(md(gap))
    name = draft.name or free_name(_("My box"))
    typed: Typed = {}

    def text_field(label: str, key: str, value: str, take: Callable[[str], None]) -> None:
        tied = field(f"{key}-{draft.stamp}", value, unless_replaced(draft, take))
        st.text_input(label, value, max_chars=MAX_NAME_LENGTH, **tied)
        typed[tied["key"]] = take

    text_field(_("Name of this edition"), "edition-name", name, _name_edition)
    if built_in := same_name(draft.edits, BUILT_IN_NAME):
        st.caption(
            md(_("Under another name it is saved as a copy, and {name} stays as it was.").format(name=draft.edits))
        )
    elif draft.edits:
        st.caption(_("A new name renames it."))
    for index, side in enumerate(draft.sides):
        if side.left_out or draft.finished_side(index):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                label = _("Name of track {count}").format(count=index + 1)
                text_field(label, f"track-name-{index}", side.name, partial(_name_track, index))
                leave_out = unless_replaced(draft, partial(_leave_out, index))
                tied = field(f"leave-out-{index}-{draft.stamp}", side.left_out, leave_out)
                st.checkbox(_("Leave it out"), side.left_out, **tied)
    save = unless_replaced(draft, _save)
    command(_("Save the edition"), f"save-{draft.stamp}", save, name, typed, False, type="primary", width="stretch")
    if draft.edits and not built_in:
        command(_("Save as a copy"), f"save-copy-{draft.stamp}", save, name, typed, True, width="stretch")
    if draft.free_side is not None:
        label = _("Teach the other side") if draft.tracks else _("Teach the track")
        command(label, "teach-side", open_step, draft.free_side + 1, width="stretch")


def saved_notice() -> bool:
    """Says so if an edition has just been saved, and is still there."""
    listed = follow_edition(st.query_params["saved"]) if "saved" in st.query_params else None
    if listed is None or listed.built_in:
        return False
    st.header(md(_("{name} is saved").format(name=listed.name)))
    if original := st.query_params.get("copied"):
        st.write(md(_("It is a copy, and {name} stays as it was.").format(name=original)))
    if original := st.query_params.get("renamed"):
        st.write(md(_("It was called {name} before.").format(name=original)))
    chosen = _("It is chosen for your next race.") if choices().edition == listed.name else ""
    st.write(sentences(chosen, _("Under Editions you can edit it, or export it for another owner.")))
    if not offer_to_finish_saved(listed.name):
        command(_("Start a race"), "race-with-saved", go_to, "race", type="primary")
    command(_("Teach another box"), "teach-another", st.query_params.clear)
    return True


def offer_to_finish_saved(name: str) -> bool:
    try:
        return offer_to_finish(edition_called(name))
    except EditionError:  # the Editions page says what is wrong with it
        return False


def open_step(step: int) -> None:
    with changing_draft() as draft:
        draft.step = step


def _name_edition(name: str) -> None:
    with changing_draft() as draft:
        draft.name = name


def _name_track(index: int, name: str) -> None:
    with changing_draft() as draft:
        draft.name_side(index, name)


def _leave_out(index: int, left_out: bool) -> None:
    with changing_draft() as draft:
        draft.sides[index].left_out = left_out


def _save(name: str, typed: Typed, as_copy: bool) -> None:
    for key, take in typed.items():  # a name may arrive together with the press
        if key in st.session_state:
            take(st.session_state[key])
    draft = load_draft()
    name = draft.name or name
    as_copy |= same_name(draft.edits, BUILT_IN_NAME) and not same_name(name, BUILT_IN_NAME)
    name = finish(name, as_copy)
    remember(edition=name)
    st.session_state.pop("teach-shown", None)
    change = {"copied" if as_copy else "renamed": draft.edits} if draft.edits not in ("", name) else {}
    st.query_params.from_dict({"saved": name, **change})


def _gaps(draft: Draft) -> list[str]:
    gaps = [translated(count_note(len(draft.deck)))]
    if count := len(to_check(draft)):
        gaps.append(
            ngettext(
                "{count} doubtful card is not checked yet.", "{count} doubtful cards are not checked yet.", count
            ).format(count=count)
        )
    if not draft.tracks:
        gaps.append(_("No track is taught yet, and a race needs one."))
    gaps += [_gap(side, draft.finished_side(index)) for index, side in enumerate(draft.sides) if side.photo]
    return [gap for gap in gaps if gap]


def _gap(side: Side, saved: Side | None) -> str:
    if side.left_out:
        return _("Track {name} will be left out.").format(name=side.name)
    if saved is None:
        return _("Track {name} is unfinished, and will be left out.").format(name=side.name)
    if saved != side:
        return _("Your changes to track {name} are unfinished, so it is saved as it was before them.").format(
            name=side.name
        )
    if side.doubts:
        return _("Track {name} is doubtful, and not checked yet.").format(name=side.name)
    if side.ranking_unfinished:
        return _("The ranking table of track {name} is unfinished, and will be left out.").format(name=side.name)
    return ""

"""The Editions page: the boxes that this computer knows, and the kit to print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from derby.editions.archive import MAX_ZIP_BYTES, export_zip, import_zip, zip_name
from derby.editions.description import FILE_NAME, clean_name
from derby.editions.folder import load_edition
from derby.editions.library import BUILT_IN_NAME, Listed, follow_edition, list_editions, same_name
from derby.editions.pictures import encode_jpeg, shrink
from derby.editions.schema import MAX_NAME_LENGTH
from derby.language import _, in_this_language, translated
from derby.language.markup import macros
from derby.storage.files import MEGABYTE
from derby.teach import editing
from derby.ui.components.drawings import picture_html
from derby.ui.components.fields import command
from derby.ui.components.text import md
from derby.ui.components.uploads import release
from derby.ui.navigation import go_to
from derby.ui.race.choices import choices, remember
from derby.ui.theme import asset
from engine import DECK_SIZE, DerbyError
from vision.reading import Picture

THUMBNAIL_SIDE = 440  # px: twice the size shown, for sharp screens
THUMBNAIL_QUALITY = 80
CARDS_SHOWN = 4
PAPERS = {"a4": "A4", "letter": "Letter"}


class Preview(NamedTuple):
    tracks: list[tuple[str, int, bytes]]  # name, number of spaces and thumbnail
    cards: list[tuple[str, bytes]]  # a few, by id
    card_count: int


def page() -> None:
    st.html(f"<style>{asset('editions.css')}</style>")
    with st.container(key="editions"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.header(_("Editions"), width="stretch")
            with st.popover(_("Import a zip"), icon=":material/upload:"):
                _importer()
            command(_("Teach your own box"), "teach", go_to, "teach", icon=":material/school:", type="primary")
        st.caption(_("An edition is one printing of the game: the cards and tracks that the referee knows by sight."))
        if imported := st.session_state.pop("editions_imported_name", None):
            st.success(md(_("Imported {name}.").format(name=imported)))
        for listed in list_editions():
            _row(listed)


def _row(listed: Listed) -> None:
    key = listed.folder.name + ("-built-in" if listed.built_in else "")
    try:
        preview, problem = _preview(listed.folder, (listed.folder / FILE_NAME).stat().st_mtime_ns), listed.problem
    except (DerbyError, OSError) as error:
        preview, problem = None, str(error)
    ours, parts = same_name(listed.name, BUILT_IN_NAME), macros("ui/editions_page.html")
    with st.container(key=f"edition-{key}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(parts.heading(listed, ours, preview, translated(problem or ""), DECK_SIZE))
            with st.container(horizontal=True, horizontal_alignment="right", width="content", gap="xsmall"):
                if preview:
                    _actions(listed, key)
                if not listed.built_in and st.button(_("Delete"), f"delete-{key}"):
                    st.dialog(_("Delete this edition?"))(_delete)(listed)
        if preview and (preview.tracks or preview.cards):
            st.html(parts.pictures(preview, picture_html))
        if ours:
            kit_offer(key)


def _actions(listed: Listed, key: str) -> None:
    command(_("Edit"), f"edit-{key}", partial(go_to, "teach", edit=listed.name))
    st.download_button(
        _("Export"),
        lambda: export_zip(load_edition(listed.folder)),
        zip_name(listed.name),
        "application/zip",
        key=f"export-{key}",
        on_click="ignore",
    )
    if not listed.built_in and st.button(_("Rename"), f"rename-{key}"):
        st.dialog(_("Rename this edition"))(_rename)(listed)


@st.cache_data(max_entries=50, show_spinner=False)
def _preview(folder: Path, changed_at: int) -> Preview:
    edition = load_edition(folder)
    shown = edition.cards[:: max(1, len(edition.cards) // CARDS_SHOWN)][:CARDS_SHOWN]
    return Preview(
        [(track.name, len(track.spaces), _thumbnail(track.picture)) for track in edition.tracks],
        [(str(card.id), _thumbnail(edition.card_pictures[str(card.id)])) for card in shown],
        len(edition.cards),
    )


def _thumbnail(picture: Picture) -> bytes:
    return encode_jpeg(shrink(picture, THUMBNAIL_SIDE), THUMBNAIL_QUALITY)


def kit_offer(key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(_("**No box? Print this one.** Cards, both tracks, fold-up horses and the rules."), width="stretch")
        for paper, label in PAPERS.items():
            st.download_button(
                _("{paper} PDF").format(paper=label),
                in_this_language(partial(_kit, paper)),  # made only when asked for
                f"larkspur-downs-{paper}.pdf",
                "application/pdf",
                key=f"kit-{paper}-{key}",
                icon=":material/print:",
                on_click="ignore",
            )


def _kit(paper: str) -> bytes:
    from derby.kit import kit_pdf

    return kit_pdf(paper)


def _importer() -> None:
    # A new key empties the uploader, so that one file is imported once.
    count = st.session_state.setdefault("editions_imported", 0)
    upload = st.file_uploader(
        _("An edition that another owner exported"),
        type="zip",
        key=f"edition_zip_{count}",
        max_upload_size=MAX_ZIP_BYTES // MEGABYTE,
    )
    if upload is None:
        return
    st.session_state["editions_imported"] = count + 1  # first, since a redraw may cut this run short
    try:
        st.session_state["editions_imported_name"] = import_zip(upload.getvalue()).name
    except DerbyError as error:
        st.session_state["editions_imported"] = count
        st.error(md(error))
        return
    release(upload)
    st.rerun()


def _rename(listed: Listed) -> None:
    with st.form("rename-edition", border=False):
        name = st.text_input(_("Name"), listed.name, max_chars=MAX_NAME_LENGTH)
        st.caption(_("Saved races keep the old name, and can still be resumed."))
        if st.form_submit_button(_("Save"), type="primary"):
            _change(partial(_rename_and_keep_chosen, listed.name, name))


def _rename_and_keep_chosen(name: str, new_name: str) -> None:
    """If the edition is chosen for the next race, it stays so."""
    chosen = follow_edition(choices().edition or BUILT_IN_NAME)
    editing.rename(name, new_name)
    if chosen and chosen.name == name:
        remember(edition=clean_name(new_name))


def _delete(listed: Listed) -> None:
    if same_name(listed.name, BUILT_IN_NAME):
        warning = _("Your changes will be gone for good, and {name} will be as it came.")
    else:
        warning = _("{name} will be gone for good, unless you exported it. Its saved races still replay.")
    st.markdown(md(warning.format(name=listed.name)))
    if editing.is_being_edited(listed.name):
        st.markdown(_("So will any changes to it that are not saved yet."))
    with st.container(horizontal=True, horizontal_alignment="right"):
        kept, confirmed = st.button(_("Keep it")), st.button(_("Delete it"), type="primary")
    if kept:
        st.rerun()
    if confirmed:
        _change(partial(editing.delete, listed.name))


def _change(change: Callable[[], None]) -> None:
    """Closes the dialog, unless there is an error to show in it."""
    try:
        change()
    except DerbyError as error:
        st.error(md(error))
    else:
        st.rerun()

"""The Editions page: the boxes that this computer knows, and the kit to print."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from editions.archive import MAX_ZIP_BYTES, export_zip, import_zip
from editions.description import FILE_NAME, MAX_NAME_LENGTH
from editions.edition import Edition
from editions.folder import load_edition
from editions.library import BUILT_IN_NAME, Listed, delete_edition, list_editions, rename_edition
from editions.pictures import encode_jpeg, shrink
from engine import DECK_SIZE, DerbyError
from storage.files import MEGABYTE
from ui.components.drawings import picture_html
from ui.components.text import html, md
from ui.navigation import go_to
from ui.theme import asset
from vision.reading import Picture

THUMBNAIL_SIDE = 440  # px: twice the size shown, for sharp screens
CARDS_SHOWN = 4
PAPERS = {"a4": "A4", "letter": "Letter"}


def page() -> None:
    st.html(f"<style>{asset('editions.css')}</style>")
    with st.container(key="editions"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.header("Editions", width="stretch")
            with st.popover("Import a zip", icon=":material/upload:"):
                _importer()
            if st.button("Teach your own box", icon=":material/school:", type="primary"):
                go_to("teach")
        st.caption("An edition is one printing of the game: the cards and tracks that the referee knows by sight.")
        if notice := st.session_state.pop("editions_notice", None):
            st.success(md(notice))
        for listed in list_editions():
            _row(listed)


def _row(listed: Listed) -> None:
    key = listed.folder.name + ("-built-in" if listed.built_in else "")
    with st.container(key=f"edition-{key}"):
        try:
            facts, pictures = _preview(listed.folder, (listed.folder / FILE_NAME).stat().st_mtime_ns)
            facts, readable = html(listed.problem or "") or facts, True
        except (DerbyError, OSError) as error:
            facts, pictures, readable = f'<span class="dr-bad">{html(error)}</span>', "", False
        ours = listed.name == BUILT_IN_NAME
        tag = "<em>Built in</em>" if listed.built_in else "<em>Built in, with your changes</em>" if ours else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(f'<div class="dr-edition"><strong>{html(listed.name)}</strong>{tag}<p>{facts}</p></div>')
            with st.container(horizontal=True, horizontal_alignment="right", width="content", gap="xsmall"):
                if readable:
                    _actions(listed, key)
                if not listed.built_in and st.button("Delete", f"delete-{key}"):
                    _delete(listed)
        if pictures:
            st.html(f'<div class="dr-edition-pictures">{pictures}</div>')
        if ours:
            _kit_offer(key)


def _actions(listed: Listed, key: str) -> None:
    if st.button("Edit", f"edit-{key}"):
        from ui.teach.steps import TO_EDIT  # brings in all of teaching, which the list does not need

        st.session_state[TO_EDIT] = listed.name
        go_to("teach")
    st.download_button(
        "Export",
        lambda: export_zip(load_edition(listed.folder)),
        f"{listed.folder.name.removesuffix('-1')}.zip",
        "application/zip",
        key=f"export-{key}",
        on_click="ignore",
    )
    if not listed.built_in and st.button("Rename", f"rename-{key}"):
        _rename(listed)


@st.cache_data(max_entries=50, show_spinner=False)
def _preview(folder: Path, changed_at: int) -> tuple[str, str]:
    """An edition's facts and its thumbnails, as HTML."""
    edition = load_edition(folder)
    tracks = "".join(
        f"<figure>{_thumbnail(track.picture, f'Track {track.name}')}"
        f"<figcaption>{html(track.name)} · {len(track.spaces)} spaces</figcaption></figure>"
        for track in edition.tracks
    )
    shown = edition.cards[:: max(1, len(edition.cards) // CARDS_SHOWN)][:CARDS_SHOWN]
    cards = "".join(_thumbnail(edition.card_pictures[str(card.id)], f"Card {card.id}") for card in shown)
    return _facts(edition), tracks + (f"<div>{cards}</div>" if cards else "")


def _thumbnail(picture: Picture, description: str) -> str:
    return picture_html(encode_jpeg(shrink(picture, THUMBNAIL_SIDE), 80), description)


def _facts(edition: Edition) -> str:
    counts = {"card": len(edition.cards), "track": len(edition.tracks)}
    facts = " · ".join(f"{count} {thing}{'' if count == 1 else 's'}" for thing, count in counts.items())
    if not edition.tracks:
        return f'{facts} · <span class="dr-bad">It needs a track before it can referee a race.</span>'
    return facts if len(edition.cards) == DECK_SIZE else f"{facts} · A full deck has {DECK_SIZE} cards."


def _kit_offer(key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("**No box? Print this one.** Cards, both tracks, fold-up horses and the rules.", width="stretch")
        for paper, label in PAPERS.items():
            st.download_button(
                f"{label} PDF",
                partial(_kit, paper),  # made only when asked for
                f"larkspur-downs-{paper}.pdf",
                "application/pdf",
                key=f"kit-{paper}-{key}",
                icon=":material/print:",
                on_click="ignore",
            )


def _kit(paper: str) -> bytes:
    from editions.kit import kit_pdf  # slow to import

    return kit_pdf(paper)


def _importer() -> None:
    # A new key empties the uploader, so that one file is imported once.
    count = st.session_state.setdefault("editions_imported", 0)
    upload = st.file_uploader(
        "An edition that another owner exported",
        type="zip",
        key=f"edition_zip_{count}",
        max_upload_size=MAX_ZIP_BYTES // MEGABYTE,
    )
    if upload is None:
        return
    try:
        st.session_state["editions_notice"] = f"Imported {import_zip(upload.getvalue()).name}."
    except DerbyError as error:
        st.error(md(error))
        return
    st.session_state["editions_imported"] += 1
    st.rerun()


@st.dialog("Rename this edition")
def _rename(listed: Listed) -> None:
    with st.form("rename-edition", border=False):
        name = st.text_input("Name", listed.name, max_chars=MAX_NAME_LENGTH)
        st.caption("Saved races keep the old name. Finish any that you mean to resume before renaming.")
        if st.form_submit_button("Save", type="primary"):
            _change(partial(rename_edition, listed.name, name))


@st.dialog("Delete this edition?")
def _delete(listed: Listed) -> None:
    if listed.name == BUILT_IN_NAME:
        st.markdown(f"Your changes will be gone for good, and {md(listed.name)} will be as it came.")
    else:
        st.markdown(f"{md(listed.name)} will be gone for good, unless you exported it. Its saved races still replay.")
    with st.container(horizontal=True, horizontal_alignment="right"):
        kept, confirmed = st.button("Keep it"), st.button("Delete it", type="primary")
    if kept:
        st.rerun()
    if confirmed:
        _change(partial(delete_edition, listed.name))


def _change(change: Callable[[], None]) -> None:
    """Closes the dialog, unless there is an error to show in it."""
    try:
        change()
    except DerbyError as error:
        st.error(md(error))
    else:
        st.rerun()

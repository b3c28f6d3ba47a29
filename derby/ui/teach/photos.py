"""Getting photos from the owner: files, a phone, or the live camera."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import streamlit as st

from derby.editions.edition import EditionError
from derby.editions.pictures import MAX_PICTURE_BYTES
from derby.language import N_, _, translated
from derby.live.loop import the_live
from derby.storage.files import MEGABYTE
from derby.teach.draft_file import DRAFT_LOCK
from derby.teach.photos import read_photos
from derby.ui.components.fields import command, field
from derby.ui.components.picture import live_picture
from derby.ui.components.text import md
from derby.ui.components.uploads import release
from derby.ui.race.source_chooser import choose_source
from derby.ui.remote import panels
from derby.ui.remote.camera import CAMERA
from derby.ui.remote.photos import INBOX
from vision.reading import Picture

WAYS = {"files": N_("Photo files"), "phone": N_("Use a phone"), "camera": N_("Live camera")}
EXAMPLE_PX = 440
BRIEF_S = 0.3  # a page that is empty for longer seems broken
RACE_IS_ON = N_("A race is being refereed, and the camera stays with it until it ends.")

Photos = Iterator[tuple[str, Picture]]  # each with what to call it in a message
Given = list[tuple[str, bytes | Picture]]  # files, or the camera's pictures

_last_outcome: dict[str, list[str]] = {}  # of any tab: by label, the problems with the last photos


def ask_for_photos(
    label: str, take: Callable[[Photos, list[str]], None], many: bool = False, example: Path | None = None
) -> None:
    """Calls `take` with new photos and a list to add problems to, then reruns the page."""
    for problem in problems_with(label):
        st.error(md(problem))
    way, names = st.session_state.get("teach-photos-from", "files"), {way: _(name) for way, name in WAYS.items()}
    st.pills(
        _("Photos from"),
        list(WAYS),
        default=way,
        format_func=names.__getitem__,
        required=True,
        label_visibility="collapsed",
        **field("teach-way", way, _change_way),
    )
    # What the phone or the camera gave waits here until it is read, since a redraw may cut this run short.
    given: Given = st.session_state.setdefault("teach-photos-given", {}).setdefault(label, [])
    files = _from_files(label, many) if way == "files" else []
    if way == "camera":
        _from_camera(given)
    elif way == "phone":
        _from_phone(label, given)
    else:
        given = [(file.name, file.getvalue()) for file in files]
    if not given:
        if example and way != "camera":
            st.container(width=EXAMPLE_PX).image(example, _("Like this rendered example"), width="stretch")
        return
    problems: list[str] = []
    outcome, counts = st.session_state.setdefault("teach-photo-problems", {}), _uploads()
    with st.spinner(_("Looking at the photos…") if many else _("Looking for the board…")), DRAFT_LOCK:
        take(_read(given, problems) if many else _only(_read(given, problems), problems), problems)
        given.clear()
        for kept in (outcome, _last_outcome):
            kept.clear()
            kept[label] = problems
        counts[label] += 1  # a fresh widget
        for file in files:
            release(file)
    st.rerun()


def wait_for_photos() -> None:
    """They may still be being read for another tab, or for this one before it was reloaded."""
    if DRAFT_LOCK.acquire(timeout=BRIEF_S):
        DRAFT_LOCK.release()
        return
    with st.spinner(_("Looking at the photos…")), DRAFT_LOCK:
        st.session_state["teach-photo-problems"] = dict(_last_outcome)


def problems_with(label: str) -> list[str]:
    """What was wrong with the last photos that were given under this label."""
    return st.session_state.get("teach-photo-problems", {}).get(label, [])


def _uploads() -> Counter[str]:
    return st.session_state.setdefault("teach-uploads", Counter())


def _change_way(way: str) -> None:
    st.session_state["teach-photos-from"] = way
    if way == "phone":
        panels.start(CAMERA)
    else:
        panels.release_the_phone()


def _from_phone(label: str, given: Given) -> None:
    if the_live().racing:
        st.info(_(RACE_IS_ON))
    elif panels.phone_panel():
        panels.lend_the_phone()
        st.caption(_("Press **Take a photo** on the phone. Each one shows here by itself."))
        if INBOX.ask(label):
            given += [(N_("The phone's photo"), photo) for photo in INBOX.take()]
        else:
            _wait_for_a_photo(label)


@st.fragment(run_every=panels.CHECK_EVERY_S)
def _wait_for_a_photo(label: str) -> None:
    if the_live().racing or INBOX.ask(label):
        st.rerun()


def _from_files(label: str, many: bool) -> list[Any]:
    """Of any type, since what a file holds is told from its contents and not from its name."""
    chosen: Any = st.file_uploader(
        translated(label),
        accept_multiple_files=many,
        key=f"teach-upload-{_uploads()[label]}-{label}",
        max_upload_size=MAX_PICTURE_BYTES // MEGABYTE,
    )
    return [file for file in (chosen if many else [chosen]) if file]


def _from_camera(given: Given) -> None:
    def take_still() -> None:
        still = the_live().screen.still()
        if still is None or the_live().snapshot().status.state in ("opening", "lost"):
            raise EditionError(N_("The camera has no picture yet."))
        given.append((N_("The camera's picture"), still))

    table, form = st.columns([3, 2], gap="medium")
    with form:
        if the_live().racing:
            st.info(_(RACE_IS_ON))
        else:
            source = choose_source()
            the_live().preview(source, hold=True)
            if source is None:
                return
        command(
            _("Take the photo"),
            "take-photo",
            take_still,
            type="primary",
            icon=":material/photo_camera:",
            width="stretch",
        )
    with table:
        live_picture("teach-camera")


def _read(given: Given, problems: list[str]) -> Photos:
    for name, content in given:
        try:
            yield from read_photos(content, name) if isinstance(content, bytes) else [(name, content)]
        except EditionError as error:
            problems.append(str(error))


def _only(photos: Photos, problems: list[str]) -> Photos:
    """Where one photo is wanted, a scan of several pages must not have each replace the one before."""
    first = list(islice(photos, 2))
    if len(first) > 1:
        problems.append(N_("One photo is needed here. Give a scan of several pages in the Deck step."))
    else:
        yield from first

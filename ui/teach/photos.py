"""Getting photos from the owner: files, a phone, or the live camera."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import streamlit as st

from editions.edition import EditionError
from editions.pictures import MAX_PICTURE_BYTES, read_picture
from referee.live.loop import the_live
from storage.files import MEGABYTE
from ui.components.picture import live_picture
from ui.components.text import md
from ui.race.source_chooser import choose_source
from ui.remote import panels
from ui.remote.camera import CAMERA
from ui.remote.photos import INBOX
from vision.reading import Picture

FILE_TYPES = ["jpg", "jpeg", "png", "heic", "heif", "webp"]
PHONE = "Use a phone"
EXAMPLE_PX = 440
RACE_IS_ON = "A race is being refereed, and the camera stays with it until it ends."

Photos = Iterator[tuple[str, Picture]]  # each with what to call it in a message


def ask_for_photos(
    label: str, take: Callable[[Photos, list[str]], None], many: bool = False, example: Path | None = None
) -> None:
    """Calls `take` with new photos and a list to add problems to, then reruns the page."""
    for problem in problems_with(label):
        st.error(md(problem))
    way = st.pills(
        "Photos from",
        ["Photo files", PHONE, "Live camera"],
        default="Photo files",
        required=True,
        key="teach-photos-from",
        on_change=_change_way,
        label_visibility="collapsed",
    )
    taken = st.session_state.setdefault("teach-photos-taken", 0)
    problems: list[str] = []
    if way == "Live camera":
        photos = _from_camera(problems)
    else:
        files = _from_phone(label) if way == PHONE else _from_files(label, f"upload-{taken}", many)
        photos = _read(files, problems) if files else None
    if photos is None:
        if example and way != "Live camera":
            st.image(example, "Like this rendered example", width=EXAMPLE_PX)
        return
    with st.spinner("Looking at the photos…" if many else "Looking for the board…"):
        take(photos, problems)
        st.session_state["teach-photo-problems"] = {label: problems}
        st.session_state["teach-photos-taken"] += 1  # a fresh widget, so that the files leave memory
    st.rerun()


def problems_with(label: str) -> list[str]:
    """What was wrong with the last photos that were given under this label."""
    return st.session_state.get("teach-photo-problems", {}).get(label, [])


def _change_way() -> None:
    if st.session_state["teach-photos-from"] == PHONE:
        panels.start(CAMERA)
    else:
        INBOX.stop_asking()


def _from_phone(label: str) -> list[tuple[str, bytes]]:
    if the_live().racing:
        st.info(RACE_IS_ON)
        return []
    if not panels.phone_panel():
        return []
    st.caption("Press **Take a photo** on the phone. Each one shows here by itself.")
    if INBOX.ask(label):
        return [("The phone's photo", photo) for photo in INBOX.take()]
    _wait_for_a_photo(label)
    return []


@st.fragment(run_every=panels.CHECK_EVERY_S)
def _wait_for_a_photo(label: str) -> None:
    if the_live().racing or INBOX.ask(label):
        st.rerun()


def _from_files(label: str, key: str, many: bool) -> list[tuple[str, bytes]]:
    chosen: Any = st.file_uploader(
        label,
        FILE_TYPES,
        accept_multiple_files=many,
        key=f"teach-{key}-{label}",
        max_upload_size=MAX_PICTURE_BYTES // MEGABYTE,
    )
    return [(file.name, file.getvalue()) for file in (chosen if many else [chosen]) if file]


def _read(files: list[tuple[str, bytes]], problems: list[str]) -> Photos:
    for name, content in files:
        try:
            yield name, read_picture(content, name)
        except EditionError as error:
            problems.append(str(error))


def _from_camera(problems: list[str]) -> Photos | None:
    table, form = st.columns([3, 2], gap="medium")
    with form:
        if the_live().racing:
            st.info(RACE_IS_ON)
        else:
            the_live().preview(choose_source(), hold=True)
        pressed = st.button("Take the photo", type="primary", icon=":material/photo_camera:", width="stretch")
    with table:
        live_picture("teach-camera")
    if not pressed:
        return None
    still = the_live().screen.still()
    if still is None or the_live().snapshot().status.state in ("opening", "lost"):
        problems.append("The camera has no picture yet.")
        return iter([])
    return iter([("The camera's picture", still)])

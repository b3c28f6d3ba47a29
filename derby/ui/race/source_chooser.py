"""Choosing where the pictures come from."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from derby.capture import cameras, streams
from derby.capture.video import SourceError
from derby.language import N_, _, sentences, translated
from derby.live.loop import the_live
from derby.live.sources import TAPS, Kind, Source
from derby.ui.components.fields import field
from derby.ui.components.text import md
from derby.ui.components.uploads import release
from derby.ui.race.choices import Choices, choices, remember
from derby.ui.race.video_files import keep_videos, videos_at
from derby.ui.remote import panels
from derby.ui.remote.camera import CAMERA
from derby.ui.remote.photos import INBOX

KINDS: dict[Kind, str] = {
    "camera": N_("Camera"),
    "phone": N_("Use a phone"),
    "stream": N_("Stream"),
    "video": N_("Video"),
    "taps": N_("By taps"),
    "demo": N_("Demo"),
}
ASK_THE_BROWSER = Source("browser")
_USB_ID = re.compile(r" \([0-9a-f]{4}:[0-9a-f]{4}\)$")  # Chromium adds it to a camera's name


def choose_source(racing: bool = False) -> Source | None:
    """The widgets for choosing a source, and the source once it is complete. The choice is remembered.

    Unless it is for `racing`, only pictures of the owner's own table are offered.
    """
    chosen, found = choices(), cameras.list_cameras()
    usual = "camera" if found or chosen.browser_cameras or chosen.kind == "browser" else "demo"
    left_out = {"stream"} - {chosen.kind} if racing else {"demo", "taps"}  # the start page has streams under More
    names: dict[str, str] = {kind: _(name) for kind, name in KINDS.items() if kind not in left_out}
    kind = next((kind for kind in (chosen.kind, usual) if kind in names), None)
    tied = field("kind", kind, change_kind)
    st.pills(
        _("Pictures from"), list(names), default=kind, format_func=names.__getitem__, required=True, wrap=True, **tied
    )
    INBOX.stop_asking()  # the phone is wanted for the table now, not for photos
    trouble = st.empty()  # always there: a widget that shifts can leave its twin behind when a redraw is cut short
    if problem := st.session_state.pop("source-problem", None):
        trouble.error(md(problem))
    match kind:
        case "camera":
            return _camera(found)
        case "phone":
            return Source("phone") if panels.phone_panel() else None
        case "stream":
            return _stream()
        case "video":
            return _video()
        case "taps":
            return TAPS
        case None:
            st.caption(_("No camera was found on this computer."))
            return None
    no_camera = "" if found or chosen.kind else _("No camera was found on this computer.")
    st.caption(sentences(no_camera, _("The demo is a short rendered race, refereed just as yours would be.")))
    return Source("demo")


def change_kind(kind: Kind) -> None:
    remember(kind=kind)
    if kind == "phone":
        panels.start(CAMERA)
    elif not (the_live().racing or "paused" in st.session_state):  # a paused race may go back to the phone
        CAMERA.stop()


def camera_list(found: Sequence[str], chosen: Choices) -> dict[str, Source]:
    """Each camera once, by name. Read directly where it can be, since that goes on with the browser closed.

    While the browser's way is chosen it is offered for every camera: the system may forbid the direct one.
    """
    listed = {name: Source("camera", name) for name in found}
    for label in chosen.browser_cameras:
        name = _USB_ID.sub("", label)
        if name not in listed:
            listed[name] = Source("browser", label)
        elif chosen.kind == "browser":
            listed[_("{camera}, through the browser").format(camera=label)] = Source("browser", label)
    return listed | {_("Ask the browser for a camera"): ASK_THE_BROWSER}


def _camera(found: list[str]) -> Source:
    def take(name: str) -> None:
        source = listed[name]
        remember(kind=source.kind, **{"camera" if source.kind == "camera" else "browser_camera": source.where})

    chosen = choices()
    listed = camera_list(found, chosen)
    last = Source("browser", chosen.browser_camera) if chosen.kind == "browser" else Source("camera", chosen.camera)
    index = next((index for index, source in enumerate(listed.values()) if source == last), 0)
    name = list(listed)[index]
    with st.container(horizontal=True, gap="xsmall"):
        st.selectbox(_("Camera"), listed, index, label_visibility="collapsed", **field("camera", name, take))
        st.button(_("Look again"), icon=":material/refresh:")
    if listed[name].kind == "browser":
        st.caption(_("This camera works through the browser, so keep this tab open."))
    return listed[name]


def _stream() -> Source | None:
    fields = ("stream-address", "stream-name", "stream-password")

    def take() -> None:
        try:
            remember(stream=streams.stream_address(*(st.session_state[each] for each in fields)))
        except SourceError as error:
            st.session_state["source-problem"] = str(error)

    url = choices().stream
    hint = _("Type another address") if url else _("The address that the camera or its app shows")
    with st.form("stream", clear_on_submit=True, border=False):  # an address may hold a password
        st.text_input(_("Stream address"), key=fields[0], autocomplete="off", placeholder=hint)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            st.text_input(_("User name, if any"), key=fields[1], autocomplete="off")
            st.text_input(_("Password"), key=fields[2], type="password", autocomplete="off")
            st.form_submit_button(_("Connect"), on_click=take)
    if not url:
        st.caption(_("It starts with `http://` or `rtsp://` and often ends in `/video`. Press Enter to connect."))
        return None
    st.caption(md(_("{name} is chosen.").format(name=translated(streams.stream_name(url)))))
    return Source("stream", url)


def _video() -> Source | None:
    def take(find: Callable[[Any], list[Path]], given: Any) -> None:
        try:
            remember(video="\n".join(map(str, find(given))))
        except SourceError as error:
            st.session_state["source-problem"] = str(error)

    def uploaded(uploads: list[UploadedFile]) -> None:
        for upload in uploads:
            release(upload)
        if uploads:
            take(keep_videos, [(upload.name, upload) for upload in uploads])

    label = _("A video of a race, in one file or several")
    st.file_uploader(label, accept_multiple_files=True, **field("video-upload", [], uploaded))
    label, hint = _("The video's path"), _("Or type its path: a long video is then not copied")
    st.text_input(
        label, placeholder=hint, label_visibility="collapsed", **field("video-path", "", partial(take, videos_at))
    )
    source = Source("video", choices().video)
    if not all(map(os.path.isfile, source.where.split("\n"))):  # Path.is_file raises for a very long name
        return None
    st.caption(md(_("{name} is chosen.").format(name=source.name)))
    return source

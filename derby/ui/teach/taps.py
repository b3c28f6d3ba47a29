"""Clicks on the card grid and the board, which Streamlit alone would drop when they come quickly.

The browser numbers each click, and sends all that have not been acknowledged. The draft remembers the last number
that it took in, so each click counts exactly once, in order, however reruns are merged or cut short.
"""

from base64 import b64encode
from functools import cache, lru_cache
from typing import Any

import cv2
import streamlit as st

from derby.editions.edition import EditionError
from derby.editions.pictures import shrink
from derby.language import translated
from derby.teach.deck.checking import add_by_hand, check_card, remove_photo
from derby.teach.draft import Draft
from derby.teach.draft_file import changing_draft, load_draft
from derby.teach.draft_folder import kept_picture
from derby.teach.sorting import move_to_board
from derby.teach.track.marking import mark_side
from derby.ui.components.drawings import INK, PAINT
from derby.ui.theme import asset
from vision.reading import Picture

PARTS = {  # each with its scripts and its styles in assets/teach/
    "cards": (("cards",), ("cards",)),
    "photo": (("picture", "photo"), ("board", "photo")),
    "board": (("picture", "board"), ("board",)),
}
SHOWN_QUALITY = 82
SHOWN_PX = 1400  # the long side of a photo or a board on the page


def take_in_taps() -> None:
    """Call it before anything is drawn."""
    sent = [tap for part in PARTS for tap in (st.session_state.get(f"teach-{part}") or {}).get("taps") or []]
    if not sent or not any(map(load_draft().is_news, sent)):
        return
    problem = ""
    with changing_draft() as draft:
        for tap in filter(draft.is_news, sorted(sent, key=lambda tap: tap["number"])):
            draft.heard[tap["sender"]] = tap["number"]
            try:
                _take_in(draft, tap)
            except EditionError as error:
                problem = str(error)
    st.session_state["teach-problem"] = {(draft.stamp, draft.step): problem}  # it is shown only where it arose


def show(part: str, draft: Draft, **data: Any) -> None:
    """Draw assets/teach/PART.js with this data."""
    common = {
        "stamp": draft.stamp,
        "heard": draft.heard,
        "problem": translated(st.session_state.get("teach-problem", {}).get((draft.stamp, draft.step), "")),
    }
    _component(part)(key=f"teach-{part}", data=common | data, on_taps_change=lambda: None)


@lru_cache(maxsize=128)
def picture_url(name: str, longest_side: int) -> str:
    return data_url(shrink(kept_picture(name), longest_side))


def data_url(picture: Picture) -> str:
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, SHOWN_QUALITY])[1]
    return f"data:image/jpeg;base64,{b64encode(jpeg.tobytes()).decode()}"


def _take_in(draft: Draft, tap: dict[str, Any]) -> None:
    match tap:
        case {"do": "step", "step": step}:
            draft.step = step
        case {"do": "open-photo", "photo": photo}:
            draft.open_photo = photo
        case {"do": "add", "photo": photo, "corners": corners}:
            add_by_hand(draft, photo, corners)
        case {"do": "remove-photo", "photo": photo}:
            remove_photo(draft, photo)
        case {"do": "board", "photo": photo}:
            move_to_board(draft, photo)
        case {"card": _}:
            check_card(draft, tap)
        case {"side": side}:
            mark_side(draft, side, tap)


@cache
def _component(part: str) -> Any:
    scripts, styles = PARTS[part]
    paints = "".join(f".{horse}{{--paint:{PAINT[horse]};--ink:{INK[horse]}}}" for horse in PAINT)
    return st.components.v2.component(
        f"teach_{part}",
        html="<main></main>",
        css=paints + "".join(asset(f"teach/{name}.css") for name in ("common", *styles)),
        js="".join(asset(f"teach/{name}.js") for name in ("common", *scripts)),
    )

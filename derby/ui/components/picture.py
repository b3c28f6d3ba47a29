"""The live picture with the referee's overlay."""

from contextlib import nullcontext
from functools import cache
from typing import Any

import streamlit as st

from derby.language import _, horse_name
from derby.live.loop import Snapshot, the_live
from derby.live.sources import TAPS, Source
from derby.replay.paints import INK, PAINT, SYMBOL
from derby.ui.race.choices import choices, remember
from derby.ui.theme import asset
from engine import HORSES

_HTML = (
    '<figure data-state="opening"><canvas width="1280" height="720" role="img"></canvas>'
    '<figcaption role="status"></figcaption><button hidden></button><menu hidden></menu></figure>'
)


@cache
def _component() -> Any:
    script = "\n".join(asset(f"{name}.js") for name in ("overlay", "awake", "camera", "corners", "naming", "picture"))
    return st.components.v2.component("live_picture", html=_HTML, css=asset("picture.css"), js=script)


def live_picture(key: str, follow: Snapshot | None = None) -> None:
    """Shows whatever the camera loop watches. It keeps itself up to date without rerunning the page.

    With `follow`, the enclosing fragment is rerun whenever that snapshot is out of date.
    """

    def cameras_named() -> None:
        named = st.session_state[key]["cameras"]
        remember(browser_cameras=tuple(map(str, named["all"])))
        if named["used"] and the_live().source == Source("browser"):
            remember(kind="browser", browser_camera=str(named["used"]))

    texts = {
        "table": _("The table"),
        "tapToHear": _("Tap anywhere to hear the calls"),
        "stopped": _("Derby Referee has stopped. Start it again to resume the race."),
        "cancel": _("Cancel"),
        "tapCorners": _("Tap the board's corners"),
        "whichHorse": _("Which horse is this?"),
        "noPiece": _("No piece is seen there. Tap where it stands on the board."),
        "horses": [
            {"name": h.value, "text": f"{SYMBOL[h]} {horse_name(h, capital=True)}", "paint": PAINT[h], "ink": INK[h]}
            for h in HORSES
        ],
        "cornersToGo": [
            _("Tap the board's four corners, going round it: {count} to go.").format(count=n) for n in range(5)
        ],
    }
    data = {"stamp": follow and follow.stamp, "muted": choices().muted, "texts": texts}
    with st.container(key=f"{key}-unseen") if follow and follow.source == TAPS else nullcontext():
        _component()(key=key, data=data, on_news_change=lambda: None, on_cameras_change=cameras_named)

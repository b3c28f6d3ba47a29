"""The first run: from the box, through the camera, to the table test."""

from functools import partial

import streamlit as st

from derby.editions.library import list_editions
from derby.journal.summaries import summaries
from derby.language import _
from derby.language.markup import macros
from derby.live.sources import Kind
from derby.ui.components.drawings import svg_html
from derby.ui.components.fields import command
from derby.ui.editions_page import kit_offer
from derby.ui.navigation import go_to
from derby.ui.race.choices import choices, remember
from derby.ui.race.source_chooser import change_kind
from derby.ui.theme import asset

STEPS = ("box", "teach", "print", "camera")


def is_due() -> bool:
    """Nobody who has chosen a source or played a race here is asked. Watching the demo is neither."""
    chosen = choices()
    new = not (chosen.guide or chosen.kind or chosen.problem) and all(race.demo for race in summaries()[0])
    return new or chosen.guide in STEPS


def guide() -> None:
    step, taught = choices().guide, [each.name for each in list_editions() if not each.built_in]
    with st.container(key="guide"):
        if step == "camera" or (step == "teach" and taught):
            _camera(taught[-1] if step == "teach" else choices().edition)
        elif step == "teach":
            st.header(_("Teach it your box"))
            st.write(_("It learns your cards and your board from a few photos, once. Then come back to this page."))
            command(_("Teach your box"), "go-teach", go_to, "teach", type="primary", width="stretch")
        elif step == "print":
            st.header(_("Print our edition"))
            kit_offer("guide")
            _step(_("It is printed and cut out"), "camera", type="primary")
        else:
            st.header(_("Do you own the box?"))
            st.write(_("Derby Referee watches your table through a camera, calls the fouls and keeps the score."))
            _step(_("Yes, I have Domino Derby Favorite"), "teach", type="primary")
            _step(_("No, I will print one"), "print")
        with st.container(horizontal=True, gap="xsmall"):
            if step in STEPS[1:]:
                command(_("Back"), "guide-back", partial(remember, guide="box"), type="tertiary")
            command(_("Watch the demo"), "guide-demo", partial(remember, guide="done", kind="demo"), type="tertiary")
            command(_("Skip these steps"), "guide-skip", partial(remember, guide="done"), type="tertiary")


def _camera(edition: str) -> None:
    st.header(_("Put a camera over the table"))
    rigs()
    _step(_("Use this computer's camera"), "test", "camera", edition, type="primary")
    _step(_("Use a phone"), "test", "phone", edition)
    _step(_("Play with no camera"), "done", "taps", edition)


def _step(label: str, step: str, kind: Kind | None = None, edition: str = "", **look: object) -> None:
    def go() -> None:
        remember(guide=step, edition=edition or choices().edition)
        if kind:
            change_kind(kind)

    name = f"go-{step}-{kind}"
    command(label, name, go, width="stretch", **look)


def rigs() -> None:
    captions = [
        (_("A laptop on a stack of books"), _("Tip the lid forward until the board shows.")),
        (_("A phone on a shelf or plank"), _("Weigh the far end down.")),
        (_("A camera on a desk lamp"), _("Use rubber bands, and keep the lamp off.")),
    ]
    picture = svg_html(asset("rigs.svg"), _("Three ways to stand a camera over the table"))
    st.html(macros("ui/race/parts.html").rigs(picture, captions))
    st.write(_("It must see the whole board, and the spot where cards are laid. Straight down is best."))

"""The camera's half of the page while the owner hops a horse along the course."""

from typing import NamedTuple

import streamlit as st

from derby.language import _, ngettext
from derby.live.loop import the_live
from derby.live.sources import Source
from derby.teach.draft import Draft, Side
from derby.teach.draft_file import changing_draft, load_draft, unless_replaced
from derby.teach.draft_folder import kept_picture
from derby.teach.track.hop import Hop, take_in_move
from derby.teach.track.marking import mark_side, shown_marks
from derby.ui.components.fields import attempt, command
from derby.ui.components.picture import live_picture
from derby.ui.race.source_chooser import choose_source
from derby.ui.teach.photos import RACE_IS_ON

LOOK_EVERY_S = 0.3


class _Purpose(NamedTuple):
    stamp: str
    picture: str
    stage: str
    source: Source


_under_way: dict[_Purpose, Hop] = {}  # at most one. Like the camera it belongs to no tab, so a reload goes on with it


def is_hopping(draft: Draft, side: Side) -> bool:
    return draft.hopping and (side.stage == "spaces" or (side.stage == "ranking" and not side.ranking_whole))


def hop_panel(draft: Draft, index: int) -> None:
    if the_live().racing:
        st.info(_(RACE_IS_ON))
        return
    side, controls = draft.sides[index], st.container()
    source = choose_source()
    if source is None:
        the_live().preview(None)
        controls.write(_("Point a camera at the board, or choose a video in which a horse hops."))
        return
    purpose = _Purpose(draft.stamp, side.picture, side.stage, source)
    hop = _under_way.get(purpose)
    the_live().preview(source, hold=hop is None, follower=hop)

    def begin(afresh: bool) -> None:
        if afresh:
            with changing_draft() as changed:
                mark_side(changed, index, {"do": "clear", "seen": side.stage})
        _under_way.clear()
        _under_way[purpose] = Hop(kept_picture(side.picture))

    with controls:
        if hop is None and side.stage == "spaces":
            st.write(_("Stand one horse in the middle of the start. Then begin, and move only that horse."))
        elif hop is None:
            st.write(_("Stand the horse on the finish. Then begin, and move only that horse."))
        with st.container(horizontal=True):
            label = _("Hop again from the beginning") if hop or shown_marks(side) else _("Begin the hop")
            command(label, "begin-hop", unless_replaced(draft, begin), True, type="secondary" if hop else "primary")
            if hop is None and shown_marks(side):
                command(_("Go on from the last stop"), "go-on-hopping", unless_replaced(draft, begin), False)
        live_picture("teach-hop")
        if hop:
            _follow(hop, purpose, index, len(shown_marks(side)))


@st.fragment(run_every=LOOK_EVERY_S)
def _follow(hop: Hop, purpose: _Purpose, index: int, shown: int) -> None:
    draft = load_draft()
    side = draft.sides[index]
    if (draft.stamp, side.picture, side.stage) != purpose[:3] or _under_way.get(purpose) is not hop:
        st.rerun()  # another tab has moved on
    if not hop.moves.empty():
        with changing_draft() as draft:
            while not hop.moves.empty():
                attempt(take_in_move, draft, index, hop.moves.get())
    if len(shown_marks(draft.sides[index])) != shown:
        st.rerun()
    if hop.board_in_view:
        count = hop.horses_in_view
        st.caption(
            ngettext("It sees the board and {count} horse.", "It sees the board and {count} horses.", count).format(
                count=count
            )
        )
    else:
        st.caption(_("Looking for your board"))

"""One saved race, turn by turn."""

import re
from dataclasses import dataclass
from functools import cache, partial
from time import monotonic
from typing import Any

import streamlit as st
from markupsafe import Markup

from derby.journal.journal import Journal
from derby.language import _, pgettext
from derby.people.evenings import evening_of
from derby.referee.race import Race, Turn
from derby.replay import words
from derby.replay.charts import chances_chart, positions_chart
from derby.replay.clips.cutting import cut_of
from derby.replay.story import Chances, chances_by_turn, turning_point
from derby.ui.components.clip_player import clip_player
from derby.ui.components.drawings import track_html
from derby.ui.components.fields import command
from derby.ui.components.players import whose_turn_picker
from derby.ui.components.share import MANY_TURNS, share_button
from derby.ui.components.text import md
from derby.ui.components.turn_editor import open_editor, undo_button
from derby.ui.replays import actions
from derby.ui.replays import drawings as draw
from derby.ui.theme import asset

SECONDS_A_TURN = 2.0  # for looking at its pictures. A turn with a clip lasts until that has played
TICK_S = 0.5  # between looks at the clock, while all the turns play


@dataclass
class _Cursor:
    number: int = 1
    playing_since: float | None = None  # when the turn on show came up; None while paused

    def go(self, number: int) -> None:
        self.number, self.playing_since = number, None

    def play_from(self, number: int) -> None:
        self.number, self.playing_since = number, monotonic()

    def play_on(self, shown: int, race: Race) -> None:
        if self.playing_since is not None and shown == self.number:
            (self.play_from if shown + 1 < len(race.turns) else self.go)(min(shown + 1, len(race.turns)))


def replay(journal: Journal) -> None:
    """All of it is drawn from one reading of the race, so that no part can lag behind a correction."""
    race = journal.race()
    asked = st.query_params.get("turn", "")  # so that a reload stays on its turn
    first = int(asked) if re.fullmatch(r"[1-9][0-9]{0,3}", asked) else 1
    cursor = st.session_state.setdefault(f"cursor-{race.id}", _Cursor(first))
    _header(journal, race)
    _notes(journal, race)
    if not race.turns:
        if race.over:
            st.html(draw.summary(race))
        else:
            st.info(_("No turn has been played in this race."))
        undo_button(journal, race, "replay-undo")
        return
    if cursor.number > len(race.turns) or actions.dialog_is_open():
        cursor.go(min(cursor.number, len(race.turns)))
    turn = race.turns[cursor.number - 1]
    cut, playing = cut_of(journal, turn), cursor.playing_since is not None
    if asked != str(turn.number) and (asked or turn.number > 1):
        st.query_params["turn"] = str(turn.number)
    _controls(race, cursor)
    with st.container(key="replay", gap="xsmall"):
        pictures, ruling = st.columns([3 if cut else 2, 1], gap="xsmall")
        with pictures:
            if cut:
                clip_player(
                    journal, turn, "replay-clip", partial(cursor.play_on, turn.number, race) if playing else None
                )
            else:
                st.html(draw.stills(journal, turn))
        with ruling, st.container(key="ruling", height="stretch", vertical_alignment="distribute", gap="xsmall"):
            st.html(draw.ruling(turn, with_card=not cut))
            _corrections(journal, race, turn)
        if cut:
            st.container(key="stills").html(draw.stills(journal, turn))
        _story(race, turn, cursor)
    st.html(draw.summary(race))
    if playing and not cut:
        _play_on(cursor, race)


def _header(journal: Journal, race: Race) -> None:
    evening = evening_of(race)
    number = evening.number(race.id)
    listed = evening.races[number - 1]
    with st.container(key="replay-header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        command(_("All races"), "all-races", actions.show, None, icon=":material/arrow_back:")
        st.html(draw.title(listed, number))
        with st.container(horizontal=True, gap="xsmall", width="content"):
            actions.resume_button(listed)
            actions.bets_button(listed)
            actions.rename_button(listed)
            share_button(journal, "replay-share")


def _notes(journal: Journal, race: Race) -> None:
    with st.container(key="notes", gap="xsmall"):  # its notes come and go, and must not restart the clip below
        if ended := words.early_end(race):
            with st.container(key="ended-early", horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(md(ended), width="stretch")
                if race.can_reopen:
                    actions.reopen_button(journal, race)
        elif race.turns and not race.over:
            with st.container(key="ended-early", horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(_("This race is not finished."), width="stretch")
                actions.end_button(journal, race)
        for note in race.notes:
            st.warning(md(note))


@st.fragment(run_every=TICK_S)
def _play_on(cursor: _Cursor, race: Race) -> None:
    if cursor.playing_since is not None and monotonic() - cursor.playing_since > SECONDS_A_TURN:
        cursor.play_on(cursor.number, race)
        st.rerun()


def _controls(race: Race, cursor: _Cursor) -> None:
    here, last = cursor.number, len(race.turns)
    fouls = [turn.number for turn in race.turns if turn.fouls]

    def jump(label: str, icon: str, number: int | None) -> None:
        look = {"icon": f":material/{icon}:", "disabled": not number}
        st.button(label, f"jump-{icon}", on_click=cursor.go, args=(number or here,), **look)  # type: ignore[arg-type]

    with st.container(key="steps", horizontal=True, vertical_alignment="center", gap="xsmall"):
        jump(_("Previous foul"), "first_page", max((n for n in fouls if n < here), default=None))
        jump(pgettext("turn", "Back"), "chevron_left", here - 1)
        if cursor.playing_since is None:
            first = 1 if here == last else here
            command(_("Play all"), "play-all", cursor.play_from, first, icon=":material/playlist_play:", type="primary")
        else:
            command(_("Stop"), "stop-playing", cursor.go, here, icon=":material/stop:", type="primary")
        jump(pgettext("turn", "Next"), "chevron_right", here + 1 if here < last else None)
        jump(_("Next foul"), "last_page", min((n for n in fouls if n > here), default=None))
        with st.container(key="strip"):
            _clickable(draw.strip(race, here), "turns", cursor, opens=race.id)


def _corrections(journal: Journal, race: Race, turn: Turn) -> None:
    with st.container(gap="xsmall"):
        whose_turn_picker(journal, turn.key, "-replay")
        with st.container(horizontal=True, gap="xsmall"):
            this = f"{race.id}-{turn.key}"
            command(_("Change this turn"), f"correct-{this}", open_editor, turn.key, icon=":material/edit_note:")
            if turn.question and turn.card:
                command(_("Right as shown"), f"confirm-{this}", journal.confirm, turn.key)
            if race.undo:
                undo_button(journal, race, "replay-undo")


def _chances(race: Race) -> list[Chances]:
    """They are simulated once, which takes seconds for a very long record."""
    if len(race.turns) <= MANY_TURNS:
        return chances_by_turn(race)
    bar = st.empty()
    chances = chances_by_turn(race, lambda done: bar.progress(done, _("Working out the chances…")))
    bar.empty()
    return chances


def _story(race: Race, turn: Turn, cursor: _Cursor) -> None:
    chances = _chances(race)
    point, panel = turning_point(chances), draw.parts().panel
    positions, odds, lanes = st.columns(3, gap="xsmall")
    with positions:
        chart, key = positions_chart(race, turn.number), _("▲ marks a foul, △ one that was repaired.")
        _clickable(panel(_("Positions"), chart, key), "positions", cursor)
    with odds:
        chart, said = chances_chart(chances, point, turn.number), point.sentence if point else _("No turning point.")
        _clickable(panel(_("Chance of winning"), chart, said), "chances", cursor)
    targets = [target for foul in turn.standing for target in foul.targets]
    track = track_html(turn.positions, race.finish, turn.ranking, turn.before, targets)
    lanes.html(panel(_("After turn {turn}").format(turn=turn.number), track, words.prospects(chances[turn.number])))


@cache
def _component() -> Any:
    return st.components.v2.component("turn_picker", js=asset("replays.js"), isolate_styles=False)


def _clickable(markup: Markup, key: str, cursor: _Cursor, opens: str = "") -> None:
    """HTML in which a tap on anything with `data-turn` goes to that turn. Unlike `st.html`, it may hold SVG.

    When it first shows with a race's id in `opens`, the page goes to its top.
    """
    key = f"picker-{key}"

    def picked() -> None:
        if number := st.session_state[key].get("turn"):
            cursor.go(number)

    _component()(key=key, data={"markup": markup, "opens": opens}, on_turn_change=picked)

"""The saved races, evening by evening, and the season table."""

from datetime import datetime

import streamlit as st

from derby.journal.summaries import summaries
from derby.journal.summary import Summary
from derby.language import _, day, translated
from derby.people.evenings import Evening, evenings
from derby.people.seasons import season, season_starts, set_season_starts
from derby.record.reader import import_record
from derby.referee.race import DEMO
from derby.ui.components.clip_player import clip_settings
from derby.ui.components.fields import command
from derby.ui.components.score import score_html
from derby.ui.components.text import md
from derby.ui.components.uploads import release
from derby.ui.replays import actions
from derby.ui.replays import drawings as draw
from derby.ui.replays.search import matching
from engine import DerbyError

RACES_AT_A_TIME = 12  # each is a row of widgets, and hundreds would make the page slow


def race_list() -> None:
    races, unreadable = summaries()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.header(_("Replays"), width="stretch")
        with st.popover(_("More"), icon=":material/more_horiz:"):
            _importer()
            clip_settings()
    for race_id, cause in unreadable.items():
        with st.container(key=f"saved-{race_id}", horizontal=True, vertical_alignment="center"):
            st.html(draw.parts().unreadable(translated(cause)))
            actions.delete_button(race_id, race_id)
    if not races:
        st.html(draw.parts().nothing(_("No races yet"), _("Every race is saved here as it is played.")))
        return
    played, table = st.tabs([_("Evenings"), _("Season table")])
    with played:
        _evenings(evenings(races))
    with table, st.container(key="season"):
        _season_table(races)


def _season_table(races: list[Summary]) -> None:
    def name(number: int) -> str:
        return _("Season {number}").format(number=number + 1)

    starts = season_starts()
    latest = shown = len(starts)
    if starts:
        shown = st.pills(_("Season"), range(latest + 1), default=latest, format_func=name, required=True)
    rows = season(races, shown)
    st.html(score_html(rows, name(shown), rate=True))
    st.caption(_("Right guesses count where every bet was entered. A foul that was repaired is not counted."))
    if shown == latest and rows:
        command(_("Start a new season"), f"new-season-{latest}", lambda: set_season_starts([*starts, datetime.now()]))
    if shown == latest and starts:
        label = _("Join it to season {number}").format(number=latest)
        command(label, f"old-season-{latest}", set_season_starts, starts[:-1], icon=":material/undo:")


def _evenings(every: list[Evening]) -> None:
    query = st.text_input(
        _("Search"),
        key="race-search",
        type="search",
        live=True,
        persist_state="page",
        placeholder=_("Search by player, name, date or edition"),
        label_visibility="collapsed",
    )
    found = [(evening, races) for evening in every if (races := matching(evening, query))]
    if not found:
        st.html(draw.parts().nothing(_("No race matches"), _("Try fewer words.")))
    wanted, shown = st.session_state.get("races-shown", RACES_AT_A_TIME), 0
    for evening, races in found:
        if shown < wanted:
            latest = races[shown - wanted - RACES_AT_A_TIME :]  # all of them, unless it was a very long evening
            _evening(evening, latest)
            shown += len(latest)
    if shown < sum(len(races) for evening, races in found):
        more = {"races-shown": shown + RACES_AT_A_TIME}
        command(_("Show earlier races"), "earlier-races", st.session_state.update, more)


def _evening(evening: Evening, races: list[Summary]) -> None:
    with st.container(key=f"evening-{evening.date}-{evening.demo}", gap="xsmall"):
        date = day(evening.date, weekday=True) if evening.date else _("With no date")
        st.html(draw.parts().evening(f"{date} · {_(DEMO)}" if evening.demo else date))
        rows, side = st.columns([5, 2], gap="xsmall")
        with rows.container(gap="xsmall"):
            for race in races:
                _row(race, evening.number(race.id))
        if scores := evening.score:
            side.html(score_html(scores, _("The evening's score")))


def _row(race: Summary, number: int) -> None:
    with st.container(key=f"saved-{race.id}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(draw.row(race, number))
        with st.container(key=f"tools-{race.id}", horizontal=True, horizontal_alignment="right", gap="xxsmall"):
            if race.over:
                actions.bets_button(race)
            actions.resume_button(race)
            command(_("Replay"), f"replay-{race.id}", actions.show, race.id, type="primary")
            actions.rename_button(race)
            actions.delete_button(race.id, draw.full_name(race, number))


def _importer() -> None:
    # A new key empties the uploader, so that one file is imported once.
    count = st.session_state.setdefault("records-imported", 0)
    key = f"record-{count}"

    def take() -> None:
        if st.session_state["records-imported"] == count and (upload := st.session_state.get(key)):
            st.session_state["records-imported"] += 1
            release(upload)
            try:
                actions.show(import_record(upload.getvalue()).id)
                st.session_state.pop("record-refused", None)
            except DerbyError as error:
                st.session_state["record-refused"] = str(error)

    st.file_uploader(_("Import a race's JSON record"), type="json", key=key, on_change=take)
    if cause := st.session_state.get("record-refused"):
        st.error(md(cause))

"""A race in progress, laid out to be read from across the table."""

from collections.abc import Callable

import streamlit as st

from derby.capture.feeds import FileFeed
from derby.journal.journal import Journal
from derby.language import _
from derby.live.loop import Snapshot, the_live
from derby.live.sources import TAPS
from derby.referee.race import Race
from derby.referee.sight import BLINDING
from derby.ui.components.bets import open_bets
from derby.ui.components.fields import command, field
from derby.ui.components.picture import live_picture
from derby.ui.components.players import whose_turn_picker
from derby.ui.components.prompt import prompt_panel
from derby.ui.components.text import md
from derby.ui.components.turn_editor import open_editor, undo_button
from derby.ui.how_to_play.walkthrough import walkthrough
from derby.ui.race import banners, lobby, tonight
from derby.ui.race.calls import current_call, notice
from derby.ui.race.choices import choices, remember
from derby.ui.race.markup import standings_html
from derby.ui.race.taps import result_prompt, turn_prompt
from derby.ui.remote import panels

SPEEDS = (1.0, 2.0, 4.0, 100.0)  # the last is as fast as the computer can


def race_page(journal: Journal) -> None:
    _dashboard(journal, tonight.awaiting_bets(journal.race()))


@st.fragment
def _dashboard(journal: Journal, awaiting: dict[str, int]) -> None:
    """Only this is rerun as the race goes on, so a dialog over it is left alone."""
    now = the_live().snapshot()
    race = now.race
    if now.journal is not journal or race is None or not now.racing:
        st.rerun()
    call = current_call(race, now.clock)
    with st.container(key="banners", horizontal=True, gap="xsmall"):
        word = notice(now, race)
        if call:
            banners.foul_banner(journal, race, call)
        if race.questions:
            banners.question_banner(journal, race)
        # Play goes on beside a question that is left open. Beside a foul, nothing else matters.
        if not call and (word.pressing or not (race.turns and race.turns[-1].question)):
            banners.notice_banner(word)
        if race.trouble:
            st.error(md(race.trouble))
    table, side = st.container(key="race").columns([3, 2])
    with table:
        by_taps = now.source == TAPS
        if prompt := result_prompt(journal, race) or (turn_prompt(journal, race) if by_taps else None):
            prompt_panel(journal, prompt, "turn")
        live_picture("race-picture", now)
        _controls(now, journal, race, awaiting)
    with side, st.container(gap="xsmall"):
        with st.container(key="standings"):
            if race.players and not (race.turns or any(race.start.values())):
                walkthrough(race.players, len(race.deck), race.rules)
            else:
                st.html(standings_html(race, call))
        if race.players:
            whose_turn_picker(journal, None)


def _controls(now: Snapshot, journal: Journal, race: Race, awaiting: dict[str, int]) -> None:
    live = the_live()
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        last = race.turns[-1].key if race.turns else 0
        if now.status.state in ("lost", "ended") or any(each.code in BLINDING for each in now.view.advice):
            command(_("Go on by taps"), f"taps-now-{race.id}", lobby.go_on_by_taps, race, type="primary")
        label = _("Change a turn")
        command(label, f"correct-{race.id}", open_editor, last, icon=":material/edit:", disabled=not race.begun)
        command(_("Bets"), f"bets-{race.id}", open_bets, race.id, icon=":material/casino:")
        _caller_menu()
        _race_menu(now, journal, race)
        panels.scoreboard_button()
        if now.source and now.source.kind == "phone":
            panels.phone_button()
        if isinstance(feed := live.feed, FileFeed) and now.status.state != "ended":
            names = {speed: f"{speed:.0f}×" for speed in SPEEDS} | {SPEEDS[-1]: _("Fastest")}
            st.segmented_control(
                _("Speed"),
                SPEEDS,
                format_func=names.__getitem__,
                required=True,
                default=feed.speed,
                label_visibility="collapsed",
                **field("speed", feed.speed, live.set_speed),
            )
        if race.undo:
            undo_button(journal, race, "undo")
        tonight.bets_buttons(awaiting)
        if now.unknown_board:
            command(_("New board? Teach it"), f"teach-{race.id}", lobby.teach_instead, race.id, type="primary")


def _caller_menu() -> None:
    def choose(level: str) -> None:
        remember(muted=level == "off", commentary=level == "full")

    levels, chosen = {"off": _("Off"), "referee": _("Referee only"), "full": _("Full")}, choices()
    level = "off" if chosen.muted else "full" if chosen.commentary else "referee"
    with st.popover(_("Caller"), icon=":material/volume_off:" if chosen.muted else ":material/volume_up:"):
        tied = field("caller", level, choose)
        st.pills(_("Caller"), levels, default=level, format_func=levels.__getitem__, required=True, **tied)
        st.caption(_("The referee calls fouls and asks questions. The full caller follows the whole race."))


def _race_menu(now: Snapshot, journal: Journal, race: Race) -> None:
    def item(label: str, name: str, action: Callable[..., object], *args: object, **look: object) -> None:
        command(label, f"{name}-{race.id}", action, *args, width="stretch", **look)

    # A new key closes it, since it would lie over whatever its last press has brought up.
    key = f"race-menu-{now.source == TAPS}-{race.result is None}"
    with st.popover(_("End or change"), icon=":material/sports_score:", key=key):
        item(_("Rank the horses as they stand"), "end", the_live().end_race, race.id, disabled=not race.turns)
        item(_("Just enter the result"), "result", lobby.enter_the_result, journal)
        if now.source == TAPS:
            item(_("Let a camera take over"), "pause", lobby.set_aside, race.id)
        else:
            item(_("Go on by taps"), "taps", lobby.go_on_by_taps, race)
            item(_("Carry on from another source"), "pause", lobby.set_aside, race.id)
        item(_("Leave it for later") if race.turns else _("Back to the start page"), "leave", lobby.leave_race, race.id)

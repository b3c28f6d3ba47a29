"""A race in progress, laid out to be read from across the table."""

import streamlit as st

from derby.capture.feeds import FileFeed
from derby.journal.journal import Journal
from derby.language import _
from derby.live.loop import Snapshot, the_live
from derby.referee.race import Race
from derby.ui.components.bets import open_bets
from derby.ui.components.fields import command, field
from derby.ui.components.picture import live_picture
from derby.ui.components.players import whose_turn_picker
from derby.ui.components.text import md
from derby.ui.components.turn_editor import open_editor, undo_button
from derby.ui.how_to_play.walkthrough import walkthrough
from derby.ui.race import banners, lobby, tonight
from derby.ui.race.calls import current_call, notice
from derby.ui.race.choices import choices, remember
from derby.ui.race.markup import standings_html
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
        live_picture("race-picture", now, choices().muted)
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
    live, muted = the_live(), choices().muted
    with st.container(key="controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
        last = race.turns[-1].key if race.turns else 0
        command(_("Correct"), f"correct-{race.id}", open_editor, last, icon=":material/edit:", disabled=not race.begun)
        command(_("Bets"), f"bets-{race.id}", open_bets, race.id, icon=":material/casino:")
        label, icon = (_("Unmute"), ":material/volume_off:") if muted else (_("Mute"), ":material/volume_up:")
        command(label, f"mute-{muted}", lambda: remember(muted=not muted), icon=icon)
        with st.popover(_("End race"), icon=":material/sports_score:"):
            ranked = _("Rank the horses as they stand")
            command(
                ranked,
                f"end-{race.id}",
                live.end_race,
                race.id,
                type="primary",
                width="stretch",
                disabled=not race.turns,
            )
            leave = _("Leave it for later") if race.turns else _("Back to the start page")
            command(leave, f"leave-{race.id}", lobby.leave_race, race.id, width="stretch")
            command(_("Carry on from another source"), f"pause-{race.id}", lobby.set_aside, race.id, width="stretch")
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

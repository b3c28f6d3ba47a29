"""After a race: the result, the bets, the winner and tonight's score, while the table is set for the next."""

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, sentences, translated
from derby.live.loop import Snapshot, the_live
from derby.live.sources import TAPS, Source
from derby.referee.race import Race
from derby.replay import words
from derby.ui.components.bets import bets_form
from derby.ui.components.drawings import podium_html
from derby.ui.components.fields import command
from derby.ui.components.picture import live_picture
from derby.ui.components.share import share_button
from derby.ui.components.text import md
from derby.ui.components.turn_editor import open_editor, undo_button
from derby.ui.how_to_play.walkthrough import walkthrough
from derby.ui.navigation import go_to
from derby.ui.race import banners, lobby, tonight
from derby.ui.race.calls import current_call, headline
from derby.ui.race.choices import remember
from derby.ui.race.markup import next_race_html

THUMBNAIL_PX = 190  # enough to see that the camera still sees the table


def finish_page(journal: Journal) -> None:
    race = journal.race()
    with st.container(key="banners", horizontal=True, gap="xsmall"):
        if race.questions:
            banners.question_banner(journal, race)
        elif call := current_call(race, the_live().snapshot().clock):
            banners.foul_banner(journal, race, call)
        if race.trouble:
            st.error(md(race.trouble))
    _next_race(journal, race)
    result, bets = st.container(key="finish").columns([4, 7])
    with result, st.container(gap="xsmall"):
        banners.notice_banner(headline(race))
        _about_the_race(journal, race)  # high up, since Share opens downwards and needs the room
        st.html(podium_html(race.places))
        with st.container():
            tonight.score(race)
    with bets:
        bets_form(journal)


def _about_the_race(journal: Journal, race: Race) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        share_button(journal, "result")
        command(_("Replay"), f"replay-{race.id}", lambda: go_to("replays", race=race.id), icon=":material/history:")
        last = race.turns[-1].key if race.turns else 0
        command(_("Change a turn"), f"correct-{race.id}", open_editor, last, icon=":material/edit:")
        if race.undo and not race.undo.of_bets:
            undo_button(journal, race, "undo")
        if race.can_reopen:
            command(_("Play on"), f"reopen-{race.id}", journal.reopen, icon=":material/play_arrow:")
        tonight.bets_buttons(tonight.awaiting_bets(race))
    for note in filter(None, (words.early_end(race), *map(translated, race.notes))):
        st.caption(md(note))


@st.fragment
def _next_race(journal: Journal, shown: Race) -> None:
    """It follows the table, and has the page redrawn if the result changes or the next race gets under way."""
    now = the_live().snapshot()
    if now.journal is not journal or now.race != shown or now.racing or now.source is None:
        st.rerun()
    with st.container(key="next-race", horizontal=True, vertical_alignment="center"):
        with st.container(width="content" if now.source == TAPS else THUMBNAIL_PX):
            live_picture("next-picture", now)
        with st.container(key="what-follows", gap="xxsmall"):
            _what_follows(now, shown)
        with st.container(key="next-buttons", width="content", gap="xsmall"):
            _start_buttons(now, now.source, shown)


def _what_follows(now: Snapshot, race: Race) -> None:
    players = now.next_race.players if now.next_race else race.next_players
    starts = _("{player} starts.").format(player=players[0]) if players else ""
    if now.status.state != "live":
        st.html(next_race_html(translated(now.status.text), ""))
    elif now.next_race:
        st.html(next_race_html(_("The next race is lined up"), ""))
        walkthrough(players, len(now.next_race.deck), now.next_race.rules)
    else:
        how = "" if now.source == TAPS else _("Stand the horses in their stalls, and it begins by itself.")
        st.html(next_race_html(_("Next race"), sentences(how, starts)))


def _start_buttons(now: Snapshot, source: Source, race: Race) -> None:
    def start(players: tuple[str, ...]) -> None:
        remember(track=race.track)
        lobby.start_race(source, lobby.edition_called(race.edition), players, race.rules, race.colours)

    if source.recorded:
        command(_("Watch it again"), f"go-{race.id}", start, race.players, type="primary", width="stretch")
    elif now.next_race is None:
        kind = "primary" if source == TAPS else "secondary"  # no camera will start it
        command(_("Start it now"), f"rematch-{race.id}", start, race.next_players, width="stretch", type=kind)
    label = _("New race") if source.recorded else _("Change players, or stop")
    command(label, f"leave-{race.id}", lobby.set_up_another, race, icon=":material/flag:", width="stretch")

"""After a race: the result, the bets as they are turned over, the winner, and a rematch."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from engine import HORSES, Bet, BetFate, Horse
from engine.bets import bets_each
from engine.dealing import MAX_PLAYERS
from engine.ranking import ordinal
from referee.journal.journal import Journal
from referee.live.loop import the_live
from referee.race import Race
from ui.components.drawings import horse_label, podium_html
from ui.components.fields import field
from ui.components.text import html, md
from ui.components.turn_editor import attempt, editor_dialog, editor_is_open, open_editor, undo_button
from ui.navigation import go_to
from ui.race import banners, lobby
from ui.race.calls import current_call, headline

CHECK_EVERY_S = 1.0


def finish_page(journal: Journal) -> None:
    race = journal.race()
    if race.questions:
        banners.question_banner(journal, race)
    elif not race.ended_early and (call := current_call(race)):
        banners.foul_banner(journal, race, call)
    if race.trouble:
        st.error(md(race.trouble))
    result, bets = st.container(key="finish").columns([4, 7])
    with result:
        banners.notice_banner(headline(race))
        st.html(podium_html(race.places))
        _next_steps(journal, race)
        for note in race.notes:
            st.caption(md(note))
    with bets:
        _bets(journal, race)
    _keep_up(journal, race)
    if "teaching" in st.session_state:
        banners.teaching_dialog(journal)
    else:
        editor_dialog(journal)


@st.fragment(run_every=CHECK_EVERY_S)
def _keep_up(journal: Journal, shown: Race) -> None:
    """The referee's last look, or another tab, may still change the result."""
    now = the_live().snapshot()
    if (now.journal is not journal or now.race != shown) and not editor_is_open():
        st.rerun()


def _next_steps(journal: Journal, race: Race) -> None:
    source = the_live().source
    if source and st.button("Watch it again" if source.recorded else "Rematch", "go", type="primary", width="stretch"):
        lobby.start_race(source, lobby.edition_called(race.edition), race.players, race.rules)
        st.rerun()
    if source and not source.recorded:
        st.caption("Same players, same rules. Stand the horses in their stalls and clear the cards away first.")
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("New race", icon=":material/flag:"):
            lobby.leave_race(race.id)
            st.rerun()
        if st.button("Replay", icon=":material/history:"):
            go_to("replays", race=race.id)
        st.button(
            "Correct", icon=":material/edit:", on_click=open_editor, args=(race.turns[-1].key if race.turns else 0,)
        )
        undo_button(journal, race, "undo")


def _bets(journal: Journal, race: Race) -> None:
    players = race.players or lobby.seat((), MAX_PLAYERS)
    allowed = bets_each(len(race.players), race.rules)
    for seat, player in enumerate(players):
        fates = [fate for fate in race.fates if fate.bet.player == player]
        with st.container(key=f"bets-{seat}", border=True, gap="xsmall"):
            for number, fate in enumerate([*fates, None][:allowed]):
                _bet(journal, seat, player, number, fate)


def _bet(journal: Journal, seat: int, player: str, number: int, fate: BetFate | None) -> None:
    def save(place: int, horse: Horse | None) -> None:
        attempt(journal.set_bets, _with_pick(journal.race().bets, player, number, place, horse))

    who, picks = st.columns([2, 5], gap="xsmall")
    name = "" if number else f'<div class="dr-player">{html(player)}</div>'
    said = html(fate.sentence) if fate else "Another bet?" if number else "No bet yet."
    who.html(f'<div class="dr-bettor{" dr-won" if fate and fate.won else ""}">{name}<p>{said}</p></div>')
    with picks.container(gap="xxsmall"):
        for place, horse in enumerate((fate.bet if fate else Bet(player)).picks):
            tied = field(f"bet-{seat}-{number}-{place}", horse, partial(save, place), clearable=True)
            st.pills(ordinal(place + 1), HORSES, default=horse, format_func=horse_label, **tied)


def _with_pick(bets: Sequence[Bet], player: str, number: int, place: int, horse: Horse | None) -> list[Bet]:
    """The bets with one place of one of a player's bets changed. A bet with no horse left is dropped."""
    changed = [*bets, Bet(player)]
    own = [index for index, bet in enumerate(changed) if bet.player == player]
    index = own[min(number, len(own) - 1)]
    picks = list(changed[index].picks)
    picks[place] = horse
    changed[index] = Bet(player, *picks)
    return [bet for bet in changed if any(bet.picks)]

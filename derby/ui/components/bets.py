"""A race's bets: entered or fixed at any time, and turned over only on "Reveal the winner"."""

from functools import partial

import streamlit as st

from derby.journal.journal import Journal
from derby.journal.summary import Summary
from derby.language import _, horse_name, moment, place_name, translated
from derby.language.markup import macros
from derby.live.loop import the_live
from derby.referee.race import Race
from derby.replay import words
from derby.replay.paints import SYMBOL
from derby.ui.components.drawings import podium_html
from derby.ui.components.fields import command, field
from derby.ui.components.players import pick_players
from derby.ui.components.text import md
from engine import HORSES, DerbyError, Horse, bets_each
from engine.dealing import MIN_PLAYERS

_PARTS = "ui/components/people.html"


def bets_form(journal: Journal, in_dialog: bool = False) -> None:
    """Every bet that may be made has its place from the start, so that no tap moves another's.

    In a dialog it names the winner too, as no banner does.
    """
    race = journal.race()
    form = f"{race.id}-dialog" if in_dialog else race.id  # in every key, since the page below may have a form too
    with st.container(key=f"betting-{form}", gap="xsmall"):
        if not race.bettors or _seating(race) in st.session_state:
            _choose_players(journal, race, form)
            return
        with st.container(key=f"slips-{form}"):
            for seat, player in enumerate(race.bettors):
                for number in range(bets_each(len(race.players), race.rules)):
                    _slip(journal, race, form, seat, player, number)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _commands(journal, race, form, announce=in_dialog)


def _slip(journal: Journal, race: Race, form: str, seat: int, player: str, number: int) -> None:
    bet = race.bet(player, number)
    fates = dict(zip(zip((b.player for b in race.bets), race.bet_numbers, strict=True), race.fates, strict=False))
    fate = fates.get((player, number))
    with st.container(key=f"slip-{seat}-{number}-{form}", gap="xxsmall"):
        several = bets_each(len(race.players), race.rules) > 1
        said = translated(fate.sentence) if fate else ""
        st.html(macros(_PARTS).bettor(player, number + 1 if several else 0, said, fate and fate.won, race.settled))
        for place, horse in enumerate(bet.picks):
            pick = partial(journal.set_pick, player, number, place)
            tied = field(f"pick-{seat}-{number}-{place}-{form}-{player}", horse, pick, clearable=True)
            st.pills(place_name(place + 1), HORSES, default=horse, format_func=_horse, **tied)


def _horse(horse: Horse) -> str:
    return f"*{SYMBOL[horse]}* {horse_name(horse, capital=True)}"


def _commands(journal: Journal, race: Race, form: str, announce: bool) -> None:
    if not race.over:
        st.caption(_("The bets are turned over when the race is over."), width="content")
    elif not race.revealed:
        label = _("Reveal the winner")
        command(label, f"reveal-{form}", journal.reveal, type="primary", disabled=not race.bets)
    elif announce and race.settled:
        st.html(macros(_PARTS).announcement(words.winners(race)), width="content")
    command(_("Change the players"), f"reseat-{form}", _draft_players, race, race.bettors, icon=":material/group:")
    if race.undo and race.undo.of_bets:
        step = race.undo.step
        command(md(race.undo.sentence), f"unbet-{form}-{step}", journal.undo, step, icon=":material/undo:")


def _choose_players(journal: Journal, race: Race, form: str) -> None:
    seated = st.session_state.get(_seating(race), ())

    def done(names: tuple[str, ...] | None) -> None:
        if names:
            journal.set_players(names)
        st.session_state.pop(_seating(race), None)

    if not race.bettors:
        st.markdown(_("To enter the bets, first say who played, with the starting player first."))
    pick_players(f"race-{form}", seated, partial(_draft_players, race))
    with st.container(horizontal=True, gap="xsmall"):
        too_few = len(seated) < MIN_PLAYERS
        command(_("These are the players"), f"seat-{form}", done, seated, type="primary", disabled=too_few)
        if race.bettors:
            command(_("Cancel"), f"keep-seats-{form}", done, None)


def _seating(race: Race) -> str:
    """Where the players wait in the session, until they are all ticked."""
    return f"seating-{race.id}"


def _draft_players(race: Race, names: tuple[str, ...]) -> None:
    st.session_state[_seating(race)] = names


def open_bets(race_id: str) -> None:
    """Ask for the dialog, from a callback. `bets_dialog` shows it on the next full run."""
    st.session_state["betting"] = race_id


def bets_are_open() -> bool:
    return "betting" in st.session_state


def bets_dialog() -> None:
    """Call it on every full run of a page, outside any fragment."""
    if bets_are_open():
        st.dialog(_("Bets"), width="large", on_dismiss=close_bets)(_dialog)()


def close_bets() -> None:
    st.session_state.pop("betting", None)


def _dialog() -> None:
    if not bets_are_open():
        st.rerun()
    try:
        race_id = st.session_state["betting"]
        journal = the_live().journal_of(race_id) or Journal.open(race_id)  # before its first turn it is not saved
    except DerbyError as error:
        st.error(md(error))
    else:
        race = Summary.of(journal.race())
        about = [race.name if race.named else "", moment(race.began) if race.began else ""]
        st.html(macros(_PARTS).result(" · ".join(filter(None, about)), podium_html(race.places) if race.over else ""))
        bets_form(journal, in_dialog=True)
    with st.container(horizontal_alignment="right"):
        command(_("Done"), "close-bets", close_bets)

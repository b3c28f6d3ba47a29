"""A race's bets: entered or fixed at any time, and turned over once the race is over."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from derby.journal.journal import Journal
from derby.journal.summary import Summary
from derby.language import _, moment, place_name, translated
from derby.language.markup import macros
from derby.live.loop import the_live
from derby.referee.race import Race
from derby.referee.seating import new_names
from derby.replay import words
from derby.ui.components.drawings import chips, podium_html
from derby.ui.components.fields import command, field
from derby.ui.components.players import horse_pill, pick_players
from derby.ui.components.prompt import prompt_panel
from derby.ui.components.text import md
from derby.ui.race.taps import bets_prompt
from engine import HORSES, DerbyError, bets_each
from engine.dealing import MIN_PLAYERS

_PARTS = "ui/components/people.html"


def bets_form(journal: Journal, in_dialog: bool = False) -> None:
    """The few questions that find the winner, or every bet. In a dialog it names the winner, as no banner does."""
    race = journal.race()
    form = f"{race.id}-dialog" if in_dialog else race.id  # in every key, since the page below may have a form too
    with st.container(key=f"betting-{form}", gap="xsmall"):
        if not race.bettors or _seating(race) in st.session_state:
            _choose_players(journal, race, form)
            return
        in_full = _in_full(race) in st.session_state or (race.bets_in_full and bool(race.bets)) or not race.over
        prompt = None if in_full else bets_prompt(journal, race)
        if prompt:
            prompt_panel(journal, prompt, f"bets-{form}")
        # Above the slips, since those of six players are longer than a laptop's screen.
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _commands(journal, race, form, in_full, announce=in_dialog)
        if in_full:
            with st.container(key=f"slips-{form}"):
                for seat, player in enumerate(race.bettors):
                    for number in range(bets_each(len(race.players), race.rules)):
                        _slip(journal, race, form, seat, player, number)
        elif race.fates:
            st.html(fates_html(race))


def fates_html(race: Race) -> Markup:
    """The best bet last, as a scoreboard turns them over one by one."""
    fates = sorted(race.fates, key=lambda fate: fate.won)
    return macros(_PARTS).fates([(fate, words.bet(fate.bet)) for fate in fates])


def _slip(journal: Journal, race: Race, form: str, seat: int, player: str, number: int) -> None:
    bet = race.bet(player, number)
    fates = dict(zip(zip((b.player for b in race.bets), race.bet_numbers, strict=True), race.fates, strict=False))
    fate = fates.get((player, number))
    with st.container(key=f"slip-{seat}-{number}-{form}", gap="xxsmall"):
        said = translated(fate.sentence) if fate else ""
        colours = chips(race.colours.get(player, ())[number :: bets_each(len(race.players), race.rules)])
        st.html(macros(_PARTS).bettor(player, colours, said, fate and fate.won, race.settled and race.bets_in_full))
        for place, horse in enumerate(bet.picks):
            pick = partial(journal.set_pick, player, number, place)
            tied = field(f"pick-{seat}-{number}-{place}-{form}-{player}", horse, pick, clearable=True)
            st.pills(place_name(place + 1), HORSES, default=horse, format_func=horse_pill, **tied)


def _commands(journal: Journal, race: Race, form: str, in_full: bool, announce: bool) -> None:
    if not race.over:
        st.caption(_("The bets are turned over when the race is over."), width="content")
    elif in_full and not race.revealed:
        label = _("Reveal the winner")
        command(label, f"reveal-{form}", journal.reveal, type="primary", disabled=not race.bets)
    elif announce and race.settled:
        st.html(macros(_PARTS).announcement(words.winners(race)), width="content")
    if not in_full:
        command(_("Enter every bet"), f"in-full-{form}", st.session_state.update, {_in_full(race): True})
    elif race.bets_question:
        command(_("Only what decides it"), f"in-short-{form}", st.session_state.pop, _in_full(race), None)
    command(_("Change the players"), f"reseat-{form}", _draft_players, race, race.bettors, icon=":material/group:")
    if race.undo and race.undo.of_bets:
        step = race.undo.step
        command(md(race.undo.sentence), f"unbet-{form}-{step}", journal.undo, step, icon=":material/undo:")


def _choose_players(journal: Journal, race: Race, form: str) -> None:
    seated = st.session_state.get(_seating(race), ())

    def done(changed: bool) -> None:
        if changed:
            journal.set_players(st.session_state.get(_seating(race), seated))
        st.session_state.pop(_seating(race), None)

    if not race.bettors:
        st.markdown(_("To enter the bets, first say who played, with the starting player first."))
    pick_players(f"race-{form}", seated, partial(_draft_players, race))
    with st.container(horizontal=True, gap="xsmall"):
        too_few = len(seated) < MIN_PLAYERS
        command(_("These are the players"), f"seat-{form}", done, True, type="primary", disabled=too_few)
        if race.bettors:
            command(_("Cancel"), f"keep-seats-{form}", done, False)


def _seating(race: Race) -> str:
    """Where the players wait in the session, until they are all ticked."""
    return f"seating-{race.id}"


def _in_full(race: Race) -> str:
    return f"bets-in-full-{race.id}"


def _draft_players(race: Race, names: tuple[str, ...]) -> None:
    """A newcomer who replaces somebody takes that seat, and so that player's turns."""
    reordered = set(names) == set(st.session_state.get(_seating(race), ()))
    replaced = new_names(race.bettors, names)
    in_their_seats = not reordered and len(replaced) == len(names) == len(race.bettors)
    st.session_state[_seating(race)] = tuple(map(replaced.get, race.bettors)) if in_their_seats else names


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

"""Before a race: choose the source, edition, players and rules, and check that the table can be seen."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from derby.editions.edition import Edition
from derby.editions.library import follow_edition, list_editions
from derby.journal.folder import check_home
from derby.journal.journal import Journal
from derby.language import _, track_name, translated
from derby.live.loop import the_live
from derby.live.sources import TAPS, Source
from derby.referee.race import Race
from derby.ui.components.bets import bets_dialog, open_bets
from derby.ui.components.clip_player import clip_settings
from derby.ui.components.fields import command, field
from derby.ui.components.picture import live_picture
from derby.ui.components.players import pick_colours, pick_players
from derby.ui.components.text import html, md
from derby.ui.components.unfinished import offer_to_finish
from derby.ui.navigation import go_to
from derby.ui.race import guide, lobby
from derby.ui.race.calls import Notice, readiness
from derby.ui.race.choices import Choices, choices, remember
from derby.ui.race.markup import interrupted_html, notice_html, readiness_html
from derby.ui.race.source_chooser import change_kind, choose_source
from derby.ui.remote import panels
from engine import HORSES, HOUSE_RULES, DerbyError, HouseRules, deal_for
from engine.dealing import MAX_PLAYERS, MIN_PLAYERS


def start_page() -> None:
    chosen = choices()
    if guide.is_due():
        guide.guide()
        return
    table, form = st.container(key="start").columns([3, 2], gap="medium")
    with form:
        with st.container():  # what comes and goes must not shift the widgets below
            resuming = _race_to_resume()
            st.header(_("Resume a race") if resuming else "Derby Referee")
            _warnings()
            if chosen.guide == "test":
                st.info(_("Last step: once the picture shows your board, press Test my table."))
        with st.container():
            source = choose_source(racing=True)
        edition = _resume_form(resuming, source) if resuming else _new_race_form(source)
        with st.container(horizontal=True, gap="xsmall"):
            if not resuming:
                _table_test_button(source, edition)
            panels.scoreboard_button()
            _more()
    the_live().preview(source, edition, hold=True, scouting=not resuming and source not in (Source("demo"), TAPS))
    with table:
        with st.container():
            if not resuming and (race := lobby.interrupted_race()):
                _offer(race, source)
        _readiness(edition is not None and source != TAPS, chosen)
        if source == TAPS:
            how = _("Play as usual. For each turn, tap its card and the phantom's horse, here or on the scoreboard.")
            st.html(notice_html(Notice("plain", _("Play by taps"), how)))
        elif source and not source.recorded:
            with st.expander(_("Where to put the camera"), icon=":material/videocam:"):
                guide.rigs()
    bets_dialog()


def _table_test_button(source: Source | None, edition: Edition | None) -> None:
    ready, icon = source not in (None, TAPS) and edition is not None, ":material/checklist:"
    look = {"icon": icon, "disabled": not ready, "type": "primary" if choices().guide == "test" else "secondary"}
    command(_("Test my table"), "table-test", lobby.start_table_test, source, edition, **look)


def _more() -> None:
    with st.popover(_("More"), icon=":material/more_horiz:", key=f"more-{choices().kind}"):  # a choice closes it
        command(_("Use a network camera's stream"), "stream", change_kind, "stream", icon=":material/lan:")
        command(_("Show the first steps again"), "guide", lambda: remember(guide="box"), icon=":material/route:")
        clip_settings()


def _warnings() -> None:
    if choices().problem:
        st.warning(md(choices().problem))
    try:
        check_home()
    except DerbyError as error:
        st.warning(md(error))


def _race_to_resume() -> Journal | None:
    race_id = st.session_state.get("resuming")
    if race_id is None:
        return None
    try:
        return st.session_state["paused"][1] if "paused" in st.session_state else Journal.open(race_id)
    except DerbyError as error:
        del st.session_state["resuming"]
        st.error(md(error))
        return None


def _edition(name: str) -> Edition | None:
    try:
        edition = lobby.edition_called(name)
    except DerbyError as error:
        st.error(md(error))
        return None
    return None if offer_to_finish(edition) else edition


def _new_race_form(source: Source | None) -> Edition | None:
    demo = source == Source("demo")
    with st.container():
        edition = _choose_edition(demo)
        if edition and source == TAPS and len(edition.tracks) > 1:
            names, name = [track.name for track in edition.tracks], lobby.chosen_track(edition).name
            tied = field("track", name, lambda name: remember(track=name))
            st.pills(_("Track"), names, default=name, format_func=lambda n: md(track_name(n)), required=True, **tied)
    _players(edition)
    rules = _house_rules()
    label, ready = _("Play the demo") if demo else _("Start the race"), source is not None and edition is not None

    def start(result: bool) -> None:
        if source and edition:  # the players are read now, as a name may have been typed just before the press
            lobby.start_race(source, edition, _seated(), rules)
            if result and (journal := the_live().snapshot().journal):
                lobby.enter_the_result(journal)

    command(label, "go", start, False, type="primary", width="stretch", disabled=not ready)
    if source == TAPS:
        command(_("Just enter the result"), "result", start, True, width="stretch", disabled=not ready)
    return edition


def _choose_edition(demo: bool) -> Edition | None:
    names, wanted = [listed.name for listed in list_editions()], "" if demo else choices().edition
    listed = follow_edition(wanted) if wanted else None
    name = listed.name if listed else next(iter(names))
    tied = field("edition", name, lambda name: remember(edition=name))
    st.selectbox(_("Edition"), names, names.index(name), disabled=demo, **tied)
    if wanted and listed is None:
        gone = _("The edition {name} is no longer on this computer, so {other} is chosen.")
        st.warning(md(gone.format(name=wanted, other=name)))
    elif not demo and st.session_state.get("recognised") == name:
        st.info(md(_("The camera sees the board of {name}, so that edition is chosen.").format(name=name)))
    return _edition(name)


def _seated() -> tuple[str, ...]:
    return lobby.seat(choices().names, choices().player_count)


def _players(edition: Edition | None) -> None:
    def reseat(names: Sequence[str]) -> None:
        if set(names) != set(named):
            remember(player_count=max(len(names), MIN_PLAYERS) if names else Choices.player_count)
        remember(names=tuple(names))

    count = choices().player_count
    named = lobby.named(choices().names[:count])
    pick_players("players", named, reseat)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        counts = range(max(MIN_PLAYERS, len(named)), MAX_PLAYERS + 1)
        tied = field(f"player-count-{len(named)}", count, lambda count: remember(names=named, player_count=count))
        st.segmented_control(_("Players in all"), counts, default=count, required=True, **tied)
        if edition:
            deal = translated(deal_for(count, len(edition.cards)).sentence)
            st.html(f'<b class="dr-deal">{html(deal)}</b>', width="content")
    pick_colours(_seated())


def _house_rules() -> HouseRules:
    def change(rule: str, on: bool) -> None:
        others = [other for other in choices().house_rules if other != rule]
        remember(house_rules=(*others, rule) if on else others)

    chosen = [rule for rule in HOUSE_RULES if rule in choices().house_rules]
    with st.expander(_("House rules"), expanded=bool(chosen), key="house-rules"):
        for rule, text in HOUSE_RULES.items():
            st.checkbox(
                translated(text), rule in chosen, **field(f"rule-{rule}", rule in chosen, partial(change, rule))
            )
    return HouseRules(**dict.fromkeys(chosen, True))


def _resume_form(journal: Journal, source: Source | None) -> Edition | None:
    def go_on(source: Source | None) -> None:
        if source and edition:
            lobby.carry_on(source, edition, journal)
        for name in ("resuming", "paused"):
            st.session_state.pop(name, None)

    race = journal.race()
    with st.container():
        st.html(interrupted_html(race, _("Leave the horses where they stand.")))
        edition = _edition(race.edition)
        if source and source.kind == "demo" and race.source != source.name:
            st.caption(_("Choose the camera or video that shows this race."))
            source = None
    ready = source is not None and edition is not None
    command(_("Resume the race"), f"go-{race.id}", go_on, source, type="primary", width="stretch", disabled=not ready)
    earlier_source = st.session_state.get("paused", (None,))[0]
    command(_("Cancel"), f"cancel-{race.id}", go_on, earlier_source, width="stretch")
    return edition


def _offer(race: Race, source: Source | None) -> None:
    def resume() -> None:
        if source and source.name == race.source:
            lobby.carry_on(source, lobby.edition_called(race.edition), Journal.open(race.id))
        else:
            lobby.set_aside(race.id)

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        if race.over:
            st.html(interrupted_html(race, _("The bets of this race are not in yet.")))
            command(_("Enter the bets"), f"bets-{race.id}", open_bets, race.id, type="primary")
        else:
            st.html(interrupted_html(race, _("This race was interrupted.")))
            command(_("Resume it"), f"resume-{race.id}", resume, type="primary")
        command(_("Not now"), f"not-now-{race.id}", lambda: remember(racing=""))


@st.fragment
def _readiness(checking: bool, chosen: Choices) -> None:
    now = the_live().snapshot()
    if now.other_edition:
        remember(edition=now.other_edition)
        st.session_state["recognised"] = now.other_edition
    if now.race or choices() != chosen:  # another tab may have started a race, or chosen otherwise
        st.rerun()
    live_picture("start-picture", now)
    if checking and now.status.state in ("live", "frozen"):
        word = readiness(now.view)
        st.html(readiness_html(word, [h for h in HORSES if h in now.view.horses and word.tone == "good"]))
        if now.unknown_board:
            command(_("New board? Teach it"), "teach", go_to, "teach", icon=":material/school:")

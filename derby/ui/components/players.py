"""Choosing who plays, in which order, and whose turn it really is."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, horse_name
from derby.people.regulars import add_regulars, colours_of, forget_regular, regulars, remember_colours
from derby.referee.colours import swapped
from derby.referee.names import as_spelt, check_name
from derby.replay.paints import SYMBOL
from derby.ui.components.drawings import horse_mark
from derby.ui.components.fields import command, field
from derby.ui.components.text import md
from engine import HORSES, DerbyError, Horse
from engine.dealing import MAX_PLAYERS

MAX_TYPED = 24  # characters of a name that still fit a banner

Seat = Callable[[tuple[str, ...]], object]


def pick_players(key: str, seated: Sequence[str], on_change: Seat) -> None:
    """The regulars to tick, a place to add one, and the order of play. `on_change` is given the new `seated`."""
    seated = tuple(seated)
    try:
        known = regulars()
    except DerbyError as error:
        st.warning(md(error))
        known = ()
    # A regular who is seated in another spelling keeps their place in the list.
    options = list(dict.fromkeys([*(as_spelt(name, seated) or name for name in known), *seated]))

    def seat(names: Sequence[str]) -> None:
        if len(names) > MAX_PLAYERS:
            raise DerbyError(_("At most {most} can play. Untick somebody first.").format(most=MAX_PLAYERS))
        on_change(tuple(names))

    def ticked(names: list[str]) -> None:
        seat([*(name for name in seated if name in names), *(name for name in names if name not in seated)])

    def add(typed: str) -> None:
        if typed.strip():
            name = as_spelt(typed, options) or check_name(typed)
            seat(seated if name in seated else (*seated, name))
            add_regulars([name])  # last, so that they can play tonight even if the list can't be saved

    with st.container(key=f"players-{key}", gap="xsmall"):
        if options:
            shown = [name for name in options if name in seated]
            tied = field(f"{key}-ticked-{len(options)}", shown, ticked, clearable=True)
            st.pills(_("Who is playing?"), options, selection_mode="multi", default=shown, format_func=md, **tied)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            # No form, so that a name is taken even if the next thing pressed is not "Add".
            st.text_input(
                _("Add a player") if options else _("Who is playing?"),
                max_chars=MAX_TYPED,
                placeholder=_("Add a player"),
                label_visibility="collapsed" if options else "visible",
                **field(f"{key}-newcomer", "", add),
            )
            st.button(_("Add"), f"{key}-add")
            if known:
                _forgetting(key, known, seated, on_change)
        if len(seated) > 1:
            _order(key, seated, on_change)


def _forgetting(key: str, known: Sequence[str], seated: tuple[str, ...], on_change: Seat) -> None:
    def forget(name: str) -> None:
        forget_regular(name)
        on_change(tuple(other for other in seated if other != as_spelt(name, seated)))

    with st.popover(_("Regulars")):
        st.caption(_("Taking somebody off this list keeps their races and their score."))
        for name in known:
            label = md(_("Take {player} off the list").format(player=name))
            command(label, f"{key}-forget-{name}", forget, name, icon=":material/person_remove:", type="tertiary")


def _order(key: str, seated: tuple[str, ...], on_change: Seat) -> None:
    st.caption(_("Order of play. Tap a name to move it one place earlier."))
    with st.container(horizontal=True, gap="xxsmall"):
        for place, name in enumerate(seated):
            others = [other for other in seated if other != name]
            others.insert(place - 1 if place else len(others), name)  # from the front, round the table to the back
            command(f"**{place + 1}** {md(name)}", f"{key}-earlier-{place}-{name}", on_change, tuple(others))


def pick_colours(players: Sequence[str]) -> None:
    """Whose betting cards are which. A colour that another player has is swapped with them."""
    colours = colours_of(players)

    def take(player: str, picked: list[Horse]) -> None:
        for colour in set(picked) - set(colours[player]):
            remember_colours(swapped(colours, player, colour))

    marks = " ".join(f"{horse_mark(*own)} {md(player)}" for player, own in colours.items())
    with st.expander(f"{_('Colours')}: {marks}", key="colours"):
        for seat, (player, own) in enumerate(colours.items()):
            held = sorted(own, key=HORSES.index)
            tied = field(f"pick-colours-{seat}-{player}", held, partial(take, player))
            st.pills(md(player), HORSES, selection_mode="multi", default=held, format_func=horse_pill, **tied)


def horse_pill(horse: Horse) -> str:
    return f"*{SYMBOL[horse]}* {horse_name(horse, capital=True)}"


def whose_turn_picker(journal: Journal, turn_key: int | None = None, key: str = "") -> None:
    """One tap says who played that turn or, with None, whose turn it is now. `key` tells two on a page apart."""
    race = journal.race()
    turn = None if turn_key is None else race.turn(turn_key)
    if not race.players or (turn_key is not None and turn is None):
        return
    if turn:
        label, player, say = _("Who played this turn?"), turn.player, partial(journal.set_player, turn.key)
    else:
        label, player, say = _("Whose turn is it?"), race.whose_turn, partial(journal.set_whose_turn)
    tied = field(f"whose-turn-{race.id}-{turn_key}{key}", player, say)
    st.pills(label, list(dict.fromkeys(race.players)), default=player, format_func=md, required=True, **tied)

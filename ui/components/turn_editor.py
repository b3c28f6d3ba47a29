"""Correcting a turn: its card, where the horses stood, the finishing order. Each change takes effect at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from engine import HORSES, MAX_STEPS, Card, Horse, Move, Positions, legal_outcomes
from engine.horses import listed
from engine.ranking import ordinal
from referee.journal.journal import Journal
from referee.race import Race, Turn
from ui.components.drawings import SYMBOL, card_html, picture_html
from ui.components.fields import attempt, field
from ui.components.text import html, md, space_name

MAX_SUGGESTIONS = 4


def card_name(card: Card) -> str:
    return str(card).capitalize()


def open_editor(key: int) -> None:
    """Ask for the dialog, from a callback or a button. `editor_dialog` shows it on the next full run."""
    st.session_state["correcting"] = key


def editor_is_open() -> bool:
    return "correcting" in st.session_state


def editor_dialog(journal: Journal) -> None:
    """Banner on every full run of a page, outside any fragment."""
    if editor_is_open():
        _dialog(journal)


def _close() -> None:
    st.session_state.pop("correcting", None)


@st.dialog("Correct a turn", width="large", on_dismiss=_close)
def _dialog(journal: Journal) -> None:
    if not editor_is_open():
        st.rerun()
    race = journal.race()
    turn = race.turn(st.session_state["correcting"]) or next(reversed(race.turns), None)
    if turn:
        names = {t.key: f"Turn {t.number}" + (f" · {t.player}" if t.player else "") for t in reversed(race.turns)}
        picture, fields = st.columns([2, 3])
        with picture:
            _pick("Turn", list(names), turn.key, names.__getitem__, open_editor, "turn", label_visibility="collapsed")
            if jpeg := journal.jpeg(turn.key, "after"):
                st.html(picture_html(jpeg, "The table after this turn"))
            st.html(f"{card_html(turn.card, small=True)}<p>{_verdict(turn)}</p>")
        with fields:
            turn_editor(journal, turn.key)
    else:
        _start_editor(journal, race)
    st.container(horizontal_alignment="right").button("Done", type="primary", on_click=_close)


def turn_editor(journal: Journal, key: int) -> None:
    """The fields and buttons for one turn, without a dialog around them."""
    race = journal.race()
    turn = race.turn(key)
    if turn is None:
        undo_button(journal, race, "editor-undo")
        return
    _suggestions(journal, race, turn)
    correct = partial(journal.correct, key)
    card, values = st.columns([3, 2], vertical_alignment="bottom")
    with card:
        _pick("Card", _cards(race, turn.card), turn.card, card_name, lambda card: correct(card=card), f"card-{key}")
    with values.popover("Other values", width="stretch"):
        _card_values(turn, lambda card: correct(card=card))
    _spaces(race, key, turn.positions, lambda horse, space: correct(positions={horse: space}))
    if len(turn.finished) > 1:
        _order(turn, lambda order: correct(order=order))
    with st.container(horizontal=True):
        _insert(journal, race, turn)
        st.button("Remove turn", icon=":material/delete:", on_click=attempt, args=(journal.remove, key))
        undo_button(journal, race, "editor-undo")
    if turn.seen and turn.edited:
        seen = ", ".join(f"{horse} {turn.seen.positions[horse]}" for horse in HORSES)
        st.caption(f"The camera saw: {turn.seen.card or 'no card'}; then {seen}.")


def undo_button(journal: Journal, race: Race, key: str) -> None:
    hint = md(race.undoable) if race.undoable else None
    st.button("Undo", key, hint, attempt, (journal.undo,), icon=":material/undo:", disabled=not race.undoable)


def _pick(
    label: str,
    options: Sequence[Any],
    value: Any,
    name: Callable[[Any], str],
    on_pick: Callable[[Any], object],
    key: str,
    **more: Any,
) -> None:
    index = options.index(value) if value in options else None
    st.selectbox(label, options, index, name, **field(f"editor-{key}", value, on_pick), **more)


def _cards(race: Race, current: Card | None) -> list[Card]:
    """One card for each set of values, since a list can't tell twins apart."""
    cards = {str(card): card for card in (*race.deck, *(t.card for t in race.turns), current) if card}
    return sorted(cards.values(), key=lambda card: [HORSES.index(move.horse) for move in card.printed])


def _spaces(race: Race, key: int | None, positions: Positions, place: Callable[[Horse, int], object]) -> None:
    spaces, name = range(race.finish + 1), partial(space_name, finish=race.finish)
    for row in (HORSES[:3], HORSES[3:]):
        for column, horse in zip(st.columns(3), row, strict=True):
            with column:
                label = f"{SYMBOL[horse]} {horse.title()}"
                _pick(label, spaces, positions[horse], name, partial(place, horse), f"{horse}-{key}")


def _start_editor(journal: Journal, race: Race) -> None:
    st.write("No turn has been played. This is where the horses stand:")
    _spaces(race, None, race.start, lambda horse, space: journal.correct_start({horse: space}))
    with st.container(horizontal=True):
        _insert(journal, race, None)
        undo_button(journal, race, "editor-undo")


def _suggestions(journal: Journal, race: Race, turn: Turn) -> None:
    """The fair turns nearest to what was read, one tap each."""
    if turn.card is None or not (turn.standing or (turn.question and turn.question.kind == "position")):
        return
    outcomes = legal_outcomes(turn.card, turn.before, race.finish, race.rules)
    changes = [{h: space for h, space in outcome.items() if space != turn.positions[h]} for outcome in outcomes]
    nearest = [change for change in changes if change and len(change) == min(map(len, changes))]
    if not nearest:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html('<span class="dr-quiet">Was it…</span>', width="content")
        for change in nearest[:MAX_SUGGESTIONS]:
            label = listed(f"{horse} on {space}" for horse, space in change.items()).capitalize()
            st.button(label, on_click=attempt, args=(journal.correct, turn.key), kwargs={"positions": change})


def _card_values(turn: Turn, use: Callable[[Card], object]) -> None:
    card = turn.card or Card(None, Move(Horse.RED, 1), 1, Move(Horse.BLUE, 1))
    form, numbers = f"editor-values-{turn.key}-{card}", range(MAX_STEPS + 1)

    def submit() -> None:
        fields = st.session_state
        left, right = (Move(fields[f"{form}-{side}"], fields[f"{form}-{side}-steps"]) for side in ("Left", "Right"))
        use(Card(None, left, fields[f"{form}-phantom"], right))

    with st.form(form, border=False):
        for side, move in zip(("Left", "Right"), card.printed, strict=True):
            colour, number = st.columns(2)
            colour.selectbox(f"{side} horse", HORSES, HORSES.index(move.horse), str.title, f"{form}-{side}")
            number.selectbox(f"{side} number", numbers, move.steps, key=f"{form}-{side}-steps")
        st.selectbox("Phantom's number", numbers, card.phantom, key=f"{form}-phantom")
        st.form_submit_button("Use these values", on_click=attempt, args=(submit,))


def _order(turn: Turn, use: Callable[[Sequence[Horse]], object]) -> None:
    def put(index: int, horse: Horse) -> None:
        others = [other for other in turn.finished if other != horse]
        use([*others[:index], horse, *others[index:]])

    for index, column in enumerate(st.columns(len(turn.finished))):
        horse = turn.finished[index]
        with column:
            label = f"Came {ordinal(turn.ranking.index(horse) + 1)}"
            _pick(label, sorted(turn.finished), horse, str.title, partial(put, index), f"order-{index}-{turn.key}")


def _insert(journal: Journal, race: Race, turn: Turn | None) -> None:
    def insert(after: int | None) -> None:
        key = journal.insert(after, st.session_state["editor-missed"])
        if editor_is_open():
            open_editor(key)

    places: dict[str, int | None] = {"Insert it": None}
    if turn:
        previous = race.turns[turn.number - 2].key if turn.number > 1 else None
        places = {f"Before turn {turn.number}": previous, f"After turn {turn.number}": turn.key}
    with st.popover("Insert a turn", icon=":material/add:"):
        card = st.selectbox("The card that was missed", _cards(race, None), None, card_name, "editor-missed")
        with st.container(horizontal=True):
            for label, after in places.items():
                st.button(label, on_click=attempt, args=(insert, after), disabled=card is None)


def _verdict(turn: Turn) -> str:
    if turn.question:
        return html(turn.question.text)
    if turn.waits_for:
        return f"This waits for the answer about turn {turn.waits_for}."
    if turn.standing:
        return f'<b class="dr-bad">Foul.</b> {html(" ".join(foul.reason for foul in turn.standing))}'
    return html(turn.owed.sentence) or '<b class="dr-good">Fair move.</b>'

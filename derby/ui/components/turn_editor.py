"""Correcting a turn: its card, where the horses stood, the finishing order. Each change takes effect at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from derby.journal.journal import Journal
from derby.language import _, horse_name, listed, place_name, sentences, space_name, translated
from derby.referee.race import Race, Turn
from derby.replay.paints import SYMBOL
from derby.ui.components.drawings import card_html, picture_html
from derby.ui.components.fields import attempt, command, field
from derby.ui.components.players import whose_turn_picker
from derby.ui.components.text import html, md
from engine import HORSES, MAX_STEPS, Card, Horse, Move, Positions, legal_outcomes

MAX_SUGGESTIONS = 4


def open_editor(key: int) -> None:
    """Ask for the dialog, from a command. `editor_dialog` shows it on the next full run."""
    st.session_state["correcting"] = key


def editor_is_open() -> bool:
    return "correcting" in st.session_state


def editor_dialog(journal: Journal) -> None:
    """Call it on every full run of a page, outside any fragment. It stays with its race if the page moves on."""
    if editor_is_open():
        journal = st.session_state.setdefault("correcting-in", journal)
        st.dialog(_("Change a turn"), width="large", on_dismiss=close_editor)(_dialog)(journal)


def close_editor() -> None:
    for name in ("correcting", "correcting-in", "removed-turn"):
        st.session_state.pop(name, None)


def _dialog(journal: Journal) -> None:
    if not editor_is_open():
        st.rerun()
    race, key = journal.race(), st.session_state["correcting"]
    # No other turn takes a removed one's place, where a second press would remove it too.
    removed = race.turn(key) is None and st.session_state.get("removed-turn") == key
    turn = None if removed else race.turn(key) or next(reversed(race.turns), None)
    if removed:
        st.write(_("The turn is removed."))
        undo_button(journal, race, "editor-undo")
    elif turn:
        names = {each.key: _turn_name(each) for each in reversed(race.turns)}
        picture, fields = st.columns([2, 3])
        with picture:
            _pick(
                _("Turn"), list(names), turn.key, names.__getitem__, open_editor, "turn", label_visibility="collapsed"
            )
            if jpeg := journal.jpeg(turn.key, "after"):
                st.html(picture_html(jpeg, _("The table after this turn")))
            st.html(f"{card_html(turn.card, small=True)}<p>{_verdict(turn)}</p>")
        with fields:
            _turn_editor(journal, race, turn)
    else:
        _start_editor(journal, race)
    with st.container(horizontal_alignment="right"):
        command(_("Done"), "editor-done", close_editor, type="primary")


def _turn_name(turn: Turn) -> str:
    return " · ".join(filter(None, (_("Turn {turn}").format(turn=turn.number), turn.player)))


def _turn_editor(journal: Journal, race: Race, turn: Turn) -> None:
    def remove() -> None:
        journal.remove(turn.key)
        st.session_state["correcting"] = st.session_state["removed-turn"] = turn.key

    correct, name = partial(journal.correct, turn.key), f"{race.id}-{turn.key}"
    with st.container():  # they come and go, and must not shift what is below
        _suggestions(journal, race, turn)
    card, values = st.columns([3, 2], vertical_alignment="bottom")
    with card:
        _pick(
            _("Card"), _cards(race, turn.card), turn.card, translated, lambda card: correct(card=card), f"card-{name}"
        )
    with values.popover(_("Other values"), width="stretch"):
        _card_values(turn, lambda card: correct(card=card))
    _spaces(race, name, turn.positions, lambda horse, space: correct(positions={horse: space}))
    with st.container():
        if len(turn.finished) > 1:
            _order(name, turn, lambda order: correct(order=order))
    if race.players:
        whose_turn_picker(journal, turn.key)
    with st.container(horizontal=True):
        _insert(journal, race, turn)
        command(_("Remove turn"), f"remove-{name}", remove, icon=":material/delete:")
        undo_button(journal, race, "editor-undo")
    if turn.seen and turn.edited:
        card_seen = translated(turn.seen.card) if turn.seen.card else _("no card")
        said = _("The camera saw: {card}; then {spaces}.")
        st.caption(said.format(card=card_seen, spaces=listed(_on_spaces(turn.seen.positions), ",")))


def undo_button(journal: Journal, race: Race, key: str) -> None:
    """It says what it will take back, and takes back nothing else."""
    label, step = (md(race.undo.sentence), race.undo.step) if race.undo else (_("Undo"), None)
    command(label, f"{key}-{race.id}-{step}", journal.undo, step, icon=":material/undo:", disabled=not race.undo)


def _on_spaces(positions: Positions) -> list[str]:
    return [_("{horse} on {space}").format(horse=horse, space=space) for horse, space in positions.items()]


def _horse(horse: Horse) -> str:
    return horse_name(horse, capital=True)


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


def _spaces(race: Race, key: str, positions: Positions, place: Callable[[Horse, int], object]) -> None:
    spaces, name = range(race.finish + 1), partial(space_name, finish=race.finish)
    for row in (HORSES[:3], HORSES[3:]):
        for column, horse in zip(st.columns(3), row, strict=True):
            with column:
                label = f"{SYMBOL[horse]} {_horse(horse)}"
                _pick(label, spaces, positions[horse], name, partial(place, horse), f"{horse}-{key}")


def _start_editor(journal: Journal, race: Race) -> None:
    st.write(_("No turn has been played. This is where the horses stand:"))
    _spaces(race, race.id, race.start, lambda horse, space: journal.correct_start({horse: space}))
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
        st.html(f'<span class="dr-quiet">{html(_("Was it…"))}</span>', width="content")
        for change in nearest[:MAX_SUGGESTIONS]:
            label, spaces = listed(_on_spaces(change)), "-".join(f"{horse}{space}" for horse, space in change.items())
            take = partial(journal.correct, turn.key, positions=change)
            command(label[:1].upper() + label[1:], f"was-{race.id}-{turn.key}-{spaces}", take)


def _card_values(turn: Turn, use: Callable[[Card], object]) -> None:
    card = turn.card or Card(None, Move(Horse.RED, 1), 1, Move(Horse.BLUE, 1))
    form, numbers = f"editor-values-{turn.key}-{card}", range(MAX_STEPS + 1)

    def submit() -> None:
        fields = st.session_state
        left, right = (Move(fields[f"{form}-{side}"], fields[f"{form}-{side}-steps"]) for side in ("Left", "Right"))
        use(Card(None, left, fields[f"{form}-phantom"], right))

    labels = {"Left": (_("Left horse"), _("Left number")), "Right": (_("Right horse"), _("Right number"))}
    with st.form(form, border=False):
        for side, move in zip(labels, card.printed, strict=True):
            colour, number = st.columns(2)
            colour.selectbox(labels[side][0], HORSES, HORSES.index(move.horse), _horse, f"{form}-{side}")
            number.selectbox(labels[side][1], numbers, move.steps, key=f"{form}-{side}-steps")
        st.selectbox(_("Phantom's number"), numbers, card.phantom, key=f"{form}-phantom")
        st.form_submit_button(_("Use these values"), on_click=attempt, args=(submit,))


def _order(name: str, turn: Turn, use: Callable[[Sequence[Horse]], object]) -> None:
    def put(index: int, horse: Horse) -> None:
        others = [other for other in turn.finished if other != horse]
        use([*others[:index], horse, *others[index:]])

    for index, column in enumerate(st.columns(len(turn.finished))):
        horse = turn.finished[index]
        with column:
            label = _("Came {place}").format(place=place_name(turn.ranking.index(horse) + 1))
            _pick(label, sorted(turn.finished), horse, _horse, partial(put, index), f"order-{index}-{name}")


def _insert(journal: Journal, race: Race, turn: Turn | None) -> None:
    def insert(after: int | None, card: Card) -> None:
        open_editor(journal.insert(after, card))

    places: dict[str, int | None] = {_("Insert it"): None}
    if turn:
        previous = race.turns[turn.number - 2].key if turn.number > 1 else None
        places = {
            _("Before turn {turn}").format(turn=turn.number): previous,
            _("After turn {turn}").format(turn=turn.number): turn.key,
        }
    with st.popover(_("Insert a turn"), icon=":material/add:"):
        label, key = _("The card that was missed"), f"editor-missed-{len(race.turns)}"
        card = st.selectbox(label, _cards(race, None), None, translated, key, placeholder=_("Choose a card"))
        with st.container(horizontal=True):
            for where, after in places.items():
                command(where, f"insert-{race.id}-{after}", insert, after, card, disabled=card is None)


def _verdict(turn: Turn) -> str:
    if turn.question:
        return html(turn.question.text)
    if turn.waits_for:
        return html(_("This waits for the answer about turn {turn}.").format(turn=turn.waits_for))
    if turn.standing:
        reasons = sentences(*(foul.reason for foul in turn.standing))
        return f'<b class="dr-bad">{html(_("Foul."))}</b> {html(reasons)}'
    if turn.tapped:
        return html(_("Played by taps."))
    if turn.verdict == "inferred":
        return html(_("The card was worked out from the moves, so a miscount could pass for a fair move."))
    return html(turn.owed.sentence) or f'<b class="dr-good">{html(_("Fair move."))}</b>'

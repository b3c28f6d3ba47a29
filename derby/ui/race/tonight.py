"""The evening's other races, as the Race page shows them."""

import streamlit as st

from derby.language import _
from derby.people.evenings import evening_of
from derby.referee.race import Race
from derby.ui.components.bets import open_bets
from derby.ui.components.fields import command
from derby.ui.components.score import score_html

MOST_WAITING = 2  # earlier races with a button of their own. A table that never enters bets is not nagged with more


def awaiting_bets(race: Race) -> dict[str, int]:
    """The ids of the latest other races whose winner is not revealed yet, and which race of the evening each was."""
    evening = evening_of(race)
    waiting = [each.id for each in evening.awaiting_bets if each.id != race.id]
    return {race_id: evening.number(race_id) for race_id in waiting[-MOST_WAITING:]}


def bets_buttons(awaiting: dict[str, int]) -> None:
    for race_id, number in awaiting.items():
        label = _("Bets of race {number}").format(number=number)
        command(label, f"waiting-{race_id}", open_bets, race_id, icon=":material/emoji_events:", type="primary")


def score(race: Race) -> None:
    if rows := evening_of(race).score:
        st.html(score_html(rows, _("Tonight's score")))

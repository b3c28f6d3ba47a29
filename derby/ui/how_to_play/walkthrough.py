"""What the table does before a race: deal, look, bet, go."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from derby.language.markup import macros
from engine import DECK_SIZE, HouseRules, bets_each, deal_for
from engine.dealing import MAX_PLAYERS, MIN_PLAYERS


def walkthrough(players: Sequence[str], deck_size: int, rules: HouseRules) -> None:
    """It has no widgets, so it may be drawn in a fragment. The first of `players` starts."""
    st.html(walkthrough_html(players, deck_size, rules))


def walkthrough_html(players: Sequence[str], deck_size: int, rules: HouseRules) -> Markup:
    known = MIN_PLAYERS <= len(players) <= MAX_PLAYERS
    deal = deal_for(len(players), deck_size or DECK_SIZE) if known else None
    bets = bets_each(len(players), rules) if known else 1
    return macros("ui/how_to_play/walkthrough.html").walkthrough(deal, bets, players[0] if players else None)

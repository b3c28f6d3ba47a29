"""The How to play page: the game in a few pictures, with the chosen edition's own cards."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from derby.editions.description import FILE_NAME
from derby.editions.edition import EditionError
from derby.editions.folder import load_edition
from derby.editions.library import BUILT_IN_FOLDER, follow_edition
from derby.editions.pictures import encode_jpeg, shrink
from derby.language import _, translated
from derby.language.markup import macros
from derby.ui import navigation
from derby.ui.components import drawings
from derby.ui.components.text import md
from derby.ui.how_to_play.lesson import RESULT, START, Play, settled_bets, teaching_cards
from derby.ui.how_to_play.walkthrough import walkthrough
from derby.ui.race.choices import choices
from derby.ui.theme import asset
from engine import DECK_SIZE, HORSES, HOUSE_RULES, Card, HouseRules, deal_for
from engine.dealing import MAX_PLAYERS, MIN_PLAYERS

CARD_PX = 480  # the longer side of a card's picture


@dataclass(frozen=True)
class Deck:
    edition: str
    cards: tuple[Card, ...]
    jpegs: dict[str, bytes]  # by card id


def page() -> None:
    parts, deck = macros("ui/how_to_play/page.html"), _chosen_deck()
    rules = HouseRules(**{name: name in choices().house_rules for name in HOUSE_RULES})
    cards = teaching_cards(deck.cards)
    shown = st.session_state.get("how-to-card", 0)
    card = cards[shown % len(cards)]
    st.html(f"<style>{asset('how_to_play.css')}</style>")
    with st.container(key="how-to-play"):
        st.header(_("How to play"))
        st.html(parts.aim(deck.edition))

        st.subheader(_("Before the race"))
        walkthrough((), len(deck.cards), rules)
        size = len(deck.cards) or DECK_SIZE
        st.html(parts.deals([deal_for(count, size) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)]))

        st.subheader(_("A turn: one card, three horses"))
        play = Play(card, card.others[0])
        st.html(parts.turn(play, _picture(deck, card), _track(play), drawings.chip))
        if len(cards) > 1:
            st.button(_("Show another card"), icon=":material/style:", on_click=_show_card, args=(shown + 1,))

        st.subheader(_("The phantom rule"))
        st.html(parts.phantom(card, drawings.chip))
        label = _("Try it: which horse takes the phantom's {steps}?").format(steps=card.phantom)
        taker = st.pills(md(label), HORSES, default=card.left.horse, required=True, format_func=drawings.horse_label)
        tried = Play(card, taker or card.left.horse)
        st.html(parts.tried(tried, _picture(deck, card), _track(tried)))

        st.subheader(_("The bets decide who wins"))
        st.html(parts.bets(RESULT[:3], settled_bets(rules), drawings.chip))
        if house_rules := [translated(text) for name, text in HOUSE_RULES.items() if getattr(rules, name)]:
            st.html(parts.house_rules(house_rules))
        if st.button(_("Go to the race"), type="primary", icon=":material/flag:"):
            navigation.go_to("race")


def _show_card(index: int) -> None:
    st.session_state["how-to-card"] = index


def _picture(deck: Deck, card: Card) -> Markup:
    jpeg = deck.jpegs.get(card.id or "")
    return Markup(drawings.picture_html(jpeg, translated(card)) if jpeg else drawings.card_html(card))


def _track(play: Play) -> Markup:
    targets = [target for foul in play.fouls for target in foul.targets]
    return Markup(drawings.track_html(play.after, play.finish, before=START, targets=targets))


def _chosen_deck() -> Deck:
    """Our own stands in for one that is gone or damaged."""
    listed = follow_edition(choices().edition) if choices().edition else None
    if listed and not listed.problem:
        with suppress(EditionError, OSError):
            return _deck(listed.folder, (listed.folder / FILE_NAME).stat().st_mtime_ns)
    return _deck(BUILT_IN_FOLDER, changed_at=0)


@st.cache_resource(max_entries=2, show_spinner=False)
def _deck(folder: Path, changed_at: int) -> Deck:
    edition = load_edition(folder)
    jpegs = {id: encode_jpeg(shrink(picture, CARD_PX)) for id, picture in edition.card_pictures.items()}
    return Deck(edition.name, edition.cards, jpegs)

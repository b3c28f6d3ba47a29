"""Teaching one card on the spot, in the middle of a race."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from derby.editions.edition import Edition
from derby.editions.library import add_card, open_edition
from derby.editions.pictures import encode_jpeg
from derby.language import _, sentences
from derby.teach.deck.proposal import Proposal, propose_card
from derby.teach.deck.values import Given
from derby.ui.components.drawings import horse_label, picture_html
from derby.ui.components.fields import command
from derby.ui.components.text import md
from engine import HORSES, MAX_STEPS, Card, Horse, Move
from vision.reading import Picture


def teach_card(edition_name: str, picture: Picture, on_taught: Callable[[Edition, Card], None]) -> None:
    """Opens a dialog with the card's proposed values. `picture` is the card cut out, any way up."""
    edition = open_edition(edition_name)
    proposal = propose_card(
        picture, deck=[(edition.card_pictures[str(card.id)], Given.of(card)) for card in edition.cards]
    )
    st.dialog(_("Teach this card"), width="medium")(_form)(edition_name, edition.cards, proposal, on_taught)


def _form(
    edition_name: str, known: tuple[Card, ...], proposal: Proposal, on_taught: Callable[[Edition, Card], None]
) -> None:
    st.html(picture_html(encode_jpeg(proposal.picture), _("The card that the edition lacks")))
    st.caption(sentences(*proposal.doubts) or _("Correct anything that is misread."))
    left, right = proposal.card.left, proposal.card.right
    left = Move(_horse(_("Left horse"), left.horse), _steps(_("Left steps"), left.steps, "collapsed"))
    phantom = _steps(_("Phantom"), proposal.card.phantom, "visible")
    right = Move(_horse(_("Right horse"), right.horse), _steps(_("Right steps"), right.steps, "collapsed"))
    if left.horse == right.horse:
        st.warning(_("A card's two horses have different colours."))
    elif any((card.left, card.phantom, card.right) == (left, phantom, right) for card in known):
        st.warning(_("The edition already has a card with these values. Add this one only if the box has two."))

    def add() -> None:
        edition = add_card(edition_name, Card(None, left, phantom, right), proposal.picture)
        on_taught(edition, edition.cards[-1])

    label = md(_("Add it to {name}").format(name=edition_name))
    command(label, "add-card", add, type="primary", width="stretch", disabled=left.horse == right.horse)


def _horse(label: str, proposed: Horse) -> Horse:
    return Horse(st.pills(label, HORSES, default=proposed, format_func=horse_label, required=True))


def _steps(label: str, proposed: int, shown: Literal["visible", "collapsed"]) -> int:
    return st.segmented_control(label, range(MAX_STEPS + 1), default=proposed, required=True, label_visibility=shown)

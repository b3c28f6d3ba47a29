"""The first step: the box's photos, and the grid in which the owner checks the cards."""

from typing import Any

import streamlit as st

from derby import samples
from derby.language import N_, _, horse_name, ngettext, pgettext, sentences, translated
from derby.teach.deck.checking import to_check, twins
from derby.teach.deck.cropping import surroundings
from derby.teach.deck.proposal import count_note, repeats_note
from derby.teach.draft import REPEAT, Draft, DraftCard
from derby.teach.draft_file import changing_draft
from derby.teach.sorting import add_photos
from derby.ui.teach.by_hand import add_cards_by_hand
from derby.ui.teach.photos import Photos, ask_for_photos, problems_with
from derby.ui.teach.taps import data_url, picture_url, show
from engine import DECK_SIZE, HORSES, MAX_STEPS

TILE_PX = 400  # a card's long side in the grid, sharp on a dense screen
LABEL = N_("Photos of the race cards and the board")


def deck_step(draft: Draft) -> None:
    if draft.open_photo in draft.photos or (draft.photos and not draft.cards):
        _more_photos(expanded=bool(problems_with(LABEL)))
        add_cards_by_hand(draft)
        return
    if not draft.cards:
        st.subheader(_("Show it the 30 race cards"))
        st.write(
            _(
                "Lay them face up on a plain table, a finger's width apart and any way round. "
                "Photograph them from above, about ten at a time, or scan them. Leave the betting cards in the box."
            )
        )
        if any(side.photo for side in draft.sides):
            st.success(_("The board's photo is in. Now for the cards."))
        else:
            st.write(_("Add a photo of each side of the empty board, and give them all at once."))
        ask_for_photos(LABEL, _take, many=True, example=samples.DECK_PHOTOS[0])
        return
    repeats = sum(card.left_out == REPEAT for card in draft.cards)
    _more_photos(expanded=len(draft.cards) - repeats < DECK_SIZE or bool(problems_with(LABEL)))
    alike, notes = twins(draft), (*draft.notes, repeats_note(repeats), count_note(len(draft.deck)))
    show(
        "cards",
        draft,
        title=_title(len(draft.deck), len(to_check(draft))),
        cards=[_tile(card, alike.get(card.key), card.key == draft.cropping) for card in draft.cards],
        dragged=draft.dragged,
        photo=draft.photos[-1] if draft.photos else "",
        followed=_followed(draft),
        notes=[translated(note) for note in notes if note],
        horses=list(HORSES),
        names={**{horse: horse_name(horse, capital=True) for horse in HORSES}, "phantom": _("Phantom")},
        maxSteps=MAX_STEPS,
        texts=_texts(),
    )


def _more_photos(expanded: bool) -> None:
    with st.expander(_("Add more photos"), expanded=expanded, icon=":material/add_a_photo:"):
        ask_for_photos(LABEL, _take, many=True)


def _followed(draft: Draft) -> str:
    count = sum(card.followed and not card.checked for card in draft.deck)
    said = ngettext(
        "{count} look-alike has followed your corrections.",
        "{count} look-alikes have followed your corrections.",
        count,
    )
    return said.format(count=count) if count else ""


def _take(photos: Photos, problems: list[str]) -> None:
    with changing_draft() as draft:
        add_photos(draft, photos, problems)


def _title(count: int, doubtful: int) -> str:
    if not doubtful:
        return ngettext("{count} card", "{count} cards", count).format(count=count)
    return ngettext("{count} card, {doubtful} to check", "{count} cards, {doubtful} to check", count).format(
        count=count, doubtful=doubtful
    )


def _tile(card: DraftCard, twin: DraftCard | None, cropping: bool) -> dict[str, Any]:
    doubts = [] if card.checked or card.left_out else list(map(translated, card.doubts))
    if twin:
        doubts.append(_("Another card has the same values. If it is this card again, remove one of the two."))
    tile: dict[str, Any] = {
        "key": card.key,
        "horses": card.horses,
        "steps": card.steps,
        "picture": picture_url(card.picture, TILE_PX),
        "doubt": sentences(*doubts),
        "twin": twin and picture_url(twin.picture, TILE_PX),
        "checked": card.checked,
        "followed": card.followed and not card.checked,
        "leftOut": translated(card.left_out),
    }
    if cropping:
        picture, margin = surroundings(card)
        height, width = picture.shape[:2]
        tile["crop"] = {"picture": data_url(picture), "margin": margin.tolist(), "aspect": width / height}
    return tile


def _texts() -> dict[str, Any]:
    return {
        "help": _("Compare each card with the values under it. Tap a value to correct it."),
        "next": _("Next: the track"),
        "byHand": _("Add a card by hand"),
        "needsPhoto": _("Add a photo that shows the card first."),
        "tapIn": _("Tap in its values"),
        "asks": [
            _("Which is the first horse?"),
            _("How many steps does it go?"),
            _("How many steps does the phantom go?"),
            _("Which is the other horse?"),
            _("How many steps does it go?"),
        ],
        "followed": _("Followed your corrections"),
        "correct": [_("Correct the left horse"), _("Correct the phantom"), _("Correct the right horse")],
        "picture": _("The card as photographed"),
        "twin": _("The other card with these values"),
        "confirm": _("It's correct"),
        "keepBoth": _("The box has both"),
        "checked": _("Checked"),
        "turn": pgettext("rotate a picture", "Turn"),
        "crop": pgettext("verb", "Crop"),
        "remove": _("Remove"),
        "restore": _("Put it back"),
        "cropHelp": _("Drag each dot to a corner of the card."),
        "corner": _("A corner of the card. The arrow keys move it."),
        "useCrop": _("Use this crop"),
        "cancel": _("Cancel"),
    }

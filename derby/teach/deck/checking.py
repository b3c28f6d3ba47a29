"""What the owner does to the deck in a draft: adds photos, and checks and corrects the cards."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from derby.editions.edition import EditionError
from derby.editions.pictures import shrink
from derby.language import N_
from derby.teach.deck.by_hand import cut_by_hand, lies_on
from derby.teach.deck.cropping import crop
from derby.teach.deck.proposal import ASKEW, follow, read_deck
from derby.teach.deck.spread import Spread, find_spread
from derby.teach.deck.values import VALUE_DOUBTS, Given
from derby.teach.draft import REPEAT, VALUES, Draft, DraftCard, points
from derby.teach.draft_folder import keep_picture, kept_picture
from derby.teach.photos import MAX_PHOTOS, PHOTO_SIDE
from engine import DECK_SIZE, MAX_STEPS, Horse
from vision.reading import Picture

REMOVED = N_("Removed")
BACK = N_("It was taken for a second photo of another card, so check it.")


def keep_photo(draft: Draft, photo: Picture, name: str) -> str:
    """Add a photo to the deck's, and return what it is kept as. `read_cards` then reads them."""
    if len(draft.photos) >= MAX_PHOTOS:
        raise EditionError(
            N_("{what} is over the limit of {count} photos for one deck.").format(what=name, count=MAX_PHOTOS)
        )
    kept = keep_picture(shrink(photo, PHOTO_SIDE))
    if kept in draft.photos:
        raise EditionError(N_("{what} has been added already.").format(what=name))
    draft.photos.append(kept)
    return kept


def has_cards(photo: str) -> bool:
    return _spread(photo) is not None


def remove_photo(draft: Draft, photo: str) -> None:
    """With its cards."""
    draft.photos = [other for other in draft.photos if other != photo]
    draft.cards = [card for card in draft.cards if card.photo != photo]
    draft.notes = []  # they count the photos
    draft.open_photo = "" if draft.open_photo == photo else draft.open_photo
    _bring_back_repeats(draft)


def read_cards(draft: Draft) -> None:
    """Read all the photos together, since each card helps to read the others. The owner's cards and changes stand."""
    reading = read_deck(list(map(kept_picture, draft.photos)), list(map(_spread, draft.photos)))
    settled = [card for card in draft.cards if card.id or card.touched]
    draft.cards, draft.notes = list(settled), reading.mirror_notes
    for proposal in (*reading.cards, *reading.repeats):
        photo = draft.photos[proposal.photo]
        key = f"{photo}-{proposal.place}"
        if any(lies_on(old, photo, proposal.corners) if old.corners else old.key == key for old in settled):
            continue
        card = DraftCard.of(key, proposal.card, proposal.picture, proposal.doubts)
        card.photo, card.corners = photo, points(proposal.corners)
        card.key += "-again" * any(old.key == key for old in settled)  # an earlier release may have counted otherwise
        if proposal in reading.repeats:
            card.left_out = REPEAT
        if any(old.id and old.as_card() == proposal.card and not old.left_out for old in settled):
            card.doubts.append(N_("The edition already has one just like it."))
        draft.cards.append(card)
    if settled:
        _read_again(draft)
    draft.cards.sort(key=lambda card: card.rank)  # only here, so that no card moves under the finger


def add_by_hand(draft: Draft, photo: str, taps: list[list[float]]) -> None:
    if photo in draft.photos:
        draft.cards.append(cut_by_hand(draft, photo, np.array(taps, float)))
        _read_again(draft)


def check_card(draft: Draft, action: dict[str, Any]) -> None:
    """One tap in the grid of cards."""
    card = next((card for card in draft.cards if card.key == action["card"]), None)
    if card is None:  # another tab has started again
        return
    before = card.as_card(), card.left_out
    match action:
        case {"do": "steps", "place": 0 | 1 | 2 as place, "value": int(steps)} if 0 <= steps <= MAX_STEPS:
            card.steps[place] = steps
            _typed(card, f"steps-{place}")
        case {"do": "horse", "place": 0 | 2 as place, "value": colour} if colour in list(Horse):
            this, other = place // 2, 1 - place // 2
            if card.horses[other] == colour:  # no card shows a colour twice
                card.horses[other] = card.horses[this]
            card.horses[this] = colour
            _typed(card, f"horse-{place}")
        case {"do": "confirm"}:
            card.checked = True
            for twin in _alike(draft, card) if card.key in twins(draft) else []:
                twin.twin_accepted = twin.touched = True
        case {"do": "remove"}:
            card.left_out = REMOVED
        case {"do": "take-back"} if card.by_hand:
            draft.cards.remove(card)
        case {"do": "restore"}:
            card.left_out = ""
        case {"do": "turn"}:
            card.picture = keep_picture(np.rot90(kept_picture(card.picture), -1).copy())
            card.corners = card.corners[-1:] + card.corners[:-1]
        case {"do": "open-crop"}:
            use_dragged_crop(draft)
            draft.cropping = card.key
            return
        case {"do": "drag", "corners": corners}:
            draft.cropping, draft.dragged = card.key, corners
            return
        case {"do": "close-crop"}:
            draft.cropping, draft.dragged = "", []
            return
        case {"do": "crop", "corners": corners} if draft.cropping == card.key:
            crop(card, np.array(corners, float))
            card.doubts = [doubt for doubt in card.doubts if doubt != ASKEW]
    if draft.cropping == card.key:
        draft.cropping, draft.dragged = "", []
    card.touched = True
    _read_again(draft, taught=card if action["do"] in ("steps", "horse", "confirm") else None)
    if (card.as_card(), card.left_out) != before:
        card.corrected, card.twin_accepted = True, False
    if card.corrected:
        _bring_back_repeats(draft)


def use_dragged_crop(draft: Draft) -> None:
    """The owner has gone on without confirming it. Dots that outline no card are dropped."""
    if draft.dragged:
        with suppress(EditionError):
            check_card(draft, {"do": "crop", "card": draft.cropping, "corners": draft.dragged})
    draft.cropping, draft.dragged = "", []


def twins(draft: Draft) -> dict[str, DraftCard]:
    """By key, the cards that may be a second picture of another, each with that other.

    A box may really have two cards alike, so it takes a correction, or too many cards, to raise the question.
    """
    found = {}
    for card in draft.deck:
        alike = [] if _is_unread(card) else [one for one in _alike(draft, card) if not _is_unread(one)]
        suspect = len(draft.deck) > DECK_SIZE or any(one.corrected for one in alike)
        if len(alike) > 1 and suspect and not all(one.twin_accepted for one in alike):
            found[card.key] = next(one for one in alike if one is not card)
    return found


def to_check(draft: Draft) -> list[DraftCard]:
    alike = twins(draft)
    return [card for card in draft.deck if card.key in alike or (card.doubts and not card.checked)]


def _typed(card: DraftCard, value: str) -> None:
    card.typed_values = sorted({*card.typed_values, value})
    card.checked |= (len(card.typed_values) == len(VALUES) or bool(card.id)) and ASKEW not in card.doubts


def _read_again(draft: Draft, taught: DraftCard | None = None) -> None:
    """The whole deck, by the light of what the owner has said. `taught` is a card whose values they have just given."""
    deck = draft.deck
    if all(card.checked or card.id for card in deck):
        return
    proposals = follow([kept_picture(card.picture) for card in deck], list(map(_given, deck)))
    for card, proposal in zip(deck, proposals, strict=True):
        if card.checked or card.id:
            continue
        before = card.as_card(), _is_unread(card)
        card.horses, card.steps = DraftCard.values_of(proposal.card)
        card.doubts = [*proposal.doubts, *(doubt for doubt in card.doubts if doubt not in VALUE_DOUBTS)]
        if taught and card is not taught:
            card.followed |= card.as_card() != before[0] or (before[1] and not _is_unread(card))


def _given(card: DraftCard) -> Given:
    if card.checked or card.id:
        return Given.of(card.as_card())
    values: list[Any] = [*map(Horse, card.horses), *card.steps]
    said = [value if name in card.typed_values else None for name, value in zip(VALUES, values, strict=True)]
    return Given((said[0], said[1]), (said[2], said[3], said[4]))


def _is_unread(card: DraftCard) -> bool:
    """Its values may be guesses."""
    return not card.checked and any(doubt in VALUE_DOUBTS for doubt in card.doubts)


def _alike(draft: Draft, card: DraftCard) -> list[DraftCard]:
    return [other for other in draft.deck if (other.horses, other.steps) == (card.horses, card.steps)]


def _bring_back_repeats(draft: Draft) -> None:
    """A card that was left out as a second picture is needed after all if its first was misread, or is removed."""
    for card in draft.cards:
        if card.left_out == REPEAT and len(draft.deck) < DECK_SIZE and not _alike(draft, card):
            card.left_out, card.doubts, card.touched = "", [*card.doubts, BACK], True


@lru_cache(maxsize=MAX_PHOTOS)
def _spread(photo: str) -> Spread | None:
    return find_spread(kept_picture(photo))

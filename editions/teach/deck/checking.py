"""What the owner does to the deck in a draft: adds photos, and checks and corrects the cards."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from editions.edition import EditionError
from editions.photos import MAX_PHOTOS, PHOTO_SIDE
from editions.pictures import shrink
from editions.teach.deck.by_hand import cut_by_hand, lies_on
from editions.teach.deck.cropping import crop
from editions.teach.deck.proposal import ASKEW, propose_card, read_deck
from editions.teach.deck.spread import Spread, find_spread
from editions.teach.draft import REPEAT, VALUES, Draft, DraftCard, points
from editions.teach.draft_folder import keep_picture, kept_picture
from engine import DECK_SIZE, MAX_STEPS, Horse
from language import N_
from vision.reading import Picture

REMOVED = N_("Removed")
READ_AGAIN = N_("It was read again: is it right now?")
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
    draft.open_photo = "" if draft.open_photo == photo else draft.open_photo
    _bring_back_repeats(draft)


def read_cards(draft: Draft) -> None:
    """Read all the photos together, since each card helps to read the others. The owner's cards and changes stand."""
    reading = read_deck(list(map(kept_picture, draft.photos)), list(map(_spread, draft.photos)))
    settled = [card for card in draft.cards if card.id or card.touched]
    draft.cards, draft.notes = list(settled), []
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
    _follow_the_owner(draft)
    draft.cards.sort(key=lambda card: card.rank)  # only here, so that no card moves under the finger


def add_by_hand(draft: Draft, photo: str, taps: list[list[float]]) -> None:
    if photo in draft.photos:
        card = cut_by_hand(draft, photo, np.array(taps, float))
        draft.cards.append(card)
        _read_again(card, keeping=[])
        _follow_the_owner(draft, card)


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
            _read_again(card, keeping=[ASKEW])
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
            _read_again(card, keeping=[])
    if draft.cropping == card.key:
        draft.cropping, draft.dragged = "", []
    card.touched = True
    if (card.as_card(), card.left_out) != before:
        card.corrected, card.twin_accepted = True, False
    _follow_the_owner(draft, card)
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
        alike = _alike(draft, card)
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


def _follow_the_owner(draft: Draft, changed: DraftCard | None = None) -> None:
    pass


def _alike(draft: Draft, card: DraftCard) -> list[DraftCard]:
    return [other for other in draft.deck if (other.horses, other.steps) == (card.horses, card.steps)]


def _bring_back_repeats(draft: Draft) -> None:
    """A card that was left out as a second picture is needed after all if its first was misread, or is removed."""
    for card in draft.cards:
        if card.left_out == REPEAT and len(draft.deck) < DECK_SIZE and not _alike(draft, card):
            card.left_out, card.doubts, card.touched = "", [*card.doubts, BACK], True


def _read_again(card: DraftCard, keeping: list[str]) -> None:
    """Values that were read the wrong way up, or from a bad cut, mean nothing. The owner's own stand."""
    kept = [doubt for doubt in card.doubts if doubt in keeping]
    if not card.checked and not card.id:
        proposal = propose_card(kept_picture(card.picture), upright=True)
        if not card.typed_values:
            card.horses, card.steps = DraftCard.values_of(proposal.card)
        card.doubts = [*kept, *proposal.doubts] or [READ_AGAIN] * bool(card.doubts)


@lru_cache(maxsize=MAX_PHOTOS)
def _spread(photo: str) -> Spread | None:
    return find_spread(kept_picture(photo))

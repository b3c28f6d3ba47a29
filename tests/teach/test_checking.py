from dataclasses import replace

import numpy as np
import pytest

from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.teach.deck.checking import check_card, to_check
from derby.teach.deck.proposal import ASKEW, follow
from derby.teach.deck.values import Given
from derby.teach.draft import REPEAT, Draft, DraftCard
from derby.teach.draft_folder import keep_picture, kept_picture
from tools.simulator.artwork.illustrated import illustrated_deck
from vision.geometry import cut, rectangle


@pytest.fixture(scope="module")
def edition():
    return default_edition()


def described(cards):
    return Draft(
        cards=[DraftCard(str(key), "", *DraftCard.values_of(card), id=str(key)) for key, card in enumerate(cards)]
    )


def tap(draft, key, do, **more):
    check_card(draft, {"card": key, "do": do, **more})
    return [card.key for card in to_check(draft)]


def test_a_card_corrected_into_a_copy_marks_both_until_that_is_settled(edition):
    draft = described([*edition.cards[:5], replace(edition.cards[2], phantom=11)])
    same = {"place": 1, "value": edition.cards[2].phantom}
    assert tap(draft, "5", "steps", **same) == ["2", "5"]
    assert tap(draft, "2", "remove") == []
    assert tap(draft, "2", "restore") == ["2", "5"]
    assert tap(draft, "5", "confirm") == []
    assert tap(draft, "5", "steps", place=1, value=9) == []
    assert tap(draft, "5", "steps", **same) == ["2", "5"]


def test_cards_that_were_read_alike_are_marked_only_if_the_deck_has_too_many(edition):
    assert to_check(described([*edition.cards[:29], edition.cards[0]])) == []
    assert [card.key for card in to_check(described([*edition.cards, edition.cards[0]]))] == ["0", "30"]


def test_a_supposed_second_photo_comes_back_when_the_first_proves_misread(edition):
    draft = described([*edition.cards[:3], edition.cards[0]])
    draft.cards[3].left_out = REPEAT
    assert tap(draft, "0", "steps", place=1, value=11) == ["3"]


@pytest.mark.parametrize("turns", [0, 1])
def test_a_crop_is_adjusted_in_the_photo_and_read_again(edition, turns):
    true, picture = edition.cards[4], edition.card_pictures[edition.cards[4].id]
    height, width = picture.shape[:2]
    photo = np.pad(picture, ((200, 200), (200, 200), (0, 0)), constant_values=60)
    slipped = rectangle(width, height) + np.array((200 + width / 4, 200)) - 0.5
    card = DraftCard.of("k", replace(edition.cards[9], id=None), cut(photo, slipped, (width, height)), (ASKEW,))
    card.photo, card.corners = keep_picture(photo), slipped.tolist()
    draft = Draft(cards=[card])
    for _ in range(turns):
        tap(draft, "k", "turn")
    corners = (rectangle(1, 1) - np.roll((0.25, 0), turns)).tolist()
    tap(draft, "k", "open-crop")
    with pytest.raises(EditionError, match="nearest corner"):
        tap(draft, "k", "crop", corners=corners[::-1])
    for _ in range(2):  # a double click crops once
        tap(draft, "k", "crop", corners=corners)
    for _ in range(-turns % 4):
        tap(draft, "k", "turn")
    assert np.abs(kept_picture(card.picture).astype(int) - picture).mean() < 5
    assert card.as_card(true.id) == true and ASKEW not in card.doubts


def test_look_alikes_follow_the_owner_and_what_the_owner_typed_stays():
    cards, pictures = illustrated_deck(1_000_003, numerals="signs")
    proposals = follow(pictures, [Given()] * len(cards))
    draft = Draft(
        cards=[DraftCard.of(str(key), one.card, one.picture, one.doubts) for key, one in enumerate(proposals)]
    )
    typed_in = []
    while doubtful := to_check(draft):
        card = doubtful[0]
        horses, steps = DraftCard.values_of(cards[int(card.key)])
        for place, value in enumerate(steps):
            tap(draft, card.key, "steps", place=place, value=value)
        for place, value in zip((0, 2), horses, strict=True):
            tap(draft, card.key, "horse", place=place, value=value)
        tap(draft, card.key, "confirm")
        typed_in.append(card)
    assert 0 < len(typed_in) <= 6
    assert [card.as_card(true.id) for card, true in zip(draft.cards, cards, strict=True)] == list(cards)
    assert all(card.followed for card in draft.cards if card not in typed_in)

    odd = next(card for card in draft.cards if card not in typed_in)
    tap(draft, odd.key, "steps", place=1, value=12)
    tap(draft, typed_in[0].key, "confirm")
    assert odd.steps[1] == 12 and all(card.as_card() == replace(cards[int(card.key)], id=None) for card in typed_in)

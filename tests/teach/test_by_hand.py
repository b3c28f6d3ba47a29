"""Cards that are added by tapping their corners."""

import numpy as np
import pytest

from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.teach.deck.checking import add_by_hand, check_card, keep_photo, read_cards, remove_photo
from derby.teach.draft import Draft
from derby.teach.draft_folder import kept_picture
from tools.simulator.deck_photos import photograph_spread


@pytest.fixture(scope="module")
def spread():
    edition = default_edition()
    cards = edition.cards[:9]
    return cards, *photograph_spread([edition.card_pictures[card.id] for card in cards], 3, tilt=28)


@pytest.fixture
def draft(spread):
    draft = Draft()
    keep_photo(draft, spread[1], "deck.jpg")
    return draft


def add(draft, taps):
    add_by_hand(draft, draft.photos[0], taps.tolist())
    return draft.cards[-1]


def test_after_the_first_card_two_taps_give_the_other_corners_in_a_slanted_photo(draft, spread):
    cards, _, corners = spread
    rng = np.random.default_rng(0)
    for number, true in enumerate(corners):
        taps = true + rng.normal(0, 2, true.shape)
        card = add(draft, taps[::2] if number else taps)
        assert np.linalg.norm(card.corners - true, axis=1).max() < 0.04 * np.linalg.norm(true[2] - true[0])
    assert len({kept_picture(card.picture).shape for card in draft.cards}) == 1
    assert [card.as_card(true.id) for card, true in zip(draft.cards, cards, strict=True)] == list(cards)


@pytest.mark.parametrize("order", [[0, 1, 3, 2], [0, 3, 2, 1]], ids=["as lines are read", "anticlockwise"])
def test_corners_may_be_tapped_in_another_order(draft, spread, order):
    assert add(draft, spread[2][0][order]).corners == pytest.approx(spread[2][0], abs=0.1)


def test_taps_that_add_no_card_say_why(draft, spread):
    corners = spread[2][0]
    add(draft, corners)
    for taps, complaint in (
        (corners + 3, "already"),
        (corners[[0, 0]], "do not outline"),
        (corners[[0, 0, 1, 2]], "do not outline"),
    ):
        with pytest.raises(EditionError, match=complaint):
            add(draft, taps)
    assert len(draft.cards) == 1


def test_a_card_added_by_hand_stands_and_counts_once_when_the_photo_is_read(draft, spread):
    mine = add(draft, spread[2][4])
    check_card(draft, {"do": "steps", "card": mine.key, "place": 1, "value": 12})
    read_cards(draft)
    assert len(draft.deck) == 9 and mine in draft.deck and mine.steps[1] == 12
    remove_photo(draft, draft.photos[0])
    assert not draft.begun

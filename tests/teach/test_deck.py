import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from derby import samples
from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.editions.pictures import read_picture
from derby.teach.deck.proposal import MAYBE_MIRRORED, count_note, follow, propose_card, read_deck
from derby.teach.deck.repeats import repeats
from derby.teach.deck.values import NOT_A_RACE_CARD, Given
from derby.teach.photos import read_photos
from engine import HORSES
from tools.benchmarks.decks import photographed, score, shared_deck
from tools.simulator.artwork import random_edition
from tools.simulator.artwork.cards import betting_card_back, race_card_back
from tools.simulator.artwork.edition import random_theme
from tools.simulator.artwork.illustrated import illustrated_deck
from tools.simulator.deck_photos import photograph_spread
from vision.geometry import cut

pytestmark = pytest.mark.slow

PLAIN = {"table": "wood", "exposure": 1.0}


@pytest.fixture(scope="module")
def own():
    edition = default_edition()
    return [replace(card, id=None) for card in edition.cards], list(edition.card_pictures.values())


@pytest.fixture(scope="module")
def signs():
    """A deck in an invented script."""
    cards, pictures = illustrated_deck(1_000_003, numerals="signs")
    return [replace(card, id=None) for card in cards], pictures


def propose_cards(photos):
    return read_deck(photos).cards


def values(proposals, keys=("left", "phantom", "right")):
    return sorted(({key: proposal.to_json()[key] for key in keys} for proposal in proposals), key=str)


@pytest.mark.parametrize("name", ["carnival", "harbour", "ivory", "meadow", "orchard", "turf"])
def test_shared_decks_have_28_right_and_the_rest_doubtful(shared, name):
    deck = shared_deck(shared, name)
    result = score(propose_cards(deck.photos), deck.cards)
    assert result.right >= 28
    assert result.unmarked == 0
    assert result.doubtful <= 3


@pytest.mark.parametrize(("seed", "numbers", "portrait"), [(1_000_001, "pips", False), (1_000_002, "plain", True)])
def test_other_artwork_is_read_upright_and_in_its_true_proportions(seed, numbers, portrait):
    edition = random_edition(seed, values=(0, 12), numbers=numbers, portrait=portrait, tracks=0)
    pictures = list(edition.card_pictures.values())[:12]
    proposals = propose_cards([photograph_spread(pictures, seed, tilt=35, turn=100, **PLAIN)[0]])
    result = score(proposals, edition.cards[:12])
    assert result.right >= 11
    assert result.unmarked == 0
    assert np.divide(*proposals[0].picture.shape[:2]) == pytest.approx(np.divide(*pictures[0].shape[:2]), rel=0.04)


def test_touching_cards_are_told_apart(own):
    cards, pictures = own
    photo, _ = photograph_spread(pictures[:9], 5, gap=1.0, **PLAIN)
    assert score(propose_cards([photo]), cards[:9]).right == 9


def test_a_blotted_number_is_doubtful(own):
    cards, pictures = own
    blotted = pictures[0].copy()
    height, width = blotted.shape[:2]
    blotted[height // 14 : height // 2, width // 12 : width // 3] = 250
    proposals = propose_cards([photograph_spread([blotted, *pictures[1:12]], 2, **PLAIN)[0]])
    doubtful = [proposal for proposal in proposals if proposal.doubtful]
    assert [proposal.card.right for proposal in doubtful] == [cards[0].right]
    assert doubtful[0].to_json()["doubts"] == ["Check the left number."]


def test_overlapping_photos_count_each_card_once_and_twins_in_one_photo_twice(own):
    cards, pictures = own
    photo, _ = photograph_spread([*pictures[:5], pictures[0]], 3, **PLAIN)
    reading = read_deck([photo, np.rot90(photo).copy(), np.full_like(photo, 90)])
    assert score(reading.cards, [*cards[:5], cards[0]]).right == len(reading.cards) == 6
    assert [note.split(".")[0] for note in reading.notes] == [
        "No race card was found in photo 3",
        "6 cards were photographed twice, and count once",
        "6 cards found, and a deck has 30: add a photo of the rest",
    ]


@pytest.mark.parametrize(("different", "dropped"), [(30, {30}), (29, set())])
def test_a_lone_twin_in_another_photo_is_a_repeat_only_if_the_deck_is_whole_without_it(different, dropped):
    corners = [np.array([(0, 0), (1, 0), (1, 0.6), (0, 0.6)]) + index for index in range(different + 1)]
    assert repeats([*range(different), 4], [0] * different + [1], corners) == dropped


def test_the_count_is_remarked_on_unless_it_is_30():
    assert count_note(30) == ""
    assert "photographed twice" in count_note(31)


@pytest.mark.parametrize("turns", range(4))
def test_one_card_is_read_any_way_up_and_is_sure_only_among_its_deck(own, turns):
    cards, pictures = own
    deck = [(picture, Given.of(card)) for card, picture in zip(cards[10:20], pictures[10:20], strict=True)]
    alone, among = (propose_card(np.rot90(pictures[turns], turns).copy(), deck=known) for known in ((), deck))
    assert alone.card == among.card == cards[turns]
    assert np.array_equal(alone.picture, pictures[turns])
    assert np.array_equal(among.picture, pictures[turns])
    assert (alone.doubtful, among.doubtful) == (True, False)


def test_a_picture_that_is_no_card_is_doubtful():
    assert propose_card(np.full((200, 300, 3), 200, np.uint8)).doubtful


@pytest.mark.parametrize("photo", [np.zeros((16, 16, 3), np.uint8), np.zeros((16, 4000, 3), np.uint8), None])
def test_photos_without_cards_are_refused(photo):
    with pytest.raises(EditionError, match="No race card was found"):
        propose_cards([read_picture(samples.EMPTY_BOARD_PHOTO) if photo is None else photo])


def test_a_flatbeds_pdf_is_read(shared):
    true = json.loads((shared / "inputs/flatbed-scan.cards.json").read_bytes())
    proposals = propose_cards([photo for _, photo in read_photos(shared / "inputs/flatbed-scan.pdf")])
    assert values(proposals) == sorted(true, key=str)


@pytest.mark.parametrize(("seed", "numerals"), list(enumerate(["digits", "digits", "pips"], 1_000_010)))
def test_cards_are_read_in_any_layout_and_in_several_scripts(seed, numerals):
    cards, pictures = illustrated_deck(seed, numerals=numerals)
    result = score(follow(pictures[:10], [Given()] * 10), cards[:10])
    assert (result.right, result.doubtful) == (10, 0)


def test_a_mirrored_photo_gives_the_clean_result(shared):
    true = json.loads((shared / "inputs/mirrored.json").read_bytes())["cards"]
    reading = read_deck([read_picture(shared / "inputs/mirrored.jpg")])
    assert values(reading.cards) == sorted(true, key=str)
    assert reading.mirror_notes == ["Photo 1 is a mirror image, so its cards were flipped back."]


def test_only_the_mirrored_photo_is_flipped_back_and_its_corners_cut_it_so(own):
    cards, pictures = own
    true, mirrored = (photograph_spread(pictures[start : start + 6], start, **PLAIN)[0] for start in (0, 6))
    mirrored = mirrored[:, ::-1].copy()
    reading = read_deck([true, mirrored])
    assert reading.mirrored == [1]
    assert sorted((proposal.card for proposal in reading.cards), key=str) == sorted(cards[:12], key=str)
    last = reading.cards[-1]
    assert np.abs(cut(mirrored, last.corners, last.picture.shape[1::-1]).astype(int) - last.picture).mean() < 4


def test_pips_cannot_show_mirroring_so_most_photos_are_believed_and_a_note_says_so():
    pictures = list(random_edition(1_000_001, numbers="pips", portrait=False, tracks=0).card_pictures.values())
    few, many = (photograph_spread(some, 4, **PLAIN)[0] for some in (pictures[:4], pictures[4:12]))
    reading = read_deck([few[:, ::-1].copy(), many])
    assert reading.mirrored == [0]
    assert MAYBE_MIRRORED in reading.notes


def test_backs_and_betting_cards_are_marked_and_spoil_nothing(own):
    cards, pictures = own
    theme = random_theme(np.random.default_rng(0))
    others = [race_card_back(theme), race_card_back(theme), betting_card_back(theme, HORSES[0])]
    others = [cv2.resize(np.rot90(other).copy(), pictures[0].shape[1::-1]) for other in others]
    deck = photographed(6, cards[:9], [*others, *pictures[:9]])
    proposals = read_deck(deck.photos, deck.spreads).cards
    assert [proposal.doubts for proposal in proposals if proposal.doubtful] == [(NOT_A_RACE_CARD,)] * 3
    assert score(proposals, cards[:9]).right == 9


def test_an_unknown_script_comes_back_whole_and_doubtful(signs):
    proposals = propose_cards([photograph_spread(signs[1][:10], 1, **PLAIN)[0]])
    assert [proposal.doubtful for proposal in proposals] == [True] * 10


def test_look_alikes_follow_the_owner_in_an_unknown_script(signs):
    cards, pictures = signs
    given, taught = [Given()] * len(cards), set()
    for index, card in enumerate(cards):
        proposals = follow(pictures, given)
        assert all(proposal.doubtful or proposal.card == true for proposal, true in zip(proposals, cards, strict=True))
        if not taught.issuperset(Given.of(card).steps):
            given[index] = Given.of(card)
            taught.update(given[index].steps)
    assert [(proposal.card, proposal.doubts) for proposal in proposals] == [(card, ()) for card in cards]


def test_one_tap_against_a_clear_reading_is_followed_but_doubted_until_it_is_repeated(own):
    cards, pictures = own
    threes = [index for index, card in enumerate(cards) if card.phantom == 3]
    for taps in (1, 2):
        given = [Given(steps=(None, 8, None)) if index in threes[:taps] else Given() for index in range(len(cards))]
        last = follow(pictures, given)[threes[-1]]
        assert (last.card.phantom, last.doubtful) == (8, taps == 1)


def test_the_owners_cards_settle_which_number_is_whose(own):
    cards, pictures = own
    crossed = [replace(card, left=replace(card.left, steps=card.phantom), phantom=card.left.steps) for card in cards]
    given = [Given.of(card) if index < 2 else Given() for index, card in enumerate(crossed)]
    assert [proposal.card for proposal in follow(pictures, given)] == crossed


def test_a_colour_follows_the_name_that_the_owner_gives_it(own):
    cards, pictures = own
    red, purple = HORSES[0], HORSES[5]
    assert cards[0].left.horse == red
    proposals = follow(pictures, [Given(horses=(purple, None)), *[Given()] * 29])
    assert {one.card.left.horse for one, card in zip(proposals, cards, strict=True) if card.left.horse == red} == {
        purple
    }

import json
from dataclasses import replace

import numpy as np
import pytest

import samples
from benchmarks.teach import CROOKED, dark_editions, score, slip
from editions.edition import EditionError
from editions.folder import load_edition
from editions.library import default_edition
from editions.photos import read_photos
from editions.pictures import read_picture
from editions.teach.deck.proposal import count_note, propose_card, propose_cards, read_deck
from editions.teach.deck.repeats import repeats
from editions.teach.deck.spread import find_spread
from editions.teach.deck.straightening import straightened
from simulator.artwork import random_edition
from simulator.deck_photos import photograph_spread

PLAIN = {"table": "wood", "exposure": 1.0}


@pytest.fixture(scope="module")
def own():
    edition = default_edition()
    return [replace(card, id=None) for card in edition.cards], list(edition.card_pictures.values())


@pytest.mark.parametrize("name", ["carnival", "ivory", "meadow", "turf"])
def test_shared_decks_have_28_right_and_the_rest_doubtful(shared, name):
    photos = [read_picture(file) for file in sorted((shared / "tables/teach" / name).glob("deck-*"))]
    result = score(propose_cards(photos), load_edition(shared / "tables/editions" / name).cards)
    assert result.right >= 28
    assert result.unmarked == 0
    assert result.doubtful <= 6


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
def test_one_card_is_read_any_way_up(own, turns):
    cards, pictures = own
    proposal = propose_card(np.rot90(pictures[turns * 7], turns).copy())
    assert proposal.card == cards[turns * 7]
    assert np.array_equal(proposal.picture, pictures[turns * 7])


def test_a_picture_that_is_no_card_is_doubtful():
    assert propose_card(np.full((200, 300, 3), 200, np.uint8)).doubtful


@pytest.mark.parametrize("photo", [np.zeros((16, 16, 3), np.uint8), np.zeros((16, 4000, 3), np.uint8), None])
def test_photos_without_cards_are_refused(photo):
    with pytest.raises(EditionError, match="No race card was found"):
        propose_cards([read_picture(samples.EMPTY_BOARD_PHOTO) if photo is None else photo])


def test_a_flatbeds_pdf_is_read(shared):
    true = json.loads((shared / "inputs/flatbed-scan.cards.json").read_bytes())
    proposals = propose_cards([photo for _, photo in read_photos(shared / "inputs/flatbed-scan.pdf")])
    read = [{key: proposal.to_json()[key] for key in true[0]} for proposal in proposals]
    assert sorted(read, key=str) == sorted(true, key=str)


@pytest.fixture(scope="module")
def dark():
    """Dark cards on a checked cloth, with their true corners."""
    pictures = list(next(dark_editions(3_000_020)).card_pictures.values())
    photo, corners = photograph_spread(pictures[:8], 3, table="checks")
    return photo, np.array(corners)


def test_dark_cards_on_a_checked_cloth_are_cut_straight(dark):
    photo, true = dark
    spread = find_spread(photo)
    assert len(spread.quads) == len(true)
    assert max(slip(quad, true) for quad in spread.quads) < CROOKED
    assert not spread.askew.any()


def test_a_crooked_outline_is_straightened_and_a_hopeless_one_is_doubtful(dark):
    photo, true = dark
    quads, short = true.copy(), np.linalg.norm(true[0, 0] - true[0, 3])
    quads[0, :2] += np.array([(0.12, -0.08), (-0.05, 0.1)]) * short
    quads[1] += 0.45 * (true[1, 3] - true[1, 0])
    straight, askew = straightened(photo, quads)
    assert slip(straight[0], true) < CROOKED < slip(quads[0], true)
    assert askew.tolist() == [False, True] + [False] * 6

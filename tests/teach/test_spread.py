from itertools import count

import cv2
import numpy as np
import pytest

from derby import samples
from derby.editions.library import default_edition
from derby.editions.pictures import read_picture
from derby.teach.deck.cutting import resized
from derby.teach.deck.spread import find_spread
from derby.teach.photos import read_photos
from tools.benchmarks.cards import CROOKED, slip
from tools.simulator.artwork import random_edition
from tools.simulator.artwork.illustrated import illustrated_deck
from tools.simulator.deck_photos import photograph_spread
from vision.geometry import rectangle

pytestmark = pytest.mark.slow

SMALL = {"frame_wh": (1000, 750)}


def assert_all_cut_straight(pictures, seed, **room):
    photo, true = photograph_spread(pictures, seed, **SMALL | room)
    spread = find_spread(photo)
    assert len(spread.quads) == len(true)
    assert max(slip(quad, true) for quad in spread.quads) < CROOKED
    assert spread.aspect == pytest.approx(max(pictures[0].shape[:2]) / min(pictures[0].shape[:2]), rel=0.05)


@pytest.mark.parametrize(("seed", "table"), [(1_000_201, "wood"), (1_000_202, "stone"), (1_000_204, "felt")])
def test_cards_are_found_whatever_their_layout(seed, table):
    assert_all_cut_straight(illustrated_deck(seed)[1][:8], seed, table=table)


def test_dark_cards_on_a_checked_cloth_are_cut_straight():
    editions = (random_edition(seed, tracks=0) for seed in count(3_000_020))
    decks = (list(edition.card_pictures.values()) for edition in editions)
    assert_all_cut_straight(next(deck for deck in decks if np.median(deck[0]) < 70)[:8], 3, table="checks")


@pytest.mark.parametrize(("cards", "gap"), [(9, 1.0), (2, 14.0)])
def test_touching_cards_and_a_mere_pair_are_found_and_not_their_panels(cards, gap):
    assert_all_cut_straight(list(default_edition().card_pictures.values())[:cards], 5, gap=gap, table="wood")


def test_a_card_by_itself_is_found():
    photo, true = photograph_spread(list(default_edition().card_pictures.values())[:1], 5, table="felt", fill=0.35)
    assert [slip(quad, true) < CROOKED for quad in find_spread(photo).quads] == [True]


def test_an_outline_that_has_caught_a_wrong_edge_is_given_a_cards_size():
    photo = cv2.rectangle(np.full((300, 400, 3), 60, np.uint8), (100, 100), (259, 199), (230, 230, 230), -1)
    true = rectangle(160, 100) + 99.5
    wrong = true + np.array([(0, -12), (15, -20), (15, 0), (0, 0)])
    assert np.abs(resized(photo, wrong, np.array([160, 100]), np.eye(3)) - true).max() < 1


@pytest.mark.parametrize("name", ["harbour", "orchard"])
def test_illustrated_decks_are_found_and_their_boards_are_no_decks(shared, name):
    folder = shared / "tables/teach" / name
    assert len(find_spread(read_picture(folder / "deck-1.jpg")).quads) == 10
    assert [find_spread(read_picture(file)) for file in folder.glob("board-*")] == [None, None]


def test_white_edged_cards_on_a_flatbed_are_found_whole(shared):
    assert [len(find_spread(page).quads) for _, page in read_photos(shared / "inputs/flatbed-scan.pdf")] == [8]


@pytest.mark.parametrize("shape", [(1, 1), (16, 4000), (600, 800), None])
def test_blank_pictures_and_a_board_hold_no_cards(shape):
    photo = np.full((*shape, 3), 90, np.uint8) if shape else read_picture(samples.EMPTY_BOARD_PHOTO)
    assert find_spread(photo) is None

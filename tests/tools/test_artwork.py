from itertools import combinations, permutations

import cv2
import numpy as np
import pytest

from derby.editions.folder import load_edition, save_edition
from engine import HORSES
from tools.simulator.artwork import PIXELS_PER_MM, as_photographed, random_edition, random_track
from tools.simulator.artwork.cards import NUMBER_LOOKS, draw_card, random_card_style, random_deck
from tools.simulator.artwork.courses import FEWEST_SPACES, MOST_SPACES, SHAPES
from tools.simulator.artwork.tracks import random_theme


def mask_of(outline, picture):
    return cv2.fillPoly(np.zeros(picture.shape[:2], np.uint8), [np.round(outline).astype(np.int32)], 1)


def test_a_seed_always_draws_the_same_edition_and_another_seed_does_not():
    first, again, other = (random_edition(seed, tracks=1) for seed in (1, 1, 2))
    assert first.cards == again.cards != other.cards
    assert np.array_equal(first.tracks[0].picture, again.tracks[0].picture)
    assert np.array_equal(first.card_pictures["c01"], again.card_pictures["c01"])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("spaces", [FEWEST_SPACES, MOST_SPACES])
def test_every_space_and_slot_is_on_the_board_apart_from_the_rest_and_has_room_for_a_horse(shape, spaces):
    track = random_track(np.random.default_rng(spaces), shape=shape, spaces=spaces)
    assert FEWEST_SPACES <= len(track.spaces) <= spaces
    covered = np.zeros(track.picture.shape[:2], np.uint8)
    for outline in (*track.spaces, *track.ranking):
        assert ((outline >= 0) & (outline < track.picture.shape[1::-1])).all()
        mask = mask_of(outline, track.picture)
        left, top, width, height = cv2.boundingRect(mask)
        inside = np.pad(mask[top : top + height, left : left + width], 1)
        assert 2 * cv2.distanceTransform(inside, cv2.DIST_L2, 5).max() >= 20 * PIXELS_PER_MM
        covered += cv2.erode(mask, np.ones((5, 5)))
    assert covered.max() == 1
    assert all(cv2.pointPolygonTest(track.spaces[0].astype(np.float32), xy, False) > 0 for xy in track.stalls.values())


def test_a_deck_has_each_ordered_pair_of_colours_once_with_values_in_the_range_asked_for():
    deck = random_deck(np.random.default_rng(3), (0, 12))
    assert sorted((card.left.horse, card.right.horse) for card in deck) == sorted(permutations(HORSES, 2))
    assert {steps for card in deck for steps in (card.left.steps, card.phantom, card.right.steps)} == set(range(13))


@pytest.mark.parametrize("numbers", NUMBER_LOOKS)
def test_every_value_is_printed_differently(numbers):
    rng = np.random.default_rng(4)
    style = random_card_style(rng, random_theme(rng), numbers)
    cards = [random_deck(np.random.default_rng(0), (value, value))[0] for value in range(13)]
    pictures = [draw_card(card, style, np.random.default_rng(0)) for card in cards]
    assert min((cv2.absdiff(one, other) > 40).sum() for one, other in combinations(pictures, 2)) > 100


def test_a_photographed_edition_is_valid_and_its_outlines_follow_the_print(tmp_path):
    printed = random_edition(5, tracks=1)
    save_edition(as_photographed(printed, 5), tmp_path / "taught")
    taught = load_edition(tmp_path / "taught")
    before, after = printed.tracks[0], taught.tracks[0]
    warp = cv2.findHomography(np.vstack(before.spaces), np.vstack(after.spaces).astype(float))[0]
    expected = cv2.warpPerspective(before.picture, warp, before.picture.shape[1::-1])

    def likeness(picture):
        return cv2.matchTemplate(picture[40:-40, 40:-40], after.picture[40:-40, 40:-40], cv2.TM_CCOEFF_NORMED)[0, 0]

    assert taught.cards == printed.cards
    assert likeness(expected) > 0.95 > likeness(before.picture)

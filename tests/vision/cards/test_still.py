import json

import cv2
import numpy as np
import pytest

from derby.editions.folder import load_edition
from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.deck_photos import photograph_spread
from tools.simulator.mishaps import playing_card
from vision.cards.deck import Deck
from vision.cards.still import find_cards
from vision.geometry import overlap


def lying_at(cards, corners):
    return [card.id for card in cards if overlap(card.corners_xy, np.array(corners)) > 0.8]


@pytest.mark.parametrize("seed", [1_000_111, 1_000_118, 1_000_123])
def test_a_spread_is_named_with_no_board(seed):
    edition = random_edition(seed, tracks=0)
    ids = list(edition.card_pictures)[:6]
    photo, corners = photograph_spread([edition.card_pictures[card] for card in ids], seed, frame_wh=(800, 600))
    cards = find_cards(photo, Deck(as_photographed(edition, seed).card_pictures))
    assert [lying_at(cards, xy) for xy in corners] == [[card] for card in ids]
    assert len(cards) == len(ids)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_top_card_of_each_pile_is_named(tabletop, deck, mirrored):
    table = tabletop(mirrored=mirrored, tilt=38)
    poses = (("c01", -80, 15), ("c02", 80, 50), ("c03", -75, 80), ("c04", 85, 160), ("c05", -85, 215))
    picture = table.picture(cards=tuple(table.card(card, (300, y), angle) for card, y, angle in poses))
    assert sorted(str(card.id) for card in find_cards(picture, deck, table.board)) == ["c04", "c05"]


def test_cards_outside_the_deck_are_listed_without_a_name(edition, photos):
    pictures = [edition.card_pictures["c01"], edition.card_pictures["c02"], cv2.rotate(playing_card(2), 0)]
    photo, corners = photograph_spread(pictures, 5, gap=25, frame_wh=(800, 600), table="wood")
    cards = find_cards(photo, Deck({card: picture for card, picture in photos.items() if card != "c02"}))
    assert [lying_at(cards, xy) for xy in corners] == [["c01"], [None], [None]]


def test_dark_borderless_art_is_named_even_with_a_sweet_on_it():
    rng = np.random.default_rng(4)
    art = {f"a{n}": cv2.resize(rng.integers(0, 170, (12, 18, 3), np.uint8), (360, 240)) for n in range(14)}
    spoiled = cv2.circle(art["a1"].copy(), (250, 90), 24, (240, 240, 240), -1)
    photo, corners = photograph_spread([art["a0"], spoiled, art["a2"]], 6, gap=1, frame_wh=(640, 480))
    cards = find_cards(photo, Deck(art))
    assert [lying_at(cards, xy) for xy in corners] == [["a0"], ["a1"], ["a2"]]


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (240, 320)])
def test_blank_and_tiny_pictures_hold_no_cards(deck, shape):
    picture = np.full((*shape, 3), 200, np.uint8)
    assert find_cards(picture, deck) == []


def test_odd_card_pictures_do_not_break_the_deck(tabletop, photos):
    odd = {"blank": np.full((60, 90, 3), 255, np.uint8), "black": np.zeros((2, 2, 3), np.uint8)}
    table = tabletop()
    picture = table.picture(cards=(table.card("c01"),))
    assert [card.id for card in find_cards(picture, Deck({**photos, **odd}), table.board)] == ["c01"]


@pytest.mark.slow
def test_real_cards_are_named_and_never_misnamed(shared):
    named = []
    for name in ("playing-cards-clutter", "set-webcam-mixed-light"):
        folder = shared / "photos" / name
        deck = Deck(load_edition(folder / "edition").card_pictures)
        for photo in json.loads((folder / "truth.json").read_text(encoding="utf-8"))["photos"][::4]:
            cards = find_cards(cv2.imread(str(folder / photo["image"])), deck)
            assert {card.id for card in cards} <= {None, *(card["id"] for card in photo["cards"])}
            named += [card["id"] in lying_at(cards, card["corners"]) for card in photo["cards"] if not card["covered"]]
    # Every fourth photo, to be quick. They hold 3 of the few cards that are missed, so one more miss fails.
    assert len(named) == 50
    assert sum(named) >= 47


def coloured_card(ground, number):
    card = np.full((330, 220, 3), 240, np.uint8)
    card[16:-16, 16:-16] = ground
    cv2.ellipse(card, (110, 165), (70, 125), 25, 0, 360, (240, 240, 240), 7)
    cv2.putText(card, str(number), (70, 205), cv2.FONT_HERSHEY_DUPLEX, 4, (240, 240, 240), 12)
    return card


def coloured_deck(**grounds):
    return Deck({f"{name}{n}": coloured_card(ground, n) for name, ground in grounds.items() for n in (2, 4, 7)})


def test_a_coloured_ground_is_told_through_glare_and_another_cameras_colours():
    veiled = cv2.convertScaleAbs(coloured_card((170, 90, 10), 7), alpha=0.5, beta=120)
    photo, corners = photograph_spread([coloured_card((10, 165, 85), 2), veiled], 5, gap=25, frame_wh=(640, 480))
    cards = find_cards(photo, coloured_deck(green=(60, 130, 40), yellow=(10, 210, 235), blue=(170, 90, 10)))
    assert [lying_at(cards, xy) for xy in corners] == [["green2"], ["blue7"]]


def test_the_same_print_in_a_colour_that_the_deck_lacks_is_not_named():
    pictures = [coloured_card((60, 130, 40), 4), coloured_card((170, 90, 10), 7)]
    photo, corners = photograph_spread(pictures, 5, gap=25, frame_wh=(640, 480))
    cards = find_cards(photo, coloured_deck(red=(30, 30, 200), blue=(170, 90, 10)))
    assert [lying_at(cards, xy) for xy in corners] == [[None], ["blue7"]]

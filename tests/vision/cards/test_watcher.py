from dataclasses import replace

import numpy as np
import pytest

from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.mishaps import playing_card
from tools.simulator.render import Glare, PieceSet, Shade, random_clutter
from vision.cards.deck import Deck
from vision.reading import Frame


@pytest.mark.parametrize(
    "setting",
    [
        {},
        {"mirrored": True},
        {"tilt": 45, "bend": 0.08},
        {"exposure": 0.45, "noise": 6},
        {"frame_wh": (450, 800), "roll": 90},
    ],
    ids=str,
)
def test_each_card_on_a_pile_is_reported_once(tabletop, setting):
    table = tabletop(**setting)
    table.show(0.3)
    for card, angle in (("c01", 10), ("c02", 130), ("c03", 255), ("c04", 255)):
        assert table.lay(card, angle=angle) == [card]


@pytest.mark.parametrize("portrait", [False, True])
def test_corners_start_at_the_top_left_of_the_cards_picture(tabletop, portrait):
    edition = random_edition(1_000_108, tracks=1, portrait=portrait)
    table = tabletop(Deck(as_photographed(edition, 1).card_pictures), edition, mirrored=portrait)
    table.show(0.3)
    assert table.lay("c07", angle=200) == ["c07"]
    assert np.abs(table.seen[0].corners_xy - table.to_frame(table.scene.cards[0].corners)).max() < 8


def test_a_card_on_a_pile_is_reported_within_half_a_second_of_the_hand_leaving(table):
    table.lay("c01")
    assert table.lay("c02", angle=50, seconds=0.5) == ["c02"]


def test_a_card_that_settled_into_the_table_unread_is_found_on_a_second_look(table, deck):
    def look_again():
        frame = Frame(table.time, table.picture())
        return [card.id for card in table.watcher.look_again(frame, table.motion, table.board, 2.0)]

    table.lay("c01")
    table.watcher.set_deck(Deck({}))
    assert not any(table.lay("c02", (300, -110), 70, seconds=6))
    table.watcher.set_deck(deck)
    assert (look_again(), look_again()) == (["c02"], [])


def test_cards_count_anywhere_on_the_table_and_on_the_board(table):
    assert table.lay("c05", (300, -110)) + table.lay("c06", (310, 110), 80) + table.lay("c07", (-60, 30), 33) == [
        "c05",
        "c06",
        "c07",
    ]


def test_a_card_is_read_while_a_hand_is_busy_elsewhere(table):
    table.lay("c01")
    table.scene = replace(table.scene, cards=(*table.scene.cards, table.card("c02", angle=70)))
    assert [card for step in range(5) for card in table.show(0.1, hands=table.hand((-100 + 25 * step, 0)))] == ["c02"]


def test_after_a_dropout_every_new_top_card_is_reported(table):
    table.lay("c01")
    table.time += 20
    cards = (*table.scene.cards, table.card("c02", angle=60), table.card("c03", (300, 115), 15))
    assert sorted(table.show(cards=cards)) == ["c02", "c03"]


def test_cards_that_lay_there_from_the_start_are_not_reported_even_when_moved(tabletop):
    table = tabletop()
    low, top = table.card("c01", angle=20), table.card("c02", angle=75)
    assert table.show(cards=(low, top)) == []
    assert table.arrange(low, replace(top, xy=(310, 14), angle=95)) == []
    assert table.lay("c03", angle=150) == ["c03"]


def test_a_card_is_not_reported_again_after_a_hand_a_shadow_or_a_lamp(table):
    table.lay("c01")
    assert table.show(5, hands=table.hand((290, -20))) + table.show(hands=()) == []
    assert table.show(5, shades=(Shade((300, 0), 0, softness=4),)) + table.show(shades=()) == []
    assert table.show(light=(0.9, 1.15, 1.4)) + table.show(defocus=3.0) + table.show(defocus=0.0) == []
    assert table.watcher.lying("c01") is True
    assert table.lay("c02", angle=40) == ["c02"]


def test_no_card_is_reported_again_after_a_bump(table):
    table.lay("c01", (300, -70))
    table.lay("c02", (300, 70), 60)
    table.bump_camera((16, -11))
    assert table.show(2) == []
    assert table.show(2, board=replace(table.scene.board, xy=(-12, 9), angle=4)) == []
    assert table.lay("c03", (300, 70), 130) == ["c03"]


def test_tidying_two_piles_into_one_and_uncovering_old_cards_reports_nothing(table):
    for card, y, angle in (("c01", -80, 20), ("c02", 80, 70), ("c03", -80, 140), ("c04", 80, 10)):
        table.lay(card, (300, y), angle)
    neat = [replace(card, xy=(305, 5), angle=90 + index) for index, card in enumerate(table.scene.cards)]
    assert table.arrange(*neat) == []
    assert table.arrange(*neat[:3]) + table.arrange(*neat[:1]) == []
    assert table.lay("c05", angle=30) == ["c05"]


def test_after_a_new_deal_the_same_cards_count_again(table):
    table.lay("c01", angle=10)
    table.lay("c02", angle=70)
    assert table.arrange(seconds=6) == []
    assert table.lay("c02", angle=70) + table.lay("c01", angle=10) == ["c02", "c01"]


def test_lying_tells_a_card_taken_back_from_one_that_is_covered(table):
    table.lay("c01")
    table.lay("c02", angle=60)
    assert [table.watcher.lying(card) for card in ("c01", "c02", "c03")] == [True, True, None]
    table.show(hands=table.hand((290, -20)))
    assert table.watcher.lying("c02") is None
    assert table.arrange(table.scene.cards[0]) == []
    assert [table.watcher.lying(card) for card in ("c01", "c02")] == [True, False]
    assert table.lay("c02", angle=120) == ["c02"]


def test_horses_mugs_and_backs_are_no_cards(table):
    table.lay("c01", (300, -110))
    pieces = PieceSet.random(1, board_mm=420)
    horses = tuple(pieces.stand(colour, (x, 20)) for colour, x in (("red", -40), ("green", -10), ("blue", 20)))
    assert table.show(pieces=horses) == []
    assert table.show(pieces=(*horses, random_clutter(np.random.default_rng(0), (340, 120), "mug"))) == []
    back = np.full_like(table.edition.card_pictures["c01"], (160, 40, 20))
    back[100:200, 200:320] = 255
    assert table.lay(back, (290, 0)) == []


def test_a_card_of_another_game_has_no_name(table):
    table.lay("c01", (300, -90))
    assert table.lay(playing_card(1), (300, 70), 25) == [None]


def test_a_card_that_the_deck_lacks_is_named_once_it_has_been_taught(tabletop, photos, deck):
    table = tabletop(Deck({card: picture for card, picture in photos.items() if card != "c09"}))
    table.show(0.3)
    table.lay("c01")
    assert table.lay("c09", angle=65, seconds=3) == [None]
    table.watcher.set_deck(deck)
    assert table.show() == ["c09"]


def test_a_card_under_glare_is_reported_as_such_and_named_when_the_glare_goes(table):
    table.lay("c01", (300, -100))
    table.show(glare=(Glare((300, 60), 38, 1.5),))
    assert table.lay("c02", (300, 60), 20) == [None]
    assert table.seen[-1].glare
    assert table.show(4, glare=()) == ["c02"]


def test_twins_are_named_in_turn_if_the_deck_knows_that_they_play_alike(tabletop, photos):
    pictures = {**photos, "twin": photos["c01"]}
    table = tabletop(Deck(pictures, {"twin": "same", "c01": "same", "c02": "other"}))
    table.show(0.3)
    assert sorted(table.lay("c01") + table.lay("c01", angle=70)) == ["c01", "twin"]

    unsure = tabletop(Deck(pictures, dict.fromkeys(pictures, "not entered")))
    unsure.show(0.3)
    assert unsure.lay("c01") == [None]
    assert set(unsure.seen[0].likely[:2]) == {"c01", "twin"}


def test_an_empty_deck_reports_cards_without_a_name(tabletop):
    table = tabletop(Deck({}))
    table.show(0.3)
    assert table.lay("c01", angle=30) == [None]


@pytest.mark.parametrize("portrait", [False, True])
def test_a_card_without_a_name_is_reported_once_and_before_the_next(tabletop, portrait):
    edition = random_edition(1_000_108, tracks=1, portrait=portrait)
    pictures = as_photographed(edition, 1).card_pictures
    table = tabletop(Deck({**pictures, "twin": pictures["c02"]}), edition)
    table.show(0.3)
    table.lay("c01", (300, -90))
    table.lay("c03", (300, 90))
    assert table.lay("c02", (300, -90), 60, seconds=0.4) + table.lay("c04", (300, 90), 60) == [None, "c04"]
    assert table.show(1, hands=table.hand((300, -100))) + table.show(5, hands=()) == []

"""The printable kit, cut out and joined by a careless hand, against the built-in edition."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pypdfium2

from derby.editions.library import default_edition
from derby.kit import kit_pdf
from derby.kit.artwork.cards import CARD_MM
from derby.kit.artwork.course import BOARD_MM
from derby.kit.layout import HORSE_BASE, HORSE_FACE, HORSE_LENGTH, HORSE_TAB, TILE_MM, kit_parts
from engine import FoulKind
from tools.simulator.render import PieceSet, folded_card

PX_PER_MM = 3  # that of the built-in tracks, so that their outlines hold for the joined board too
# For each tile by (column, row): how far it is joined out of true, in mm, and how far it is turned, in degrees.
SLIPS = {(0, 0): (-0.8, 0.5, 0.2), (1, 0): (1.0, -0.9, -0.2), (0, 1): (0.6, 1.3, -0.3), (1, 1): (-0.7, -0.5, 0.25)}


@cache
def cut_out(paper):
    document = pypdfium2.PdfDocument(kit_pdf(paper))

    @cache
    def page(number):
        return document[number].render(scale=PX_PER_MM * 25.4 / 72).to_numpy()[..., :3].copy()

    cuttings = {}
    for part in kit_parts(paper):
        left, top, width, height = (round(mm * PX_PER_MM) for mm in part.rectangle)
        cuttings[part] = page(part.page)[top : top + height, left : left + width].copy()
    return cuttings


def joined(tiles):
    width, height = (round(mm * PX_PER_MM) for mm in BOARD_MM)
    board = np.full((height, width, 3), 235, np.uint8)
    for part, tile in tiles.items():
        right, down, turn = SLIPS[part.column, part.row]
        move = cv2.getRotationMatrix2D((tile.shape[1] / 2, tile.shape[0] / 2), turn, 1)
        move[:, 2] += (np.multiply((part.column, part.row), TILE_MM) + np.array([right, down])) * PX_PER_MM
        cv2.warpAffine(tile, move, (width, height), board, borderMode=cv2.BORDER_TRANSPARENT)
    return board


def race_on_the_kit(stage):
    """Its first two turns are played."""
    built_in, cuttings = default_edition(), cut_out("a4")

    def of_kind(kind):
        return {part: picture for part, picture in cuttings.items() if part.kind == kind}

    track = min(built_in.tracks, key=lambda track: track.finish)
    board = joined({part: tile for part, tile in of_kind("tile").items() if part.name == track.name})
    assert board.shape == track.picture.shape
    cards = {part.name: picture for part, picture in of_kind("card").items()}
    upright_face = slice(*(round((HORSE_TAB + faces * HORSE_FACE) * PX_PER_MM) for faces in (1, 2)))
    horses = {
        part.name: folded_card(strip[upright_face], HORSE_BASE / HORSE_LENGTH)
        for part, strip in of_kind("horse").items()
    }
    race = stage(
        50,
        edition=replace(built_in, tracks=(replace(track, picture=board),), card_pictures=cards),
        board_mm=BOARD_MM[0],
        card_mm=CARD_MM[0],
        pieces=PieceSet.random(0, size=HORSE_LENGTH).printed(horses),
        betting_backs=list(of_kind("bet back").values()),
    )
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    return race


def test_the_printed_kit_is_read_right(stage, watch):
    watch(race_on_the_kit(stage), edition=default_edition()).assert_all_right()


def test_a_whole_race_on_the_printed_kit_is_refereed_right(stage, recall):
    race = race_on_the_kit(stage)
    while not race.over:
        race.turn()
    seen = recall(race, edition=default_edition())
    seen.assert_all_right()
    assert seen.race.over

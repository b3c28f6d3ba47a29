import itertools
from random import Random

import cv2
import numpy as np
import pypdfium2
import pytest

from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.kit import kit_pdf, write_kit
from derby.kit.artwork.course import BOARD_MM
from derby.kit.artwork.raster import BOARD_PX_PER_MM, CARD_PX_PER_MM, draw_edition
from derby.kit.layout import PAPERS, kit_parts, page_size
from engine import HORSES
from tools.benchmarks.deals import race_length

PT_PER_MM = 72 / 25.4


@pytest.fixture(scope="module")
def edition():
    return default_edition()


def difference(picture, other, patch=12):
    """In levels, over the patch where two pictures differ most."""
    return abs(cv2.blur(picture.astype(np.float32) - other, (patch, patch))).max()


def test_the_shipped_pictures_match_the_drawings(edition):
    drawn = draw_edition()
    assert (drawn.name, drawn.cards) == (edition.name, edition.cards)
    for id, picture in drawn.card_pictures.items():
        assert difference(picture, edition.card_pictures[id]) < 8
    for track, shipped in zip(drawn.tracks, edition.tracks, strict=True):
        assert difference(track.picture, shipped.picture) < 8, "run python -m derby.kit.artwork.raster"
        for outline, other in zip(track.spaces + track.ranking, shipped.spaces + shipped.ranking, strict=True):
            assert max(abs(cv2.pointPolygonTest(other, xy.tolist(), True)) for xy in outline) < 1


def test_the_deck_is_fair_to_every_colour(edition):
    pairs = sorted((card.left.horse, card.right.horse) for card in edition.cards)
    assert pairs == sorted(itertools.permutations(HORSES, 2))
    for horse, side in itertools.product(HORSES, ("left", "right")):
        cards = [card for card in edition.cards if getattr(card, side).horse == horse]
        assert sorted(getattr(card, side).steps for card in cards) == [1, 2, 3, 4, 5]
        assert sorted(card.phantom for card in cards) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("stubborn", [False, True])
def test_races_usually_end_within_even_the_28_card_deal(edition, stubborn):
    for track in edition.tracks:
        lengths = [race_length(edition.cards, track.finish, Random(seed), stubborn) for seed in range(150)]
        assert np.mean(np.array(lengths) <= 28) > 0.9


def test_every_horse_starts_on_the_start(edition):
    for track in edition.tracks:
        assert all(cv2.pointPolygonTest(track.spaces[0], track.stalls[horse], False) > 0 for horse in HORSES)


@pytest.mark.parametrize("paper", PAPERS)
def test_the_kit_has_every_part_clear_of_the_margins(paper):
    parts = kit_parts(paper)
    counts = {kind: sum(part.kind == kind for part in parts) for kind in {part.kind for part in parts}}
    assert counts == {"card": 30, "bet": 24, "bet back": 24, "horse": 6, "tile": 8}
    for part in parts:
        left, top, width, height = part.rectangle
        page_width, page_height = page_size(paper, part.page)
        assert min(left, top, page_width - left - width, page_height - top - height) > 9
        if part.kind == "bet":  # turned on the long edge, the sheet has this colour's back behind it
            behind = pytest.approx((page_width - left - width, top, width, height))
            backs = [back.name for back in parts if back.page == part.page + 1 and back.rectangle == behind]
            assert backs == [part.name] and part.page % 2 == 0


@pytest.mark.parametrize("paper", PAPERS)
def test_no_ink_is_where_printers_leave_the_paper_blank(paper):
    px_per_mm, pdf = 4, pypdfium2.PdfDocument(kit_pdf(paper))
    for number in sorted({part.kind: part.page for part in kit_parts(paper)}.values()):
        page = pdf[number].render(scale=px_per_mm / PT_PER_MM).to_numpy()[..., :3].copy()
        rim = 21  # px, a little over 5 mm
        page[rim:-rim, rim:-rim] = 255
        assert page.min() > 240, number


@pytest.mark.parametrize("paper", PAPERS)
def test_the_kit_cut_up_is_the_edition_at_true_size(edition, paper):
    pdf = pypdfium2.PdfDocument(kit_pdf(paper))
    assert len(pdf) == 17 and "phantom" in pdf[0].get_textpage().get_text_range()
    for number, page in enumerate(pdf):
        assert np.array(page.get_size()) / PT_PER_MM == pytest.approx(page_size(paper, number), abs=0.01)

    def cut(part, px_per_mm):
        left, top, width, height = part.rectangle
        page_width, page_height = page_size(paper, part.page)
        margins = np.array([left, page_height - top - height, page_width - left - width, top]) * PT_PER_MM
        picture = pdf[part.page].render(scale=px_per_mm / PT_PER_MM, crop=tuple(margins)).to_numpy()[..., :3]
        return cv2.resize(picture, (round(width * px_per_mm), round(height * px_per_mm)))

    parts = kit_parts(paper)
    for part in parts:
        if part.kind == "card":
            assert difference(cut(part, CARD_PX_PER_MM), edition.card_pictures[part.name], 30) < 20
    for track in edition.tracks:
        tiles = [cut(part, BOARD_PX_PER_MM) for part in parts if (part.kind, part.name) == ("tile", track.name)]
        board = np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])
        assert board.shape[1::-1] == tuple(BOARD_PX_PER_MM * side for side in BOARD_MM)
        inside_the_joining_marks = np.s_[30:-30, 30:-30]
        assert difference(board[inside_the_joining_marks], track.picture[inside_the_joining_marks], 30) < 20


def test_a_kit_that_cannot_be_written_says_why(tmp_path, monkeypatch):
    with pytest.raises(EditionError, match="a4 or letter"):
        write_kit(tmp_path / "kit.pdf", "a3")
    monkeypatch.setattr("derby.kit.kit_pdf", lambda paper: b"%PDF")
    with pytest.raises(EditionError, match=r"kit\.pdf: no such file"):
        write_kit(tmp_path / "missing" / "kit.pdf")

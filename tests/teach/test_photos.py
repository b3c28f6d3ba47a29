"""Photos of the board that come with the deck's, or in place of an earlier one."""

from dataclasses import replace

import numpy as np
import pytest

from derby import samples
from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.editions.pictures import read_picture, shrink
from derby.teach.draft import Draft, DraftCard
from derby.teach.draft_folder import kept_picture
from derby.teach.rephoto import MIRRORED
from derby.teach.sorting import add_photos, move_to_board, offer_photo, use_offered_photo
from derby.teach.track.marking import MIRRORED_LIKE_CARDS, mark_side

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def photo():
    """Of the built-in edition's first track."""
    return shrink(read_picture(samples.EMPTY_BOARD_PHOTO), 1400)


@pytest.fixture(scope="module")
def board():
    return replace(default_edition(), cards=())


def stall_colours(side):
    picture, spots = kept_picture(side.picture), np.array(list(side.stalls.values()), int)
    return np.array([picture[y - 8 : y + 8, x - 8 : x + 8].mean((0, 1)) for x, y in spots]).ravel()


def assert_same_marks(side, before):
    assert (len(side.spaces), len(side.slots)) == (len(before.spaces), 6)
    assert np.corrcoef(stall_colours(side), stall_colours(before))[0, 1] > 0.9


def turning(side):
    """1 or -1: from the stalls' order to the way that the race sets off. A mirror changes it."""
    across = complex(*side.stalls["purple"]) - complex(*side.stalls["red"])
    return np.sign(((complex(*side.spaces[2].click) - complex(*side.spaces[0].click)) / across).imag)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_new_photo_of_a_taught_track_keeps_its_marks_on_their_print(board, photo, mirrored):
    draft = Draft.of(board)
    before = draft.sides[0]
    offer_photo(draft, 0, np.ascontiguousarray(photo[:, ::-1] if mirrored else np.rot90(photo)))
    after = draft.sides[0]
    assert after.picture != before.picture and all(space.fixed for space in after.spaces)
    assert_same_marks(after, before)
    assert (turning(after), after.doubts) == (turning(before), [MIRRORED] * mirrored)


def test_a_new_photo_that_cuts_the_board_off_replaces_nothing(board, photo):
    draft = Draft.of(board)
    with pytest.raises(EditionError, match="cuts off"):
        offer_photo(draft, 0, photo[:, : 3 * photo.shape[1] // 4].copy())
    assert draft.sides == draft.saved_sides


def test_a_photo_of_another_taught_side_replaces_nothing(board, photo):
    draft = Draft.of(board)
    mark_side(draft, 1, {"do": "go", "stage": "photo"})
    offer_photo(draft, 1, photo)
    assert (draft.offered.side, draft.offered.shows) == (1, 0)
    assert [track.finish for track in draft.as_edition("Mine").tracks] == [track.finish for track in board.tracks]
    use_offered_photo(draft, None)
    assert (draft.offered, draft.sides[1].stage, draft.sides[1].spaces) == (None, "course", draft.saved_sides[1].spaces)


@pytest.mark.parametrize(("answer", "kept"), [(1, [1, 0]), (0, [0])], ids=["the other side", "replace"])
def test_a_photo_of_an_untaught_side_waits_for_the_owners_word(board, photo, answer, kept):
    draft = Draft.of(replace(board, tracks=board.tracks[1:]))
    offer_photo(draft, 0, photo)
    assert draft.offered.shows is None and draft.sides == draft.saved_sides
    use_offered_photo(draft, answer)
    mark_side(draft, answer, {"do": "accept"})
    assert [track.finish for track in draft.as_edition("Mine").tracks] == [board.tracks[at].finish for at in kept]


def test_the_same_side_is_not_taught_twice(board, photo):
    draft = Draft.of(replace(board, tracks=board.tracks[:1]))
    offer_photo(draft, 1, photo)
    assert draft.offered.shows == 0 and not draft.sides[1].photo


def test_a_board_is_unmirrored_like_the_cards_and_can_be_flipped_back(board, photo):
    card = DraftCard("k", "", ["red", "blue"], [1, 2, 3], corners=[[9, 0], [0, 0], [0, 9], [9, 9]])
    draft, true = Draft(cards=[card]), Draft.of(board).sides[0]
    offer_photo(draft, 0, photo[:, ::-1].copy())
    assert MIRRORED_LIKE_CARDS in draft.sides[0].doubts and turning(draft.sides[0]) == turning(true)
    before = draft.sides[0]
    for action in ({"do": "flip"}, {"do": "turn"}):  # turning cuts it from the photo again
        mark_side(draft, 0, action)
        assert turning(draft.sides[0]) == -turning(true)
        assert_same_marks(draft.sides[0], before)


def test_a_board_among_the_decks_photos_becomes_a_track_once_and_a_puzzling_photo_is_kept(photo):
    draft, problems = Draft(), []
    blank = np.full((90, 120, 3), 99, np.uint8)
    add_photos(draft, [("wall.jpg", blank), ("board.jpg", photo), ("again.jpg", np.rot90(photo).copy())], problems)
    assert [side.usable for side in draft.sides] == [True, False] and not draft.sides[1].photo
    assert problems == ["again.jpg shows a side of the board that has a photo already."]
    assert draft.photos == [draft.open_photo] and kept_picture(draft.open_photo).shape == blank.shape
    move_to_board(draft, draft.open_photo)
    assert (draft.photos, draft.step, draft.sides[1].stage) == ([], 2, "corners")

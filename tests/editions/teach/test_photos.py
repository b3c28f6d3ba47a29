"""Photos of the board that come with the deck's, or in place of an earlier one."""

from dataclasses import replace

import numpy as np
import pytest

import samples
from editions.library import default_edition
from editions.pictures import read_picture
from editions.teach.draft import Draft
from editions.teach.draft_folder import kept_picture
from editions.teach.rephoto import carried_over
from editions.teach.sorting import add_photos
from editions.teach.track.marking import take_photo


@pytest.fixture(scope="module")
def photo():
    return read_picture(samples.EMPTY_BOARD_PHOTO)


def test_a_new_photo_of_a_saved_track_keeps_its_marks_on_their_print(photo):
    def stall_colours(side):
        picture, spots = kept_picture(side.picture), np.array(list(side.stalls.values()), int)
        return np.array([picture[y - 12 : y + 12, x - 12 : x + 12].mean((0, 1)) for x, y in spots])

    draft = Draft.of(replace(default_edition(), cards=()))
    before, other = draft.sides
    take_photo(draft, 0, np.rot90(photo).copy())
    after = draft.sides[0]
    assert after.picture != before.picture and all(space.fixed for space in after.spaces)
    assert (len(after.spaces), len(after.slots)) == (len(before.spaces), 6)
    assert np.corrcoef(stall_colours(after).ravel(), stall_colours(before).ravel())[0, 1] > 0.9
    assert carried_over(other, photo) is None


def test_a_board_among_the_decks_photos_becomes_a_track_once(photo):
    draft, problems = Draft(), []
    blank = np.full((90, 120, 3), 99, np.uint8)
    add_photos(draft, [("wall.jpg", blank), ("board.jpg", photo), ("again.jpg", photo)], problems)
    assert [side.usable for side in draft.sides] == [True, False] and not draft.sides[1].photo
    assert problems[0].startswith("wall.jpg shows no race card.")
    assert problems[1:] == ["again.jpg shows a side of the board that has a photo already."]

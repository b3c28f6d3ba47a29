"""Nothing that was taught is lost by editing."""

import json
import shutil
from dataclasses import replace

import pytest

from editions.edition import EditionError
from editions.library import add_card, find_edition, list_editions, open_edition, rename_edition, store_edition
from editions.teach import editing
from editions.teach.deck.checking import check_card
from editions.teach.draft import Side
from editions.teach.draft_file import changing_draft, load_draft
from editions.teach.track.marking import mark_side


@pytest.fixture(autouse=True)
def opened(tiny):
    store_edition(tiny)
    editing.begin_editing(find_edition("Tiny"))


def tap(**action):
    with changing_draft() as draft:
        check_card(draft, action) if "card" in action else mark_side(draft, 0, action)


def saved():
    return open_edition(editing.finish(editing.current_draft().name))


@pytest.mark.parametrize("released", [False, True])
def test_a_card_taught_in_a_race_outlives_an_edit_that_was_left_open(tiny, derby_home, released):
    tap(card="c1", do="steps", place=1, value=7)
    tap(card="c2", do="remove")
    if released:  # it kept no record of what it had opened
        path = derby_home / "teaching/draft.json"
        old = {key: value for key, value in json.loads(path.read_text()).items() if not key.startswith("saved_")}
        path.write_text(json.dumps(old | {"format": 1}))
    add_card("Tiny", replace(tiny.cards[0], id=None, phantom=9), tiny.card_pictures["c1"])
    assert [(card.id, card.phantom) for card in saved().cards] == [("c1", 7), ("c03", 9)]


def test_what_the_owner_left_alone_follows_the_stored_edition(tiny):
    tap(card="c1", do="steps", place=1, value=7)
    tracks = (replace(tiny.tracks[0], spaces=tiny.tracks[0].spaces[:2]), replace(tiny.tracks[0], name="z"))
    store_edition(replace(tiny, tracks=tracks, cards=tuple(replace(card, phantom=5) for card in tiny.cards)))
    edition = saved()
    assert [card.phantom for card in edition.cards] == [7, 5]
    assert [(track.name, track.finish) for track in edition.tracks] == [("a", 1), ("z", 2)]


@pytest.mark.parametrize("rename", [editing.rename, rename_edition])
def test_a_former_name_does_not_come_back(rename):
    rename("Tiny", "Wee")
    assert not editing.has_work(editing.current_draft())
    assert saved().name == "Wee" and len(list_editions()) == 2


def test_looking_is_not_work_but_a_change_is():
    tap(do="go", stage="stalls")
    tap(card="c1", do="open-crop")
    assert not editing.has_work(load_draft())
    tap(do="clear")
    assert editing.has_work(load_draft())


def test_deleting_an_edition_ends_its_edit_and_losing_its_folder_does_not(tiny):
    editing.delete("Tiny")
    assert not load_draft().begun
    folder = store_edition(tiny)
    editing.begin_editing(find_edition("Tiny"))
    shutil.rmtree(folder)
    assert saved().cards == tiny.cards


@pytest.mark.parametrize("side", [Side("a", "corners", "photo"), None, "doubtful"])
def test_unfinished_work_on_a_track_leaves_it_as_it_was(tiny, side):
    if side is None:
        tap(do="go", stage="spaces")
        tap(do="click", xy=[50, 35])
    else:
        with changing_draft() as draft:
            old = draft.sides[0]
            draft.sides[0] = replace(old, spaces=old.spaces[:2], doubts=["?"]) if side == "doubtful" else side
    (track,) = saved().tracks
    assert (track.finish, track.stalls, len(track.ranking)) == (2, tiny.tracks[0].stalls, 6)


def test_a_ranking_table_that_is_half_clicked_again_is_kept():
    tap(do="go", stage="ranking")
    tap(do="move", dot=2, xy=[25, 26])
    assert load_draft().sides[0].ranking_unfinished
    assert len(saved().tracks[0].ranking) == 6


def test_a_track_is_named_and_is_left_out_only_on_purpose():
    tap(do="go", stage="stalls")
    with changing_draft() as draft:
        draft.name_side(0, " b ")
        with pytest.raises(EditionError, match="Another track is called b"):
            draft.name_side(1, "b")
    tap(do="undo")
    assert [(side.name, side.stage) for side in load_draft().sides] == [("b", "outlines"), ("a", "photo")]
    with changing_draft() as draft:
        draft.sides[0].left_out = True
    assert saved().tracks == ()


def test_saving_never_replaces_another_edition(tiny):
    store_edition(replace(tiny, name="Other", cards=()))
    with pytest.raises(EditionError, match="already an edition called Other"):
        editing.finish("other")
    assert load_draft().begun and open_edition("Other").cards == ()

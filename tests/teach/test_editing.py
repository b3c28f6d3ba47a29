"""Nothing that was taught is lost by editing."""

import json
import shutil
from dataclasses import replace

import pytest

from derby.editions.archive import export_zip, import_zip
from derby.editions.edition import EditionError
from derby.editions.horses import remember_horses
from derby.editions.library import add_card, find_edition, list_editions, open_edition, rename_edition, store_edition
from derby.teach import editing
from derby.teach.deck.checking import check_card
from derby.teach.draft import Side
from derby.teach.draft_file import changing_draft, load_draft
from derby.teach.track.marking import mark_side
from engine import Horse
from vision.horses.appearance import Appearance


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


@pytest.mark.parametrize(
    ("name", "as_copy", "names"),
    [("Wee", False, ["Wee"]), ("Wee", True, ["Tiny", "Wee"]), ("tiny", True, ["Tiny", "tiny (2)"])],
)
def test_a_new_name_renames_the_edition_unless_a_copy_is_asked_for(name, as_copy, names):
    tap(card="c1", do="steps", place=1, value=7)
    assert open_edition(editing.finish(name, as_copy)).cards[0].phantom == 7
    assert [listed.name for listed in list_editions() if not listed.built_in] == names
    assert open_edition("Tiny").cards[0].phantom == (2 if as_copy else 7)


def test_a_corner_of_the_board_that_was_only_dragged_is_saved(tiny):
    tap(do="go", stage="corners")
    for dot, y in ((0, 0), (3, 40)):
        tap(do="move", dot=dot, xy=[4, y])
    (track,) = saved().tracks
    assert track.picture.shape[1] == 60
    assert track.stalls["purple"][0] == pytest.approx(tiny.tracks[0].stalls["purple"][0] - 4, abs=0.5)


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_crop_that_was_only_dragged_is_saved_unless_it_was_cancelled(tiny, cancelled):
    picture = tiny.card_pictures["c1"].copy()
    picture[:, :10] = 255
    store_edition(replace(tiny, card_pictures={**tiny.card_pictures, "c1": picture}))
    editing.current_draft()
    tap(card="c1", do="drag", corners=[[0.5, 0], [1, 0], [1, 1], [0.5, 1]])
    if cancelled:
        tap(card="c1", do="close-crop")
    assert (saved().card_pictures["c1"][:, :5].mean() > 200) == cancelled


def test_an_edition_with_no_track_opens_at_the_track(tiny):
    store_edition(replace(tiny, tracks=()))
    editing.begin_editing(find_edition("Tiny"))
    assert load_draft().step == 1


@pytest.mark.parametrize(("name", "as_copy"), [("Tiny", False), ("Wee", False), ("Wee", True)])
def test_horses_learnt_while_an_edit_is_open_outlive_it_and_an_export(name, as_copy):
    learnt = {Horse.PURPLE: Appearance((0, 0, 0, 0, 0.5, 0.5), (0.9, 0.9, 0.9))}
    remember_horses(open_edition("Tiny"), learnt)
    exported = export_zip(open_edition(editing.finish(name, as_copy)))
    editing.delete(name)
    assert open_edition(import_zip(exported).name).horses == learnt

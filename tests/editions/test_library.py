import shutil
from dataclasses import replace

import pytest

from derby.editions.edition import EditionError
from derby.editions.library import (
    BUILT_IN_NAME,
    add_card,
    default_edition,
    delete_edition,
    follow_edition,
    list_editions,
    open_edition,
    rename_edition,
    store_edition,
)


def names():
    return [listed.name for listed in list_editions()]


def test_an_edition_is_opened_by_name_by_folder_or_by_default(tiny, folder):
    store_edition(replace(tiny, name="My Box"))
    assert open_edition(" my  box").name == "My Box"
    assert open_edition(str(folder)).name == "Tiny"
    assert open_edition(None).name == BUILT_IN_NAME
    for unknown in ("other", "x" * 300):
        with pytest.raises(EditionError, match=r"no edition or folder.*'My Box'"):
            open_edition(unknown)


def test_any_name_stays_text_and_inside_the_library(tiny, derby_home):
    odd = ["<b>Á</b>", "../x", "花子", "太郎", "CON", "=1+1", "a/b", "a\\b", "."]
    for name in odd:
        folder = store_edition(replace(tiny, name=name))
        assert folder.parent == derby_home / "editions" and folder.name.replace("-", "").isalnum()
    assert [open_edition(name).name for name in odd] == odd


def test_storing_again_replaces(tiny):
    assert store_edition(tiny) == store_edition(replace(tiny, tracks=()))
    assert open_edition("Tiny").tracks == ()


def test_rename_and_delete(tiny):
    folder = store_edition(tiny)
    store_edition(replace(tiny, name="Other"))
    for taken in ("other", BUILT_IN_NAME):
        with pytest.raises(EditionError, match="already an edition"):
            rename_edition("Tiny", taken)
    rename_edition("Tiny", "Zoë")
    assert names() == [BUILT_IN_NAME, "Other", "Zoë"] and open_edition("Zoë").cards == tiny.cards
    delete_edition("Zoë")
    assert names() == [BUILT_IN_NAME, "Other"] and not folder.exists()
    with pytest.raises(EditionError, match="can't be deleted"):
        delete_edition(BUILT_IN_NAME)


def test_broken_and_copied_folders_are_listed_and_deleted_alone(tiny):
    folder = store_edition(tiny)
    shutil.copytree(folder, folder.with_name("tiny-copy"))
    (shutil.copytree(folder, folder.with_name("torn")) / "edition.json").write_text("{")
    faulty = [listed.name for listed in list_editions() if listed.problem]
    assert faulty == ["Tiny (tiny-copy)", "torn"]
    for name in faulty:
        delete_edition(name)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_card_added_to_the_built_in_edition_goes_into_a_copy(tiny):
    card = replace(tiny.cards[1], id=None)
    assert add_card(BUILT_IN_NAME, card, tiny.card_pictures["c2"]).cards[-1] == replace(card, id="c31")
    assert (len(open_edition().cards), len(default_edition().cards), names()) == (31, 30, [BUILT_IN_NAME])
    delete_edition(BUILT_IN_NAME)
    assert len(open_edition().cards) == 30


def test_a_renamed_edition_is_still_found_by_the_races_that_knew_it(tiny):
    store_edition(tiny)
    rename_edition("Tiny", "Small")
    rename_edition("Small", "Wee")
    assert open_edition("tiny").name == follow_edition("Small").name == "Wee"
    assert add_card("Tiny", tiny.cards[0], tiny.card_pictures["c1"]).name == "Wee"
    store_edition(replace(tiny, cards=()))
    assert (open_edition("Tiny").cards, len(open_edition("Wee").cards)) == ((), 3)

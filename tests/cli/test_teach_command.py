import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from derby import samples
from derby.cli.teach import teach
from derby.editions.library import BUILT_IN_NAME, default_edition, list_editions, open_edition
from derby.editions.pictures import read_picture
from engine import DerbyError
from tools.simulator.deck_photos import photograph_spread
from vision.board.finder import BoardFinder

pytestmark = pytest.mark.slow

NAME = "Családi 花子"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Three cards, and a table with no board on it."""
    folder = tmp_path_factory.mktemp("photos")
    cv2.imwrite(
        str(folder / "cards.jpg"),
        photograph_spread(list(default_edition().card_pictures.values())[:3], 1, table="wood")[0],
    )
    cv2.imwrite(str(folder / "bare.jpg"), np.full((300, 400, 3), 128, np.uint8))
    return folder / "cards.jpg", folder / "bare.jpg"


def run(*arguments):
    return CliRunner().invoke(teach, list(map(str, arguments)), catch_exceptions=False).output


def test_it_saves_what_it_found_and_says_what_it_did_not(photos):
    cards, bare = photos
    report = json.loads(run(cards, "--board", samples.EMPTY_BOARD_PHOTO, "--board", bare, "--save", NAME, "--json"))
    saved = open_edition(NAME)
    assert [(track["finish"], track["doubtful"]) for track in report["tracks"]] == [(14, False), (None, True)]
    assert [(track.name, track.finish, len(track.stalls), len(track.ranking)) for track in saved.tracks] == [
        ("a", 14, 6, 6)
    ]
    assert sorted(map(str, saved.cards)) == sorted(map(str, default_edition().cards[:3]))

    with pytest.raises(DerbyError, match="was left as it is"):
        run(cards, "--board", bare, "--save", NAME, "--replace")
    assert len(open_edition(NAME).tracks) == 1


def test_without_save_it_only_tells(photos):
    said = run(photos[0], "--board", photos[1])
    assert "Doubtful: No track was found" in said and "Nothing was saved" in said
    assert len(list_editions()) == 1


@pytest.mark.parametrize(("name", "complaint"), [(BUILT_IN_NAME.lower(), "add --replace"), (" ", "name")])
def test_a_taken_or_empty_name_is_refused_before_any_photo_is_read(name, complaint):
    with pytest.raises(DerbyError, match=complaint):
        run("missing.jpg", "--save", name)


def test_a_mirrored_board_is_flipped_like_the_cards_and_one_side_counts_once(tmp_path):
    cards, board = tmp_path / "cards.png", tmp_path / "board.png"
    cv2.imwrite(cards, read_picture(samples.DECK_PHOTOS[0])[:, ::-1])
    cv2.imwrite(board, read_picture(samples.EMPTY_BOARD_PHOTO, longest_side=1400)[:, ::-1])
    first, second = json.loads(run(cards, "--board", board, "--board", board, "--save", NAME, "--json"))["tracks"]
    assert "flipped too" in first["doubts"][-1] and second["doubts"] == ["This photo shows track a again."]
    (track,) = open_edition(NAME).tracks
    assert not BoardFinder({"a": track.picture}).find(read_picture(samples.TABLE_PHOTO)).mirrored


@pytest.mark.parametrize("file", ["deck.avif", "deck.tiff"])
def test_avif_and_tiff_photos_give_their_cards(shared, file):
    def values(cards):
        return sorted(json.dumps([card["left"], card["phantom"], card["right"]]) for card in cards)

    true = json.loads((shared / "inputs" / "deck.json").read_text())["cards"]
    assert values(json.loads(run(shared / "inputs" / file, "--json"))["cards"]) == values(true)

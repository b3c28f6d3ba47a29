import json
import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest

from derby.editions.edition import EditionError
from derby.editions.library import default_edition
from derby.teach.deck.checking import check_card, keep_photo, read_cards
from derby.teach.draft import Draft
from derby.teach.draft_file import changing_draft, load_draft, save_draft
from derby.teach.draft_folder import kept_picture
from derby.teach.track.marking import mark_side
from engine import HORSES
from tools.simulator.deck_photos import photograph_spread


@pytest.fixture(scope="module")
def edition():
    whole = default_edition()
    return replace(whole, tracks=whole.tracks[:1], cards=whole.cards[:3])


@pytest.fixture
def draft(edition):
    return Draft.of(edition)


def test_an_edition_comes_back_from_a_saved_draft_unchanged(edition, draft):
    save_draft(draft)
    again = load_draft().as_edition(edition.name)
    assert again.cards == edition.cards
    (track,), (original,) = again.tracks, edition.tracks
    assert (track.name, track.stalls) == (original.name, original.stalls)
    for outline, true in zip(track.spaces + track.ranking, original.spaces + original.ranking, strict=True):
        assert outline == pytest.approx(true, abs=0.1)


@pytest.mark.parametrize(
    ("saved", "complaint"),
    [
        ({"format": 4}, "from a newer"),
        ({"format": 1}, "is damaged"),
        ([], "is damaged"),
        ({"format": 1, "cards": [3]}, "is damaged"),
    ],
)
def test_a_newer_or_damaged_draft_is_refused_and_left_alone(derby_home, saved, complaint):
    path = derby_home / "teaching" / "draft.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(saved))
    with pytest.raises(EditionError, match=complaint), changing_draft():
        pass
    assert json.loads(path.read_text()) == saved


@pytest.mark.parametrize("release", ["9eebf47", "8e0a4fc"])
def test_a_released_draft_opens_whole(shared, derby_home, release):
    folder = shared / "released" / release / "home" / "teaching"
    shutil.copytree(folder, derby_home / "teaching", copy_function=shutil.copyfile)
    old, draft = json.loads((folder / "draft.json").read_text()), load_draft()
    cards = {card.key: asdict(card) for card in draft.cards}
    assert len(cards) == len(old["cards"]) > 0
    for was in old["cards"]:
        assert bool(cards[was["key"]]["typed_values"]) == was.pop("typed", False)
        assert cards[was["key"]] | was == cards[was["key"]] and kept_picture(was["picture"]).size
    assert [asdict(side) | was for side, was in zip(draft.sides, old["sides"], strict=True)] == asdict(draft)["sides"]


def test_values_typed_in_an_earlier_format_stay_the_owners_and_doubtful_cards_stay_first(draft, derby_home):
    draft.cards[2].doubts = ["Check the left number."]
    save_draft(draft)
    path = derby_home / "teaching" / "draft.json"
    saved = json.loads(path.read_text()) | {"format": 2}
    saved["cards"][1]["typed"] = True
    path.write_text(json.dumps(saved))
    assert [(card.key, len(card.typed_values)) for card in load_draft().cards] == [
        (draft.cards[at].key, typed) for at, typed in ((2, 0), (0, 0), (1, 5))
    ]


def test_a_tap_counts_once_and_only_for_its_own_draft():
    draft = Draft(heard={"tab": 4})
    tap = {"stamp": draft.stamp, "sender": "tab", "number": 5}
    assert draft.is_news(tap)
    assert not draft.is_news(tap | {"number": 4})
    assert not Draft().is_news(tap)


def test_corrections_outlive_more_photos():
    pictures, draft = list(default_edition().card_pictures.values()), Draft()
    first, second = (photograph_spread(some, 1, table="wood")[0] for some in (pictures[:3], pictures[3:5]))
    keep_photo(draft, first, "one.jpg")
    read_cards(draft)
    corrected = draft.cards[0]
    check_card(draft, {"do": "steps", "card": corrected.key, "place": 1, "value": 11})
    check_card(draft, {"do": "remove", "card": draft.cards[1].key})
    with pytest.raises(EditionError, match=r"again\.jpg has been added already"):
        keep_photo(draft, first, "again.jpg")
    keep_photo(draft, second, "two.jpg")
    read_cards(draft)
    cards = draft.as_edition("Mine").cards
    assert [card.id for card in cards] == ["c01", "c02", "c03", "c04"]
    assert cards[draft.deck.index(corrected)].phantom == 11


def test_choosing_the_other_horses_colour_swaps_the_two(draft):
    card = draft.cards[0]
    left, right = card.horses
    check_card(draft, {"do": "horse", "card": card.key, "place": 0, "value": right})
    assert card.horses == [right, left]


def test_a_turned_card_is_read_again(draft):
    card, true = draft.cards[0], draft.cards[0].as_card()
    card.id, card.steps = None, [9, 9, 9]
    shape = kept_picture(card.picture).shape
    for _ in range(4):
        check_card(draft, {"do": "turn", "card": card.key})
    assert (card.as_card(), kept_picture(card.picture).shape) == (true, shape)


def test_every_action_is_undone_in_turn(draft):
    states = []
    for action in (
        {"do": "outline", "index": 2, "points": [[0, 0], [90, 0], [90, 90]]},
        {"do": "go", "stage": "stalls"},
        {"do": "clear"},
        {"do": "click", "xy": [200, 200]},
        {"do": "move", "dot": "red", "xy": [300, 200]},
    ):
        states.append(draft.sides[0])
        mark_side(draft, 0, action)
    assert draft.sides[0].stalls == {"red": [300, 200]}
    save_draft(draft)
    draft = load_draft()
    for state in reversed(states):
        mark_side(draft, 0, {"do": "undo"})
        assert draft.sides[0] == state


def test_stalls_are_clicked_in_colour_order_and_a_double_click_counts_once(draft):
    mark_side(draft, 0, {"do": "go", "stage": "stalls"})
    mark_side(draft, 0, {"do": "clear"})
    for x in (100, 101, 200, 300, 400, 500, 600, 700):
        mark_side(draft, 0, {"do": "click", "xy": [x, 50]})
    assert draft.sides[0].stalls == {horse: [100 * place, 50] for place, horse in enumerate(HORSES, 1)}


def test_a_missed_space_takes_its_place_in_the_order(draft):
    clicks = [space.click for space in draft.sides[0].spaces]
    mark_side(draft, 0, {"do": "remove", "index": 5})
    mark_side(draft, 0, {"do": "insert", "xy": clicks[5]})
    assert [space.click for space in draft.sides[0].spaces] == clicks
    assert draft.sides[0].usable


def test_marks_stay_on_their_print_when_the_board_is_turned(draft):
    def colours():
        side = draft.sides[0]
        picture = kept_picture(side.picture)
        spots = np.array(list(side.stalls.values()), int)
        return np.array([picture[y - 15 : y + 15, x - 15 : x + 15].mean((0, 1)) for x, y in spots])

    before, shape = colours(), kept_picture(draft.sides[0].picture).shape
    mark_side(draft, 0, {"do": "turn"})
    assert np.argmax(kept_picture(draft.sides[0].picture).shape) != np.argmax(shape)
    assert colours() == pytest.approx(before, abs=25)


@pytest.mark.parametrize(
    ("actions", "complaint"),
    [
        ([{"do": "outline", "index": 1, "points": [[5, 5], [50, 50], [90, 90]]}], "encloses nothing"),
        ([{"do": "go", "stage": "spaces"}, {"do": "clear"}, {"do": "go", "stage": "outlines"}], "at least two"),
        (
            [
                {"do": "go", "stage": "corners"},
                {"do": "move", "dot": 0, "xy": [9000, 500]},
                {"do": "go", "stage": "spaces"},
            ],
            "four corners",
        ),
    ],
)
def test_an_impossible_action_says_why_and_changes_nothing(draft, actions, complaint):
    for action in actions[:-1]:
        mark_side(draft, 0, action)
    before = draft.sides[0]
    with pytest.raises(EditionError, match=complaint):
        mark_side(draft, 0, actions[-1])
    assert draft.sides[0] == before

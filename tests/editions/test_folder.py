import copy
import errno
import json
import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from derby.editions.edition import Edition, EditionError
from derby.editions.folder import load_edition, save_edition


def put(description, path, value):
    *parents, last = path
    for key in parents:
        description = description[key]
    description[last] = value


def load(folder, description, encoding="utf-8", newline="\n"):
    text = json.dumps(description, ensure_ascii=False, indent=1)
    (folder / "edition.json").write_text(text, encoding=encoding, newline=newline)
    return load_edition(folder)


def test_what_is_saved_is_loaded(tiny, folder):
    loaded = load_edition(folder)
    assert (loaded.name, loaded.cards) == (tiny.name, tiny.cards)
    track, original = loaded.track("a"), tiny.tracks[0]
    assert (track.finish, track.stalls) == (2, original.stalls)
    assert np.array_equal(track.spaces, original.spaces) and np.array_equal(track.ranking, original.ranking)
    for id, picture in tiny.card_pictures.items():
        assert np.allclose(loaded.card_pictures[id], picture, atol=3)


def test_an_edition_may_be_empty(tmp_path):
    save_edition(Edition("Just begun"), tmp_path)
    loaded = load_edition(tmp_path / "edition.json")
    assert (loaded.tracks, loaded.cards) == ((), ())


def test_every_shared_edition_loads(shared):
    files = list(shared.glob("**/edition.json"))
    assert len(files) >= 4
    for file in files:
        assert len(load_edition(file.parent).cards) == len(json.loads(file.read_bytes())["cards"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tiny, folder, description, encoding):
    card = description["cards"][0]
    (folder / card["image"]).rename(folder / "cards" / unicodedata.normalize("NFD", "Carte é.JPG"))
    card.update(image=".\\cards\\carte é.jpg", phantom="2", left={"horse": " Red ", "steps": 3.0}, note="bent")
    description["tracks"][0]["stalls"]["RED"] = description["tracks"][0]["stalls"].pop("red")
    loaded = load(folder, description | {"name": "Á 花子"}, encoding, "\r\n")
    assert (loaded.name, loaded.cards, loaded.tracks[0].stalls) == ("Á 花子", tiny.cards, tiny.tracks[0].stalls)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], 2, "newer format 2"),
        (["format"], None, '"format": 1'),
        (["name"], " ", "name is missing"),
        (["cards"], [{}] * 501, "501 cards; the limit is 500"),
        (["cards", 1, "id"], "c1", "Two cards have the id 'c1'"),
        (["cards", 1, "left", "horse"], "pink", "Card 'c2': left: horse .* not 'pink'"),
        (["cards", 1, "left", "horse"], "yellow", "Card 'c2' shows yellow twice"),
        (["cards", 1, "phantom"], 13, "Card 'c2': phantom .* 0 to 12, not 13"),
        (["cards", 1, "right", "steps"], True, "Card 'c2': right: steps .* not True"),
        (["cards", 1, "image"], "cards/gone.jpg", "Card 'c2': its picture 'cards/gone.jpg' is missing"),
        (["cards", 1, "image"], "edition.json", "Card 'c2': .* not a JPEG"),
        (["cards", 1, "image"], "../card.jpg", "Card 'c2': .* inside the edition"),
        (["cards", 1, "image"], "cards\\..\\..\\card.jpg", "Card 'c2': .* inside the edition"),
        (["cards", 1, "image"], "/card.jpg", "Card 'c2': .* inside the edition"),
        (["cards", 1, "image"], "C:\\card.jpg", "Card 'c2': .* inside the edition"),
        (["tracks", 0, "spaces"], [], "Track 'a': spaces should number 2 to 300"),
        (["tracks", 0, "spaces", 1], [[0, 0], [5, 5]], "Track 'a', space 1: an outline needs 3"),
        (["tracks", 0, "spaces", 1], [[0, 0], [5, 5], [9, 9]], "Track 'a', space 1: its outline encloses nothing"),
        (["tracks", 0, "spaces", 2, 0], [900, 0], "Track 'a', space 2: .* outside the 64 by 40 picture"),
        (["tracks", 0, "spaces", 2, 0], [float("nan"), 0], "Track 'a', space 2"),
        (["tracks", 0, "stalls", "red"], "here", "Track 'a', red stall: a point must be two numbers"),
        (["tracks", 0, "ranking"], [[]], "Track 'a': ranking should have 6 slots"),
    ],
)
def test_an_error_names_what_is_wrong(folder, description, path, value, cause):
    put(description, path, value)
    with pytest.raises(EditionError, match=cause):
        load(folder, description)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"format": 1,\n"name"', "not valid JSON .line 2"),
        (b'{"format": 2}', "newer format 2"),
        (b"[]", "does not describe an edition"),
        (b"[" * 40 + b"]" * 40, "nested more than 32"),
        (b"[" * 100_000, "nested more than 32"),
        (b" " * 10_000_001, "limit of 10 MB"),
        (b"9" * 5000, "too many digits"),
        (b'{"name": "\\ud800"}', "not valid Unicode"),
        ('{"name": "é"}'.encode("cp1252"), "save it again as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused(folder, data, cause):
    (folder / "edition.json").write_bytes(data)
    with pytest.raises(EditionError, match=cause):
        load_edition(folder)


def test_a_link_may_not_lead_out_of_the_edition(folder, description, tmp_path):
    picture = folder / description["cards"][0]["image"]
    picture.symlink_to(picture.rename(tmp_path / "elsewhere.jpg"))
    with pytest.raises(EditionError, match=r"Card 'c1'.*link"):
        load_edition(folder)


def test_all_pictures_together_have_a_limit_that_is_checked_before_decoding(folder, monkeypatch):
    monkeypatch.setattr("derby.editions.description.MAX_EDITION_PIXELS", 3500)
    monkeypatch.setattr("derby.editions.description.read_picture", lambda *_: pytest.fail("a picture was decoded"))
    with pytest.raises(EditionError, match=r"Card 'c2'.*megapixels"):
        load_edition(folder)


def test_a_full_disk_leaves_the_old_edition_whole(tiny, folder, monkeypatch):
    changed = replace(tiny, name="New", card_pictures={id: 255 - one for id, one in tiny.card_pictures.items()})
    for room in range(4):  # three pictures, then edition.json
        writes = iter(range(room))

        def fsync(_, writes=writes):
            if next(writes, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr("os.fsync", fsync)
        with pytest.raises(EditionError, match="no space left"):
            save_edition(changed, folder)
        loaded = load_edition(folder)
        assert loaded.name == "Tiny" and np.allclose(loaded.card_pictures["c1"], tiny.card_pictures["c1"], atol=3)


def test_saving_clears_out_only_its_own_old_pictures(tiny, folder):
    (folder / "cards" / "mine.jpg").write_bytes(b"keep")
    save_edition(replace(tiny, cards=()), folder)
    assert [file.name for file in (folder / "cards").iterdir()] == ["mine.jpg"]


def test_fuzzed_descriptions_load_or_get_one_line(folder, description):
    def paths(value, path=()):
        children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        return [found for key, child in children for found in ([*path, key], *paths(child, (*path, key)))]

    rng, refused = random.Random(1), 0
    places = [path for path in paths(description) if len(path) < 5 or rng.random() < 0.2]
    junk = [
        None,
        True,
        -1,
        0,
        2.5,
        10**400,
        float("inf"),
        "",
        ".",
        "a\nb",
        "\0",
        "²",
        "x" * 400,
        [],
        [[]],
        {},
        {"a": 1},
    ]
    for _ in range(300):
        changed = copy.deepcopy(description)
        put(changed, rng.choice(places), rng.choice(junk))
        try:
            load(folder, changed)
        except EditionError as error:
            refused += 1
            assert str(error).isprintable() and len(str(error)) < 400
    assert 200 < refused < 300

import io
import random
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from derby.editions.archive import export_zip, import_zip, read_zip, zip_name
from derby.editions.edition import EditionError
from derby.editions.folder import edition_files
from derby.editions.library import delete_edition, follow_edition, open_edition, rename_edition, store_edition


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def test_an_import_never_replaces_an_edition(tiny):
    assert [import_zip(export_zip(tiny)).name for _ in range(3)] == ["Tiny", "Tiny (2)", "Tiny (3)"]
    assert open_edition("Tiny (3)").cards == tiny.cards


def test_imports_at_the_same_moment_get_different_names(tiny):
    with ThreadPoolExecutor(4) as tabs:
        assert len({edition.name for edition in tabs.map(import_zip, [export_zip(tiny)] * 4)}) == 4


def test_a_folder_zipped_by_hand(tiny):
    files = {f"Ma boîte/{path}": data for path, data in edition_files(tiny).items()}
    assert read_zip(zipped(files | {"__MACOSX/Ma boîte/._edition.json": b"x"})).cards == tiny.cards


def test_bad_zips_are_refused_and_leave_nothing(tiny, derby_home, monkeypatch):
    files = edition_files(tiny)
    card = next(iter(files))
    without_card = {path: data for path, data in files.items() if path != card}
    link = zipfile.ZipInfo(card)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    monkeypatch.setattr("derby.editions.archive.MAX_ZIP_BYTES", 1_000_000)
    for data, cause in [
        (b"", "is empty"),
        (export_zip(tiny)[:-30], "not a zip file, or it is cut short"),
        (zipped({"notes.txt": b"x"}), "holds none"),
        (zipped(files | {"old/edition.json": b"{}"}), "holds 2"),
        (zipped(files | {"../note.txt": b"x"}), "points outside"),
        (zipped(files | {"C:\\note.txt": b"x"}), "points outside"),
        (zipped(without_card), "Card 'c1'.* is missing"),
        (zipped(without_card | {link: b"../card.jpg"}), "Card 'c1'.* is a link"),
        (zipped(files | {"zeros": bytes(1_000_000)}), "unpacks to more than"),
        (zipped({str(number): b"" for number in range(5001)}), "more than 5000 files"),
        (zipped(files, zipfile.ZIP_BZIP2), "ordinary"),
        (zipped(files | {"edition.json": b'{"format": 7, "name": "x"}'}), "newer format 7"),
    ]:
        with pytest.raises(EditionError, match=cause):
            import_zip(data)
    assert not derby_home.exists()


def test_fuzzed_zips_are_read_rightly_or_get_one_line(tiny):
    rng, whole, refused = random.Random(2), export_zip(tiny), 0
    for _ in range(1000):
        data = bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.choice([rng.randrange(len(data)), -rng.randrange(1, 330)])  # half fall in the table of contents
            data[at] = rng.choice([0, 255, rng.randrange(256)])
        try:
            assert read_zip(bytes(data)).cards == tiny.cards
        except EditionError as error:
            refused += 1
            assert str(error).isprintable()
    assert 500 < refused < 1000


@pytest.mark.parametrize(
    "steps", ["rename export delete import", "export rename delete import", "export import rename delete"]
)
def test_races_find_an_edition_that_came_back_from_its_export(tiny, steps):
    store_edition(tiny)
    store_edition(
        replace(tiny, name="Another box", tracks=(replace(tiny.tracks[0], spaces=tiny.tracks[0].spaces[1:]),))
    )
    for step in steps.split():
        if step == "rename":
            rename_edition("Tiny", "Wee")
        elif step == "export":
            exported = export_zip(open_edition("Tiny"))
        elif step == "delete":
            delete_edition("Wee")
        else:
            name = import_zip(exported).name
    assert follow_edition("Tiny").name == follow_edition("Wee").name == name
    delete_edition(name)
    assert follow_edition("Tiny") is None


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("花子の箱", "derby-花子の箱.zip"),
        ("Nagyi doboza (2)", "derby-nagyi-doboza-2.zip"),
        ('../"CON', "derby-con.zip"),
        ("🐎", "derby-edition.zip"),
    ],
)
def test_an_export_is_named_after_its_edition(name, file):
    assert zip_name(name) == file

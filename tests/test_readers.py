"""Seeded damage to every kind of file that is read: it opens, or is refused in one line. Limits refuse quickly."""

import io
import json
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime
from random import Random

import pytest
from reportlab.pdfgen.canvas import Canvas

from derby import samples
from derby.capture.video import SourceError, VideoFile
from derby.editions.archive import export_zip, read_zip
from derby.editions.horses import horses_as_json, parse_horses
from derby.editions.library import default_edition
from derby.editions.pictures import read_picture, shrink
from derby.journal.journal import Journal
from derby.people.regulars import add_regulars, regulars, remember_colours
from derby.people.seasons import season_starts, set_season_starts
from derby.record.reader import judge
from derby.record.writer import record_bytes
from derby.replay.bundle import bundle_bytes, read_bundle, referee_bundle
from derby.replay.clips.clip import clip_of
from derby.replay.clips.footage import Footage
from derby.teach.draft import Draft
from derby.teach.draft_file import load_draft
from derby.teach.photos import read_photos
from derby.ui.race import choices
from engine import HORSES, DerbyError
from tests.capture.test_video import write_video
from tests.live.test_series import A_MOVES, A, evening_table, four_turns
from tests.referee.described import Piece
from tests.replay.clips.filmed import FilmedTable
from tests.saved import RED, jpeg, whole_race
from vision.horses.appearance import Appearance

ODD = [None, True, -1, 7, 10**9, 1e300, float("nan"), "", "red", "x" * 50, [], [[]], [0], {}, {"a": 1}]
ROUNDS = 150


def changed(value, rng):
    """One value somewhere inside is dropped, doubled or made odd."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.1:
        return rng.choice(ODD)
    value, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (dice := rng.random()) < 0.1:
        del value[key]
    elif dice < 0.15 and isinstance(value, list):
        value.append(value[key])
    else:
        value[key] = changed(value[key], rng)
    return value


def changed_json(data, rng):
    return json.dumps(changed(json.loads(data), rng)).encode()


def changed_bytes(data, rng):
    at = rng.randrange(len(data) if rng.random() < 0.5 else min(len(data), 600))
    return data[:at] + (rng.randbytes(4) + data[at + 4 :]) * (rng.random() < 0.8)


def rezipped(data, name, change, method=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w", method) as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return packed.getvalue()


def survives(read, data, change, rounds=ROUNDS):
    read(data)
    refused = 0
    for seed in range(rounds):
        try:
            read(change(data, Random(seed)))
        except (DerbyError, SourceError) as error:
            refused += 1
            assert "\n" not in str(error), seed
    return refused


def through(path, read):
    def write_and_read(data):
        path.write_bytes(data)
        return read()

    return write_and_read


def pdf(size):
    page = Canvas(written := io.BytesIO(), size)
    page.showPage()
    page.save()
    return written.getvalue()


@pytest.fixture
def report():
    return bundle_bytes(evening_table().lay(A).move(**A_MOVES).journal)


def test_a_record():
    assert survives(judge, record_bytes(whole_race().race()), changed_json)


def test_an_edition():
    edition = default_edition()
    cards, track = edition.cards[:2], edition.tracks[0]
    small = replace(track, picture=shrink(track.picture, 200), spaces=tuple(each / 20 for each in track.spaces[:4]))
    data = export_zip(replace(edition, cards=cards, tracks=(replace(small, stalls={}, ranking=()),)))
    assert survives(
        read_zip, data, lambda data, rng: rezipped(data, "edition.json", lambda old: changed_json(old, rng))
    )
    assert survives(read_zip, data, changed_bytes)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["events.jsonl", "observations.jsonl"])
def test_a_bug_report(report, tmp_path, name):
    def change(data, rng):
        def one_row(old):
            rows = old.splitlines()
            at = rng.randrange(len(rows))
            rows[at] = changed_json(rows[at], rng)
            return b"\n".join(rows)

        return rezipped(data, name, one_row)

    read = through(tmp_path / "a.zip", lambda: record_bytes(referee_bundle(tmp_path / "a.zip")[0]))
    assert survives(read, report, change, 100) and survives(read, report, changed_bytes, 50)


def test_a_saved_race():
    journal = four_turns().journal
    journal.close()
    assert survives(
        through(journal.file, lambda: Journal.open(journal.id).race()), journal.file.read_bytes(), changed_bytes
    )


def test_a_races_clips():
    table = FilmedTable().lay(A).move(**A_MOVES)
    table.end()
    path, turn = Footage(table.journal).path, table.race.turns[0]
    shown = []

    def one_value(data, rng):
        path.write_bytes(data)
        with closing(sqlite3.connect(path)) as db, db:
            name = rng.choice(["shots", "stays"])
            column = rng.choice([row[1] for row in db.execute(f"PRAGMA table_info({name})")])
            value = rng.choice([None, -1, 1e300, "x", b"x", json.dumps(rng.choice(ODD))])
            db.execute(f"UPDATE OR IGNORE {name} SET {column} = ? WHERE rowid % 2 = ?", (value, rng.randrange(2)))
        return path.read_bytes()

    def show():
        clip = clip_of(table.journal, turn)
        shown.append(
            clip and json.dumps([clip.placings, [run.reached and run.reached.foot_xy[1] for run in clip.cut.runs]])
        )

    whole = path.read_bytes()
    assert not survives(through(path, show), whole, one_value) + survives(through(path, show), whole, changed_bytes)
    assert shown[0] and None in shown


def test_an_editions_horses():
    data = horses_as_json(dict.fromkeys(HORSES, Appearance((0.1,) * 6, (0.2, 0.3, 0.4))))
    piece = replace(Piece(RED, (0,)).sighting(), paint=(0.1, 0.1, 0.9))
    assert len(parse_horses(data)) == len(HORSES)
    assert not survives(lambda data: piece.named(list(map(parse_horses(data).get, HORSES))), data, changed_json)


def test_the_players_the_seasons_and_the_choices(derby_home):
    add_regulars(["Ana", "Bo"])
    remember_colours({"Ana": (RED,)})
    set_season_starts([datetime(2026, 1, 1)])
    choices.remember(names=("Ana", "Bo"))
    for name, read in {"players": regulars, "seasons": season_starts}.items():
        path = derby_home / f"{name}.json"
        assert survives(through(path, read), path.read_bytes(), changed_json)
    path = derby_home / "choices.json"
    assert not survives(through(path, lambda: choices._read(path)), path.read_bytes(), changed_json)


def test_a_draft(shared, derby_home):
    (folder := derby_home / "teaching").mkdir(parents=True)
    for path in (shared / "released/8e0a4fc/home/teaching").rglob("*.*"):
        (copy := folder / path.relative_to(path.parents[path.parent.name != "teaching"])).parent.mkdir(exist_ok=True)
        copy.write_bytes(path.read_bytes())
    survives(through(folder / "draft.json", load_draft), (folder / "draft.json").read_bytes(), changed_json)
    with suppress(DerbyError):
        assert isinstance(load_draft(), Draft)


def test_pictures_scans_and_videos(tmp_path):
    assert survives(read_picture, jpeg(), changed_bytes)
    assert survives(lambda data: list(read_photos(data)), pdf((600, 9)), changed_bytes, 40)
    for name in ("a.mp4", "a.mkv"):
        path = write_video(tmp_path / name, range(0, 1000, 100))
        read = through(path, lambda path=path: [frame.image for frame in VideoFile(path).frames()])
        assert survives(read, path.read_bytes(), changed_bytes, 60)


def refusal(read, given, most_mb):
    tracemalloc.start()
    try:
        with pytest.raises(DerbyError) as error:
            read(given)
        assert tracemalloc.get_traced_memory()[1] < most_mb * 1e6
    finally:
        tracemalloc.stop()
    return str(error.value)


@pytest.mark.parametrize(("count", "cause"), [(4_000_000, "more than 500000 values"), (51, "limit of 50 entries")])
def test_too_many_fouls(count, cause):
    record = b'{"finish": 5, "turns": [{"positions": {}, "fouls": [%s]}]}' % b",".join([b"0"] * count)
    assert cause in refusal(judge, record, 150)


@pytest.mark.parametrize("filler", [b"\n", b" "])
@pytest.mark.parametrize("understated", [False, True])
def test_a_bug_report_that_unpacks_to_too_much(report, tmp_path, filler, understated):
    size = 40_000_000
    data = rezipped(report, "events.jsonl", lambda _: filler * size, zipfile.ZIP_DEFLATED)
    if understated:
        data = data.replace(size.to_bytes(4, "little"), (99).to_bytes(4, "little"))
    (tmp_path / "a.zip").write_bytes(data)
    assert "damaged" in refusal(read_bundle, tmp_path / "a.zip", 30)


def test_a_bug_report_of_a_later_version(report, tmp_path):
    (tmp_path / "a.zip").write_bytes(rezipped(report, "about.json", lambda _: b'{"format": 2}'))
    assert "newer Derby Referee" in refusal(read_bundle, tmp_path / "a.zip", 30)


def test_a_page_with_no_height():
    assert "too narrow" in refusal(lambda data: list(read_photos(data)), pdf((10_000_000, 1)), 50)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal for Ctrl+C")
@pytest.mark.parametrize("command", [["scan", str(samples.RACE)], ["demo", "--no-browser", "--port", "0"]])
@pytest.mark.parametrize("after_s", [0, 0.3, 3])
def test_ctrl_c_prints_no_traceback(command, after_s):
    heed = "signal.signal(signal.SIGINT, signal.default_int_handler)"  # a job in the background inherits "ignore"
    script = f"import derby.cli, signal; {heed}; print(flush=True); derby.cli.main()"
    process = subprocess.Popen([sys.executable, "-c", script, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.05 + after_s)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=60)[1]

import json
import os
import subprocess
import sys
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.cli import derby as group
from derby.cli import main, output
from derby.editions.library import BUILT_IN_FOLDER, BUILT_IN_NAME
from derby.journal.journal import Journal
from derby.record.writer import record_bytes
from engine import Bet
from models import loader
from tests.saved import GREEN, RED, begun, short_race, whole_race

SAMPLES = samples.RACE.parent


@pytest.fixture
def derby(capfd, tmp_path, monkeypatch):
    """Runs a command in a scratch folder. What C libraries print is caught too."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err, json=lambda: json.loads(out))

    return run


def write_video(path, images, fps=10):
    writer = None
    for image in images:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, image.shape[1::-1])
        writer.write(image)
    writer.release()


@pytest.mark.parametrize("command", sorted(group.commands))
def test_every_command_has_help(derby, command):
    assert f"Usage: derby {command}" in derby(command, "--help").out
    assert f"  {command}  " in derby().out


def test_saved_races_are_listed_exported_judged_and_imported(derby, tmp_path):
    race = whole_race().race()
    assert [(row["id"], row["turns"]) for row in derby("races", "--json").json()] == [(race.id, len(race.turns))]
    record = derby("export", race.id, "--json").json()
    for name in ("Á race.json", "race.CSV", "race.html", "race.zip"):
        assert derby("export", race.id, "-o", name).status == 0 and (tmp_path / name).stat().st_size > 500
    assert derby("judge", "Á race.json", "--json").json() == record
    imported = derby("import", "Á race.json", "--json").json()["id"]
    assert derby("export", imported, "--json").json() == record | {"id": imported}
    assert derby("bundle", race.id).status == 0 and (tmp_path / f"derby-bug-{race.id}.zip").exists()
    assert "no observations" in derby("again", imported).err


def test_the_season_table_and_the_list_name_people(derby):
    assert derby("standings", "--json").json() == [] and "No race" in derby("standings").out
    short_race("2027-01-02T19:00", ("ana", "Ben"), Bet("ana", RED, GREEN))
    short_race("2027-01-09T19:00", ("Ben", "Ana"), Bet("Ben", GREEN)).rename("Race of champions")
    rows = derby("standings", "--json").json()
    assert [(row.pop("settled"), row.pop("win_rate")) for row in rows] == [(2, 0.5), (2, 0)]
    assert rows == [
        {"place": 1, "player": "Ana", "races": 2, "wins": 1, "right_guesses": 2, "fouls": 1, "repaired": 0},
        {"place": 2, "player": "Ben", "races": 2, "wins": 0, "right_guesses": 0, "fouls": 1, "repaired": 0},
    ]
    assert derby("standings").out.splitlines()[1].split() == ["1", "2", "1", "50%", "2", "1", "Ana"]
    listed = derby("races").out
    assert "Race of champions, 2027-01-09 19:00" in listed and "(ana wins. Red won. Ended early. 1 turn" in listed


def test_names_send_no_codes_or_directions_to_the_terminal(derby):
    name = "\u202eAna\u2066\x1b[2J"
    journal = short_race("2027-01-02T19:00", (name, "Ben"), Bet(name, RED))
    journal.rename(name)
    for command in (["races"], ["standings"], ["export", journal.id], ["judge", name]):
        result = derby(*command)
        assert "Ana" in result.out + result.err and (result.out + result.err).replace("\n", "").isprintable()


def test_the_list_imports_nothing_slow():
    whole_race().close()
    command = [sys.executable, "-X", "importtime", "-c", "from derby.cli import main; main()", "races"]
    listed = subprocess.run(command, check=True, capture_output=True, encoding="utf-8")
    imported = {line.rpartition("|")[2].strip() for line in listed.stderr.splitlines()}
    assert "wins" in listed.stdout and "click" in imported
    assert not imported & {"numpy", "pydantic", "filelock", "babel", "jinja2", "derby.journal.journal"}


def test_the_readable_report(derby):
    text = derby("export", whole_race().id).out
    for expected in ("can't take the phantom's 2. Put", "Foul, repaired", "Ranking: 1st", "<b>Á</b> wins."):
        assert expected in text


def test_a_console_without_the_letters_and_a_lean_start(tmp_path):
    (tmp_path / "race.json").write_bytes(record_bytes(whole_race().race()))
    command = [sys.executable, "-X", "importtime", "-c", "from derby.cli import main; main()", "judge", "race.json"]
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "capture_output": True}
    readable = subprocess.run(command, check=True, **options)
    assert b"(??)" in readable.stdout
    assert b"derby.referee.projection" in readable.stderr and b"numpy" not in readable.stderr
    assert "花子" in json.loads(subprocess.run([*command, "--json"], check=True, **options).stdout)["players"]


@pytest.fixture
def bad_files(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("not a video\n" * 50)
    (tmp_path / "words.zip").write_text("not a zip\n" * 50)
    (tmp_path / "cut.mp4").write_bytes(samples.RACE.read_bytes()[:600])
    (tmp_path / "newer.json").write_text('{"format": 2}')
    (tmp_path / "deep.json").write_text("[" * 100_000)
    write_video(tmp_path / "wall.avi", [np.full((120, 160, 3), 128, np.uint8)] * 10)
    for folder, text in (
        ("newer", '{"format": 2, "name": "x", "tracks": [], "cards": []}'),
        ("bare", (BUILT_IN_FOLDER / "edition.json").read_text()),
    ):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "edition.json").write_text(text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scan missing.mp4 --json", "missing.mp4"),
        ("scan empty.mp4 --json", "empty"),
        ("scan words.mp4 --json", "words.mp4"),
        ("scan cut.mp4 --json", "cut.mp4"),
        ("scan wall.avi --json", "never appears"),
        ("scan wall.avi --edition newer", "format"),
        ("scan wall.avi --edition bare", ".jpg"),
        ("scan wall.avi --edition nowhere", "no edition"),
        ("scan wall.avi --player A", "2 to 6"),
        (f"scan wall.avi --player A --player {'x' * 10_001}", "at most"),
        ("scan", "VIDEO"),
        ("look words.mp4 --json", "words.mp4"),
        ("teach empty.mp4 --json", "empty"),
        ("judge words.mp4 --json", "not valid JSON"),
        ("judge newer.json --json", "newer"),
        ("judge deep.json", "nested"),
        ("judge newer", "folder"),
        ("import missing.json", "does not exist"),
        ("export nope --json", "no saved race"),
        ("export nope -o race.txt", ".csv"),
        ("bundle nope", "no saved race"),
        ("again nope", "no saved race"),
        ("again missing.zip", "missing.zip"),
        ("again words.zip", "not a bug report"),
        ("editions import words.mp4", "not a zip"),
        ("kit no/such/folder/kit.pdf", "kit.pdf"),
        ("gallop", "No such command"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_gets_one_line_and_leaves_no_race(derby, bad_files, arguments, cause):
    result = derby(*arguments.split())
    assert result.status != 0 and result.out == ""
    assert len(result.err.splitlines()) == 1 and cause in result.err
    assert derby("races", "--json").json() == []


def test_a_video_that_breaks_off_keeps_its_turns_and_says_so(derby, tmp_path):
    truth = json.loads((SAMPLES / "race.json").read_text())["turns"]
    fps, seconds = 5, truth[1]["played_at"] + 2
    frames = VideoFile(samples.RACE).frames(None)
    images = (next(frame.image for frame in frames if frame.time >= n / fps) for n in range(10_000))
    kept = list(islice(images, round(seconds * fps)))
    write_video(tmp_path / "whole.avi", kept + kept[-1:] * 25, fps)
    data = (tmp_path / "whole.avi").read_bytes()
    (tmp_path / "cut.avi").write_bytes(data[: len(data) * len(kept) // (len(kept) + 25)])
    result = derby("scan", "cut.avi", "--json", "--player", "A", "--player", "B", "--rule", "one-bet-each")
    record = result.json()
    assert result.status == 0 and "breaks off" in result.err and "breaks off" in record["notes"][0]
    assert (record["turns"][0]["positions"], record["turns"][0]["player"]) == (truth[0]["positions"], "A")
    assert record["house_rules"]["one_bet_each"]
    assert derby("export", record["id"], "--json").json() == record


def test_a_video_that_breaks_off_between_two_races_says_so(derby, monkeypatch):
    played, following = whole_race(), begun()
    following.note("The video breaks off.")
    scanner = SimpleNamespace(
        series=SimpleNamespace(journal=played), watch=lambda on_progress: [following], concluded=Journal.race
    )
    monkeypatch.setattr("derby.live.scan._Scanner", lambda *setting: scanner)
    (record,) = derby("scan", "evening.mp4", "--all", "--json").json()
    assert record["notes"] == ["The video breaks off."] == list(Journal.open(played.id).race().notes)


def test_look_describes_a_table(derby):
    text = derby("look", SAMPLES / "table.jpg").out
    assert text.startswith("Board: track") and text.count("Horse: ") == 6 and "Card: " in text


def test_editions_go_out_and_come_back_as_a_zip(derby):
    assert derby("editions", "export", BUILT_IN_NAME, "box.zip").status == 0
    assert derby("editions", "import", "box.zip").status == 0
    assert [row["name"] for row in derby("editions", "--json").json()] == [BUILT_IN_NAME, f"{BUILT_IN_NAME} (2)"]
    assert derby("editions", "--json", "list").json() == derby("editions", "list", "--json").json()


def test_doctor_reports_and_fails_without_a_model(derby, monkeypatch, tmp_path):
    monkeypatch.setattr("derby.capture.cameras.list_cameras", list)
    report = derby("doctor", "--json").json()
    checks = {check["name"]: check["ok"] for check in report["checks"]}
    assert report["versions"]["numpy"] == np.__version__ and checks["cameras"]
    assert all(checks[f"model {model.stem}"] for model in loader.FOLDER.glob("*.onnx"))
    monkeypatch.setattr(loader, "FOLDER", tmp_path)
    result = derby("doctor")
    assert result.status == 1 and "model horses    FAILED" in result.out


def test_demo_hands_over_to_the_view(derby, monkeypatch):
    served = []
    monkeypatch.setitem(sys.modules, "derby.ui.launch", SimpleNamespace(serve=lambda *how: served.append(how)))
    assert derby("demo", "--port", "0", "--no-browser").status == 0 and served == [(0, False, True)]


def test_the_progress_bar_goes_to_a_terminal_on_stderr(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with output.progress("Watching") as on_progress:
        on_progress(3, 0)
        on_progress(5, 10)
    out, err = capsys.readouterr()
    assert out == "" and "Watching" in err and "50%" in err

import csv
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from itertools import combinations
from math import dist

import pytest

from derby.journal.journal import Journal
from derby.record.reader import judge
from derby.referee.race import SeenTurn
from derby.replay import bundle, charts, story, words
from derby.replay.anonymous import BoardCutter
from derby.replay.exports import EXPORTS
from derby.replay.photos import small_photo
from derby.replay.sheet import csv_bytes
from derby.replay.story import Conduct, chances_by_turn, fouls_by_player, turning_point
from derby.replay.webpage import html_bytes
from engine import HORSES, DerbyError
from tests.saved import BLUE, DECK, FINISH, GREEN, PLAYERS, RED, begun, card, jpeg, saw, table, whole_race


@pytest.fixture
def journal():
    return whole_race()


@pytest.fixture
def whole_stills(monkeypatch):
    """These races' stills are noise, in which no board could be found."""
    monkeypatch.setattr(BoardCutter, "cut", lambda self, jpeg: jpeg)


def test_chances_run_from_even_to_certain(journal):
    race = journal.race()
    chances = chances_by_turn(race)
    assert len(chances) == len(race.turns) + 1
    assert all(sum(chance.values()) == pytest.approx(1) for chance in chances)
    assert max(chances[0].values()) < 0.25 and chances[-1][race.ranking[0]] == 1


def test_played_cards_leave_the_simulation_until_the_next_deal(monkeypatch):
    journal, unseen = begun(players="ABCD"), []
    monkeypatch.setattr(story, "_simulated", lambda spaces, finish, cards, *rest: unseen.append(cards))
    for key, played in enumerate((*DECK[:28], DECK[5]), 1):
        saw(journal, SeenTurn(key, played, table()))
    chances_by_turn(journal.race())
    assert unseen[:29] == [DECK[played:] for played in range(29)]
    assert unseen[29] == DECK[:5] + DECK[6:]


def test_the_turning_point_is_the_winners_biggest_gain():
    chances = [dict.fromkeys(HORSES, 0) | {RED: red, BLUE: 1 - red} for red in (0.7, 0.1, 0.2, 0.65, 1)]
    assert turning_point(chances).sentence == "Turn 3 took red's chance from 20% to 65%."
    assert turning_point(chances[:1]) is None


def test_fouls_by_player(journal):
    rows = fouls_by_player(journal.race())
    assert [(row.player, row.standing, row.repaired) for row in rows] == [
        ("<b>Á</b>", 0, 1),
        ("=1+1", 1, 0),
        ("花子", 0, 0),
    ]
    assert fouls_by_player(begun(players=()).race()) == [Conduct("Everyone", 0, 0, 0)]


def test_the_spreadsheet_opens_in_excel_and_runs_no_formula(journal):
    data = csv_bytes(journal.race())
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbfturn,") and len(rows) == len(journal.race().turns)
    assert [row["player"] for row in rows[:3]] == ["<b>Á</b>", "'=1+1", "花子"]
    assert (rows[1]["verdict"], rows[1]["fouls"]) == ("foul", "phantom_on_card_horse")
    assert (rows[3]["fouls"], rows[3]["repaired_fouls"], rows[1]["repaired_fouls"]) == ("", "phantom_on_card_horse", "")


def test_no_escape_code_or_direction_override_reaches_a_cell(journal):
    race = journal.race()
    turn = replace(race.turns[0], player="\x1b[2JA\x9b\u202eB\x07", card=replace(DECK[0], id="\r\n=1"))
    (row,) = csv.DictReader(io.StringIO(csv_bytes(replace(race, turns=(turn,))).decode("utf-8-sig")))
    assert (row["player"], row["card"]) == ("�[2JA��B�", "'  =1")


@pytest.mark.parametrize("name", ["+1", "-1", "@SUM(A1)", "＝1"])
def test_every_start_of_a_formula_is_made_text(name):
    journal = begun(players=(name, "B"))
    saw(journal, SeenTurn(1, None, table()))
    assert f"1,'{name}," in csv_bytes(journal.race()).decode()


def test_the_webpage_stands_alone_and_keeps_names_as_text(journal):
    journal.rename("</title><script>alert(1)</script>")
    journal.note("<i>note</i>")
    page = html_bytes(journal).decode()
    sources = re.findall(r'(?:src|href)="(.{5})', page)
    assert sources == ["data:"] * 2 * len(journal.race().turns)
    assert PLAYERS[0] not in page and "&lt;b&gt;Á&lt;/b&gt;" in page and "花子" in page
    assert page.count("<script>") == 1 and "<i>" not in page
    assert "Turning point" in page and "take the phantom" in page


def test_the_webpage_opens_with_the_winner(journal):
    assert re.search(r"<body>\s*<header>\s*<h1>&lt;b&gt;Á&lt;/b&gt; wins</h1>", html_bytes(journal).decode())


def test_the_webpage_shows_a_foul_only_if_it_was_repaired(journal):
    for key in (3, 4):
        journal.picture(key, "foul", jpeg())
    turns = html_bytes(journal).decode().split("<article")[1:]
    assert [number for number, turn in enumerate(turns, 1) if "The foul" in turn] == [4]


def test_a_race_ended_early_says_so_and_has_no_false_turning_point():
    journal = begun(start=table(red=1, blue=2))
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=4, blue=2, green=1, yellow=2)))
    unfinished = chances_by_turn(journal.race())
    assert "ended early" not in html_bytes(journal).decode()
    journal.end_early()
    assert chances_by_turn(journal.race()) == unfinished and turning_point(unfinished).after < 0.6
    assert "ended early" in html_bytes(journal).decode()


@pytest.mark.parametrize("turns", [0, 1, 6, 28, 300])
def test_no_marker_hides_another(turns):
    """The horses finish on the last few turns, or before watching began."""
    journal = begun(
        start=dict.fromkeys(HORSES[: 0 if turns else 3], FINISH) | dict.fromkeys(HORSES[0 if turns else 3 :], 0)
    )
    race = journal.race()
    saw(journal, SeenTurn(1, None, table()))
    home = [table(**dict.fromkeys(HORSES[: max(0, n - turns + 6)], FINISH)) for n in range(1, turns + 1)]
    race = replace(race, turns=tuple(replace(journal.race().turns[0], positions=each) for each in home))
    found = re.findall(r'cx="([\d.]+)" cy="([\d.]+)" r="[\d.]+"/><text class="symbol"', charts.positions_chart(race))
    markers = [(float(x), float(y)) for x, y in found]
    assert len(markers) == 6 and all(charts.LEFT <= x <= charts.RIGHT for x, y in markers)
    assert min(dist(a, b) for a, b in combinations(markers, 2)) >= charts.MARKER_WIDTH - 0.2


def _with_its_size_garbled(data):
    size = data.index(b"\xff\xc0") + 5
    return data[:size] + b"\xff" * 4 + data[size + 4 :]


@pytest.mark.parametrize(
    "damaged", ["x'00'", "7", "'text'", "CAST(x'ff00fe' AS TEXT)", "substr(jpeg, 1, 700)", "garbled(jpeg)"]
)
def test_one_damaged_picture_is_left_out_of_the_webpage_and_the_bundle(journal, damaged, whole_stills):
    with closing(sqlite3.connect(journal.file)) as db, db:
        db.create_function("garbled", 1, _with_its_size_garbled)
        db.execute(f"UPDATE pictures SET jpeg = {damaged} WHERE name = '2/after'")
    journal, whole = Journal.open(journal.id), 2 * len(journal.race().turns)
    assert html_bytes(journal).count(b"<img") == whole - 1
    with zipfile.ZipFile(io.BytesIO(bundle.bundle_bytes(journal))) as archive:
        assert sum(name.endswith(".jpg") for name in archive.namelist()) == whole - 1


@pytest.mark.parametrize("ending", ["html", "zip"])
def test_a_slow_export_reports_its_progress(journal, ending):
    done = []
    EXPORTS[ending].make(journal, done.append)
    assert len(done) >= len(journal.race().turns) and done == sorted(done) and done[0] < 0.2 and done[-1] == 1


def test_the_bundle_stays_small_and_keeps_the_pictures_that_matter(journal, monkeypatch, whole_stills):
    monkeypatch.setattr(bundle, "PICTURE_BYTES", 2.5 * len(small_photo(journal, journal.race().turns[0], "after")))
    journal.correct(5, positions={RED: 0})
    with zipfile.ZipFile(io.BytesIO(bundle.bundle_bytes(journal))) as archive:
        assert archive.namelist()[4:] == ["pictures/turn-05-before.jpg", "pictures/turn-05-after.jpg"]
        assert "numpy" in json.loads(archive.read("about.json"))["versions"]
        assert json.loads(archive.read("events.jsonl").splitlines()[-1])["kind"] == "TurnCorrected"
        assert judge(archive.read("record.json"))[0].ranking == journal.race().ranking


def test_a_bundle_that_was_damaged_on_the_way_is_refused(tmp_path):
    data, file = bundle.bundle_bytes(begun()), tmp_path / "report.zip"
    packed = data.index(b"events.jsonl") + len("events.jsonl")
    file.write_bytes(data[:packed] + b"\xff" + data[packed + 1 :])
    with pytest.raises(DerbyError, match="damaged"):
        bundle.read_bundle(file)


def test_a_races_name_makes_a_safe_file_name():
    assert words.file_stem(replace(begun().race(), name="../<b>Á</b>: 花子?")) == "derby-b-á-b-花子"

"""People attach a bug report to a public issue."""

import io
import json
import shutil
import zipfile

import cv2
import numpy as np

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.record.reader import import_record
from derby.record.writer import to_record
from derby.referee.race import SeenTurn
from derby.replay.bundle import bundle_bytes
from engine import at_the_start
from tests.saved import GREEN, RED, begin, card, jpeg, saw, table, whole_race
from vision.board.finder import BoardFinder

PRIVATE = ("Ottilie", "Barnabás", "Zsuzsa", "花子", "kitchen", "birthday", "Á")


def files(journal):
    with zipfile.ZipFile(io.BytesIO(bundle_bytes(journal))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def leaked(report):
    text = b"".join(data for name, data in report.items() if not name.endswith(".jpg")).decode()
    return [word for word in PRIVATE if word in text or json.dumps(word)[1:-1] in text]


def test_seats_stand_in_for_every_name_that_the_race_ever_had():
    journal = whole_race(source="kitchen.mp4")
    journal.set_players(["Ottilie", "Barnabás", "花子"])
    journal.set_player(3, "Barnabás")
    journal.set_pick("Ottilie", 0, 2, journal.race().ranking[2])
    journal.set_players(["Zsuzsa", "Barnabás", "花子"])
    journal.rename("Zsuzsa's birthday")
    journal.save()
    shutil.copy(journal.file, journal.file.with_name("kitchen.sqlite"))
    report, race = files(Journal.open("kitchen.sqlite")), journal.race()
    assert leaked(report) == []
    record, seats = json.loads(report["record.json"]), dict(zip(race.players, (1, 2, 3), strict=True))
    assert [turn["player"] for turn in record["turns"]] == [f"Player {seats[turn.player]}" for turn in race.turns]
    assert record["winners"] == ["Player 1"]


def test_an_imported_races_notes_are_left_out():
    record = to_record(whole_race().race()) | {"notes": ["Ottilie cheated"]}
    assert leaked(files(import_record(json.dumps(record).encode()))) == []


def test_its_pictures_show_the_board_and_nothing_of_the_room():
    edition, frame = default_edition(), next(VideoFile(samples.RACE).frames()).image
    board = BoardFinder({track.name: track.picture for track in edition.tracks}).find(frame)
    on_board = cv2.fillConvexPoly(np.zeros(frame.shape[:2], np.uint8), board.corners_xy.astype(np.int32), 1)
    frame[cv2.dilate(on_board, np.ones((15, 15))) == 0] = magenta = (255, 0, 255)
    journal = Journal.create(edition)
    begin(journal, edition.track(board.name), at_the_start())
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=5, green=1)))
    journal.picture(1, "before", jpeg())  # no board is found in this one
    journal.picture(1, "after", cv2.imencode(".jpg", frame)[1].tobytes())
    pictures = {name: data for name, data in files(journal).items() if name.endswith(".jpg")}
    assert list(pictures) == ["pictures/turn-01-after.jpg"]
    shown = cv2.imdecode(np.frombuffer(pictures["pictures/turn-01-after.jpg"], np.uint8), cv2.IMREAD_COLOR)
    assert np.abs(shown.astype(int) - magenta).max(axis=2).min() > 40
    printed = cv2.resize(board.picture, shown.shape[1::-1], interpolation=cv2.INTER_AREA)
    assert np.corrcoef(shown.ravel(), printed.ravel())[0, 1] > 0.7

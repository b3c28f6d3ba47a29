"""What the last release wrote, and a program written against it, go on working."""

import json
import runpy
import shutil

import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition, list_editions, open_edition
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.record.writer import to_record
from derby.replay.exports import EXPORTS
from derby.teach.draft_file import load_draft
from derby.teach.draft_folder import kept_picture
from tests.saved import saved_races
from vision.reading import Frame

CUT_SHORT, LEFT_OPEN = "20261225-113242-0ff7", "20261225-115656-d591"


@pytest.fixture
def release(shared, derby_home):
    folder = shared / "released" / "9eebf47"
    shutil.copytree(folder / "home", derby_home, copy_function=shutil.copyfile)
    for path in [derby_home, *derby_home.rglob("*")]:
        path.chmod(0o700)
    return folder


def holds(new, old):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_the_program_runs(release):
    runpy.run_path(str(release / "program.py"))


def test_every_race_exports_all_that_it_did(release):
    records = {path.stem: json.loads(path.read_bytes()) for path in (release / "records").glob("*.json")}
    races, unreadable = saved_races()
    assert ({race.id for race in races}, unreadable) == (set(records), {})
    for race in races:
        assert holds(to_record(race), records[race.id]), race.id
    assert all(export.make(Journal.open(CUT_SHORT)) for export in EXPORTS.values())


def test_the_edition_and_the_draft_open(release):
    (taught,) = [each for each in list_editions() if not each.built_in]
    edition, draft = open_edition(taught.name), load_draft()
    assert (len(edition.cards), len(edition.tracks)) == (30, 2)
    assert draft.cards and all(kept_picture(card.picture).size for card in draft.cards)


@pytest.mark.parametrize("race_id", [CUT_SHORT, LEFT_OPEN])
def test_an_unfinished_race_resumes(release, race_id):
    """Both were of the sample race, which is taken up in the turn at which each was left."""
    journal, truth = Journal.open(race_id), json.loads(samples.RACE_TRUTH.read_text())["turns"]
    kept = journal.race().turns
    start = journal.watched_until if race_id == CUT_SHORT else truth[len(kept) - 1]["done_at"]
    referee, offset = Referee(default_edition(), journal), journal.watched_until - start
    for frame in VideoFile(samples.RACE).frames(lambda time: referee.wants(time + offset), start):
        if frame.time > truth[2]["done_at"] + 1:
            break
        referee.see(Frame(frame.time + offset, frame.image))
    referee.end()
    turns = to_record(Journal.open(race_id).race())["turns"]
    assert [(t["card"]["id"], t["positions"]) for t in turns] == [(t["card"]["id"], t["positions"]) for t in truth[:3]]
    assert [bool(turn["fouls"]) for turn in turns] == [bool(turn["fouls"]) for turn in truth[:3]]

"""What each release wrote, and a program written against it, go on working."""

import json
import runpy
import shutil

import pytest
from click.testing import CliRunner

from derby import samples
from derby.capture.video import VideoFile
from derby.cli.races import standings
from derby.editions.library import default_edition, list_editions, open_edition
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.people.regulars import regulars
from derby.record.writer import to_record
from derby.replay.clips.clip import clip_of
from derby.replay.exports import EXPORTS
from derby.teach.draft_file import load_draft
from derby.teach.draft_folder import kept_picture
from derby.ui.race.choices import choices
from tests.conftest import SHARED
from tests.saved import saved_races
from tools.simulator.scoring import standing_fouls
from vision.reading import Frame

FIRST, LAST = "9eebf47", "8e0a4fc"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared test material is not at ../shared")
every_release = pytest.mark.parametrize(
    "release", sorted(each.name for each in SHARED.glob("released/*")), indirect=True
)
last_release = pytest.mark.parametrize("release", [LAST], indirect=True)


@pytest.fixture
def release(request, derby_home):
    folder = SHARED / "released" / request.param
    shutil.copytree(folder / "home", derby_home, copy_function=shutil.copyfile)
    for path in [derby_home, *derby_home.rglob("*")]:
        path.chmod(0o700)
    return folder


def holds(new, old):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


@every_release
def test_the_program_runs(release):
    runpy.run_path(str(release / "program.py"))


@every_release
def test_every_race_exports_all_that_it_did(release):
    records = {path.stem: json.loads(path.read_bytes()) for path in (release / "records").glob("*.json")}
    races, unreadable = saved_races()
    assert ({race.id for race in races}, unreadable) == (set(records), {})
    for race in races:
        assert holds(to_record(race), records[race.id]), race.id
    assert all(export.make(Journal.open(max(records))) for export in EXPORTS.values())


@every_release
def test_the_editions_the_draft_and_the_choices_open(release):
    taught = [open_edition(each.name) for each in list_editions() if not each.built_in]
    assert [(len(each.cards), len(each.tracks)) for each in taught] == [(30, 2)] * len(
        list(release.glob("home/editions/*"))
    )
    draft, saved = load_draft(), json.loads((release / "home/teaching/draft.json").read_bytes())
    assert sorted(card.steps for card in draft.cards) == sorted(card["steps"] for card in saved["cards"]) != []
    assert all(kept_picture(card.picture).size for card in draft.cards)
    chosen = json.loads((release / "home/choices.json").read_bytes())
    assert (choices().problem, choices().edition, list(choices().names)) == ("", chosen["edition"], chosen["names"])


@last_release
def test_the_clips_the_players_and_the_standings_are_as_they_were(release, derby_home):
    journals = [Journal.open(path.stem) for path in derby_home.glob("races/*.clips")]
    assert len(journals) == 2 and all(clip_of(journal, journal.race().turns[0]) for journal in journals)
    assert regulars() == ("Mum", "Lily", "Grandpa")
    printed = CliRunner().invoke(standings, ["--json"], catch_exceptions=False).stdout
    assert holds(json.loads(printed), json.loads((release / "standings.json").read_bytes()))


@pytest.mark.parametrize(
    ("release", "race_id", "in_mid_turn"),
    [
        (FIRST, "20261225-113242-0ff7", True),
        (FIRST, "20261225-115656-d591", False),
        (LAST, "20261231-073513-b6b7", True),
    ],
    indirect=["release"],
)
@pytest.mark.slow
def test_an_unfinished_race_resumes(release, race_id, in_mid_turn):
    """All were of the sample race, which is taken up where each was left."""
    journal, truth = Journal.open(race_id), json.loads(samples.RACE_TRUTH.read_text())["turns"]
    kept = journal.race().turns
    truth = truth[: max(3, len(kept) + 1)]
    start = journal.watched_until if in_mid_turn else truth[len(kept) - 1]["done_at"]
    referee, offset = Referee(default_edition(), journal), journal.watched_until - start
    for frame in VideoFile(samples.RACE).frames(lambda time: referee.wants(time + offset), start):
        if frame.time > truth[-1]["done_at"] + 1:
            break
        referee.see(Frame(frame.time + offset, frame.image))
    referee.end()
    turns = to_record(Journal.open(race_id).race())["turns"]
    assert [(t["card"]["id"], t["positions"]) for t in turns] == [(t["card"]["id"], t["positions"]) for t in truth]
    assert list(map(standing_fouls, turns)) == list(map(standing_fouls, truth))

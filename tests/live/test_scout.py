"""Finding the board of another edition than the chosen one."""

from dataclasses import replace

import numpy as np

from derby import samples
from derby.journal.journal import Journal
from derby.live import scout
from derby.live.sources import Source
from tests.live.playing import wait_for
from vision.reading import Frame


def test_another_editions_board_is_recognised_and_a_race_goes_over_to_it(live, edition, monkeypatch):
    monkeypatch.setattr(scout, "FIRST_WAIT_S", 0)
    blank = replace(edition.tracks[0], picture=np.full((200, 300, 3), 128, np.uint8))
    other, source = replace(edition, name="Another box", tracks=(blank,)), Source("video", str(samples.RACE))
    live.preview(source, other, hold=True, scouting=True)
    wait_for(lambda: live.screen.attend() or live.snapshot().other_edition == edition.name)
    live.referee(source, other, Journal.create(other, ("Ana", "Bo")))
    wait_for(lambda: live.snapshot().race.begun)
    assert (live.snapshot().race.edition, live.snapshot().race.players) == (edition.name, ("Ana", "Bo"))


def test_a_board_of_no_edition_is_searched_for_again_only_in_a_new_scene(edition, monkeypatch):
    searches = []
    monkeypatch.setattr(scout, "search_other_editions", lambda image, chosen: searches.append(image) or iter([None]))
    looker = scout.Scout(edition)

    def show(level, seconds):
        for second in seconds:
            image = np.full((90, 160, 3), 90, np.uint8)
            image[:30] = level
            looker.see(Frame(second, image), board_found=False)

    show(90, range(60))
    assert (looker.unknown, looker.found, len(searches)) == (True, None, 1)
    show(250, range(60, 120))
    assert len(searches) == 2

"""A track is taught by hopping a horse along it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from derby.capture.video import VideoFile
from derby.editions.edition import Edition
from derby.teach.draft import Draft
from derby.teach.track.hop import Hop, Move, take_in_move
from derby.teach.track.marking import mark_side
from engine import Horse
from tests.teach.hopping import put_on, stage_hop
from tools.benchmarks.boards import shares_given
from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.filming import Recording, film
from tools.simulator.table import lay_table, point
from tools.simulator.video import write_video

SEED = 1_000_006  # its track is short


def unmarked(track):
    draft = Draft.of(Edition("Mine", (replace(track, ranking=()),)))
    for action in ({"do": "hop", "on": True}, {"do": "clear"}):
        mark_side(draft, 0, action)
    return draft


def watch(draft, picture, video, start=0.0):
    hop = Hop(picture)
    for frame in VideoFile(video).frames(hop.wants, start):
        hop.see(frame)
        while not hop.moves.empty():
            take_in_move(draft, 0, hop.moves.get())


def holders(outlines, marks):
    return [
        next(
            (
                at
                for at, outline in enumerate(outlines)
                if cv2.pointPolygonTest(np.float32(outline), mark.click, False) > 0
            ),
            None,
        )
        for mark in marks
    ]


@pytest.mark.slow
def test_an_untidy_hop_on_video_gives_each_space_and_slot_once(tmp_path):
    printed = random_edition(SEED)
    track, taught = printed.tracks[0], as_photographed(replace(printed, cards=()), 1).tracks[0]
    race = stage_hop(lay_table(printed, SEED, track=track, frame_wh=(854, 480)))
    for number, space in enumerate(track.spaces[1:], 1):
        put_on(race, space)
        if number == 2:  # put down a second time, a little to one side
            put_on(race, space, shift_mm=(7, 7))
        if number == 4:  # another horse is moved out of the way
            put_on(race, track.spaces[-2], Horse.RED, shift_mm=(0, 25))
        if number == 6:  # the empty hand hovers further on, and then leaves for a while
            race.reach(point(race.board.to_table(track.spaces[9].mean(0))[:2]), lift=10)
            race.wait(1)
            race.leave()
            race.wait(2)
        if number == 8:  # a step back
            put_on(race, track.spaces[7])
    at_the_finish = race.now - 0.8
    for slot in track.ranking:
        put_on(race, slot)
    write_video(tmp_path / "hop.mp4", film(race, recording=Recording(fps=5)), 5)

    draft = unmarked(taught)
    watch(draft, taught.picture, tmp_path / "hop.mp4")
    for _ in track.ranking:  # the video ran on into the ranking table
        mark_side(draft, 0, {"do": "undo"})
    assert holders(taught.spaces, draft.sides[0].spaces) == list(range(len(track.spaces)))
    mark_side(draft, 0, {"do": "go", "stage": "ranking"})
    watch(draft, taught.picture, tmp_path / "hop.mp4", at_the_finish - 4)
    assert holders(taught.ranking, draft.sides[0].slots) == list(range(6))
    assert shares_given(taught.picture, draft.sides[0].as_track().spaces, taught.spaces).min() > 0.8


def test_a_stop_that_is_taken_back_does_not_return_when_the_horse_leaves_it(tiny):
    draft = unmarked(tiny.tracks[0])
    take_in_move(draft, 0, Move((5, 5), (35, 30), width=4))
    mark_side(draft, 0, {"do": "undo"})
    take_in_move(draft, 0, Move((35, 30), (15, 5), width=4))
    assert [space.click for space in draft.sides[0].spaces] == [[5, 5], [15, 5]]

import io
import os
import time

import av
import numpy as np
import pytest

from derby.replay.clips import encoder, filming, keeping
from derby.replay.clips.footage import Footage, FootageError
from tests.referee.described import B_MOVES, C_MOVES, A, B, C
from tests.replay.clips.filmed import FilmedTable, played


def after_a():
    return FilmedTable().lay(A).move(red=3, green=1, blue=2).wait(3)


def test_nothing_is_filmed_while_the_table_is_still_or_hands_only_point():
    table = after_a()
    table.wait(30).reach().wait(30).leave().wait(5).end()
    assert 4 < max(Footage(table.journal).times(0, table.time)) < 12


def test_a_race_with_no_turn_leaves_no_file():
    table = FilmedTable().reach().leave().wait(3)
    table.end()
    assert not Footage(table.journal).path.exists()


def test_clips_can_be_turned_off_and_on_in_the_middle_of_a_race():
    keeping.set_clips_on(False)
    table = after_a()
    assert not Footage(table.journal).path.exists() and table.still(1, "after")
    keeping.set_clips_on(True)
    table.wait(3).lay(B).move(**B_MOVES).wait(3)
    keeping.set_clips_on(False)
    table.wait(3).lay(C).move(**C_MOVES).end()
    assert [table.clip(number) is not None for number in (1, 2, 3)] == [False, True, False]


@pytest.mark.parametrize("text", ["", "null", "[]", "{", '{"format": 1}'])
def test_a_setting_that_cannot_be_read_leaves_clips_on(derby_home, text):
    derby_home.mkdir(exist_ok=True)
    (derby_home / "clips.json").write_text(text)
    assert keeping.clips_on()


def test_only_old_clips_are_deleted():
    old, new = after_a(), after_a()
    os.utime(Footage(old.journal).path, (time.time() - 8 * keeping.DAY_S,) * 2)
    keeping.delete_older_than(7)
    assert old.clip(1) is None and old.still(1, "after") and new.clip(1)


def test_filming_goes_on_after_its_file_is_deleted():
    table = after_a()
    keeping.delete_older_than(0)
    table.lay(B).move(**B_MOVES).wait(3).lay(C).move(**C_MOVES).end()
    assert played(table.clip(3)) == [(2, 15), (3, 15), (3, "hand"), (3, 24)]


def test_a_full_disk_stops_no_race_and_the_latest_frames_are_saved_once_there_is_room(monkeypatch):
    def refuse(*args):
        raise FootageError("full")

    monkeypatch.setattr(filming, "MOST_UNSAVED", 3 * encoder.RUN_FRAMES)
    with monkeypatch.context() as full:
        full.setattr(Footage, "add", refuse)
        table = after_a().lay(B).move(**B_MOVES).wait(3).lay(C).move(**C_MOVES)
    assert table.end() == [("a", "legal"), ("b", "legal"), ("c", "legal")]
    assert table.clip(1) is None and played(table.clip(3))[-2:] == [(3, "hand"), (3, 24)]


def test_a_long_noisy_race_gets_coarser_and_stays_within_its_room(monkeypatch):
    monkeypatch.setattr(encoder, "RACE_BYTES", 400_000)
    rng, coder = np.random.default_rng(0), encoder.Encoder(0)
    noisy = [rng.normal(128, 12, (64, 96, 1)).astype(np.uint8).repeat(3, axis=2) for _ in range(7)]
    shots = [coder.encode(n / 8, noisy[n % 7], b"") for n in range(2400)]
    assert len(shots[1].h264) * len(shots) > 8 * encoder.RACE_BYTES > 8 * sum(len(shot.h264) for shot in shots)
    headers = {shot.h264[: shot.h264.index(b"\x00\x00\x01\x68") + 7] for shot in shots if shot.key}
    assert len(headers) == 1  # or a browser could not play from one run into the next
    with av.open(io.BytesIO(b"".join(shot.h264 for shot in shots[:120])), format="h264") as video:
        assert len(list(video.decode())) == 120


@pytest.mark.parametrize(("wh", "filmed"), [((1920, 1080), (960, 540)), ((97, 63), (96, 62)), ((1, 1), (2, 2))])
def test_any_size_of_frame_is_fitted(wh, filmed):
    frame = filming.Frame(0, np.zeros((*wh[::-1], 3), np.uint8))
    shot = encoder.Encoder(0).encode(0, filming._fitted(frame, filming.LIVE_SIDE_PX), b"")
    assert (shot.width, shot.height) == filmed

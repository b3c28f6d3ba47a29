import sqlite3
from contextlib import closing

import pytest

from derby.journal.journal import Journal, delete_race
from derby.replay.clips.footage import Footage
from engine import Horse
from tests.referee.described import B_MOVES, BLUE, C_MOVES, RED, A, B, C, D
from tests.replay.clips.filmed import FilmedTable, played


@pytest.fixture
def table():
    return FilmedTable().wait(3).lay(A).move(red=3, green=1, blue=2).wait(3)


def runs(clip):
    return [(run.horse, run.start, run.end, [foul.kind for foul in run.fouls]) for run in clip.cut.runs]


def test_each_turn_has_its_own_clip_from_before_the_card_until_the_hand_has_left(table):
    table.lay(B).move(**B_MOVES).wait(3).lay(C).move(**C_MOVES).end()
    assert played(table.clip(1)) == [(0, 0), (1, 0), (1, "hand"), (1, 6)]
    assert played(table.clip(2)) == [(1, 6), (2, 6), (2, "hand"), (2, 15)]
    assert played(table.clip(3)) == [(2, 15), (3, 15), (3, "hand"), (3, 24)]


def test_a_foul_can_be_shown_while_its_turn_is_open():
    table = FilmedTable().lay(A).reach(red=5, green=1).leave().wait(0.5)
    assert table.race.turns[0].standing and table.race.turns[0].open
    assert played(table.clip(1))[-1] == (1, 6)
    assert (RED, 0, 5, ["phantom_on_card_horse"]) in runs(table.clip(1))


def test_a_repaired_foul_shows_the_foul_and_the_repair_without_the_argument_between():
    table = FilmedTable().lay(A).move(red=5, green=1).wait(60).move(red=-2, blue=3).move(blue=-1)
    table.end()
    clip = table.clip(1)
    wrong, right = (run for run in clip.cut.runs if run.horse == RED)
    assert (wrong.end, bool(wrong.fouls), right.end, right.fouls) == (5, True, 3, ())
    assert wrong.arrives < wrong.until <= right.arrives
    assert clip.cut.end - clip.cut.start > 60 and clip.cut.seconds < 20


def test_a_move_that_comes_before_its_card_is_in_the_clip(table):
    table.move(**B_MOVES).lay(B).wait(2).end()
    assert played(table.clip(2)) == [(1, 6), (1, "hand"), (1, 15), (2, 15)]


def test_a_move_that_an_arm_hides_for_long_is_shown_from_its_start(table):
    table.wait(20).hide(*map(Horse, B_MOVES)).reach().wait(2).put(**B_MOVES).hide().leave().wait(1).lay(B).wait(2).end()
    assert played(table.clip(2)) == [(1, 6), (1, "hand"), (1, 15), (2, 15)]


def test_a_move_that_falls_short_is_shown_without_the_turn_after_it(table):
    table.lay(B).move(orange=2, yellow=3).wait(3).lay(C).move(**C_MOVES).end()
    assert table.race.turns[1].verdict == "foul"
    assert played(table.clip(2))[:4] == [(1, 6), (2, 6), (2, "hand"), (2, 11)]
    assert (3, "hand") not in played(table.clip(2))


def test_clips_follow_turns_that_are_removed_inserted_or_corrected(table):
    table.lay(B).move(**B_MOVES).wait(3).lay(C).move(**C_MOVES).end()
    first, second, _ = table.race.turns
    table.journal.remove(second.key)
    assert played(table.clip(2))[-1] == (3, 24)
    table.journal.insert(first.key, B, second.positions)
    assert played(table.clip(2))[-2:] == [(2, "hand"), (2, 15)]
    table.journal.correct(first.key, positions={BLUE: 9})
    (blue,) = (run for run in table.clip(1).cut.runs if run.horse == BLUE)
    assert (blue.end, blue.reached) == (9, None)  # no other horse is ringed in its place


def test_a_turn_inserted_at_either_end_breaks_nothing(table):
    table.end()
    table.journal.insert(table.race.turns[0].key, B)
    table.journal.insert(None, D)
    assert (1, "hand") in played(table.clip(2))
    assert (played(table.clip(1)), played(table.clip(3))) == ([(0, 0)], [(1, 6)])  # the table before it, and after


def test_a_resumed_race_keeps_its_clips_though_the_camera_is_another(table):
    table.wh = (64, 96)
    table.restart(after=5).wait(2).lay(B).move(**B_MOVES).end()
    assert played(table.clip(1))[-2:] == [(1, "hand"), (1, 6)]
    assert played(table.clip(2))[-2:] == [(2, "hand"), (2, 15)]
    assert [table.clip(number).shots[0].width for number in (1, 2)] == [96, 64]


@pytest.mark.parametrize("damage", ["deleted", "garbled", "cut short", "newer"])
def test_footage_that_cannot_be_read_leaves_the_race_without_clips(table, damage):
    table.end()
    path = Footage(table.journal).path
    if damage == "deleted":
        path.unlink()
    elif damage == "newer":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        path.write_bytes(b"x" * 9000 if damage == "garbled" else path.read_bytes()[:5000])
    assert table.clip(1) is None
    assert len(Journal.open(table.journal.id).race().turns) == 1


def test_deleting_a_race_deletes_its_clips(table):
    table.end()
    path = Footage(table.journal).path
    assert path.exists()
    delete_race(table.journal.id)
    assert not path.exists()

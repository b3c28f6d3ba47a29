"""Races on a described table whose pieces have paints, and are named as the observer names them."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from derby.editions.archive import export_zip, import_zip
from derby.editions.horses import HORSES_FILE, remember_horses
from derby.editions.library import default_edition, open_edition, rename_edition, store_edition
from derby.observe.lineup import Lineup
from derby.observe.observations import Look, Sighting
from derby.referee.again import referee_again
from engine import HORSES
from tests.referee.described import (
    B_MOVES,
    BLUE,
    C_MOVES,
    GREEN,
    LEGAL_AB,
    ORANGE,
    PURPLE,
    RED,
    A,
    B,
    C,
    DescribedTable,
)
from vision.horses.appearance import Appearance
from vision.horses.matching import match_chances
from vision.horses.naming import compared


def looks(paint, **odds):
    return Appearance(tuple(odds.get(horse, 0.001) for horse in HORSES), paint)


PAINTS = (0.2, 0.1, 0.85), (0.1, 0.45, 1), (0.15, 0.9, 1), (0.3, 0.65, 0.15), (0.85, 0.4, 0.15), (0.6, 0.2, 0.5)
BOX = {horse: looks(paint, **{horse: 0.99}) for horse, paint in zip(HORSES, PAINTS, strict=True)}
WHITE, BLACK = looks((0.85, 0.85, 0.9)), looks((0.1, 0.1, 0.1))
TEAL = looks((0.32, 0.3, 0.05), blue=0.97, green=0.02)


class PaintedTable(DescribedTable):
    """`box` says how each horse's piece looks. `lanes` is the order in which they stand, if not that of the stalls."""

    def __init__(self, box=(), lanes=HORSES, stalls=True, remembered=(), clutter=(), **start):
        self.box, self.lanes, self.clutter = BOX | dict(box), lanes, list(clutter)
        self.stalls = {horse: (0, 2 * lane) for lane, horse in enumerate(HORSES) if stalls}
        self.remembered = dict(remembered)
        super().__init__(**start)

    def new_lineup(self):
        lineup = Lineup(self.remembered)
        lineup.set_track(replace(self.track, stalls=self.stalls))
        return lineup

    def _look(self, time, past_a_hand):
        look = super()._look(time, past_a_hand)
        horses = {piece.serial: horse for horse, piece in self.pieces.items()}
        read = []
        for each in look.read:
            horse = horses[each.serial]
            foot = (each.foot_xy[0], 0.1 * self.lanes.index(horse))
            read.append(replace(each, foot_xy=foot, **vars(self.box[horse])))
        for number, (thing, space) in enumerate(self.clutter):
            read.append(Sighting(10**9 + number, (0.07 * space, 0.7), (space,), (0.03,), 0.97, **vars(thing)))
        return self.lineup.see(replace(look, read=tuple(read)))

    def taken_for(self, horse):
        odds = self.lineup.pieces[self.pieces[horse].serial].colours
        return HORSES[np.argmax(odds)] if max(odds) > 0.5 else None

    def tap(self, horse):
        self.lineup.say(self.lineup.pieces[self.pieces[horse].serial], horse)
        self.stale = True
        return self.wait()

    def play_a(self):
        return self.lay(A).move(red=3, green=1, blue=2)

    def assert_fair_race(self):
        self.play_a().lay(B).move(**B_MOVES).lay(C).move(**C_MOVES)
        assert self.end() == [*LEGAL_AB, ("c", "legal")]
        assert not self.alarms


@pytest.mark.parametrize(
    "table",
    [
        {"box": {PURPLE: WHITE}},
        {"box": {PURPLE: WHITE}, "stalls": False},
        {"box": {PURPLE: WHITE, RED: BLACK}},
        {"box": {GREEN: TEAL}},
        {"box": {GREEN: TEAL}, "stalls": False},
        {"lanes": HORSES[::-1]},
        {"box": {PURPLE: WHITE}, "lanes": (PURPLE, *HORSES[1:5], RED)},
        {"box": {PURPLE: WHITE, RED: BLACK}, "remembered": {PURPLE: BLACK, RED: WHITE}},
        {"box": {PURPLE: WHITE, RED: BLACK}, "remembered": {PURPLE: WHITE, RED: BLACK}, "stalls": False},
        {"remembered": {PURPLE: WHITE}, "clutter": [(WHITE, 9)]},
        {"remembered": {RED: BOX[ORANGE], ORANGE: BOX[RED]}},
        {"box": {PURPLE: WHITE}, "clutter": [(BOX[PURPLE], 9), (BLACK, 12)]},
        {"clutter": [(WHITE, 0)]},
        {"box": {PURPLE: WHITE}, "clutter": [(WHITE, 9)]},
    ],
    ids=[
        "a stand-in",
        "a stand-in and no stalls",
        "two stand-ins",
        "teal that is read as blue",
        "teal and no stalls",
        "horses in the wrong stalls",
        "a stand-in in the wrong stall",
        "stand-ins that have changed horses",
        "two remembered stand-ins and no stalls",
        "a die like the last race's stand-in",
        "a wrong memory",
        "a sweet in the lost horse's colour",
        "a die on the start",
        "a die like the stand-in",
    ],
)
def test_each_piece_is_followed_as_its_horse(table):
    PaintedTable(**table).assert_fair_race()


def test_a_stand_in_is_found_when_watching_starts_mid_race():
    PaintedTable({PURPLE: WHITE}, **dict(zip(HORSES, range(1, 7), strict=True))).assert_fair_race()


def test_a_die_on_the_course_is_not_taken_for_a_horse_that_does_not_show_in_its_stall():
    table = PaintedTable(bare=True, clutter=[(WHITE, 9)]).hide(PURPLE)
    for horse in HORSES:
        table.stand(horse, 0)
    table.wait().play_a().lay(B).hide().move(**B_MOVES)
    assert table.end() == LEGAL_AB
    assert table.race.start[PURPLE] == 0 and not table.alarms


def test_a_foul_with_a_stand_in_is_called():
    table = PaintedTable({PURPLE: WHITE}).play_a().lay(B).move(**B_MOVES | {"purple": 5}).lay(C).wait(3)
    assert table.alarms == {("b", "phantom_wrong_distance")}


def test_stand_ins_outlast_a_restart_and_the_race_is_refereed_alike_again():
    table = PaintedTable({PURPLE: WHITE, RED: BLACK}).play_a().lay(B).move(**B_MOVES).restart()
    table.wait().lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]
    again, _ = referee_again(table.journal.events(), table.journal.observations())
    assert [turn.positions for turn in again.turns] == [turn.positions for turn in table.race.turns]


def test_the_next_race_may_have_other_stand_ins():
    table = PaintedTable({PURPLE: WHITE}).play_a().lay(B).move(**B_MOVES).lay(C).move(**C_MOVES)
    assert [(turn.card.id, turn.verdict) for turn in table.race.turns] == [*LEGAL_AB, ("c", "legal")]
    table.box = BOX | {RED: WHITE}
    for horse in HORSES:
        table.stand(horse, 0)
    assert [table.wait().taken_for(horse) for horse in HORSES] == list(HORSES)
    assert table.end() == [] and not table.alarms  # so early, it was a false start


def test_a_die_does_not_take_the_place_of_a_stand_in_that_is_lifted_off():
    table = PaintedTable({PURPLE: WHITE}).play_a().lay(B).move(**B_MOVES)
    del table.pieces[PURPLE]
    table.clutter.append((BLACK, 9))
    assert sum(table.leave().wait().lineup.pieces[10**9].colours) < 0.1


def test_a_tap_names_a_piece_for_the_turns_before_it_too():
    table = PaintedTable({PURPLE: WHITE, RED: BLACK}, stalls=False)
    assert table.taken_for(RED) is None
    table.play_a().tap(RED)
    assert (table.taken_for(RED), table.taken_for(PURPLE)) == (RED, PURPLE)
    assert table.lay(B).move(**B_MOVES).end() == LEGAL_AB
    assert not table.alarms


def test_a_tap_overrules_a_clear_colour():
    PaintedTable({RED: BOX[BLUE], BLUE: BOX[RED]}).tap(RED).assert_fair_race()


def test_a_correction_names_a_piece_and_undo_takes_that_back():
    table = PaintedTable({PURPLE: WHITE, RED: BLACK}, stalls=False).play_a().wait(6)
    table.journal.correct(table.race.turns[0].key, positions={RED: 3})
    assert table.wait().leave().wait().taken_for(RED) == RED
    table.journal.undo()
    assert table.wait().leave().wait().taken_for(RED) is None


def test_a_correction_of_a_horse_in_plain_view_does_not_make_a_die_that_horse():
    table = PaintedTable(clutter=[(WHITE, 4)]).play_a()
    table.journal.correct(table.race.turns[0].key, positions={RED: 4})
    assert sum(table.wait().leave().wait().lineup.pieces[10**9].colours) < 0.1


def test_one_piece_that_is_read_twice_is_not_two_horses():
    pieces = [BOX[horse] for horse in (*HORSES[:5], BLUE)]
    read = [Sighting(n, (0, 0.1 * n), (0,), (0.03,), 0.97, **vars(each)) for n, each in enumerate(pieces)]
    lineup = PaintedTable().new_lineup()
    assert all(each.colours[5] < 0.1 for each in lineup.see(Look(0, tuple(read), (), (), (), ())).read)


def test_the_chances_are_those_of_all_pairings():
    odds, weights = np.random.default_rng(0).uniform(0, 9, (3, 6)), np.zeros((3, 7))
    for horses in set(permutations([*range(6), 6, 6, 6], 3)):  # 6 is no horse
        weights[range(3), horses] += np.c_[odds, np.ones(3)][range(3), horses].prod()
    assert np.allclose(match_chances(odds), weights[:, :6] / weights[0].sum())


def test_in_one_picture_a_doubtful_paint_gets_the_name_that_is_left():
    teal = looks(TEAL.paint, blue=0.8, green=0.19)
    names = [HORSES[row.argmax()] for row in compared([BOX[BLUE], teal, BOX[BLUE], teal])]
    assert names == [BLUE, GREEN, BLUE, GREEN]


def test_what_a_race_teaches_stays_with_the_edition_through_renaming_editing_export_and_import(stored):
    table = PaintedTable({PURPLE: WHITE})
    table.referee.set_edition(replace(table.edition, folder=stored))
    table.assert_fair_race()
    rename_edition("Mine", "Ours")
    store_edition(replace(open_edition("Ours"), horses={}, folder=None))
    copy = import_zip(export_zip(open_edition("Ours")))
    assert open_edition(copy.name).horses == BOX | {PURPLE: WHITE}


@pytest.fixture
def stored():
    return store_edition(replace(DescribedTable().edition, name="Mine", tracks=(), cards=()))


def test_the_built_in_editions_horses_are_kept_in_the_home_folder():
    remember_horses(edition := default_edition(), {PURPLE: WHITE})
    assert default_edition().horses == {PURPLE: WHITE}
    assert not (edition.folder / HORSES_FILE).exists()


@pytest.mark.parametrize("text", ["{", '{"format": 1, "horses": {"red": {"colours": [1], "paint": [-9, 0, 0]}}}'])
def test_a_damaged_memory_counts_as_none(stored, text):
    (stored / HORSES_FILE).write_text(text)
    assert open_edition("Mine").horses == {}


def test_a_newer_memory_is_not_written_over(stored):
    (file := stored / HORSES_FILE).write_text('{"format": 2}')
    remember_horses(open_edition("Mine"), BOX)
    assert file.read_text() == '{"format": 2}'

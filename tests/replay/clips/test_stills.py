from tests.referee.described import B_MOVES, BLUE, C_MOVES, A, B, C
from tests.replay.clips.filmed import FilmedTable


def after_a():
    return FilmedTable().lay(A).move(red=3, green=1, blue=2)


def test_stills_show_the_turns_own_card_and_no_hand():
    table = after_a().lay(B).move(**B_MOVES).lay(C).move(**C_MOVES)
    assert [table.still(number, "after") for number in (1, 2, 3)] == [(1, 6), (2, 15), (3, 24)]
    assert [table.still(number, "before") for number in (1, 2, 3)] == [(0, 0), (1, 6), (2, 15)]


def test_a_turn_that_is_ruled_on_only_after_the_next_card_does_not_show_that_card():
    table = after_a().lay(B).move(orange=2, yellow=3).lay(C).move(**C_MOVES)
    assert table.race.turns[1].verdict == "foul"
    assert table.still(2, "after") == table.still(3, "before") == (2, 11)


def test_a_card_laid_after_its_move_is_in_the_picture():
    table = after_a().move(**B_MOVES).lay(B).wait(2).move(**C_MOVES)
    assert [table.still(number, "after") for number in (1, 2)] == [(1, 6), (2, 15)]


def test_a_hand_that_never_leaves_is_better_than_no_picture():
    table = after_a().lay(B).reach(**B_MOVES).lay(C).reach(**C_MOVES).leave().wait(2)
    assert table.still(2, "after")[1] == "hand" and table.still(3, "after") == (3, 24)


def test_a_repaired_foul_has_a_picture_of_the_foul_and_one_of_the_repair():
    table = FilmedTable().lay(A).move(red=6, green=1, blue=2).move(red=-3)
    assert table.race.turns[0].verdict == "corrected"
    assert (table.still(1, "foul"), table.still(1, "after")) == ((1, 9), (1, 6))


def test_neither_a_restart_nor_a_correction_replaces_an_earlier_picture():
    table = after_a().lay(B).move(**B_MOVES).restart(after=3).wait(2).lay(C).move(**C_MOVES)
    table.journal.correct(table.race.turns[0].key, positions={BLUE: 1})
    table.wait(2)
    assert [table.still(number, "after") for number in (1, 2, 3)] == [(1, 6), (2, 15), (3, 24)]
    assert table.still(3, "before") == (2, 15)

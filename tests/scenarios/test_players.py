"""How people really take their turns."""

import pytest

from engine import HORSES, FoulKind
from tools.simulator import habits, mishaps
from tools.simulator.script import Step


@pytest.mark.parametrize("unseen", [mishaps.dropout, mishaps.arm_before_lens])
def test_a_turn_that_passes_unseen_is_caught_up_with_or_asked_about(stage, recall, unseen):
    race = stage(1, piles=1)
    race.turn()
    with unseen(race):
        race.turn()
    race.wait(1.5)
    race.turn()
    seen = recall(race)
    seen.assert_nobody_wrongly_blamed()
    assert len(seen.race.turns) == 3, str(seen)
    assert seen.score.missed == [] or (seen.score.missed == [2] and seen.race.turns[1].question), str(seen)


def test_a_turn_whose_card_was_never_seen_is_asked_about_and_play_goes_on(stage, recall):
    race = stage(2, piles=1)
    race.turn()
    with mishaps.dropout(race):
        race.turn()
        race.turn()
    race.wait(1.5)
    race.turn()
    seen = recall(race)
    seen.assert_nobody_wrongly_blamed()
    assert len(seen.race.turns) == 4, str(seen)
    assert all(seen.race.turns[number - 1].unsure for number in seen.score.missed), str(seen)
    assert 4 not in seen.score.missed, str(seen)


def test_turns_are_told_apart_when_the_next_card_lands_before_the_last_hand_has_left(stage, watch):
    race = stage(3)
    habits.linger(race)
    habits.linger(race)
    race.turn()
    assert all(race.turns[i + 1]["played_at"] < race.turns[i]["done_at"] for i in (0, 1))
    watch(race).assert_all_right()


def test_a_move_taken_back_raises_no_alarm(stage, recall):
    race = stage(4)
    habits.change_mind(race)
    habits.overshoot(race)
    assert race.turns[0]["note"] == "changed_mind"
    recall(race).assert_all_right()


def test_counting_in_hops_raises_no_alarm(stage, recall):
    race = stage(5)
    habits.count_in_hops(race)
    habits.count_in_two(race)
    assert race.turns[1]["note"] == "counted_in_two"
    recall(race).assert_all_right()


def test_a_minute_of_thought_raises_no_alarm_and_shows_what_is_owed(stage, recall):
    race = stage(6)
    habits.think(race, seconds=60)
    seen = recall(race)
    seen.assert_all_right()
    (turn,) = seen.at(race.turns[0]["played_at"] + 14).turns
    assert turn.verdict == "playing"
    assert len(turn.owed.moves) + bool(turn.owed.phantom) == 2


def test_horses_moved_before_the_card_make_one_legal_turn(stage, recall):
    race = stage(7)
    habits.move_first(race, horses=1)
    habits.move_first(race, horses=1)
    habits.move_first(race, horses=3)
    recall(race).assert_all_right()


def test_each_kind_of_foul_that_stands_is_recorded_once_and_play_goes_on(stage, recall):
    race = stage(8)
    for kind in FoulKind:
        race.turn(kind)
    race.turn()
    seen = recall(race)
    seen.assert_all_right()
    assert [[foul.kind for foul in turn.fouls] for turn in seen.race.turns] == [*([kind] for kind in FoulKind), []]


def test_a_foul_is_called_while_the_table_rests_and_recorded_as_corrected_once_repaired(stage, recall):
    race = stage(9)
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE, repaired=True)
    race.turn()
    seen = recall(race)
    seen.assert_all_right()
    verdicts = [so_far.turns[0].verdict for _, so_far in seen.history if so_far.turns]
    assert "foul" in verdicts
    assert verdicts[-1] == "corrected"


def test_a_horse_on_a_line_gets_the_legal_reading_and_one_inside_the_wrong_space_does_not(stage, recall):
    race = stage(10)
    habits.stand_on_line(race)
    habits.stand_on_line(race)
    first, *rest = race.fair_steps(race.lay())
    race.move(Step(first.horse, first.space + 1), *rest)
    race.end_turn()
    seen = recall(race)
    seen.assert_all_right()
    assert seen.score.caught == 1


def test_watching_that_starts_mid_race_starts_from_the_table_as_it_is(stage, recall):
    finish = stage(11).finish
    race = stage(11, dict(zip(HORSES, (finish, 3, 1, 4, 0, 2), strict=True)))
    race.turn()
    race.turn()
    race.timeline.dropouts.append((0, race.now))
    start = dict(race.positions)
    race.wait(3)
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    del race.turns[:2]
    seen = recall(race)
    seen.assert_all_right()
    assert seen.race.start == start


def test_someone_who_fidgets_at_the_edge_all_the_time_holds_nothing_up(stage, watch):
    race = stage(12, piles=1)
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    race.wait(2)
    mishaps.fidget(race, heading=-22)
    seen = watch(race)
    seen.assert_all_right()
    assert max(seen.score.delays) <= 1.5

"""Horses that fall, hide, blend in and finish."""

from dataclasses import replace

import pytest

from engine import HORSES, Horse, legal_outcomes
from tools.simulator import habits, mishaps
from tools.simulator.artwork import random_edition
from tools.simulator.race import StagedRace
from tools.simulator.random_race import TUNING_SEEDS
from tools.simulator.script import Step

SPREAD_OUT = dict(zip(HORSES, (1, 2, 3, 4, 5, 6), strict=True))


def turn_without(race, horse):
    """A fair turn that leaves this horse alone."""
    card = next(card for card in race.deck if horse in card.others)
    after = next(
        end for end in legal_outcomes(card, race.positions, race.finish) if end[horse] == race.positions[horse]
    )
    race.lay(card)
    race.move(*(Step(each, space) for each, space in after.items() if space != race.positions[each]))
    race.end_turn()


def test_a_horse_that_is_knocked_over_keeps_its_space(stage, watch):
    race = stage(20, SPREAD_OUT, pieces="pawn")
    race.turn()
    mishaps.knock_over(race, Horse.GREEN)
    turn_without(race, Horse.GREEN)
    race.turn(card=next(card for card in race.deck if card.left.horse == Horse.GREEN))
    watch(race).assert_all_right()


def test_a_horse_hidden_behind_another_keeps_its_space(stage, watch):
    edition = random_edition(TUNING_SEEDS + 21, shape="straight", tracks=1)
    race = stage(
        21, {**SPREAD_OUT, Horse.BLUE: 1}, edition, pieces="tall peg", tilt=45, turn=0, board_angle=0, field=48
    )
    mishaps.stand_behind(race, Horse.BLUE, Horse.RED)
    scene = race.timeline.scene_at(race.now)
    assert race.table.renderer.truth(scene).visible.min() < 0.7
    card = next(card for card in race.deck if {Horse.RED, Horse.BLUE} <= set(card.others))
    phantom = card.others[-1] if card.others[-1] != Horse.BLUE else card.others[1]
    race.lay(card)
    race.move(*(Step(move.horse, race.positions[move.horse] + move.steps) for move in card.printed))
    race.move(Step(phantom, race.positions[phantom] + card.phantom))
    race.end_turn()
    race.turn(card=next(card for card in race.deck if card.left.horse == Horse.BLUE))
    watch(race).assert_all_right()


def test_a_horse_under_a_resting_hand_keeps_its_space(stage, watch):
    race = stage(22, {**dict.fromkeys(HORSES, 0), Horse.RED: 11})
    with mishaps.resting_hand(race, Horse.RED):
        turn_without(race, Horse.RED)
        race.wait(4)
    race.wait(1)
    race.turn()
    watch(race).assert_all_right()


def test_it_asks_when_a_hand_hides_the_horse_that_decides_the_verdict(stage, recall):
    race = stage(23, {**dict.fromkeys(HORSES, 0), Horse.RED: 7})
    card = race.lay(next(card for card in race.deck if card.left.horse == Horse.RED))
    race.move(*(step for step in race.fair_steps(card) if step.horse != Horse.RED))
    race.move(Step(Horse.RED, 7 + card.left.steps + 1))
    with mishaps.resting_hand(race, Horse.RED):
        race.end_turn()
        turn_without(race, Horse.RED)
        race.wait(5)
        still_hidden = race.now
    seen = recall(race)
    seen.assert_nobody_wrongly_blamed()
    question = seen.at(still_hidden).turns[0].question
    assert question, str(seen)
    assert question.horse == Horse.RED, str(seen)


def test_a_horse_is_found_on_a_lane_of_its_own_colour(stage, watch):
    edition = random_edition(TUNING_SEEDS + 27, shape="straight", surface="rainbow lanes", tracks=1)
    table = stage(24, edition=edition, pieces="pawn").table
    x = int(table.track.spaces[5][:, 0].mean()) + 9
    lanes = {horse: tuple(table.track.picture[int(y), x] / 255) for horse, (_, y) in table.track.stalls.items()}
    race = StagedRace(replace(table, pieces=replace(table.pieces, paints=lanes)))
    habits.keep_to_own_colour(race)
    habits.keep_to_own_colour(race)
    watch(race).assert_all_right()


def test_sweets_and_dice_in_the_horses_colours_are_no_horses(stage, watch):
    race = stage(25, pieces="pawn")
    race.turn()
    mishaps.scatter_sweets(race)
    race.turn()
    race.turn()
    watch(race).assert_all_right()


def near_the_finish(stage, number, ranking):
    edition = random_edition(TUNING_SEEDS + number, ranking=ranking, tracks=1)
    finish = edition.tracks[0].finish
    race = stage(number, {**SPREAD_OUT, Horse.RED: finish - 1, Horse.BLUE: finish - 1}, edition)
    return race, next(card for card in race.deck if (card.left.horse, card.right.horse) == (Horse.RED, Horse.BLUE))


def finish_both(race, card, order):
    race.lay(card)
    race.move(Step(Horse.GREEN, race.positions[Horse.GREEN] + card.phantom))
    race.move(*(Step(horse, race.finish) for horse in order))
    race.end_turn()


@pytest.mark.parametrize("order", [(Horse.RED, Horse.BLUE), (Horse.BLUE, Horse.RED)], ids="-".join)
def test_two_horses_that_finish_on_one_card_rank_as_the_ranking_table_shows(stage, recall, order):
    race, card = near_the_finish(stage, 26, ranking=True)
    finish_both(race, card, order)
    seen = recall(race)
    seen.assert_all_right()
    assert seen.race.ranking == order


def test_with_no_ranking_table_a_horse_that_reaches_the_finish_and_is_lifted_off_has_finished(stage, recall):
    race, _ = near_the_finish(stage, 27, ranking=False)
    for horse in (Horse.BLUE, Horse.RED):
        card = next(card for card in race.deck if (card.left.horse, card.right.horse) == (horse, Horse.ORANGE))
        race.lay(card)
        race.move(Step(Horse.ORANGE, race.positions[Horse.ORANGE] + card.right.steps), Step(horse, race.finish))
        race.move(Step(Horse.YELLOW, race.positions[Horse.YELLOW] + card.phantom))
        race.end_turn()
    seen = recall(race)
    seen.assert_all_right()
    assert seen.race.ranking == (Horse.BLUE, Horse.RED)


def test_with_no_ranking_table_the_order_of_two_finishers_is_right_or_asked_for(stage, recall):
    race, card = near_the_finish(stage, 28, ranking=False)
    finish_both(race, card, (Horse.BLUE, Horse.RED))
    seen = recall(race)
    seen.assert_nobody_wrongly_blamed()
    (turn,) = seen.race.turns
    assert (Horse.BLUE, Horse.RED) in (turn.question.orders if turn.question else [turn.finished]), str(seen)

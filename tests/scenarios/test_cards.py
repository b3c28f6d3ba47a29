"""Cards that are no turn, and cards that are hard to read."""

import numpy as np
import pytest

from tools.simulator import habits, mishaps
from tools.simulator.artwork import as_photographed, random_edition
from tools.simulator.random_race import TUNING_SEEDS
from tools.simulator.script import Step
from tools.simulator.table import point


def test_a_new_deal_is_no_turn_and_its_cards_count_again(stage, recall):
    race = stage(30, piles=1)
    card = race.deck[-1]
    race.turn(card=card)
    mishaps.deal_again(race)
    race.turn(card=card)
    recall(race).assert_all_right()


def test_tidying_the_piles_or_uncovering_an_old_card_is_no_turn(stage, recall):
    race = stage(31, piles=2)
    race.turn()
    race.turn()
    mishaps.tidy_piles(race)
    mishaps.clear_piles(race, leave=1)
    race.turn()
    recall(race).assert_all_right()


@pytest.mark.parametrize("whose", ["unplayed", "another game's"])
def test_cards_that_only_show_face_up_are_no_turn(stage, recall, whose):
    race = stage(32, piles=3)
    first_pile, _, elsewhere = race.table.piles

    def turn():
        race.move(*race.fair_steps(race.lay(xy=first_pile)))
        race.end_turn()

    turn()
    shown = race.deck[:2] if whose == "unplayed" else [mishaps.playing_card(1)]
    with mishaps.cards_on_show(race, shown, elsewhere):
        turn()
    recall(race).assert_all_right()


def test_a_card_played_on_the_board_itself_counts(stage, watch):
    race = stage(33, edition=random_edition(TUNING_SEEDS + 33, shape="horseshoe", tracks=1))
    habits.play_on_board(race)
    race.turn()
    watch(race).assert_all_right()


def test_sleeved_cards_with_weak_edges_are_read_through_some_glare(stage, watch):
    edition = random_edition(TUNING_SEEDS + 34, tracks=1)
    race = stage(34, edition=mishaps.sleeved(edition), card_mm=92, piles=1)
    mishaps.mat_like_the_cards(race)
    mishaps.glare(race, point(np.add(race.table.piles[0], 15)), radius=25, strength=0.5, speckle=0.6)
    race.turn()
    race.turn()
    watch(race, edition=as_photographed(edition, 34)).assert_all_right()


def test_when_glare_wipes_out_a_card_it_says_where_and_asks(stage, watch):
    race = stage(35, piles=2, turn=0)
    clear, glaring = race.table.piles
    mishaps.glare(race, glaring, radius=34, strength=2.6, speckle=0.2)
    for pile in (clear, glaring, clear):
        # Fair moves would tell which card it is, so under the glare one horse goes too far.
        first, *rest = race.fair_steps(race.lay(xy=pile))
        race.move(Step(first.horse, first.space + (pile == glaring)), *rest)
        race.end_turn()
    seen = watch(race)
    seen.assert_nobody_wrongly_blamed()
    assert (seen.score.missed, seen.score.extra_turns) == ([2], 0), str(seen)
    question = seen.race.turns[1].question
    assert question.kind == "card"
    assert "glare" in question.text.lower()
    assert "right" in question.text
    assert race.turns[1]["card"]["id"] in [card.id for card in question.cards]

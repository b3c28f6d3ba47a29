"""Tables that never hold still."""

import pytest

from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.record.writer import to_record
from engine import FoulKind
from tools.simulator import habits, onlookers, preparation
from tools.simulator.artwork import as_photographed
from tools.simulator.filming import film
from tools.simulator.render.shake import Shake
from tools.simulator.scoring import score_race


def test_a_camera_in_a_hand_gives_the_same_record(stage, watch):
    race = stage(50, shake=Shake(tremble_px=2, hand_px=12, breathing_px=4), fill=0.86)
    race.turn()
    race.turn(FoulKind.PHANTOM_ON_CARD_HORSE)
    watch(race).assert_all_right()


def test_bets_pointing_held_cards_and_a_pile_for_each_player(stage, watch):
    race = stage(51, laying="own")
    preparation.lay_bets(race, 24, by_hand=False)
    for foul in (None, FoulKind.WRONG_DISTANCE, None):
        start = race.now
        race.turn(foul)
        onlookers.point_at(race, race.player, start + 1, [race.board.xy])
    onlookers.hold_cards(race)
    watch(race).assert_all_right()


def test_half_a_minute_of_thought_before_the_card_accuses_nobody(stage, recall):
    race = stage(52)
    race.turn()
    habits.move_first(race, 1, pause_s=30)
    seen = recall(race)
    seen.assert_all_right()
    assert seen.race.calls == () and not any(so_far.questions for _, so_far in seen.history)


@pytest.mark.parametrize("share", [-0.15, 0.55])
def test_a_race_is_resumed_as_a_card_comes_or_with_a_horse_in_hand(stage, share):
    race = stage(53)
    for _ in range(3):
        race.turn()
    edition, second = as_photographed(race.table.edition, 53), race.turns[1]
    cut = second["played_at"] + share * (second["done_at"] - second["played_at"])
    journal = Journal.create(edition)
    referee = Referee(edition, journal)
    for frame in film(race, lambda time: time < cut and referee.wants(time)):
        referee.see(frame)
    referee = Referee(edition, journal := Journal.open(journal.id))
    for frame in film(race, lambda time: time > cut + 0.5 and referee.wants(time)):
        referee.see(frame)
    referee.end()
    score = score_race(race.truth(), to_record(journal.race()))
    assert (score.missed, score.extra_turns, journal.race().calls) == ([], 0, ())

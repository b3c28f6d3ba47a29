"""The referee's reasoning, on a table that is described to it instead of filmed."""

import random
from dataclasses import replace

import numpy as np
import pytest

from editions.edition import Edition, Track
from engine import DEFAULT_RULES, HORSES, Card, Horse, HouseRules, Move, judge_turn, legal_outcomes
from referee.journal import Journal
from referee.lookout import News
from referee.pipeline import Referee
from referee.sight import Laid, Sight, Stand
from vision.reading import Frame

RED, ORANGE, YELLOW, GREEN, BLUE, PURPLE = HORSES
A = Card("a", Move(RED, 3), 2, Move(GREEN, 1))
B = Card("b", Move(ORANGE, 2), 4, Move(YELLOW, 3))
C = Card("c", Move(PURPLE, 1), 3, Move(BLUE, 5))
D = Card("d", Move(GREEN, 4), 1, Move(ORANGE, 1))
PICTURE = np.zeros((20, 20, 3), np.uint8)
SQUARE = np.array([[0, 0], [9, 0], [9, 9], [0, 9]], np.float32)
PILE, ELSEWHERE = (0.0, 0.0), (500.0, 0.0)


class Table:
    """Stands in for the lookout."""

    board_lost = False

    def __init__(self, finish=20, ranking=True, deck=(A, B, C, D), rules=DEFAULT_RULES, **start):
        self.track = Track("t", PICTURE, (SQUARE,) * (finish + 1), ranking=(SQUARE,) * 6 * ranking)
        self.edition = Edition("described", (self.track,), tuple(deck))
        self.journal = Journal.create(self.edition, rules=rules)
        self.referee = Referee(self.edition, self.journal, self)
        self.stands = {horse: Stand((start.get(horse, 0),)) for horse in HORSES}
        self.hidden, self.gone, self.cards = set(), set(), []
        self.time, self.stale, self.hand, self.board_moving = 0.0, True, False, False
        self.alarms = set()
        self.wait()

    def look_again(self):
        self.stale = True

    def taken_away(self, card_id):
        return card_id in self.gone

    def see(self, frame):
        sight, cards, self.cards = None, tuple(self.cards), []
        if self.stale and (cards or not self.board_moving):
            stands = {horse: stand for horse, stand in self.stands.items() if horse not in self.hidden}
            sight = Sight(frame.time, stands, frozenset(self.hidden), not self.hand, PICTURE)
            self.stale = self.board_moving
        return News(sight, cards, self.board_moving)

    def wait(self, seconds=1.0):
        for _ in range(round(seconds * 8)):
            self.time += 0.125
            self.referee.see(Frame(self.time, PICTURE))
            self.alarms |= {(turn.number, foul.kind) for turn in self.race.turns for foul in turn.standing}
        return self

    def lay(self, card, at=PILE):
        self.cards.append(Laid(self.time + 0.125, card, middle_xy=at, reach_px=50))
        return self.wait(0.5)

    def put(self, **moves):
        for name, steps in moves.items():
            space = min(self.stands[Horse(name)].spaces[0] + steps, self.track.finish)
            self.stands[Horse(name)] = Stand((space,), since=self.time + 0.125)
        self.stale = True
        return self

    def reach(self, **moves):
        self.hand = self.board_moving = self.stale = True
        return self.wait(1).put(**moves).wait(1)

    def move(self, **moves):
        self.reach(**moves)
        self.hand = self.board_moving = False
        return self.wait(1.5)

    def hide(self, *horses):
        self.hidden, self.stale = set(horses), True
        return self

    def drop_out(self):
        self.time += 10
        return self

    def end(self, **how):
        self.referee.end(**how)
        return [(turn.card and turn.card.id, turn.verdict) for turn in self.race.turns]

    @property
    def race(self):
        return self.journal.race()


def after_a(**options):
    return Table(**options).lay(A).move(red=3, green=1, blue=2)


LEGAL_AB = [("a", "legal"), ("b", "legal")]
B_MOVES = {"orange": 2, "yellow": 3, "purple": 4}


def test_hops_take_backs_and_long_pauses_raise_no_alarm():
    table = Table().lay(A).move(red=1).wait(60).move(red=2, blue=2).move(green=1).move(blue=-2).move(purple=2)
    assert table.end() == [("a", "legal")]
    assert not table.alarms


def test_the_phantom_on_a_card_horse_is_called_at_once():
    table = Table().lay(A).move(red=5, green=1)
    assert table.alarms == {(1, "phantom_on_card_horse")}
    assert table.race.turns[0].decided_at <= table.time - 1


def test_a_repaired_foul_is_recorded_as_corrected():
    table = Table().lay(A).move(red=5, green=1).move(red=-2).move(blue=2).lay(B).move(**B_MOVES)
    assert table.end() == [("a", "corrected"), ("b", "legal")]


def test_a_shortfall_is_called_only_when_the_next_card_lands():
    table = Table().lay(A).move(red=3, green=1).wait(30)
    assert not table.alarms
    assert table.lay(B).wait().move(**B_MOVES).end() == [("a", "foul"), ("b", "legal")]


def test_a_shortfall_is_called_when_the_video_ends_but_not_when_it_breaks_off():
    assert Table().lay(A).move(red=3, green=1).end() == [("a", "foul")]
    assert Table().lay(A).move(red=3, green=1).end(cut_short=True) == [("a", "unsure")]


def test_an_extra_horse_is_called_once_no_card_follows():
    table = after_a().move(yellow=1)
    assert not table.alarms
    assert table.wait(6).alarms == {(1, "phantom_split")}


@pytest.mark.parametrize("first", [{"orange": 2}, {"purple": 4}, {"orange": 2, "yellow": 3}, B_MOVES])
@pytest.mark.parametrize("pause", [0, 10])
def test_horses_may_be_moved_before_the_card_is_laid(first, pause):
    rest = {horse: steps for horse, steps in B_MOVES.items() if horse not in first}
    assert after_a().move(**first).wait(pause).lay(B).move(**rest).end() == LEGAL_AB


@pytest.mark.parametrize(
    ("moves", "verdict"), [({"red": 3, "green": 1}, "foul"), ({"red": 3, "green": 1, "blue": 2}, "legal")]
)
def test_a_card_that_shows_only_after_its_foul_is_still_judged(moves, verdict):
    table = Table().lay(A).move(**moves).reach(orange=6, yellow=3)
    table.hand = table.board_moving = False
    assert table.lay(B).wait(2).end() == [("a", verdict), ("b", "foul")]


def test_two_fouls_in_a_row_do_not_excuse_each_other():
    twin = Card("twin", Move(YELLOW, 2), 2, Move(BLUE, 2))
    table = Table(deck=(A, twin)).lay(A).move(red=5, green=1).lay(twin).move(yellow=2, blue=4)
    assert table.end() == [("a", "foul"), ("twin", "foul")]


def test_a_late_card_on_a_new_pile_after_a_shortfall_gets_its_own_foul():
    table = Table().lay(A).move(red=3, green=1).move(orange=2, yellow=3).lay(B, ELSEWHERE).move(yellow=4)
    assert [foul.kind for turn in table.race.turns for foul in turn.standing] == [
        "phantom_skipped",
        "phantom_on_card_horse",
    ]


def test_the_very_first_horse_may_be_moved_before_the_card():
    table = Table().move(red=3).lay(A).move(green=1, blue=2)
    assert table.end() == [("a", "legal")]
    assert not any(table.race.start.values())


def test_the_next_card_may_land_while_the_last_hand_is_at_work():
    table = Table().lay(A).reach(red=3, green=1).lay(B).reach(blue=2).move(**B_MOVES)
    assert table.end() == LEGAL_AB
    assert not table.alarms


def test_turns_are_told_apart_when_the_board_is_never_clear():
    table = after_a().lay(B).reach(**B_MOVES).lay(C).reach(purple=1, blue=5, red=3).lay(D)
    assert table.move(green=4, orange=1, red=1).end() == [*LEGAL_AB, ("c", "legal"), ("d", "legal")]


def test_a_turn_whose_card_was_missed_is_asked_about_with_the_likely_card():
    table = after_a().move(**B_MOVES).lay(C).move(purple=1, blue=5, red=3)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]
    assert table.race.turns[1].question.cards == (B,)
    assert not table.alarms


def test_a_whole_turn_in_a_dropout_blames_nobody():
    table = after_a().drop_out().put(**B_MOVES).lay(C).move(purple=1, blue=5, red=3)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]
    assert not table.alarms


def test_it_catches_up_when_both_cards_of_a_dropout_can_be_seen():
    table = after_a().drop_out().put(**B_MOVES).put(purple=1, blue=5, red=3)
    table.cards.append(Laid(table.time, B, middle_xy=PILE, reach_px=50))
    assert table.lay(C, ELSEWHERE).wait(2).end() == [*LEGAL_AB, ("c", "legal")]


def test_a_dropout_in_which_nothing_happened_excuses_no_foul():
    assert after_a().drop_out().put().wait().lay(B).move(orange=6, yellow=3).end() == [("a", "legal"), ("b", "foul")]


def test_a_dropout_between_turns_excuses_no_shortfall():
    table = Table().lay(A).move(red=3, green=1).drop_out().wait().lay(B).move(**B_MOVES)
    assert table.end() == [("a", "foul"), ("b", "legal")]


def test_a_missed_card_is_no_foul_when_one_horse_is_left():
    table = Table(orange=20, yellow=20, green=20, blue=20, purple=20).lay(A).move(red=3).move(red=4).lay(C).move(red=3)
    assert table.end() == [("a", "legal"), (None, "unsure"), ("c", "legal")]


def test_an_unreadable_card_is_asked_about():
    assert after_a().lay(None).move(**B_MOVES).end() == [("a", "legal"), (None, "unsure")]


def test_an_unreadable_card_does_not_wipe_out_the_foul_before_it():
    table = Table().lay(A).move(red=3, green=1, blue=3).reach(orange=2).lay(None).move(yellow=3, blue=4)
    assert table.end() == [("a", "foul"), (None, "unsure")]


def test_a_card_that_becomes_readable_is_the_same_turn():
    assert after_a().lay(None).move(orange=2).lay(B).move(yellow=3, purple=4).end() == LEGAL_AB


@pytest.mark.parametrize("shown", [C, None])
@pytest.mark.parametrize("when", range(4))
def test_a_card_that_is_only_shown_invents_no_turn(shown, when):
    table = after_a()
    steps = [lambda: table.lay(B), lambda: table.move(orange=2), lambda: table.move(yellow=3, purple=4)]
    steps.insert(when, lambda: table.lay(shown, ELSEWHERE))
    for step in steps:
        step()
    assert table.end() == LEGAL_AB
    assert not table.alarms


def test_a_card_taken_back_is_forgotten():
    table = after_a().lay(C)
    table.gone.add("c")
    assert len(table.wait().race.turns) == 1
    assert table.lay(B).move(**B_MOVES).end() == LEGAL_AB


def test_a_hidden_horse_that_does_not_matter_keeps_its_space():
    assert after_a().hide(RED).lay(B).move(**B_MOVES).end() == LEGAL_AB


def test_a_hidden_horse_that_matters_is_asked_about_until_it_shows():
    table = Table().lay(A).hide(RED).move(red=3, green=1, blue=2).lay(B).move(**B_MOVES)
    assert table.race.turns[0].question.horse == RED
    assert table.hide().wait().end() == LEGAL_AB
    assert not table.alarms


def test_a_horse_on_a_line_takes_the_legal_reading_and_keeps_it():
    table = Table().lay(A).move(green=1, blue=2)
    table.stands[RED] = Stand((4, 3), since=table.time)
    assert table.put().wait().lay(B).move(**B_MOVES).end() == LEGAL_AB
    assert table.race.positions[RED] == 3


def test_watching_may_start_mid_turn():
    table = Table(red=7, blue=4).move(red=2, yellow=3).wait(10).lay(B).move(**B_MOVES)
    assert table.end() == [("b", "legal")]
    assert table.race.start[RED] == 9


def test_the_ranking_table_orders_horses_that_finish_together():
    table = Table(red=19, green=19).lay(A).move(blue=2)
    table.stands |= {RED: Stand((20,), 1, since=table.time), GREEN: Stand((20,), 0, since=table.time)}
    assert table.put().wait().end() == [("a", "legal")]
    assert table.race.ranking == (GREEN, RED)


def test_with_no_ranking_table_an_unseen_order_is_asked():
    table = Table(ranking=False, red=19, green=19).lay(A).move(red=3, green=1, blue=2).lay(B).move(**B_MOVES)
    assert set(table.race.turns[0].question.orders) == {(RED, GREEN), (GREEN, RED)}


def test_with_no_ranking_table_a_horse_lifted_off_has_finished():
    table = Table(ranking=False, red=18).lay(A)
    del table.stands[RED]
    assert table.move(green=1, blue=2).lay(B).move(**B_MOVES).end() == LEGAL_AB
    assert table.race.ranking == (RED,)


def test_a_corrected_horse_stays_corrected_until_it_moves():
    table = Table().lay(A).move(red=4, green=1, blue=2)
    table.journal.correct(table.race.turns[0].key, positions={RED: 3})
    table.wait().lay(B).move(**B_MOVES).lay(C)
    assert table.move(purple=1, blue=5, red=2).end() == [*LEGAL_AB, ("c", "legal")]


def test_an_undone_correction_brings_back_what_the_camera_saw():
    table = Table().lay(A).move(red=4, green=1, blue=2)
    table.journal.correct(table.race.turns[0].key, positions={RED: 3})
    table.wait().journal.undo()
    assert table.wait(2).end() == [("a", "foul")]


def test_a_card_corrected_mid_turn_is_the_one_judged():
    table = after_a().lay(C).move(orange=2)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert table.move(yellow=3, purple=4).end() == LEGAL_AB


def test_an_answer_to_an_earlier_question_leaves_the_race_running():
    table = after_a().lay(None).move(**B_MOVES).lay(C).move(purple=1)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert table.move(blue=5, red=3).end() == [*LEGAL_AB, ("c", "legal")]


def test_an_open_turn_survives_a_restart():
    table = after_a().lay(B).move(orange=2)
    table.journal = Journal.open(table.race.id)
    table.referee = Referee(table.edition, table.journal, table)
    assert table.put().wait().move(yellow=3, purple=4).lay(C).move(purple=1, blue=8).end() == [*LEGAL_AB, ("c", "foul")]


@pytest.mark.parametrize("seed", range(12))
def test_random_races_with_fouls_are_called_as_played(seed):
    rng = random.Random(seed)
    pairs = [(left, right) for left in HORSES for right in HORSES if left != right]
    deck = [
        Card(f"{left}-{right}", Move(left, rng.randint(1, 5)), rng.randint(1, 4), Move(right, rng.randint(1, 5)))
        for left, right in rng.sample(pairs, 14)
    ]
    table, truth, fouled = Table(finish=60, deck=deck), [], False
    for card in deck:
        before = {horse: table.stands[horse].spaces[0] for horse in HORSES}
        after = rng.choice(legal_outcomes(card, before, 60))
        fouled = not fouled and rng.random() < 0.5  # two in a row can cancel out, and are then forgiven
        if fouled:
            horse = rng.choice(HORSES)
            after[horse] = max(before[horse], after[horse] + rng.choice([-9, -1, 1, 2]))
        table.lay(card, rng.choice([PILE, ELSEWHERE]))
        moves = [
            (horse, after[horse] - before[horse]) for horse in rng.sample(HORSES, 6) if after[horse] > before[horse]
        ]
        while moves:
            together = rng.randint(1, 3)
            table.move(**dict(moves[:together]))
            moves = moves[together:]
        truth.append((card, after, judge_turn(card, before, after, 60)))
    table.end()
    assert [(turn.card, turn.positions, turn.standing) for turn in table.race.turns] == truth
    assert not any(turn.unsure for turn in table.race.turns)


C_MOVES = {"purple": 1, "blue": 5, "red": 3}
ALL_BUT_RED_HOME = dict.fromkeys(HORSES[1:], 20)


def put_away(table):
    table.stands = {horse: Stand((0,), since=table.time) for horse in HORSES}
    return table.put().wait(2)


def test_an_undone_card_correction_brings_back_the_card_that_was_read():
    table = after_a().lay(B)
    table.journal.correct(table.race.turns[1].key, card=D)
    table.wait().journal.undo()
    assert table.wait(2).move(**B_MOVES).end() == LEGAL_AB


def test_a_correction_can_be_undone_after_the_next_card():
    table = after_a()
    table.journal.correct(table.race.turns[0].key, positions={RED: 4})
    table.wait().lay(B).move(**B_MOVES).journal.undo()
    assert table.wait(2).end() == LEGAL_AB


def test_a_horse_hidden_during_an_unread_card_gets_nobody_blamed():
    table = after_a().lay(None).hide(ORANGE).move(**B_MOVES).lay(C).hide().move(**C_MOVES)
    table.journal.correct(table.race.turns[1].key, card=B)
    assert "foul" not in dict(table.wait().end()).values()


def test_a_turn_inserted_last_gets_the_next_player_no_blame():
    table = after_a().move(**B_MOVES)
    table.journal.insert(table.race.turns[0].key, B)
    assert "foul" not in dict(table.wait(8).lay(C).move(**C_MOVES).end()).values()


def test_removing_the_open_turn_gets_the_last_player_no_blame():
    table = after_a().lay(B).move(orange=2)
    table.journal.remove(table.race.turns[1].key)
    assert table.wait(8).end()[0] == ("a", "legal")


def test_a_question_is_still_a_question_after_a_restart():
    table = after_a().lay(B).drop_out().put(orange=9, yellow=3, purple=4).wait(4)
    table.referee = Referee(table.edition, table.journal, table)
    assert table.put().wait(3).end() == [("a", "legal"), ("b", "unsure")]


def test_a_shortfall_made_good_after_the_next_card_is_not_the_next_players_foul():
    assert Table().lay(A).move(red=3, green=1).lay(B).wait(2).move(blue=2).move(**B_MOVES).end() == LEGAL_AB


@pytest.mark.parametrize("last_card", [A, None])
def test_putting_the_horses_away_does_not_reopen_the_race(last_card):
    table = put_away(Table(red=13, **ALL_BUT_RED_HOME).lay(None).move(red=4).lay(last_card).move(red=3))
    table.journal.correct(table.race.turns[0].key, card=B)
    assert "foul" not in dict(table.wait(2).end()).values()
    assert table.race.over


def test_putting_the_horses_away_when_the_cards_have_run_out_changes_nothing():
    table = after_a(deck=(A, B), rules=HouseRules(rank_when_cards_run_out=True)).lay(B).move(**B_MOVES)
    assert put_away(table).end() == LEGAL_AB
    assert table.race.positions[PURPLE] == 4


def test_a_card_shown_before_a_rematch_is_set_up_is_no_turn():
    table = put_away(Table(red=20, **ALL_BUT_RED_HOME).lay(C, ELSEWHERE).wait(2))
    assert table.lay(A).move(red=3, green=1, blue=2).end() == [("a", "legal")]


def test_two_horses_whose_colours_are_confused_get_nobody_blamed():
    table = after_a(yellow=5).lay(B).move(**B_MOVES)
    orange, yellow = table.stands[ORANGE], table.stands[YELLOW]
    table.stands |= {ORANGE: replace(yellow, alike={YELLOW}), YELLOW: replace(orange, alike={ORANGE})}
    table.put().wait().lay(C).move(**C_MOVES)
    assert table.end() == [*LEGAL_AB, ("c", "legal")]


def test_two_horses_of_plain_colours_that_took_each_others_moves_are_called():
    assert Table().lay(A).move(red=1, green=3, blue=2).end() == [("a", "foul")]


def test_a_foul_by_a_horse_that_is_barely_seen_is_a_question():
    table = Table().lay(A).reach(green=1, blue=2)
    table.stands[RED] = Stand((5,), since=table.time, doubtful=True)
    assert table.move().end() == [("a", "unsure")]


def test_a_horse_left_on_a_line_by_an_unread_card_is_not_blamed_later():
    table = after_a().lay(None).reach(yellow=3, purple=4)
    table.stands[ORANGE] = Stand((3, 2), since=table.time)
    table.move().lay(C).move(**C_MOVES).lay(D)
    assert "foul" not in dict(table.move(green=4, red=1, orange=0).end()).values()

"""The referee knows how well it sees, and says so."""

import random

import pytest

from derby.observe.observations import Advice, Gap, Landing, Look, Trouble
from derby.referee.projection import project
from derby.referee.sight import Sight
from engine import HORSES, legal_outcomes
from tests.referee.described import B_MOVES, C_MOVES, RED, B, C, DescribedTable, Piece, after_a, random_deck

MOVES = 12


def sight(seconds_a_move=3.0, cards=4, named=True, busy=False, step=1):
    sight = Sight()
    for move in range(MOVES + 1):
        sight.see(Look(move * seconds_a_move, (Piece(RED, (move * step,)).sighting(),), (), (), (), (), busy))
        if cards and move % (MOVES // cards) == 0:
            sight.see(Landing(1, 1, named=named))
    return sight


@pytest.mark.parametrize(
    ("table", "advice", "said"),
    [
        ({"step": 0, "cards": 0}, [], "No turn was played"),
        ({"seconds_a_move": 0.2, "cards": 1}, [], "time-lapse"),
        ({"cards": 0}, [], "Few cards or none were seen"),
        ({"named": False}, [], "not recognised"),
        ({"busy": True}, [], "Hands are over the board"),
        ({"named": False}, [Advice("too_dark", "It is too dark.")], "It is too dark."),
        ({}, [Advice("horse_missing", "Red is missing.")], "The horses often can't be made out"),
    ],
)
def test_the_likeliest_cause_is_named(table, advice, said):
    assert said in sight(**table).cause(project("", []), advice)


def test_within_three_turns_it_says_that_it_reads_no_card_and_calls_no_move_fair():
    rng = random.Random(1)
    deck = random_deck(rng, 9)
    table, now = DescribedTable(finish=60, deck=deck), dict.fromkeys(HORSES, 0)
    for card in deck[:3]:
        after = rng.choice(legal_outcomes(card, now, 60))
        table.move(**{horse: after[horse] - now[horse] for horse in HORSES if after[horse] > now[horse]})
        now = after
    assert [each.code for each in table.journal.sight.advice] == ["cards_unread"]
    assert "Few cards or none were seen" in table.race.notes[0]
    assert {verdict for _, verdict in table.end()} == {"inferred"}
    table.journal.correct(table.race.turns[0].key, card=deck[0])
    assert [turn.card_inferred for turn in table.race.turns] == [False, True, True]


def test_one_missed_card_is_worth_no_note():
    table = after_a().move(**B_MOVES).lay(C).move(**C_MOVES)
    assert (table.end()[1], table.race.notes) == (("b", "inferred"), ())


def test_a_cut_in_the_video_accuses_nobody_and_is_noted():
    table = after_a()
    table.news.append(Gap(table.time + 0.125, table.time, cut=True))
    table.put(orange=6, yellow=3).put(**C_MOVES).lay(C, since=table.time).wait(8)
    assert "foul" not in dict(table.end()).values() and not table.race.calls
    assert "as if the recording was paused" in table.race.notes[0]


@pytest.mark.parametrize(("seconds", "notes"), [(1, ()), (5, ("No colour.",))])
def test_trouble_with_the_picture_is_noted_once_if_it_lasts(seconds, notes):
    table = after_a()
    for _ in range(2):
        table.news.append(Trouble(table.time + 0.125, (Advice("no_colour", "No colour."),)))
        table.wait(seconds).news.append(Trouble(table.time + 0.125))
        table.wait()
    table.lay(B).move(**B_MOVES).end()
    assert table.race.notes == notes

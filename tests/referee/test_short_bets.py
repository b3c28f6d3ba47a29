"""The short bets, against settling every bet."""

from itertools import product
from random import Random

import pytest

from derby.record.reader import judge
from derby.record.writer import record_bytes
from derby.referee import events as ev
from derby.referee.colours import shared_out, swapped
from derby.referee.projection import Projection
from derby.referee.race import SeenTurn
from engine import HORSES, HOUSE_RULES, Bet, HouseRules, at_the_start, settle_bets, winners
from tests.saved import BLUE, DECK, GREEN, ORANGE, PURPLE, RED, YELLOW, begun, card, saw, table

EVERY_RULES = [HouseRules(*on) for on in product((False, True), repeat=len(HOUSE_RULES))]


def a_bet(player, places, rng):
    """Mostly on the leaders, so that ties are common."""
    horses = sorted(HORSES, key=lambda horse: places[horse] + rng.uniform(0, 2.5))
    return Bet(player, *(horse if rng.random() < 0.7 else None for horse in horses[:3]))


@pytest.mark.parametrize("rules", EVERY_RULES)
def test_they_give_the_winners_of_the_full_bets(rules):
    rng, asked = Random(repr(rules)), set()
    for _ in range(300):
        players, spaces = tuple("ABCDEF"[: rng.randint(2, 6)]), {horse: rng.randint(0, 7) for horse in HORSES}
        events = [ev.Created("", "", "", DECK, players, rules), ev.Began("", 12, at_the_start())]
        game = Projection("", [*events, ev.Saw(SeenTurn(1, DECK[0], spaces)), ev.EndedEarly()])
        places, slips = game.race.places, game.index.seating.slips
        lying = {slip: a_bet(slip[0], places, rng) for slip in slips.values()}
        while question := game.race.bets_question:
            assert not game.race.winners
            said = [
                colour
                for colour, slip in slips.items()
                if slip in question.among
                and lying[slip].picks[question.place - 1] == question.horse
                and not any(lying[slip].picks[place - 1] for place in question.without)
            ]
            game.add(ev.CardsFound(question.step, question.place, question.horse, tuple(said), True))
            asked.add((question.place, question.without))
        assert game.race.settled
        assert set(game.race.winners) == set(winners(settle_bets(list(lying.values()), places, rules))), lying
    assert {(1, ()), (2, ()), (3, ()), (2, (1,))} <= asked


def stopped(players="ABCD"):
    journal = begun(players=tuple(players))
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=3, green=1, blue=2)))
    journal.end_early()
    return journal


def test_they_are_asked_again_if_the_result_changes():
    journal = stopped()
    journal.find_cards([("B", 0)], True)
    assert journal.race().winners == ("B",)
    journal.correct(1, positions={BLUE: 5})
    race = journal.race()
    assert (race.settled, race.bets_question.horse) == (False, BLUE) and ("B", 0) not in race.bets_question.among


@pytest.mark.parametrize("winner", [("B",), ()])
def test_their_record_keeps_the_winner_and_says_that_it_is_partial(winner):
    journal = stopped()
    while journal.race().bets_question:
        journal.find_cards([(player, 0) for player in winner], True)
    race, record = judge(record_bytes(journal.race()))
    assert (race.settled, race.winners, record["bets_in_full"]) == (True, winner, False)


def test_colours_go_round_by_wishes_and_are_swapped():
    colours = shared_out(["A", "B", "C"], {"B": [RED, BLUE, GREEN], "C": [BLUE]})
    assert colours == {"A": (ORANGE, PURPLE), "B": (RED, GREEN), "C": (BLUE, YELLOW)}
    assert swapped(colours, "A", BLUE) == {"A": (PURPLE, BLUE), "B": (RED, GREEN), "C": (ORANGE, YELLOW)}

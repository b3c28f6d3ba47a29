"""The bets, the result, and the way to the next race."""

import gc
import weakref

from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live import loop as live
from derby.ui.components.fields import HEARD_FOR_REDRAWS
from engine import Bet
from tests.saved import set_bets
from tests.ui.race.showing import BLUE, GREEN, PLAYERS, RED, ended, new_journal, pick, tap, text


def test_nobody_is_announced_until_the_winner_is_revealed_and_then_tonights_score_counts_it(show, journal):
    app = show(ended(journal))
    assert "ended early" in app.caption[0].value
    tap(app, "Enter every bet")
    pick(app, "pick-1-0-0", GREEN)
    pick(app, "pick-1-1-0", RED)
    pick(app, "pick-0-0-0", BLUE)
    assert "Red wins the race!" in text(app) and "dr-leads" not in text(app)
    tap(app, "Reveal the winner")
    assert "花子 wins!" in text(app) and "it names green to win" in text(app) and "dr-leads" in text(app)
    set_bets(journal, [Bet(player, GREEN) for player in PLAYERS])
    assert "Nobody wins" in text(app.run())
    tap(app, "Play on")
    assert not journal.race().over


def test_bets_can_be_entered_before_the_first_turn(show, journal, monkeypatch):
    monkeypatch.setattr(live.Live, "journal_of", lambda self, race_id: journal)
    tap(app := show(journal), "Bets")
    pick(app, "pick-1-0-0", GREEN)
    assert journal.race().bets == (Bet(PLAYERS[1], GREEN),)


def test_the_table_is_walked_through_a_race_that_is_lined_up(show, journal):
    assert "Deal 1 card" in text(show(journal))
    assert "it begins by itself. 花子 starts." in text(show(ended(journal)))
    following = Journal.create(default_edition(), journal.race().next_players)
    said = text(show(journal, next_race=following.race()))
    assert "The next race is lined up" in said and "Deal 15 cards" in said and "dr-podium" in said


def test_a_tab_that_stays_open_lets_go_of_earlier_races(show):
    earlier = weakref.ref(journal := ended(new_journal()))
    app = show(journal)
    show(journal := new_journal())
    for _ in range(HEARD_FOR_REDRAWS):
        app.run()
    gc.collect()
    assert earlier() is None

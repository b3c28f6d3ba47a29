import pytest
from streamlit.testing.v1 import AppTest

from derby.journal.journal import Journal
from derby.people.regulars import add_regulars, regulars
from derby.referee.race import SeenTurn
from engine import Bet
from tests.saved import BLUE, GREEN, RED, begun, card, saw, table


def stopped(players):
    """Red leads blue and green when the players stop."""
    journal = begun(players=players)
    saw(journal, SeenTurn(1, card(RED, GREEN), table(red=3, green=1, blue=2)))
    journal.end_early()
    return journal


def form(race_id):
    from derby.journal.journal import Journal
    from derby.ui.components.bets import bets_form
    from derby.ui.components.fields import finish_drawing
    from derby.ui.components.players import whose_turn_picker

    bets_form(Journal.open(race_id), in_dialog=True)
    whose_turn_picker(Journal.open(race_id), 1)
    finish_drawing()


@pytest.fixture
def show():
    def in_full(journal):
        app = AppTest.from_function(form, args=(journal.id,), default_timeout=90)
        app.session_state[f"bets-in-full-{journal.id}"] = True
        return app.run()

    return in_full


def pills(app, start):
    (group,) = [group for group in app.get("button_group") if group.key.startswith(start)]
    return group


def tap(app, label):
    (button,) = [button for button in app.button if button.label.replace("\\", "") == label]
    assert not button.click().run().exception


def text(app):
    return " ".join(element.proto.body for element in app.get("html"))


def add(app, name):
    app.text_input[0].set_value(name)
    tap(app, "Add")


def test_nobody_is_announced_until_the_winner_is_revealed(show):
    app = show(stopped(("Ana", "<b>Ben</b>", "Cy", "Di")))
    pills(app, "pick-1-0-0").set_value(RED).run()
    assert "ins" not in text(app) and "<b>Ben" not in text(app)
    tap(app, "Reveal the winner")
    assert "&lt;b&gt;Ben&lt;/b&gt; wins" in text(app)
    tap(app, "Undo revealing the winner")
    assert "ins" not in text(app)


def test_a_dialog_of_bets_can_lie_over_a_page_of_bets():
    def page(race_id):
        from derby.journal.journal import Journal
        from derby.ui.components import bets

        bets.bets_form(Journal.open(race_id))
        bets.open_bets(race_id)
        bets.bets_dialog()

    app = AppTest.from_function(page, args=(stopped("ABCD").id,), default_timeout=90).run()
    assert not app.exception and sum("Green" in button.label for button in app.button) == 2


def test_emptying_a_bet_moves_no_other(show):
    journal = stopped(("Ana", "Ben"))
    app = show(journal)
    rows = len(app.get("button_group"))
    for slot, horse in (("0-0-0", RED), ("0-1-0", BLUE), ("0-0-0", None), ("0-0-1", GREEN)):
        pills(app, f"pick-{slot}").set_value(horse).run()
        assert len(app.get("button_group")) == rows
    assert [journal.race().bet("Ana", number) for number in (0, 1)] == [Bet("Ana", None, GREEN), Bet("Ana", BLUE)]


def test_a_scanned_race_gets_its_players_from_the_regulars_and_then_its_bets(show):
    add_regulars(["Zoë", "Ben"])
    journal = stopped(())
    app = show(journal)
    pills(app, "race-").set_value(["Ben"]).run()
    for name in ("Cy", "ZOE\u0308", "cy"):
        add(app, name)
    assert regulars() == ("Zoë", "Ben", "Cy")
    tap(app, "**3** Zoë")
    tap(app, "These are the players")
    pills(app, "pick-1-0-0").set_value(RED).run()
    pills(app, "whose-turn").set_value("Cy").run()
    race = Journal.open(journal.id).race()
    assert (race.players, race.bets, race.turns[0].player) == (("Ben", "Zoë", "Cy"), (Bet("Zoë", RED),), "Cy")


def test_a_seventh_player_is_refused_and_a_regular_can_be_taken_off(show):
    add_regulars("ABCDEF")
    app = show(stopped("ABCDEF"))
    tap(app, "Change the players")
    add(app, "G")
    assert "At most 6" in app.toast[0].value
    tap(app, "Take B off the list")
    assert regulars() == tuple("ACDEF") and pills(app, "race-").value == list("ACDEF")


@pytest.mark.parametrize("newcomer_first", [False, True])
def test_a_newcomer_takes_the_seat_of_whoever_they_replace(show, newcomer_first):
    add_regulars("ABCN")
    app = show(journal := stopped("ABC"))
    tap(app, "Change the players")
    for ticked in ("ABCN" if newcomer_first else "BC", "BCN"):
        pills(app, "race-").set_value(list(ticked)).run()
    tap(app, "These are the players")
    assert Journal.open(journal.id).race().players == ("N", "B", "C")

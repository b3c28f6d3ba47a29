import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from derby.editions.library import default_edition, store_edition
from derby.ui.how_to_play.lesson import PLAIN_CARD, Play, settled_bets, teaching_cards
from derby.ui.how_to_play.walkthrough import walkthrough_html
from derby.ui.race.choices import remember
from engine import DEFAULT_RULES, HORSES, Card, FoulKind, Horse, HouseRules, Move


def how_to_play():
    from derby.ui.how_to_play.page import page

    page()


def shown(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_the_page_teaches_with_the_chosen_editions_own_cards():
    cards = (Card("a", Move(Horse.BLUE, 9), 7, Move(Horse.PURPLE, 5)), replace(PLAIN_CARD, id="b"))
    picture = next(iter(default_edition().card_pictures.values()))
    store_edition(
        replace(default_edition(), name="<Gran's>", tracks=(), cards=cards, card_pictures={"a": picture, "b": picture})
    )
    remember(edition="<Gran's>")
    app = AppTest.from_function(how_to_play, default_timeout=60).run()
    assert "those of &lt;Gran&#39;s&gt;" in shown(app)
    assert re.search(r'<img[^>]*alt="blue 9, phantom 7, purple 5"', shown(app))
    assert "Blue is on this card" in shown(app)

    app.button_group[0].set_value(Horse.YELLOW).run()
    assert "Yellow is not on this card" in shown(app) and "is on this card" not in shown(app)
    app.button[0].click().run()
    assert "Red runs 3. Green runs 1." in shown(app)


@pytest.mark.parametrize("chosen", ["Deleted", "Damaged"])
def test_an_edition_that_is_gone_or_damaged_gives_way_to_our_own(chosen):
    ours = default_edition()
    folder = store_edition(replace(ours, name="Damaged", tracks=(), cards=ours.cards[:1]))
    next(folder.glob("cards/*.jpg")).unlink()
    remember(edition=chosen)
    assert "those of Larkspur Downs" in shown(AppTest.from_function(how_to_play, default_timeout=60).run())


@pytest.mark.parametrize("card", [PLAIN_CARD, Card(None, Move(Horse.YELLOW, 12), 12, Move(Horse.RED, 12))])
def test_the_phantom_is_a_foul_on_just_the_two_horses_of_the_card(card):
    fouls = {horse: [foul.kind for foul in Play(card, horse).fouls] for horse in HORSES}
    assert fouls == {horse: [] if horse in card.others else [FoulKind.PHANTOM_ON_CARD_HORSE] for horse in HORSES}


def test_a_card_with_a_zero_teaches_nothing():
    assert teaching_cards([replace(PLAIN_CARD, id="a", phantom=0)]) == [PLAIN_CARD]


def test_the_example_has_a_bet_that_wins_one_that_is_beaten_and_one_that_is_out():
    assert [fate.sentence.split()[0] for fate in settled_bets(DEFAULT_RULES)] == ["Wins,", "Has", "Out:"]


@pytest.mark.parametrize(
    ("players", "rules", "said", "unsaid"),
    [
        (["<Ana>", "Ben", "Cy", "Di"], DEFAULT_RULES, ["7 cards each and put 2 away", "&lt;Ana&gt; starts"], "colours"),
        (["Ana", "Ben"], DEFAULT_RULES, ["15 cards each", "takes 3 colours", "once with each"], "put"),
        (["Ana", "Ben"], HouseRules(one_bet_each=True), ["takes 3 colours"], "once with each"),
        ([], DEFAULT_RULES, ["deal them out evenly"], "starts"),
    ],
)
def test_the_walkthrough_fits_the_table(players, rules, said, unsaid):
    html = walkthrough_html(players, 30, rules)
    assert all(words in html for words in said) and unsaid not in html

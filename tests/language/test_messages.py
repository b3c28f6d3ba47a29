"""Messages travel as an id and values, and are put into words for each reader."""

import copy
import itertools
import json
import re

import pytest

from derby.language import N_, _, listing, speaking, stored, track_name, translated
from engine import (
    HORSES,
    HOUSE_RULES,
    Bet,
    Card,
    DerbyError,
    FoulKind,
    Horse,
    HouseRules,
    Move,
    RuleError,
    at_the_start,
    check_bets,
    deal_for,
    owed,
    settle_bets,
)

CARD = Card(None, Move(Horse.RED, 3), 2, Move(Horse.GREEN, 1))


def refusal(make):
    with pytest.raises(RuleError) as error:
        make()
    return error.value


def all_that_the_engine_says():
    yield from (CARD, *HOUSE_RULES.values(), *(kind.label for kind in FoulKind))
    yield from (deal_for(players).sentence for players in range(2, 7))
    for red, green, blue in itertools.product((0, 3), (0, 1), (0, 1, 2)):
        yield owed(CARD, at_the_start(), {**at_the_start(), "red": red, "green": green, "blue": blue}, 20).sentence
    places = {horse: place for place, horse in enumerate(HORSES, 1)}
    bets = [Bet("1", *picks) for picks in itertools.product(*((None, horse, HORSES[5]) for horse in HORSES[:3]))]
    for one, other, strict in itertools.product(bets, bets, (False, True)):
        both = (one, Bet("2", *other.picks))
        yield settle_bets(both, places, HouseRules(third_needs_second=strict))[0].sentence
    yield refusal(lambda: deal_for(7))
    yield refusal(lambda: Move(Horse.RED, 13))
    yield refusal(lambda: Card(None, CARD.left, 1, CARD.left))
    yield refusal(lambda: check_bets(bets, 6))


def test_no_english_is_left_of_anything_that_the_engine_says():
    with speaking("ja"):
        assert {said for said in map(translated, all_that_the_engine_says()) if re.search("[A-Za-z]", said)} == set()


def test_a_message_is_its_english_sentence_and_outlasts_being_raised_nested_and_copied():
    cause = DerbyError(N_("the disk is full"))
    error = DerbyError(N_("Can't write {name}: {cause}.").format(name="Mr. Red {1}.pdf", cause=cause))
    assert str(error) == "Can't write Mr. Red {1}.pdf: the disk is full."
    with speaking("hu"):
        for carried in (error, str(error), copy.deepcopy(str(error))):
            assert translated(carried) == "Mr. Red {1}.pdf nem írható: megtelt a lemez."


@pytest.mark.parametrize("text", ["Out.", "Which card was played?", "red", ""])
def test_peoples_text_stays_as_it_is_though_it_reads_like_ours(text):
    with speaking("ja"):
        assert translated(text) == text
        assert translated(stored.HORSE_BET_TWICE.format(player=text)).startswith(text)


def test_a_message_goes_through_json_whole():
    order = stored.WHICH_ORDER.format(horses=listing(HORSES[:3]))
    note = stored.MANY_QUESTIONS.format(count=3, turns=9, why=stored.CUT_OFF.format(where=stored.NINTHS[0]))
    for message in (order, note):
        again = stored.from_data(json.loads(json.dumps(stored.to_data(message))))
        with speaking("ja"):
            assert (again, translated(again)) == (message, translated(message))
            assert not re.search("[A-Za-z]", translated(again))


@pytest.mark.parametrize(
    ("sentence", "name", "said"),
    [
        ("It sees track {name}", "a", "Látom az „a” pályát"),
        ("It sees track {name}", "b", "Látom a „b” pályát"),
        ("It sees track {name}", "Ovális", "Látom az Ovális pályát"),
        (
            "You have unsaved changes to {name}.",
            "Az én dobozom",
            "Az én dobozom kiadásnak mentetlen módosításai vannak.",
        ),
    ],
)
def test_hungarian_never_doubles_an_article(sentence, name, said):
    with speaking("hu"):
        assert _(sentence).format(name=name) == said


def test_only_our_own_tracks_names_are_translated():
    with speaking("ja"):
        assert [track_name(name) for name in ("sprint", "Sprint of ours")] == ["スプリント", "Sprint of ours"]

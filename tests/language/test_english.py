"""Sentences that were made in English, read in another language."""

import itertools
import re
from string import Formatter

import pytest

from engine import (
    HORSES,
    HOUSE_RULES,
    Bet,
    Card,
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
from language import speaking, translated
from language.catalogues import kept_in_english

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


@pytest.mark.parametrize(
    ("english", "hungarian"),
    [
        ("Red moved 5, but the card says 3.", "A piros 5-öt lépett, pedig a kártyán 3 áll."),
        (
            "Red, green and blue finished on the same card. In which order?",
            "A piros, a zöld és a kék ugyanazzal a kártyával ért célba. Milyen sorrendben?",
        ),
        (
            "Deal 15 cards each. Each player takes 3 colours. Nobody knows this.",
            "Osszatok mindenkinek 15 kártyát. Minden játékos 3 színt kap. Nobody knows this.",
        ),
        ("Can't import the edition: The zip is empty.", "A kiadás nem importálható: A zip-fájl üres."),
        ("Can't write Mr. Red {1}.pdf: the disk is full.", "Mr. Red {1}.pdf nem írható: megtelt a lemez."),
        ("Out. is not playing in this race.", "Out. nem játszik ebben a futamban."),
        ("anna is not playing in this race.", "anna nem játszik ebben a futamban."),
        ("A note that somebody wrote. And more.", "A note that somebody wrote. And more."),
        ("", ""),
    ],
)
def test_a_sentence_is_recognised_and_peoples_text_in_it_is_kept(english, hungarian):
    assert translated(english) == english
    with speaking("hu"):
        assert translated(english) == hungarian


def test_every_sentence_that_is_kept_in_english_is_recognised_when_filled_in():
    values = {"horse": "red", "other_horse": "blue", "horses": "red and blue", "moves": "red 1", "rank": "2nd"}
    values |= {"places": "first", "decider": "third"}

    def filled(english):
        return english.format(**{name: values.get(name, 7) for _, name, _, _ in Formatter().parse(english) if name})

    with speaking("ja"):
        sentences = [filled(english) for english in kept_in_english("ja") if re.search(r"(?<![{\w])[a-z]{3}", english)]
        assert len(sentences) > 100
        assert [english for english in sentences if translated(english) == english] == []


def test_a_text_of_very_many_sentences_is_left_alone():
    with speaking("ja"):
        assert translated("Out. " * 200) == "Out. " * 200

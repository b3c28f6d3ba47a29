import threading
from datetime import datetime

import pytest

from derby.language import _, current_language, day, in_this_language, listed, moment, sentences, speaking, voice
from derby.language.choice import preferred
from derby.language.fonts import font_for
from derby.language.sentence import Sentence
from engine import Horse

RED, GREEN, BLUE = Horse.RED, Horse.GREEN, Horse.BLUE


@pytest.mark.parametrize(
    ("sentence", "value", "said"),
    [
        ("Tedd vissza {x:a+t}.", Horse.YELLOW, "Tedd vissza a sárgát."),
        ("{x:a+nak} jár.", GREEN, "A zöldnek jár."),
        ("{x:A} nyert", RED, "A piros nyert"),
        ("lépj {x:a+val}", [Horse.ORANGE, BLUE, Horse.PURPLE], "lépj a naranccsal, a kékkel vagy a lilával"),
        ("{x:t} lép", 1, "1-et lép"),
        ("{x:t} lép", 2, "2-t lép"),
        ("{x:t} lép", 5, "5-öt lép"),
        ("{x:t} lép", 6, "6-ot lép"),
        ("{x:t} lép", 10, "10-et lép"),
        ("{x:t} lép", 13, "13-at lép"),
        ("{x:ra}", 0, "0-ra"),
        ("{x:ról}", 20, "20-ról"),
        ("{x:ról}", 40, "40-ről"),
        ("{x:val}", 300, "300-zal"),
        ("{x:a}. mezőre", 1, "az 1. mezőre"),
        ("{x:a}. mezőre", 12, "a 12. mezőre"),
        ("{x:a}. mezőre", 15, "a 15. mezőre"),
        ("{x:a}. mezőre", 52, "az 52. mezőre"),
        ("{x:a} kiadás", "'Ősz'", "az 'Ősz' kiadás"),
        ("{x:a} kiadás", "Kis piros doboz", "a Kis piros doboz kiadás"),
        ("1. {x}", RED, "1. piros"),
    ],
)
def test_hungarian_inflects_colours_and_numbers(sentence, value, said):
    with speaking("hu"):
        assert Sentence(sentence).format(x=listed(value, "or") if isinstance(value, list) else value) == said


def test_a_horse_opens_a_sentence_with_a_capital_and_a_name_stays_as_it_was_typed():
    said = Sentence("{horse} won. {player} lost. {horse} is {share:.0%} {horse}.")
    assert said.format(horse=RED, player="bell {hooks}", share=0.5) == "Red won. bell {hooks} lost. Red is 50% red."
    assert listed(["red", RED]) == "red and red"
    with speaking("ja"):
        assert listed(["red", RED]) == "red、赤"


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", ["red, green or blue", "3 Jan 2026, 19:05", "Saturday 3 January 2026", "A B", "en"]),
        ("hu", ["piros, zöld vagy kék", "2026. január 3. 19:05", "2026. január 3., szombat", "A B", "hu-HU"]),
        ("ja", ["赤、緑または青", "2026年1月3日 19:05", "2026年1月3日土曜日", "AB", "ja-JP"]),
    ],
)
def test_lists_and_dates(language, said):
    when = datetime(2026, 1, 3, 19, 5)
    with speaking(language):
        assert [
            listed([RED, GREEN, BLUE], "or"),
            moment(when),
            day(when, True),
            sentences("A", "", "B"),
            voice(),
        ] == said


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("hu-HU,hu;q=0.9,en;q=0.8", "hu"),
        ("de-AT, JA;q=0.8, en;q=0.5", "ja"),
        ("en-GB,ja", "en"),
        ("fr,*", "en"),
        ("", "en"),
    ],
)
def test_the_browsers_first_language_that_we_speak_is_chosen(header, language):
    assert preferred(header) == language


def test_work_on_another_thread_is_in_english_unless_it_takes_the_language_along():
    heard = []

    def speak():
        heard.append(_("Foul"))

    with speaking("ja"):
        for work in (speak, in_this_language(speak)):
            thread = threading.Thread(target=work)
            thread.start()
            thread.join()
    assert (heard, current_language()) == (["Foul", "反則"], "en")


@pytest.mark.parametrize("letter", "őŰ馬ダ")
@pytest.mark.parametrize("bold", [False, True])
def test_pictures_have_a_font_for_every_language(letter, bold):
    font = font_for(f"1 {letter}", 30, bold)
    assert bytes(font.getmask(letter)) != bytes(font.getmask("\u0e01"))  # which no font here has

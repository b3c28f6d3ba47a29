import itertools
import re

import pytest

from derby.journal.migration import recognised
from derby.language import sentences, speaking, translated
from engine import HORSES, Card, FoulKind, Horse, Move, judge_turn

CARD = Card(None, Move(Horse.RED, 3), 2, Move(Horse.GREEN, 1))
FINISH = 12


def played(start, **steps):
    before = dict.fromkeys(HORSES, start)
    after = {horse: max(0, min(start + steps.get(horse, 0), FINISH)) for horse in HORSES}
    return judge_turn(CARD, before, after, FINISH)


@pytest.fixture(scope="module")
def fouls():
    every = itertools.product((0, 4, 8, 10, FINISH), (-1, 0, 3, 4, 5), (-1, 0, 2, 4), (0, 1), (0, 2))
    found = [
        each
        for start, red, blue, yellow, purple in every
        for each in played(start, red=red, green=1, blue=blue, yellow=yellow, purple=purple)
    ]
    assert {foul.kind for foul in found} == set(FoulKind)
    return found


def test_no_foul_keeps_any_english(fouls):
    with speaking("ja"):
        assert [foul for foul in fouls if re.search("[A-Za-z]", sentences(foul.reason, foul.repair))] == []


def test_every_reason_that_a_release_stored_in_english_is_recognised(fouls):
    with speaking("hu"):
        assert [translated(recognised("".join(foul.reason))) for foul in fouls] == [translated(f.reason) for f in fouls]


@pytest.mark.parametrize(
    ("language", "said"),
    [
        (
            "hu",
            "A piros rajta van a kártyán, nem kaphatja a fantom 2 lépését. Tedd vissza a pirosat az 5."
            " mezőre, és lépj 2-t a naranccsal, a sárgával, a kékkel vagy a lilával.",
        ),
        (
            "ja",
            "赤はこのカードの馬なので、ファントムの2マスは使えません。 "
            "赤を5マス目に戻して、橙、黄、青または紫を2マス進めてください。",
        ),
    ],
)
def test_each_language_builds_the_sentence_its_own_way(language, said):
    (foul,) = played(2, red=5, green=1)
    with speaking(language):
        assert f"{translated(foul.reason)} {translated(foul.repair)}" == said

import itertools
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine import HORSES, Card, FoulKind, Horse, Move, judge_turn
from language import speaking
from referee.replay.fouls import reason, repair

CARD = Card(None, Move(Horse.RED, 3), 2, Move(Horse.GREEN, 1))
FINISH = 12


def played(start, **steps):
    before = dict.fromkeys(HORSES, start)
    after = {horse: max(0, min(start + steps.get(horse, 0), FINISH)) for horse in HORSES}
    moves = {horse: after[horse] - start for horse in HORSES if after[horse] != start}
    turn = SimpleNamespace(card=CARD, before=before, positions=after, moves=moves, finish=FINISH)
    return [(turn, foul) for foul in judge_turn(CARD, before, after, FINISH)]


@pytest.fixture(scope="module")
def fouls():
    every = itertools.product((0, 4, 8, 10, FINISH), (-1, 0, 3, 4, 5), (-1, 0, 2, 4), (0, 1), (0, 2))
    found = [
        each
        for start, red, blue, yellow, purple in every
        for each in played(start, red=red, green=1, blue=blue, yellow=yellow, purple=purple)
    ]
    assert {foul.kind for _, foul in found} == set(FoulKind)
    return found


def test_in_english_they_are_the_engines_own_sentences(fouls):
    assert [(reason(*each), repair(*each)) for each in fouls] == [(foul.reason, foul.repair) for _, foul in fouls]


def test_a_repaired_foul_reads_as_it_did_when_it_was_called(fouls):
    with speaking("ja"):
        for turn, foul in fouls:
            assert reason(SimpleNamespace(card=CARD), replace(foul, corrected=True)) == reason(turn, foul)
            assert not re.search("[A-Za-z]", reason(turn, foul) + repair(turn, foul))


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
        assert f"{reason(*foul)} {repair(*foul)}" == said

from copy import deepcopy

import pytest

from tools.simulator.scoring import Score, score_race

FOUL = {"kind": "wrong_distance", "horse": "red", "corrected": False}


def turn(number, fouls=()):
    return {
        "card": {"id": f"c{number}"},
        "positions": {"red": number},
        "finished": [],
        "fouls": list(fouls),
        "note": None,
        "unsure": False,
        "done_at": 10 * number,
        "decided_at": 10 * number + 0.5,
    }


TRUTH = {"track": "a", "ranking": ["red"], "turns": [turn(1), turn(2, [FOUL]), turn(3)]}


def test_a_true_record_scores_full_marks():
    assert score_race(TRUTH, TRUTH) == Score(1, 1, turns=3, right=3, fouls=1, caught=1, delays=[0.5, 0.5])


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda turns: turns.pop(0), {"missed": [1], "caught": 1, "extra_turns": 0}),
        (lambda turns: turns.insert(1, turn(9, [FOUL])), {"missed": [], "extra_turns": 1, "false_fouls": 1}),
        (lambda turns: turns[0].update(fouls=[FOUL]), {"missed": [1], "false_fouls": 1}),
        (lambda turns: turns[0].update(fouls=[{**FOUL, "corrected": True}]), {"missed": [], "needless_alarms": 1}),
        (lambda turns: turns[1].update(fouls=[]), {"missed": [2], "caught": 0, "false_fouls": 0}),
        (lambda turns: turns[1].update(fouls=[{**FOUL, "horse": "blue"}]), {"caught": 0, "false_fouls": 1}),
        (lambda turns: turns[2].update(card=None, unsure=True), {"missed": [3], "questions": 1}),
        (lambda turns: turns[2].update(finished=["red"]), {"missed": [3]}),
    ],
)
def test_each_kind_of_mistake_is_counted_as_what_it_is(spoil, expected):
    record = deepcopy(TRUTH)
    spoil(record["turns"])
    score = score_race(TRUTH, record)
    assert {name: getattr(score, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("at", "card", "false"),
    [(11, "c1", 1), (11, "c2", 0), (21, "c3", 1), (21, None, 0), (27, None, 1), (21, "c9", 1), (41, "c4", 0)],
)
def test_a_call_is_false_unless_its_turn_had_a_foul(at, card, false):
    truth = {**TRUTH, "turns": [*TRUTH["turns"], {**turn(4), "note": "repaired_foul"}]}
    assert score_race(truth, {**truth, "calls": [{"at": at, "card": card}]}).false_calls == false


def test_a_wrong_ranking_or_track_loses_the_ranking():
    assert score_race(TRUTH, {**TRUTH, "ranking": []}).rankings == 0
    assert score_race(TRUTH, {**TRUTH, "track": "b"}).rankings == 0

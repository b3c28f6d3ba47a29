import copy
import json
from contextlib import suppress
from random import Random

import pytest

from derby.record.reader import import_record, judge
from derby.record.shape import MAX_TURNS
from derby.record.writer import record_bytes, to_record
from derby.referee.race import Question, SeenTurn
from derby.replay.exports import EXPORTS
from engine import DerbyError, HouseRules
from tests.saved import BLUE, GREEN, ORANGE, RED, YELLOW, begun, card, saved_races, saw, table, whole_race


def plain():
    """Only the keys that judging needs."""
    played = {"left": {"horse": "red", "steps": 3}, "phantom": 2, "right": {"horse": "green", "steps": 1}}
    turn = {"card": played, "positions": table(red=5, green=1), "finished": []}
    return {"format": 1, "finish": 22, "turns": [turn], "bets": [{"player": "Á", "first": "red", "second": None}]}


def judged(record):
    return judge(json.dumps(record).encode())[1]


def eventful():
    """Watched from mid-race, with a question, a turn that waits for it, corrections and an open turn."""
    start = table(red=12, yellow=4)
    journal = begun(start, (RED,), rules=HouseRules(phantom_on_finished=True))
    asks = Question("position", "Where is blue?", BLUE, spaces=(0, 2))
    saw(journal, SeenTurn(1, card(YELLOW, ORANGE), start | {YELLOW: 8, ORANGE: 1}))
    saw(journal, SeenTurn(2, card(GREEN, ORANGE), start | {YELLOW: 8, ORANGE: 2, GREEN: 3}, question=asks))
    saw(journal, SeenTurn(3, card(BLUE, ORANGE), start | {YELLOW: 8, ORANGE: 3, GREEN: 3, BLUE: 7}))
    saw(journal, SeenTurn(4, card(BLUE, GREEN), start | {YELLOW: 8, ORANGE: 3, GREEN: 9, BLUE: 7}, open=True))
    journal.correct(1, positions={YELLOW: 7})
    journal.insert(3, card(RED, YELLOW))
    journal.let_stand(4)
    journal.note("The video breaks off.")
    journal.end_early()
    assert [turn.verdict for turn in journal.race().turns] == ["legal", "unsure", "unsure", "legal", "foul"]
    return journal


@pytest.mark.parametrize("make", [whole_race, eventful, begun])
def test_a_record_comes_back_the_same_from_import_and_from_judge(make):
    race = make().race()
    record, again = to_record(race), import_record(record_bytes(race)).race()
    assert again.id != race.id
    assert to_record(again) == record | {"id": again.id}
    assert judged(record) == record


def test_judge_works_out_fouls_ranking_and_winners():
    record = to_record(whole_race().race())
    bare = {"finish": record["finish"], "bets": record["bets"], "ranking": ["nonsense"], "winners": ["nobody"]}
    bare["turns"] = [
        {
            "card": t["card"],
            "positions": t["positions"],
            "finished": t["finished"],
            "fouls": [{"kind": "phantom_split"}],
        }
        for t in record["turns"]
    ]
    result = judged(bare)
    assert [[foul["kind"] for foul in turn["fouls"]] for turn in result["turns"] if turn["fouls"]] == [
        ["phantom_on_card_horse"]
    ]
    assert (len(result["ranking"]), result["ranking"], result["winners"]) == (6, record["ranking"], ["<b>Á</b>"])
    assert len(saved_races()[0]) == 1  # judging saves nothing


def test_judge_keeps_repaired_fouls_unsure_turns_and_keys_of_the_files_own():
    record = plain() | {"venue": "kitchen"}
    repaired = {"kind": "wrong_distance", "horse": "green", "corrected": True}
    record["turns"][0] |= {"unsure": True, "note": "dim", "decided_at": 12.4, "fouls": [repaired]}
    result = judged(record)
    (turn,) = result["turns"]
    assert (result["venue"], turn["note"], turn["decided_at"], turn["unsure"]) == ("kitchen", "dim", 12.4, True)
    assert [{key: foul[key] for key in repaired} for foul in turn["fouls"]] == [repaired]


def test_a_finishing_order_that_had_to_be_assumed_is_noted():
    record = plain() | {"finish": 1}
    record["turns"][0]["positions"] = table(red=1, green=1)
    assert judged(record)["notes"] == ["Turn 1 gives no finishing order, so it is taken as red, green."]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"red"', '" Red"').replace('"green"', '"GREEN"').encode(),
        lambda text: text.replace('"turns"', '"Turns"').replace('"finish"', '"Finish"').encode(),
        lambda text: text.replace(": 5", ": 5.0").replace(": 22", ': "22"').replace("null", '""').encode(),
    ],
)
def test_records_as_people_save_them(tmp_path, save):
    path = tmp_path / "Carrera de Ángel 花子.json"
    path.write_bytes(save(json.dumps(plain(), indent=1, ensure_ascii=False)))
    assert judge(path)[1] == judged(plain())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format": 1', '"format": 2', "newer"),
        ('"finish": 22,', "", "finish is missing"),
        ('"finish": 22', '"finish": 0', "finish should be from 1"),
        ('"finish": 22', '"finish": 1e999', "finish should be a number"),
        ('"horse": "red"', '"horse": "pink"', "turn 1: card: left: horse should be one of red"),
        ('"horse": "red"', '"horse": "green"', "turn 1: card: a card shows two different horses"),
        ('"steps": 3', '"steps": 13', "from 0 to 12"),
        ('"red": 5', '"red": 5.5', "turn 1: positions: red should be a whole number"),
        ('"red": 5', '"red": true', "should be a number"),
        ('"red": 5', '"red": 23', "turn 1 has red on 23"),
        ('"red": 5, ', "", "turn 1 has no position for red"),
        ('"red": 5', '"red": 5, "Red": 3', "same key twice"),
        ('"finished": []', '"finished": ["red"]', "red finished, yet on 5"),
        ('"turns": [', '"turns": [' + "{}, " * MAX_TURNS, "limit"),
    ],
    ids=lambda text: text[:24],
)
def test_a_broken_record_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(DerbyError, match=cause):
        import_record(json.dumps(plain()).replace(old, new).encode())
    assert saved_races() == ([], {})


JUNK = [None, True, -1, 0, 1, 7, 2**70, 1.5, float("nan"), "", "red", "Red ", "<b>", "1", "\0", [], [[]], ["red"], {}]


def mutate(rng, record):
    parent, key = None, None
    node = record
    while isinstance(node, dict | list) and node and (parent is None or rng.random() < 0.85):
        keys = list(node) if isinstance(node, dict) else range(len(node))
        parent, key = node, "turns" if "turns" in keys and rng.random() < 0.5 else rng.choice(keys)
        node = parent[key]
    if rng.random() < 0.25:
        del parent[key]
    else:
        parent[key] = copy.deepcopy(rng.choice(JUNK))


def test_a_fuzzed_record_is_refused_in_one_line_or_works_everywhere():
    rng, seed = Random(0), to_record(eventful().race())
    seed["deck"] = seed["deck"][:3]
    accepted = refused = 0
    for _ in range(800):
        record = copy.deepcopy(seed)
        for _ in range(rng.randint(1, 3)):
            mutate(rng, record)
        try:
            result = judged(record)
        except DerbyError as error:
            refused += 1
            assert "\n" not in str(error)
            continue
        accepted += 1
        assert judged(result) == result
        if accepted % 25 == 0:
            journal = import_record(json.dumps(record).encode())
            assert all(export.make(journal) for export in EXPORTS.values())
    assert accepted > 100 and refused > 100


def test_fuzzed_bytes_never_raise_anything_else():
    rng, clean = Random(1), json.dumps(plain()).encode()
    read = 0
    for _ in range(500):
        cut = rng.randrange(len(clean))
        with suppress(DerbyError):
            read += bool(judge(clean[:cut] + rng.randbytes(rng.randint(0, 2)) + clean[cut + rng.randint(0, 3) :]))
    assert 0 < read < 500

"""Play with no camera."""

import json
from random import Random

import pytest

from derby import samples
from derby.capture.video import VideoFile
from derby.editions.library import default_edition
from derby.journal.journal import Journal
from derby.live.pipeline import Referee
from derby.record.reader import import_record
from derby.record.writer import record_bytes
from derby.referee.race import SeenTurn, phantom_horse
from derby.replay.exports import EXPORTS
from derby.replay.poster import poster_bytes
from engine import legal_outcomes
from tests.saved import BLUE, DECK, FINISH, GREEN, ORANGE, PURPLE, RED, begun, card, saw, table
from vision.reading import Frame


def tap(journal, played, horse):
    journal.tap_card(played)
    journal.tap_phantom(journal.race().turns[-1].key, horse)


def test_a_whole_race_has_no_foul_even_after_an_early_card_is_changed():
    journal, rng = begun(), Random(1)
    while not (race := journal.race()).over:
        played = rng.choice(DECK)
        after = rng.choice(legal_outcomes(played, race.positions, FINISH))
        tap(journal, played, phantom_horse(played, race.positions, after))
        assert journal.race().positions == after
    journal.correct(race.turns[0].key, card(PURPLE, ORANGE))
    journal.correct(race.turns[2].key, positions={RED: FINISH})
    again = import_record(record_bytes(journal.race())).race()
    assert not any(turn.fouls for each in (journal.race(), again) for turn in each.turns)
    assert [turn.positions for turn in again.turns] == [turn.positions for turn in journal.race().turns]


def test_each_tap_is_one_step_to_undo():
    tap(journal := begun(), card(RED, GREEN), BLUE)
    assert journal.race().undo.sentence == "Undo the phantom of turn 1"
    journal.undo()
    assert (journal.race().positions, journal.race().turns[0].complete) == (table(), False)
    journal.undo()
    assert not journal.race().turns


def test_a_turn_that_the_camera_left_half_done_is_finished_fairly():
    saw(journal := begun(), SeenTurn(1, card(RED, GREEN), table(red=3), open=True))
    journal.tap_phantom(1, BLUE)
    tap(journal, card(BLUE, RED), GREEN)
    race = journal.race()
    assert ([turn.verdict for turn in race.turns], race.positions) == (["legal"] * 2, table(red=4, green=3, blue=5))


@pytest.mark.parametrize("turns", [0, 1])
def test_the_result_alone_ends_a_race_and_accuses_nobody(turns):
    journal = begun()
    if turns:
        saw(journal, SeenTurn(1, card(RED, GREEN), table(red=3), open=True))
    journal.give_result([PURPLE, BLUE])
    assert not journal.race().over
    journal.give_result([PURPLE, BLUE, GREEN])
    assert journal.close()
    for race in (Journal.open(journal.id).race(), import_record(record_bytes(journal.race())).race()):
        assert race.over and list(race.places)[:3] == [PURPLE, BLUE, GREEN] and race.bets_question.horse == PURPLE
        assert not any(turn.fouls for turn in race.turns)
    assert poster_bytes(race, []) and all(export.make(journal) for export in EXPORTS.values())


def test_undo_names_the_turn_that_was_given_to_a_player():
    saw(journal := begun(), SeenTurn(1, card(RED, GREEN), table(red=3, green=1, blue=2)))
    journal.set_whose_turn("花子")
    saw(journal, SeenTurn(2, card(GREEN, RED), table(red=4, green=4, blue=4)))
    assert journal.race().undo.sentence == "Undo who plays turn 2"


@pytest.mark.slow
@pytest.mark.parametrize(("filmed", "tapped"), [(0, 3), (3, 1), (4, 2)])
def test_the_camera_takes_over_again(filmed, tapped):
    def watch(start, end):
        referee = Referee(edition, journal)
        offset = (journal.watched_until or 0) - start
        for frame in VideoFile(samples.RACE).frames(lambda time: referee.wants(time + offset), start):
            if frame.time > end:
                return
            referee.see(Frame(frame.time + offset, frame.image))

    edition, truth = default_edition(), json.loads(samples.RACE_TRUTH.read_bytes())
    journal, turns = Journal.create(edition), truth["turns"][: filmed + tapped + 2]
    if filmed:
        watch(0, turns[filmed - 1]["done_at"] + 0.5)
    else:
        journal.begin_unwatched(edition.track(truth["track"]))
    for turn in turns[filmed : filmed + tapped]:
        played, before = next(each for each in edition.cards if each.id == turn["card"]["id"]), journal.race().positions
        tap(journal, played, phantom_horse(played, before, turn["positions"]) or played.others[0])
        if turn["fouls"]:
            journal.correct(journal.race().turns[-1].key, positions=turn["positions"])
    calls = journal.race().calls
    watch(turns[filmed + tapped - 1]["done_at"] + 0.5, turns[-1]["done_at"] + 1)
    race = journal.race()
    assert [(t.card.id, t.positions) for t in race.turns] == [(t["card"]["id"], t["positions"]) for t in turns]
    assert {call.card for call in race.calls[len(calls) :]} <= {
        t["card"]["id"] for t in turns[-2:] if t["fouls"] or t["note"]
    }
    assert not race.questions

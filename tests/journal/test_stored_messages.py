"""A saved race keeps each sentence's id and values, so it is read in any language and any later wording."""

import json
import re
from string import Formatter

import pytest

from derby.journal.journal import Journal
from derby.journal.migration import _RELEASED, recognised
from derby.journal.rows import from_row, to_row
from derby.journal.summaries import summaries
from derby.language import listing, speaking, stored, translated
from derby.record.reader import import_record
from derby.record.writer import record_bytes, to_record
from derby.referee import events as ev
from derby.referee.names import seat_name
from engine import DerbyError
from engine.messages import BY_ID, N_
from tests.saved import GREEN, RED, begun, whole_race


def test_rewording_a_sentence_leaves_a_saved_race_translated_and_its_record_as_it_was(monkeypatch):
    journal = begun()
    journal.note(stored.BREAKS_OFF.format(seconds=3, length=9))
    monkeypatch.setitem(
        BY_ID,
        "breaks_off",
        N_("Another race follows at {seconds} s. `derby scan --all` referees every race in a video."),
    )
    race = Journal.open(journal.id).race()
    assert to_record(race)["notes"] == ["The video breaks off after 3 s of 9 s. The turns up to there are kept."]
    with speaking("ja"):
        assert translated(race.notes[0]) == translated(stored.ANOTHER_RACE.format(seconds=3))


def test_a_repaired_foul_is_translated_when_saved_and_when_imported():
    journal = whole_race()
    for race in (Journal.open(journal.id).race(), import_record(record_bytes(journal.race())).race()):
        (repaired,) = [foul for turn in race.turns for foul in turn.fouls if foul.corrected]
        with speaking("ja"):
            assert not re.search("[A-Za-z]", translated(repaired.reason))


def test_every_sentence_that_was_released_is_recognised():
    values = {"horse": RED, "horses": listing((RED, GREEN)), "where": stored.NINTHS[4], "why": stored.TOO_DARK}
    for id, wording in _RELEASED.items():
        filled = {name: values.get(name, 7) for _, name, _, _ in Formatter().parse(wording) if name}
        with speaking("hu"):
            assert translated(recognised("".join(N_(wording).format(**filled)))) == translated(
                BY_ID[id].format(**filled)
            )


@pytest.mark.parametrize("messages", [{"Hello": {"id": "{x:>999999999}", "values": {"x": 1}}}, {"Hello": 7}, [], None])
def test_a_message_that_is_not_known_is_read_as_its_text(messages):
    assert from_row(ev.Noted, {"text": "Hello", "messages": messages}) == ev.Noted("Hello")


def test_a_row_of_the_wrong_shape_is_refused():
    with pytest.raises(DerbyError, match="text is missing"):
        from_row(ev.Noted, json.loads(json.dumps(to_row(ev.Renamed("Sunday")))))


def test_a_seat_with_no_name_is_in_each_readers_language_and_english_in_json():
    journal = whole_race()
    journal.set_players([seat_name(1), "Player two", seat_name(3)])
    journal.close()
    race, (summary,) = Journal.open(journal.id).race(), summaries()[0]
    assert to_record(race)["players"] == ["Player 1", "Player two", "Player 3"]
    with speaking("hu"):
        for each in (race, summary):
            assert list(map(translated, (*each.players, *each.winners))) == [
                "1. játékos",
                "Player two",
                "3. játékos",
                "1. játékos",
            ]

"""Reading a race record, to judge it or to add it to the saved races."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from derby.journal.commands import names_a_horse_twice
from derby.journal.journal import Journal
from derby.journal.migration import recognised
from derby.language import N_, listing, stored
from derby.record import shape
from derby.record.writer import FORMAT, to_record
from derby.referee import events as ev
from derby.referee.names import as_spelt
from derby.referee.projection import project
from derby.referee.race import IMPORTED, Question, Race, SeenTurn
from derby.referee.seating import with_names_as_spelt
from derby.storage.checking import ShapeError, checked
from derby.storage.jsonfile import read_json
from derby.storage.lenient import tidy_keys, tidy_word
from engine import HORSES, DerbyError, Horse, HouseRules, Positions, check_bets

# Without these in the file, `derby judge` does not make them up.
_DESCRIPTIVE = ("id", "name", "created_at", "source", "edition", "track", "deck")


class RecordError(DerbyError):
    """A race record that can't be read."""


def judge(source: Path | bytes) -> tuple[Race, dict[str, Any]]:
    """The race, and its record with every verdict worked out again. Keys of the file's own are passed through."""
    given, events = _read(source)
    race = project("", events)
    if race.bets and race.bets_in_full:  # to judge a record is to ask who won
        race = replace(race, revealed=True)
    judged = {key: value for key, value in to_record(race).items() if value or key not in _DESCRIPTIVE}
    judged["turns"] = [_merged(old, new) for old, new in zip(tidy_keys(given)["turns"], judged["turns"], strict=True)]
    return race, _merged(given, judged)


def import_record(source: Path | bytes) -> Journal:
    """Save a record as a new race. It has no pictures."""
    created, *events = _read(source)[1]
    assert isinstance(created, ev.Created)
    when = created.created_at or datetime.now().astimezone().isoformat()
    journal = Journal.of([replace(created, name=created.name or IMPORTED, created_at=when), *events])
    journal.save()
    return Journal.open(journal.id)


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return new | {key: value for key, value in old.items() if tidy_word(key) not in new}


def _read(source: Path | bytes) -> tuple[dict[str, Any], list[ev.Event]]:
    name = N_("The record") if isinstance(source, bytes) else str(source)
    given = read_json(source, name)
    try:
        version = checked(shape.Version, given).format
        if version > FORMAT:
            sentence = N_("it is in format {format}, newer than this Derby Referee reads ({known}); update it")
            raise ShapeError(sentence.format(format=version, known=FORMAT))
        if version < FORMAT:
            raise ShapeError(N_("there is no format {format}").format(format=version))
        return given, _events(checked(shape.Record, given))
    except DerbyError as error:
        raise RecordError(N_("{what} is not a usable race record: {cause}.").format(what=name, cause=error)) from None


def _events(record: shape.Record) -> list[ev.Event]:
    finish, rules, players = record.finish, HouseRules(**dict(record.house_rules)), record.players
    bets = with_names_as_spelt((bet.value for bet in record.bets), players)
    check_bets(bets, len(players), rules)
    _check(record.start, record.start_ranking, finish, N_("the start"))
    deck = tuple(card.value for card in record.deck)
    events: list[ev.Event] = [
        ev.Created(record.name, record.created_at, record.edition, deck, players, rules, record.source, record.colours),
        ev.Began(record.track, finish, record.start, record.start_ranking),
        ev.BetsShown(bets, record.revealed, record.bets_in_full),
        *(ev.Called(0, call.value) for call in record.calls),
    ]
    # Earlier versions let such a bet be entered, so their records must still open.
    notes = [stored.HORSE_BET_TWICE.format(player=bet.player) for bet in bets if names_a_horse_twice(bet)]
    before = record.start
    for number, turn in enumerate(record.turns, 1):
        events.append(_imported(number, turn, record))
        unlisted = [h for h in HORSES if before[h] < finish == turn.positions[h] and h not in turn.finished]
        if len(unlisted) > 1 and not turn.edited:
            notes.append(stored.ORDER_ASSUMED.format(turn=number, horses=listing(unlisted, ",")))
        before = turn.positions
    events += map(
        ev.Noted, [*map(recognised, record.notes), *(note for note in dict.fromkeys(notes) if note not in record.notes)]
    )
    events += [ev.ResultGiven(record.result, label="Result entered")] * bool(record.result)
    return [*events, *([ev.EndedEarly(label="Race ended early")] if record.ended_early else [])]


def _check(positions: Positions, finished: tuple[Horse, ...], finish: int, where: str) -> None:
    for horse in HORSES:
        if horse not in positions:
            sentence = N_("{where} has no position for {horse}")
        elif not 0 <= positions[horse] <= finish:
            sentence = N_("{where} has {horse} on {space}, but the spaces run from 0 to {finish}")
        elif horse in finished and positions[horse] < finish:
            sentence = N_("{where} has {horse} finished, yet on {space} of {finish}")
        else:
            continue
        raise ShapeError(sentence.format(where=where, horse=horse, space=positions.get(horse), finish=finish))


def _imported(number: int, turn: shape.Turn, record: shape.Record) -> ev.Imported:
    where = N_("turn {turn}").format(turn=number)
    _check(turn.positions, turn.finished, record.finish, where)
    card = turn.card.value if turn.card else None
    question = turn.question.value if turn.question else None
    if turn.unsure and card and not question and not turn.waits_for:
        question = Question("card", stored.UNSURE_TURN, cards=(card,))
    repaired = tuple(foul.value for foul in turn.fouls)
    seen = stands = SeenTurn(
        number,
        card,
        turn.positions,
        turn.finished,
        turn.open,
        repaired,
        question,
        turn.played_at,
        turn.decided_at,
        turn.card_inferred,
    )
    if camera := turn.seen:
        _check(camera.positions, (), record.finish, N_("{place}: {error}").format(place=where, error="seen"))
        seen_card = camera.card.value if camera.card else None
        seen = replace(stands, card=seen_card, positions=camera.positions, finished=camera.finished)
    player = as_spelt(str(turn.player), record.players) if turn.player_given else None
    if turn.player_given and not player:
        raise ShapeError(N_("{where} is given to somebody who is not among the players").format(where=where))
    filmed = None if turn.inserted else seen
    return ev.Imported(stands, filmed, turn.edited, turn.placed, turn.let_stand, player, turn.tapped)

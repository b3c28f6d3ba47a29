"""Reading a race record, to judge it or to add it to the saved races."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from engine import (
    DEFAULT_RULES,
    HORSES,
    Bet,
    Card,
    DerbyError,
    Foul,
    Horse,
    HouseRules,
    Positions,
    at_the_start,
    check_bets,
)
from referee.codec import ShapeError, from_json, tidy_keys
from referee.journal import events as ev
from referee.journal.journal import Journal
from referee.journal.projection import project
from referee.race import Call, Question, Race, SeenTurn
from referee.record.writer import FORMAT, to_record
from storage.jsonfile import read_json

MAX_TURNS = 1000  # a race has about 25
MAX_FINISH = 1000
MAX_LIST = 1000  # players, bets, notes or cards in the deck
# Without these in the file, `derby judge` does not make them up.
_DESCRIPTIVE = ("id", "name", "created_at", "source", "edition", "track", "deck")


class RecordError(DerbyError):
    """A race record that can't be read."""


@dataclass(frozen=True)
class _RaceSoFar:
    positions: Positions
    card: Card | None = None
    finished: tuple[Horse, ...] = ()


@dataclass(frozen=True)
class _Turn(_RaceSoFar):
    let_stand: bool = False
    unsure: bool = False
    question: Question | None = None
    waits_for: int | None = None
    open: bool = False
    edited: bool = False
    inserted: bool = False
    placed: tuple[Horse, ...] = ()
    seen: _RaceSoFar | None = None
    played_at: float = 0.0
    decided_at: float = 0.0


@dataclass(frozen=True)
class _Record:
    finish: int
    turns: tuple[_Turn, ...]
    name: str = ""
    created_at: str = ""
    source: str = ""
    edition: str = ""
    track: str = ""
    players: tuple[str, ...] = ()
    house_rules: HouseRules = DEFAULT_RULES
    start: Positions = field(default_factory=at_the_start)
    start_ranking: tuple[Horse, ...] = ()
    ended_early: bool = False
    bets: tuple[Bet, ...] = ()
    notes: tuple[str, ...] = ()
    deck: tuple[Card, ...] = ()
    calls: tuple[Call, ...] = ()


def judge(source: Path | bytes) -> tuple[Race, dict[str, Any]]:
    """The race, and its record with every verdict worked out again. Keys of the file's own are passed through."""
    given, events = _read(source)
    race = project("", events)
    judged = {key: value for key, value in to_record(race).items() if value or key not in _DESCRIPTIVE}
    judged["turns"] = [_merged(old, new) for old, new in zip(given["turns"], judged["turns"], strict=True)]
    return race, _merged(given, judged)


def import_record(source: Path | bytes) -> Journal:
    """Save a record as a new race. It has no pictures."""
    created, *events = _read(source)[1]
    assert isinstance(created, ev.Created)
    when = created.created_at or datetime.now().astimezone().isoformat()
    journal = Journal.of([replace(created, name=created.name or "Imported race", created_at=when), *events])
    journal.save()
    return journal


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return new | {key: value for key, value in old.items() if key.strip().lower() not in new}


def _read(source: Path | bytes) -> tuple[dict[str, Any], list[ev.Event]]:
    name = "The record" if isinstance(source, bytes) else str(source)
    given = read_json(source, name)
    try:
        if not isinstance(given, dict):
            raise ShapeError("it should be one JSON object")
        tidy = tidy_keys(given)
        version = from_json(int, tidy.get("format", FORMAT), "format")
        if version != FORMAT:
            newer = f"it is in format {version}, newer than this Derby Referee reads ({FORMAT}); update it"
            raise ShapeError(newer if version > FORMAT else f"there is no format {version}")
        for key in ("turns", "players", "bets", "notes", "deck", "calls"):
            limit = MAX_TURNS if key == "turns" else MAX_LIST
            if isinstance(tidy.get(key), list) and len(tidy[key]) > limit:
                raise ShapeError(f"{key} has more than the limit of {limit} entries")
        return given | {"turns": tidy.get("turns")}, _events(from_json(_Record, given), tidy["turns"])
    except DerbyError as error:
        raise RecordError(f"{name} is not a usable race record: {error}.") from None


def _events(record: _Record, raw_turns: list[dict[str, Any]]) -> list[ev.Event]:
    finish, rules = record.finish, record.house_rules
    if not 1 <= finish <= MAX_FINISH:
        raise ShapeError(f"finish should be from 1 to {MAX_FINISH}, not {finish}")
    check_bets(record.bets, len(record.players), rules)
    _check(_RaceSoFar(record.start, None, record.start_ranking), finish, "start")
    events: list[ev.Event] = [
        ev.Created(record.name, record.created_at, record.edition, record.deck, record.players, rules, record.source),
        ev.Began(record.track, finish, record.start, record.start_ranking),
        ev.BetsShown(record.bets),
        *map(ev.Noted, record.notes),
        *(ev.Called(0, call) for call in record.calls),
    ]
    before = record.start
    for number, (turn, raw) in enumerate(zip(record.turns, raw_turns, strict=True), 1):
        _check(turn, finish, f"turn {number}")
        events.append(_imported(number, turn, _corrected(tidy_keys(raw).get("fouls")), finish))
        unlisted = [h for h in HORSES if before[h] < finish == turn.positions[h] and h not in turn.finished]
        if len(unlisted) > 1 and not turn.edited:
            events.append(ev.Noted(f"Turn {number} gives no finishing order, so it is taken as {', '.join(unlisted)}."))
        before = turn.positions
    return [*events, *([ev.EndedEarly(label="Race ended early")] if record.ended_early else [])]


def _check(table: _RaceSoFar, finish: int, where: str) -> None:
    for horse in HORSES:
        if horse not in table.positions:
            raise ShapeError(f"{where} has no position for {horse}")
        if not 0 <= table.positions[horse] <= finish:
            raise ShapeError(f"{where} has {horse} on {table.positions[horse]}, but the spaces run from 0 to {finish}")
        if horse in table.finished and table.positions[horse] < finish:
            raise ShapeError(f"{where} has {horse} finished, yet on {table.positions[horse]} of {finish}")


def _imported(number: int, turn: _Turn, corrected: tuple[Foul, ...], finish: int) -> ev.Imported:
    question = turn.question
    if turn.unsure and turn.card and not question and not turn.waits_for:
        question = Question("card", "The referee could not see this turn well. Is it right?", cards=(turn.card,))
    stands = SeenTurn(
        number,
        turn.card,
        turn.positions,
        turn.finished,
        turn.open,
        corrected,
        question,
        turn.played_at,
        turn.decided_at,
    )
    seen = stands
    if turn.seen:
        _check(_RaceSoFar(turn.seen.positions), finish, f"turn {number}: seen")
        seen = replace(stands, card=turn.seen.card, positions=turn.seen.positions, finished=turn.seen.finished)
    return ev.Imported(stands, None if turn.inserted else seen, turn.edited, turn.placed, turn.let_stand)


def _corrected(fouls: Any) -> tuple[Foul, ...]:
    """A repaired foul leaves no trace in the positions, so it is kept. All else under `fouls` is worked out again."""
    kept = []
    for given in fouls if isinstance(fouls, list) else []:
        with suppress(ShapeError):  # such as another referee's own kind of foul
            filled = {"reason": "", "repair": "", **tidy_keys(given)} if isinstance(given, dict) else given
            foul = from_json(Foul, filled)
            if foul.corrected:
                kept.append(replace(foul, reason=foul.reason or f"{foul.kind.label}."))
    return tuple(kept)

"""A race as its JSON record."""

import json
from typing import Any

from derby.referee.race import Race, Turn
from engine import Foul

FORMAT = 1


def to_record(race: Race) -> dict[str, Any]:
    from pydantic_core import to_jsonable_python  # slow to import, and listing races needs none of it

    return to_jsonable_python(
        {
            "format": FORMAT,
            "id": race.id,
            "name": race.name,
            "created_at": race.created_at,
            "source": race.source,
            "edition": race.edition,
            "track": race.track,
            "finish": race.finish,
            "players": race.players,
            "colours": [race.colours.get(player, ()) for player in race.players],
            "house_rules": race.rules,
            "start": race.start,
            "start_ranking": race.start_ranking,
            "turns": [_turn(turn) for turn in race.turns],
            "ranking": race.ranking,
            "over": race.over,
            "ended_early": race.ended_early,
            "result": race.result if race.ended_early and race.result else (),
            "places": race.places,
            "bets": race.bets,
            "bets_in_full": race.bets_in_full,
            "revealed": race.revealed,
            "fates": [{"player": fate.bet.player, "won": fate.won, "reason": fate.sentence} for fate in race.fates],
            "winners": race.winners,
            "calls": race.calls,
            "notes": race.notes,
            "deck": race.deck,
        },
        fallback=lambda number: number.item(),  # NumPy's
    )


def record_bytes(race: Race) -> bytes:
    return json.dumps(to_record(race), indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"


def _foul(foul: Foul) -> dict[str, Any]:
    return vars(foul) | {name: [target._asdict() for target in getattr(foul, name)] for name in ("targets", "choices")}


def _turn(turn: Turn) -> dict[str, Any]:
    seen = turn.seen
    differs = seen and (seen.card, seen.positions, seen.finished) != (turn.card, turn.positions, turn.finished)
    return {
        "player": turn.player,
        "player_given": turn.player_given,
        "card": turn.card,
        "card_inferred": turn.card_inferred,
        "positions": turn.positions,
        "finished": turn.finished,
        "fouls": list(map(_foul, turn.fouls)),
        "let_stand": turn.let_stand,
        "unsure": turn.unsure,
        "question": turn.question,
        "waits_for": turn.waits_for,
        "open": turn.open,
        "edited": turn.edited,
        "inserted": seen is None,
        "tapped": turn.tapped,
        "placed": turn.placed,
        "seen": {"card": seen.card, "positions": seen.positions, "finished": seen.finished}
        if seen and differs
        else None,
        "played_at": turn.played_at,
        "decided_at": turn.decided_at,
    }

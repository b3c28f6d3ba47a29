"""What lists and scores need to know of a race. It is kept in the race's file, so that a season is quick to read."""

import json
import zlib
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from derby.referee.names import seat_or_name
from derby.referee.race import DEMO, IMPORTED, Race, count_fouls
from engine import HORSES, Horse

FORMAT = 4  # raise it when a field or the judging changes: a summary in another format is worked out again

TELLING_TURNS = 5  # two races begin with so many of the same cards once in 17 million times


class Part(NamedTuple):
    """One player's part in one race."""

    player: str
    right_guesses: int
    fouls: int  # that stood
    repaired: int


@dataclass(frozen=True)
class Summary:
    id: str
    name: str
    named: bool
    created_at: str
    demo: bool
    edition: str
    track: str
    turns: int
    fouls: int  # that stood
    repaired: int
    unsure: int
    over: bool
    ended_early: bool
    revealed: bool
    settled: bool
    places: dict[Horse, int]  # best first. Until the race is over, only of the horses that have finished
    winners: tuple[str, ...]
    parts: tuple[Part, ...]
    bets_in_full: bool
    play: int  # the same for two saved races that are one and the same, imported or watched twice
    file: str = ""  # its name without the ending, if it was copied in under one of somebody's own
    copy: bool = False  # of another saved race, so that scores leave it out

    @classmethod
    def of(cls, race: Race) -> "Summary":
        fouls, repaired = count_fouls(race.turns)
        return cls(
            id=race.id,
            name=race.name,
            named=race.named,
            created_at=race.created_at,
            demo=race.source == DEMO,
            edition=race.edition,
            track=race.track,
            turns=len(race.turns),
            fouls=fouls,
            repaired=repaired,
            unsure=sum(turn.unsure for turn in race.turns),
            over=race.over,
            ended_early=race.ended_early,
            revealed=race.revealed,
            settled=race.settled,
            places=race.decided_places,
            winners=race.winners,
            parts=tuple(_part(race, player) for player in race.bettors),
            bets_in_full=race.bets_in_full,
            play=_play(race),
        )

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(part.player for part in self.parts)

    @property
    def ranking(self) -> tuple[Horse, ...]:
        return tuple(self.places)

    @property
    def awaits_bets(self) -> bool:
        return self.over and not self.revealed

    @cached_property
    def began(self) -> datetime | None:
        """By the clock at the table. None if an imported record gave something else than a date."""
        try:
            began = datetime.fromisoformat(self.created_at).replace(tzinfo=None)
        except ValueError:
            return None
        return began if began.year > 1 else None  # the year 1 is how some programs write "no date"

    def as_text(self) -> str:
        return json.dumps({"format": FORMAT} | {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def from_text(cls, text: str, race_id: str) -> "Summary | None":
        """None if it is of no use, and must be worked out again. The id is the file's, which may have been copied."""
        try:
            kept = json.loads(text)
            if kept.pop("format") != FORMAT:
                return None
            places = {Horse(horse): place for horse, place in kept["places"].items()}
            parts = tuple(Part(seat_or_name(player), *counts) for player, *counts in kept["parts"])
            winners = tuple(map(seat_or_name, kept["winners"]))
            return cls(**kept | {"id": race_id, "places": places, "winners": winners, "parts": parts})
        except (AttributeError, KeyError, TypeError, ValueError):
            return None


def _play(race: Race) -> int:
    turns = [(str(turn.card), *map(turn.positions.get, HORSES)) for turn in race.turns]
    if len(turns) >= TELLING_TURNS:
        return zlib.crc32(repr(turns[:TELLING_TURNS]).encode())
    filmed = [round(turn.played_at) for turn in race.turns if turn.played_at]
    same_file = race.name == IMPORTED or (filmed and (race.source == DEMO or "." in race.source))
    return zlib.crc32(repr((turns, race.source, filmed) if same_file else race.id).encode(errors="replace"))


def _part(race: Race, player: str) -> Part:
    picks = [pick for fate in race.fates if fate.bet.player == player for pick in enumerate(fate.bet.picks, 1)]
    right = sum(race.places[horse] == place for place, horse in picks if horse)
    return Part(player, right, *count_fouls(turn for turn in race.turns if turn.player == player))

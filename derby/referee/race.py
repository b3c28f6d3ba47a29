"""A turn as the camera saw it, and turns and races as they stand once people's corrections are taken in."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import permutations
from typing import Literal

from derby.language import N_, listing, stored
from derby.referee.colours import Colours
from derby.referee.short_bets import BetsQuestion
from engine import (
    DECK_SIZE,
    HORSES,
    Bet,
    BetFate,
    Card,
    Foul,
    FoulKind,
    Horse,
    HouseRules,
    Owed,
    Positions,
    settle_bets,
    standings,
    turns_in_a_deal,
    winners,
)

DEMO = N_("The demo race")  # the source of the sample race, which is nobody's own
TABLE_TEST = "The table test"  # the source of a race that only tries the table, and is not kept
IMPORTED = "Imported race"  # the name of a race whose record gave none
READING_S = 6.0  # for which a foul stays on show at least
MOST_ORDERS = 6  # offered as answers: all those of three horses, the most that a card can move

Verdict = Literal["legal", "foul", "corrected", "inferred", "unsure", "playing"]


@dataclass(frozen=True)
class Question:
    """What the referee asks instead of ruling, with the likely answers, best first."""

    kind: Literal["card", "position", "order"]
    text: str
    horse: Horse | None = None
    cards: tuple[Card, ...] = ()
    spaces: tuple[int, ...] = ()
    orders: tuple[tuple[Horse, ...], ...] = ()


def about_the_order(finished: tuple[Horse, ...]) -> Question:
    text = stored.WHICH_ORDER.format(horses=listing(finished))
    return Question("order", text, orders=tuple(permutations(finished))[:MOST_ORDERS])


def same_values(one: Card, other: Card) -> bool:
    """Whichever horse is on the left, they make the same moves."""
    return one.phantom == other.phantom and set(one.printed) == set(other.printed)


def phantom_horse(card: Card, before: Positions, after: Positions) -> Horse | None:
    """Of a fair turn."""
    return next((horse for horse in card.others if after[horse] != before[horse]), None)


def default_name(created: datetime) -> str:
    """What a race is called until people name it."""
    return f"Race of {created.day} {created:%B %Y, %H:%M}"


@dataclass(frozen=True)
class Undo:
    """What an undo would take back."""

    step: int  # tells it from every other, so that an undo that comes twice takes back one thing
    sentence: str
    of_bets: bool  # or of who is playing, rather than of a turn


@dataclass(frozen=True)
class Call:
    """An accusation that the players were shown, whether or not it was withdrawn."""

    at: float
    card: str | None  # the id of the accused turn's card
    kind: FoulKind
    horse: Horse | None = None


@dataclass(frozen=True)
class SeenTurn:
    """What the camera saw. It is journalled again under the same key whenever it changes, and the last one counts."""

    key: int  # 0 or more; turns stand in the order of their keys
    card: Card | None
    positions: Positions
    finished: tuple[Horse, ...] = ()
    open: bool = False  # still being played, so a shortfall is no foul yet
    corrected: tuple[Foul, ...] = ()  # called, and then repaired
    question: Question | None = None
    played_at: float = 0
    decided_at: float = 0
    card_inferred: bool = False  # the card was not read, but worked out from the moves


@dataclass(frozen=True)
class Turn:
    key: int  # names the turn for good; negative if a person inserted it
    number: int  # from 1; it changes when an earlier turn is inserted or removed
    player: str | None
    card: Card | None
    before: Positions
    positions: Positions
    finish: int  # the track's
    finished: tuple[Horse, ...]
    ranking: tuple[Horse, ...]  # of the whole race, after this turn
    fouls: tuple[Foul, ...]  # the corrected ones, then those that stand
    open: bool
    owed: Owed
    question: Question | None  # not yet answered
    waits_for: int | None  # the number of an earlier turn whose question decides this one's verdict
    let_stand: bool  # the players have accepted every foul that stands
    edited: bool
    placed: tuple[Horse, ...]  # the horses whose space a person gave
    seen: SeenTurn | None  # None if a person inserted it
    played_at: float
    decided_at: float
    player_given: bool = False  # people said who played it, so the order of play went on from there
    card_inferred: bool = False
    called_at: float | None = None  # when a foul of it was last called
    tapped: bool = False  # nobody filmed it, so it has no fouls

    @property
    def unsure(self) -> bool:
        return self.question is not None or self.waits_for is not None

    @property
    def standing(self) -> tuple[Foul, ...]:
        return tuple(foul for foul in self.fouls if not foul.corrected)

    @property
    def moves(self) -> dict[Horse, int]:
        """The net change of each horse that moved."""
        return {horse: steps for horse in HORSES if (steps := self.positions[horse] - self.before[horse])}

    @property
    def verdict(self) -> Verdict:
        if self.unsure:
            return "unsure"
        if self.standing:
            return "foul"
        if self.open and (self.owed or self.card is None):
            return "playing"
        return "corrected" if self.fouls else "inferred" if self.card_inferred else "legal"

    @property
    def complete(self) -> bool:
        """Nothing more is expected of this turn: no move is owed and no repair is awaited."""
        if self.tapped:
            return not self.open
        return not self.open or (self.card is not None and not self.owed and (self.let_stand or not self.standing))


def count_fouls(turns: Iterable[Turn]) -> tuple[int, int]:
    """Those that stand, and those that were repaired."""
    repaired = [foul.corrected for turn in turns for foul in turn.fouls]
    return repaired.count(False), repaired.count(True)


@dataclass(frozen=True)
class Race:
    id: str
    name: str
    created_at: str  # ISO 8601, in the local time of the table
    source: str
    edition: str
    deck: tuple[Card, ...]
    track: str  # empty, and `finish` 0, until the board has been found
    finish: int
    start: Positions
    start_ranking: tuple[Horse, ...]  # horses that had finished before watching began
    players: tuple[str, ...]
    rules: HouseRules
    turns: tuple[Turn, ...]
    bets: tuple[Bet, ...]
    ended_early: bool  # the players stopped, so the rest rank by position
    notes: tuple[str, ...]
    trouble: str | None = None  # why the newest events are not yet on the disk
    calls: tuple[Call, ...] = ()
    undo: Undo | None = None
    next_player: str | None = None  # of the turn after the last
    bet_numbers: tuple[int, ...] = ()  # for each of `bets`, which of its player's bets it is, from 0
    revealed: bool = True  # the bets are all in, and the winner may be announced
    lined_up: bool = False  # the horses went back to their stalls, which ends a race for good
    result: tuple[Horse, ...] | None = None  # the first horses, if people entered them or are doing so
    colours: Colours = field(default_factory=dict)
    bets_in_full: bool = True  # or else only the cards that decide the winner are known
    bets_question: BetsQuestion | None = None

    @property
    def named(self) -> bool:
        """People gave it its name."""
        with suppress(ValueError):
            if self.name == default_name(datetime.fromisoformat(self.created_at)):
                return False
        return self.name not in ("", IMPORTED)

    @property
    def begun(self) -> bool:
        return self.finish > 0

    @property
    def positions(self) -> Positions:
        return self.turns[-1].positions if self.turns else self.start

    @property
    def ranking(self) -> tuple[Horse, ...]:
        """The horses that have finished, first place first."""
        return self.turns[-1].ranking if self.turns else self.start_ranking

    @property
    def places(self) -> dict[Horse, int]:
        """Every horse's place as things stand, best first."""
        given = self.result if self.result and self.ended_early else ()
        return standings(tuple(dict.fromkeys((*given, *self.ranking))), self.positions)

    @property
    def decided_places(self) -> dict[Horse, int]:
        """Those of `places` that are final: until the race is over, only the finished horses'."""
        return {horse: place for horse, place in self.places.items() if self.over or horse in self.ranking}

    @property
    def turns_in_a_deal(self) -> int:
        return turns_in_a_deal(len(self.players), len(self.deck) or DECK_SIZE)

    @property
    def cards_ran_out(self) -> bool:
        """The last turn used the last card of a deal. It can't be known if watching began mid-race."""
        if not self.turns or any(self.start.values()) or not self.turns_in_a_deal:
            return False
        return len(self.turns) % self.turns_in_a_deal == 0 and self.turns[-1].complete

    @property
    def over(self) -> bool:
        if self.ended_early or self.lined_up or (self.rules.rank_when_cards_run_out and self.cards_ran_out):
            return True
        return len(self.ranking) == len(HORSES) and (not self.turns or self.turns[-1].complete)

    @property
    def stopped(self) -> bool:
        """It is over, and no repair can reopen it."""
        return self.lined_up or (self.over and len(self.ranking) < len(HORSES))

    @property
    def whose_turn(self) -> str | None:
        playing = bool(self.turns) and not self.turns[-1].complete
        return self.turns[-1].player if playing else self.next_player

    @property
    def next_players(self) -> tuple[str, ...]:
        """The order of play in the race after this: the same seats, with the next player starting."""
        starter = self.turns[0].player if self.turns else self.next_player
        seat = self.players.index(starter) + 1 if starter in self.players else 0
        return self.players[seat:] + self.players[:seat]

    @property
    def can_reopen(self) -> bool:
        return self.ended_early and not self.lined_up

    @property
    def questions(self) -> tuple[Turn, ...]:
        """The turns with a question not yet answered."""
        return tuple(turn for turn in self.turns if turn.question)

    @property
    def fates(self) -> tuple[BetFate, ...]:
        """Nobody is announced until the race is over and the winner is revealed."""
        return settle_bets(self.bets, self.places, self.rules) if self.over and self.revealed else ()

    @property
    def settled(self) -> bool:
        """Who won the bets is known, even if it is nobody."""
        return self.over and self.revealed and (bool(self.bets) or not self.bets_in_full)

    @property
    def awaits_bets(self) -> bool:
        return self.over and not self.revealed

    @property
    def bettors(self) -> tuple[str, ...]:
        """The players, then anyone else who has a bet."""
        return tuple(dict.fromkeys((*self.players, *(bet.player for bet in self.bets))))

    @property
    def winners(self) -> tuple[str, ...]:
        return winners(self.fates)

    def queued_foul(self, time: float) -> Turn | None:
        """Fouls are shown in the order of their calls, each for long enough to be read."""
        shown_until = -math.inf
        for called_at, number in sorted((t.called_at, t.number) for t in self.turns if t.called_at is not None):
            turn, shown_until = self.turns[number - 1], max(shown_until, called_at) + READING_S
            if time < shown_until and turn.standing and not turn.let_stand:
                return turn
        return None

    def bet(self, player: str, number: int) -> Bet:
        """It names no horse if the player has not made that bet."""
        numbered = zip(self.bets, self.bet_numbers, strict=True)
        return next((bet for bet, its in numbered if (bet.player, its) == (player, number)), Bet(player))

    def turn(self, key: int) -> Turn | None:
        return next((turn for turn in self.turns if turn.key == key), None)

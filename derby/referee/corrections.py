"""Sorts a journal's events by the turn that they are about. Nothing is judged here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from derby.language import N_
from derby.referee import events as ev
from derby.referee.names import seat_or_name
from derby.referee.race import Call, Question, SeenTurn, Undo, same_values
from derby.referee.seating import Seating
from derby.referee.short_bets import PLACES_BET_ON
from engine import Card, Horse, at_the_start


@dataclass
class Entry:
    """All that the camera and the players have said of one turn."""

    key: int
    seen: SeenTurn | None = None
    card: Card | None = None
    placed: dict[Horse, int] = field(default_factory=dict)
    order: tuple[Horse, ...] = ()
    confirmed: list[Question] = field(default_factory=list)
    imported: ev.Imported | None = None
    tapped: bool = False
    phantom: ev.PhantomGiven | None = None
    withdrawn: bool = False
    removed: bool = False
    player: str | None = None  # if people said who played it
    called_at: float | None = None  # when a foul of it was last called
    repaired_as_seen: set[ev.FoulRef] = field(default_factory=set)  # struck out only while it has another card
    followers: list["Entry"] = field(default_factory=list)  # inserted straight after it, in order

    @property
    def corrected(self) -> bool:
        return bool(self.card or self.placed or self.order)

    @property
    def counts(self) -> bool:
        return not self.removed and not self.withdrawn

    def see(self, turn: SeenTurn) -> None:
        if self.seen and self.seen.open:
            # Play goes on in an open turn, so a person's word on a horse holds only until it is seen to move again.
            was = self.seen.positions
            self.placed = {h: space for h, space in self.placed.items() if turn.positions[h] in (was[h], space)}
        self.seen, self.withdrawn = turn, False


class EventIndex:
    def __init__(self, events: Iterable[ev.Event]) -> None:
        self.created = ev.Created("", "", "")
        self.began = ev.Began("", 0, at_the_start())
        self.name = ""
        self.start_placed: dict[Horse, int] = {}
        self.notes: list[str] = []
        self.seating = Seating(self.created)
        self.next_player: str | None = None  # if people said who plays the turn to come
        self._named_ahead: int | None = None  # the turn that it then turned out to be
        self.ended_early = self.lined_up = False
        self.result: tuple[Horse, ...] | None = None  # if people are entering it
        self.let_stand: set[ev.FoulRef] = set()
        self.misread: set[ev.FoulRef] = set()
        self.said_at = 0.0  # the race's clock at the latest correction
        self.calls: list[Call] = []
        self.answered: set[int] = set()  # turns whose finishing order was given, or that were confirmed as seen
        self.removed: dict[int, float] = {}  # the camera's turns that people removed, and when each was played
        self.keys: set[int] = set()  # all that were ever given out
        self._entries: dict[int, Entry] = {}
        self._first: list[Entry] = []  # inserted before the camera's first turn
        held = in_force(events)
        for event in held.values():
            self.take(event)
        last = _latest_step(held, skips_ending=True)
        self._last_step = None if last is None else (last, held[last])

    def entries(self) -> Iterator[Entry]:
        """All the turns in order, even those that don't count: an inserted turn keeps its place after one of those."""
        camera = [entry for key, entry in sorted(self._entries.items()) if key >= 0]
        stack = [*self._first, *camera][::-1]
        while stack:
            entry = stack.pop()
            stack += entry.followers[::-1]
            yield entry

    @property
    def undo(self) -> Undo | None:
        if self._last_step is None:
            return None
        step, event = self._last_step
        assert isinstance(event, ev.Step)
        key = event.calls[0].key if isinstance(event, ev.LetStand) and event.calls else getattr(event, "key", None)
        key = self._named_ahead if isinstance(event, ev.PlayerNamed) and key is None else key
        earlier = takewhile(lambda entry: entry.key != key, self.entries())
        player = event.bet.player if isinstance(event, ev.BetPlaced) else ""
        number = 1 + sum(each.counts for each in earlier)
        of_bets = isinstance(event, ev.BetPlaced | ev.CardsFound | ev.Revealed | ev.Seated)
        return Undo(step, _undo_sentence(event).format(number=number, player=seat_or_name(player)), of_bets)

    def take(self, event: ev.Event) -> None:
        if isinstance(event, ev.Correction):
            self.said_at = event.at
            if isinstance(event, ev.TurnCorrected) and event.key in self._entries:
                self._note_card(self._entries[event.key], event)
            else:
                self.misread.update(event.misread)
        match event:
            case ev.Created():
                self.created, self.name, self.seating = event, event.name, Seating(event)
            case ev.Began():
                self.began = event
            case ev.Saw(turn):
                if self.next_player and turn.key > max(self.keys, default=-1):
                    self._entries[turn.key] = self._next_entry(turn.key)
                self._entries.setdefault(turn.key, Entry(turn.key)).see(turn)
                self.keys.add(turn.key)
            case ev.Called(key, call):
                self.calls.append(call)
                if key in self._entries:
                    self._entries[key].called_at = call.at
            case ev.Imported(turn):
                self._entries[turn.key] = Entry(
                    turn.key, turn, imported=event, player=event.player, tapped=event.tapped
                )
                self.keys.add(turn.key)
            case ev.Withdrew(key) if key in self._entries:
                self._entries[key].withdrawn = True
            case ev.Noted(text):
                self.notes.append(text)
            case ev.Renamed(name):
                self.name = name
            case ev.BetsShown(bets, revealed, in_full):
                self.seating.show(bets, in_full)
                self.seating.revealed = bool(bets) if revealed is None else revealed
            case ev.BetPlaced(bet, number):
                self.seating.place(bet, number)
            case ev.CardsFound():
                self.seating.find(event)
            case ev.Revealed():
                self.seating.revealed = True
            case ev.ResultGiven(order):
                self.result = order
                self.ended_early |= len(order) >= len(PLACES_BET_ON)
            case ev.Seated(players):
                names = self.seating.seat(players)
                self.next_player = names.get(self.next_player or "")
                for entry in self._entries.values():
                    entry.player = names.get(entry.player or "")
            case ev.PlayerNamed(player, None):
                self.next_player, self._named_ahead = player, None
            case ev.PlayerNamed(player, int(key)) if key in self._entries:
                self._entries[key].player = player
            case ev.TurnCorrected() if event.key in self._entries:
                entry = self._entries[event.key]
                entry.card = event.card or entry.card
                entry.placed.update(event.positions)
                entry.order = event.order or entry.order
                entry.confirmed += [event.confirmed] if event.confirmed else []
                self.answered |= {event.key} if event.confirmed or event.order else set()
            case ev.StartCorrected(positions):
                self.start_placed.update(positions)
            case ev.LetStand(calls):
                self.let_stand.update(calls)
            case ev.Inserted(key, after, card, positions, order):
                tapped = isinstance(event, ev.Tapped)
                entry = self._entries[key] = self._next_entry(key) if tapped else Entry(key)
                entry.card, entry.placed, entry.order, entry.tapped = card, dict(positions), order, tapped
                (self._entries[after].followers if after in self._entries else self._first).insert(0, entry)
            case ev.PhantomGiven(key) if key in self._entries:
                self._entries[key].phantom = event
            case ev.Removed(key) if key in self._entries:
                self._entries[key].removed = True
                self.removed |= {key: seen.played_at} if (seen := self._entries[key].seen) else {}
            case ev.EndedEarly():
                self.ended_early = True
            case ev.Reopened():
                self.ended_early, self.result = False, None
            case ev.LinedUp():
                self.lined_up = True

    def _next_entry(self, key: int) -> Entry:
        player, self.next_player = self.next_player, None
        self._named_ahead = key if player else self._named_ahead
        return Entry(key, player=player)

    def _note_card(self, entry: Entry, event: ev.TurnCorrected) -> None:
        """Another card strikes out a turn's repaired fouls. Its own card, given back, brings them back."""
        seen = entry.seen
        if not (seen and seen.card and event.card):
            self.misread.update(event.misread)
        elif same_values(seen.card, event.card):
            self.misread = (self.misread | set(event.misread)) - entry.repaired_as_seen
            entry.repaired_as_seen = set()
        else:
            if entry.card is None or same_values(entry.card, seen.card):
                entry.repaired_as_seen = {ev.FoulRef.of(entry.key, foul) for foul in seen.corrected} - self.misread
            self.misread.update(event.misread)


def in_force(events: Iterable[ev.Event]) -> dict[int, ev.Event]:
    """Those that were not undone, by their place in the journal."""
    held: dict[int, ev.Event] = {}
    for place, event in enumerate(events):
        if isinstance(event, ev.Undid):
            if (last := _latest_step(held, event.skips_ending)) is not None:
                held = {
                    at: each
                    for at, each in held.items()
                    if at < last or (at > last and not (event.rewinds and isinstance(each, ev.Ruling)))
                }
            continue
        if isinstance(event, ev.Reopened):  # the bets are face down again
            held = {earlier: each for earlier, each in held.items() if not isinstance(each, ev.Revealed)}
        held[place] = event
    return held


def _latest_step(held: dict[int, ev.Event], skips_ending: bool) -> int | None:
    steps = (place for place in reversed(held) if isinstance(held[place], ev.Step))
    return next((place for place in steps if not (skips_ending and isinstance(held[place], ev.EndedEarly))), None)


def _undo_sentence(step: ev.Step) -> str:
    match step:
        case ev.TurnCorrected() if step.confirmed:
            return N_("Undo the answer on turn {number}")
        case ev.TurnCorrected(card=Card()) | ev.Tapped():
            return N_("Undo the card of turn {number}")
        case ev.PhantomGiven():
            return N_("Undo the phantom of turn {number}")
        case ev.ResultGiven():
            return N_("Undo the last change to the result")
        case ev.CardsFound():
            return N_("Undo the last answer about the bets")
        case ev.StartCorrected():
            return N_("Undo the starting positions")
        case ev.LetStand():
            return N_("Undo letting the foul of turn {number} stand")
        case ev.Inserted():
            return N_("Undo inserting turn {number}")
        case ev.Removed():
            return N_("Undo removing turn {number}")
        case ev.Seated():
            return N_("Undo the change of players")
        case ev.PlayerNamed():
            return N_("Undo who plays turn {number}")
        case ev.BetPlaced():
            return N_("Undo the change to {player}'s bet")
        case ev.Revealed():
            return N_("Undo revealing the winner")
    return N_("Undo the correction of turn {number}")

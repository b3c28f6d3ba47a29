"""From events to a race: every verdict is worked out afresh from what was seen and what people said."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from itertools import combinations, islice

from derby.language import stored
from derby.referee.corrections import Entry, EventIndex
from derby.referee.events import Called, Event, FoulRef, Noted, Saw, Withdrew
from derby.referee.race import Question, Race, SeenTurn, Turn, about_the_order, phantom_horse
from derby.referee.seating import Seating
from derby.referee.short_bets import next_question
from engine import (
    HORSES,
    Bet,
    Card,
    Foul,
    FoulKind,
    Horse,
    Owed,
    Positions,
    fouls_so_far,
    judge_turn,
    legal_outcomes,
    owed,
    ranking_after,
)

WHICH_CARD = Question("card", stored.WHICH_CARD)


def project(race_id: str, events: Iterable[Event]) -> Race:
    return Projection(race_id, events).race


class Projection:
    """A race, kept up to date as events are added. A ruling costs only the turns from its own on."""

    def __init__(self, race_id: str, events: Iterable[Event]) -> None:
        self._id, self.events = race_id, list(events)
        self._race: Race | None = None
        self._start_over()

    def add(self, event: Event) -> None:
        self.events.append(event)
        if not isinstance(event, Saw | Withdrew | Called | Noted):
            self._start_over()
            return
        self.index.take(event)
        self._race = None
        if not isinstance(event, Noted):
            key = event.turn.key if isinstance(event, Saw) else event.key
            del self._steps[next((n for n, step in enumerate(self._steps) if step[0] >= key), len(self._steps)) :]

    @property
    def race(self) -> Race:
        if self._race is None:
            for entry in islice(self.index.entries(), len(self._steps), None):
                table = copy(self._steps[-1][1] if self._steps else self._start)
                self._steps.append((entry.key, table, table.play(entry)))
            turns = tuple(turn for _, _, turn in self._steps if turn)
            self._race = _race(self._id, self.index, self._start, self._steps[-1][1] if self._steps else None, turns)
        return self._race

    def _start_over(self) -> None:
        self.index = EventIndex(self.events)
        self._start = _Projector(self.index)
        self._steps: list[tuple[int, _Projector, Turn | None]] = []  # each entry's key, the table after it, its turn
        self._race = None


def _race(
    race_id: str, index: EventIndex, start: "_Projector", end: "_Projector | None", turns: tuple[Turn, ...]
) -> Race:
    created, began, seating, projector = index.created, index.began, index.seating, end or start
    known = {card.id for card in created.deck}
    taught = {turn.card.id: turn.card for turn in turns if turn.card and turn.card.id and turn.card.id not in known}
    race = Race(
        id=race_id,
        name=index.name,
        created_at=created.created_at,
        source=created.source,
        edition=created.edition,
        deck=(*created.deck, *taught.values()) if created.deck else (),
        track=began.track,
        finish=began.finish,
        start=start.positions,
        start_ranking=start.ranking,
        players=seating.players,
        rules=created.rules,
        turns=turns,
        bets=tuple(seating.bets.values()),
        ended_early=index.ended_early or (index.lined_up and len(projector.ranking) < len(HORSES)),
        notes=tuple(index.notes),
        calls=tuple(index.calls),
        undo=index.undo,
        next_player=index.next_player or projector.player,
        bet_numbers=tuple(number for _, number in seating.bets),
        revealed=seating.revealed,
        lined_up=index.lined_up,
        result=index.result,
        colours=seating.colours,
        bets_in_full=not seating.short,
    )
    return _with_short_bets(race, seating) if race.over and race.players else race


def _with_short_bets(race: Race, seating: Seating) -> Race:
    """The last answer reveals the winner. If the result is then changed, the questions start again."""
    if seating.revealed or (seating.bets and not seating.short):
        return race
    bets = {slip: seating.bets.get(slip, Bet(slip[0])) for slip in seating.slips.values()}
    question = next_question(bets, race.places, race.rules, seating.answered)
    return replace(race, bets_question=question, revealed=question is None and bool(seating.answered))


class _Projector:
    """The table as it stands between two turns."""

    def __init__(self, index: EventIndex) -> None:
        began = index.began
        self.index, self.finish, self.rules = index, began.finish, index.created.rules
        self.last_seen = began.start
        self.positions: Positions = {horse: index.start_placed.get(horse, began.start[horse]) for horse in HORSES}
        self.ranking = ranking_after(began.ranking, self.positions, self.finish) if self.finish else ()
        self.in_question: dict[Horse, int] = {}  # the number of the turn that asks where each of these stands
        self.just_asked: tuple[Horse, ...] = ()  # those that the turn before asks about
        self.players = index.seating.players
        self.seat, self.player_given = 0, False  # of the turn to come
        self.number = 0

    @property
    def player(self) -> str | None:
        return self.players[self.seat % len(self.players)] if self.players else None

    def play(self, entry: Entry) -> Turn | None:
        if entry.player:  # if this was no turn after all, they still play the next
            self.seat, self.player_given = self.players.index(entry.player), True
        if not entry.counts:
            return None
        self.number += 1
        turn = self._turn(entry)
        self.seat, self.player_given = self.seat + 1, False
        return turn

    def _turn(self, entry: Entry) -> Turn:
        seen = entry.seen or SeenTurn(entry.key, None, self.last_seen)
        card, before = entry.card or seen.card, self.positions
        positions = self._positions(entry, seen, card)
        if entry.tapped and entry.seen is None and card:
            fair = self._as_tapped(entry, card)
            seen, positions = replace(seen, open=fair is None), {**(fair or before), **entry.placed}
        ranking = ranking_after(self.ranking, positions, self.finish, (*entry.order, *seen.finished))
        finished = tuple(horse for horse in ranking if horse not in self.ranking)
        seen_home = {horse for horse in HORSES if self.last_seen[horse] < self.finish == seen.positions[horse]}
        question = _unanswered(entry, seen, card) or _order_unknown(entry, seen, finished, seen_home)
        standing: tuple[Foul, ...] = ()
        waits_for = None
        if card and not question and not entry.tapped:
            standing, waits_for = self._firm(self._judge(card, positions, seen.open), card, positions)
        let_stand = bool(standing) and all(self._accepted(entry, foul) for foul in standing)
        debt = owed(card, before, positions, self.finish, self.rules) if card and seen.open else Owed()
        if let_stand and any(foul.kind is FoulKind.PHANTOM_ON_CARD_HORSE for foul in standing):
            debt = Owed(debt.moves)  # the phantom is spent
        imported = entry.imported
        turn = Turn(
            key=entry.key,
            number=self.number,
            player=self.player,
            card=card,
            before=before,
            positions=positions,
            finish=self.finish,
            finished=finished,
            ranking=ranking,
            fouls=(*self._repaired(seen, standing), *standing),
            open=seen.open,
            owed=debt,
            question=question,
            waits_for=waits_for,
            let_stand=let_stand,
            edited=entry.corrected or bool(imported and imported.edited),
            placed=tuple(h for h in HORSES if h in entry.placed or (imported and h in imported.placed)),
            seen=imported.seen if imported else entry.seen,
            played_at=seen.played_at,
            decided_at=seen.decided_at,
            player_given=self.player_given,
            card_inferred=seen.card_inferred and card is not None and entry.card is None,
            called_at=entry.called_at,
            tapped=entry.tapped,
        )
        self._carry_doubts(turn)
        self.last_seen, self.positions, self.ranking = seen.positions, positions, ranking
        return turn

    def _as_tapped(self, entry: Entry, card: Card) -> Positions | None:
        """None while the phantom's horse is still to be given. If that horse can't take it, the first that can does."""
        before, outcomes = self.positions, legal_outcomes(card, self.positions, self.finish, self.rules)
        if entry.phantom is None and len(outcomes) > 1 and not (entry.followers or entry.placed):
            return None
        horse = entry.phantom and entry.phantom.horse
        return next((each for each in outcomes if phantom_horse(card, before, each) == horse), outcomes[0])

    def _judge(self, card: Card, positions: Positions, still_open: bool) -> tuple[Foul, ...]:
        return (fouls_so_far if still_open else judge_turn)(card, self.positions, positions, self.finish, self.rules)

    def _positions(self, entry: Entry, seen: SeenTurn, card: Card | None) -> Positions:
        """A horse that was not seen to move stays where it was, so an earlier correction carries forward."""
        still = [h for h in HORSES if seen.positions[h] == self.last_seen[h] and h not in entry.placed]
        carried = {h: self.positions[h] if h in still else entry.placed.get(h, seen.positions[h]) for h in HORSES}
        disputed = [horse for horse in still if carried[horse] != seen.positions[horse]]
        if not disputed or card is None or entry.seen is None:
            return carried
        # But it may since have moved on to the very space where the camera wrongly had it: take the fairer reading.
        readings = [
            {**carried, **{horse: seen.positions[horse] for horse in horses}}
            for count in range(len(disputed) + 1)
            for horses in combinations(disputed, count)
        ]
        return min(readings, key=lambda r: (len(self._judge(card, r, seen.open)), bool(self._judge(card, r, False))))

    def _firm(self, fouls: tuple[Foul, ...], card: Card, now: Positions) -> tuple[tuple[Foul, ...], int | None]:
        """The fouls that hold wherever the horses in question stood. If that leaves none, the turn to wait for."""
        moved = {horse for horse in HORSES if now[horse] != self.positions[horse]}
        doubtful = {horse for horse in self.in_question if horse in moved or horse in self.just_asked}

        def rests_on(foul: Foul) -> set[Horse]:
            if foul.horse:
                return doubtful & {foul.horse}
            return doubtful & set(card.others) & (moved if foul.kind is FoulKind.PHANTOM_SPLIT else doubtful)

        firm = tuple(foul for foul in fouls if not rests_on(foul))
        if firm or not fouls:
            return firm, None
        return (), min(self.in_question[horse] for foul in fouls for horse in rests_on(foul))

    def _carry_doubts(self, turn: Turn) -> None:
        # A question about the whole table is settled by the next good look at it. One about a single horse lasts
        # until that horse is seen to move, as it may be hidden all the while.
        settled = HORSES if len(self.just_asked) > 1 else (*turn.moves, *turn.placed)
        self.in_question = {horse: asked for horse, asked in self.in_question.items() if horse not in settled}
        self.just_asked = ()
        if turn.question and turn.question.kind == "position":
            self.just_asked = (turn.question.horse,) if turn.question.horse else HORSES
            self.in_question |= dict.fromkeys(self.just_asked, turn.number)

    def _repaired(self, seen: SeenTurn, standing: tuple[Foul, ...]) -> tuple[Foul, ...]:
        """Each foul is recorded once, and one that was only a misreading not at all."""
        struck = self.index.misread | {FoulRef.of(seen.key, foul) for foul in standing}
        calls = {FoulRef.of(seen.key, foul): foul for foul in seen.corrected}
        return tuple(replace(foul, corrected=True) for call, foul in calls.items() if call not in struck)

    def _accepted(self, entry: Entry, foul: Foul) -> bool:
        if entry.imported and entry.imported.let_stand and not entry.corrected:
            return True
        # The kind can change as the turn goes on, while the same horse stays on the same wrong space.
        return any(
            call.key == entry.key and call.horse == foul.horse and (foul.horse or call.kind == foul.kind)
            for call in self.index.let_stand
        )


def _unanswered(entry: Entry, seen: SeenTurn, card: Card | None) -> Question | None:
    question = seen.question
    if question and not _answered(entry, question):
        return question
    return WHICH_CARD if card is None and not seen.open else None


def _order_unknown(entry: Entry, seen: SeenTurn, finished: tuple[Horse, ...], seen_home: set[Horse]) -> Question | None:
    """A correction has brought several horses home on one card, in an order that neither camera nor people gave."""
    if len(finished) < 2 or set(finished) <= set(entry.order) or (set(finished) <= seen_home and not entry.placed):
        return None
    asked = any(question.kind == "order" for question in entry.confirmed)
    return None if asked or set(finished) <= set(seen.finished) else about_the_order(finished)


def _answered(entry: Entry, question: Question) -> bool:
    if any((old.kind, old.horse) == (question.kind, question.horse) for old in entry.confirmed):
        return True
    if question.kind == "position":
        return question.horse in entry.placed if question.horse else bool(entry.placed)
    return bool(entry.card if question.kind == "card" else entry.order)

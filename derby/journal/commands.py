"""What people can say of a race. A command that would change nothing is dropped, so each is safe to send twice."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from derby.journal.buffer import WriteBuffer
from derby.journal.folder import JournalError
from derby.journal.locks import RaceLock
from derby.journal.store import Store
from derby.language import N_
from derby.referee import events as ev
from derby.referee.names import as_spelt, check_players, tidy
from derby.referee.projection import Projection
from derby.referee.race import Race, Turn, phantom_horse, same_values
from derby.referee.short_bets import Slip
from engine import HORSES, Bet, Card, Horse, Positions, bets_each, judge_turn, legal_outcomes

if TYPE_CHECKING:
    from derby.journal.rulings import Rulings

MAX_NAME = 200  # characters in a race's name


class Commands:
    """The half of a `Journal` that people write.

    While the race is being refereed, a command that the disk refuses waits in memory with the camera's events.
    At any other time it raises, and nothing has changed.
    """

    def __init__(self, store: Store) -> None:
        self.id = store.id
        self._buffer = WriteBuffer(store)
        self._race_lock = RaceLock(store.path) if store.id else None  # a race in memory has no file to share

    def race(self) -> Race:
        return self._buffer.race()

    @property
    def watched_until(self) -> float | None:
        """The race's clock when it was last watched; None if it never was."""
        return self._buffer.clock if self._buffer.observed or self.race().turns else None

    # Turns. Each of these is one step for `undo`.

    def correct(
        self, key: int, card: Card | None = None, positions: Positions | None = None, order: Sequence[Horse] = ()
    ) -> None:
        """Give a turn's card, some horses' spaces after it, or the order in which horses finished on it.

        This also answers the turn's question, if it is about the same thing. Name only the horses that a person
        has placed: the others go on following the camera and earlier corrections.
        """
        with self._command() as race:
            turn, positions = _turn(race, key), _on_the_track(race, positions or {})
            misread: tuple[ev.FoulRef, ...] = ()
            if card and turn.card and same_values(card, turn.card):
                asked = turn.card_inferred or (turn.question is not None and turn.question.kind == "card")
                card = card if card.id else turn.card
                card = card if asked or card != turn.card else None
            elif card:  # whatever was called against the wrong card was never a foul
                misread = tuple(ev.FoulRef.of(key, foul) for foul in turn.fouls)
            said = [f"card {card}"] if card else []
            said += [f"{horse} on {space}" for horse, space in positions.items()]
            said += [f"finishing order {', '.join(order)}"] if order else []
            label = f"Turn {turn.number}: {'; '.join(said)}"
            self._say(ev.TurnCorrected(key, card, positions, tuple(order), label=label, misread=misread))

    def confirm(self, key: int) -> None:
        """Answer a turn's question with: it is right as shown."""
        with self._command() as race:
            turn = _turn(race, key)
            if turn.question and turn.question.kind == "card" and turn.card is None:
                sentence = N_("Turn {number} has no card yet. Choose one, or remove the turn.")
                raise JournalError(sentence.format(number=turn.number))
            self._say(ev.TurnCorrected(key, confirmed=turn.question, label=f"Turn {turn.number}: confirmed"))

    def correct_start(self, positions: Positions) -> None:
        """Say where some horses stood when watching began."""
        with self._command() as race:
            self._say(ev.StartCorrected(_on_the_track(race, positions), label="Starting positions corrected"))

    def let_stand(self, key: int) -> None:
        with self._command() as race:
            turn = _turn(race, key)
            calls = tuple(ev.FoulRef.of(key, foul) for foul in turn.standing)
            self._say(ev.LetStand(calls, label=f"Turn {turn.number}: foul let stand"))

    def insert(
        self, after: int | None, card: Card, positions: Positions | None = None, order: Sequence[Horse] = ()
    ) -> int:
        """Add a turn that the camera missed, after the one with that key or (None) first. Gives its key.

        Without `positions` it is played legally, in the way that best fits the turn that follows.
        """
        with self._command() as race:
            index = 0 if after is None else _turn(race, after).number
            for neighbour in race.turns[max(0, index - 1) : index + 1]:
                if neighbour.seen is None and neighbour.card == card:  # no card is played twice running
                    return neighbour.key
            before = race.turns[index - 1].positions if index else race.start
            if positions is None:
                positions = _best_fit(race, card, before, race.turns[index : index + 1])
            moved = {horse: space for horse, space in _on_the_track(race, positions).items() if space != before[horse]}
            key = self._new_key()
            self._say(ev.Inserted(key, after, card, moved, tuple(order), label=f"Turn {index + 1} inserted"))
            return key

    def remove(self, key: int) -> None:
        with self._command() as race:
            if turn := race.turn(key):
                self._say(ev.Removed(key, label=f"Turn {turn.number} removed"))

    # With no camera. These are steps for `undo` too.

    def tap_card(self, card: Card) -> None:
        """The card of the next turn, or of one that the camera left with none."""
        with self._command() as race:
            last = race.turns[-1] if race.turns else None
            if last and not last.complete:
                self.correct(last.key, card)
            else:
                entries = [entry.key for entry in self._buffer.index().entries()]
                self._say(ev.Tapped(self._new_key(), entries[-1] if entries else None, card, {}, label="Card tapped"))

    def tap_phantom(self, key: int, horse: Horse | None) -> None:
        """The turn was fair, and this horse took the phantom."""
        with self._command() as race:
            turn = _turn(race, key)
            if turn.tapped and not turn.placed:
                self._say(ev.PhantomGiven(key, horse, label=f"Turn {turn.number}: phantom to {horse}"))
            elif card := turn.card:
                fair = legal_outcomes(card, turn.before, race.finish, race.rules)
                taken = (each for each in fair if phantom_horse(card, turn.before, each) == horse)
                self.correct(key, positions=next(taken, {}))

    def give_result(self, order: Sequence[Horse]) -> None:
        """The first horses so far. With the third, the race is over."""
        with self._command() as race:
            if race.begun and not race.over:
                self._say(ev.ResultGiven(tuple(order), label="Result entered"))

    # Players and bets. These are steps for `undo` too.

    def set_players(self, names: Sequence[str]) -> None:
        """In playing order. Newcomers who take the place of as many leavers take over their bets: it is a renaming."""
        with self._command():
            self._say(ev.Seated(check_players(names), label="Players changed"))

    def set_player(self, key: int, name: str) -> None:
        """Say who really played a turn. Play goes round the table from there."""
        with self._command() as race:
            turn, player = _turn(race, key), _one_of(name, race.players)
            if player != turn.player:
                self._say(ev.PlayerNamed(player, key, label=f"Turn {turn.number}: played by {player}"))

    def set_whose_turn(self, name: str) -> None:
        """Say who is really playing now or, between turns, who plays next."""
        with self._command() as race:
            if race.turns and not race.turns[-1].complete:
                self.set_player(race.turns[-1].key, name)
            else:
                player = _one_of(name, race.players)
                self._say(ev.PlayerNamed(player, None, label=f"{player} plays next"))

    def set_pick(self, player: str, number: int, place: int, horse: Horse | None) -> None:
        """Name a horse, or none, for one place of one of a player's bets. Both count from 0.

        A horse that the bet has in another place moves to this one.
        """
        with self._command() as race:
            player = _one_of(player, race.bettors)
            if not 0 <= number < bets_each(len(race.players), race.rules):
                raise JournalError(N_("{player} can't have that many bets.").format(player=player))
            picks = [None if pick == horse else pick for pick in race.bet(player, number).picks]
            picks[place] = horse
            self._say(ev.BetPlaced(Bet(player, *picks), number, label=f"Bet of {player}"))

    def find_cards(self, slips: Collection[Slip], complete: bool) -> None:
        """Answer `race().bets_question`, so far or for good."""
        with self._command() as race:
            if asked := race.bets_question:
                colours = tuple(colour for colour, slip in self._buffer.index().seating.slips.items() if slip in slips)
                self._say(ev.CardsFound(asked.step, asked.place, asked.horse, colours, complete, label="Short bets"))

    def reveal(self) -> None:
        """The bets are all in, and the winner may be announced."""
        with self._command() as race:
            if not race.over:
                raise JournalError(N_("The bets are turned over when the race is over."))
            self._say(ev.Revealed(label="Winner revealed"))

    def undo(self, step: int | None = None) -> None:
        """Take back what `race().undo` names. Given its `step`, do so only if that is still the latest."""
        with self._command() as race:
            if race.undo and step in (None, race.undo.step):
                word = self._buffer.events(race.undo.step)[0]
                if isinstance(word, ev.Correction) and (word.at, word.observed) != self._now and self._buffer.observed:
                    self._rulings.undo(race.undo.step)
                else:  # nothing was ruled by its light
                    self._buffer.commit(ev.Undid(skips_ending=True))

    # The race as a whole. Undo leaves these alone.

    def end_early(self) -> None:
        """The players stop before all six are home: the rest rank by position, and bets can be settled."""
        with self._command() as race:
            if not race.over:
                self._say(ev.EndedEarly(label="Race ended early"))

    def reopen(self) -> None:
        """The players go on after all."""
        with self._command() as race:
            if race.can_reopen or (race.result is not None and not race.over):
                self._say(ev.Reopened())

    def rename(self, name: str) -> None:
        if not 0 < len(name := tidy(name)) <= MAX_NAME:
            raise JournalError(N_("A race's name needs 1 to {most} characters.").format(most=MAX_NAME))
        with self._command():
            self._say(ev.Renamed(name))

    def _new_key(self) -> int:
        return -1 - sum(isinstance(event, ev.Inserted) for event in self._buffer.events())

    @cached_property
    def _rulings(self) -> "Rulings":
        from derby.journal.rulings import Rulings  # slow to import, and most commands referee nothing

        return Rulings(self._buffer)

    @property
    def _now(self) -> tuple[float, int]:
        return self._buffer.clock, self._buffer.observed

    @contextmanager
    def _command(self) -> Iterator[Race]:
        """Gives the race, which no other command changes meanwhile."""
        with self._race_lock.held() if self._race_lock else nullcontext(), self._buffer.lock:
            yield self.race()

    def _say(self, event: ev.Event) -> None:
        race, said = self.race(), Projection(self.id, [*self._buffer.events(), event])
        after = replace(said.race, undo=race.undo, trouble=race.trouble)
        if after == race and said.index.start_placed == self._buffer.index().start_placed:
            return
        if isinstance(event, ev.Correction):
            cleared = sorted(standing_fouls(race) - standing_fouls(after), key=str)
            at, observed = self._now
            event = replace(event, at=at, observed=observed, misread=(*event.misread, *cleared))
        self._buffer.commit(event)


def standing_fouls(race: Race) -> set[ev.FoulRef]:
    return {ev.FoulRef.of(turn.key, foul) for turn in race.turns for foul in turn.standing}


def names_a_horse_twice(bet: Bet) -> bool:
    return any(horse and bet.picks.count(horse) > 1 for horse in bet.picks)


def _turn(race: Race, key: int) -> Turn:
    turn = race.turn(key)
    if turn is None:
        raise JournalError(N_("That turn is no longer in the race."))
    return turn


def _one_of(name: str, players: Sequence[str]) -> str:
    player = as_spelt(name, players)
    if player is None:
        raise JournalError(N_("{player} is not playing in this race.").format(player=name))
    return player


def _on_the_track(race: Race, positions: Positions) -> dict[Horse, int]:
    for space in positions.values():
        if not 0 <= space <= race.finish:
            sentence = N_("No horse can stand on {space}: the spaces run from 0 to {finish}.")
            raise JournalError(sentence.format(space=space, finish=race.finish))
    return {horse: positions[horse] for horse in HORSES if horse in positions}


def _best_fit(race: Race, card: Card, before: Positions, following: Sequence[Turn]) -> Positions:
    def fouls_next(outcome: Positions) -> int:
        return sum(len(judge_turn(t.card, outcome, t.positions, race.finish, race.rules)) for t in following if t.card)

    return min(legal_outcomes(card, before, race.finish, race.rules), key=fouls_next)

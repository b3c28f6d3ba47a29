"""Writes the policy's rulings as events, each turn under a key that stays its own."""

import math
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from derby.referee import events as ev
from derby.referee.checkpoint import ROUNDING_S
from derby.referee.inference import Inference
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.play import positions
from derby.referee.policy import Charge, Ruling
from derby.referee.projection import Projection
from derby.referee.questions import finishing_order
from derby.referee.race import Call, Race, SeenTurn, Turn
from engine import HORSES, Foul, Horse

KEYS_A_SECOND = 100  # a turn's key is the time at which it was played, so it is the same whenever it is worked out


class _Called(NamedTuple):
    foul: Foul
    at: float
    spots: list[int] | None = None  # of the horses then, since the looks may be forgotten before the repair


class Scribe:
    def __init__(self, projection: Projection, inference: Inference) -> None:
        self._projection, self._cards, self._pieces = projection, inference.cards, inference.pieces
        self._moves = inference.moves
        self.rulings: dict[int, Ruling] = {}  # by turn: the last, for whoever asks why
        self._overruled: dict[tuple[Horse, int], int] = {}  # by horse and corrected space: where the camera has it
        self._called: dict[int, dict[Charge, _Called]] = {}  # by turn
        for turn in projection.race.turns:
            self._called[turn.key] = {(f.kind, f.horse): _Called(f, turn.decided_at) for f in turn.fouls}
        self._on_show = {ev.FoulRef.of(turn.key, foul) for turn in projection.race.turns for foul in turn.standing}

    def chance(self, turn: Turn) -> float:
        return self.rulings[turn.key].chance if turn.key in self.rulings else 0.0

    def note_corrections(self, race: Race) -> None:
        # The journal keeps the camera's own word, so that a correction can be undone.
        seen = next((turn.seen for turn in reversed(race.turns) if turn.seen), None)
        self._overruled = {(h, race.positions[h]): seen.positions[h] for h in HORSES} if seen else {}

    def write(
        self, rulings: list[Ruling], first: int, before: Spaces, seen: Likelihood, time: float, final: bool
    ) -> None:
        """The rulings are on the turns after the `first` so many, which are settled."""
        turns = self._projection.race.turns
        settled, written = turns[:first], turns[first:]
        floor = max([0, *(turn.key for turn in settled)])
        if settled and (last := settled[-1].seen) and last.open and (rulings or final):
            self._projection.add(ev.Saw(replace(last, open=False)))
        known = {turn.key: turn.seen for turn in written if turn.seen}
        played_at = settled[-1].played_at if settled else -math.inf
        for number, ruling in enumerate(rulings):
            # With no card to date it, a turn was played when the last one ended, and in any case after that one's card.
            play = ruling.play
            began = max(self._pieces.times[max(play.began, 0)], played_at + 2 * ROUNDING_S)
            played_at = play.odds.landing.since if play.odds.landing else began
            key = floor = self._key(rulings[number:], known, floor, played_at)
            shown = next((turn for turn in written if turn.key == key), None)
            if ruling.held and shown and (shown.card, shown.before) == (ruling.card, positions(before)):
                known = {earlier: turn for earlier, turn in known.items() if earlier < key}
                break
            self._write(key, ruling, known.pop(key, None), before, seen, played_at, time)
            self.rulings[key], before = ruling, play.after
        for key in known:
            self._projection.add(ev.Withdrew(key))
        self._call(time)

    def _key(self, rulings: list[Ruling], known: dict[int, SeenTurn], floor: int, played_at: float) -> int:
        """Of the first ruling. A turn keeps its key with its card's landing, or else with its place in the order."""
        by_landing: dict[float | None, int] = {turn.played_at: key for key, turn in known.items() if key > floor}
        own, *later = (by_landing.get(each.play.odds.since) for each in rulings)
        ceiling = min(filter(None, later), default=math.inf)
        spare = (key for key in known if floor < key < ceiling)
        earliest = max(floor + 1, int(min(played_at * KEYS_A_SECOND, ceiling - KEYS_A_SECOND / 10)))
        return own or next(spare, 0) or next(key for key in count(earliest) if key not in self._projection.index.keys)

    def _call(self, time: float) -> None:
        """Each foul that stands now, and did not a moment ago."""
        turns = self._projection.race.turns
        standing = {ev.FoulRef.of(turn.key, foul): turn.card for turn in turns if turn.fouls for foul in turn.standing}
        for foul, card in standing.items():
            if foul not in self._on_show:
                self._projection.add(ev.Called(foul.key, Call(time, card.id if card else None, foul.kind, foul.horse)))
        self._on_show = set(standing)

    def _write(
        self,
        key: int,
        ruling: Ruling,
        last: SeenTurn | None,
        before: Spaces,
        seen: Likelihood,
        played_at: float,
        time: float,
    ) -> None:
        play, moves = ruling.play, self._moves
        after = before if ruling.held else play.after
        finished, about_order = finishing_order(seen, play._replace(after=after), before, moves.finish)
        question = ruling.question or (None if ruling.open else about_order)
        asked = last.question if last else None
        if question and asked and (question.kind, question.horse) == (asked.kind, asked.horse):
            question = asked  # the answers on show must not shuffle under a finger
        edited = last and (turn := self._projection.race.turn(key)) and turn.edited and turn.card != last.card
        if last and last.card and ruling.card and last.card != ruling.card and not edited:
            self._called.pop(key, None)  # what was called on another card was never a foul
            last = replace(last, corrected=())
        called = self._called.setdefault(key, {})
        for foul in ruling.fouls if ruling.open else ():
            called.setdefault((foul.kind, foul.horse), _Called(foul, time, seen.spots[-1].tolist()))
        earlier = last.corrected if last else ()
        corrected = tuple(
            foul
            for each in called.values()
            if (foul := replace(each.foul, corrected=False)) in earlier or self._repaired(each, ruling, seen)
        )
        card = last.card if last and edited else ruling.card
        spaces = {horse: self._overruled.get((horse, space), space) for horse, space in positions(after).items()}
        inferred = (
            last.card_inferred if last and edited else card is not None and not self._cards.was_named(card, played_at)
        )
        new = SeenTurn(key, card, spaces, finished, ruling.open, corrected, question, played_at, time, inferred)
        same = last and replace(last, open=new.open, played_at=played_at, decided_at=time) == new
        if last and same and (question or ruling.fouls == moves.fouls(ruling.card, before, after, not last.open)):
            new = replace(new, decided_at=last.decided_at)  # nothing on show has changed
        if new != last:
            self._projection.add(ev.Saw(new))

    def _repaired(self, called: _Called, ruling: Ruling, seen: Likelihood) -> bool:
        """A repair is a horse that was moved again. A foul that was misread, or has only changed its name, is none."""
        foul, then, ended = called.foul, self._pieces.look_at(called.at), ruling.play.ended
        concerned = {foul.horse} if foul.horse else {target.horse for target in foul.targets}
        if ruling.question or ruling.held or ended <= then or ended < seen.first:
            return False
        if any(f.kind == foul.kind or concerned & {f.horse, *(t.horse for t in f.targets)} for f in ruling.fouls):
            return False
        was, now = seen.spots[then - seen.first] if then >= seen.first else called.spots, seen.spots[ended - seen.first]
        return was is not None and any(was[n] != now[n] for n, horse in enumerate(HORSES) if horse in concerned)

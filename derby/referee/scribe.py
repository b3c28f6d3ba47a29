"""Writes the policy's rulings to the journal, each turn under a key that stays its own."""

import math
from dataclasses import replace

from derby.journal.journal import Journal
from derby.referee.checkpoint import ROUNDING_S
from derby.referee.hypothesis import positions
from derby.referee.likelihood import Likelihood, Spaces
from derby.referee.moves import Moves
from derby.referee.pieces import Pieces
from derby.referee.policy import Charge, Ruling
from derby.referee.questions import finishing_order
from derby.referee.race import Race, SeenTurn
from engine import HORSES, Foul, Horse

KEY_STEP = 4  # leaves room between two turns' keys for turns that come to light later


class Scribe:
    def __init__(self, journal: Journal, pieces: Pieces, moves: Moves) -> None:
        self._journal, self._pieces, self._moves = journal, pieces, moves
        self._overruled: dict[tuple[Horse, int], int] = {}  # by horse and corrected space: where the camera has it
        self._called: dict[int, dict[Charge, tuple[Foul, float]]] = {}  # by turn: each foul, and when it was called
        for turn in journal.race().turns:
            self._called[turn.key] = {(f.kind, f.horse): (f, turn.decided_at) for f in turn.fouls}

    def note_corrections(self, race: Race) -> None:
        # The journal keeps the camera's own word, so that a correction can be undone.
        seen = next((turn.seen for turn in reversed(race.turns) if turn.seen), None)
        self._overruled = {(h, race.positions[h]): seen.positions[h] for h in HORSES} if seen else {}

    def write(
        self, rulings: list[Ruling], count: int, before: Spaces, seen: Likelihood, time: float, final: bool
    ) -> None:
        """The rulings are on the turns after the first `count`, which are settled."""
        turns = self._journal.race().turns
        settled, written = turns[:count], turns[count:]
        floor = max([0, *(turn.key for turn in settled)])
        if settled and (last := settled[-1].seen) and last.open and (rulings or final):
            self._journal.saw(replace(last, open=False))
        known = {turn.key: turn.seen for turn in written if turn.seen}
        played_at = settled[-1].played_at if settled else -math.inf
        for key, ruling in zip(self._keys(rulings, known, floor), rulings, strict=True):
            shown = next((turn for turn in written if turn.key == key), None)
            if ruling.held and shown and (shown.card, shown.before) == (ruling.card, positions(before)):
                known = {earlier: turn for earlier, turn in known.items() if earlier < key}
                break
            # With no card to date it, a turn was played when the last one ended, and in any case after that one's card.
            play = ruling.play
            began = max(self._pieces.times[max(play.began, 0)], played_at + 2 * ROUNDING_S)
            played_at = play.odds.landing.since if play.odds.landing else began
            self._write(key, ruling, known.pop(key, None), before, seen, played_at, time)
            before = ruling.play.after
        for key in known:
            self._journal.withdraw(key)
        self._journal.record_calls(time)

    def _keys(self, rulings: list[Ruling], known: dict[int, SeenTurn], floor: int) -> list[int]:
        """A turn keeps its key for as long as it keeps its card's landing, or failing that its place in the order."""
        by_landing: dict[float | None, int] = {turn.played_at: key for key, turn in known.items()}
        own = [by_landing.get(each.play.odds.since) for each in rulings]
        keys, used = [], self._journal.index().keys
        for index, key in enumerate(own):
            if key is None or key <= floor:
                ceiling = min((k for k in own[index + 1 :] if k and k > floor), default=math.inf)
                spare = [k for k in known if floor < k < ceiling and k not in own]
                free = [k for k in range(floor + 1, floor + KEY_STEP) if k < ceiling < math.inf and k not in used]
                key = next(iter(spare + free), max([floor, *used]) + KEY_STEP)
            keys.append(floor := key)
        return keys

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
        called = self._called.setdefault(key, {})
        for foul in ruling.fouls if ruling.open else ():
            called.setdefault((foul.kind, foul.horse), (foul, time))
        earlier = last.corrected if last else ()
        corrected = tuple(
            replace(foul, corrected=False)
            for foul, at in called.values()
            if replace(foul, corrected=False) in earlier or self._repaired(foul, at, ruling, seen)
        )
        edited = last and (turn := self._journal.race().turn(key)) and turn.edited and turn.card != last.card
        card = last.card if last and edited else ruling.card
        spaces = {horse: self._overruled.get((horse, space), space) for horse, space in positions(after).items()}
        new = SeenTurn(key, card, spaces, finished, ruling.open, corrected, question, played_at, time)
        same = last and replace(last, open=new.open, played_at=played_at, decided_at=time) == new
        if last and same and (question or ruling.fouls == moves.fouls(ruling.card, before, after, not last.open)):
            new = replace(new, decided_at=last.decided_at)  # nothing on show has changed
        if new != last:
            self._journal.saw(new)

    def _repaired(self, foul: Foul, called_at: float, ruling: Ruling, seen: Likelihood) -> bool:
        """A repair is a horse that was moved again. A foul that was misread, or has only changed its name, is none."""
        concerned = {foul.horse} if foul.horse else {target.horse for target in foul.targets}
        then, ended = self._pieces.look_at(called_at), ruling.play.ended
        if ruling.question or ruling.held or not seen.first <= then < ended:
            return False
        if any(f.kind == foul.kind or concerned & {f.horse, *(t.horse for t in f.targets)} for f in ruling.fouls):
            return False
        spots = seen.spots[[then - seen.first, ended - seen.first]]
        return any(spots[0, n] != spots[1, n] for n, horse in enumerate(HORSES) if horse in concerned)

"""What is said aloud, and by which screen. `assets/sound.js` says it."""

import math
import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from time import monotonic
from typing import Any, Literal

from derby.language import _, place_name, sentences, translated, voice
from derby.live.loop import Snapshot
from derby.referee.race import Race, Turn
from derby.ui.race.calls import current_call, headline, notice
from derby.ui.race.choices import choices
from engine import HORSES, Horse, Positions

GONE_S = 3.0  # a screen that has not asked for this long no longer speaks
RECENT_TURNS = 2  # a horse that came home earlier is old news
REMEMBERED = 500  # cues: several races' worth


@dataclass(frozen=True)
class Cue:
    id: str  # each is said once
    sound: Literal["foul", "question", "fair", "fanfare", ""]
    text: str = ""

    @property
    def referees(self) -> bool:
        return self.sound in ("foul", "question")


class Caller:
    """One screen speaks: the one that wants to most, or else the one that did so far."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._said: deque[str] = deque(maxlen=REMEMBERED)
        self._speaker = ("", 0, -math.inf)  # which screen, how much it wants to, and when it last asked
        self._foul: tuple[str, int] | None = None  # the race and turn of the one on show

    def news(self, now: Snapshot, screen: str, wish: int) -> dict[str, Any]:
        """`wish` is 0 if that screen can't or won't speak, 1 if it can, and 2 if it was asked to."""
        with self._lock:
            speaker, wished, asked_at = self._speaker
            if not wish or not (screen == speaker or wish > wished or monotonic() - asked_at > GONE_S):
                self._speaker = ("", 0, -math.inf) if screen == speaker else self._speaker
                return {"cues": []}
            self._speaker = screen, wish, monotonic()
            new = [cue for cue in cues(now) if cue.id not in self._said]
            self._said.extend(cue.id for cue in new)
            call = now.race and current_call(now.race, now.clock)
            earlier, self._foul = self._foul, (now.race.id, call.turn.key) if now.race and call else None
            if earlier and earlier == self._foul:  # its repair goes on in silence
                new = [cue for cue in new if cue.sound != "foul"]
        chosen = choices()
        heard = [asdict(cue) for cue in new if not chosen.muted and (chosen.commentary or cue.referees)]
        return {"cues": heard, "lang": voice()}


CALLER = Caller()


def cues(now: Snapshot) -> Iterator[Cue]:
    """All that is worth saying of the table as it is now. What was not said in time is never said."""
    if (race := now.race) is None:
        return
    if call := current_call(race, now.clock):
        yield Cue(call.id, "foul", sentences(_("Foul."), call.reason, call.repair))
        return
    for turn in race.questions[-1:]:
        assert turn.question is not None
        yield Cue(f"{race.id}/{turn.key}/{turn.question.kind}", "question", translated(turn.question.text))
    if now.racing and (word := notice(now, race)).pressing and word.tone == "trouble":
        yield Cue(f"{race.id}/{len(race.turns)}/{word.title}", "question", sentences(f"{word.title}.", word.text))
    yield from _commentary(race)
    if race.settled and not race.questions:
        yield Cue(f"{race.id}/won/{race.winners}", "fanfare" if race.winners else "", headline(race).title)
    elif race.awaits_bets and not (now.racing or race.questions):
        yield Cue(f"{race.id}/over", "", sentences(_("The race is over."), _("Turn the bets over.")))


def _commentary(race: Race) -> Iterator[Cue]:
    last = race.turns[-1] if race.turns else None
    done = last is None or (last.complete and not last.unsure)
    if last and done and last.verdict in ("legal", "corrected"):
        yield Cue(f"{race.id}/{last.key}/fair", "fair")
    for turn in race.turns[-RECENT_TURNS:]:
        for horse in turn.finished if turn.complete and not turn.unsure and not _order_open(turn) else ():
            place = turn.ranking.index(horse) + 1
            said = _("{horse} is home, {place}.") if place > 1 else _("{horse} wins the race!")
            yield Cue(f"{race.id}/{horse}/{place}", "", said.format(horse=horse, place=place_name(place)))
    if last and done and not race.ranking and (leader := _new_leader(last)):
        yield Cue(f"{race.id}/{last.key}/lead", "", _("{horse} takes the lead.").format(horse=leader))
    if done and race.begun and race.whose_turn and not race.over:
        player = race.whose_turn
        yield Cue(f"{race.id}/{len(race.turns)}/{player}", "", _("{player} to play.").format(player=player))


def _order_open(turn: Turn) -> bool:
    """The camera asks about the order of several finishers only once their turn is closed."""
    return turn.open and len(turn.finished) > 1


def _new_leader(turn: Turn) -> Horse | None:
    def leaders(positions: Positions) -> list[Horse]:
        return [horse for horse in HORSES if positions[horse] == max(positions.values())]

    now = leaders(turn.positions)
    return now[0] if len(now) == 1 and now != leaders(turn.before) else None

"""The HTML that the race page and the scoreboard share. Its looks are in `assets/race.css`."""

from collections.abc import Sequence
from datetime import datetime

from derby.language import _, moment, ngettext
from derby.language.markup import macros
from derby.referee.race import Race, Turn
from derby.ui.components import drawings
from derby.ui.race.calls import Banner, Notice
from engine import Horse

_PARTS = "ui/race/parts.html"


def notice_html(notice: Notice) -> str:
    return str(macros(_PARTS).notice(notice))


def readiness_html(notice: Notice, horses: Sequence[Horse]) -> str:
    return str(macros(_PARTS).readiness(notice, drawings.chips(horses)))


def foul_html(call: Banner) -> str:
    turn = call.turn
    if not turn.player:
        who = _("Turn {turn}").format(turn=turn.number)
    else:
        who = turn.player if turn.open else _("{player}, turn {turn}").format(player=turn.player, turn=turn.number)
    return str(macros(_PARTS).foul(who, call))


def turn_in_question(race: Race) -> tuple[Turn, str]:
    """The newest, which the players still remember, and what to call it. Earlier ones follow."""
    *earlier, turn = race.questions
    if not earlier:
        return turn, _("Turn {turn}").format(turn=turn.number)
    which = ngettext("Turn {turn} · {count} more after this", "Turn {turn} · {count} more after this", len(earlier))
    return turn, which.format(turn=turn.number, count=len(earlier))


def question_html(text: str, which_turn: str, hint: str = "") -> str:
    return str(macros(_PARTS).question(text, which_turn, hint))


def next_race_html(title: str, text: str) -> str:
    return str(macros(_PARTS).next_race(title, text))


def interrupted_html(race: Race, text: str) -> str:
    name = race.name if race.named else moment(datetime.fromisoformat(race.created_at))
    return str(macros(_PARTS).interrupted(name, len(race.turns), text))


def standings_html(race: Race, call: Banner | None) -> str:
    """The card, whose turn it is and what is owed on it (between turns, what was just played), over the track."""
    last = race.turns[-1] if race.turns else None
    targets = [target for foul in call.fouls for target in foul.targets] if call and call.turn.open else []
    track = drawings.track_html(race.positions, race.finish or 1, race.ranking, last.before if last else None, targets)
    number = len(race.turns) + (last is None or last.complete)
    return str(macros(_PARTS).standings(race, last, number, track, drawings))

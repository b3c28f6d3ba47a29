"""What the scoreboard shows, as HTML for each of its parts."""

import math
from time import monotonic
from typing import Any

from markupsafe import Markup

from derby.journal.journal import Journal
from derby.language import _, sentences
from derby.language.markup import macros
from derby.live.loop import Snapshot
from derby.people.evenings import evening_of
from derby.people.score import PlayerScore
from derby.referee.race import Race
from derby.ui.components.drawings import chip, podium_html
from derby.ui.components.score import score_html
from derby.ui.how_to_play.walkthrough import walkthrough_html
from derby.ui.race.answers import MISREAD, Part, Prompt, foul_prompt, phantom_prompt, question_prompt, undo_prompt
from derby.ui.race.calls import Banner, Notice, current_call, headline, notice
from derby.ui.race.markup import foul_html, notice_html, question_html, standings_html, turn_in_question
from engine import Card, Horse

# The score is read from every saved race. It is as old as this when an earlier race's bets are entered.
SCORE_KEPT_S = 3.0

_score: tuple[Race | None, float, list[PlayerScore]] = (None, -math.inf, [])  # with which race, and when it was read


def scoreboard_parts(now: Snapshot) -> dict[str, Any]:
    journal, race = now.journal, now.race
    if journal is None or race is None:
        idle = Notice("plain", _("No race is on"), _("Start one on the laptop, and it shows here."))
        return {"parts": {"call": notice_html(idle), "table": "", "undo": ""}, "sound": None}
    call = None if race.ended_early or race.lined_up else current_call(race, now.clock)
    word = notice(now, race) if now.racing else headline(race)
    # One thing to answer at a time, so that the buttons can be large.
    asked = _foul(journal, race, call) if call else _question(journal, race) if race.questions else ""
    undo = undo_prompt(journal, race)
    parts = {
        "call": "".join((asked, notice_html(word) if word.pressing or not asked else "")),
        "table": _table(now, race, call),
        "undo": _parts().undo(_buttons(undo), undo.text) if undo else "",
    }
    return {"parts": parts, "sound": call and call.sound}


def _table(now: Snapshot, race: Race, call: Banner | None) -> str:
    """The race itself, or between races the result or the steps before the next, beside tonight's score."""
    if now.racing and (race.turns or any(race.start.values())):
        return standings_html(race, call)
    rows = _tonight(race)
    score = score_html(rows, _("Tonight's score")) if rows else ""
    if coming := race if now.racing else now.next_race:
        title = _("Before the race") if now.racing else _("The next race is lined up")
        return _parts().before(title, walkthrough_html(coming.players, len(coming.deck), coming.rules), score)
    follows = ""
    if now.status.state != "ended":
        starts = _("{player} starts.").format(player=race.next_players[0]) if race.players else ""
        follows = sentences(_("Stand the horses in their stalls, and it begins by itself."), starts)
    return _parts().after(podium_html(race.places), score, follows)


def _tonight(race: Race) -> list[PlayerScore]:
    global _score
    if _score[0] != race or monotonic() - _score[1] > SCORE_KEPT_S:
        _score = (race, monotonic(), evening_of(race).score)
    return _score[2]


def _foul(journal: Journal, race: Race, call: Banner) -> str:
    prompt, phantom = foul_prompt(journal, race, call), phantom_prompt(journal, race, call)
    foul = Markup(foul_html(call))
    if len(prompt.answers) > 1:
        return _parts().foul(foul, _buttons(prompt))
    text, answers = (phantom.text, _buttons(phantom)) if phantom else (_("What did happen?"), "")
    question = Markup(question_html(text, _("Turn {turn}").format(turn=call.turn.number)))
    return _parts().foul_with_a_back(foul, _buttons(prompt), _(MISREAD), question, answers)


def _question(journal: Journal, race: Race) -> str:
    turn, which = turn_in_question(race)
    prompt = question_prompt(journal, race, turn)
    return _parts().question(Markup(question_html(prompt.text, which)), _buttons(prompt))


def _buttons(prompt: Prompt) -> str:
    return _parts().buttons(prompt.id, [(answer.name, Markup(answer.drawn(_drawn))) for answer in prompt.answers])


def _drawn(part: Part) -> str:
    match part:
        case Horse():
            return chip(part)
        case Card():
            return _parts().card(*(chip(move.horse, move.steps) for move in part.printed), part.phantom)
    return str(part)


def _parts() -> Any:
    return macros("ui/remote/scoreboard_parts.html")

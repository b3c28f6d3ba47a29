"""What the scoreboard shows, as HTML for each of its parts."""

import math
from time import monotonic
from typing import Any

from markupsafe import Markup, escape

from derby.journal.journal import Journal
from derby.language import _, sentences, translated
from derby.language.markup import macros
from derby.live.loop import Snapshot
from derby.live.sources import TAPS
from derby.people.evenings import evening_of
from derby.people.score import PlayerScore
from derby.referee.race import Race
from derby.ui.components.bets import fates_html
from derby.ui.components.drawings import card_html, chip, podium_html
from derby.ui.components.score import score_html
from derby.ui.how_to_play.walkthrough import walkthrough_html
from derby.ui.race.answers import MISREAD, foul_prompt, phantom_prompt, question_prompt, undo_prompt
from derby.ui.race.calls import Banner, Notice, current_call, headline, notice
from derby.ui.race.markup import foul_html, notice_html, question_html, standings_html, turn_in_question
from derby.ui.race.prompts import Part, Prompt
from derby.ui.race.taps import bets_prompt, result_prompt, turn_prompt
from derby.ui.remote.drawn_turn import drawn_turn
from engine import Card, Horse

# The score is read from every saved race. It is as old as this when an earlier race's bets are entered.
SCORE_KEPT_S = 3.0

_score: tuple[Race | None, float, list[PlayerScore]] = (None, -math.inf, [])  # with which race, and when it was read


def scoreboard_parts(now: Snapshot) -> dict[str, str]:
    journal, race = now.journal, now.race
    if journal is None or race is None:
        idle = Notice("plain", _("No race is on"), _("Start one on the laptop, and it shows here."))
        return {"call": notice_html(idle), "table": "", "replay": "", "undo": ""}
    call = current_call(race, now.clock)
    word = notice(now, race) if now.racing else headline(race)
    # One thing to answer at a time, so that the buttons can be large.
    asked = _foul(journal, race, call) if call else _question(journal, race) if race.questions else ""
    tapping = turn_prompt(journal, race) if now.source == TAPS else None
    if not asked and (prompt := result_prompt(journal, race) or tapping or bets_prompt(journal, race)):
        asked = _parts().tapping(Markup(question_html(prompt.text, "", prompt.hint)), _buttons(prompt))
    undo, layout = undo_prompt(journal, race), journal.index().began.layout
    banner = Markup(notice_html(word)) if word.pressing or not asked else ""
    return {
        "call": "".join((asked, _parts().held_back(banner, len(race.fates)) if race.fates and banner else banner)),
        "table": _table(now, race, call),
        "replay": drawn_turn(layout, call.turn) if call and layout else "",
        "undo": _parts().undo(_buttons(undo), undo.text) if undo else "",
    }


def _table(now: Snapshot, race: Race, call: Banner | None) -> str:
    """The race itself, or between races the result or the steps before the next, beside tonight's score."""
    if now.racing and (race.turns or any(race.start.values())):
        return standings_html(race, call)
    rows = _tonight(race)
    score = score_html(rows, _("Tonight's score")) if rows else ""
    if coming := race if now.racing else None if race.fates else now.next_race:
        title = _("Before the race") if now.racing else _("The next race is lined up")
        return _parts().before(title, walkthrough_html(coming.players, len(coming.deck), coming.rules), score)
    follows = ""
    if now.status.state != "ended" and now.source != TAPS:
        starts = _("{player} starts.").format(player=race.next_players[0]) if race.players else ""
        how = _("Stand the horses in their stalls, and it begins by itself.")
        follows = sentences(_("It is lined up.") if now.next_race else how, starts)
    return _parts().after(podium_html(race.places), fates_html(race), len(race.fates), score, follows)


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
    return _parts().buttons(prompt.id, [(answer, Markup(answer.drawn(_drawn))) for answer in prompt.answers])


def _drawn(part: Part) -> str:
    match part:
        case Horse():
            return chip(part)
        case Card():
            return card_html(part, small=True)
    return escape(translated(part))


def _parts() -> Any:
    return macros("ui/remote/scoreboard_parts.html")

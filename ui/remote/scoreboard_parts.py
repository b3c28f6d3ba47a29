"""What the scoreboard shows, as HTML for each of its parts."""

from typing import Any

from engine import Card, Horse
from referee.journal.journal import Journal
from referee.live.loop import Snapshot
from referee.race import Race
from ui.components.drawings import chip, podium_html
from ui.components.text import html
from ui.race.answers import MISREAD, Part, Prompt, foul_prompt, phantom_prompt, question_prompt, undo_prompt
from ui.race.calls import Banner, Notice, current_call, headline, notice
from ui.race.markup import foul_html, notice_html, question_html, standings_html, turn_in_question

NO_RACE = Notice("plain", "No race is on", "Start one on the laptop, and it shows here.")
ON_THE_LAPTOP = "Anything else is corrected on the laptop."


def scoreboard_parts(now: Snapshot) -> dict[str, Any]:
    journal, race = now.journal, now.race
    if journal is None or race is None:
        return {"parts": {"call": notice_html(NO_RACE), "table": "", "undo": ""}, "sound": None}
    call = None if race.ended_early else current_call(race)
    word = notice(now, race) if now.racing else headline(race)
    # One thing to answer at a time, so that the buttons can be large.
    asked = _foul(journal, race, call) if call else _question(journal, race) if race.questions else ""
    undo = undo_prompt(journal, race)
    parts = {
        "call": asked + (notice_html(word) if word.pressing or not asked else ""),
        "table": standings_html(race, call) if now.racing else podium_html(race.places),
        "undo": f"{_buttons(undo)}<span>{html(undo.text)}</span>" if undo else "",
    }
    return {"parts": parts, "sound": call and call.sound}


def _foul(journal: Journal, race: Race, call: Banner) -> str:
    prompt, phantom = foul_prompt(journal, race, call), phantom_prompt(journal, race, call)
    if len(prompt.answers) > 1:
        return _asking("foul", foul_html(call), _buttons(prompt))
    text, answers = (phantom.text, _buttons(phantom)) if phantom else ("What did happen?", "")
    back = f"<button data-flip>Back</button><p>{ON_THE_LAPTOP}</p>"
    return _asking("foul front", foul_html(call), f"{_buttons(prompt)}<button data-flip>{MISREAD}</button>") + _asking(
        "question back", question_html(text, f"Turn {call.turn.number}"), answers + back
    )


def _question(journal: Journal, race: Race) -> str:
    turn, which = turn_in_question(race)
    prompt = question_prompt(journal, race, turn)
    return _asking("question", question_html(prompt.text, which), f"{_buttons(prompt)}<p>{ON_THE_LAPTOP}</p>")


def _asking(kind: str, text: str, buttons: str) -> str:
    return f'<section class="asking {kind}">{text}<div class="answers">{buttons}</div></section>'


def _buttons(prompt: Prompt) -> str:
    return "".join(
        f'<button data-prompt="{html(prompt.id)}" data-answer="{html(answer.name)}">{answer.drawn(_drawn)}</button>'
        for answer in prompt.answers
    )


def _drawn(part: Part) -> str:
    match part:
        case Horse():
            return chip(part)
        case Card():
            left, right = (chip(move.horse, move.steps) for move in part.printed)
            return f'{left} <span class="dr-chip dr-phantom">{part.phantom}</span> {right}'
    return html(part)

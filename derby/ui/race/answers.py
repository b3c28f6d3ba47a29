"""What the players can answer to a foul or a question, on the race page and the scoreboard alike."""

import threading
from functools import partial
from hashlib import sha256

from derby.journal.journal import Journal
from derby.language import N_, _, translated
from derby.referee.race import Race, Turn
from derby.ui.race.calls import Banner, banner
from derby.ui.race.prompts import Answer, Prompt
from derby.ui.race.taps import bets_prompt, result_prompt, turn_prompt
from engine import DerbyError, Positions, fouls_so_far, judge_turn

MAX_ANSWERS = 4
MISREAD = N_("It was fair")

_answering = threading.Lock()


def foul_prompt(journal: Journal, race: Race, call: Banner) -> Prompt:
    """It lacks `MISREAD` if that leaves open what happened: then see `phantom_prompt`, or else the turn's editor."""
    answers = [Answer(N_("Let it stand"), partial(journal.let_stand, call.turn.key))]
    if not any(foul.choices for foul in call.fouls):
        answers += _if_fair(journal, race, call, MISREAD, {})
    return _prompt(journal, call.turn, "foul", call.reason, answers)


def phantom_prompt(journal: Journal, race: Race, call: Banner) -> Prompt | None:
    """If the foul was misread, another horse took the phantom. To leave that unsaid would accuse the player anew."""
    choices = [choice for foul in call.fouls for choice in foul.choices]
    answers = [a for horse, space in choices for a in _if_fair(journal, race, call, "", {horse: space})]
    if not answers or call.turn.card is None:
        return None
    if call.turn.open:
        answers += _if_fair(journal, race, call, N_("None yet"), {})
    text = _("Which horse took the phantom's {steps}?").format(steps=call.turn.card.phantom)
    return _prompt(journal, call.turn, "phantom", text, answers)


def question_prompt(journal: Journal, race: Race, turn: Turn) -> Prompt:
    question, correct = turn.question, partial(journal.correct, turn.key)
    assert question is not None
    answers = [Answer("", partial(correct, card=card), {"card": card}) for card in question.cards[:MAX_ANSWERS]]
    if horse := question.horse:
        for space in question.spaces[:MAX_ANSWERS]:
            ends = {0: N_("{horse} at the start"), race.finish: N_("{horse} at the finish")}
            sentence = ends.get(space, N_("{horse} on {space}"))
            answers.append(
                Answer(sentence, partial(correct, positions={horse: space}), {"horse": horse, "space": space})
            )
    for order in question.orders:
        answers.append(Answer("", partial(correct, order=order), {horse: horse for horse in order}))
    if question.kind == "card":
        answers.append(Answer(N_("No card was played"), partial(journal.remove, turn.key)))
    elif not answers:
        answers.append(Answer(N_("It is right as shown"), partial(journal.confirm, turn.key)))
    return _prompt(journal, turn, "question", translated(question.text), answers)


def undo_prompt(journal: Journal, race: Race) -> Prompt | None:
    if race.undo is None:
        return None
    answer = Answer(N_("Undo"), partial(journal.undo, race.undo.step))
    return Prompt(f"{race.id}/undo/{race.undo.step}", translated(race.undo.sentence), (answer,))


def give(journal: Journal, prompt_id: str, name: str) -> None:
    """Take an answer, but only to something that is still asked. So one that comes twice, or late, does no harm."""
    with _answering:
        race = journal.race()
        prompts = [undo_prompt(journal, race), *(question_prompt(journal, race, turn) for turn in race.questions)]
        prompts += [each(journal, race) for each in (turn_prompt, result_prompt, bets_prompt)]
        for call in (banner(race, turn) for turn in race.turns if turn.standing and not turn.let_stand):
            prompts += [foul_prompt(journal, race, call), phantom_prompt(journal, race, call)]
        offered = {(prompt.id, answer.name): answer for prompt in prompts if prompt for answer in prompt.answers}
        if (prompt_id, name) not in offered:
            raise DerbyError(N_("That is already answered, or the race has moved on."))
        offered[prompt_id, name].correction()


def _if_fair(journal: Journal, race: Race, call: Banner, sentence: str, more: Positions) -> list[Answer]:
    """The answer that the horses are where the repair would put them, if that makes a fair turn."""
    turn = call.turn
    placed = {**dict(target for foul in call.fouls for target in foul.targets), **more}
    judge = fouls_so_far if turn.open else judge_turn
    if turn.card is None or judge(turn.card, turn.before, {**turn.positions, **placed}, race.finish, race.rules):
        return []
    return [Answer(sentence, partial(journal.correct, turn.key, positions=placed), {horse: horse for horse in more})]


def _prompt(journal: Journal, turn: Turn, kind: str, text: str, answers: list[Answer]) -> Prompt:
    asked = sha256(repr((turn.question, turn.card, turn.standing)).encode()).hexdigest()[:8]
    distinct = {answer.name: answer for answer in reversed(answers)}  # twin cards read alike: the likelier is kept
    offered = tuple(answer for answer in answers if distinct[answer.name] is answer)
    return Prompt(f"{journal.id}/{turn.key}/{kind}/{journal.revision}/{asked}", text, offered)

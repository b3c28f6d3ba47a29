"""Events and observations as JSON, as a race's file and a bug report keep them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from derby.journal.migration import recognised
from derby.language.stored import from_data, to_data
from derby.observe.observations import Advice, Landing, Trouble
from derby.referee import events as ev
from derby.referee.race import Question, SeenTurn
from derby.storage.checking import checked
from engine.messages import Message

T = TypeVar("T")


def to_row(value: object) -> dict[str, Any]:
    """Its sentences are in English, and `messages` has the id and values of each."""
    messages = {}

    def note(sentence: str) -> str:
        if isinstance(sentence, Message):
            messages[sentence] = to_data(sentence)
        return sentence

    row = to_jsonable_python(with_sentences(value, note), fallback=lambda number: number.item())  # NumPy's
    return row | {"messages": messages} if messages else row


def from_row(kind: type[T], row: Any) -> T:
    """Unknown keys are ignored, and a missing key takes its field's default. Raises DerbyError."""

    def message(english: str) -> str:
        try:
            today = from_data(row["messages"][english])
            return Message(english, today.id, today.template, today.values)
        except (AttributeError, KeyError, TypeError, ValueError):
            return recognised(english)

    return with_sentences(checked(kind, row), message)


def with_sentences(value: Any, change: Callable[[str], str]) -> Any:
    """An event or an observation, with `change` made to each sentence that players may be shown."""
    match value:
        case Trouble():
            return replace(value, advice=tuple(with_sentences(each, change) for each in value.advice))
        case ev.Noted() | Question() | Advice():
            return replace(value, text=change(value.text))
        case Landing():
            return replace(value, glare=change(value.glare))
        case ev.Saw() | ev.Imported():
            return replace(value, turn=with_sentences(value.turn, change))
        case SeenTurn():
            fouls = tuple(replace(foul, reason=change(foul.reason)) for foul in value.corrected)
            return replace(value, corrected=fouls, question=with_sentences(value.question, change))
    return value

"""Sentences as data: an id and values, which the application puts into its reader's language."""

import re
from collections.abc import Iterable
from typing import Any, Self

from engine.horses import Horse

BY_ID: dict[str, "Message"] = {}  # of the messages that were given one
LISTING = "listing"  # the id of every message that `listing` makes
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
FULL_STOPS = (".", "!", "?", "…")


class Message(str):
    """As a string, it is the English sentence. String operations give plain text, so use `format` and `listing`."""

    id: str  # by default, the template
    template: str  # English with named placeholders, under which the catalogues have it
    values: dict[str, Any]

    def __new__(cls, english: str, id: str = "", template: str = "", values: dict[str, Any] | None = None) -> Self:
        message = super().__new__(cls, english)
        message.template, message.values = template or english, values or {}
        message.id = id or message.template
        return message

    def __str__(self) -> str:
        return self  # so that `str(error)` is still the message that the error was raised with

    def format(self, /, *args: object, **given: Any) -> "Message":
        """A value is a horse, a number, people's text, another message, or an error."""
        values = {name: value if isinstance(value, str | int | float) else str(value) for name, value in given.items()}
        english = _PLACEHOLDER.sub(lambda name: str(values[name[1]]), self.template)
        opening = _PLACEHOLDER.match(self.template)
        if opening and isinstance(values[opening[1]], Horse | Message) and self.template.endswith(FULL_STOPS):
            english = english[:1].upper() + english[1:]
        return Message(english, self.id, self.template, values)


def N_(template: str, id: str = "") -> Message:
    """Marks a sentence for the catalogues. One that a race stores needs an `id`, which outlasts its wording."""
    message = Message(template, id)
    if id:
        BY_ID[id] = message
    return message


def listing(items: Iterable[str], joiner: str = "and") -> Message:
    """'red, green and blue'. The joiner is "and", "or", "," for commas alone, or " " between sentences."""
    *most, last = items = tuple(items)
    if joiner in (",", " "):
        english = (", " if joiner == "," else " ").join(items)
    else:
        english = f"{', '.join(most)} {joiner} {last}" if most else f"{last}"
    return Message(english, LISTING, LISTING, {"items": items, "joiner": joiner})


SENTENCE = N_("{words}.", "sentence")

"""Checking parsed JSON with pydantic, and saying in one line what is wrong and where."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

from derby.language import N_
from engine import DerbyError

MAX_SHOWN = 60  # characters of a value that an error quotes

T = TypeVar("T")
Location = Sequence[str | int]  # the keys and indexes that lead to a value

NOT_A_NUMBER = N_("{place} should be a number, not {value}")
NOT_WHOLE = N_("{place} should be a whole number, not {value}")
NOT_TRUE_OR_FALSE = N_("{place} should be true or false, not {value}")
NOT_ONE_OF = N_("{place} should be one of {expected}, not {value}")

# By pydantic's type of error. Beside {place} and {value}, a sentence may use that error's context.
_SENTENCES = {
    kind: sentence
    for kinds, sentence in {
        "missing missing_argument": N_("{place} is missing"),
        "model_type dict_type mapping_type dataclass_type": N_("{place} should be an object, not {value}"),
        "list_type tuple_type": N_("{place} should be a list, not {value}"),
        "string_type": N_("{place} should be text, not {value}"),
        "float_type float_parsing finite_number": NOT_A_NUMBER,
        "int_type int_parsing int_from_float": NOT_WHOLE,
        "bool_type bool_parsing": NOT_TRUE_OR_FALSE,
        "enum literal_error": NOT_ONE_OF,
        "greater_than_equal": N_("{place} should be at least {ge}, not {value}"),
        "less_than_equal": N_("{place} should be at most {le}, not {value}"),
        "too_short": N_("{place} has too few entries; the least is {min_length}"),
        "too_long": N_("{place} has more than the limit of {max_length} entries"),
        "string_too_long": N_("{place} is longer than {max_length} characters"),
        "value_error": N_("{place}: {error}"),
    }.items()
    for kind in kinds.split()
}


class ShapeError(DerbyError):
    """JSON that does not have the expected shape. The text says where, and has no full stop."""


def place_of(location: Location) -> str:
    """("turns", 0, "card") is "turn 1: card"."""
    parts: list[str] = []
    for step in location:
        if isinstance(step, int):
            numbered = f"{parts.pop().removesuffix('s')} {step + 1}" if parts else ""
            parts.append(numbered or N_("entry {count}").format(count=step + 1))
        else:
            parts.append(step if step.isidentifier() and len(step) <= MAX_SHOWN else shown(step))
    return within(*parts) if parts else N_("the file")


def within(outer: str, *inner: object) -> str:
    """A place in a file, from the outside in."""
    return N_("{outer}: {inner}").format(outer=outer, inner=within(str(inner[0]), *inner[1:])) if inner else outer


def checked(kind: type[T], value: Any, place: Callable[[Location], str] = place_of) -> T:
    """`value` as a `kind`, which is any type that pydantic knows. Raises ShapeError for the first fault."""
    try:
        return _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    except ValidationError as error:
        raise ShapeError(_explained(error.errors()[0], place)) from None


def refusal(sentence: str, **values: Any) -> PydanticCustomError:
    """For a validator to raise. The sentence is marked with `N_`, and may use {place}, {value} and `values`."""
    return PydanticCustomError("refusal", "refused", {"sentence": sentence, **values})


def shown(value: Any) -> str:
    """A value from a file, short and on one line."""
    if isinstance(value, dict):
        return "{...}"
    text = "null" if value is None else repr(value)
    return text if len(text) <= MAX_SHOWN else text[: MAX_SHOWN - 3] + "..."


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _explained(fault: ErrorDetails, place: Callable[[Location], str]) -> str:
    context, location = fault.get("ctx", {}), fault["loc"]
    if location[-1:] == ("[key]",):  # the key is the value at fault, so the place is the object that has it
        location = location[:-2]
    sentence = context.get("sentence") or _SENTENCES.get(fault["type"], N_("{place} can't be {value}"))
    return sentence.format(**context | {"place": place(location), "value": shown(fault["input"])})

"""Types for pydantic that forgive how people spell JSON, and never guess."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from derby.language import N_
from derby.storage.checking import NOT_A_NUMBER, NOT_ONE_OF, NOT_TRUE_OR_FALSE, NOT_WHOLE, refusal
from engine import Horse

MAX_TEXT = 10_000  # characters in a name or a sentence
MAX_NUMBER = 1e12  # far beyond any space, key or second; larger ones overflow floats and SQLite


def tidy_word(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().lower()


def tidy_keys(value: Any) -> Any:
    """An object with its keys in one spelling. Anything else is left for its type to refuse."""
    if not isinstance(value, dict):
        return value
    tidy = {tidy_word(key): item for key, item in value.items()}
    if len(tidy) < len(value):
        raise refusal(N_("{place} has the same key twice, in different spellings"))
    return tidy


def one_of(words: Iterable[str]) -> BeforeValidator:
    """For an enum or a Literal of lower-case words: case and spaces around them don't matter."""
    known = tuple(map(str, words))

    def check(value: Any) -> str:
        if not isinstance(value, str) or tidy_word(value) not in known:
            raise refusal(NOT_ONE_OF, expected=", ".join(known))
        return tidy_word(value)

    return BeforeValidator(check)


def between(least: int, most: int) -> AfterValidator:
    def check(value: float) -> float:
        if not least <= value <= most:
            raise refusal(N_("{place} should be from {least} to {most}, not {value}"), least=least, most=most)
        return value

    return AfterValidator(check)


def _number(value: Any) -> float:
    if isinstance(value, str) and re.fullmatch(r"\s*-?\d{1,12}(\.\d{1,20})?\s*", value):
        value = float(value.strip())
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > MAX_NUMBER or math.isnan(value):
        raise refusal(NOT_A_NUMBER)
    return float(value)


def _whole(value: Any) -> int:
    number = _number(value)
    if not number.is_integer():
        raise refusal(NOT_WHOLE)
    return int(number)


def _truth(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false", "1", "0"):
        raise refusal(NOT_TRUE_OR_FALSE)
    return word in ("true", "1")


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or len(str(value)) > MAX_TEXT:
        raise refusal(N_("{place} should be text of up to {most} characters, not {value}"), most=MAX_TEXT)
    return str(value).strip()


Number = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_whole)]  # 3, 3.0 and "3" are all 3, but true is not 1
Truth = Annotated[bool, BeforeValidator(_truth)]
Text = Annotated[str, BeforeValidator(_text)]
Colour = Annotated[Horse, one_of(Horse)]

TIDY_KEYS = BeforeValidator(tidy_keys)  # for a dict
BLANK_IS_NONE = BeforeValidator(lambda value: None if isinstance(value, str) and not value.strip() else value)


class Lenient(BaseModel):
    """An object whose keys may be in any case. Unknown keys are ignored, and null is as good as absent."""

    model_config = ConfigDict(frozen=True, defer_build=True)  # built on first use, so importing stays quick

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in tidy_keys(given).items() if value is not None}

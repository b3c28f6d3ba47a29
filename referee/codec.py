"""Frozen values to JSON and back, as journals and bug reports keep them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from typing import Any, TypeVar

from engine import RuleError, Target

T = TypeVar("T")


def to_json(value: Any) -> Any:
    if isinstance(value, Target):
        return to_json(value._asdict())
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if isinstance(value, StrEnum):
        return value.value
    return value.item() if hasattr(value, "item") else value  # NumPy's scalars


def from_json(kind: type[T], value: Any) -> T:
    """Unknown keys are ignored, and a missing key takes its field's default. Raises ShapeError."""
    from storage.checking import ShapeError, checked  # pydantic is slow to import, and writing needs none of it

    try:
        return checked(kind, value)
    except RuleError as error:
        raise ShapeError(str(error)) from None

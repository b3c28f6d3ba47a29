"""JSON files as people's editors save them."""

import json
import re
from pathlib import Path
from typing import Any

from derby.language import N_
from derby.storage.files import MEGABYTE, read_bytes
from engine import DerbyError

MAX_JSON_BYTES = 10 * MEGABYTE  # an edition or a long race takes about 0.1 MB
MAX_VALUES = 500_000  # keys too. A record of 1,000 turns has a third of that
MAX_NESTING = 32  # editions and records go 7 levels deep

_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json(source: Path | str | bytes, name: str | None = None) -> Any:
    """Parse a file or an upload. Raises DerbyError, calling it `name` (by default its path)."""
    name = name or (N_("The file") if isinstance(source, bytes) else str(source))
    text = _decode(read_bytes(source, name, MAX_JSON_BYTES), name)
    too_deep = DerbyError(N_("{what} is nested more than {count} levels deep.").format(what=name, count=MAX_NESTING))
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise DerbyError(
            N_("{what} is not valid JSON (line {line}, column {column}).").format(
                what=name, line=error.lineno, column=error.colno
            )
        ) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise DerbyError(N_("{what} holds a number with too many digits.").format(what=name)) from None
    level, values = [value], 0
    for _ in range(MAX_NESTING + 1):
        if (values := values + len(level)) > MAX_VALUES:
            raise DerbyError(N_("{what} holds more than {count} values.").format(what=name, count=MAX_VALUES))
        # Half a surrogate pair is legal in JSON, but can't be printed or saved.
        if any(isinstance(item, str) and _SURROGATE.search(item) for item in level):
            raise DerbyError(N_("{what} holds text that is not valid Unicode.").format(what=name))
        level = [child for item in level for child in _children(item)]
    if level:
        raise too_deep
    return value


def _children(item: Any) -> list[Any]:
    if isinstance(item, dict):
        return [*item, *item.values()]
    return item if isinstance(item, list) else []


def _decode(data: bytes, name: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        # Guessing a legacy code page would silently garble names.
        raise DerbyError(
            N_("{what} is not UTF-8 text. If it is JSON, save it again as UTF-8.").format(what=name)
        ) from None

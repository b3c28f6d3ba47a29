"""What was chosen on the start page, remembered for the next race. Every tab shares the one set of choices."""

import contextlib
import json
import threading
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import AfterValidator

from derby.capture.streams import address_to_store
from derby.language import N_
from derby.storage.checking import ShapeError, checked
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from derby.storage.lenient import TIDY_KEYS, Text, Truth, Whole, between, tidy_word
from engine import DerbyError
from engine.dealing import MAX_PLAYERS, MIN_PLAYERS

FORMAT = 1


@dataclass(frozen=True)
class Choices:
    kind: Annotated[str, AfterValidator(tidy_word)] = ""
    camera: str = ""
    browser_camera: str = ""  # empty for the one that the browser prefers
    browser_cameras: tuple[str, ...] = ()  # as the browser last named them
    network: str = ""  # this computer's address for the phone and the scoreboard, if it has several
    stream: str = field(default="", repr=False)
    video: str = ""  # several paths are on a line each
    edition: str = ""
    player_count: Annotated[Whole, between(MIN_PLAYERS, MAX_PLAYERS)] = 4
    names: tuple[Text, ...] = ()  # in playing order
    house_rules: tuple[str, ...] = ()
    muted: Truth = False
    commentary: Truth = True  # the caller says more than a referee would
    scoreboard_port: Annotated[Whole, between(0, 65535)] = 0  # if it was on: it comes back there with the program
    track: str = ""  # for play by taps
    guide: str = ""  # the step that the first run has reached, or "done"
    racing: str = ""  # the race that was started or resumed, to be offered again after a crash
    racing_since: str = ""  # when, in ISO 8601: the races that followed it are offered too
    problem: str = ""  # why the file was not read; never saved


_TYPES = {name: kind for name, kind in get_type_hints(Choices, include_extras=True).items() if name != "problem"}
_known: dict[Path, Choices] = {}
_left_alone: set[Path] = set()
_changing = threading.RLock()


def choices() -> Choices:
    path = _path()
    with _changing:
        if path not in _known:
            _known[path] = _read(path)
        return _known[path]


def remember(**changes: Any) -> None:
    changes = _usable(changes)
    with _changing:
        before = choices()
        _known[_path()] = after = replace(before, **changes)
        if after != before and _path() not in _left_alone:
            with contextlib.suppress(OSError):  # on a full disk they still hold until the program stops
                _write(_path(), after)


def _path() -> Path:
    return derby_home() / "choices.json"


def _read(path: Path) -> Choices:
    """A missing or damaged file, or one damaged entry, only means choosing again."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return Choices()
    except OSError as error:
        _left_alone.add(path)
        return Choices(problem=N_("{what} can't be read: {cause}.").format(what=path, cause=cause(error)))
    try:
        saved: dict[str, Any] = checked(Annotated[dict[str, Any], TIDY_KEYS], read_json(content))  # type: ignore[arg-type]
        newer = checked(Whole, saved.get("format") or FORMAT, lambda _: "format") > FORMAT
    except DerbyError as error:
        kept = path.with_name("choices.damaged.json")
        with contextlib.suppress(OSError):  # then it can't be overwritten either
            path.replace(kept)
        problem = N_("Your earlier choices can't be read, and are set aside as {path}. {cause}")
        return Choices(problem=problem.format(path=kept, cause=error))
    if newer:
        _left_alone.add(path)
        problem = N_("{path} is from a newer Derby Referee, so it is neither read nor changed.")
        return Choices(problem=problem.format(path=path))
    chosen = Choices(**_usable({name: saved[name] for name in _TYPES if name in saved}))
    if chosen.stream != address_to_store(chosen.stream):  # an earlier release saved a stream's path
        with contextlib.suppress(OSError):
            _write(path, chosen)
    return chosen


def _usable(entries: dict[str, Any]) -> dict[str, Any]:
    usable = {}
    for name, value in entries.items():
        with contextlib.suppress(ShapeError):
            usable[name] = checked(_TYPES[name], value)
    return usable


def _write(path: Path, chosen: Choices) -> None:
    saved = asdict(replace(chosen, stream=address_to_store(chosen.stream)))
    del saved["problem"]
    make_folder(path.parent)
    write_bytes(path, json.dumps({"format": FORMAT, **saved}, indent=1).encode())

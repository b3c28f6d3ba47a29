"""What was chosen on the start page, remembered for the next race. Every tab shares the one set of choices."""

import contextlib
import json
import threading
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from engine import DerbyError
from storage.home import derby_home
from storage.jsonfile import read_json
from vision.capture.cameras import may_hold_password

FORMAT = 1


@dataclass(frozen=True)
class Choices:
    kind: str = ""
    camera: str = ""
    browser_camera: str = ""  # empty for the one that the browser prefers
    browser_cameras: tuple[str, ...] = ()  # as the browser last named them
    network: str = ""  # this computer's address for the phone and the scoreboard, if it has several
    stream: str = field(default="", repr=False)
    video: str = ""
    edition: str = ""
    player_count: int = 4
    names: tuple[str, ...] = ()
    house_rules: tuple[str, ...] = ()
    muted: bool = False
    racing: str = ""  # the race being refereed, to be offered again after a crash
    problem: str = ""  # why the file was left alone; never saved


_known: dict[Path, Choices] = {}
_changing = threading.RLock()


def choices() -> Choices:
    path = _path()
    with _changing:
        if path not in _known:
            _known[path] = _read(path)
        return _known[path]


def remember(**changes: Any) -> None:
    """None is no choice: a widget reports it if the browser missed the redraw that set its value."""
    changes = {name: value for name, value in changes.items() if value is not None}
    with _changing:
        before = choices()
        _known[_path()] = after = replace(before, **changes)
        if after != before and not after.problem:
            with contextlib.suppress(OSError):  # on a full disk they still hold until the program stops
                _write(_path(), after)


def bound(name: str, value: Any = None) -> dict[str, Any]:
    """The `key` and `on_change` that tie a widget to a choice. `value` is shown in place of the saved one."""
    key = f"choice-{name}"
    show(key, getattr(choices(), name) if value is None else value)
    return {"key": key, "on_change": lambda: remember(**{name: st.session_state[key]})}


def show(key: str, value: Any) -> None:
    """Set a widget only if it differs: setting it on every run would undo a tap that is still on its way."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def _path() -> Path:
    return derby_home() / "choices.json"


def _read(path: Path) -> Choices:
    """A missing or damaged file, or one damaged entry, only means choosing again."""
    try:
        saved = read_json(path)
    except DerbyError:
        return Choices()
    if not isinstance(saved, dict):
        return Choices()
    if isinstance(saved.get("format"), int) and saved["format"] > FORMAT:
        return Choices(problem=f"{path} is from a newer Derby Referee, so it is neither read nor changed.")
    saved = {name: tuple(map(str, value)) if isinstance(value, list) else value for name, value in saved.items()}
    usual = asdict(Choices())
    return Choices(**{name: saved[name] for name in usual if type(saved.get(name)) is type(usual[name])})


def _write(path: Path, chosen: Choices) -> None:
    saved = asdict(replace(chosen, stream="") if may_hold_password(chosen.stream) else chosen)
    del saved["problem"]
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps({"format": FORMAT, **saved}, indent=1), encoding="utf-8")
    draft.replace(path)

"""Where saved races and taught editions are kept. It holds video of the room, so other accounts are kept out."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def derby_home() -> Path:
    """The folder that DERBY_HOME names, or ~/.derby-referee. One that others can open is closed to them."""
    home = Path(os.environ.get("DERBY_HOME") or "~/.derby-referee").expanduser()
    with suppress(OSError):  # it is not there yet, or not ours to change
        mode = home.stat().st_mode
        if stat.S_ISDIR(mode) and mode & _OTHERS and not mode & stat.S_ISVTX:  # a sticky one, like /tmp, is everyone's
            home.chmod(stat.S_IMODE(mode) & ~_OTHERS)
    return home


def make_folder(folder: Path) -> Path:
    """A private folder in the home, or the home itself."""
    for each in (derby_home(), folder):
        each.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    return folder

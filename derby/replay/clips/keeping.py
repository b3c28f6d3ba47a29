"""Whether clips are recorded, and clearing out old ones."""

import json
import time
from contextlib import suppress
from pathlib import Path

from derby.journal.folder import races_folder
from derby.language import _
from derby.replay.clips.footage import ENDING
from derby.storage.files import cause, write_bytes
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from engine import DerbyError

FORMAT = 1
DAY_S = 24 * 3600


def _setting() -> Path:
    return derby_home() / "clips.json"


def clips_on() -> bool:
    """For live races and scans alike. They are on unless somebody has turned them off."""
    try:
        setting = read_json(_setting())
    except DerbyError:
        return True
    return not (isinstance(setting, dict) and setting.get("on") is False)


def set_clips_on(on: bool) -> None:
    try:
        make_folder(derby_home())
        write_bytes(_setting(), json.dumps({"format": FORMAT, "on": on}).encode())
    except OSError as error:
        raise DerbyError(_("The setting can't be saved: {cause}.").format(cause=cause(error))) from None


def older_than(days: float) -> dict[Path, int]:
    """The footage of each race that was last filmed at least so long ago, and its size in bytes."""
    found = {}
    for path in races_folder().glob(f"*{ENDING}"):
        with suppress(FileNotFoundError):  # another tab has just deleted it
            if time.time() - (status := path.stat()).st_mtime >= days * DAY_S:
                found[path] = status.st_size
    return found


def delete_older_than(days: float) -> None:
    """The races stay, with their stills."""
    try:
        for path in older_than(days):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise DerbyError(_("The clips can't be deleted: {cause}.").format(cause=cause(error))) from None

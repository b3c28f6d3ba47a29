"""The folder of saved races: which files are races, whether it can be written, and why not."""

import errno
import os
import re
import zlib
from datetime import datetime
from pathlib import Path

from derby.language import N_
from derby.storage.files import cause, try_writing
from derby.storage.home import derby_home, make_folder
from engine import DerbyError

# Of a race's file. Format 2 added the observations, and each format has events that those before can't read.
FORMAT = 4
ENDING = ".sqlite"
ID_TIME = "%Y%m%d-%H%M%S"
_ID = re.compile(r"[0-9a-z-]{1,64}")
_OWN_ID = re.compile(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{4}")


class JournalError(DerbyError):
    """A race that can't be found, read, saved or corrected."""


def races_folder() -> Path:
    return derby_home() / "races"


def new_id() -> str:
    """One that no saved race has: a script that imports records saves dozens in a second."""
    while True:
        race_id = f"{datetime.now():{ID_TIME}}-{os.urandom(2).hex()}"
        if not os.path.lexists(races_folder() / f"{race_id}{ENDING}"):
            return race_id


def is_own_id(race_id: str) -> bool:
    """As `new_id` makes them. Any other comes from a file that somebody named."""
    return bool(_OWN_ID.fullmatch(race_id))


def race_files() -> dict[str, Path]:
    """By id. Hidden files are no races: macOS leaves a `._` twin beside each file that it copies to a stick."""
    folder = races_folder()
    paths = folder.iterdir() if folder.is_dir() else ()
    return {_id_of(path.name): path for path in paths if path.name.lower().endswith(ENDING) and path.name[0] != "."}


def find_race(name: str) -> tuple[str, Path]:
    """The id and the file, from an id or from the name of a file that was copied in."""
    if _ID.fullmatch(name) and (path := races_folder() / f"{name}{ENDING}").is_file():
        return name, path
    for race_id, path in race_files().items():
        if name in (race_id, path.stem, path.name):
            return race_id, path
    raise JournalError(N_("There is no saved race {name}. `derby races` lists them.").format(name=repr(name[:80])))


def check_home() -> None:
    """Raises if no race could be saved, so that this is known before one is played."""
    folder = races_folder()
    try:
        make_folder(folder)
        try_writing(folder)
    except OSError as error:
        sentence = N_("Races can't be saved in {folder}: {cause}. Put that right, or set DERBY_HOME to another folder.")
        raise JournalError(sentence.format(folder=folder, cause=plain_cause(error))) from None


def plain_cause(error: Exception) -> str:
    """What the system or SQLite means, as the end of a sentence."""
    number, name = getattr(error, "errno", None), getattr(error, "sqlite_errorname", None) or ""
    if number in (errno.ENOSPC, errno.EDQUOT) or name == "SQLITE_FULL":
        return N_("the disk is full")
    if number in (errno.EACCES, errno.EPERM, errno.EROFS) or name.startswith("SQLITE_READONLY"):
        return N_("it is read-only")
    if number in (errno.EEXIST, errno.ENOTDIR):
        return N_("a file is in the folder's place")
    if name.startswith("SQLITE_CANTOPEN"):
        return N_("its file can't be opened")
    if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return N_("its file is damaged")
    if name.startswith("SQLITE_BUSY"):
        return N_("another program has its file open")
    return cause(error)


def _id_of(name: str) -> str:
    """Ids go into addresses and file names, so a file that was copied in as `Sunday (1).sqlite` gets a plain one."""
    stem = name[: -len(ENDING)]
    if _ID.fullmatch(stem) and name.endswith(ENDING):
        return stem
    words = "-".join(re.findall(r"[0-9a-z]+", stem.lower()))[:50] or "race"
    return f"{words}-{zlib.crc32(os.fsencode(name)):08x}"

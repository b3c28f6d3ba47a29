"""Reading a user's file within a size limit, and writing one all at once."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from derby.language import N_
from engine import DerbyError

MEGABYTE = 1_000_000
ABANDONED_S = 3600  # no write takes this long, so its process was killed


def read_bytes(source: Path | str | bytes, name: str, limit_bytes: int) -> bytes:
    """The contents of a file or an upload. `name` starts each error's sentence."""
    if not isinstance(source, bytes):
        try:
            if stat.S_ISDIR(Path(source).stat().st_mode):
                raise DerbyError(N_("{what} is a folder, not a file.").format(what=name))
            with Path(source).open("rb") as file:
                source = file.read(limit_bytes + 1)
        except FileNotFoundError:
            raise DerbyError(N_("{what} does not exist.").format(what=name)) from None
        except (OSError, ValueError) as error:
            raise DerbyError(N_("{what} can't be read: {cause}.").format(what=name, cause=cause(error))) from None
    if len(source) > limit_bytes:
        raise DerbyError(
            N_("{what} is larger than the limit of {count} MB.").format(what=name, count=limit_bytes // MEGABYTE)
        )
    if not source:
        raise DerbyError(N_("{what} is empty.").format(what=name))
    return source


def write_bytes(path: Path, data: bytes) -> None:
    """After a crash or a full disk, `path` holds the old contents or the new, never a part."""
    part = path.with_name(f".{os.urandom(16).hex()}.part")
    try:
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    _sweep(path.parent)


def try_writing(folder: Path) -> None:
    """Raises OSError if it can't be written. `tempfile` would try for hours on Windows: python/cpython#66305."""
    probe = folder / f".{os.urandom(16).hex()}.part"
    probe.touch()
    probe.unlink()


def cause(error: Exception) -> str:
    """What the system says went wrong, without its error number."""
    return str(getattr(error, "strerror", None) or error).lower()


def _sweep(folder: Path) -> None:
    """Remove the parts that a kill left here."""
    for part in folder.glob(f".{'[0-9a-f]' * 32}.part"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime > ABANDONED_S:
                part.unlink()

"""Reading a user's file within a size limit, and writing one all at once."""

import os
import stat
import uuid
from pathlib import Path

from engine import DerbyError

MEGABYTE = 1_000_000


def read_bytes(source: Path | str | bytes, name: str, limit_bytes: int) -> bytes:
    """The contents of a file or an upload. `name` starts each error's sentence."""
    if not isinstance(source, bytes):
        try:
            if stat.S_ISDIR(Path(source).stat().st_mode):
                raise DerbyError(f"{name} is a folder, not a file.")
            with Path(source).open("rb") as file:
                source = file.read(limit_bytes + 1)
        except FileNotFoundError:
            raise DerbyError(f"{name} does not exist.") from None
        except (OSError, ValueError) as error:
            raise DerbyError(f"{name} can't be read: {cause(error)}.") from None
    if len(source) > limit_bytes:
        raise DerbyError(f"{name} is larger than the limit of {limit_bytes // MEGABYTE} MB.")
    if not source:
        raise DerbyError(f"{name} is empty.")
    return source


def write_bytes(path: Path, data: bytes) -> None:
    """After a crash or a full disk, `path` holds the old contents or the new, never a part."""
    part = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def cause(error: Exception) -> str:
    """What the system says went wrong, without its error number."""
    return str(getattr(error, "strerror", None) or error).lower()

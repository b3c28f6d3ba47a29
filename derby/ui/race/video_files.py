"""The files of a video, as people give them: by their paths, or uploaded."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit
from urllib.request import url2pathname

from derby.capture.video import SourceError, VideoFile
from derby.language import N_
from derby.storage.files import cause
from derby.storage.home import derby_home, make_folder

MAX_FILE_NAME = 60  # characters: within every file system's limit, even at four bytes each


def videos_at(typed: str) -> list[Path]:
    """As people paste them: each in quotes, from their home folder, or as a `file:` address."""
    paths = []
    for text in re.split(r"""["']\s*["']""", typed.strip().strip("\"'")):
        text = url2pathname(urlsplit(text).path) if text.lower().startswith("file:") else text
        try:
            paths.append(VideoFile(Path(text).expanduser().absolute()).path)
        except (OSError, ValueError, RuntimeError):  # too long, a null in it, or an unknown user's home
            raise SourceError(N_("That is not the path of a file on this computer.")) from None
    return paths


def keep_videos(uploads: Sequence[tuple[str, BinaryIO]]) -> list[Path]:
    """Saves them, so that their race can be resumed. They replace those before only if all are videos.

    They come back in the order of their names, in which cameras number them.
    """
    folder, paths = derby_home() / "uploads" / os.urandom(8).hex(), []
    try:
        for number, (name, content) in enumerate(sorted(uploads, key=lambda upload: _counted(upload[0]))):
            name = re.sub(r'[<>:"/\\|?*%\x00-\x1f]', "_", name)[-MAX_FILE_NAME:].strip(". ") or "video"
            with (path := make_folder(folder / str(number)) / name).open("wb") as file:
                shutil.copyfileobj(content, file)
            paths.append(VideoFile(path).path)
    except OSError as error:
        raise SourceError(N_("Can't save {name}: {cause}.").format(name=name, cause=cause(error))) from None
    finally:
        for each in set(folder.parent.glob("*")) - {folder} if len(paths) == len(uploads) else [folder]:
            shutil.rmtree(each, ignore_errors=True)
    return paths


def _counted(name: str) -> str:
    """So that 2 comes before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())

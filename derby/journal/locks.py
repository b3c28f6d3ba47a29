"""Keeps two processes on one home folder from writing one race. The system frees a lock when its process dies."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from derby.journal.folder import JournalError
from derby.language import N_

WAIT_S = 0.5  # enough for another process's correction; one that referees the race holds it far longer
DRAFT_WAIT_S = 10.0  # for another process to write a new race's first file

_one_at_a_time = threading.RLock()  # a file lock's count is shared by this process's threads


class RaceLock:
    """Held by a process as a whole: its camera loop and its pages may all write the race."""

    def __init__(self, race_file: Path) -> None:
        self._path = _locks_folder(race_file.parent) / f"{race_file.name}.lock"
        self._lock = FileLock(self._path, timeout=WAIT_S, thread_local=False, is_singleton=True)
        self._claimed = False

    def claim(self) -> None:
        with _one_at_a_time:
            self._claimed = self._claimed or self._acquire()

    def release(self) -> None:
        with _one_at_a_time:
            if self._claimed:
                self._lock.release()
            self._claimed = False

    @contextmanager
    def held(self) -> Iterator[None]:
        """For one command, which no other thread's can come between."""
        with _one_at_a_time, ExitStack() as stack:
            if self._acquire():
                stack.callback(self._lock.release)
            yield

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def _acquire(self) -> bool:
        try:
            self._lock.acquire()
        except Timeout:
            raise JournalError(
                N_("Another Derby Referee on this computer is refereeing this race. Use that one, or close it.")
            ) from None
        except OSError:
            return False  # the home can't be written, which saving the race will say
        return True


@contextmanager
def drafting(races: Path) -> Iterator[None]:
    """Held while a race's file is being made. So any draft that is found on entering was left by a killed process."""
    with FileLock(_locks_folder(races) / "drafts.lock", timeout=DRAFT_WAIT_S):
        for left in [*races.glob("*.new"), *races.glob("*.new-journal")]:
            with suppress(OSError):
                left.unlink()
        yield


def _locks_folder(races: Path) -> Path:
    return races.with_name("locks")

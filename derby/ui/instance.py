"""Which view already serves this home folder. It is known by its lock, which the system frees when it dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from derby.storage.home import derby_home, make_folder

STARTING_WAIT_S = 5.0  # for a view that was started at the same moment to note its port


@contextmanager
def first_view(port: int) -> Iterator[int]:
    """Gives the port of the view that came first. If there is none, or the home can't tell, that is this one."""
    locks = derby_home() / "locks"
    noted = locks / "view.port"
    with suppress(OSError):
        make_folder(locks)
    with ExitStack() as serving:
        with suppress(OSError, ValueError), FileLock(locks / "starting.lock", timeout=STARTING_WAIT_S):
            try:
                serving.enter_context(FileLock(locks / "view.lock", timeout=0))
            except Timeout:
                port = int(noted.read_bytes())
            else:
                noted.write_bytes(b"%d" % port)
        yield port

import gc
import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

# As `derby` does, before NumPy and OpenCV are imported: more threads only spin, and slow the other worker.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(name, "1")


def pytest_addoption(parser):
    parser.addoption(
        "--scenarios",
        choices=["stored", "film", "record"],
        default="stored",
        help="for scenarios whose observations are stored: use those, film them afresh, or film and store them",
    )


def pytest_collection_finish():
    gc.freeze()  # the camera loop collects after each race, and would go through every imported module


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "tables").is_dir():
        pytest.skip("the shared test material is not at ../shared")
    return SHARED


@pytest.fixture(autouse=True, scope="session")
def no_say_over_sleep():
    """No test talks to the system's power manager."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WAKEPY_FAKE_SUCCESS", "1")
        yield


@pytest.fixture(autouse=True)
def derby_home(tmp_path, monkeypatch):
    """No test touches the user's own races and editions."""
    home = tmp_path / "derby-home"
    monkeypatch.setenv("DERBY_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test listens on the real network."""
    monkeypatch.setenv("DERBY_REMOTE_ADDRESS", "127.0.0.1")

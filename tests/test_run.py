import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import run

posix = pytest.mark.skipif(os.name != "posix", reason="the launcher is a shell command")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A download with an awkward name, whose run.py only notes how it was called."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    folder = tmp_path / "Zoë's 100% $derby"
    folder.mkdir()
    for ending in ("command", "sh"):
        shutil.copy(run.ROOT / f"Derby Referee.{ending}", folder)
    (folder / "run.py").write_text("import os, sys\nos.mkdir('called with ' + sys.argv[1])")
    return folder


@posix
@pytest.mark.parametrize("ending", ["command", "sh"])
def test_a_launcher_starts_the_app_from_anywhere(folder, tmp_path, ending):
    subprocess.run([folder / f"Derby Referee.{ending}"], cwd=tmp_path, check=True)
    assert (folder / "called with app").exists()


@posix
def test_with_no_python_it_says_where_to_get_it(folder, tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    launcher = [folder / "Derby Referee.command"]
    done = subprocess.run(launcher, input=b"\n", env={"PATH": str(tmp_path)}, capture_output=True)
    assert done.returncode == 1 and b"python.org/downloads" in done.stdout


@pytest.mark.skipif(not shutil.which("gio"), reason="GLib's gio is not installed")
def test_the_linux_menu_starts_the_app(folder, tmp_path):
    run.add_to_the_menu(folder)
    entry = tmp_path / "share" / "applications" / "derby-referee.desktop"
    entry.write_bytes(entry.read_bytes().replace(b"Terminal=true", b"Terminal=false"))  # there is no screen
    alone = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    subprocess.run(["gio", "launch", entry], cwd=tmp_path, env=alone, check=True)
    deadline = time.monotonic() + 30
    while not (folder / "called with app").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_windows_launcher_needs_no_code_page():
    content = (run.ROOT / "Derby Referee.cmd").read_bytes()
    assert content.isascii() and content.count(b"\r\n") == content.count(b"\n")


def test_a_menu_that_cannot_be_written_does_not_stop_the_start(folder, tmp_path, capsys):
    (tmp_path / "share").touch()
    run.add_to_the_menu(folder)
    assert "Can't add Derby Referee to the menu" in capsys.readouterr().err


@pytest.mark.skipif(Path(sys.prefix) != run.ROOT / ".venv", reason="this is not the environment that run.py makes")
def test_no_pth_file_names_the_folder():
    assert not [path for path in Path(sys.prefix).rglob("*.pth") if os.fsencode(run.ROOT) in path.read_bytes()]

"""Sets the project up in .venv, from the lock file, and runs a command there. Needs only Python 3.9 or newer.

python run.py demo     watch the sample race being refereed
python run.py test     run the tests; further arguments go to pytest
python run.py lint     run ruff, mypy and the import rules
python run.py ...      any other `derby` command
"""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
SCRIPTS = TOOLS / ("Scripts" if os.name == "nt" else "bin")
LINT = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]
TITLE = "Derby Referee"


def uv() -> str:
    """The installer, in an environment of its own so that the user's Python stays untouched."""
    suffix = ".exe" if os.name == "nt" else ""
    program, python = SCRIPTS / f"uv{suffix}", SCRIPTS / f"python{suffix}"
    if not (program.exists() and python.exists()):
        print("Setting up. This takes a minute, once.", file=sys.stderr)
        try:
            venv.create(TOOLS, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("This Python can't make environments. On Debian and Ubuntu: apt install python3-venv")
        if subprocess.call([str(python), "-m", "pip", "install", "--quiet", "uv"]):
            sys.exit("The installer, uv, could not be downloaded. Check the connection and try again.")
    return str(program)


def python_request(system: str, machine: str) -> str:
    """The Pythons that the lock file has wheels for. uv takes one from this computer, or else downloads one."""
    if system == "win32":
        return "cpython->=3.11,<3.15-windows-x86_64"  # on Arm too, where it is emulated: pyarrow has no other wheel
    if system == "darwin" and machine == "x86_64":
        return "cpython->=3.11,<3.14"  # the last onnxruntime for Intel Macs goes no further
    return "cpython->=3.11,<3.15"


def add_to_the_menu(folder: Path) -> None:
    """On Linux, where not every file manager starts a program on a double click."""
    place = str(folder).replace("\\", "\\\\").replace("\n", "\\n")
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        f"Name={TITLE}",
        f"Icon={place}/derby/ui/assets/horse.svg",
        f"Path={place}",
        f"TryExec={place}/{TITLE}.sh",  # hides it from the menu once the folder is gone
        f'Exec=sh "{TITLE}.sh"',
        "Terminal=true",
        "Categories=Game;BoardGame;",
    ]
    menu = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "applications"
    try:
        menu.mkdir(parents=True, exist_ok=True)
        (menu / "derby-referee.desktop").write_bytes(os.fsencode("\n".join([*lines, ""])))
    except OSError as error:
        print(f"Can't add {TITLE} to the menu in {menu}: {error.strerror}.", file=sys.stderr)


def main(arguments: list[str]) -> int:
    python = python_request(sys.platform, platform.machine())
    run = [uv(), "run", "--quiet", "--frozen", "--compile-bytecode", "--python", python, "--project", str(ROOT)]
    # An editable install names this folder in a .pth file. Windows misreads that unless it is ASCII, and iCloud
    # may hide it: python/cpython#77102, astral-sh/uv#16977.
    run.append("--no-editable")
    if arguments[:1] == ["test"]:
        # Where Python is told to keep no bytecode, as in many containers, each server in a test would compile it anew.
        packages = [str(path.parent) for path in ROOT.glob("*/__init__.py")]
        subprocess.call([*run, "python", "-m", "compileall", "-q", *packages], cwd=ROOT)
        return subprocess.call([*run, "pytest", "-n", "2", "--dist", "worksteal", *arguments[1:]], cwd=ROOT)
    if arguments == ["lint"]:
        return max(subprocess.call([*run, *command], cwd=ROOT) for command in LINT)
    if arguments[:1] in (["app"], ["demo"]) and sys.platform == "linux":
        add_to_the_menu(ROOT)
    return subprocess.call([*run, "--no-dev", "derby", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

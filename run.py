"""Sets the project up in .venv, from the lock file, and runs a command there. Needs only Python 3.11 or newer.

python run.py demo     watch the sample race being refereed
python run.py test     run the tests; further arguments go to pytest
python run.py lint     run ruff, mypy and the import rules
python run.py ...      any other `derby` command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
LINT = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]


def uv() -> str:
    """The installer, in an environment of its own so that the user's Python stays untouched."""
    scripts = TOOLS / ("Scripts" if os.name == "nt" else "bin")
    program = scripts / ("uv.exe" if os.name == "nt" else "uv")
    if not program.exists():
        print("Setting up. This takes a minute, once.", file=sys.stderr)
        try:
            venv.create(TOOLS, with_pip=True, clear=True)
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("This Python can't make environments. On Debian and Ubuntu: apt install python3-venv")
        if subprocess.call([str(scripts / "python"), "-m", "pip", "install", "--quiet", "uv"]):
            sys.exit("The installer, uv, could not be downloaded. Check the connection and try again.")
    return str(program)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is what an older Python meets first)
        sys.exit("Derby Referee needs Python 3.11 or newer.")
    run = [uv(), "run", "--quiet", "--frozen", "--compile-bytecode", "--python", sys.executable, "--project", str(ROOT)]
    if arguments[:1] == ["test"]:
        return subprocess.call([*run, "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:]], cwd=ROOT)
    if arguments == ["lint"]:
        return max(subprocess.call([*run, *command], cwd=ROOT) for command in LINT)
    return subprocess.call([*run, "--no-dev", "derby", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

"""What is installed, for `derby doctor` and for bug reports."""

import platform
import re
import sqlite3
from importlib import metadata

PACKAGE = "derby-referee"
ABSENT = "not installed"


def versions() -> dict[str, str]:
    needs = {re.split(r"[^\w.-]", need)[0]: need for need in metadata.requires(PACKAGE) or []}
    for_other_systems = {name for name, need in needs.items() if ";" in need and _installed(name) == ABSENT}
    return {
        PACKAGE: _installed(PACKAGE),
        "system": platform.platform(),
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        **{name: _installed(name) for name in needs if name not in for_other_systems},
    }


def _installed(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ABSENT

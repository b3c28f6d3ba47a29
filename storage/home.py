"""Where saved races and taught editions are kept."""

import os
from pathlib import Path


def derby_home() -> Path:
    """The folder that DERBY_HOME names, or ~/.derby-referee. Whoever writes to it creates it."""
    return Path(os.environ.get("DERBY_HOME") or "~/.derby-referee").expanduser()

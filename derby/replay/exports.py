"""The files that a saved race can be made into."""

from typing import NamedTuple, Protocol

from derby.journal.journal import Journal
from derby.language import N_
from derby.record.writer import record_bytes
from derby.replay.bundle import bundle_bytes
from derby.replay.progress import Progress
from derby.replay.sheet import csv_bytes
from derby.replay.webpage import html_bytes


class _Maker(Protocol):
    def __call__(self, journal: Journal, progress: Progress | None = None) -> bytes: ...


class Export(NamedTuple):
    label: str
    media_type: str
    make: _Maker


# By the ending of the file's name. A spreadsheet or a record is made at once, and reports no progress.
EXPORTS = {
    "html": Export(N_("Replay to send (HTML)"), "text/html", html_bytes),
    "csv": Export(N_("Spreadsheet (CSV)"), "text/csv", lambda journal, progress=None: csv_bytes(journal.race())),
    "json": Export(
        N_("Record (JSON)"), "application/json", lambda journal, progress=None: record_bytes(journal.race())
    ),
    "zip": Export(N_("Bug report (ZIP)"), "application/zip", bundle_bytes),
}

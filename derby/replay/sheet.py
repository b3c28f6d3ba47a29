"""A race as a spreadsheet: one row for each turn."""

import csv
import io
import re
import unicodedata

from derby.language import sentences
from derby.referee.race import Race
from derby.replay import words
from engine import HORSES

_CARD = ("card", "left_horse", "left_steps", "phantom", "right_horse", "right_steps")
_RULING = ("finished", "verdict", "fouls", "remarks", "edited", "decided_at", "repaired_fouls")
_COLUMNS = ("turn", "player", *_CARD, *HORSES, *_RULING)
# Control characters and direction overrides, which a terminal that shows the file would obey.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def csv_bytes(race: Race) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for turn in race.turns:
        card = turn.card
        values = card and (card.id, card.left.horse, card.left.steps, card.phantom, card.right.horse, card.right.steps)
        row = [
            turn.number,
            turn.player,
            *(values or [None] * len(_CARD)),
            *(turn.positions[horse] for horse in HORSES),
            " ".join(turn.finished),
            turn.verdict,
            " ".join(foul.kind for foul in turn.standing),
            sentences(*words.remarks(turn)),
            "yes" if turn.edited else "",
            round(turn.decided_at, 1),
            " ".join(foul.kind for foul in turn.fouls if foul.corrected),
        ]
        writer.writerow(map(_inert, row))
    return text.getvalue().encode("utf-8-sig", errors="replace")  # without the mark, Excel garbles accents


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return cell
    text = _CONTROLS.sub(lambda control: " " if control[0].isspace() else "\N{REPLACEMENT CHARACTER}", cell)
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@")) else text

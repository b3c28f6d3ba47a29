"""The draft on disk. It is saved after every change, so that a reload or a crash loses nothing."""

import contextlib
import json
import shutil
import threading
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from derby.editions.edition import EditionError
from derby.language import N_
from derby.language.stored import to_data
from derby.storage.checking import checked
from derby.storage.jsonfile import read_json
from derby.storage.lenient import Lenient, Whole
from derby.teach.draft import VALUES, Draft
from derby.teach.draft_folder import damaged_unless_well_formed, draft_folder, write_file
from engine import DerbyError

FORMAT = 3
FILE_NAME = "draft.json"

DRAFT_LOCK = threading.RLock()  # every tab, and every rerun of one, is a thread


class _Heading(Lenient):
    format: Whole


class _Required(Lenient):
    cards: list[Any]
    sides: list[Any]


def load_draft() -> Draft:
    """The teaching in progress, or a fresh draft."""
    path = draft_folder() / FILE_NAME
    with DRAFT_LOCK:
        if not path.exists():
            return Draft()
        try:
            saved = read_json(path, N_("The unfinished teaching"))
        except DerbyError as error:
            raise EditionError(str(error)) from None
    with damaged_unless_well_formed():
        format = checked(_Heading, saved).format
        if format > FORMAT:
            raise EditionError(N_("The unfinished teaching is from a newer Derby Referee: update it to carry on."))
        checked(_Required, saved)
        draft = checked(Draft, saved)
    if format < FORMAT:
        _migrate(draft, saved)
    return draft


def _migrate(draft: Draft, saved: dict[str, Any]) -> None:
    """Formats 1 and 2 did not say which of a card's values were typed, nor keep the cards in the grid's order."""
    for card, was in zip(draft.cards, saved["cards"], strict=True):
        card.typed_values = list(VALUES) if was.get("typed") else []
    draft.cards.sort(key=lambda card: card.rank)
    for side in (*draft.sides, *draft.saved_sides):
        side.checked = side.usable and not side.doubts


def save_draft(draft: Draft) -> None:
    with DRAFT_LOCK:
        write_file(FILE_NAME, json.dumps(to_data({"format": FORMAT, **asdict(draft)})).encode())


@contextlib.contextmanager
def changing_draft() -> Iterator[Draft]:
    """The draft, saved afterwards unless there was an error."""
    with DRAFT_LOCK:
        draft = load_draft()
        yield draft
        save_draft(draft)


def unless_replaced(draft: Draft, change: Callable[..., object]) -> Callable[..., None]:
    """`change`, made to do nothing once another tab has saved this draft or thrown it away."""

    def guarded(*args: Any) -> None:
        with DRAFT_LOCK:
            if load_draft().stamp == draft.stamp:
                change(*args)

    return guarded


def discard_draft() -> None:
    with DRAFT_LOCK:
        with contextlib.suppress(OSError):
            (draft_folder() / FILE_NAME).unlink()  # first, so that a draft is never left without its pictures
        shutil.rmtree(draft_folder(), ignore_errors=True)

"""Keeps a draft in step with the edition that it edits, which may gain a card or a new name in the meantime."""

import hashlib
from copy import deepcopy
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from derby.editions.description import FILE_NAME, clean_name
from derby.editions.edition import EditionError
from derby.editions.folder import load_edition
from derby.editions.library import (
    Listed,
    delete_edition,
    find_edition,
    follow_edition,
    free_name,
    rename_edition,
    same_name,
    store_edition,
)
from derby.language import N_
from derby.storage.files import read_bytes
from derby.storage.jsonfile import MAX_JSON_BYTES
from derby.teach.deck.checking import use_dragged_crop
from derby.teach.draft import Draft, DraftCard, Side
from derby.teach.draft_file import DRAFT_LOCK, changing_draft, discard_draft, load_draft, save_draft
from derby.teach.track.marking import use_dragged_corners


def begin_editing(listed: Listed, shown: Draft | None = None) -> None:
    """Replaces the draft, once the edition has proved readable. An unfinished edition opens at what it lacks.

    `shown` is what a tab still shows. If that is an edit of this edition with no change yet, which another tab may
    replace without asking, then it is taken up again, so that the tab's next tap counts.
    """
    version, edition = _version(listed), load_edition(listed.folder)
    with DRAFT_LOCK:
        discard_draft()
        draft = Draft.of(edition)
        draft.name, draft.edits, draft.saved_version = listed.name, listed.name, version
        draft.step = 1 if edition.cards and not edition.tracks else 0
        if shown and shown.edits == listed.name and not has_work(shown):
            draft.stamp, draft.heard, draft.step, draft.cropping = shown.stamp, shown.heard, shown.step, shown.cropping
            for side, was in zip(draft.sides, shown.sides, strict=False):
                side.stage = was.stage if side.photo else side.stage
        save_draft(draft)


def current_draft() -> Draft:
    """The draft, with whatever has happened to its edition since it was opened."""
    with DRAFT_LOCK:
        draft = load_draft()
        listed = follow_edition(draft.edits) if draft.edits else None
        if not draft.edits or (listed and (listed.name, _version(listed)) == (draft.edits, draft.saved_version)):
            return draft
        if listed:
            _follow_name(draft, listed.name)
            version, stored = _version(listed), Draft.of(load_edition(listed.folder))
            _merge(draft, stored)
            draft.saved_version = version
        else:  # its folder was removed by hand, and the draft is all that is left of it
            draft.edits = ""
        save_draft(draft)
        return draft


def has_work(draft: Draft) -> bool:
    """Whether throwing it away would lose anything."""
    if not draft.edits:
        return draft.begun
    cards_changed = list(map(_held, draft.cards)) != list(map(_held, draft.saved_cards))
    sides_changed = list(map(_held, draft.sides)) != list(map(_held, draft.saved_sides))
    waiting = bool(draft.photos or draft.dragged or draft.offered)
    return cards_changed or sides_changed or waiting or draft.name != draft.edits


def use_drags(draft: Draft) -> None:
    """What the owner has dragged counts, even if they went on without confirming it."""
    use_dragged_crop(draft)
    use_dragged_corners(draft)


def finish(name: str, as_copy: bool = False) -> str:
    """Save the draft as an edition, and return its name. An edit that is given another name renames its edition."""
    with DRAFT_LOCK:
        draft, name = current_draft(), clean_name(name)
        use_drags(draft)
        original = find_edition(draft.edits) if draft.edits else None
        edited = None if as_copy else original
        if as_copy and same_name(name, draft.edits):
            name = free_name(name)
        holder = find_edition(name)
        if holder and holder != edited:
            raise EditionError(
                N_("There is already an edition called {name}. Choose another name.").format(name=holder.name)
            )
        edition = replace(draft.as_edition(name), horses=load_edition(original.folder).horses if original else {})
        if edited and not edited.built_in and edited.name != name:
            rename_edition(edited.name, name)
        store_edition(edition)
        discard_draft()
    return name


def rename(name: str, new_name: str) -> None:
    rename_edition(name, new_name)
    if is_being_edited(name):
        with changing_draft() as draft:
            _follow_name(draft, clean_name(new_name))


def delete(name: str) -> None:
    """An edition's unsaved changes go with it."""
    delete_edition(name)
    if is_being_edited(name):
        discard_draft()


def is_being_edited(name: str) -> bool:
    try:
        return load_draft().edits == name
    except EditionError:  # a damaged draft is the teaching page's to report
        return False


def _version(listed: Listed) -> str:
    """Pictures are named after their contents, so this changes with them too."""
    return hashlib.sha256(read_bytes(listed.folder / FILE_NAME, FILE_NAME, MAX_JSON_BYTES)).hexdigest()


def _follow_name(draft: Draft, name: str) -> None:
    if draft.name == draft.edits:
        draft.name = name
    draft.edits = name


def _held(part: DraftCard | Side | None) -> Any:
    """What an edition would get from a card or a side, without the traces of having looked at it."""
    if isinstance(part, DraftCard):
        return part.picture, part.horses, part.steps, part.left_out
    if part is None or not part.photo:
        return None
    outlines = [[mark.outline for mark in marks] for marks in (part.spaces, part.slots)]
    return part.name, part.photo, part.corners, outlines, part.stalls, part.left_out


def _merge(draft: Draft, stored: Draft) -> None:
    """Each card and side is as it is stored now, unless the owner has changed it in the draft."""

    def newest(mine: Any, before: Any, now: Any) -> Any:
        return deepcopy(now) if _held(mine) == _held(before) != _held(now) else mine

    mine, before, now = ({card.key: card for card in cards} for cards in (draft.cards, draft.saved_cards, stored.cards))
    draft.cards = [card for key in mine | now if (card := newest(mine.get(key), before.get(key), now.get(key)))]
    sides = zip_longest(draft.sides, draft.saved_sides, stored.sides)
    draft.sides = [side for states in sides if (side := newest(*states))]
    draft.saved_cards, draft.saved_sides = stored.cards, stored.sides

"""The editions on this computer: the project's own, and those taught or imported."""

import itertools
import os
import re
import shutil
import threading
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from derby.editions.description import FILE_NAME, clean_name, name_in
from derby.editions.edition import Edition, EditionError
from derby.editions.folder import load_edition, rename_in_place, save_edition
from derby.editions.former_names import former_names, inherited_names, keep_former_name, keep_names_of_deleted
from derby.editions.schema import MAX_NAME_LENGTH
from derby.language import N_
from derby.storage.files import cause
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from engine import Card, DerbyError
from vision.reading import Picture

BUILT_IN_NAME = "Larkspur Downs"
BUILT_IN_FOLDER = Path(__file__).parent / "larkspur"

_changing = threading.RLock()  # the pages and the camera loop are threads of one process


@dataclass(frozen=True)
class Listed:
    """An edition in the library, known without reading its pictures."""

    name: str
    folder: Path
    built_in: bool = False
    problem: str | None = None  # why it can't be used as it is


def list_editions() -> list[Listed]:
    """The project's own edition first, then the others by name. A stored edition of its name stands in for it."""
    stored: list[Listed] = []
    for file in sorted((derby_home() / "editions").glob(f"*/{FILE_NAME}")):
        listed = _listed(file.parent)
        if any(same_name(listed.name, other.name) for other in stored):  # a folder was copied in by hand
            name = f"{listed.name[:40]} ({file.parent.name[:50]})"
            listed = Listed(
                name,
                file.parent,
                problem=N_("Another edition is called {name}: rename this one.").format(name=repr(listed.name)),
            )
        stored.append(listed)
    if not any(same_name(listed.name, BUILT_IN_NAME) for listed in stored):
        stored.append(Listed(BUILT_IN_NAME, BUILT_IN_FOLDER, built_in=True))
    return sorted(stored, key=lambda listed: (not same_name(listed.name, BUILT_IN_NAME), listed.name.casefold()))


def find_edition(name: str) -> Listed | None:
    return _called(clean_name(name), list_editions())


def follow_edition(name: str) -> Listed | None:
    """The edition that a saved race or a draft means by this name, even if it has been renamed since."""
    editions = list_editions()
    return _called(name, editions) or _once_called(name, editions)


def default_edition() -> Edition:
    """The project's own edition, as printed by the kit."""
    return load_edition(BUILT_IN_FOLDER)


def open_edition(name_or_folder: str | Path | None = None) -> Edition:
    """An edition in the library by its name, or any edition by its folder. None is the project's own."""
    if isinstance(name_or_folder, Path):
        return load_edition(name_or_folder)
    wanted = name_or_folder or BUILT_IN_NAME
    editions = list_editions()
    if listed := _called(wanted, editions):
        return load_edition(listed.folder)
    if re.search(r"[/\\]", wanted) or os.path.exists(wanted):  # noqa: PTH110 (Path.exists raises for a very long name)
        return load_edition(Path(wanted).expanduser() if wanted.startswith("~/") else wanted)
    if listed := _once_called(wanted, editions):
        return load_edition(listed.folder)
    known = ", ".join(repr(listed.name) for listed in editions)
    raise EditionError(
        N_("There is no edition or folder called {name}. The editions here are {names}.").format(
            name=repr(wanted), names=known
        )
    )


def store_edition(edition: Edition) -> Path:
    """Save an edition in the library, replacing the one of the same name, and return its folder."""
    with _changing:
        listed = find_edition(edition.name)
        folder = listed.folder if listed and not listed.built_in else _free_folder(edition.name)
        with suppress(OSError):  # saving says why
            make_folder(folder)
        save_edition(edition, folder)
        return folder


def add_edition(edition: Edition) -> Edition:
    """Save it beside the others, and return it. If its name is taken it gets another, so nothing is replaced."""
    with _changing:
        edition = replace(edition, name=free_name(edition.name))
        store_edition(edition)
        return edition


def rename_edition(name: str, new_name: str) -> None:
    with _changing:
        listed = _stored(name, N_("{name} comes with Derby Referee and can't be renamed."))
        holder = find_edition(new_name)
        if holder and holder != listed:
            raise EditionError(N_("There is already an edition called {name}.").format(name=repr(holder.name)))
        keep_former_name(listed.folder, listed.name)
        rename_in_place(listed.folder, clean_name(new_name))


def delete_edition(name: str) -> None:
    """Saved races keep what they need, and still replay."""
    with _changing:
        listed = _stored(name, N_("{name} comes with Derby Referee and can't be deleted."))
        folder = listed.folder
        with suppress(EditionError):  # a full disk must not stop a deletion
            keep_names_of_deleted(folder, listed.name)
        try:
            if folder.is_symlink():  # what it points to is not the library's to delete
                folder.unlink()
                return
            (folder / FILE_NAME).unlink()  # first, so that half an edition is never listed
        except OSError as error:
            raise EditionError(
                N_("Can't delete the edition {name}: {cause}.").format(name=repr(name), cause=cause(error))
            ) from None
        shutil.rmtree(folder, ignore_errors=True)


def add_card(name: str, card: Card, picture: Picture) -> Edition:
    """Teach one more card, and return the edition with that card last.

    The card gets a new id unless it brings an unused one. The project's own edition is copied into the library.
    """
    with _changing:
        edition = load_edition((follow_edition(name) or _named(name)).folder)
        ids = itertools.chain([card.id], (f"c{number:02}" for number in itertools.count(len(edition.cards) + 1)))
        card_id = next(id for id in ids if id and id not in edition.card_pictures)
        edition = replace(
            edition,
            cards=(*edition.cards, replace(card, id=card_id)),
            card_pictures={**edition.card_pictures, card_id: picture},
        )
        store_edition(edition)
        return edition


def free_name(name: str) -> str:
    """`name`, or "name (2)" and so on if it is taken."""
    taken = [listed.name for listed in list_editions()]
    numbered = (f"{name[: MAX_NAME_LENGTH - 8]} ({number})" for number in itertools.count(2))
    return next(new for new in itertools.chain([name], numbered) if not any(same_name(new, old) for old in taken))


def same_name(name: str, other: str) -> bool:
    """Case and spacing don't matter."""
    first, second = (unicodedata.normalize("NFC", text).casefold().split() for text in (name, other))
    return first == second


def _called(name: str, editions: list[Listed]) -> Listed | None:
    return next((listed for listed in editions if same_name(listed.name, name)), None)


def _once_called(name: str, editions: list[Listed]) -> Listed | None:
    """Of several, the one that had the name last. Failing that, one that was deleted and has been imported again."""
    stored = [listed for listed in editions if not listed.built_in]
    for names in (former_names, inherited_names):
        once = [(until, one) for one in stored for old, until in names(one.folder).items() if same_name(old, name)]
        if once:
            return max(once, key=lambda pair: pair[0])[1]
    return None


def _named(name: str) -> Listed:
    listed = find_edition(name)
    if listed is None:
        raise EditionError(N_("There is no edition called {name}.").format(name=repr(name)))
    return listed


def _stored(name: str, refusal: str) -> Listed:
    listed = _named(name)
    if listed.built_in:
        raise EditionError(refusal.format(name=listed.name))
    return listed


def _listed(folder: Path) -> Listed:
    try:
        return Listed(name_in(read_json(folder / FILE_NAME, FILE_NAME)), folder)
    except DerbyError as error:
        return Listed(folder.name, folder, problem=str(error))


def _free_folder(name: str) -> Path:
    # The number also keeps clear of the names that Windows reserves, such as "con".
    stem = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40] or "edition"
    folders = (derby_home() / "editions" / f"{stem}-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())

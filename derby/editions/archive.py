"""An edition as one zip file, to pass from one owner to the next."""

import io
import stat
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

from derby.editions.description import FILE_NAME, parse_edition
from derby.editions.edition import Edition, EditionError
from derby.editions.folder import edition_files, path_key
from derby.editions.horses import HORSES_FILE, parse_horses
from derby.editions.library import add_edition
from derby.editions.pictures import MAX_PICTURE_BYTES
from derby.language import N_
from derby.storage.files import MEGABYTE, read_bytes
from derby.storage.jsonfile import MAX_JSON_BYTES, read_json
from engine import DerbyError

MAX_ZIP_BYTES = 200 * MEGABYTE  # packed, and again unpacked; a taught edition takes about 5 MB
MAX_ZIP_ENTRIES = 5000
MAX_STEM = 60  # characters: within every file system's limit, even at four bytes each

_ENTRY_MARK = b"PK\x01\x02"
_UTF8_NAME = 0x800
_ENCRYPTED = 0x1


def export_zip(edition: Edition) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in edition_files(edition).items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def zip_name(name: str) -> str:
    """The edition's name, in any script, as a file name that every system takes."""
    kept = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in name[:MAX_STEM].lower())
    return "-".join(["derby", *(kept.split() or ["edition"])]) + ".zip"  # the prefix avoids Windows's reserved names


def import_zip(source: Path | bytes) -> Edition:
    """Add a zipped edition to the library. If its name is taken it gets another, so nothing is replaced."""
    return add_edition(read_zip(source))


def read_zip(source: Path | bytes) -> Edition:
    """Read and check a zipped edition in memory: no name in the zip ever reaches the disk."""
    try:
        with _open(read_bytes(source, N_("The zip"), MAX_ZIP_BYTES)) as archive:
            entries = _edition_entries(archive)

            def read(path: str, name: str) -> bytes:
                if path_key(path) not in entries:
                    raise EditionError(N_("{what} is missing.").format(what=name))
                return _unpack(archive, entries[path_key(path)], name, MAX_PICTURE_BYTES)

            text = _unpack(archive, entries[FILE_NAME], FILE_NAME, MAX_JSON_BYTES)
            horses = parse_horses(read(HORSES_FILE, HORSES_FILE)) if HORSES_FILE in entries else {}
            return replace(parse_edition(read_json(text, FILE_NAME), read), horses=horses)
    except DerbyError as error:
        raise EditionError(N_("Can't import the edition: {error}").format(error=error)) from None


def _open(data: bytes) -> zipfile.ZipFile:
    # Counted before opening, because listing millions of entries is itself slow.
    if data.count(_ENTRY_MARK) > MAX_ZIP_ENTRIES:
        raise EditionError(N_("The zip holds more than {count} files.").format(count=MAX_ZIP_ENTRIES))
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise EditionError(N_("This is not a zip file, or it is cut short.")) from None


def _edition_entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By path from edition.json, which is a level down if someone zipped the folder itself."""
    entries = {path_key(_entry_name(entry)).removeprefix("./"): entry for entry in archive.infolist()}
    for path, entry in entries.items():
        if path.startswith("/") or path[1:2] == ":" or ".." in path.split("/"):
            raise EditionError(
                N_("The zip's file {name} points outside the edition.").format(name=repr(entry.filename[:60]))
            )
    if sum(entry.file_size for entry in archive.infolist()) > MAX_ZIP_BYTES:
        raise EditionError(
            N_("The zip unpacks to more than the limit of {count} MB.").format(count=MAX_ZIP_BYTES // MEGABYTE)
        )
    roots = [path.removesuffix(FILE_NAME) for path in entries if path.rpartition("/")[2] == FILE_NAME]
    if not roots:
        raise EditionError(N_("The zip must hold one edition.json, and holds none."))
    if len(roots) > 1:
        raise EditionError(N_("The zip must hold one edition.json, and holds {count}.").format(count=len(roots)))
    return {path.removeprefix(roots[0]): entry for path, entry in entries.items() if path.startswith(roots[0])}


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without marking them so."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, limit_bytes: int) -> bytes:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise EditionError(N_("{what} is a link, not a file.").format(what=name))
    if entry.flag_bits & _ENCRYPTED:
        raise EditionError(N_("{what} is locked with a password.").format(what=name))
    if entry.file_size > limit_bytes:
        raise EditionError(
            N_("{what} is larger than the limit of {count} MB.").format(what=name, count=limit_bytes // MEGABYTE)
        )
    # The other methods unpack a whole block at once, however large it turns out.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise EditionError(N_("{what} is packed in an unusual way. Make an ordinary (Deflate) zip.").format(what=name))
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except Exception:  # zipfile and zlib raise many unrelated types for damaged files
        raise EditionError(N_("{what} is damaged in the zip.").format(what=name)) from None

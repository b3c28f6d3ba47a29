"""Secrets and the certificate. They are kept, so that after a restart no phone has to be taken down and warned anew."""

import contextlib
import json
import re
import secrets
import ssl
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import trustme

from derby.language import N_
from derby.storage.files import cause
from derby.storage.home import derby_home, make_folder
from derby.storage.jsonfile import read_json
from engine import DerbyError

FORMAT = 1
SECRET_BYTES = 16
_SECRET = re.compile(r"[\w-]{22}", re.ASCII)
CERTIFICATE_LIFE = timedelta(days=390)  # browsers distrust any that lasts over 398 days
RENEWED_AFTER = timedelta(days=360)


def kept_secret(page: str) -> str:
    """A missing or damaged one is replaced."""
    path, saved = _folder() / f"{page}.json", None
    with contextlib.suppress(DerbyError):
        saved = read_json(path)
    match saved:
        case {"format": int(version)} if version > FORMAT:
            raise DerbyError(N_("{name} is from a newer Derby Referee. Delete it to get a new code.").format(name=path))
        case {"secret": str(secret)} if _SECRET.fullmatch(secret):
            return secret
    return new_secret(page)


def new_secret(page: str) -> str:
    secret = secrets.token_urlsafe(SECRET_BYTES)
    _write(_folder() / f"{page}.json", json.dumps({"format": FORMAT, "secret": secret}).encode())
    return secret


def certificate(address: str) -> Path:
    """A key and a certificate for this address, in one PEM file. The key that signed it is thrown away."""
    path = _folder() / f"{address}.pem"
    with contextlib.suppress(OSError):  # missing or damaged
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        if time.time() - path.stat().st_mtime < RENEWED_AFTER.total_seconds():
            return path
    since = datetime.now(UTC) - timedelta(days=1)  # the phone's clock may be behind
    issued = trustme.CA(organization_name="Derby Referee").issue_cert(
        address, organization_name="Derby Referee", not_before=since, not_after=since + CERTIFICATE_LIFE
    )
    _write(path, issued.private_key_and_cert_chain_pem.bytes())
    return path


def _folder() -> Path:
    return derby_home() / "remote"


def _write(path: Path, content: bytes) -> None:
    """The old file goes first, so that a revoked secret stays revoked even if the disk is full."""
    try:
        make_folder(path.parent)
        path.unlink(missing_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(content)
    except OSError as error:
        raise DerbyError(N_("Can't save {name}: {cause}.").format(name=path, cause=cause(error))) from None

"""tt's own records that cannot be rebuilt: JSON with a version and a checksum, which is never half understood."""

import hashlib
import json
from pathlib import Path
from typing import Any

from tt_hooks.documents import SIZE_LIMIT, DocumentError, dig, read_json
from tt_hooks.errors import TtError

ACCEPTED = "accepted-hooks.json"
SWITCHED_OFF = "switched-off.json"
"""A parked hook may have no other copy, so not even a purge deletes this one."""


class DamagedRecordError(TtError):
    pass


def sealed(path: Path, version: int, body: Any) -> bytes:
    content = json.dumps({"format": version, "checksum": _checksum(body), "body": body}, indent=1).encode() + b"\n"
    if len(content) > SIZE_LIMIT:
        reason = f"it would grow past the {SIZE_LIMIT >> 20} MiB that tt reads"
        raise TtError(reason, file=path, hint="Nothing was changed.")
    return content


def read_sealed(path: Path, version: int, if_damaged: str) -> Any:
    """The body; None where there is no such file."""
    try:
        document = read_json(path)
    except DocumentError as error:
        raise DamagedRecordError(error.reason, file=path, line=error.line, hint=if_damaged) from None
    if document is None:
        return None
    its_version, body = dig(document.data, "format"), dig(document.data, "body")
    if isinstance(its_version, int) and its_version > version:
        raise TtError("a newer tt wrote it", file=path, hint="Upgrade tt.")
    if its_version != version or dig(document.data, "checksum") != _checksum(body):
        raise DamagedRecordError("it is damaged", file=path, hint=if_damaged)
    return body


def _checksum(body: Any) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()

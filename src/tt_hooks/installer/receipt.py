"""What an uninstall cannot tell from the files alone. Everything still works, a little less exactly, without it."""

import base64
import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tt_hooks.documents import DocumentError, KeyPath, read_bytes
from tt_hooks.environment import RECEIPT
from tt_hooks.errors import TtError

FORMAT = 1
FILE_NAME = RECEIPT
_SIZE_LIMIT = 64 << 20


@dataclass
class SharedFile:
    """A file of the user's that tt has edited."""

    existed: bool = False
    containers: list[list[str | int]] = field(default_factory=list)
    """The tables and lists that tt added to but did not create, which stay even when they are empty again."""
    before: str | None = None
    """Its bytes, in base64, before the edits that led to `after`."""
    after: str = ""
    """The SHA-256 of what tt wrote last."""

    def had(self, keys: KeyPath) -> bool:
        return list(keys) in self.containers

    def rewound(self, current: bytes | None) -> bytes | None:
        """The file as it was before tt's edits if nobody has touched it since, else as it is."""
        if current is None or _digest(current) != self.after:
            return current
        return None if self.before is None else base64.b64decode(self.before)

    def note(self, old: bytes | None, new: bytes) -> None:
        before = self.rewound(old)
        self.before = None if before is None else base64.b64encode(before).decode()
        self.after = _digest(new)


@dataclass
class Receipt:
    interpreter: str = ""
    earlier_interpreters: list[str] = field(default_factory=list)
    """A host that was left out of the latest install may still name one."""
    installs: list[list[str]] = field(default_factory=list)
    """Each host's name, with the folder that its variable named or an empty string."""
    files: dict[str, SharedFile] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    """Those that tt created outside its own."""

    @classmethod
    def load(cls, data: Path) -> "Receipt":
        """A missing or damaged receipt reads as an empty one."""
        try:
            stored = json.loads(read_bytes(data / FILE_NAME, _SIZE_LIMIT) or b"")
            if stored["format"] > FORMAT:
                raise TtError("a newer tt wrote it", file=data / FILE_NAME, hint="Upgrade tt.")
            body = stored["receipt"]
            if stored["checksum"] != _checksum(body):
                return cls()
            return cls(**body | {"files": {path: SharedFile(**entry) for path, entry in body["files"].items()}})
        except (DocumentError, ValueError, KeyError, TypeError, RecursionError):
            return cls()

    def switch_to(self, interpreter: str) -> None:
        self.earlier_interpreters = sorted({*self.earlier_interpreters, self.interpreter} - {"", interpreter})
        self.interpreter = interpreter

    def to_bytes(self) -> bytes:
        body = asdict(self)
        return json.dumps({"format": FORMAT, "checksum": _checksum(body), "receipt": body}, indent=2).encode() + b"\n"


def _checksum(body: object) -> str:
    """An uninstall writes `before` over the user's file, so a damaged receipt must not pass for an intact one."""
    return _digest(json.dumps(body, sort_keys=True).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

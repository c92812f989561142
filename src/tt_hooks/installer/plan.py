"""What a command would change. The dry run and the real run share it."""

import difflib
import json
import os
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from tt_hooks.documents import DocumentError, read_bytes
from tt_hooks.redaction import mask_secrets


class Owner(Enum):
    USER = "user"
    """Backed up, shown in the diff, and written through a symlink."""
    TT = "tt"
    """A file of tt's in a host's folder or a project; shown in the diff."""
    PRIVATE = "private"
    """In tt's data folder."""


@dataclass(frozen=True)
class Link:
    target: Path


Content = bytes | Link | None


@dataclass(frozen=True)
class Change:
    path: Path
    old: Content
    new: Content
    owner: Owner
    mode: int | None = None
    """None keeps the mode that the file has."""

    @property
    def action(self) -> str:
        return "create" if self.old is None else "delete" if self.new is None else "update"

    def diff(self) -> list[str]:
        """Unified, with secrets masked."""
        before, after = _lines(self.old), _lines(self.new)
        names = (
            "/dev/null" if self.old is None else str(self.path),
            "/dev/null" if self.new is None else str(self.path),
        )
        lines = list(difflib.unified_diff(before, after, *names, n=2, lineterm=""))
        if not lines:
            return [f"--- {names[0]}", f"+++ {names[1]}", f"@@ {self._unseen_difference} @@"]
        return lines

    @property
    def _unseen_difference(self) -> str:
        if self.action != "update":
            return "empty file"
        return "line ends or encoding only" if self.mode is None else f"mode becomes {self.mode:o}"


@dataclass
class Plan:
    changes: dict[Path, Change] = field(default_factory=dict)
    """In the order of writing, so that nothing points at a file that is not there yet."""
    spare_folders: set[Path] = field(default_factory=set)
    """Removed afterwards if they are empty."""
    obsolete_folders: set[Path] = field(default_factory=set)
    """Removed afterwards with all that they hold, but for files that are in use."""

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def visible(self) -> list[Change]:
        return [change for change in self.changes.values() if change.owner is not Owner.PRIVATE]

    def read(self, path: Path) -> bytes | None:
        """A file as it will be once the changes so far are made."""
        content = self.changes[path].new if path in self.changes else read_bytes(path)
        return content if isinstance(content, bytes) else None

    def put(self, path: Path, new: Content, owner: Owner, mode: int | None = None) -> None:
        earlier = self.changes.pop(path, None)
        old, mode = (earlier.old, mode or earlier.mode) if earlier else (content_of(path, owner), mode)
        if old != new or mode is not None:
            self.changes[path] = Change(path, old, new, owner, mode)


def content_of(path: Path, owner: Owner) -> Content:
    if owner is not Owner.USER and os.path.islink(path):
        return Link(Path(os.readlink(path)))
    try:
        return read_bytes(path)
    except DocumentError:
        if owner is Owner.USER or os.path.isdir(path):
            raise
        return b""  # A file of ours that cannot be read is simply replaced.


def _lines(content: Content) -> list[str]:
    if isinstance(content, Link):
        return [f"link to {content.target}"]
    # Masked as a whole, since what marks a value as a secret may stand on the line above.
    return mask_secrets(content.decode(json.detect_encoding(content), "replace")).splitlines() if content else []

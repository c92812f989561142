"""What a command would change. The dry run and the real run share it."""

import os
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from tt_hooks.documents import DocumentError, read_bytes
from tt_hooks.errors import TtError
from tt_hooks.redaction import mask_secrets
from tt_hooks.runtime.text import decode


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
    target: Path = field(init=False)
    """The file that is really written, as the links stood when the change was planned."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", target_of(self.path, self.new, self.owner))

    @property
    def action(self) -> str:
        if self.old is None:
            return "create"
        return "delete" if self.new is None else "update"

    def diff(self) -> list[str]:
        """Unified, with secrets masked."""
        import difflib

        before, after = _lines(self.old), _lines(self.new)
        names = (
            "/dev/null" if self.old is None else str(self.target),
            "/dev/null" if self.new is None else str(self.target),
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
    _seen: dict[tuple[Path, Owner], Content] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def visible(self) -> list[Change]:
        return [change for change in self.changes.values() if change.owner is not Owner.PRIVATE]

    def read(self, path: Path) -> bytes | None:
        """A file as it will be once the changes so far are made."""
        content = self.changes[path].new if path in self.changes else self.rely_on(path, Owner.USER)
        return content if isinstance(content, bytes) else None

    def put(self, path: Path, new: Content, owner: Owner, mode: int | None = None) -> None:
        earlier = self.changes.pop(path, None)
        old, mode = (earlier.old, mode or earlier.mode) if earlier else (self.rely_on(path, owner), mode)
        if old != new or mode is not None:
            self.changes[path] = Change(path, old, new, owner, mode)

    def rely_on(self, path: Path, owner: Owner) -> Content:
        """A file as the plan first found it. The plan holds only while the file stays so."""
        if (path, owner) not in self._seen:
            self._seen[path, owner] = content_of(path, owner)
        return self._seen[path, owner]

    def outdated(self) -> Path | None:
        """A file that has changed since the plan read it."""
        return next((path for (path, owner), seen in self._seen.items() if content_of(path, owner) != seen), None)

    def copy(self) -> "Plan":
        return Plan(dict(self.changes), set(self.spare_folders), set(self.obsolete_folders), dict(self._seen))

    def require_inside(self, project: Path) -> None:
        for change in self.visible:
            require_inside(project, change.path)


def require_inside(project: Path, path: Path) -> None:
    """A repository's links must not turn a write onto a file outside it, or onto git's own."""
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(project) or ".git" in (part.lower() for part in real.relative_to(project).parts):
        raise TtError(f"it leads out of the project, to {real}", file=path, hint="Replace the link with a real file.")


def target_of(path: Path, new: Content, owner: Owner) -> Path:
    if owner is Owner.USER and new is not None:
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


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
    return mask_secrets(decode(content)[0]).splitlines() if content else []

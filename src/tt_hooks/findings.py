"""What the doctor reports. A finding is data: its id is public, and its remedy is kept apart from its message."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from tt_hooks.documents import KeyPath


class Status(Enum):
    """Worst first."""

    ERROR = "error"
    FAIL = "fail"
    WARN = "warn"
    INFO = "info"
    SKIP = "skip"
    OK = "ok"


@dataclass(frozen=True)
class SetValue:
    keys: KeyPath
    value: Any


@dataclass(frozen=True)
class RenameKey:
    keys: KeyPath
    name: str


class Mend(Enum):
    """Repairs that need no more than the finding's own file and keys."""

    SAVE_AS_UTF8 = "save as UTF-8 without a byte order mark"
    REMOVE_HOOK = "remove the entry"
    REINSTALL = "install tt's hooks again"


@dataclass(frozen=True)
class MakeExecutable:
    script: Path


@dataclass(frozen=True)
class UnixLineEnds:
    script: Path


Repair = SetValue | RenameKey | Mend | MakeExecutable | UnixLineEnds


@dataclass(frozen=True)
class Fix:
    text: str
    command: str | None = None
    repair: Repair | None = None
    """Set only where there is one safe answer; `tt doctor --fix` applies it."""


REINSTALL = Fix("Install tt's hooks again.", "tt install", Mend.REINSTALL)


@dataclass(frozen=True)
class Finding:
    id: str
    status: Status
    message: str
    fix: Fix | None = None
    host: str | None = None
    file: Path | None = None
    line: int | None = None
    keys: KeyPath = ()
    """Where in the file the hook or setting stands."""
    evidence: tuple[str, ...] = ()
    hook: str | None = None
    """The command of the hook that it is about."""

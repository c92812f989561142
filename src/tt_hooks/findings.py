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


class SimpleRepair(Enum):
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


Repair = SetValue | RenameKey | SimpleRepair | MakeExecutable | UnixLineEnds


@dataclass(frozen=True)
class Fix:
    text: str
    command: str | None = None
    repair: Repair | None = None
    """Set only where there is one safe answer; `tt doctor --fix` applies it."""


REINSTALL = Fix("Install tt's hooks again.", "tt install", SimpleRepair.REINSTALL)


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


OF_AN_INSTALL = ("routes", "runtime", "trust", "session-live", "last-fired", "python", "storage", "capture")
ABOUT_TT = (
    "tt-not-installed",
    "skill",
    "console",
    "tt-config",
    "host-version",
    "other-hooks",
    "check-crashed",
    "host-not-starting",
    "path-unusable",
)
DECLARED = ("declaration-invalid", "declaration-out-of-step", "plugin-version")
LEARNINGS = ("learnings", "learnings-untrusted", "learnings-instructions", "learning-invalid", "learning-secret")
NOT_LOADED = (
    *("hook-untrusted", "hook-modified", "trust-shifted", "project-untrusted", "config-unparseable", "config-rejected"),
    *("entry-ignored", "event-unknown", "field-ignored", "file-not-read", "hooks-disabled", "policy-blocks-hooks"),
    *("plugin-missing", "plugin-manifest-invalid", "flag-deprecated"),
)
NOT_FIRED = (
    "matcher-invalid",
    "matcher-never-matches",
    "not-analysed",
    "hook-duplicated",
    "timeout-implausible",
    "timeout-capped",
)
NOT_STARTED = (
    *("script-missing", "program-missing", "path-unquoted", "path-relative", "variable-unset", "script-not-executable"),
    *("script-crlf", "shell-syntax", "path-version-pinned", "path-not-portable", "command-not-analysed"),
)
WHEN_RUN = (
    *("run-crashes", "run-blocks", "stop-loops", "output-invalid", "output-too-long", "run-times-out", "run-slow"),
    *("run-encoding", "run", "run-total"),
)
ON_WINDOWS = (
    *("windows-backslashes", "windows-wrong-shell", "windows-quoted-program", "windows-store-python"),
    *("windows-exit-code-lost", "windows-cmd-shim", "windows-wsl-bash", "matcher-misses-powershell"),
)
IDS = (*OF_AN_INSTALL, *ABOUT_TT, *DECLARED, *LEARNINGS, *NOT_LOADED, *NOT_FIRED, *NOT_STARTED, *WHEN_RUN, *ON_WINDOWS)

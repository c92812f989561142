"""What the doctor reports. A finding is data: its id is public, and its remedy is kept apart from its message."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import KeyPath


class Id(str, Enum):
    """Every finding id. They are public: scripts and users' configs name them."""

    # tt's own hooks
    ROUTES = "routes"
    RUNTIME = "runtime"
    TRUST = "trust"
    SESSION_LIVE = "session-live"
    LAST_FIRED = "last-fired"
    PYTHON = "python"
    STORAGE = "storage"
    CAPTURE = "capture"

    # tt and the machine
    TT_NOT_INSTALLED = "tt-not-installed"
    SKILL = "skill"
    CONSOLE = "console"
    TT_CONFIG = "tt-config"
    HOST_VERSION = "host-version"
    OTHER_HOOKS = "other-hooks"
    CHECK_CRASHED = "check-crashed"
    HOST_NOT_STARTING = "host-not-starting"
    PATH_UNUSABLE = "path-unusable"

    # Declared hooks and plugins
    DECLARATION_INVALID = "declaration-invalid"
    DECLARATION_OUT_OF_STEP = "declaration-out-of-step"
    PLUGIN_VERSION = "plugin-version"

    # Learnings
    LEARNINGS = "learnings"
    LEARNINGS_UNTRUSTED = "learnings-untrusted"
    LEARNINGS_INSTRUCTIONS = "learnings-instructions"
    LEARNING_INVALID = "learning-invalid"
    LEARNING_SECRET = "learning-secret"

    # Instructions
    INSTRUCTIONS_CUT = "instructions-cut"
    INSTRUCTIONS_HIDDEN = "instructions-hidden"
    INSTRUCTIONS_IMPORT = "instructions-import"
    INSTRUCTIONS_SCOPE = "instructions-scope"

    # The host does not load the hook
    HOOK_UNTRUSTED = "hook-untrusted"
    HOOK_MODIFIED = "hook-modified"
    TRUST_SHIFTED = "trust-shifted"
    PROJECT_UNTRUSTED = "project-untrusted"
    CONFIG_UNPARSEABLE = "config-unparseable"
    CONFIG_REJECTED = "config-rejected"
    ENTRY_IGNORED = "entry-ignored"
    EVENT_UNKNOWN = "event-unknown"
    FIELD_IGNORED = "field-ignored"
    FILE_NOT_READ = "file-not-read"
    HOOKS_DISABLED = "hooks-disabled"
    POLICY_BLOCKS_HOOKS = "policy-blocks-hooks"
    PLUGIN_MISSING = "plugin-missing"
    PLUGIN_MANIFEST_INVALID = "plugin-manifest-invalid"
    FLAG_DEPRECATED = "flag-deprecated"

    # It loads but does not fire as meant
    MATCHER_INVALID = "matcher-invalid"
    MATCHER_NEVER_MATCHES = "matcher-never-matches"
    NOT_ANALYSED = "not-analysed"
    HOOK_DUPLICATED = "hook-duplicated"
    TIMEOUT_IMPLAUSIBLE = "timeout-implausible"
    TIMEOUT_CAPPED = "timeout-capped"

    # Its command cannot start
    SCRIPT_MISSING = "script-missing"
    PROGRAM_MISSING = "program-missing"
    PATH_UNQUOTED = "path-unquoted"
    PATH_RELATIVE = "path-relative"
    VARIABLE_UNSET = "variable-unset"
    SCRIPT_NOT_EXECUTABLE = "script-not-executable"
    SCRIPT_CRLF = "script-crlf"
    SHELL_SYNTAX = "shell-syntax"
    PATH_VERSION_PINNED = "path-version-pinned"
    PATH_NOT_PORTABLE = "path-not-portable"
    COMMAND_NOT_ANALYSED = "command-not-analysed"

    # It starts and cannot do its job
    GUARD_CANNOT_BLOCK = "guard-cannot-block"
    PAYLOAD_KEY_UNKNOWN = "payload-key-unknown"
    OUTPUT_UNHEARD = "output-unheard"
    DEVICE_UNAVAILABLE = "device-unavailable"
    WORKTREE_HOOK_NO_PATH = "worktree-hook-no-path"
    MATCHER_MATCHES_EVERYTHING = "matcher-matches-everything"
    FAILED_RECENTLY = "failed-recently"
    HOST_DISAGREES = "host-disagrees"
    CROSS_CHECK = "cross-check"
    HOOK_CHANGED = "hook-changed"
    STATUS_LINE_SHADOWED = "status-line-shadowed"

    # It starts and misbehaves
    RUN_CRASHES = "run-crashes"
    RUN_BLOCKS = "run-blocks"
    STOP_LOOPS = "stop-loops"
    OUTPUT_INVALID = "output-invalid"
    OUTPUT_TOO_LONG = "output-too-long"
    RUN_TIMES_OUT = "run-times-out"
    RUN_SLOW = "run-slow"
    RUN_ENCODING = "run-encoding"
    RUN = "run"
    RUN_TOTAL = "run-total"

    # Windows
    WINDOWS_BACKSLASHES = "windows-backslashes"
    WINDOWS_WRONG_SHELL = "windows-wrong-shell"
    WINDOWS_QUOTED_PROGRAM = "windows-quoted-program"
    WINDOWS_STORE_PYTHON = "windows-store-python"
    WINDOWS_EXIT_CODE_LOST = "windows-exit-code-lost"
    WINDOWS_CMD_SHIM = "windows-cmd-shim"
    WINDOWS_WSL_BASH = "windows-wsl-bash"
    MATCHER_MISSES_POWERSHELL = "matcher-misses-powershell"

    def __str__(self) -> str:
        return self.value


class Status(Enum):
    """Worst first."""

    ERROR = "error"
    FAIL = "fail"
    WARN = "warn"
    INFO = "info"
    SKIP = "skip"
    OK = "ok"

    @property
    def rank(self) -> int:
        return list(Status).index(self)

    @property
    def is_failure(self) -> bool:
        return self in (Status.ERROR, Status.FAIL)

    @property
    def is_problem(self) -> bool:
        return self.is_failure or self is Status.WARN


class Impact(IntEnum):
    """What a problem costs the user, most urgent first."""

    LOCK_OUT = 0
    UNGUARDED = 1
    OTHER = 2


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
    id: Id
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
    name: str | None = None
    owner: str | None = None
    event: str | None = None
    """Those of that hook."""
    is_routine: bool = False
    """Whether every run says it, so that text leaves it to --verbose."""
    blocks: bool = False
    """Whether the fault makes the hook refuse what it should let through."""
    impact: Impact = Impact.OTHER
    way_out: Fix | None = None
    """Ends a lock-out without mending its cause."""
    left_by: str | None = None
    """The tool that is gone and left the hook behind."""


class Health(NamedTuple):
    title: str
    labels: tuple[str, ...]
    """The `host` values of its events. Empty for what concerns the whole machine."""
    status: Status
    verdict: str
    problems: tuple[Finding, ...] = ()
    """Worst first."""

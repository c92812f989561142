"""What a host has registered, in terms that do not depend on the host."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import Document, KeyPath
from tt_hooks.findings import Finding, Fix, Status
from tt_hooks.platform.shells import Shell
from tt_hooks.redaction import Command


class Scope(Enum):
    MANAGED = "managed"
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    PLUGIN = "plugin"


class Role(Enum):
    """What an event is for, whatever a host calls it."""

    SESSION_START = "session-start"
    PROMPT = "prompt"
    BEFORE_TOOL = "before-tool"
    PERMISSION = "permission"
    AFTER_TOOL = "after-tool"
    TOOL_FAILED = "tool-failed"
    SUBAGENT_START = "subagent-start"
    SUBAGENT_STOP = "subagent-stop"
    BEFORE_COMPACT = "before-compact"
    STOP = "stop"
    SESSION_END = "session-end"
    OTHER = "other"


class Plugin(NamedTuple):
    id: str
    root: Path
    data_folder: Path
    from_project: bool = False


@dataclass(frozen=True)
class Source:
    """One table of events in one file."""

    host: str
    scope: Scope
    document: Document
    keys: KeyPath = ("hooks",)
    plugin: Plugin | None = None
    within: str | None = None
    """The skill or agent, if any, that must be in use for these hooks to count."""

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def from_project(self) -> bool:
        return self.plugin.from_project if self.plugin else self.scope in (Scope.PROJECT, Scope.LOCAL)

    def finding(self, id: str, status: Status, keys: KeyPath, message: str, fix: Fix | None = None) -> Finding:
        return Finding(id, status, message, fix, self.host, self.path, self.document.line(*keys), keys)


@dataclass(eq=False)
class RegisteredHook:
    """One handler as it stands in a file, and how far the host lets it get."""

    source: Source
    keys: KeyPath
    event: str
    matcher: str | None
    handler: Mapping[str, Any]
    command: str | None = None
    """The command for this OS; None for a handler that starts no process."""
    args: tuple[str, ...] | None = None
    """Set for exec form, which has no shell."""
    timeout: float = 0
    """In seconds, after the host's defaults and caps."""
    dropped_by: str | None = None
    """The id of the finding that keeps the host from loading it."""
    distrusted_by: str | None = None
    """The id of the finding that keeps the host from running it unreviewed."""
    merged_into: "RegisteredHook | None" = None
    """An equal hook that the host runs in its place when both match."""

    @property
    def active(self) -> bool:
        return not (self.dropped_by or self.distrusted_by)

    @property
    def fails_closed(self) -> bool:
        """Whether any failure blocks, and not only exit status 2."""
        return self.handler.get("onFailure") == "block"

    @property
    def kind(self) -> str:
        return str(self.handler.get("type", "command"))

    @property
    def is_async(self) -> bool:
        """Whether the host goes on without waiting for it."""
        return bool(self.handler.get("async") or self.wakes_agent)

    @property
    def wakes_agent(self) -> bool:
        """Whether its refusal, though not awaited, reaches the agent later."""
        return bool(self.handler.get("asyncRewake"))

    @property
    def condition(self) -> str | None:
        return str(self.handler["if"]) if "if" in self.handler else None

    @property
    def asked_timeout(self) -> float | None:
        """In seconds, as the file gives it."""
        given = self.handler.get("timeout")
        return given if isinstance(given, int | float) and not isinstance(given, bool) else None

    @property
    def shell(self) -> str | None:
        """The shell that it asks for."""
        return str(self.handler["shell"]) if "shell" in self.handler else None

    @property
    def posix_command(self) -> str:
        return str(self.handler.get("command", ""))

    @property
    def windows_command(self) -> str | None:
        found = (value for key, value in self.handler.items() if key.replace("_", "").lower() == "commandwindows")
        return next((value for value in found if isinstance(value, str)), None)

    @property
    def label(self) -> str | None:
        label = self.handler.get("statusMessage")
        return label if isinstance(label, str) else None

    @property
    def line(self) -> int:
        return self.source.document.line(*self.keys)

    @property
    def text(self) -> str:
        """What it runs, on one line for people."""
        if self.command is None:
            target = next((self.handler[key] for key in ("url", "prompt", "tool") if key in self.handler), "")
            return f"({self.handler.get('type', 'no type')}) {target}".rstrip()
        if self.args is None:
            return Command(self.command)
        # No shell reads these, so a ~ in them is only a character.
        program = repr(self.command) if self.command.startswith("~") else self.command
        arguments = (repr(arg) if not arg or " " in arg or arg.startswith("~") else arg for arg in self.args)
        return Command(" ".join([program, *arguments]))

    def drop(self, reason: str) -> None:
        self.dropped_by = self.dropped_by or reason

    def finding(
        self, id: str, status: Status, message: str, fix: Fix | None = None, evidence: tuple[str, ...] = ()
    ) -> Finding:
        source = self.source
        if source.within:
            message += f" That holds only while {source.within} is in use."
        return Finding(id, status, message, fix, source.host, source.path, self.line, self.keys, evidence, self.text)


@dataclass
class LoadedHooks:
    """Every hook that a host would meet if it started here, and what goes wrong as it loads them."""

    hooks: list[RegisteredHook] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    project_trusted: bool = False
    variables: dict[str, str] = field(default_factory=dict)
    """What the host's settings add to every hook's environment."""
    own_variables: dict[str, str] = field(default_factory=dict)
    """The same, less what the project's settings add."""


_PASSES_ON_EXIT_2 = "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 }; exit 1 }"


@dataclass(frozen=True)
class Launch:
    """How the host starts one hook, after filling in its own placeholders."""

    command: str
    args: tuple[str, ...] | None
    shell: Shell
    variables: Mapping[str, str]
    cwd: Path
    keeps_exit_2: bool = False
    """Whether the host gets that status past PowerShell, which would turn it into 1."""
    lacks_bash: bool = False
    """Whether the hook asks for bash on a Windows that has none, and so is never started."""
    fails_closed: bool = False
    """Whether any failure blocks because Windows has no Git Bash, although the hook did not ask for that."""

    @property
    def invocation(self) -> list[str] | str:
        if self.args is not None:
            return [self.command, *self.args]
        return self.shell.invocation(self.command + _PASSES_ON_EXIT_2 * self.keeps_exit_2)


class EventRules(NamedTuple):
    role: Role = Role.OTHER
    since: str = "0"
    """The first version of the host that has this event."""
    subjects: tuple[str, ...] | None = ()
    """Every value that a matcher is tried on; empty where the set is open, None where the matcher is ignored."""
    on_tools: bool = False
    exit_2: str | None = None
    """What the user sees when a hook exits 2; None where nothing is blocked."""
    needs_json: bool = False
    """Whether that takes a denial in JSON, the exit status being ignored."""
    default_timeout: float = 600
    timeout_cap: float | None = None
    takes_context: bool = False


class RecordedEvent(NamedTuple):
    """An event that tt records, and the tools that it must hear about."""

    event: str
    timeout: int
    matcher: str | None = None
    tools: tuple[str, ...] = ()


class InstallTarget(NamedTuple):
    """Where tt's own hooks and skill can go on this host."""

    folder: Path
    """The folder that tt has to itself."""
    hooks_file: Path
    skill_file: Path
    plugin_manifest: Path | None = None
    """Set where the hooks go in a plugin of tt's own rather than in a file shared with others."""


class RunningSession(NamedTuple):
    id: str
    pid: int | None
    started: datetime
    has_worked: bool
    """Whether its hooks have had a reason to fire yet."""

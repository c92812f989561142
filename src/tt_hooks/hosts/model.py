"""What a host has registered, in terms that do not depend on the host."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import Document, KeyPath
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.platform.shells import Shell, posix_word
from tt_hooks.redaction import CommandLine
from tt_hooks.runtime import hosts as adapters


class Scope(Enum):
    MANAGED = "managed"
    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    PLUGIN = "plugin"


class Role(Enum):
    """What an event is for, whatever a host calls it."""

    SESSION_START = adapters.SESSION_START
    PROMPT = adapters.PROMPT
    BEFORE_TOOL = adapters.BEFORE_TOOL
    PERMISSION = adapters.PERMISSION
    AFTER_TOOL = adapters.AFTER_TOOL
    TOOL_FAILED = adapters.TOOL_FAILED
    SUBAGENT_START = adapters.SUBAGENT_START
    SUBAGENT_STOP = adapters.SUBAGENT_STOP
    BEFORE_COMPACT = adapters.BEFORE_COMPACT
    STOP = adapters.STOP
    SESSION_END = adapters.SESSION_END
    OTHER = adapters.OTHER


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

    def finding(self, id: Id, status: Status, keys: KeyPath, message: str, fix: Fix | None = None) -> Finding:
        line = self.document.line(*keys)
        return Finding(id, status, message, fix, host=self.host, file=self.path, line=line, keys=keys)


@dataclass(eq=False, kw_only=True)
class HookDefinition:
    """What a handler asks for, as its host's format reads it."""

    kind: str = "command"
    command: str | None = None
    """The command for this OS; None for a handler that starts no process."""
    posix_command: str = ""
    windows_command: str | None = None
    asked_args: tuple[str, ...] = ()
    summary: str = ""
    """What a handler without a command does, for people."""
    label: str | None = None
    condition: str | None = None
    """A rule that narrows it further than its matcher does."""
    shell: str | None = None
    asked_timeout: float | None = None
    """In seconds, whatever unit the file has."""
    is_async: bool = False
    """Whether the host goes on without waiting for it."""
    wakes_agent: bool = False
    """Whether its refusal, though not awaited, reaches the agent later."""
    fails_closed: bool = False
    """Whether any failure blocks, and not only exit status 2."""


@dataclass(eq=False)
class RegisteredHook(HookDefinition):
    """One handler as it stands in a file, and how far the host lets it get."""

    source: Source
    keys: KeyPath
    event: str
    matcher: str | None
    handler: Mapping[str, Any]
    """In the host's own spelling, so only `hosts` reads it."""
    role: Role = Role.OTHER
    args: tuple[str, ...] | None = None
    """Set for exec form, which has no shell."""
    timeout: float = 0
    """In seconds, after the host's defaults and caps."""
    dropped_by: Id | None = None
    """The id of the finding that keeps the host from loading it."""
    distrusted_by: Id | None = None
    """The id of the finding that keeps the host from running it unreviewed."""
    merged_into: "RegisteredHook | None" = None
    """An equal hook that the host runs in its place when both match."""
    name: str = ""
    """Short, stable and unique among the host's hooks; the doctor gives it."""
    owner: str | None = None
    """The plugin, package or file that put it there."""

    @property
    def active(self) -> bool:
        return not (self.dropped_by or self.distrusted_by)

    @property
    def line(self) -> int:
        return self.source.document.line(*self.keys)

    @property
    def options_key(self) -> str:
        """Equal for handlers that differ only in their commands."""
        return repr([item for item in self.handler.items() if item[1] != self.command])

    @property
    def text(self) -> str:
        """What it runs, on one line for people."""
        if self.command is None:
            return self.summary
        if self.args is None:
            return CommandLine(self.command)
        # No shell reads these, so a ~ in them is only a character.
        program = repr(self.command) if self.command.startswith("~") else self.command
        arguments = (repr(arg) if not arg or " " in arg or arg.startswith("~") else arg for arg in self.args)
        return CommandLine(" ".join([program, *arguments]))

    def drop(self, reason: Id) -> None:
        self.dropped_by = self.dropped_by or reason

    def finding(
        self, id: Id, status: Status, message: str, fix: Fix | None = None, evidence: tuple[str, ...] = ()
    ) -> Finding:
        source = self.source
        if source.within:
            message += f" That holds only while {source.within} is in use."
        found = source.finding(id, status, self.keys, message, fix)
        return replace(found, evidence=evidence, hook=self.text, name=self.name or None, owner=self.owner)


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
    settings: list[Source] = field(default_factory=list)
    """The settings files that it accepts, lowest precedence first, with those of an untrusted project."""
    plugins: list[Plugin] = field(default_factory=list)
    """Those that are enabled, with or without hooks."""


_PASSES_ON_EXIT_2 = "\n; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 }; exit 1 }"
NO_SESSION = "00000000-0000-4000-8000-000000000000"
"""Stands for the session's id among a launch's variables."""


class Refusal(NamedTuple):
    """Why a host does not even start a command."""

    cause: str
    advice: str
    id: Id = Id.VARIABLE_UNSET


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
    prefix: str = ""
    """Shell text for a program that is started instead, and given the command as one argument."""
    varying: frozenset[str] = frozenset()
    """Variables and placeholders whose value only a real session has."""
    refusal: Refusal | None = None
    misquoted: Refusal | None = None
    """Why a path in the command cannot be found, where the host has pasted quotes into it."""
    is_cwd_fixed: bool = False
    """Whether `cwd` stays the same wherever in the project the agent is."""
    made_executable: Path | None = None
    """A script to which the host gives the run bit before it starts the command."""

    def in_session(self, id: str) -> "Launch":
        variables = {name: id if value == NO_SESSION else value for name, value in self.variables.items()}
        return replace(self, variables=variables)

    @property
    def invocation(self) -> list[str] | str:
        if self.args is not None:
            return [self.command, *self.args]
        if self.prefix:
            return self.shell.invocation(f"{self.prefix} {posix_word(self.command)}")
        if self.keeps_exit_2:
            return self.shell.invocation(self.command + _PASSES_ON_EXIT_2)
        return self.shell.invocation(self.command)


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
    fails_closed: bool = False
    """Whether any failure of any hook blocks, and not only exit status 2."""
    same_as: str | None = None
    """The usual name of an event that has two."""


class Renamed(NamedTuple):
    """What a matcher is tried on in the place of a name."""

    actual: str | None
    reason: str
    advice: str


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
    """Set where the hooks go in a plugin of tt's own."""
    owns_hooks_file: bool = False
    """Whether tt writes that file whole, rather than edit one that it shares with others."""


class InstructionFiles(NamedTuple):
    """What a host loads from a project by itself. Paths are from the project's root."""

    standing: tuple[str, ...] = ()
    """Read at a session's start, the most usual first."""
    rule_folders: tuple[str, ...] = ()
    skill_folders: tuple[str, ...] = ()
    command_folders: tuple[str, ...] = ()
    agent_folders: tuple[str, ...] = ()
    user_agent_folders: tuple[str, ...] = ()
    """Below the host's own folder."""


class RunningSession(NamedTuple):
    id: str
    pid: int | None
    started: datetime
    has_worked: bool
    """Whether its hooks have had a reason to fire yet."""

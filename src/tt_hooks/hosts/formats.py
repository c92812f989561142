"""What hooks, a project and a plugin look like to a host. None of it depends on the version that is installed."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tt_hooks.documents import KeyPath
from tt_hooks.findings import SetValue
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import EventRules, HookDefinition, RegisteredHook, Role, Source


@dataclass(frozen=True)
class HookCommand:
    """One piece of work, spelled for each way in which a host can start it."""

    posix: str
    windows: str
    """For PowerShell. tt's own is valid in cmd as well, which a host uses where it finds no PowerShell."""
    argv: tuple[str, ...] | None = None
    """For hosts with exec form; None where the work needs a shell."""


@dataclass(frozen=True)
class Hook:
    name: str
    """With the event, this identifies the hook from one install to the next."""
    event: str
    matcher: str | None
    command: HookCommand
    timeout: int
    """In seconds."""
    is_labelled: bool = False
    """Whether the entry carries the name, for a command whose text does not give it away."""
    guest_command: HookCommand | None = None
    """For the other agent that loads the host's file."""
    first_form: "Hook | None" = None
    """As tt's first release wrote it."""


@dataclass(frozen=True)
class Answers:
    """What a host makes of a hook's answer to one event, where exit 2 with a reason, or plain text, falls short."""

    denial: str | None = None
    """The output that denies, with %s for the reason."""
    ignores_exit_2: bool = False
    denies_on_failure: bool = False
    warning_status: int = 0
    """With `denies_on_failure`, a status that it reports as a failure and does not take for a denial."""
    json_outranks_status: bool = False
    """Whether any other JSON cancels exit 2."""
    ignored_denials: str | None = None
    """An extended regex for output that denies on other hosts and not on this one."""
    question: str | None = None
    """The output that has the user asked, with %s for the reason, where Claude Code's form of it is ignored."""
    ignored_questions: str = ""
    """With `question`, an extended regex for that form."""
    context: str | None = None
    """The output that adds context, with %s for the text."""
    top_level_key: str | None = None
    """The key of a text that it takes only at the top level."""
    envelope_key: str = ""
    """The object in which other hosts take that text."""

    @property
    def denial_status(self) -> int:
        return 0 if self.ignores_exit_2 else 2


@dataclass(frozen=True)
class Guest:
    """Another agent that loads a host's project files and plugins, and takes its commands from fields of its own."""

    name: str
    posix_field: str
    windows_field: str
    project_variable: str
    """It starts a plugin's hooks in the plugin's folder."""
    mcp_tool: str
    answers: Mapping[str, Answers]


class TimeUnit(NamedTuple):
    name: str
    per_second: int

    def to_seconds(self, given: object) -> float | None:
        if isinstance(given, bool) or not isinstance(given, int | float):
            return None
        seconds, rest = divmod(given, self.per_second)
        return given / self.per_second if rest else seconds


SECONDS = TimeUnit("seconds", 1)
MILLISECONDS = TimeUnit("milliseconds", 1000)


class FieldNames(NamedTuple):
    """How a host spells a handler's fields, for advice. Empty where it has no such field."""

    command: str = "command"
    args: str = "args"
    shell: str = "shell"
    is_async: str = ""
    on_failure: str = ""


class Entry(NamedTuple):
    """A handler, and where it stands in its file."""

    keys: KeyPath
    event: str
    matcher: str | None
    handler: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class HookFormat(ABC):
    """Translates between a host's handlers and the terms that the rest of tt uses."""

    events: Mapping[str, EventRules]
    matchers: MatcherRules
    tool_kinds: Mapping[str, tuple[str, ...]]
    """The host's tools for each kind of work, where it has any."""
    mcp_prefix: str
    mcp_separator: str
    mcp_hyphen: str = "-"
    """What a hyphen in the name of an MCP server or tool becomes."""
    powershell_tool: str | None = None
    file_path_query: str | None = None
    """Where a payload names the file that a tool works on, in jq's notation."""
    condition_example: str = ""
    fields: FieldNames = field(default=FieldNames())
    windows_uses_powershell: bool = False
    """Whether Windows gives a command to PowerShell even where it has Git Bash."""
    timeout_field: str = "timeout"
    timeout_unit: TimeUnit = SECONDS
    timeout_caps: Mapping[str, float] = field(default_factory=dict)
    """Beyond those in `events`: budgets that all the hooks of an event share."""
    has_exec_form: bool = False
    windows_command_field: str | None = None
    """Set where a handler holds a second command, which Windows runs in place of the first."""
    blocks_without_bash: tuple[str, ...] = ()
    """The events on which any failure of a shell command blocks, where Windows has no Git Bash."""
    has_name_lists: bool = True
    """False where a matcher that only lists names is a regex too, and so finds them inside longer ones."""
    takes_comments: bool = False
    """Whether its settings may hold them."""
    answers: Mapping[str, Answers] = field(default_factory=dict)
    guest: Guest | None = None

    @abstractmethod
    def entries(self, source: Source) -> Iterator[Entry]:
        """Everything that was meant as a handler, also where the host would not load it."""

    @abstractmethod
    def read(self, handler: Mapping[str, Any]) -> HookDefinition: ...

    @abstractmethod
    def write(self, hook: Hook) -> dict[str, Any]:
        """Its handler."""

    @abstractmethod
    def entry(self, hook: Hook) -> dict[str, Any]:
        """Its item in the list under its event, with the matcher."""

    @abstractmethod
    def start_fields(self) -> Iterable[str]:
        """The fields of a handler that decide which process starts."""

    def matcher_keys(self, hook: RegisteredHook) -> KeyPath:
        return (*hook.keys, "matcher")

    def hooks_in(self, source: Source) -> list[RegisteredHook]:
        hooks = []
        for keys, event, matcher, handler in self.entries(source):
            role = self.events[event].role if event in self.events else Role.OTHER
            hooks.append(RegisteredHook(source, keys, event, matcher, handler, role, **vars(self.read(handler))))
        return hooks

    def document(self, hooks: Iterable[Hook]) -> dict[str, Any]:
        """A whole file that holds these hooks."""
        events: dict[str, list[Any]] = {}
        for hook in hooks:
            events.setdefault(hook.event, []).append(self.entry(hook))
        return {"hooks": events}

    def event_for(self, role: Role) -> str | None:
        return next((name for name, rules in self.events.items() if rules.role is role), None)

    def mcp_tool(self, server: str, tool: str) -> str:
        return f"{self.mcp_prefix}{server}{self.mcp_separator}{tool}".replace("-", self.mcp_hyphen)

    def holds(self, registered: RegisteredHook, hook: Hook) -> bool:
        """Whether the entry is exactly what tt writes for this hook."""
        is_in_place = (registered.event, registered.matcher) == (hook.event, hook.matcher)
        return is_in_place and registered.handler == self.write(hook)

    def starts_alike(self, registered: RegisteredHook, hook: Hook) -> bool:
        handler = self.write(hook)
        return all(registered.handler.get(name) == handler.get(name) for name in self.start_fields())

    def definition(self, hook: RegisteredHook) -> str:
        """All that the entry says, however its file is laid out."""
        return json.dumps([hook.event, hook.matcher, hook.handler], sort_keys=True, default=str)

    def identity(self, hook: RegisteredHook) -> str:
        """Equal for handlers that differ in nothing but the timeout."""
        return repr({**hook.handler, self.timeout_field: None})

    def work_of(self, hook: RegisteredHook) -> str:
        """Equal for handlers that start no process and do the same."""
        return self.identity(hook)

    def differences(self, hook: RegisteredHook, other: RegisteredHook) -> list[str]:
        """The fields that give the same work more or less force."""
        return [] if hook.asked_timeout == other.asked_timeout else [self.timeout_field]

    def set_timeout(self, hook: RegisteredHook, seconds: float) -> SetValue | None:
        """Only a whole number of the host's unit is safe to write."""
        value = seconds * self.timeout_unit.per_second
        return SetValue((*hook.keys, self.timeout_field), int(value)) if value == int(value) else None

    def set_command(self, hook: RegisteredHook, command: str) -> SetValue:
        """Replaces the command that this system runs."""
        name = next(key for key, value in hook.handler.items() if value == hook.command)
        return SetValue((*hook.keys, name), command)


@dataclass(frozen=True, kw_only=True)
class ProjectFormat:
    file: str
    owns_file: bool = False
    """Whether tt writes that file whole, rather than edit one that it shares with others."""
    is_only_at_root: bool = False
    """Whether the host looks for that file only at the repository's root."""
    local_file: str | None = None
    """Beside the project's file, for one machine only."""
    variable: str | None = None
    """Tells a hook the folder that holds the project's settings."""
    starts_hooks_there: bool = False
    """Whether hooks always start in that folder."""
    how_to_review: str


@dataclass(frozen=True, kw_only=True)
class PluginFormat:
    variable: str
    """Tells a hook the plugin's root."""
    manifest: str
    manifest_in: Callable[[Path], Path | None]
    """Where the manifest of this folder is or would be; None unless the folder is meant as a plugin for this host."""
    hooks_file: str
    """Not the default file, which every host would load."""
    default_hooks_file: str
    catalogues: Callable[[Mapping[str, Any]], dict[str, Any]]
    """From a plugin's manifest, the further documents that the host needs to install it, by path."""
    catalogue_folder: str
    """The folder at the plugin's root that holds them."""
    install_commands: tuple[str, ...]
    """With `{folder}` and `{name}` for the plugin's."""
    timeout_caps: Mapping[str, float] = field(default_factory=dict)

"""What tt needs from a coding agent that runs hooks."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from packaging.version import Version

from tt_hooks.documents import KeyPath
from tt_hooks.environment import Environment
from tt_hooks.hosts.discovery import Distribution, Installation
from tt_hooks.hosts.formats import HookFormat, PluginFormat, ProjectFormat
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import (
    EventRules,
    InstallTarget,
    InstructionFiles,
    Launch,
    LoadedHooks,
    Plugin,
    RecordedEvent,
    RegisteredHook,
    Renamed,
    Role,
    RunningSession,
)

if TYPE_CHECKING:
    from tt_hooks.hosts.instructions.reader import InstructionReader
    from tt_hooks.hosts.io import HookIO
    from tt_hooks.hosts.listing import HookLister
    from tt_hooks.hosts.other_commands import OtherCommand
    from tt_hooks.hosts.payloads import ScriptRules
    from tt_hooks.hosts.records import SessionRecords
    from tt_hooks.hosts.smoke import SmokeDriver
    from tt_hooks.hosts.switches import Switches

Position = tuple[str, int, int]
"""An event, a group's index under it, and a handler's index in that group."""


class TrustStore(Protocol):
    """A host's record of reviewed hooks, kept in a TOML file by each hook's position."""

    file: Path
    how_to_review: str

    def keys(self, hooks_file: Path, position: Position) -> KeyPath: ...

    def record(self, event: str, matcher: str | None, handler: Mapping[str, Any]) -> dict[str, Any]:
        """What the host stores once the user has approved this definition."""

    def record_of(self, hook: RegisteredHook) -> dict[str, Any]:
        return self.record(hook.event, hook.matcher, hook.handler)

    def confirm(self, hooks_file: Path, positions: Sequence[Position]) -> bool | None:
        """Whether the host itself calls these hooks trusted; None when it cannot be asked."""


class Host(ABC):
    """A host supplies its facts and the abstract members. What has a default here is optional."""

    name: str
    title: str
    program: str
    labels: tuple[str, ...]
    """The `host` values of the events that it produces."""
    newest_tested: Version
    recorded_events: tuple[RecordedEvent, ...]
    distribution: Distribution
    folder_variable: str
    variable_prefix: str
    """Of the variables that it gives to hooks."""
    provider_variables: str = ""
    """A regex for how the names start of variables that choose its model's provider or tie it to a session."""
    hook_variables: str = ""
    """A regex for those among them that decide which hooks run, and how."""
    skill_prefix: str
    reload_advice: str
    invisible_activity: str
    hook_format: HookFormat
    project_format: ProjectFormat
    plugin_format: PluginFormat | None = None
    instructions = InstructionFiles()
    status_line_key: str = ""
    """Of the setting in `status_line_file`."""
    io: "HookIO | None" = None
    shows_sessions: bool = True
    """Whether `running_sessions` can tell."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment

    def at(self, environment: Environment) -> "Host":
        """The same host, started in another folder or with other variables."""
        return type(self)(environment)

    @cached_property
    def binary(self) -> Path | None:
        return self.distribution.find(self.environment)

    @cached_property
    def installation(self) -> Installation:
        return Installation(self.distribution, self.environment, self.binary)

    @property
    def version(self) -> Version | None:
        """None when there is no binary to ask."""
        return self.installation.version

    @property
    def rules_version(self) -> Version:
        return self.version or self.newest_tested

    @cached_property
    def events(self) -> Mapping[str, EventRules]:
        """The events of the installed version."""
        events = self.hook_format.events
        return {name: rules for name, rules in events.items() if Version(rules.since) <= self.rules_version}

    def usual_name(self, event: str) -> str:
        return (self.events[event].same_as if event in self.events else None) or event

    def event_for(self, role: Role) -> str | None:
        event = self.hook_format.event_for(role)
        return event if event in self.events else None

    @property
    def matchers(self) -> MatcherRules:
        """Those of the installed version."""
        return self.hook_format.matchers

    def matchers_on(self, event: str) -> MatcherRules:
        """A host may match by other rules, or other names, on some events."""
        return self.matchers

    @property
    @abstractmethod
    def folder(self) -> Path: ...

    def variable_for(self, folder: Path) -> str:
        """The value of `folder_variable` that moves its folder there."""
        return str(folder)

    @abstractmethod
    def load(self) -> LoadedHooks:
        """Reads files only: asking the host itself would have side effects."""

    @abstractmethod
    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch: ...

    @abstractmethod
    def install_targets(self, name: str) -> list[InstallTarget]:
        """Every place where some version of tt may have put its files under this name."""

    def choose_target(self, name: str) -> InstallTarget:
        """Raises TtError when tt's hooks cannot work on this host."""
        return self.install_targets(name)[0]

    @property
    def policy_folder(self) -> Path | None:
        return None

    @property
    def status_line_file(self) -> Path | None:
        """Where a command for the status line is set, if the host takes one."""
        return None

    @property
    def trust(self) -> TrustStore | None:
        return None

    def load_plugin(self, plugin: Plugin) -> LoadedHooks:
        """What it would load from this plugin alone, installed or not."""
        return LoadedHooks()

    def renamed_subjects(self, event: str, loaded: LoadedHooks) -> Mapping[str, Renamed]:
        """Names that a matcher on this event may expect, and that do not come with these settings and plugins."""
        return {}

    def load_project(self) -> LoadedHooks:
        """What it would load from the project's shared files alone, were they trusted."""
        return LoadedHooks()

    def is_used_by_project(self) -> bool:
        """False where it would load only files that the project has for another host."""
        return True

    def lister(self) -> "HookLister | None":
        """How to ask the installed program which hooks it loads."""
        return None

    def script_rules(self) -> "ScriptRules | None":
        """What a hook's script can count on. Without it, scripts are not read."""
        return None

    def switches(self) -> "Switches":
        """The settings that switch its hooks off."""
        from tt_hooks.hosts.switches import Switches

        return Switches()

    def commands_in_settings(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        """Status lines, notifiers and helpers."""
        return []

    def servers(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        """MCP servers, and whatever else plugins start. These take more files to find."""
        return []

    def other_commands(self, loaded: LoadedHooks) -> "list[OtherCommand]":
        """Everything but hooks that its configuration would start."""
        return [*self.commands_in_settings(loaded), *self.servers(loaded)]

    def smoke_driver(self) -> "SmokeDriver | None":
        """How to run one turn against a fake model."""
        return None

    def records(self) -> "SessionRecords | None":
        """What it wrote down of this project's sessions."""
        return None

    def instruction_reader(self) -> "type[InstructionReader] | None":
        """Its rules for files of instructions."""
        return None

    def current_session(self) -> str | None:
        """The session whose shell is running tt, if any."""
        return None

    def running_sessions(self) -> list[RunningSession]:
        return []

    def in_sandbox(self) -> bool:
        """Whether tt is running inside this host's sandbox."""
        return False

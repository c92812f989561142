"""What tt needs from a coding agent that runs hooks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from packaging.version import Version

from tt_hooks.documents import KeyPath
from tt_hooks.environment import Environment
from tt_hooks.hosts.discovery import Distribution, Installation
from tt_hooks.hosts.formats import Layout
from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import (
    EventRules,
    InstallTarget,
    Launch,
    LoadedHooks,
    Plugin,
    RecordedEvent,
    RegisteredHook,
    RunningSession,
)

if TYPE_CHECKING:
    from tt_hooks.hosts.io import HookIO
    from tt_hooks.hosts.smoke import SmokeDriver

Position = tuple[str, int, int]
"""An event, a group's index under it, and a handler's index in that group."""


class TrustStore(Protocol):
    """A host's record of reviewed hooks, kept in a TOML file by each hook's position."""

    file: Path
    how_to_review: str

    def keys(self, hooks_file: Path, position: Position) -> KeyPath: ...

    def record(self, event: str, matcher: str | None, handler: Mapping[str, Any]) -> dict[str, Any]:
        """What the host stores once the user has approved this definition."""

    def confirm(self, hooks_file: Path, positions: Sequence[Position]) -> bool | None:
        """Whether the host itself calls these hooks trusted; None when it cannot be asked."""


class Host(Protocol):
    name: str
    title: str
    program: str
    labels: tuple[str, ...]
    """The `host` values of the events that it produces."""
    newest_tested: Version
    routes: tuple[RecordedEvent, ...]
    folder_variable: str
    skill_prefix: str
    reload_advice: str
    invisible_activity: str
    has_exec_form: bool
    windows_command_field: str | None
    layout: Layout
    distribution: Distribution

    def __init__(self, environment: Environment) -> None: ...

    @property
    def folder(self) -> Path: ...

    @property
    def policy_folder(self) -> Path: ...

    @property
    def status_line_file(self) -> Path | None:
        """Where a command for the status line is set, if the host takes one."""

    @property
    def binary(self) -> Path | None: ...

    @property
    def installation(self) -> Installation: ...

    @property
    def version(self) -> Version | None:
        """None when there is no binary to ask; the rules of the newest tested version then apply."""

    @property
    def events(self) -> Mapping[str, EventRules]:
        """The events of the installed version."""

    @property
    def matchers(self) -> MatcherRules: ...

    @property
    def io(self) -> "HookIO": ...

    @property
    def trust(self) -> TrustStore | None: ...

    def load(self) -> LoadedHooks:
        """Reads files only: asking the host itself would have side effects."""

    def load_plugin(self, plugin: Plugin) -> LoadedHooks:
        """What it would load from this plugin alone, installed or not."""

    def launch(self, hook: RegisteredHook, loaded: LoadedHooks) -> Launch: ...

    def install_targets(self, name: str) -> list[InstallTarget]:
        """Every place where some version of tt may have put its files under this name."""

    def choose_target(self, name: str) -> InstallTarget:
        """Raises TtError when tt's hooks cannot work on this host."""

    def smoke_driver(self) -> "SmokeDriver":
        """How to play one turn against a stand-in for its model."""

    def current_session(self) -> str | None:
        """The session whose shell is running tt, if any."""

    def running_sessions(self) -> list[RunningSession]: ...

    def in_sandbox(self) -> bool:
        """Whether tt is running inside this host's sandbox."""

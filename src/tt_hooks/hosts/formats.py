"""What a project or a plugin must look like to a host. None of it depends on the version that is installed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import EventRules


@dataclass(frozen=True)
class Answers:
    """What a host makes of a hook's answer to one event, where exit 2 with a reason, or plain text, falls short."""

    denial: str | None = None
    """The output that denies, with %s for the reason."""
    ignores_exit_2: bool = False
    denies_on_failure: bool = False
    ignored_denials: str | None = None
    """An extended regex for output that denies on other hosts and not on this one."""
    context: str | None = None
    """The output that adds context, with %s for the text."""
    top_level_key: str | None = None
    """The key of a text that it takes only outside `hookSpecificOutput`."""

    @property
    def denial_status(self) -> int:
        return 0 if self.ignores_exit_2 else 2


@dataclass(frozen=True)
class Guest:
    """Another agent that loads a host's project files and plugins, and takes its commands from fields of its own."""

    posix_field: str
    windows_field: str
    project_variable: str
    """It starts a plugin's hooks in the plugin's folder."""
    mcp_tool: str
    answers: Mapping[str, Answers]


@dataclass(frozen=True)
class Layout:
    events: Mapping[str, EventRules]
    matchers: MatcherRules
    tool_kinds: Mapping[str, tuple[str, ...]]
    """The host's tools for each kind of work, where it has any."""
    project_file: str
    local_file: str | None
    """Beside the project's file, for one machine only."""
    project_variable: str | None
    """Tells a hook the folder that holds the project's settings."""
    project_review: str
    plugin_variable: str
    plugin_manifest: str
    plugin_hooks: str
    """Not the default file, which every host would load."""
    default_plugin_hooks: str
    marketplace: str
    listing: Callable[[Mapping[str, Any]], dict[str, Any]]
    """From a plugin's manifest, a marketplace that has the same root and offers only that plugin."""
    plugin_install_verb: str
    blocks_without_bash: tuple[str, ...] = ()
    """The events on which any failure of a shell command blocks, where Windows has no Git Bash."""
    answers: Mapping[str, Answers] = field(default_factory=dict)
    guest: Guest | None = None
    mcp_hyphen: str = "-"
    """What a hyphen in the name of an MCP server or tool becomes."""
    timeout_caps: Mapping[str, float] = field(default_factory=dict)
    """Beyond those in `events`: budgets that all the hooks of an event share."""
    plugin_timeout_caps: Mapping[str, float] = field(default_factory=dict)

"""What a project or a plugin must look like to a host. None of it depends on the version that is installed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tt_hooks.hosts.matching import MatcherRules
from tt_hooks.hosts.model import EventRules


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
    denials: Mapping[str, str] = field(default_factory=dict)
    """For each event on which it ignores exit 2, the output that denies, with %s for the reason."""
    timeout_caps: Mapping[str, float] = field(default_factory=dict)
    """Beyond those in `events`: budgets that all the hooks of an event share."""
    plugin_timeout_caps: Mapping[str, float] = field(default_factory=dict)

"""Hooks, projects and plugins, as Codex wants them."""

from collections.abc import Mapping
from typing import Any

from tt_hooks.hosts.claude_style.formats import GroupedFormat
from tt_hooks.hosts.codex import plugins, rules
from tt_hooks.hosts.formats import PluginFormat, ProjectFormat


def _catalogues(manifest: Mapping[str, Any]) -> dict[str, Any]:
    entry = {"name": manifest["name"], "source": {"source": "local", "path": "./"}}
    return {".agents/plugins/marketplace.json": {"name": manifest["name"], "plugins": [entry]}}


HOOKS = GroupedFormat(
    events=rules.EVENTS,
    matchers=rules.MATCHERS,
    tool_kinds={
        "shell": ("Bash",),
        "edit": ("apply_patch",),
        "agent": ("spawn_agent", rules.NEW_SPAWN_TOOL),
    },
    mcp_prefix="mcp__",
    mcp_separator="__",
    mcp_hyphen="_",
    windows_uses_powershell=True,
    windows_command_field="commandWindows",
)

PROJECT = ProjectFormat(
    file=".codex/hooks.json",
    how_to_review="Trust the folder, then review new and changed hooks under /hooks.",
)

PLUGIN = PluginFormat(
    variable="PLUGIN_ROOT",
    manifest=plugins.MANIFESTS[0],
    hooks_file="hooks/codex-hooks.json",
    manifest_in=plugins.manifest_in,
    default_hooks_file=plugins.DEFAULT_HOOKS,
    catalogues=_catalogues,
    catalogue_folder=".agents",
    install_commands=("codex plugin marketplace add {folder}", "codex plugin add {name}@{name}"),
)

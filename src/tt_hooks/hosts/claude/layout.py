"""Projects and plugins, as Claude Code wants them."""

import json
from collections.abc import Mapping
from typing import Any

from tt_hooks.hosts.claude import catalogue, plugins, rules
from tt_hooks.hosts.layout import Layout

_PERMISSION_DENIED = {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "%s"}}


def _listing(manifest: Mapping[str, Any]) -> dict[str, Any]:
    about = {"name": manifest["name"], "description": manifest["description"]}
    return {
        "name": manifest["name"],
        "owner": manifest["author"],
        "metadata": {"description": manifest["description"]},
        "plugins": [{**about, "source": "./"}],
    }


LAYOUT = Layout(
    events=rules.EVENTS,
    matchers=rules.matchers(rules.NEWEST_TESTED),
    tool_kinds={
        "shell": ("Bash", "PowerShell"),
        "edit": ("Edit", "Write", "MultiEdit", "NotebookEdit"),
        "read": ("Read",),
        "agent": ("Agent",),
    },
    project_file=".claude/settings.json",
    local_file=".claude/settings.local.json",
    project_variable="CLAUDE_PROJECT_DIR",
    project_review="Start it in this folder, not below, and accept its trust dialog.",
    plugin_variable="CLAUDE_PLUGIN_ROOT",
    plugin_manifest=plugins.MANIFEST,
    plugin_hooks="hooks/claude-hooks.json",
    default_plugin_hooks=plugins.DEFAULT_HOOKS,
    marketplace=catalogue.FILE,
    listing=_listing,
    plugin_install_verb="install",
    blocks_without_bash=rules.GUARD_EVENTS,
    denials={"PermissionRequest": json.dumps({"hookSpecificOutput": _PERMISSION_DENIED})},
    timeout_caps={"SessionEnd": rules.SESSION_END_CAP},
    plugin_timeout_caps={"SessionEnd": rules.SESSION_END_SECONDS},
)

"""Projects and plugins, as Claude Code wants them."""

import json
from collections.abc import Mapping
from typing import Any

from tt_hooks.hosts.claude import marketplaces, plugins, rules
from tt_hooks.hosts.copilot.formats import GUEST
from tt_hooks.hosts.formats import Answers, Layout

_TOOL_DENIED = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "%s"}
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
    marketplace=marketplaces.FILE,
    listing=_listing,
    plugin_install_verb="install",
    blocks_without_bash=rules.GUARD_EVENTS,
    answers={
        "PreToolUse": Answers(json.dumps({"hookSpecificOutput": _TOOL_DENIED})),
        "PermissionRequest": Answers(json.dumps({"hookSpecificOutput": _PERMISSION_DENIED}), ignores_exit_2=True),
        **dict.fromkeys(("Stop", "SubagentStop"), Answers(json.dumps({"decision": "block", "reason": "%s"}))),
    },
    guest=GUEST,
    timeout_caps={"SessionEnd": rules.SESSION_END_CAP},
    plugin_timeout_caps={"SessionEnd": rules.SESSION_END_SECONDS},
)

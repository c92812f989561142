"""Hooks, projects and plugins, as Claude Code wants them."""

import json
from collections.abc import Mapping
from typing import Any

from tt_hooks.hosts.claude import plugins, rules
from tt_hooks.hosts.claude_style.formats import GroupedFormat
from tt_hooks.hosts.copilot.formats import GUEST
from tt_hooks.hosts.formats import Answers, PluginFormat, ProjectFormat

_TOOL_DENIED = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "%s"}
_PERMISSION_DENIED = {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": "%s"}}


def _catalogues(manifest: Mapping[str, Any]) -> dict[str, Any]:
    about = {"name": manifest["name"], "description": manifest["description"]}
    marketplace = {
        "name": manifest["name"],
        "owner": manifest["author"],
        "metadata": {"description": manifest["description"]},
        "plugins": [{**about, "source": "./"}],
    }
    return {plugins.MARKETPLACE: marketplace}


HOOKS = GroupedFormat(
    events=rules.EVENTS,
    matchers=rules.matchers(rules.NEWEST_TESTED),
    tool_kinds={
        "shell": ("Bash", "PowerShell"),
        "edit": ("Edit", "Write", "MultiEdit", "NotebookEdit"),
        "read": ("Read",),
        "agent": ("Agent",),
    },
    mcp_prefix="mcp__",
    mcp_separator="__",
    powershell_tool="PowerShell",
    condition_example="Bash(git *)",
    has_exec_form=True,
    blocks_without_bash=rules.GUARD_EVENTS,
    answers={
        "PreToolUse": Answers(json.dumps({"hookSpecificOutput": _TOOL_DENIED})),
        "PermissionRequest": Answers(json.dumps({"hookSpecificOutput": _PERMISSION_DENIED}), ignores_exit_2=True),
        **dict.fromkeys(("Stop", "SubagentStop"), Answers(json.dumps({"decision": "block", "reason": "%s"}))),
    },
    guest=GUEST,
    timeout_caps={"SessionEnd": rules.SESSION_END_CAP},
)

PROJECT = ProjectFormat(
    file=".claude/settings.json",
    local_file=".claude/settings.local.json",
    variable="CLAUDE_PROJECT_DIR",
    how_to_review="Start it in this folder, not below, and accept its trust dialog.",
)

PLUGIN = PluginFormat(
    variable="CLAUDE_PLUGIN_ROOT",
    manifest=plugins.MANIFEST,
    manifest_in=plugins.manifest_in,
    hooks_file="hooks/claude-hooks.json",
    default_hooks_file=plugins.DEFAULT_HOOKS,
    catalogues=_catalogues,
    catalogue_folder=".claude-plugin",
    install_commands=("claude plugin marketplace add {folder}", "claude plugin install {name}@{name}"),
    timeout_caps={"SessionEnd": rules.SESSION_END_SECONDS},
)

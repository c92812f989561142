"""Claude Code's rules for hooks, as data. The real-host tests hold them against the binaries."""

import re

from packaging.version import Version

from tt_hooks.hosts.discovery import Distribution
from tt_hooks.hosts.matching import MatcherRules, javascript_regex
from tt_hooks.hosts.model import EventRules, RecordedEvent, Role

NAME = "claude-code"
TITLE = "Claude Code"
NEWEST_TESTED = Version("2.1.358")
EXEC_FORM_SINCE = Version("2.1.139")
FOLDER_PLUGINS_SINCE = Version("2.1.157")
COMMA_LISTS_SINCE = Version("2.1.191")
HYPHENATED_NAMES_SINCE = Version("2.1.195")
SAFE_MODE_SINCE = Version("2.1.169")
FALLBACK_MODELS_SINCE = Version("2.1.166")
SKIPS_BAD_POLICY_KEYS_SINCE = Version("2.1.166")
ROOT_LOCAL_SETTINGS_SINCE = Version("2.1.212")
SETTINGS_SIZE_LIMIT_SINCE = Version("2.1.196")
SKIPS_BAD_MARKETPLACES_SINCE = Version("2.1.224")
MANIFEST_BOM_SINCE = Version("2.1.247")
IGNORES_PROJECT_MODES_SINCE = Version("2.1.247")
BAD_POLICY_STOPS_SINCE = Version("2.1.259")
ATTRIBUTION_SWITCH_SINCE = Version("2.1.281")
ON_FAILURE_SINCE = Version("2.1.295")
BLOCKS_WITHOUT_BASH_SINCE = Version("2.1.299")
KEEPS_EXIT_2_SINCE = BLOCKS_CHOSEN_POWERSHELL_SINCE = Version("2.1.309")
SKIPS_BAD_METADATA_SINCE = Version("2.1.326")
USER_SWITCH_WINS_SINCE = Version("2.1.353")
# The first measured release with this rule; an earlier one may have it too.
DEFAULT_ENABLED_BY = Version("2.1.240")
# Before it, one malformed entry voids its file; from it on, only under the guard events.
SALVAGES_ENTRIES_SINCE = Version("2.1.257")
GUARD_EVENTS = ("PreToolUse", "PermissionRequest")

SETTINGS_SIZE_LIMIT = 2 << 20
SESSION_END_SECONDS = 1.5
SESSION_END_CAP = 60

_OPEN = EventRules()
_NO_MATCHER = EventRules(subjects=None)
_COMPACTION = ("manual", "auto")
_MODEL_SWITCH = EventRules(since="2.1.251")
EVENTS = {
    "PreToolUse": EventRules(
        Role.BEFORE_TOOL, on_tools=True, exit_2="every matching tool call is blocked", takes_context=True
    ),
    "PermissionRequest": EventRules(
        Role.PERMISSION, on_tools=True, exit_2="every request for permission is denied", needs_json=True
    ),
    "PermissionDenied": EventRules(on_tools=True),
    "PostToolUse": EventRules(Role.AFTER_TOOL, on_tools=True, takes_context=True),
    "PostToolUseFailure": EventRules(Role.TOOL_FAILED, on_tools=True, takes_context=True),
    "PostToolBatch": _NO_MATCHER,
    "Notification": _OPEN,
    "UserPromptSubmit": EventRules(
        Role.PROMPT, subjects=None, exit_2="every prompt is blocked", default_timeout=30, takes_context=True
    ),
    "UserPromptExpansion": EventRules(exit_2="every slash command is blocked", takes_context=True),
    "SessionStart": EventRules(
        Role.SESSION_START, subjects=("startup", "resume", "clear", "compact", "fork"), takes_context=True
    ),
    "SessionEnd": EventRules(
        Role.SESSION_END,
        subjects=("clear", "resume", "logout", "prompt_input_exit", "bypass_permissions_disabled", "other"),
        default_timeout=SESSION_END_SECONDS,
    ),
    "Stop": EventRules(
        Role.STOP, subjects=None, exit_2="the agent can be blocked from stopping, at the cost of extra turns"
    ),
    "StopFailure": _OPEN,
    "SubagentStart": EventRules(Role.SUBAGENT_START, takes_context=True),
    "SubagentStop": EventRules(Role.SUBAGENT_STOP, exit_2="a subagent can be blocked from stopping"),
    "PreCompact": EventRules(Role.BEFORE_COMPACT, subjects=_COMPACTION, exit_2="compaction is blocked"),
    "PostCompact": EventRules(subjects=_COMPACTION),
    "Setup": EventRules(subjects=("init", "maintenance"), takes_context=True),
    "TeammateIdle": _NO_MATCHER,
    "TaskCreated": _NO_MATCHER,
    "TaskCompleted": _NO_MATCHER,
    "Elicitation": _OPEN,
    "ElicitationResult": _OPEN,
    "ConfigChange": _OPEN,
    "WorktreeCreate": _NO_MATCHER,
    "WorktreeRemove": _NO_MATCHER,
    "InstructionsLoaded": _OPEN,
    "CwdChanged": _NO_MATCHER,
    "FileChanged": EventRules(subjects=None),
    "DirectoryAdded": EventRules(since="2.1.219"),
    "MessageDisplay": EventRules(since="2.1.152", subjects=None, default_timeout=10),
    "Interrupt": EventRules(since="2.1.337"),
    "PreModelSwitch": _MODEL_SWITCH,
    "PostModelSwitch": _MODEL_SWITCH,
    "PreSkillShellCommand": EventRules(since="2.1.332"),
}

# Fields that Claude Code drops although a hook that has one depends on it, with what to do instead.
IGNORED_FIELDS = {
    "env": "Move the variables to the `env` block at the top of the settings, or set them in `command`.",
    "cwd": "Start `command` with `cd FOLDER &&`.",
    "matcher": "Move it up, beside the group's `hooks`.",
    "enabled": "Remove the entry to switch it off.",
    "disabled": "Remove the entry to switch it off.",
    "timeoutSec": "Call it `timeout`.",
    "timeoutMs": "Use `timeout`, in seconds.",
    "timeout_ms": "Use `timeout`, in seconds.",
}

_RECORDED_TOOLS = ("Read", "Grep", "Glob", "Edit", "Write", "MultiEdit", "NotebookEdit", "Bash", "PowerShell", "Skill")
RECORDED_EVENTS = (
    RecordedEvent("SessionStart", 10),
    RecordedEvent("UserPromptSubmit", 10),
    RecordedEvent("UserPromptExpansion", 10),
    RecordedEvent(
        "PostToolUse", 10, f"^({'|'.join(_RECORDED_TOOLS)}|mcp__.*)$", (*_RECORDED_TOOLS, "mcp__server__tool")
    ),
    RecordedEvent("PostToolUseFailure", 10, "Bash|PowerShell", ("Bash", "PowerShell")),
    RecordedEvent("SubagentStart", 10),
    RecordedEvent("Stop", 10),
    RecordedEvent("SessionEnd", 1),
)

_TOOLS = (
    *("Bash", "PowerShell", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "Agent", "Skill", "WebFetch"),
    *("WebSearch", "TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree"),
    *("TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "ToolSearch", "SendMessage", "LSP"),
    *("CronCreate", "CronDelete", "CronList", "ScheduleWakeup", "Monitor", "Workflow", "ListAgents"),
)


def matchers(version: Version) -> MatcherRules:
    in_lists = ", " if version >= COMMA_LISTS_SINCE else ""
    if version >= HYPHENATED_NAMES_SINCE:
        in_lists += "-"
    return MatcherRules(
        engine=javascript_regex,
        name_list=re.compile(f"[A-Za-z0-9_|{in_lists}]+"),
        separator=re.compile(r"[|,]"),
        tools=_TOOLS,
        aliases={"Agent": ("Task",), "TaskStop": ("KillShell",), "TaskOutput": ("BashOutput",)},
        replaced={"MultiEdit": "Edit", "NotebookRead": "Read", "apply_patch": "Edit", "exec_command": "Bash"},
        condition_field="if",
    )


DISTRIBUTION = Distribution(
    program="claude",
    npm_package="@anthropic-ai/claude-code",
    npm_binary="@anthropic-ai/claude-code-*/claude",
    own_folders=("~/.claude/local",),
    desktop_folders=(
        "~/Library/Application Support/Claude/claude-code/*/claude.app/Contents/MacOS",
        "~/Library/Application Support/Claude/claude-code/*",
        "$APPDATA/Claude/claude-code/*",
        "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude-code/*",
    ),
    desktop_lacks_users_path=True,
)

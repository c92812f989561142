"""Codex's rules for hooks, as data. The real-host tests hold them against the binaries."""

import os
import re
from functools import lru_cache

from packaging.version import Version

from tt_hooks.hosts.discovery import Distribution
from tt_hooks.hosts.matching import InvalidMatcherError, MatcherRules, Search
from tt_hooks.hosts.model import EventRules, RecordedEvent, Role

NAME = "codex"
TITLE = "Codex"
NEWEST_TESTED = Version("0.177.3")
OLDEST_TESTED = Version("0.162.1")
PINS_PLUGIN_CONTENTS_SINCE = Version("0.164.0")
MCP_CONTEXT_LIMIT_SINCE = Version("0.173.0")
ON_FAILURE_SINCE = Version("0.173.0")

# The last measured release without this rule.
NO_PORTABLE_HOOKS_UP_TO = Version("0.166.0")

REQUIREMENTS = "requirements.toml"
DEFAULT_CONTEXT_TOKENS = 2500
REFUSES_TO_START = "Codex refuses to start"
CANNOT_BLOCK = ("SessionEnd", "PreModelRequest", "PostModelRequest")

_COMPACTION = EventRules(subjects=("manual", "auto"))
_MODEL_REQUEST = EventRules(since="0.164.0", subjects=None)
EVENTS = {
    "PreToolUse": EventRules(
        Role.BEFORE_TOOL, on_tools=True, exit_2="every matching tool call is blocked", takes_context=True
    ),
    "PermissionRequest": EventRules(
        Role.PERMISSION, on_tools=True, exit_2="every request for permission is denied unasked"
    ),
    "PostToolUse": EventRules(
        Role.AFTER_TOOL, on_tools=True, exit_2="the error blocks the tool's output from the model", takes_context=True
    ),
    "PreCompact": _COMPACTION._replace(role=Role.BEFORE_COMPACT),
    "PostCompact": _COMPACTION,
    "SessionStart": EventRules(
        Role.SESSION_START, subjects=("startup", "resume", "clear", "compact", "fork"), takes_context=True
    ),
    "SessionEnd": EventRules(Role.SESSION_END, subjects=("other",), default_timeout=1, timeout_cap=3),
    "UserPromptSubmit": EventRules(Role.PROMPT, subjects=None, exit_2="every prompt is blocked", takes_context=True),
    "SubagentStart": EventRules(Role.SUBAGENT_START, takes_context=True),
    "SubagentStop": EventRules(Role.SUBAGENT_STOP, exit_2="a subagent is blocked from stopping, and loops"),
    "Stop": EventRules(Role.STOP, subjects=None, exit_2="the agent is blocked from stopping, and loops without end"),
    "Interrupt": EventRules(subjects=None, default_timeout=1, timeout_cap=3),
    "PreModelRequest": _MODEL_REQUEST,
    "PostModelRequest": _MODEL_REQUEST,
}

# Fields that Codex drops although a hook that has one depends on it, with what to do instead.
IGNORED_FIELDS = {
    "args": "Put the arguments in `command`.",
    "env": "Set the variables in `command`, as in `NAME=value program`.",
    "cwd": "Start `command` with `cd FOLDER &&`.",
    "if": "Use `matcher`, or test the payload in the script.",
    "shell": "Name the shell in `command`; Windows has `commandWindows`.",
    "matcher": "Move it up, beside the group's `hooks`.",
    "enabled": "Switch the hook under /hooks in Codex.",
    "disabled": "Switch the hook under /hooks in Codex.",
    "timeoutSec": "Call it `timeout`.",
    "timeout_sec": "Call it `timeout`.",
    "timeoutMs": "Use `timeout`, in seconds.",
    "timeout_ms": "Use `timeout`, in seconds.",
}

# Any change here costs every user a new review. PostToolUse has no matcher, so that new tools need none.
RECORDED_EVENTS = (
    RecordedEvent("SessionStart", 10),
    RecordedEvent("UserPromptSubmit", 10),
    RecordedEvent("PostToolUse", 10, tools=("Bash", "apply_patch", "mcp__server__tool")),
    RecordedEvent("SubagentStart", 10),
    RecordedEvent("Stop", 10),
    RecordedEvent("SessionEnd", 3),
)


# A compiled pattern can take tens of megabytes.
@lru_cache(2)
def _compile_rust_regex(pattern: str) -> Search:
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except (SchemaError, UnicodeError) as error:
        raise InvalidMatcherError(str(error).splitlines()[-1].strip().removeprefix("error: ")) from None


NEW_SPAWN_TOOL = "collaborationspawn_agent"
"""Newer models call it in a namespace, which Codex joins to the name without a separator."""

MATCHERS = MatcherRules(
    engine=_compile_rust_regex,
    backtracks=False,
    name_list=re.compile(r"[A-Za-z0-9_|]+"),
    separator=re.compile(r"\|"),
    tools=("Bash", "apply_patch", "view_image", "update_plan", "spawn_agent", NEW_SPAWN_TOOL, "request_user_input"),
    replaced={
        **dict.fromkeys(("exec_command", "shell", "shell_command", "local_shell", "unified_exec", "Shell"), "Bash"),
        **dict.fromkeys(("Read", "Grep", "Glob", "LS", "PowerShell"), "Bash"),
        **dict.fromkeys(("MultiEdit", "NotebookEdit", "ApplyPatch"), "apply_patch"),
        "Task": "spawn_agent",
        "TodoWrite": "update_plan",
    },
    aliases={"apply_patch": ("Edit", "Write"), "spawn_agent": ("Agent",)},
)


_IN_APPS = (
    "ChatGPT.app/Contents/Resources/codex-cli/bin",
    "ChatGPT.app/Contents/Resources/codex-cli/CodexCLI.app/Contents/MacOS",
    "ChatGPT.app/Contents/Resources",
    "Codex.app/Contents/Resources",
)

DISTRIBUTION = Distribution(
    program="codex",
    npm_package="@openai/codex",
    npm_binary="@openai/codex-*/vendor/*/bin/codex",
    own_folders=("$LOCALAPPDATA/Programs/OpenAI/Codex/bin",),
    desktop_folders=(
        *(f"{applications}/{folder}" for folder in _IN_APPS for applications in ("/Applications", "~/Applications")),
        # The copy inside the Store's package cannot be started from outside it, so the app unpacks one here.
        "$LOCALAPPDATA/OpenAI/Codex/bin/*",
    ),
    # Even --version writes into Codex's folder, if it has one.
    version_variables={"CODEX_HOME": os.devnull},
)

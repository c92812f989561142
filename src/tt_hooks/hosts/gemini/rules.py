"""Gemini CLI's rules for hooks, as data. The real-host tests hold them against the program."""

import re

from packaging.version import Version

from tt_hooks.hosts.discovery import Distribution
from tt_hooks.hosts.matching import MatcherRules, javascript_regex
from tt_hooks.hosts.model import EventRules, RecordedEvent, Role

NAME = "gemini"
TITLE = "Gemini CLI"
NEWEST_TESTED = Version("0.72.0")

SETTINGS = "settings.json"
EXTENSIONS = "extensions"
MANIFEST = "gemini-extension.json"
EXTENSION_HOOKS = "hooks/hooks.json"

SHELL, READ, WRITE, REPLACE = "run_shell_command", "read_file", "write_file", "replace"

_ANY = EventRules(subjects=None, default_timeout=60)
EVENTS = {
    "BeforeTool": _ANY._replace(
        role=Role.BEFORE_TOOL, subjects=(), on_tools=True, exit_2="every matching tool call is blocked"
    ),
    "AfterTool": _ANY._replace(role=Role.AFTER_TOOL, subjects=(), on_tools=True, takes_context=True),
    "BeforeAgent": _ANY._replace(role=Role.PROMPT, exit_2="every prompt is blocked", takes_context=True),
    "AfterAgent": _ANY._replace(role=Role.STOP, exit_2="the agent is blocked from stopping, again and again"),
    "SessionStart": _ANY._replace(role=Role.SESSION_START, subjects=("startup", "resume", "clear"), takes_context=True),
    "SessionEnd": _ANY._replace(
        role=Role.SESSION_END, subjects=("exit", "clear", "logout", "prompt_input_exit", "other")
    ),
    # It fires before every request to the model, so it cannot stand in for another host's event of compaction.
    "PreCompress": _ANY._replace(subjects=("auto", "manual")),
    "Notification": _ANY,
    "BeforeModel": _ANY._replace(exit_2="every request to the model is blocked"),
    "BeforeToolSelection": _ANY,
    "AfterModel": _ANY._replace(exit_2="every answer of the model is blocked"),
}
RENAMED_EVENTS = {
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "UserPromptSubmit": "BeforeAgent",
    "Stop": "AfterAgent",
    "PreCompact": "PreCompress",
}

MATCHERS = MatcherRules(
    engine=javascript_regex,
    # Every matcher is a regex.
    name_list=re.compile(r"(?!)"),
    separator=re.compile(r"\|"),
    tools=(
        *(SHELL, READ, WRITE, REPLACE, "read_many_files", "grep_search", "glob", "list_directory"),
        *("activate_skill", "invoke_agent", "web_fetch", "google_web_search", "write_todos", "ask_user"),
        *("enter_plan_mode", "exit_plan_mode", "read_mcp_resource", "list_mcp_resources"),
    ),
    replaced={
        "Bash": SHELL,
        "PowerShell": SHELL,
        "Read": READ,
        "Write": WRITE,
        **dict.fromkeys(("Edit", "MultiEdit", "apply_patch"), REPLACE),
        **dict.fromkeys(("Grep", "search_file_content"), "grep_search"),
        "Glob": "glob",
        "Skill": "activate_skill",
        **dict.fromkeys(("Agent", "Task"), "invoke_agent"),
        "WebFetch": "web_fetch",
        "WebSearch": "google_web_search",
    },
)

_RECORDED_TOOLS = (SHELL, READ, WRITE, REPLACE, "grep_search", "glob", "activate_skill", "invoke_agent")
RECORDED_EVENTS = (
    RecordedEvent("SessionStart", 10),
    RecordedEvent("BeforeAgent", 10),
    RecordedEvent("AfterTool", 10, f"^({'|'.join(_RECORDED_TOOLS)}|mcp_.*)$", _RECORDED_TOOLS),
    RecordedEvent("AfterAgent", 10),
    RecordedEvent("SessionEnd", 10),
)

DISTRIBUTION = Distribution(
    program="gemini",
    npm_package="@google/gemini-cli",
    npm_binary=None,
    own_folders=(),
    desktop_folders=(),
    version_variables={"GEMINI_CLI_NO_RELAUNCH": "true"},
)

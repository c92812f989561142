"""Copilot CLI's rules for hooks, as data. The real-host tests hold them against the binary."""

import re
from dataclasses import replace

from packaging.version import Version

from tt_hooks.hosts.discovery import Distribution
from tt_hooks.hosts.matching import MatcherRules, javascript_regex
from tt_hooks.hosts.model import EventRules, RecordedEvent, Role

NAME = "copilot"
TITLE = "Copilot CLI"
NEWEST_TESTED = Version("1.0.102")


def _event(role: Role = Role.OTHER, exit_2: str | None = None, *, takes_context: bool = False) -> EventRules:
    on_tools = role in (Role.BEFORE_TOOL, Role.PERMISSION, Role.AFTER_TOOL, Role.TOOL_FAILED)
    return EventRules(
        role,
        subjects=() if on_tools else None,
        on_tools=on_tools,
        exit_2=exit_2,
        needs_json=bool(exit_2) and not on_tools,
        fails_closed=bool(exit_2) and on_tools,
        default_timeout=30,
        takes_context=takes_context,
    )


_PASCAL_CASE = {
    "SessionStart": _event(Role.SESSION_START, takes_context=True),
    "UserPromptSubmit": _event(Role.PROMPT, "every prompt is blocked", takes_context=True),
    "PreToolUse": _event(Role.BEFORE_TOOL, "every matching tool call is denied", takes_context=True),
    "PermissionRequest": _event(Role.PERMISSION, "every request for permission is denied"),
    "PostToolUse": _event(Role.AFTER_TOOL, takes_context=True),
    "PostToolUseFailure": _event(Role.TOOL_FAILED, takes_context=True),
    "SubagentStart": _event(Role.SUBAGENT_START, takes_context=True)._replace(subjects=()),
    "SubagentStop": _event(Role.SUBAGENT_STOP, "the subagent is made to go on"),
    "Stop": _event(Role.STOP, "the agent is made to go on"),
    "PreCompact": _event(Role.BEFORE_COMPACT)._replace(subjects=("manual", "auto")),
    "SessionEnd": _event(Role.SESSION_END),
    "ErrorOccurred": _event(),
    "Notification": _event()._replace(subjects=()),
}
CAMEL_CASE = {name: name[0].lower() + name[1:] for name in _PASCAL_CASE} | {
    "UserPromptSubmit": "userPromptSubmitted",
    "Stop": "agentStop",
}
"""The spelling of an event picks its dialect: the payload, the names of tools and the rules for matchers."""
PASCAL_CASE = {camel: pascal for pascal, camel in CAMEL_CASE.items()}
EVENTS = {
    **_PASCAL_CASE,
    **{CAMEL_CASE[name]: rules._replace(same_as=name) for name, rules in _PASCAL_CASE.items()},
    "userPromptTransformed": _event(Role.PROMPT),
    "preMcpToolCall": _event()._replace(subjects=()),
}

CLAUDES_NAMES = {
    **dict.fromkeys(("bash", "powershell"), "Bash"),
    "view": "Read",
    "create": "Write",
    **dict.fromkeys(("edit", "apply_patch"), "Edit"),
    **dict.fromkeys(("grep", "rg"), "Grep"),
    "glob": "Glob",
    "task": "Agent",
}
OWN_NAMES = {
    claudes: tuple(own for own in CLAUDES_NAMES if CLAUDES_NAMES[own] == claudes) for claudes in CLAUDES_NAMES.values()
}
_UNTRANSLATED = ("skill", "read_bash", "stop_bash", "list_bash", "sql", "read_agent", "list_agents", "write_agent")

MATCHERS = MatcherRules(
    engine=javascript_regex,
    name_list=re.compile(r"[A-Za-z0-9_|-]+"),
    separator=re.compile(r"\|"),
    tools=tuple(OWN_NAMES),
    is_anchored=True,
    aliases_in_regex=False,
)
"""With only the names that tt.toml may use."""
PASCAL_CASE_MATCHERS = replace(
    MATCHERS, tools=(*OWN_NAMES, *_UNTRANSLATED), aliases=OWN_NAMES | {"Agent": ("task", "Task")}
)
CAMEL_CASE_MATCHERS = replace(
    MATCHERS,
    tools=(*CLAUDES_NAMES, *_UNTRANSLATED),
    replaced={claudes: "|".join(own) for claudes, own in OWN_NAMES.items()},
    takes_star=False,
)


def matchers_on(event: str) -> MatcherRules:
    return PASCAL_CASE_MATCHERS if event in CAMEL_CASE else CAMEL_CASE_MATCHERS


# None is an event on which a failure denies.
RECORDED_EVENTS = (
    RecordedEvent("SessionStart", 10),
    RecordedEvent("UserPromptSubmit", 10),
    RecordedEvent("userPromptTransformed", 10),
    RecordedEvent(
        "PostToolUse",
        10,
        "^(Bash|Read|Write|Edit|Grep|Glob|skill|.*-.*)$",
        ("Bash", "Read", "Write", "Edit", "Grep", "Glob", "skill", "server-tool"),
    ),
    RecordedEvent("PostToolUseFailure", 10, "Bash", ("Bash",)),
    RecordedEvent("SubagentStart", 10),
    RecordedEvent("Stop", 10),
    RecordedEvent("SessionEnd", 10),
)

DISTRIBUTION = Distribution(
    program="copilot",
    npm_package="@github/copilot",
    npm_binary="@github/copilot-*/copilot",
    own_folders=(),
    desktop_folders=(),
    version_variables={"COPILOT_AUTO_UPDATE": "false"},
)

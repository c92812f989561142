"""Hooks and projects, as Gemini CLI wants them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tt_hooks.hosts.claude_style.formats import GroupedFormat
from tt_hooks.hosts.formats import MILLISECONDS, Answers, Entry, FieldNames, Hook, ProjectFormat
from tt_hooks.hosts.gemini import rules
from tt_hooks.hosts.model import HookDefinition, Source
from tt_hooks.platform.shells import for_both_shells, powershell_part

# In tt's commands any other `$` stands between single quotes, and must arrive as it is.
_TAKEN_FOR_A_VARIABLE = re.compile(r"\$(?!tt_|WINDIR\b)(?=[\w{])", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class GeminiFormat(GroupedFormat):
    def entries(self, source: Source) -> Iterator[Entry]:
        for entry in super().entries(source):
            yield entry._replace(matcher=entry.matcher and entry.matcher.strip())

    def read(self, handler: Mapping[str, Any]) -> HookDefinition:
        definition = super().read({key: value for key, value in handler.items() if key in _HEEDED})
        return replace(definition, windows_command=powershell_part(definition.posix_command))

    def write(self, hook: Hook) -> dict[str, Any]:
        """One field serves bash and PowerShell. A declared hook may be committed, so it is written for both."""
        posix = _TAKEN_FOR_A_VARIABLE.sub("$''", hook.command.posix)
        if hook.is_labelled:
            command = for_both_shells(posix, hook.command.windows)
        else:
            # The line ends, or cmd would get what Gemini CLI appends.
            command = f"{hook.command.windows}\n" if os.name == "nt" else posix
        timeout = hook.timeout * self.timeout_unit.per_second
        return {"type": "command", "name": hook.name, "command": command, "timeout": timeout}

    def start_fields(self) -> Iterable[str]:
        return ("command", "env")


_HEEDED = ("type", "name", "command", "timeout")
_ADVISES = Answers(denies_on_failure=True, warning_status=1)
_DENIES = replace(
    _ADVISES,
    denial='{"decision": "deny", "reason": "%s"}',
    json_outranks_status=True,
    ignored_denials='"permissionDecision": *"deny"',
)
# Of a question, the user is shown only the message.
_QUESTION = '{"decision": "ask", "reason": "%s", "systemMessage": "%s"}'
_CONTEXT = '{"hookSpecificOutput": {"additionalContext": "%s"}}'

HOOKS = GeminiFormat(
    events=rules.EVENTS,
    matchers=rules.MATCHERS,
    tool_kinds={
        "shell": (rules.SHELL,),
        "edit": (rules.REPLACE, rules.WRITE),
        "read": (rules.READ,),
        "agent": ("invoke_agent",),
    },
    mcp_prefix="mcp_",
    mcp_separator="_",
    fields=FieldNames(args="", shell=""),
    label_field="name",
    timeout_unit=MILLISECONDS,
    windows_uses_powershell=True,
    takes_comments=True,
    has_name_lists=False,
    answers={
        **dict.fromkeys(("AfterTool", "AfterAgent", "BeforeModel", "AfterModel"), _DENIES),
        "BeforeTool": replace(_DENIES, question=_QUESTION, ignored_questions='"permissionDecision": *"ask"'),
        "BeforeAgent": replace(_DENIES, context=_CONTEXT),
        "SessionStart": replace(_ADVISES, context=_CONTEXT),
    },
)

PROJECT = ProjectFormat(
    file=f".gemini/{rules.SETTINGS}",
    starts_hooks_there=True,
    how_to_review="Trust the folder, and start it there: from a subfolder it does not find these hooks.",
)

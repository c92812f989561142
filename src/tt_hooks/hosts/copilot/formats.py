"""Hooks and projects as Copilot CLI wants them, and what it needs from an entry that was written for Claude Code."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tt_hooks.documents import KeyPath, dig
from tt_hooks.findings import SetValue
from tt_hooks.hosts.claude_style.formats import GroupedFormat, groups_of
from tt_hooks.hosts.copilot import rules
from tt_hooks.hosts.formats import Answers, Entry, FieldNames, Guest, Hook, ProjectFormat
from tt_hooks.hosts.model import HookDefinition, RegisteredHook, Source
from tt_hooks.platform import current_platform

COMMAND_FIELDS = ("bash", "command", "powershell", "exec")

_BLOCK = '{"decision": "block", "reason": "%s"}'
_CONTEXT_KEY = "additionalContext"
_ENVELOPE_KEY = "hookSpecificOutput"
_CONTEXT = f'{{"{_CONTEXT_KEY}": "%s"}}'
_CLAUDES_DENIALS = '"(decision|behavior)": *"(block|deny)"'

GUEST = Guest(
    name=rules.NAME,
    posix_field="bash",
    windows_field="powershell",
    project_variable="COPILOT_PROJECT_DIR",
    mcp_tool="{server}-{tool}",
    answers={
        "PreToolUse": Answers(
            denial='{"permissionDecision": "deny", "permissionDecisionReason": "%s"}',
            denies_on_failure=True,
            ignored_denials=_CLAUDES_DENIALS,
        ),
        "PermissionRequest": Answers(
            denial='{"behavior": "deny", "message": "%s"}',
            ignores_exit_2=True,
            denies_on_failure=True,
            ignored_denials=_CLAUDES_DENIALS,
        ),
        "SessionStart": Answers(context=_CONTEXT, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY),
        "UserPromptSubmit": Answers(
            denial=_BLOCK, ignores_exit_2=True, context=_CONTEXT, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY
        ),
        "PostToolUse": Answers(
            denial=_BLOCK, ignores_exit_2=True, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY
        ),
        **dict.fromkeys(("Stop", "SubagentStop"), Answers(denial=_BLOCK, ignores_exit_2=True)),
    },
)


@dataclass(frozen=True, kw_only=True)
class CopilotFormat(GroupedFormat):
    """A handler stands directly under its event, with its matcher, or in a group like Claude Code's."""

    def entries(self, source: Source) -> Iterator[Entry]:
        for keys, event, item in groups_of(source):
            matcher, handlers = _text(item, "matcher"), dig(item, "hooks")
            if isinstance(handlers, list):
                for index, handler in enumerate(handlers):
                    if isinstance(handler, dict):
                        yield Entry((*keys, "hooks", index), event, _text(handler, "matcher") or matcher, handler)
            elif isinstance(item, dict):
                yield Entry(keys, event, matcher, item)

    def read(self, handler: Mapping[str, Any]) -> HookDefinition:
        grouped, field = super().read(handler), command_field(handler)
        return HookDefinition(
            kind=grouped.kind,
            command=handler[field] if field and grouped.kind == "command" else None,
            posix_command=_text(handler, "bash") or _text(handler, "command") or _text(handler, "exec") or "",
            windows_command=_text(handler, "powershell"),
            asked_args=grouped.asked_args if field == "exec" else (),
            summary=grouped.summary,
            label=grouped.label,
            shell=field if field == "powershell" else None,
            asked_timeout=self.timeout_unit.to_seconds(handler.get(timeout_field(handler))),
        )

    def write(self, hook: Hook) -> dict[str, Any]:
        handler = {
            "type": "command",
            "matcher": hook.matcher,
            "bash": hook.command.posix,
            "powershell": hook.command.windows,
            self.timeout_field: hook.timeout,
            self.label_field: hook.name if hook.is_labelled else None,
        }
        return {key: value for key, value in handler.items() if value is not None}

    def entry(self, hook: Hook) -> dict[str, Any]:
        return self.write(hook)

    def document(self, hooks: Iterable[Hook]) -> dict[str, Any]:
        return {"version": 1, **super().document(hooks)}

    def start_fields(self) -> Iterable[str]:
        return (*COMMAND_FIELDS, "args", "cwd", "env")

    def identity(self, hook: RegisteredHook) -> str:
        return repr({**hook.handler, self.timeout_field: None, "matcher": None})

    def differences(self, hook: RegisteredHook, other: RegisteredHook) -> list[str]:
        return [] if hook.asked_timeout == other.asked_timeout else [timeout_field(hook.handler)]

    def set_timeout(self, hook: RegisteredHook, seconds: float) -> SetValue | None:
        repair = super().set_timeout(hook, seconds)
        keys: KeyPath = (*hook.keys, timeout_field(hook.handler))
        return repair and replace(repair, keys=keys)


def command_field(handler: Mapping[str, Any]) -> str | None:
    """The field that this system runs. Without one of its own, it tries the other system's shell."""
    order = ("bash", "command", "powershell") if current_platform().is_posix else ("powershell", "command", "bash")
    return next((name for name in ("exec", *order) if _text(handler, name)), None)


def timeout_field(handler: Mapping[str, Any]) -> str:
    return "timeoutSec" if "timeoutSec" in handler else "timeout"


def _text(table: object, key: str) -> str | None:
    value = dig(table, key)
    return value if isinstance(value, str) else None


HOOKS = CopilotFormat(
    events=rules.EVENTS,
    matchers=rules.MATCHERS,
    tool_kinds={"shell": ("Bash",), "edit": ("Edit", "Write"), "read": ("Read",), "agent": ("Agent",)},
    mcp_prefix="",
    mcp_separator="-",
    file_path_query=".tool_input.path",
    fields=FieldNames(command="bash", shell=""),
    timeout_field="timeoutSec",
    windows_uses_powershell=True,
    windows_command_field="powershell",
    answers=GUEST.answers,
)

PROJECT = ProjectFormat(
    file=".github/hooks/tt.json",
    owns_file=True,
    is_only_at_root=True,
    variable=GUEST.project_variable,
    how_to_review="Start it in this repository, and trust the folder.",
)

"""Claude Code's payloads, and its rules for a hook's output."""

from typing import Any

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.hosts.claude.rules import EVENTS
from tt_hooks.hosts.claude_style.io import as_object, block_reason_in, envelope_defect, hides_an_answer, type_defect
from tt_hooks.hosts.io import ParsedOutput, SampleSession
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.runtime.text import BOM

CONTEXT_CHARACTERS = 10_000

_STOPS = ("Stop", "SubagentStop")
_TEXT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_WITHOUT_ENVELOPE = ("SessionEnd", "PreCompact", "PostCompact", "StopFailure")
_UNBLOCKABLE = ("SessionStart", "SessionEnd", "SubagentStart", "Notification", "PostCompact", "StopFailure")
_STOP_CONTEXT_SINCE = Version("2.1.163")


class ClaudeIO:
    tools: tuple[str, ...] = (
        "Bash",
        "Edit",
        "Write",
        "Read",
        "Grep",
        "Glob",
        "WebFetch",
        "WebSearch",
        "Agent",
        "Skill",
    )
    agent_type = "general-purpose"
    waits_for_output = False
    blocks_without_reason = True
    reads_failed_hooks = True
    runs_in_untrusted_folders = False

    def payload(self, event: str, subject: str, sample: SampleSession) -> dict[str, Any] | None:
        agent = {"agent_id": "a0123456789abcdef", "agent_type": subject}
        stop = {"stop_hook_active": False, "last_assistant_message": sample.text}
        particular: dict[str, dict[str, Any]] = {
            "SessionStart": {"source": subject},
            "SessionEnd": {"reason": subject},
            "UserPromptSubmit": {"prompt": sample.text},
            "Stop": {**stop, "background_tasks": [], "session_crons": []},
            "StopFailure": {"error": "unknown", "last_assistant_message": sample.text},
            "SubagentStart": agent,
            "SubagentStop": {**agent, **stop, "agent_transcript_path": str(sample.transcript)},
            "Notification": {"notification_type": subject, "message": sample.text},
            "PreCompact": {"trigger": subject, "custom_instructions": None},
            "PostCompact": {"trigger": subject, "compact_summary": sample.text},
        }
        fields = _tool_call(event, subject, sample) if EVENTS[event].on_tools else particular.get(event)
        common = {"session_id": sample.session, "transcript_path": str(sample.transcript), "cwd": str(sample.cwd)}
        return None if fields is None else {**common, "permission_mode": "default", "hook_event_name": event, **fields}

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}

    def read(self, hook: RegisteredHook, stdout: str, version: Version) -> ParsedOutput:
        event, text = hook.event, stdout.removeprefix(BOM).strip()
        answer = as_object(text)
        if answer is None:
            if hides_an_answer(text):
                return ParsedOutput(invalid_because="it holds JSON, but is not one JSON object and nothing else")
            return ParsedOutput(over_limit=_excess(text) if event in _TEXT_IS_CONTEXT else None)
        if invalid_because := _defect(answer, event, version):
            return ParsedOutput(invalid_because=invalid_because)
        if answer.get("continue") is False:
            return ParsedOutput(block_reason=None if event in _STOPS else answer.get("stopReason", ""))
        context = table_at(answer, "hookSpecificOutput").get("additionalContext", "")
        # On a stop, context is one more way to ask for another turn.
        block_reason = context if event in _STOPS and context else block_reason_in(answer)
        return ParsedOutput(block_reason, over_limit=_excess(context))


def _tool_call(event: str, tool: str, sample: SampleSession) -> dict[str, Any] | None:
    path, text = str(sample.file), sample.text
    changed = {"filePath": path, "structuredPatch": [], "userModified": False}
    found = {"filenames": [sample.file.name], "numFiles": 1}
    calls: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "Bash": (
            {"command": f"echo '{text}'", "description": "Print a line"},
            {"stdout": text, "stderr": "", "interrupted": False, "isImage": False},
        ),
        "Edit": (
            {"file_path": path, "old_string": "Notes", "new_string": text, "replace_all": False},
            {**changed, "oldString": "Notes", "newString": text, "originalFile": "Notes\n"},
        ),
        "Write": ({"file_path": path, "content": f"{text}\n"}, {**changed, "type": "create", "content": f"{text}\n"}),
        "Read": ({"file_path": path}, {"type": "text", "file": {"filePath": path, "content": text, "numLines": 1}}),
        "Grep": ({"pattern": text}, {"mode": "files_with_matches", **found}),
        "Glob": ({"pattern": "*.md"}, found),
        "WebFetch": ({"url": "https://example.invalid/", "prompt": text}, {"code": 200, "result": text}),
        "WebSearch": ({"query": text}, {"query": text, "results": []}),
        "Agent": (
            {"description": "Look around", "prompt": text, "subagent_type": "general-purpose"},
            {"status": "completed", "content": [{"type": "text", "text": text}]},
        ),
        "Skill": ({"skill": "review"}, {"success": True, "commandName": "review"}),
    }
    if tool not in calls:
        return None
    given, response = calls[tool]
    outcomes: dict[str, dict[str, Any]] = {
        "PostToolUse": {"tool_response": response, "duration_ms": 20},
        "PostToolUseFailure": {"error": f"Exit code 1\n{text}", "is_interrupt": False, "duration_ms": 20},
        "PermissionDenied": {"reason": text},
    }
    return {"tool_name": tool, "tool_input": given, "tool_use_id": "toolu_01", **outcomes.get(event, {})}


def _defect(answer: dict[str, Any], event: str, version: Version) -> str | None:
    return type_defect(answer) or _unsupported(answer, event, version) or envelope_defect(answer, event, [event])


def _unsupported(answer: dict[str, Any], event: str, version: Version) -> str | None:
    specific = table_at(answer, "hookSpecificOutput")
    if answer.get("decision", "block") not in ("approve", "block"):
        return "`decision` must be approve or block"
    if answer.get("decision") == "block" and event in _UNBLOCKABLE:
        return f"{event} cannot be blocked"
    if "permissionDecision" in specific and event != "PreToolUse":
        return "only PreToolUse takes a `permissionDecision`"
    if specific.get("permissionDecision", "allow") not in ("allow", "deny", "ask", "defer"):
        return "`permissionDecision` must be allow, deny, ask or defer"
    if not isinstance(specific.get("updatedInput", {}), dict):
        return "`updatedInput` is not an object"
    if specific and (event in _WITHOUT_ENVELOPE or (event in _STOPS and version < _STOP_CONTEXT_SINCE)):
        return f"{event} takes no `hookSpecificOutput`"
    return None


def _excess(context: str) -> str | None:
    length = len(context.encode("utf-16-le", "surrogatepass")) // 2
    return f"{length:,} characters where the cap is {CONTEXT_CHARACTERS:,}" if length > CONTEXT_CHARACTERS else None

"""Codex's payloads, and its rules for a hook's output."""

from typing import Any

from packaging.version import Version

from tt_hooks.documents import table_at
from tt_hooks.hosts.claude_style.io import as_object, block_reason_in, envelope_defect, hides_an_answer, type_defect
from tt_hooks.hosts.codex.rules import DEFAULT_CONTEXT_TOKENS, EVENTS
from tt_hooks.hosts.io import ParsedOutput, SampleSession
from tt_hooks.hosts.model import RegisteredHook

_BYTES_PER_TOKEN = 4
_STOPS = ("Stop", "SubagentStop")
_TEXT_IS_CONTEXT = ("SessionStart", "UserPromptSubmit", "SubagentStart")
_COMMON_KEYS = {"continue", "stopReason", "suppressOutput", "systemMessage"}
_DECIDING = {"decision", "reason"}
_ANSWER_KEYS = {
    "SessionStart": _COMMON_KEYS | {"hookSpecificOutput"},
    "SubagentStart": _COMMON_KEYS | {"hookSpecificOutput"},
    "UserPromptSubmit": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PreToolUse": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PostToolUse": _COMMON_KEYS | _DECIDING | {"hookSpecificOutput"},
    "PermissionRequest": _COMMON_KEYS | {"hookSpecificOutput"},
    "Stop": _COMMON_KEYS | _DECIDING,
    "SubagentStop": _COMMON_KEYS | _DECIDING,
    "PreCompact": _COMMON_KEYS,
    "PostCompact": _COMMON_KEYS,
}
_CONTEXT = {"additionalContext"}
_SPECIFIC_KEYS = {
    "PreToolUse": {"additionalContext", "permissionDecision", "permissionDecisionReason", "updatedInput"},
    "PermissionRequest": {"decision"},
}


class CodexIO:
    tools: tuple[str, ...] = ("Bash", "apply_patch")
    agent_type = "general-purpose"
    waits_for_output = True
    blocks_without_reason = False
    reads_failed_hooks = False
    runs_in_untrusted_folders = True

    def payload(self, event: str, subject: str, sample: SampleSession) -> dict[str, Any] | None:
        common = {
            "session_id": sample.session,
            "transcript_path": str(sample.transcript),
            "cwd": str(sample.cwd),
            "hook_event_name": event,
        }
        if event == "SessionEnd":
            return common | {"reason": subject}
        common |= {"model": "gpt-5.5", "permission_mode": "default"}
        if event == "SessionStart":
            return common | {"source": subject}
        agent = {"agent_id": sample.session, "agent_type": subject}
        stop = {"stop_hook_active": False, "last_assistant_message": sample.text}
        particular: dict[str, dict[str, Any]] = {
            "UserPromptSubmit": {"prompt": sample.text},
            "Stop": stop,
            "SubagentStart": agent,
            "SubagentStop": {**agent, **stop, "agent_transcript_path": str(sample.transcript)},
            "PreCompact": {"trigger": subject},
            "PostCompact": {"trigger": subject},
            "Interrupt": {},
        }
        fields = _tool_call(event, subject, sample) if EVENTS[event].on_tools else particular.get(event)
        return None if fields is None else {**common, "turn_id": sample.session, **fields}

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}

    def read(self, hook: RegisteredHook, stdout: str, version: Version) -> ParsedOutput:
        event, text = hook.event, stdout.strip()
        if not text or event not in _ANSWER_KEYS:
            return ParsedOutput()
        answer = as_object(text)
        if answer is None:
            if hides_an_answer(text) or text.startswith(("{", "[")):
                return ParsedOutput(invalid_because="it starts like JSON or holds some, but is not one JSON object")
            if event in _STOPS:
                return ParsedOutput(invalid_because=f"{event} takes JSON or nothing, not plain text")
            return ParsedOutput(over_limit=_excess(hook, text) if event in _TEXT_IS_CONTEXT else None)
        if invalid_because := _defect(answer, event):
            return ParsedOutput(invalid_because=invalid_because)
        if answer.get("continue") is False:
            return ParsedOutput(block_reason=None if event in _STOPS else str(answer.get("stopReason", "")))
        context = table_at(answer, "hookSpecificOutput").get("additionalContext") or ""
        return ParsedOutput(block_reason_in(answer), over_limit=_excess(hook, context))


def _tool_call(event: str, tool: str, sample: SampleSession) -> dict[str, Any]:
    name = sample.file.name
    calls: dict[str, tuple[dict[str, Any], Any]] = {
        "Bash": ({"command": f"echo '{sample.text}'"}, f"{sample.text}\n"),
        "apply_patch": (
            {"command": f"*** Begin Patch\n*** Update File: {name}\n@@\n-Notes\n+{sample.text}\n*** End Patch\n"},
            f"Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the following files:\nM {name}\n",
        ),
    }
    other = ({"text": sample.text}, {"content": [{"type": "text", "text": sample.text}], "isError": False})
    given, response = calls.get(tool, other)
    call = {"tool_name": tool, "tool_input": given, "tool_use_id": "call_1"}
    return call | {"tool_response": response} if event == "PostToolUse" else call


def _defect(given: dict[str, Any], event: str) -> str | None:
    unknown = given.keys() - _ANSWER_KEYS[event]
    unknown |= table_at(given, "hookSpecificOutput").keys() - {"hookEventName"} - _SPECIFIC_KEYS.get(event, _CONTEXT)
    answer = _without_nulls(given)
    if "hookSpecificOutput" in _ANSWER_KEYS[event] and (invalid_because := envelope_defect(answer, event, EVENTS)):
        return invalid_because
    if unknown:
        return f"{event} does not take the key `{min(unknown)}`"
    return type_defect(answer) or _unsupported(answer, event)


def _without_nulls(answer: dict[str, Any]) -> dict[str, Any]:
    """To Codex null is the same as absent, except in a switch."""
    kept = ((key, value) for key, value in answer.items() if value is not None or key in ("continue", "suppressOutput"))
    return {key: _without_nulls(value) if isinstance(value, dict) else value for key, value in kept}


def _unsupported(answer: dict[str, Any], event: str) -> str | None:
    """Much that Claude Code takes parses here too, and then fails the hook."""
    specific, on_tools = table_at(answer, "hookSpecificOutput"), EVENTS[event].on_tools
    verdict, block_reason = specific.get("permissionDecision"), block_reason_in(answer)
    is_guard = event in ("PreToolUse", "PermissionRequest")
    rewrites = verdict == "allow" and "updatedInput" in specific
    if on_tools and answer.get("suppressOutput"):
        return f"{event} does not take `suppressOutput`"
    if is_guard and (answer.get("continue") is False or "stopReason" in answer):
        return f"{event} cannot stop the turn"
    if verdict != "deny" and not rewrites and specific.keys() & (_SPECIFIC_KEYS["PreToolUse"] - _CONTEXT):
        return "`permissionDecision` must be deny, or allow with `updatedInput`"
    if answer.get("decision", "block") != "block":
        return "the only `decision` that it takes is block"
    if on_tools and "reason" in answer and "decision" not in answer:
        return "`reason` needs a `decision`"
    if block_reason is not None and not block_reason.strip() and event != "PermissionRequest":
        return "a block or denial needs a reason"
    return None


def _excess(hook: RegisteredHook, context: str) -> str | None:
    limit = hook.handler.get("additionalContextLimit")
    limit = DEFAULT_CONTEXT_TOKENS if limit is None else limit
    tokens = -(-len(context.encode(errors="replace")) // _BYTES_PER_TOKEN)
    return f"about {tokens:,} tokens where `additionalContextLimit` is {limit:,}" if 0 < limit < tokens else None

"""Codex's payloads, and its rules for a hook's output."""

from typing import Any

from tt_hooks.documents import table_at
from tt_hooks.hosts.codex.rules import DEFAULT_CONTEXT_TOKENS, EVENTS
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.hosts.wire import Reading, Scene, as_object, envelope_defect, hides_an_answer, objection_in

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
_SPECIFIC_KEYS = {
    "PreToolUse": {"additionalContext", "permissionDecision", "permissionDecisionReason", "updatedInput"},
    "PermissionRequest": {"decision"},
}


class CodexWire:
    tools: tuple[str, ...] = ("Bash", "apply_patch")
    waits_for_output = True
    blocks_without_reason = False

    def payload(self, event: str, subject: str, scene: Scene) -> dict[str, Any] | None:
        common = {
            "session_id": scene.session,
            "transcript_path": str(scene.transcript),
            "cwd": str(scene.cwd),
            "hook_event_name": event,
        }
        if event == "SessionEnd":
            return common | {"reason": subject}
        common |= {"model": "gpt-5.5", "permission_mode": "default"}
        if event == "SessionStart":
            return common | {"source": subject}
        agent = {"agent_id": scene.session, "agent_type": subject}
        stop = {"stop_hook_active": False, "last_assistant_message": scene.text}
        particular: dict[str, dict[str, Any]] = {
            "UserPromptSubmit": {"prompt": scene.text},
            "Stop": stop,
            "SubagentStart": agent,
            "SubagentStop": {**agent, **stop, "agent_transcript_path": str(scene.transcript)},
            "PreCompact": {"trigger": subject},
            "PostCompact": {"trigger": subject},
            "Interrupt": {},
        }
        fields = _tool_call(event, subject, scene) if EVENTS[event].on_tools else particular.get(event)
        return None if fields is None else {**common, "turn_id": scene.session, **fields}

    def read(self, hook: RegisteredHook, stdout: str) -> Reading:
        event, text = hook.event, stdout.strip()
        if not text or event not in _ANSWER_KEYS:
            return Reading()
        answer = as_object(text)
        if answer is None:
            if hides_an_answer(text) or text.startswith(("{", "[")):
                return Reading(defect="it starts like JSON or holds some, but is not one JSON object")
            if event in _STOPS:
                return Reading(defect=f"{event} takes JSON or nothing, not plain text")
            return Reading(excess=_excess(hook, text) if event in _TEXT_IS_CONTEXT else None)
        if defect := _defect(answer, event):
            return Reading(defect=defect)
        if answer.get("continue") is False:
            return Reading(objection=None if event in _STOPS else str(answer.get("stopReason", "")))
        context = table_at(answer, "hookSpecificOutput").get("additionalContext", "")
        return Reading(objection_in(answer), excess=_excess(hook, context))


def _tool_call(event: str, tool: str, scene: Scene) -> dict[str, Any]:
    name = scene.file.name
    calls: dict[str, tuple[dict[str, Any], Any]] = {
        "Bash": ({"command": f"echo '{scene.text}'"}, f"{scene.text}\n"),
        "apply_patch": (
            {"command": f"*** Begin Patch\n*** Update File: {name}\n@@\n-Notes\n+{scene.text}\n*** End Patch\n"},
            f"Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the following files:\nM {name}\n",
        ),
    }
    other = ({"text": scene.text}, {"content": [{"type": "text", "text": scene.text}], "isError": False})
    given, response = calls.get(tool, other)
    call = {"tool_name": tool, "tool_input": given, "tool_use_id": "call_1"}
    return call | {"tool_response": response} if event == "PostToolUse" else call


def _defect(answer: dict[str, Any], event: str) -> str | None:
    specific = table_at(answer, "hookSpecificOutput")
    unknown = answer.keys() - _ANSWER_KEYS[event]
    unknown |= specific.keys() - {"hookEventName"} - _SPECIFIC_KEYS.get(event, {"additionalContext"})
    decision = specific.get("permissionDecision")
    if "hookSpecificOutput" in _ANSWER_KEYS[event] and (defect := envelope_defect(answer, event)):
        return defect
    if unknown:
        return f"{event} does not take the key `{min(unknown)}`"
    if EVENTS[event].on_tools and answer.get("suppressOutput"):
        return f"{event} does not take `suppressOutput`"
    if event in ("PreToolUse", "PermissionRequest") and answer.get("continue") is False:
        return f"{event} does not take `continue: false`"
    if decision == "ask" or (decision == "allow" and "updatedInput" not in specific):
        return f"it does not take the `permissionDecision` {decision}"
    if answer.get("decision") not in (None, "block"):
        return "the only `decision` that it takes is block"
    if objection_in(answer) == "" and event != "PermissionRequest":
        return "a block or denial needs a reason"
    return None


def _excess(hook: RegisteredHook, context: str) -> str | None:
    limit = hook.handler.get("additionalContextLimit")
    limit = DEFAULT_CONTEXT_TOKENS if limit is None else limit
    tokens = -(-len(context.encode(errors="replace")) // _BYTES_PER_TOKEN)
    return f"about {tokens:,} tokens where `additionalContextLimit` is {limit:,}" if 0 < limit < tokens else None

"""The keys of Gemini CLI's payloads."""

from collections.abc import Mapping

from tt_hooks.hosts.gemini.rules import READ, REPLACE, SHELL, WRITE
from tt_hooks.hosts.payloads import Field, ScriptRules, Shape, keys

_COMMON = keys("session_id transcript_path cwd timestamp")
_CALL = keys("original_request_name") | keys("mcp_context", Field.ANY)
_EVENTS: dict[str, dict[str, Shape]] = {
    "BeforeTool": _CALL,
    "AfterTool": _CALL | {"tool_response": keys("llmContent returnDisplay error", Field.ANY)},
    "BeforeAgent": keys("prompt"),
    "AfterAgent": keys("prompt prompt_response stop_hook_active"),
    "SessionStart": keys("source"),
    "SessionEnd": keys("reason"),
    "PreCompress": keys("trigger"),
    "Notification": keys("notification_type message") | keys("details", Field.ANY),
    "BeforeModel": keys("llm_request", Field.ANY),
    "BeforeToolSelection": keys("llm_request", Field.ANY),
    "AfterModel": keys("llm_request llm_response", Field.ANY),
}
_INPUTS = {
    SHELL: keys("command description dir_path is_background delay_ms") | keys("additional_permissions", Field.ANY),
    READ: keys("file_path start_line end_line"),
    WRITE: keys("file_path content"),
    REPLACE: keys("file_path instruction old_string new_string allow_multiple"),
}


def _payload(event: str, tool: str) -> Mapping[str, Shape]:
    payload = {**_COMMON, **_EVENTS[event], "hook_event_name": event}
    if tool:
        given = _INPUTS[tool] | keys("wait_for_previous") if tool in _INPUTS else Field.ANY
        payload |= {"tool_name": tool, "tool_input": given}
    return payload


SCRIPT_RULES = ScriptRules(
    payload=_payload,
    event_key="hookEventName",
    tool_key="tool_name",
    repeat_key="stop_hook_active",
    missing_devices=("/dev/stdin", "/dev/stdout", "/dev/stderr"),
    answer_examples={"continue": True, "suppressOutput": False, "decision": "deny", "permissionDecision": "deny"},
    context_key="hookSpecificOutput.additionalContext",
    instead={
        **dict.fromkeys(("tool_output", "tool_result"), "Read `tool_response`."),
        **dict.fromkeys(("exit_code", "exitCode", "stdout", "stderr"), "Read the text in `tool_response.llmContent`."),
        "last_assistant_message": "Read `prompt_response`.",
        "user_prompt": "Read `prompt`.",
    },
)

"""The keys of Codex's payloads."""

from collections.abc import Mapping

from tt_hooks.hosts.payloads import OTHER_KEYS, Field, ScriptRules, Shape, keys

_COMMON = keys("session_id transcript_path cwd workspace_cwd model permission_mode turn_id agent_id agent_type")
_STOP = keys("stop_hook_active last_assistant_message")
_CALL = keys("tool_use_id parent_tool_use_id tool_target_is_remote")
# An event that is not listed may have any key.
_EVENTS = {
    "PreToolUse": _CALL,
    "PermissionRequest": _CALL,
    "PostToolUse": _CALL | keys("tool_response", Field.ANY),
    "UserPromptSubmit": keys("prompt"),
    "SessionStart": keys("source"),
    "SessionEnd": keys("reason"),
    "Stop": _STOP,
    "SubagentStart": {},
    "SubagentStop": _STOP | keys("agent_transcript_path"),
    "PreCompact": keys("trigger"),
    "PostCompact": keys("trigger"),
}
_TAKE_A_COMMAND = ("Bash", "apply_patch")


def _payload(event: str, tool: str) -> Mapping[str, Shape]:
    payload = {**_COMMON, **_EVENTS.get(event, {OTHER_KEYS: Field.ANY}), "hook_event_name": event}
    if tool:
        given = keys("command description") if tool in _TAKE_A_COMMAND else Field.ANY
        payload |= {"tool_name": tool, "tool_input": given}
    if "tool_response" in payload and tool in _TAKE_A_COMMAND:
        payload["tool_response"] = Field.TEXT
    return payload


SCRIPT_RULES = ScriptRules(
    payload=_payload,
    event_key="hookEventName",
    tool_key="tool_name",
    repeat_key="stop_hook_active",
    answer_examples={
        "continue": True,
        "suppressOutput": False,
        "decision": "block",
        "permissionDecision": "deny",
        "updatedInput": {},
    },
    context_key="hookSpecificOutput.additionalContext",
    instead={
        **dict.fromkeys(("tool_output", "tool_result"), "Read `tool_response`."),
        **dict.fromkeys(("exit_code", "exitCode", "stdout", "stderr"), "Read `tool_response`, which is only text."),
        **dict.fromkeys(("file_path", "content", "new_string"), "Read the patch, which is in `tool_input.command`."),
        "user_prompt": "Read `prompt`.",
    },
)
